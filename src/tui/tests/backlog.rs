//! Triage in the backlog: adding, changing, marking and moving tasks.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind};

use crate::model::task::{Place, Priority, Status};
use crate::testing::Sandbox;
use crate::tui::View;
use crate::tui::tests::Dashboard;

#[test]
fn one_line_adds_a_task_and_selects_it() {
    let mut dashboard = Dashboard::demo(80, 30);
    dashboard
        .press("n")
        .write("Fix login !P1 after:12")
        .shows("after TASK-012")
        .press("enter")
        .is_on("TASK-028")
        .shows("u undoes");
    let task = dashboard.task("28");
    assert_eq!(task.title, "Fix login");
    assert_eq!(task.priority, Priority::P1);
    assert_eq!(task.depends_on, ["TASK-012"]);
}

#[test]
fn a_refused_prompt_keeps_its_text() {
    Dashboard::demo(80, 30)
        .press("n")
        .write("Fix login after:99")
        .press("enter")
        .shows("Fix login after:99")
        .shows("there is no task 99");
}

#[test]
fn closing_a_task_moves_on_and_undo_comes_back() {
    let mut dashboard = Dashboard::demo(80, 30);
    let before = dashboard.files.content();
    dashboard.press("s d").is_on("TASK-014");
    assert_eq!(dashboard.task("12").status, Status::Done);
    dashboard.press("u").is_on("TASK-012").files.assert_content(&before);
}

#[test]
fn starting_too_early_asks() {
    let mut dashboard = Dashboard::demo(80, 30);
    dashboard.jump("TASK-018").press("s i").shows("waits for TASK-017").press("esc");
    assert_eq!(dashboard.task("18").status, Status::Todo);
    assert_eq!(dashboard.press("s i y").task("18").status, Status::InProgress);
}

#[test]
fn marks_make_one_step() {
    const MARKED: &str = "2 marked";
    let mut dashboard = Dashboard::demo(80, 30);
    let before = dashboard.files.content();
    dashboard.press("space space").shows(MARKED).press("p 3").lacks(MARKED);
    assert_eq!(
        ["12", "14", "15"].map(|id| dashboard.task(id).priority.clone()),
        [Priority::P3, Priority::P3, Priority::P1]
    );
    dashboard.press("u").files.assert_content(&before);
}

#[test]
fn a_mark_that_a_search_hides_is_not_changed() {
    let mut dashboard = Dashboard::demo(80, 30);
    dashboard.press("space /").write("webhook").press("enter x");
    assert_eq!(["12", "15"].map(|id| dashboard.task(id).place), [Place::Backlog, Place::Archive]);
}

#[test]
fn the_picker_adds_and_removes_dependencies() {
    let mut dashboard = Dashboard::demo(80, 30);
    dashboard.jump("TASK-017").press("d").write("paginate").press("enter");
    assert_eq!(dashboard.task("17").depends_on, ["TASK-009", "TASK-021"]);
    dashboard.press("d tab down tab enter");
    assert!(dashboard.task("17").depends_on.is_empty());
    dashboard.press("d").write("second factor").press("enter").shows("TASK-017 → TASK-025 → TASK-018 → TASK-017");
}

#[test]
fn sorting_reordering_and_the_board() {
    let mut dashboard = Dashboard::demo(120, 30);
    dashboard
        .press("S p g")
        .is_on("TASK-014")
        .press("J")
        .shows("only in file order")
        .press("S f g J")
        .is_on("TASK-012")
        .press("g")
        .is_on("TASK-014");
    dashboard.press("v L").is_on("TASK-014");
    assert_eq!(dashboard.task("14").status, Status::Blocked);
}

#[test]
fn the_mouse_selects_switches_and_follows() {
    let mut dashboard = Dashboard::demo(140, 30);
    dashboard
        .click("Paginate the orders")
        .is_on("TASK-021")
        .click("TASK-008")
        .is_on("TASK-008")
        .press("backspace")
        .is_on("TASK-021");
    dashboard.mouse(MouseEventKind::ScrollDown, 5, 8).is_on("TASK-024").click("priority").click("P3");
    assert_eq!(dashboard.task("24").priority, Priority::P3);
    assert_eq!(dashboard.click("Memory 40").app.browser.view(), View::Memory);
}

#[test]
fn a_paste_is_text_and_never_commands() {
    let mut dashboard = Dashboard::demo(80, 30);
    let before = dashboard.files.content();
    dashboard.terminal(Event::Paste("xsd".into())).files.assert_content(&before);
    dashboard.press("n").terminal(Event::Paste("Two\rlines \x1b[31m\r".into())).press("enter");
    assert_eq!(dashboard.task("28").title, "Two lines �[31m");
}

#[test]
fn a_press_and_its_release_are_one_action() {
    let mut dashboard = Dashboard::demo(80, 30);
    for kind in [KeyEventKind::Press, KeyEventKind::Release] {
        dashboard.terminal(Event::Key(KeyEvent::new_with_kind(KeyCode::Char('j'), KeyModifiers::NONE, kind)));
    }
    assert_eq!(dashboard.is_on("TASK-014").press("y").clipboard, "TASK-014");
}

#[test]
fn a_broken_backlog_shows_and_offers_its_repair() {
    const OFFER: &str = "! repair";
    let mut dashboard = Dashboard::open(Sandbox::fixture("faults/lost-indent"), 80, 30);
    dashboard.shows("Search by author").shows(OFFER).press("p 0").shows("nothing was changed");
    dashboard.press("! r").shows("backup").reload().lacks(OFFER).press("p 0");
    assert_eq!(dashboard.task("2").priority, Priority::P0);
}

#[test]
fn a_blocked_undo_offers_to_skip() {
    let mut dashboard = Dashboard::demo(80, 30);
    dashboard.press("p 3 j p 3");
    dashboard.files.replace("task-backlog.yaml", "Rotate refresh tokens", "Rotate all tokens");
    dashboard.press("u").shows("has changed since").press("s u");
    assert_eq!(["12", "14"].map(|id| dashboard.task(id).priority.clone()), [Priority::P1, Priority::P3]);
}
