//! Deciding on plans, and editing long text.

use std::fs;

use crate::error::Error;
use crate::model::plan::PlanState;
use crate::tui::tests::Dashboard;

const PLAN: &str = "tasks/TASK-017/TASK-017-plan.md";

fn on_submitted_plan() -> Dashboard {
    let mut dashboard = Dashboard::demo(100, 60);
    dashboard.files.write(PLAN, "first\n\nsecond\n\nthird\n");
    dashboard.reload().jump("TASK-017").press("]");
    dashboard
}

#[test]
fn approve_unfreeze_and_send_back() {
    let mut dashboard = on_submitted_plan();
    assert_eq!(dashboard.press("a").shows("second").task("17").plan.state, PlanState::Submitted);
    assert_eq!(dashboard.press("a").task("17").plan.state, PlanState::Approved);
    assert_eq!(dashboard.press("e").shows("is frozen").press("U").task("17").plan.state, PlanState::Draft);
    dashboard.press("R").write("Too vague").press("enter").shows("Too vague");
    assert_eq!(dashboard.task("17").plan.state, PlanState::ChangesRequested);
}

#[test]
fn a_plan_that_changes_while_it_is_read_is_shown_again() {
    let mut dashboard = on_submitted_plan();
    dashboard.press("a").files.append(PLAN, "\nDrop the users table\n");
    dashboard.reload().press("a").shows("changed while you were reading").shows("+ Drop the users table");
    assert_eq!(dashboard.task("17").plan.state, PlanState::Submitted);
    assert_eq!(dashboard.press("a").task("17").plan.state, PlanState::Approved);
}

#[test]
fn so_is_one_that_gains_a_subtask() {
    let mut dashboard = on_submitted_plan();
    dashboard.press("a").shows("second");
    dashboard.files.replace("task-backlog.yaml", "- id: TASK-024\n", "- id: TASK-024\n    parent: TASK-017\n");
    dashboard.reload().press("a").shows("changed while you were reading").shows("TASK-024");
    assert_eq!(dashboard.task("17").plan.state, PlanState::Submitted);
    assert_eq!(dashboard.press("a").task("17").plan.state, PlanState::Approved);
}

#[test]
fn a_drifted_plan_shows_its_diff_and_reverts() {
    let mut dashboard = Dashboard::demo(100, 40);
    dashboard.jump("TASK-015").press("V").shows("+ Processed events are kept for 7 days").press("enter");
    assert_eq!(dashboard.task("15").plan.state, PlanState::Approved);
}

/// An editor that changes "first", while another program changes `theirs`.
fn edit_beside(dashboard: &mut Dashboard, theirs: &'static str) {
    let original = dashboard.files.path(PLAN);
    dashboard.editor = Box::new(move |draft| {
        fs::write(&original, fs::read_to_string(&original).unwrap().replace(theirs, "THEIRS")).unwrap();
        fs::write(draft, fs::read_to_string(draft).unwrap().replace("first", "MINE")).unwrap();
        Ok(())
    });
    dashboard.press("e");
}

#[test]
fn edits_to_different_lines_merge() {
    let mut dashboard = on_submitted_plan();
    edit_beside(&mut dashboard, "third");
    assert_eq!(dashboard.shows("merged").files.read(PLAN), "MINE\n\nsecond\n\nTHEIRS\n");
}

#[test]
fn edits_to_the_same_line_ask_and_lose_neither() {
    let mut dashboard = on_submitted_plan();
    edit_beside(&mut dashboard, "first");
    dashboard.shows("Whose version?").shows("MINE").shows("Theirs:").press("t").shows(".state/drafts/TASK-017-plan.md");
    assert!(dashboard.files.read(PLAN).starts_with("THEIRS"));
    assert!(dashboard.files.read(".state/drafts/TASK-017-plan.md").starts_with("MINE"));

    let mut dashboard = on_submitted_plan();
    edit_beside(&mut dashboard, "first");
    assert!(dashboard.press("m").files.read(PLAN).starts_with("MINE"));
    assert!(dashboard.press("u").files.read(PLAN).starts_with("THEIRS"));
}

#[test]
fn a_failing_editor_saves_nothing_and_keeps_the_draft() {
    let mut dashboard = on_submitted_plan();
    dashboard.editor = Box::new(|draft| {
        fs::write(draft, "half done").unwrap();
        Err(Error::new("vi ended with exit status: 1"))
    });
    assert!(dashboard.press("e").shows("nothing was saved").files.read(PLAN).starts_with("first"));
    assert_eq!(dashboard.files.read(".state/drafts/TASK-017-plan.md"), "half done");
}

#[test]
fn a_review_hides_no_character() {
    let lines = ["glob **/*.ts and a*b*c", "| a |", "|---|", "| b | extra |", "[ref]: https://example.com/hidden"];
    let mut dashboard = on_submitted_plan();
    dashboard.files.write(PLAN, lines.join("\n"));
    dashboard.reload().press("] a");
    for line in lines {
        dashboard.shows(line);
    }
}

#[test]
fn an_approved_plan_is_not_sent_back_by_a_slip() {
    let mut dashboard = Dashboard::demo(80, 30);
    dashboard.press("j R").shows("approved and frozen").press("enter");
    assert_eq!(dashboard.task("14").plan.state, PlanState::Approved);
}
