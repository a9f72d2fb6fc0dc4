//! What a person sees of running sessions, and sending them tasks.

use serde_json::json;

use super::*;
use crate::agent::recipient;
use crate::error::{ErrorKind, Result};
use crate::model::host::HostId;
use crate::model::id::TaskId;
use crate::model::task::Status;
use crate::model::task::results::Standing;
use crate::project::inbox::Kind;
use crate::project::{Direction, OperationReport, TaskEdit};

fn send_task(opencode: &OpenCode, id: &str) {
    let session = recipient(&opencode.overview().running, None).unwrap();
    opencode.person(Request::SendTask { id: Some(id.into()), session });
}

/// As the dashboard does, which asks before closing a task whose checks fail.
fn close_task(opencode: &OpenCode) -> Result<OperationReport> {
    let edit = TaskEdit { status: Some(Status::Done), stops_at_failing_checks: true, ..TaskEdit::default() };
    opencode.files.project().perform(&Request::EditTasks { ids: vec!["1".into()], edit, force: false })
}

#[test]
fn a_session_shows_while_its_bridge_lives() {
    let mut opencode = OpenCode::planned();
    opencode.edit("src/a.ts").unwrap_err();
    opencode.switch_to_child();
    opencode.shell("API_KEY=swordfish ls", 0);
    let [session] = &opencode.overview().running[..] else { panic!("not one session") };
    assert_eq!((session.state(), session.last_action.as_str()), ("held", "bash API_KEY=[redacted] ls"));
    opencode.decide(PlanAction::Approve, None);
    assert_eq!(opencode.overview().running[0].state(), "working");
    opencode.switch_to("ses_a");
    opencode.send("rest", json!({}));
    assert_eq!(opencode.overview().running[0].state(), "idle");
    opencode.restart();
    assert_eq!(opencode.overview().running, []);
}

#[test]
fn a_held_agent_comes_before_everything() {
    let mut opencode = OpenCode::on(Sandbox::fixture("demo"));
    opencode.files.append("memory.jsonl", "{cut off\n");
    let first = |opencode: &OpenCode| opencode.inbox()[..3].iter().map(|(_, id)| id.clone()).collect::<Vec<_>>();
    assert_eq!(first(&opencode), [".meridian/memory.jsonl", "TASK-015", "TASK-017"]);
    opencode.prompt("Work on this Meridian task: 24");
    assert_eq!(first(&opencode), ["TASK-024", ".meridian/memory.jsonl", "TASK-015"]);
}

#[test]
fn an_approval_at_the_prompt_waits_to_be_confirmed_or_sent_back() {
    for (action, is_held) in [(PlanAction::Approve, false), (PlanAction::SendBack, true)] {
        let mut opencode = OpenCode::planned();
        opencode.send("tool", json!({"tool": "plan_exit"}));
        opencode.send("answer", json!({"prompted": true, "approved": true}));
        assert_eq!(opencode.inbox(), [(Kind::Unconfirmed(HostId::OpenCode), "TASK-001".into())]);
        opencode.decide(action, None);
        assert_eq!((opencode.inbox().len(), opencode.edit("a.ts").is_err()), (0, is_held));
        opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
        assert_eq!(opencode.inbox().len(), 1);
    }
}

#[test]
fn accepting_the_work_settles_an_approval_at_the_prompt() {
    let mut opencode = OpenCode::planned();
    opencode.send("tool", json!({"tool": "plan_exit"}));
    opencode.send("answer", json!({"prompted": true, "approved": true}));
    opencode.tool("task-manager", json!({"status": "done"})).unwrap();
    assert_eq!(opencode.inbox().len(), 2);
    let action = crate::project::WorkAction::Accept;
    opencode.person(Request::DecideWork { id: "1".into(), action, note: None, shown: None });
    assert_eq!(opencode.inbox(), []);
}

#[test]
fn a_sent_task_ends_a_hold_and_reaches_one_session() {
    let mut opencode = OpenCode::planned();
    opencode.tool("task-manager", json!({"title": "Second"})).unwrap();
    send_task(&opencode, "2");
    opencode.session = "ses_b";
    assert_eq!((opencode.prompt("hello"), opencode.wake()), (None, None));
    assert_contains(recipient(&opencode.overview().running, None), "2 sessions");
    opencode.session = "ses_a";
    assert_contains(opencode.wake(), "chose TASK-002");
    assert_contains(opencode.context(), "# Active task\\nTASK-002");
    assert_eq!((opencode.wake(), holding_task(&opencode)), (None, None));
}

fn holding_task(opencode: &OpenCode) -> Option<TaskId> {
    opencode.overview().running.into_iter().find_map(|session| session.held_by)
}

#[test]
fn without_a_session_a_task_waits_for_the_next() {
    for dies_first in [true, false] {
        let mut opencode = OpenCode::new();
        opencode.tool("task-manager", json!({"title": "First"})).unwrap();
        if !dies_first {
            send_task(&opencode, "1");
        }
        opencode.restart();
        if dies_first {
            send_task(&opencode, "1");
        }
        assert_eq!(opencode.overview().next_task.as_deref(), Some("TASK-001"));
        opencode.session = "ses_b";
        assert_contains(opencode.prompt("go"), "chose TASK-001");
        assert_eq!(opencode.overview().next_task, None);
    }
}

#[test]
fn outside_git_evidence_is_what_ran_since_the_last_edit() {
    let mut opencode = OpenCode::building();
    let evidence = |opencode: &OpenCode| opencode.files.project().task_files(&opencode.task("1")).evidence();
    let outcomes = |opencode: &OpenCode| evidence(opencode).checks.values().map(|run| run.standing).collect::<Vec<_>>();
    opencode.shell("npm run build", 0);
    opencode.edit("src/other.ts").unwrap();
    opencode.shell("cargo test --no-run", 0);
    opencode.shell("npm test", 1);
    opencode.shell("npm test -- login", 0);
    opencode.shell("npm run lint | tail", 0);
    opencode.edit("README.md").unwrap();
    assert_eq!(outcomes(&opencode), [Standing::Failed, Standing::Unclear, Standing::Outdated]);
    let files: Vec<_> =
        evidence(&opencode).files.into_iter().map(|file| (file.path, file.planned, file.touched)).collect();
    assert_eq!(files[1..], [("src/other.ts".into(), Some(false), true), ("src/login.ts".into(), Some(true), false)]);

    assert_eq!(close_task(&opencode).unwrap_err().kind, ErrorKind::FailingChecks);
    assert_contains(
        opencode.tool("task-manager", json!({"status": "done"})),
        "tests failed; lint unclear; build outdated; 2 of 2 steps not ticked",
    );
    opencode.tool("task-manager", json!({"taskId": "1", "status": "in_progress"})).unwrap();
    opencode.edit("src/login.ts").unwrap();
    assert_contains(close_task(&opencode), "tests failed, now outdated");
    opencode.shell("npm test", 0);
    opencode.shell("sed -i s/a/b/ src/login.ts", 0);
    assert_contains(close_task(&opencode).unwrap().warnings, "tests outdated");
}

#[test]
fn outside_git_an_edit_by_hand_outdates_a_result() {
    let mut opencode = OpenCode::building();
    let standing = |opencode: &OpenCode| {
        let (project, task) = (opencode.files.project(), opencode.task("1"));
        project.tracking().look_for([&task]);
        project.task_files(&task).evidence().checks.into_values().next().unwrap().standing
    };
    opencode.write_file("src/login.ts", "one");
    for edit in ["echo two >> src/login.ts", "touch pom.xml", "rm src/login.ts"] {
        opencode.shell("npm test", 0);
        opencode.by_hand("mkdir -p node_modules .idea; echo x | tee -a node_modules/a .idea/a test.log");
        assert_eq!(standing(&opencode), Standing::Passed);
        opencode.by_hand(edit);
        assert_eq!(standing(&opencode), Standing::Outdated, "{edit}");
    }
}

#[test]
fn a_task_looks_finished_by_its_steps_or_else_its_tests() {
    let opencode = OpenCode::building();
    opencode.files.write("tasks/TASK-001/TASK-001-plan.md", PLAN.replace("[ ]", "[x]"));
    assert_eq!(opencode.inbox(), [(Kind::Finished, "TASK-001".into())]);

    let mut opencode = OpenCode::new();
    opencode.tool("task-manager", json!({"title": "Small", "status": "in_progress"})).unwrap();
    opencode.edit("a.ts").unwrap();
    assert_eq!(opencode.inbox(), []);
    opencode.shell("cargo test", 0);
    assert_eq!(opencode.inbox().len(), 1);
}

#[test]
fn every_change_of_an_agent_can_be_taken_back_from_its_audit_line() {
    let mut opencode = OpenCode::on(Sandbox::fixture("demo"));
    opencode.set("project_type", "standard\nreview_gate: false");
    let before = opencode.files.content();
    let calls = [
        ("task-manager", json!({"title": "New", "planContent": PLAN, "contextContent": "Why"})),
        ("task-manager", json!({"taskId": "21", "priority": "P0", "planContent": PLAN, "taskBrief": "Faster"})),
        ("memory_add", json!({"title": "a", "content": "b"})),
        ("memory_update", json!({"id": "mem-0005", "content": "c"})),
        ("memory_delete", json!({"id": "mem-0006"})),
        ("task-deleter", json!({"taskId": "27"})),
    ];
    for (tool, args) in calls {
        opencode.tool(tool, args).unwrap();
    }
    assert_eq!(opencode.overview().unread.len(), 6);
    let operations: Vec<String> =
        opencode.audit().iter().filter_map(|line| Some(line.get("op")?.as_str()?.into())).collect();
    for operation in &operations {
        opencode.person(Request::TakeBack(operation.clone()));
    }
    let mut after = opencode.files.content();
    // Activity lines are a record of what happened, and stay.
    let log = "tasks/TASK-021/TASK-021-context.md";
    after.insert(log.into(), before[log].clone());
    assert_eq!(after.keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>());
    assert!(after == before && opencode.overview().unread.is_empty());
    assert_contains(
        opencode.files.project().perform(&Request::TakeBack(operations[3].clone())),
        "mem-0005 has changed since",
    );
    assert_contains(opencode.files.agent().perform(&Request::TakeBack(operations[3].clone())), "for a person");
    opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
    assert!(opencode.task("27").is_closed());
}

#[test]
fn the_context_in_the_overview_is_what_the_next_request_carries() {
    let mut opencode = OpenCode::building();
    opencode.context();
    opencode.tool("memory_add", json!({"title": "a", "content": "Tabs, not spaces"})).unwrap();
    for change in [
        None,
        Some(Request::Configure(crate::model::settings::SettingsEdit {
            project_type: Some("hackathon".into()),
            tdd_mode: Some(true),
            ..Default::default()
        })),
    ] {
        let is_rebuilt = change.is_some();
        if let Some(request) = change {
            opencode.person(request);
        }
        let shown = opencode.overview().contexts.unwrap().running.remove(opencode.session).unwrap();
        assert_eq!((shown.text.contains("Tabs, not"), &shown.text), (is_rebuilt, &opencode.context()));
        let sections: Vec<&str> = shown.sections.iter().map(|section| shown.section_text(section)).collect();
        assert_eq!(shown.text, format!("<meridian>\n{}\n</meridian>", sections.join("\n\n")));
    }
}

#[test]
fn the_panel_shows_the_task_its_plan_and_the_count() {
    let mut opencode = OpenCode::planned();
    let panel = opencode.send("panel", json!({}));
    let lines: Vec<&str> =
        panel["lines"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap()).collect();
    assert_eq!(lines, ["TASK-001 Add login", "Plan submitted, waits for you", "Inbox: 1 item"]);
    opencode.send("choose", json!({"task": panel["picker"]["options"][0]["value"]}));
    assert_contains(opencode.wake(), "chose TASK-001");
}
