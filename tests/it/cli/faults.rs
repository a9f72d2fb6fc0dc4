//! Damaged files are named, and never made worse.

use std::fs;

use serde_json::{Value, json};

use crate::support::files::{BACKLOG, MEMORY, write};
use crate::support::sandbox::Sandbox;

#[test]
fn conflict_markers_are_named_and_never_overwritten() {
    let sandbox = Sandbox::fixture("faults/conflict-markers");
    let backlog = sandbox.read(BACKLOG);
    let memories = sandbox.read(MEMORY);
    for (line, place, count) in [("task list", "task-backlog.yaml:12", 3), ("memory list", "memory.jsonl:2", 4)] {
        let outcome = sandbox.run(line);
        assert!(outcome.stderr.contains(&format!("{place}: git conflict markers")), "{outcome:?}");
        assert_eq!(outcome.success().lines().count(), count);
    }
    for line in ["task set 3 --status done", "task add New", "task archive 1"] {
        assert!(sandbox.run(line).refusal().contains("task-backlog.yaml:12"), "{line}");
    }
    sandbox.run("memory add New").success();
    assert!(sandbox.read(MEMORY).starts_with(&memories));
    assert_eq!(sandbox.run("doctor --fix").code, Some(1));
    assert_eq!(sandbox.read(BACKLOG), backlog);
}

#[test]
fn two_entries_with_one_id_both_show_and_neither_changes() {
    let sandbox = Sandbox::fixture("faults/duplicate-ids");
    assert_eq!(sandbox.column("task list", "id"), ["TASK-001", "TASK-002", "TASK-002"]);
    assert_eq!(sandbox.column("memory list", "id"), ["mem-0001", "mem-0002", "mem-0002"]);
    assert!(sandbox.run("task list").stderr.contains("TASK-002 is also on line 9"));
    assert!(sandbox.run("task set 2 --status done").refusal().contains("two tasks"));
    assert!(sandbox.run("memory archive 2").refusal().contains("two memories"));
    assert_eq!(sandbox.json("task set 1 --status todo")["status"], "todo");
}

#[test]
fn doctor_exits_1_until_the_fault_is_fixed() {
    let sandbox = Sandbox::fixture("faults/lost-indent");
    let outcome = sandbox.run("doctor --json");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(outcome.code, Some(1));
    assert_eq!(report["ok"], false);
    let fault = &report["faults"][0];
    assert_eq!(fault["kind"], "unreadable");
    assert_eq!(fault["file"], ".meridian/task-backlog.yaml");
    assert_eq!(fault["line"], 9);
    let fixed = sandbox.json("doctor --fix");
    assert_eq!(
        fixed,
        json!({"ok": true, "faults": [], "fixed": report["faults"], "notes": fixed["notes"], "plugin": false})
    );
}

#[test]
fn a_warning_does_not_fail_doctor() {
    assert!(Sandbox::fixture("dialects/unindented").run("doctor").success().contains("needs_review"));
}

#[test]
fn what_a_branch_without_the_project_leaves_behind_is_no_empty_project() {
    let sandbox = Sandbox::empty();
    sandbox.run("init").success();
    for file in ["config.yaml", "task-backlog.yaml", "memory.jsonl"] {
        fs::remove_file(sandbox.path(file)).unwrap();
    }
    fs::remove_dir_all(sandbox.path("tasks")).unwrap();
    assert!(sandbox.run("task list").stderr.contains("its files are gone"));
    assert!(sandbox.run("task add One").refusal().contains("check out a branch"));
    sandbox.run("init").success();
    sandbox.run("task add One").success();
}

#[cfg(unix)]
#[test]
fn a_link_that_is_not_followed_is_named_and_stops_nothing_else() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::fixture("demo");
    write(&sandbox.home.join("outside"), "Not the project's");
    for file in ["CODE_GUIDE.md", "tasks/TASK-014/TASK-014-plan.md"] {
        fs::remove_file(sandbox.path(file)).ok();
        symlink(sandbox.home.join("outside"), sandbox.path(file)).unwrap();
    }
    assert_eq!(sandbox.json("init")["kept"], json!([".meridian/CODE_GUIDE.md"]));
    assert!(sandbox.run("plan diff 14").refusal().contains("leads outside the project"));
    assert!(!sandbox.run("context --task 14").success().contains("Not the project's"));

    let broken = Sandbox::empty();
    symlink("nowhere", broken.root.join(".meridian")).unwrap();
    for line in ["task list", "init"] {
        assert!(broken.run(line).refusal().contains(".meridian is a broken link"), "{line}");
    }
}
