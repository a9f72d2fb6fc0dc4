//! Tags, types and groups, and what the backlog remembers of them.

use crossterm::event::{MouseButton, MouseEventKind};

use crate::model::task::Priority;
use crate::tui::tests::Dashboard;
use crate::tui::tests::subtasks::{feature, listed};

#[test]
fn groups_are_in_natural_order_with_none_last() {
    let mut dashboard = feature(60, 40);
    dashboard.press("S f %").shows("4 tasks").press("1");
    assert_eq!(listed(&dashboard), "[PHASE: 1] 2 [PHASE: 2] 4 5 [PHASE: 10] 3 [NO PHASE] 1 6 7 8 9");
    assert_eq!(listed(dashboard.press("% t")), "[#cards] 1 2 5 [#database] 2 [#Money] 4 5 [NO TAG] 3 6 7 8 9");
    assert_eq!(listed(dashboard.press("% r c")), "[P1] 1 [P2] 6 [P3] 7 [NO PRIORITY] 3 4 5 8 9");
    assert_eq!(listed(dashboard.press("% n")), "1 3 4 5 6 7 8 9");
    assert_eq!(listed(dashboard.press("S w % s")), "[READY] 6 7 9 [WAITING] 1 3 4 5 8 [CLOSED]");
}

#[test]
fn a_task_under_two_tags_is_one_task_and_the_cursor_stays_in_its_group() {
    let mut dashboard = feature(60, 40);
    dashboard.press("S f % t g j j j j j").is_on("TASK-005").press("p 0 k").is_on("TASK-004");
    assert_eq!(dashboard.task("5").priority, Priority::P0);
    dashboard.press("*").shows("9 marked").press("esc");
    let (column, row) = dashboard.locate("#database");
    dashboard
        .mouse(MouseEventKind::Down(MouseButton::Left), column, row + 1)
        .is_on("TASK-002")
        .press("j")
        .is_on("TASK-004");
}

#[test]
fn tags_change_in_bulk_and_those_that_only_some_have_stay() {
    let mut dashboard = feature(60, 40);
    dashboard.jump("TASK-002").press("space").jump("TASK-005").press("space t").shows("Tags of 2 tasks");
    dashboard.press(&"backspace ".repeat("cards, ".len())).write("#vouchers, q1").press("enter");
    assert_eq!(dashboard.task("2").tags, ["database", "vouchers", "q1"]);
    assert_eq!(dashboard.task("5").tags, ["money", "vouchers", "q1"]);
}

#[test]
fn the_type_menu_has_those_in_use_and_takes_any_other() {
    let mut dashboard = feature(60, 40);
    dashboard.jump("TASK-009").press("T").click("chore");
    assert_eq!(dashboard.task("9").kind.as_deref(), Some("chore"));
    assert_eq!(dashboard.press("T o").write("epic").press("enter").task("9").kind.as_deref(), Some("epic"));
}

#[test]
fn sort_grouping_filter_and_folds_outlast_a_restart() {
    let mut dashboard = feature(60, 40);
    dashboard.jump("TASK-003").press(". S t % t /").write("tag:money").press("enter");
    let mut dashboard = Dashboard::open(dashboard.files, 60, 40);
    assert_eq!(listed(&dashboard), "[#cards] 5 [#Money] 4 5");
    dashboard.shows("/ tag:money").shows("7 filtered out · tag groups · by title").press("esc % p");
    let dashboard = Dashboard::open(dashboard.files, 60, 40);
    assert_eq!(listed(&dashboard), "[READY] 7 1 6 3 2 9 [WAITING] 8");

    dashboard.files.write(".state/choices.json", "{\"backlog\": 3");
    assert_eq!(listed(&Dashboard::open(dashboard.files, 60, 40)), listed(&feature(60, 40)));
}
