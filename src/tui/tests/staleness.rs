//! A memory beside what changed in its code.

use std::fs;

use crate::project::{NewMemory, Request};
use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;

fn with_a_stale_memory() -> Dashboard {
    let files = Sandbox::new(&[]);
    let write = |code: &str| fs::write(files.root().join("retry.py"), code).unwrap();
    write("def retry():\n    attempts = 3\n    return attempts\n");
    for line in ["init -q", "add retry.py", "commit -q -m Start"] {
        files.git(line);
    }
    let memory = NewMemory {
        summary: "Payments are tried three times.".into(),
        links: vec!["retry.py:2".into()],
        ..NewMemory::default()
    };
    files.project().perform(&Request::AddMemory(memory)).unwrap();
    write("# Payments\ndef retry():\n    attempts = 5\n    return attempts\n");
    files.git("commit -q -a -m 'Try harder'");
    files.project().keep_up().unwrap();
    Dashboard::open(files, 60, 40)
}

#[test]
fn one_key_settles_a_stale_memory() {
    let mut dashboard = with_a_stale_memory();
    dashboard.press("5").shows("Payments are tried three times.").shows("- attempts = 3").shows("+ attempts = 5");
    dashboard.shows("Try harder").shows("a still true").shows("x archive").shows("w verify");
    dashboard.press("x").shows("Nothing needs you");
    assert!(dashboard.memory("1").is_archived());
    dashboard.press("u w").shows("The next session will verify").shows("to be sent");
    dashboard.press("a").shows("Nothing needs you");
    assert_eq!(dashboard.memory("1").links, ["retry.py:3"]);
}

#[test]
fn stale_and_unused_memories_can_be_listed() {
    let mut dashboard = with_a_stale_memory();
    dashboard.press("3 /").write("is:stale is:unused").is_on("mem-0001").press("enter a").shows("No matches");
}
