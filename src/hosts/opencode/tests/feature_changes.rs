//! A feature that changes after its approval, and what its subtasks bring along.

use serde_json::json;

use super::features::{active_task, command_doing, feature, submit};
use super::*;
use crate::model::plan::PlanState;
use crate::project::{Direction, WorkAction};

/// Extra (TASK-004) and Docs (TASK-005) wait with an amendment.
fn amended() -> OpenCode {
    let mut opencode = feature();
    opencode.decide(PlanAction::Approve, None);
    let amendment = json!({"taskId": "1", "planContent": "- [ ] More", "subtasks": ["Form", "Extra", "Docs"]});
    opencode.tool("task-manager", amendment).unwrap();
    opencode
}

fn states(opencode: &OpenCode) -> [PlanState; 3] {
    ["1", "4", "5"].map(|id| opencode.task(id).plan.state)
}

#[test]
fn one_approval_covers_an_amendment_and_its_new_subtasks() {
    let mut opencode = amended();
    assert_eq!(opencode.inbox(), [(Kind::Amended, "TASK-001".into())]);
    opencode.switch_to("ses_b");
    opencode.prompt("Work on this Meridian task: 4");
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-004 is waiting");

    opencode.switch_to("ses_a");
    let asked = opencode.send("tool", json!({"tool": "plan_exit", "args": {"taskId": "1"}}));
    assert_contains(&asked["ask"]["show"], "Extra (added since the approval)");
    opencode.send("answer", json!({"prompted": true, "approved": true}));
    assert_eq!(states(&opencode), [PlanState::Approved, PlanState::None, PlanState::None]);
    assert_eq!(opencode.inbox().iter().filter(|(_, id)| id != "TASK-001").count(), 0);

    opencode.switch_to("ses_b");
    assert_contains(opencode.wake(), "set TASK-004 in_progress");
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn undoing_that_approval_holds_them_again() {
    let opencode = amended();
    opencode.decide(PlanAction::Approve, None);
    opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
    assert_eq!(states(&opencode), [PlanState::Amended, PlanState::Submitted, PlanState::Submitted]);
    opencode.person(Request::Reverse { direction: Direction::Redo, skip: false });
    assert_eq!(states(&opencode), [PlanState::Approved, PlanState::None, PlanState::None]);
    assert!(opencode.files.project().doctor().iter().all(|fault| !fault.counts()));
}

#[test]
fn it_leaves_a_plan_that_says_more_and_a_rejection_covers_none() {
    let mut opencode = amended();
    opencode.tool("task-manager", json!({"taskId": "5", "planContent": "- [ ] Its own"})).unwrap();
    opencode.decide(PlanAction::Approve, None);
    assert_eq!(states(&opencode), [PlanState::Approved, PlanState::None, PlanState::Submitted]);

    let opencode = amended();
    opencode.decide(PlanAction::SendBack, Some("No"));
    assert_eq!(opencode.inbox(), [(Kind::Submitted, "TASK-004".into()), (Kind::Submitted, "TASK-005".into())]);
}

#[test]
fn a_subtask_that_a_script_merges_in_is_not_the_agents() {
    let mut opencode = feature();
    opencode.decide(PlanAction::Approve, None);
    let files = opencode.files.clone();
    for line in ["init -q -b main", "add -A", "commit -qm Plan", "checkout -qb theirs"] {
        files.git(line);
    }
    files.append("task-backlog.yaml", "  - {id: TASK-004, title: Theirs, parent: 1}\n");
    files.git("commit -qam Add");
    files.git("checkout -q main");
    opencode.restart();
    command_doing(&mut opencode, "./sync", |opencode| drop(opencode.files.git("merge -q theirs")));
    assert_eq!(opencode.task("4").plan.state, PlanState::None);
}

#[test]
fn a_subtask_that_is_sent_back_is_worked_on_before_its_feature() {
    let mut opencode = feature();
    opencode.decide(PlanAction::Approve, None);
    for id in ["3", "2", "1"] {
        opencode.set_status(id, "in_progress");
        opencode.set_status(id, "done");
    }
    let note = Some("Again".to_owned());
    opencode.person(Request::DecideWork { id: "2".into(), action: WorkAction::SendBack, note, shown: None });
    assert_contains(opencode.wake(), "TASK-002 is in progress, and is the active task");
    assert_eq!(active_task(&opencode).as_deref(), Some("TASK-002"));
}

#[test]
fn what_else_a_model_says_of_a_subtask_goes_into_its_brief() {
    let mut opencode = OpenCode::new();
    let form = json!({"title": "Form", "description": "Ask: who?", "acceptanceCriteria": ["Shows"], "files": ["a.ts"]});
    submit(&mut opencode, json!([form, {"title": "Schema", "brief": {"objective": "Add users"}, "subtasks": []}]));
    let brief = |id| Value::Object(opencode.files.project().task_files(&opencode.task(id)).brief.unwrap());
    let form = brief("2");
    assert_eq!(
        [&form["objective"], &form["acceptance_criteria"], &form["files"]],
        [&json!("Ask: who?"), &json!(["Shows"]), &json!(["a.ts"])]
    );
    assert_eq!(brief("3")["objective"], "Add users");
}
