//! Git, other projects, the statistics, and ids that two clones gave out.

use std::fs;

use crate::project::Personal;
use crate::testing::Sandbox;
use crate::tui::tests::{Dashboard, HandOver};

#[test]
fn commits_and_comments_that_name_a_task_open_from_its_tab() {
    let mut dashboard = Dashboard::demo(100, 40);
    dashboard.jump("TASK-014").press("[ [").shows("This needs git");
    let files = dashboard.files.clone();
    fs::write(
        files.root().join("auth.ts"),
        "const id = 'TASK-014'\n// TODO(TASK-014): drop the old token\n// TASK-0140\n",
    )
    .unwrap();
    for line in [
        "init",
        "commit --allow-empty -m 'Rotate tokens' -m 'Part of task-14.'",
        "commit --allow-empty -m 'Start TASK-015'",
    ] {
        files.git(line);
    }
    dashboard
        .reload()
        .shows("Rotate tokens")
        .lacks("Start TASK-015")
        .shows("auth.ts:2  // TODO")
        .lacks("auth.ts:1")
        .lacks("auth.ts:3");
    dashboard.press("o 1");
    assert_eq!(dashboard.handed_over, [HandOver::Page(files.git("rev-parse HEAD^"))]);
    dashboard.click("auth.ts:2").shows("Back from auth.ts:2");
}

#[test]
fn the_switcher_counts_what_waits_in_each_project() {
    let mut dashboard = Dashboard::open(Sandbox::new(&[]), 100, 24);
    let other = Sandbox::fixture("demo");
    dashboard.personal = Personal { recent_file: Some(other.path("recent.json")), folder: None };
    let root = other.project().root().to_owned();
    dashboard.personal.note_visit(&root.join("gone"));
    dashboard.personal.note_visit(&root);
    dashboard.press("C");
    // Counted afterwards, since the switcher runs that project's upkeep.
    let waiting = Dashboard::open(other, 60, 24).app.browser.views.inbox.count();
    dashboard.shows("nothing waits").shows(&format!("{waiting} in inbox")).lacks("gone").press("enter");
    assert_eq!(dashboard.handed_over, [HandOver::Switch(root)]);
}

#[test]
fn the_statistics_say_where_there_is_no_data_and_follow_changes() {
    let mut dashboard = Dashboard::open(Sandbox::new(&[]), 60, 40);
    assert_eq!(dashboard.press("7").screen().matches("No data").count(), 6);
    dashboard.press("1 n").write("First").press("enter s d 7").shows("1 opened · 1 closed");
    dashboard.press("u").shows("1 opened · 0 closed").press("v").shows("last 90 days");
}

#[test]
fn a_shared_id_is_repaired_from_the_inbox() {
    let mut dashboard = Dashboard::open(Sandbox::fixture("faults/duplicate-ids"), 140, 30);
    dashboard.press("5").shows("a gives the later one a suffix").press("a");
    dashboard.press("1").shows("002-");
    assert_ne!(dashboard.task("TASK-002").title, "Renew a loan online");
}

#[test]
fn the_screen_shows_a_suffix_only_where_two_share_a_number() {
    let backlog = "tasks:
- {id: TASK-002-b4c5, title: Search, status: todo}
- {id: TASK-001-x7k3, title: Login, status: todo, depends_on: [TASK-002-b4c5]}
- {id: TASK-001-p9q2, title: Export, status: todo}
";
    let memory = r#"{"id":"mem-0001-c6d7","summary":"Use bcrypt","links":["TASK-002-b4c5"]}"#;
    let files = Sandbox::new(&[("task-backlog.yaml", backlog), ("memory.jsonl", memory)]);
    let mut dashboard = Dashboard::open(files, 140, 40);
    dashboard.shows("001-x7k3").shows("001-p9q2").shows("← 002").shows("TASK-002  Search").lacks("b4c5");
    dashboard.shows("002         Search").shows("001-x7k3    Login");
    dashboard.jump("mem-0001").shows("Use bcrypt").shows("TASK-002").lacks("b4c5").lacks("c6d7");
}
