//! Task lists and plans as other tools and people write them.

use super::*;
use crate::model::plan::PlanState;
use crate::model::time;

fn rows(sandbox: &Sandbox) -> Vec<String> {
    let tasks = sandbox.project().tasks();
    let backlog = tasks.backlog();
    let row = |position: usize| {
        let task = &backlog.tasks[position];
        let waits_for = backlog.ids(&backlog.graph.waits_for[position]).join(",");
        let ready = if backlog.is_ready(position) { " ready" } else { "" };
        format!("{} {} {} [{waits_for}]{ready}", task.id, task.status, task.priority.word().unwrap_or("-"))
    };
    backlog.live().map(row).collect()
}

#[test]
fn every_backlog_dialect_gives_its_values() {
    let two = ["TASK-001 done P1 []", "TASK-002 todo P2 [TASK-001] ready"];
    let expected: [(&str, &[&str]); 8] = [
        ("earlier-port", &two),
        ("windows", &two),
        (
            "hand-typed",
            &["TASK-001 done P1 []", "TASK-002 todo P1 [TASK-001] ready", "TASK-003 in_progress P3 [TASK-001]"],
        ),
        (
            "phases",
            &[
                "TASK-001 done - []",
                "TASK-002 done - [TASK-001]",
                "TASK-003 in_progress P1 [TASK-001,TASK-002]",
                "TASK-004 todo - [TASK-002,TASK-003]",
                "TASK-005 todo - [TASK-001] ready",
            ],
        ),
        (
            "unindented",
            &[
                "TASK-001 done P1 []",
                "TASK-002 needs_review P3 [TASK-001]",
                "TASK-003 todo P1 [TASK-002]",
                "TASK-004 todo - [TASK-001] ready",
            ],
        ),
        (
            "suffixed-ids",
            &[
                "example-000 done P2 []",
                "TASK-001-x7k3 in_progress P1 []",
                "TASK-024 todo P2 [TASK-023] ready",
                "TASK-024b todo P2 [TASK-001-x7k3,TASK-024]",
            ],
        ),
        ("memory-only", &[]),
        ("config-only", &[]),
    ];
    for (name, expected) in expected {
        let sandbox = Sandbox::fixture(&format!("dialects/{name}"));
        assert_eq!(rows(&sandbox), expected, "{name}");
        assert!(sandbox.faults().iter().all(|(kind, ..)| *kind == FaultKind::Lint), "{name}");
    }
}

#[test]
fn a_status_change_alters_one_value_in_every_dialect() {
    for (name, id, old, new) in [
        ("windows", "2", "status: todo\r\n", "status: blocked\r\n"),
        ("hand-typed", "1", "Status: DONE", "Status: blocked"),
        ("phases", "2", "status: accepted  #", "status: blocked  #"),
        ("unindented", "2", "needs_review", "blocked"),
        ("suffixed-ids", "1", "in_progress", "blocked"),
    ] {
        let sandbox = Sandbox::fixture(&format!("dialects/{name}"));
        let before = sandbox.read(BACKLOG);
        sandbox.run(set_status(id, Status::Blocked));
        assert_eq!(sandbox.read(BACKLOG), before.replacen(old, new, 1), "{name}");
    }
}

#[test]
fn untidy_memory_files_read_like_a_clean_one() {
    for name in ["earlier-port", "windows", "hand-typed"] {
        let sandbox = Sandbox::fixture(&format!("dialects/{name}"));
        let first = sandbox.memory("1");
        let second = sandbox.memory("2");
        assert_eq!(first.tags, ["loans"], "{name}");
        assert_eq!(second.summary, "Store every ISBN as 13 digits without hyphens.", "{name}");
        assert!(time::stamp(second.time.unwrap()).starts_with("2026-01-12T"), "{name}");
    }
    assert_eq!(Sandbox::fixture("dialects/hand-typed").memory("1").links, ["TASK-003"]);
}

#[test]
fn spaced_and_compact_memories_share_a_file() {
    let sandbox = Sandbox::fixture("dialects/memory-only");
    assert_eq!(sandbox.memory_ids(), words("mem-0001 mem-0002 mem-0003 mem-0004"));
    assert_eq!(sandbox.memory("1").headline(), "Render book pages on the server.");
    assert!(sandbox.memory("3").summary.starts_with("Sort Brontë"));
}

#[test]
fn odd_plans_and_briefs_still_show() {
    let sandbox = Sandbox::fixture("dialects/odd-plans");
    let plans = ["1", "2", "3", "4"].map(|id| sandbox.task(id).plan).map(|plan| (plan.state, plan.ticked, plan.steps));
    assert_eq!(
        plans,
        [(PlanState::Draft, 1, 2), (PlanState::Draft, 0, 2), (PlanState::Draft, 2, 4), (PlanState::None, 0, 0)]
    );
    assert!(sandbox.project().task_files(&sandbox.task("3")).brief.is_some());
    assert_eq!(sandbox.project().task_files(&sandbox.task("4")).others, ["wording.txt"]);
    assert_eq!(sandbox.faults(), []);
}

#[test]
fn the_demo_is_whole() {
    let sandbox = demo();
    assert_eq!((sandbox.task_ids().len(), sandbox.memory_ids().len()), (25, 40));
    assert_eq!(sandbox.faults(), [(FaultKind::DriftedPlan, task_file(15, "-plan.md"), false)]);
}

#[test]
fn a_file_in_another_encoding_is_named_and_left_alone() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let sandbox = Sandbox::new(&[]);
    sandbox.write(BACKLOG, b"tasks:\n  - id: TASK-001\n    title: Caf\xe9\n");
    sandbox.write(MEMORY, utf16("\u{feff}{\"id\":\"mem-0001\",\"summary\":\"One\"}\r\n"));
    assert_eq!(sandbox.task("1").title, "Caf\u{fffd}");
    assert!(sandbox.refuse(set_status("1", Status::Done)).cause.contains("task-backlog.yaml:3: not UTF-8"));
    assert!(sandbox.refuse(remember("Two")).cause.contains("memory.jsonl is not UTF-8"));
}
