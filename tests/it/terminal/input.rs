//! Paste, mouse, clipboard and window size.

use crate::support::dashboard::Place;
use crate::support::files::BACKLOG;
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

const LEFT_BUTTON: u8 = 0;
const WHEEL_UP: u8 = 64;
const WHEEL_DOWN: u8 = 65;

fn paste(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

fn mouse<'a>(pty: &'a mut Pty, button: u8, over: &str) -> &'a mut Pty {
    let Place { column, row } = pty.place_of(over);
    pty.send(&format!("\x1b[<{button};{column};{row}M"));
    if button == LEFT_BUTTON {
        pty.send(&format!("\x1b[<{button};{column};{row}m"));
    }
    pty
}

#[test]
fn a_pasted_line_break_does_not_submit() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.send("n").send(&paste("Café\r日本語")).send(" too\r").see("Added");
    assert_eq!(project.task("TASK-028")["title"], "Café 日本語 too");
}

#[test]
fn a_paste_outside_a_field_runs_no_commands() {
    let project = Sandbox::fixture("demo");
    let before = project.read(BACKLOG);
    let mut pty = project.open();
    assert_eq!(pty.go_to("TASK-018").send(&paste("p3jxq")).selected(), "TASK-018");
    assert_eq!(project.read(BACKLOG), before);
}

#[test]
fn the_mouse_selects_scrolls_and_switches_views() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    assert_eq!(mouse(&mut pty, LEFT_BUTTON, "Lock accounts").selected(), "TASK-018");
    assert_ne!(mouse(&mut pty, WHEEL_DOWN, "Reserve stock").selected(), "TASK-018");
    assert_eq!(mouse(&mut pty, WHEEL_UP, "Reserve stock").selected(), "TASK-018");
    assert!(mouse(&mut pty, LEFT_BUTTON, "Memory").selected().starts_with("mem-"));
}

#[test]
fn ids_and_text_are_copied_through_the_terminal() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    assert_eq!(pty.go_to("mem-0043").copy("y"), "mem-0043");
    assert!(pty.copy("Y").contains("Tabs restored together all refresh at once"));
}

#[test]
fn the_screen_follows_the_size_of_the_window() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.go_to("TASK-018").resize(20, 3);
    pty.see("Too small").resize(80, 24);
    assert_eq!(pty.see("Lock accounts").selected(), "TASK-018");
}

#[test]
fn the_terminals_cursor_is_at_the_caret_while_something_is_typed() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    for opening in ["n", "/", ":"] {
        pty.send(opening).send("zq写文档").see("zq写文档");
        let Place { column, row } = pty.place_of("zq");
        let (cursor_row, cursor_column) = pty.screen().cursor_position();
        assert_eq!((usize::from(cursor_row) + 1, usize::from(cursor_column) + 1), (row, column + 8), "{opening}");
        assert!(!pty.screen().hide_cursor());
        pty.send("\x03").until("the cursor to go", |pty| pty.screen().hide_cursor());
    }
}

#[test]
fn the_empty_dashboard_adds_a_host() {
    let project = Sandbox::empty();
    project.run("init").success();
    std::fs::write(project.root.join("CLAUDE.md"), "").unwrap();
    project.open().see("9 a  Add Meridian to Claude Code").send("9a").see("Added Meridian to Claude Code");
    assert!(std::fs::read_to_string(project.root.join(".claude/settings.json")).unwrap().contains("meridian-tui hook"));
}
