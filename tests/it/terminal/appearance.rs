//! Colours, the user's own settings, and what files may not do to the terminal.

use serde_json::json;
use vt100::Color;

use crate::support::dashboard::open;
use crate::support::files::{AUDIT, BACKLOG, MEMORY};
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

fn colours(pty: &Pty) -> Vec<Color> {
    let (rows, columns) = pty.screen().size();
    let mut colours = Vec::new();
    for row in 0..rows.get() {
        for column in 0..columns.get() {
            if let Some(cell) = pty.screen().cell(row, column) {
                colours.extend([cell.fgcolor(), cell.bgcolor()]);
            }
        }
    }
    colours.retain(|colour| *colour != Color::Default);
    colours
}

fn with_no_color(project: &Sandbox, value: &str, line: &str) -> Pty {
    let mut command = project.terminal_command(line);
    command.env("NO_COLOR", value);
    open(command)
}

#[test]
fn no_color_leaves_no_colour_in_any_view() {
    let project = Sandbox::fixture("demo");
    project.configure("config.yaml", "theme: dusk\n");
    let mut pty = with_no_color(&project, "1", "");
    pty.see("Audit 126");
    for view in ["1", "2", "3", "4"] {
        pty.send(view).copy("Y");
        assert_eq!(colours(&pty), [], "view {view}");
    }
}

#[test]
fn no_color_yields_to_a_flag_and_means_nothing_when_empty() {
    let project = Sandbox::fixture("demo");
    assert_ne!(colours(&with_no_color(&project, "1", "--theme dusk")), []);
    assert_ne!(colours(&with_no_color(&project, "", "")), []);
}

#[test]
fn a_users_theme_and_keys_are_used() {
    let project = Sandbox::fixture("demo");
    project.configure("themes/mine.yaml", "accent: \"#123456\"\n");
    project.configure("config.yaml", "theme: mine\nkeys:\n  quit: Q\n");
    let mut pty = project.open();
    assert!(colours(&pty).contains(&Color::Rgb(0x12, 0x34, 0x56)));
    assert!(pty.send("q").selected().starts_with("TASK-"));
    assert_eq!(pty.send("Q").exit_code(), 0);
}

#[test]
fn escape_sequences_in_files_never_reach_the_terminal() {
    const SEQUENCES: [&str; 5] = ["\x1b]0;", "\x1b[5m", "\u{9b}", "\x07", "\x1bc"];
    let text = |word: &str| format!("{word} \x1b]0;title\x07 \x1b[5m \u{9b}5m \x1bc end");
    // JSON strings are YAML too, once the one control character that JSON leaves bare is escaped.
    let quoted = |word: &str| json!(text(word)).to_string().replace('\u{9b}', "\\u009b");
    let project = Sandbox::empty();
    let title = quoted("Titled");
    let tag = quoted("tag");
    project.write(
        BACKLOG,
        format!("tasks:\n  - id: TASK-001\n    title: {title}\n    status: {tag}\n    tags: [{tag}]\n"),
    );
    project.write("tasks/TASK-001/TASK-001.yaml", format!("objective: {}\n", quoted("Briefed")));
    project.write(
        "tasks/TASK-001/TASK-001-plan.md",
        format!("- [ ] {}\n\n&#27;c &#7;\n\n```\n{0}\n```\n", text("Planned")),
    );
    project.write("tasks/TASK-001/TASK-001-context.md", text("Logged"));
    let at = "2026-03-12T17:00:00Z";
    let memory = json!({"id": "mem-0001", "timestamp": at, "summary": text("Recalled"), "tags": [text("t")], "links": [text("l")]});
    project.write(MEMORY, format!("{memory}\n"));
    let line =
        json!({"timestamp": at, "agent": text("a"), "tool": text("t"), "success": false, "output": text("Audited")});
    project.write(AUDIT, format!("{line}\n"));

    let mut pty = project.open();
    pty.see("Titled").see("Briefed").send("]").see("Planned").send("]").see("Logged");
    pty.send("2").selected();
    let copied = pty.send("3").see("Recalled").copy("Y");
    pty.send("4").see("Audited").send(":Titled").see("Palette").see("TASK-001").send("\r").quit();
    for sequence in SEQUENCES {
        assert!(!pty.has_written(sequence), "{sequence:?} was drawn");
        assert!(!copied.contains(sequence), "{sequence:?} was copied");
    }
}
