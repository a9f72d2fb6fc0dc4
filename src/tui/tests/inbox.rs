//! Settling what waits, one key at a time.

use serde_json::json;

use crate::model::plan::PlanState;
use crate::model::task::Status;
use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;

#[test]
fn one_key_settles_each_item_and_undo_brings_it_back() {
    let mut dashboard = Dashboard::demo(60, 40);
    let before = dashboard.files.content();
    dashboard.press("5").shows("Inbox 10").is_on("TASK-015").shows("+ Processed events are kept for 7 days");
    dashboard.press("a").is_on("TASK-017").press("Z").is_on("TASK-024").shows("Inbox 8");
    dashboard
        .press("R enter")
        .shows("will not know")
        .press("enter")
        .is_on("TASK-012")
        .press("a")
        .is_on("mem-0043")
        .press("a")
        .is_on("mem-0042")
        .press("x")
        .shows("Inbox 4");
    assert_eq!(
        ["15", "24"].map(|id| dashboard.task(id).plan.state),
        [PlanState::Approved, PlanState::ChangesRequested]
    );
    assert!(dashboard.memory("43").is_reviewed() && dashboard.memory("42").is_archived());
    for id in ["mem-0042", "mem-0043", "TASK-012", "TASK-024", "TASK-017", "TASK-015"] {
        dashboard.press("u").is_on(id);
    }
    dashboard.shows("Inbox 10").files.assert_content(&before);
}

#[test]
fn what_was_put_off_comes_back_in_a_new_version_or_after_a_day() {
    let mut dashboard = Dashboard::demo(80, 40);
    dashboard.press("5 Z G").shows("LATER 1").shows("Z now").shows("Inbox 9");
    dashboard.files.append("tasks/TASK-015/TASK-015-plan.md", "More\n");
    dashboard.reload().shows("Inbox 10").press("g Z").shows("Inbox 9");
    dashboard.files.write(".state/later.json", dashboard.files.read(".state/later.json").replace("-03-13", "-03-12"));
    dashboard.reload().shows("Inbox 10");
}

#[test]
fn a_key_does_not_land_on_what_has_just_changed_under_it() {
    let mut dashboard = Dashboard::demo(60, 40);
    dashboard.press("5 j").files.append("tasks/TASK-017/TASK-017-plan.md", "Drop the users table\n");
    assert_eq!(dashboard.reload().press("a").shows("only just come up").task("17").plan.state, PlanState::Submitted);
    assert_eq!(dashboard.press("a").task("17").plan.state, PlanState::Approved);
}

#[test]
fn a_plan_that_is_not_on_screen_is_shown_before_it_is_approved() {
    let mut dashboard = Dashboard::demo(60, 14);
    assert_eq!(dashboard.press("5 a").shows("Since approval").task("15").plan.state, PlanState::Drifted);
}

#[test]
fn memories_without_a_source_come_only_on_request() {
    const OLDER: &str = "older memor";
    let memories: String =
        (1..=3).map(|number| json!({"id": format!("mem-000{number}"), "summary": "Old"}).to_string() + "\n").collect();
    let mut dashboard = Dashboard::open(Sandbox::new(&[("memory.jsonl", &memories)]), 60, 30);
    dashboard.press("5").shows("Nothing needs you").shows("3 older memories").shows(OLDER).press("O").is_on("mem-0003");
    assert_eq!(dashboard.app.browser.views.inbox.count(), 0);
    dashboard.editor = Box::new(|draft| Ok(std::fs::write(draft, "New")?));
    dashboard.press("a x e").shows("Nothing needs you").lacks(OLDER);
    assert!(dashboard.memory("3").is_reviewed() && dashboard.memory("1").is_reviewed());
}

#[test]
fn a_fault_is_repaired_from_its_row() {
    let mut dashboard = Dashboard::open(Sandbox::fixture("faults/folder-without-entry"), 60, 30);
    dashboard.press("5").shows("a adds the entry").press("a").reload().shows("Nothing needs you");
}

#[test]
fn closing_asks_while_a_check_fails() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 40);
    agent.prompt("Work on this Meridian task: 14");
    agent.shell("pnpm test auth", 1);
    let plan = "tasks/TASK-014/TASK-014-plan.md";
    dashboard.files.write(plan, dashboard.files.read(plan).replace("[ ]", "[x]"));
    dashboard.reload().press("5 g j j j j").is_on("TASK-014").shows("✗ tests pnpm test auth").shows("☐ A token reused");
    assert_eq!(dashboard.press("a").shows("Close it anyway?").press("esc").task("14").status, Status::InProgress);
    assert_eq!(dashboard.press("a y").shows("tests failed").task("14").status, Status::Done);
}

#[test]
fn duplicates_show_side_by_side_and_merge_in_ones_own_words() {
    let line = |id: u8, time: &str| {
        json!({"id": format!("mem-000{id}"), "summary": format!("Staging is reset every Friday {time} at ten")})
            .to_string()
            + "\n"
    };
    let files = Sandbox::new(&[("memory.jsonl", &(line(1, "late evening") + &line(2, "night")))]);
    files.project().keep_up().unwrap();
    let mut dashboard = Dashboard::open(files, 60, 30);
    dashboard
        .press("5")
        .shows("UPKEEP")
        .shows("of their words")
        .shows("Staging is reset every      │ Staging is reset every");
    dashboard.press("x").shows("Nothing needs you").press("u e").write("!").press("enter").shows("Nothing needs you");
    assert!(dashboard.memory("3").summary.ends_with("Friday night at ten!"));
}
