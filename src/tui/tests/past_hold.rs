//! The review of changes that got round a hold.

use serde_json::json;

use super::{Dashboard, OpenCode};

fn opened() -> (Dashboard, OpenCode) {
    let mut agent = OpenCode::held_in_repository();
    agent.run("echo sneaked >> src/b.py");
    let mut dashboard = Dashboard::open(agent.files.clone(), 60, 40);
    dashboard.press("5 j enter");
    (dashboard, agent)
}

#[test]
fn it_says_what_they_are_and_takes_them_back() {
    let (mut dashboard, agent) = opened();
    insta::assert_snapshot!("past-hold", dashboard.screen());
    dashboard.press("enter } c").shows("these changes got round a hold").press("enter a").shows("Took back");
    assert!(agent.code("src/b.py").ends_with("20b\n"));
    assert!(agent.review("1").comments.is_empty());
}

#[test]
fn keeping_covers_only_what_was_shown() {
    let (mut dashboard, mut agent) = opened();
    agent.run("echo more >> src/a.py");
    dashboard
        .reload()
        .press("x")
        .shows("changed while you were reading")
        .press("x")
        .shows("Kept the changes to 2 files");
    assert!(agent.code("src/b.py").ends_with("sneaked\n"));
    assert!(agent.review("1").past_hold.is_empty());
}

#[test]
fn the_way_to_the_plan_and_back_ends_at_the_hold_again() {
    let (mut dashboard, _agent) = opened();
    dashboard.press("D").shows("Rendered").press("D").shows("Changed while held 1").shows("a take back");
}

#[test]
fn work_from_before_the_hold_is_on_another_tab() {
    let mut agent = OpenCode::at_work();
    agent.run("echo allowed >> src/a.py");
    agent.files.append("tasks/TASK-001/TASK-001-plan.md", "\nAnd rewrite everything.\n");
    agent.tool("task-manager", json!({"taskId": "1", "contextContent": "Going on."})).unwrap();
    agent.run("echo sneaked >> src/b.py");
    let mut dashboard = Dashboard::open(agent.files.clone(), 60, 40);
    dashboard.press("5 j enter").shows("sneaked").lacks("src/a.py").press("[").shows("src/a.py").shows("a accept");
}
