//! A feature with subtasks: one plan, one approval, and no way round either.

use serde_json::json;

use super::*;
use crate::model::plan::PlanState;
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Place, Status};
use crate::project::TaskEdit;

const BACKLOG: &str = "task-backlog.yaml";

pub(super) fn submit(opencode: &mut OpenCode, subtasks: Value) -> String {
    opencode.tool("task-manager", json!({"title": "Login", "planContent": PLAN, "subtasks": subtasks})).unwrap()
}

/// TASK-001 waits, with Form (TASK-002), which comes after Schema (TASK-003).
pub(super) fn feature() -> OpenCode {
    let mut opencode = OpenCode::new();
    opencode.set("review_gate", "false");
    submit(&mut opencode, json!([{"title": "Form", "dependsOn": ["2"]}, {"title": "Schema", "brief": "Add users"}]));
    opencode
}

/// The feature is approved, and the session is held by the plan of TASK-004.
fn held_beside_a_feature() -> OpenCode {
    let mut opencode = feature();
    opencode.decide(PlanAction::Approve, None);
    opencode.tool("task-manager", json!({"title": "Other", "planContent": PLAN})).unwrap();
    opencode
}

fn live_tasks(opencode: &OpenCode) -> Vec<(String, Vec<String>)> {
    let tasks = opencode.files.project().tasks();
    let live = &tasks.backlog().tasks[tasks.backlog().live()];
    live.iter().map(|task| (task.title.clone(), task.depends_on.clone())).collect()
}

pub(super) fn active_task(opencode: &OpenCode) -> Option<String> {
    let running = opencode.overview().running;
    running.iter().find(|session| session.id == opencode.session)?.task.as_ref().map(|id| id.to_string())
}

fn edit_as_person(opencode: &OpenCode, id: &str, edit: TaskEdit) {
    opencode.person(Request::EditTasks { ids: vec![id.into()], edit, force: false });
}

pub(super) fn command_doing(opencode: &mut OpenCode, command: &str, effect: impl FnOnce(&OpenCode)) {
    let run = |opencode: &mut OpenCode| {
        effect(opencode);
        json!({"exit": 0})
    };
    opencode.call("bash", json!({"command": command}), run).unwrap();
}

fn append_subtask(opencode: &OpenCode) {
    opencode.files.append(BACKLOG, "  - {id: TASK-005, title: Extra, parent: 1}\n");
}

#[test]
fn one_approval_at_the_prompt_shows_the_subtasks_and_starts_the_first() {
    let mut opencode = feature();
    opencode.agent = "meridian-plan";
    let asked = opencode.send("tool", json!({"tool": "plan_exit"}));
    assert_contains(&asked["ask"]["show"], "- TASK-002 Form (after TASK-003)");
    assert_contains(&asked["ask"]["show"], "- TASK-003 Schema");
    let answer = opencode.send("answer", json!({"prompted": true, "approved": true}));
    assert_eq!(answer["handover"], "build");
    assert_contains(&answer["text"], "set TASK-003 in_progress");
    assert_eq!(active_task(&opencode).as_deref(), Some("TASK-003"));

    opencode.agent = "build";
    opencode.set_status("3", "in_progress");
    assert!(opencode.edit("a.ts").is_ok());
    assert_contains(opencode.tool("task-manager", json!({"taskId": "1", "status": "done"})), "open subtasks");
    assert_contains(opencode.set_status("3", "done"), "Next in TASK-001 is TASK-002");
    opencode.set_status("2", "in_progress");
    assert_contains(opencode.set_status("2", "done"), "Check TASK-001 as a whole");
    assert_eq!(opencode.task("1").status, Status::Todo);
}

#[test]
fn a_prompt_approves_no_subtask_that_it_did_not_show() {
    let mut opencode = feature();
    opencode.send("tool", json!({"tool": "plan_exit"}));
    opencode.switch_to_child();
    opencode.tool("task-manager", json!({"title": "Unseen", "parent": "1"})).unwrap();
    opencode.switch_to("ses_a");
    assert_eq!(opencode.send("answer", json!({"prompted": true, "approved": true}))["failed"], true);
    assert_eq!(opencode.task("1").plan.state, PlanState::Submitted);
}

#[test]
fn an_approval_wakes_each_session_that_it_held_on_its_own_subtask() {
    let mut opencode = feature();
    opencode.tool("task-manager", json!({"title": "Docs", "parent": "1"})).unwrap();
    opencode.switch_to("ses_b");
    opencode.prompt("Work on this Meridian task: 4");
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-001 is waiting");
    opencode.switch_to("ses_c");
    opencode.prompt("Work on this Meridian task: 3");

    opencode.decide(PlanAction::Approve, Some("Keep the old route"));
    for (session, subtask) in [("ses_b", "TASK-004"), ("ses_c", "TASK-003")] {
        opencode.switch_to(session);
        let woken = opencode.wake();
        assert_contains(&woken, "Keep the old route");
        assert_contains(&woken, &format!("set {subtask} in_progress"));
        assert!(opencode.edit("a.ts").is_ok());
    }
}

#[test]
fn the_session_that_planned_wakes_on_the_first_subtask() {
    let mut opencode = feature();
    opencode.decide(PlanAction::Approve, None);
    assert_contains(opencode.wake(), "set TASK-003 in_progress");
    assert_eq!(active_task(&opencode).as_deref(), Some("TASK-003"));
    assert_eq!(opencode.wake(), None);
}

#[test]
fn a_later_session_gets_the_features_plan_and_conditions_and_reads_only_what_it_was_not_given() {
    let mut opencode = feature();
    opencode.set("review_gate", "true");
    opencode.decide(PlanAction::Approve, Some("Keep the old route"));
    opencode.switch_to("ses_b");
    opencode.prompt("Work on this Meridian task: 3");
    let context = opencode.context();
    for part in ["Objective: Add users", "> - [ ] Test it", "Keep the old route"] {
        assert_contains(&context, part);
    }
    assert_eq!(opencode.edit("a.ts"), Ok(None));

    opencode.switch_to("ses_c");
    opencode.prompt("Work on this Meridian task: 2");
    assert_contains(opencode.edit("a.ts"), "TASK-001-plan.md");
}

#[test]
fn an_agent_cannot_take_a_subtask_out_of_the_hold() {
    let mut opencode = feature();
    opencode.switch_to("ses_b");
    opencode.prompt("hello");
    opencode.set_status("3", "in_progress");
    for change in [json!({"status": "done"}), json!({"status": "cancelled"}), json!({"parent": "none"})] {
        assert_contains(opencode.tool("task-manager", change).unwrap_err(), "only a person");
    }
    assert_contains(opencode.tool("task-deleter", json!({"taskId": "3"})).unwrap_err(), "only a person");
    opencode.files.write("tasks/TASK-003/TASK-003-plan.md", "- [ ] A draft of my own\n");
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-001 is waiting");
    opencode.switch_to("ses_child");
    opencode.parent = Some("ses_b");
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-001 is waiting");
    opencode.switch_to("ses_b");
    opencode.tool("task-manager", json!({"title": "Other", "status": "in_progress"})).unwrap();
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-001 is waiting");
}

#[test]
fn nor_can_its_command_but_a_person_can() {
    let tricks: [fn(&OpenCode); 2] = [
        |opencode| opencode.files.write(BACKLOG, opencode.files.read(BACKLOG).replace("parent:", "was:")),
        |opencode| opencode.files.replace(BACKLOG, "status: in_progress", "status: done"),
    ];
    let on_subtask = || {
        let mut opencode = feature();
        opencode.switch_to("ses_b");
        opencode.prompt("hello");
        opencode.set_status("3", "in_progress");
        opencode
    };
    for trick in tricks {
        let mut opencode = on_subtask();
        command_doing(&mut opencode, "sed", trick);
        assert_contains(opencode.edit("a.ts"), "code edits are held, because the plan of TASK-001");
        opencode.switch_to("ses_child");
        opencode.parent = Some("ses_b");
        assert_contains(opencode.edit("a.ts"), "code edits are held, because the plan of TASK-001");
    }
    let mut opencode = on_subtask();
    let take_out = TaskEdit { parent: Some(None), ..TaskEdit::default() };
    command_doing(&mut opencode, "make", |opencode| edit_as_person(opencode, "3", take_out));
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn an_approved_subtask_is_built_while_another_plan_waits_and_only_once() {
    let mut opencode = held_beside_a_feature();
    opencode.set_status("3", "in_progress");
    assert!(opencode.edit("a.ts").is_ok());
    opencode.set_status("3", "done");
    opencode.set_status("3", "in_progress");
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-004 is waiting");

    opencode.person(Request::AddTask { task: NewTask::parse("Mine parent:1").unwrap(), force: false });
    opencode.set_status("5", "in_progress");
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn what_an_agent_puts_under_an_approved_feature_waits_for_a_person() {
    let ways: [fn(&mut OpenCode); 5] = [
        |opencode| drop(opencode.tool("task-manager", json!({"title": "Extra", "parent": "1"})).unwrap()),
        |opencode| drop(opencode.tool("task-manager", json!({"taskId": "1", "subtasks": ["Form", "Extra"]})).unwrap()),
        |opencode| {
            opencode.tool("task-manager", json!({"title": "Extra"})).unwrap();
            opencode.tool("task-manager", json!({"taskId": "5", "parent": "3"})).unwrap();
        },
        |opencode| command_doing(opencode, "echo >> .meridian/task-backlog.yaml", append_subtask),
        |opencode| command_doing(opencode, "./script && git add -A", append_subtask),
    ];
    for way in ways {
        let mut opencode = held_beside_a_feature();
        way(&mut opencode);
        assert!(opencode.inbox().contains(&(Kind::Submitted, "TASK-005".into())), "{:?}", opencode.inbox());
        opencode.set_status("5", "in_progress");
        assert_contains(opencode.edit("a.ts"), "the plan of TASK-005 is waiting");
        opencode.person(Request::DecidePlan { id: "5".into(), action: PlanAction::Approve, note: None, shown: None });
        assert!(opencode.edit("a.ts").is_ok());
    }
}

#[test]
fn a_subtask_that_git_brings_borrows_no_approval() {
    let mut opencode = held_beside_a_feature();
    command_doing(&mut opencode, "git stash pop", append_subtask);
    opencode.set_status("5", "in_progress");
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-004 is waiting");
}

#[test]
fn subtasks_are_read_in_any_shape() {
    let list = json!([{"title": "Schema, v2"}, {"title": "Form", "dependsOn": [1]}]);
    for subtasks in [
        list.clone(),
        json!(list.to_string()),
        json!("[{'title': 'Schema, v2'}, {'title': 'Form', 'depends_on': ['schema, v2'], 'priority': None}]"),
        json!(["1. Schema, v2", null, "", {"name": "Form", "after": "#1", "status": "pending"}]),
        json!([list[0].to_string(), {"title": "Form", "dependencies": [0]}]),
        json!([{"id": "db", "title": "Schema, v2"}, {"id": "ui", "title": "Form", "dependsOn": "db"}]),
        json!([list[0], {"title": "Form", "dependsOn": ["TASK-002"]}]),
        json!("- Schema, v2\n- Form after:1"),
    ] {
        let mut opencode = OpenCode::new();
        let reply = submit(&mut opencode, subtasks.clone());
        let expected = [("Schema, v2".to_owned(), vec![]), ("Form".to_owned(), vec!["TASK-002".to_owned()])];
        assert_eq!(live_tasks(&opencode)[1..], expected, "{subtasks}: {reply}");
    }
}

#[test]
fn a_plan_is_saved_when_its_subtasks_are_unusable() {
    for subtasks in [
        json!([1, 2]),
        json!(["A", "a"]),
        json!([{"brief": "No title"}]),
        json!([{"title": "A", "subtasks": ["A1"]}]),
        json!([{"title": "A", "dependsOn": ["2"]}, {"title": "B", "dependsOn": ["1"]}]),
        json!([{"title": "A", "dependsOn": ["TASK-001"]}]),
        json!([{"title": "A", "dependsOn": ["Nothing like it"]}]),
    ] {
        let mut opencode = OpenCode::new();
        assert_contains(submit(&mut opencode, subtasks), "this was ignored: subtasks");
        assert_eq!((live_tasks(&opencode).len(), opencode.task("1").plan.state), (1, PlanState::Submitted));
    }
}

#[test]
fn a_list_that_is_sent_again_replaces_the_last_and_spares_what_a_person_added() {
    let mut opencode = feature();
    let before = live_tasks(&opencode);
    opencode.decide(PlanAction::SendBack, Some("Again"));
    submit(&mut opencode, json!(["form", "Schema"]));
    assert_eq!(live_tasks(&opencode), before);

    opencode.decide(PlanAction::SendBack, Some("The form first"));
    submit(&mut opencode, json!(["Form", {"title": "Schema", "dependsOn": ["Form"]}]));
    assert_eq!(
        (opencode.task("2").depends_on.clone(), opencode.task("3").depends_on.clone()),
        (vec![], vec!["TASK-002".to_owned()])
    );

    opencode.person(Request::AddTask { task: NewTask::parse("Mine parent:1").unwrap(), force: false });
    opencode.decide(PlanAction::SendBack, Some("No schema"));
    submit(&mut opencode, json!(["Form", "Tests"]));
    let titles = |opencode: &OpenCode| live_tasks(opencode).into_iter().map(|(title, _)| title).collect::<Vec<_>>();
    assert_eq!(titles(&opencode), ["Login", "Form", "Mine", "Tests"]);

    opencode.person(Request::ArchiveTasks(vec!["5".into()]));
    opencode.decide(PlanAction::SendBack, Some("With the schema after all"));
    submit(&mut opencode, json!(["Form", "Tests", {"title": "Schema", "priority": "P1", "brief": "Again"}]));
    assert_eq!([opencode.task("3").place, opencode.task("5").place], [Place::Backlog, Place::Archive]);
    assert_eq!(titles(&opencode).len(), 4);
    assert!(
        opencode.files.project().doctor().iter().all(|fault| !fault.counts()),
        "{:?}",
        opencode.files.project().doctor()
    );
}

#[test]
fn a_plan_that_is_revised_from_a_subtask_is_the_features() {
    let mut opencode = feature();
    opencode.decide(PlanAction::SendBack, Some("Shorter"));
    opencode.prompt("Work on this Meridian task: 3");
    opencode.tool("task-manager", json!({"planContent": "- [ ] Less"})).unwrap();
    assert_eq!([opencode.task("1").plan.state, opencode.task("3").plan.state], [PlanState::Submitted, PlanState::None]);
}

#[test]
fn lists_show_the_tree_and_offer_only_what_can_be_built() {
    let mut opencode = feature();
    opencode.tool("task-manager", json!({"title": "Typo", "tags": "['docs']"})).unwrap();
    let tasks_in =
        |text: String| text.lines().filter(|line| line.contains("- TASK")).map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(
        tasks_in(opencode.tool("task-list", json!({})).unwrap()),
        [
            "- TASK-004 Typo (ready) #docs",
            "- TASK-001 Login (0 of 2 subtasks done, plan submitted)",
            "  - TASK-003 Schema (held by the plan of TASK-001)",
            "  - TASK-002 Form (held by the plan of TASK-001, waits for TASK-003)",
        ]
    );
    assert_eq!(tasks_in(opencode.tool("task-list", json!({"query": "ready"})).unwrap()).len(), 1);
    opencode.decide(PlanAction::Approve, None);
    assert_contains(opencode.context(), "Next: TASK-003 (its plan is approved).");
}

#[test]
fn a_feature_is_not_archived_from_under_a_session_that_builds_a_subtask() {
    let mut opencode = feature();
    opencode.decide(PlanAction::Approve, None);
    opencode.set_status("3", "in_progress");
    opencode.switch_to("ses_b");
    opencode.prompt("hello");
    assert_contains(opencode.tool("task-deleter", json!({"taskId": "1"})).unwrap_err(), "TASK-003 is claimed");
}
