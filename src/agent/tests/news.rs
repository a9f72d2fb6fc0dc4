use serde_json::json;

use super::*;
use crate::project::Direction;

#[test]
fn a_decision_reaches_the_agent_once() {
    let mut opencode = OpenCode::planned();
    opencode.decide(PlanAction::SendBack, Some("Add tests"));
    holds(opencode.shell("ls", 0), "sent back the plan of TASK-001 with the note \\\"Add tests");
    assert_eq!(opencode.shell("ls", 0), None);
    opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
    holds(opencode.prompt("go"), "took back their last decision on the plan of TASK-001, which is now submitted");
    opencode.files.write("tasks/TASK-001/TASK-001-plan.md", "- [ ] Less\n");
    opencode.decide(PlanAction::Approve, None);
    holds(opencode.prompt("go"), "approved the plan of TASK-001. Its text differs");
}

#[test]
fn a_note_on_a_task_that_was_left_behind_is_not_lost() {
    let mut opencode = OpenCode::planned();
    opencode.tool("task-manager", json!({"title": "Second", "status": "in_progress"})).unwrap();
    opencode.decide(PlanAction::SendBack, Some("Add tests"));
    holds(opencode.shell("ls", 0), "Add tests");
}

#[test]
fn a_rejected_amendment_is_not_taken_for_an_approval() {
    let mut opencode = OpenCode::building();
    opencode.tool("task-manager", json!({"planContent": "- [ ] Less"})).unwrap();
    opencode.decide(PlanAction::SendBack, Some("Keep the tests"));
    holds(opencode.shell("ls", 0), "rejected your amendment");
    holds(opencode.tool("plan_exit", json!({})), "Keep the tests");
}
