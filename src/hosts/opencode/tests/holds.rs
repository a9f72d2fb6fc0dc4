//! What begins a hold, and that only a person ends it.

use serde_json::json;

use super::*;
use crate::model::task::{Priority, Status};
use crate::project::TaskEdit;

const BACKLOG: &str = "task-backlog.yaml";
const PLAN_FILE: &str = "tasks/TASK-001/TASK-001-plan.md";
const DECISIONS: &str = "tasks/TASK-001/TASK-001-approvals.jsonl";

/// With the plans of One, and of Two, which depends on it, both submitted.
fn with_two_plans() -> OpenCode {
    let mut opencode = OpenCode::new();
    opencode.set("review_gate", "false");
    opencode.tool("task-manager", json!({"title": "One", "planContent": PLAN})).unwrap();
    opencode.tool("task-manager", json!({"title": "Two", "planContent": PLAN, "dependsOn": ["1"]})).unwrap();
    opencode
}

fn approve(opencode: &OpenCode, id: &str) {
    opencode.person(Request::DecidePlan { id: id.into(), action: PlanAction::Approve, note: None, shown: None });
}

fn set_status(opencode: &OpenCode, status: Status) {
    let edit = TaskEdit { status: Some(status), ..TaskEdit::default() };
    opencode.person(Request::EditTasks { ids: vec!["1".into()], edit, force: false });
}

fn close_in_file(opencode: &OpenCode) {
    opencode.files.replace(BACKLOG, "status: todo", "status: done");
}

/// A shell command of the agent's, during which `effect` happens.
fn run(opencode: &mut OpenCode, effect: impl FnOnce(&OpenCode)) {
    let command = |opencode: &mut OpenCode| {
        effect(opencode);
        json!({"exit": 0})
    };
    opencode.call("bash", json!({"command": "sed"}), command).unwrap();
}

#[test]
fn an_approved_task_is_built_while_another_waits() {
    let mut opencode = with_two_plans();
    approve(&opencode, "1");
    assert_contains(opencode.edit("a.ts"), "TASK-001 is approved: set it in_progress");
    opencode.tool("task-manager", json!({"taskId": "1", "status": "in_progress"})).unwrap();
    assert!(opencode.edit("a.ts").is_ok());

    opencode.switch_to_child();
    assert!(opencode.edit("a.ts").is_ok());
    opencode.switch_to("ses_a");

    opencode.tool("task-manager", json!({"title": "Unplanned", "status": "in_progress"})).unwrap();
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-002 is waiting");
    opencode.tool("task-manager", json!({"taskId": "1", "status": "in_progress"})).unwrap();
    opencode.tool("task-manager", json!({"taskId": "1", "status": "done"})).unwrap();
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-002 is waiting");
}

#[test]
fn plan_exit_takes_what_can_be_built_first() {
    let exit = |opencode: &mut OpenCode, args: Value| opencode.send("tool", json!({"tool": "plan_exit", "args": args}));
    assert_eq!(exit(&mut with_two_plans(), json!({}))["ask"]["permission"], "approve TASK-001: One");

    for approved in [&["1"][..], &["1", "2"]] {
        let mut opencode = with_two_plans();
        for id in approved {
            approve(&opencode, id);
        }
        let result = exit(&mut opencode, json!({}));
        assert_contains(&result["text"], "Build it now: set TASK-001 in_progress");
        assert_eq!(result["text"].to_string().contains("Not approved yet: TASK-002"), approved.len() == 1);
        assert!(opencode.edit("a.ts").is_ok());
    }

    let mut opencode = with_two_plans();
    approve(&opencode, "2");
    assert_contains(opencode.prompt("go"), "Do not build it yet: it waits for TASK-001");
    assert_contains(exit(&mut opencode, json!({"taskId": "2"})), "Do not build it yet: it waits for TASK-001");
}

#[test]
fn a_later_session_hears_the_conditions_of_an_approval() {
    let mut opencode = OpenCode::planned();
    opencode.decide(PlanAction::Approve, Some("leeway must not extend max_age"));
    opencode.tool("task-manager", json!({"planContent": "- [ ] Less"})).unwrap();
    opencode.decide(PlanAction::Approve, Some("keep the old name"));

    opencode.session = "ses_later";
    opencode.prompt("hello");
    let start = json!({"taskId": "1", "status": "in_progress"});
    let run = |opencode: &mut OpenCode| {
        opencode.send("tool", json!({"tool": "task-manager", "args": start}));
        json!({})
    };
    let heard = opencode.call("task-manager", start.clone(), run);
    assert_contains(&heard, "leeway must not extend max_age");
    assert_contains(&heard, "keep the old name");
    assert_eq!(opencode.shell("ls", 0), None);

    opencode.session = "ses_chosen";
    opencode.prompt("Work on this Meridian task: 1");
    assert_contains(opencode.context(), "leeway must not extend max_age");
    opencode.decide(PlanAction::Unfreeze, None);
    assert_lacks(opencode.context(), "leeway must not extend max_age");
}

#[test]
fn a_command_of_the_agents_does_not_end_a_hold() {
    let tricks: [fn(&OpenCode); 4] = [
        close_in_file,
        |opencode| opencode.files.write(BACKLOG, "tasks: []\n"),
        |opencode| opencode.files.write(PLAN_FILE, ""),
        |opencode| std::fs::remove_file(opencode.files.path(DECISIONS)).unwrap(),
    ];
    for trick in tricks {
        let mut opencode = OpenCode::planned();
        opencode.set("review_gate", "false");
        run(&mut opencode, trick);
        assert_contains(opencode.edit("a.ts"), "code edits are held, because the plan of TASK-001");
        opencode.restart();
        opencode.tool("task-manager", json!({"title": "Other", "status": "in_progress"})).unwrap();
        assert_contains(opencode.edit("a.ts"), "code edits are held, because the plan of TASK-001");
        opencode.switch_to_child();
        assert_contains(opencode.edit("a.ts"), "code edits are held, because the plan of TASK-001");

        opencode.switch_to("ses_a");
        opencode.prompt("Work on this Meridian task: 2");
        assert!(opencode.edit("a.ts").is_ok());
        opencode.switch_to_child();
        assert!(opencode.edit("a.ts").is_ok());
    }
}

#[test]
fn nor_does_one_that_goes_on_after_its_call() {
    let is_held_after = |arguments, outcome: serde_json::Value| {
        let mut opencode = OpenCode::planned();
        opencode.set("review_gate", "false");
        opencode.call("shell", arguments, |_| outcome).unwrap();
        close_in_file(&opencode);
        opencode.edit("a.ts").is_err()
    };
    assert!(is_held_after(json!({"command": "./close", "background": true}), json!({})));
    assert!(is_held_after(json!({"command": "./close"}), json!({})));
    assert!(is_held_after(json!({"command": "(sleep 5; ./close) &"}), json!({"exit": 0})));
    assert!(!is_held_after(json!({"command": "make && make test 2>&1"}), json!({"exit": 0})));
}

#[test]
fn only_a_change_to_that_task_counts_as_the_persons() {
    let mut opencode = OpenCode::planned();
    run(&mut opencode, |opencode| set_status(opencode, Status::Done));
    assert!(opencode.edit("a.ts").is_ok());

    let mut opencode = OpenCode::planned();
    close_in_file(&opencode);
    assert!(opencode.edit("a.ts").is_ok());

    let mut opencode = with_two_plans();
    opencode.prompt("Work on this Meridian task: 1");
    run(&mut opencode, |opencode| {
        close_in_file(opencode);
        approve(opencode, "2");
    });
    assert_contains(opencode.edit("a.ts"), "which decides nothing");
    set_status(&opencode, Status::Cancelled);
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn a_finished_tasks_approval_lifts_no_hold() {
    let start = |opencode: &mut OpenCode| {
        opencode.tool("task-manager", json!({"taskId": "1", "status": "in_progress"})).unwrap();
    };
    let finished = || {
        let mut opencode = with_two_plans();
        approve(&opencode, "1");
        start(&mut opencode);
        opencode.tool("task-manager", json!({"taskId": "1", "status": "done"})).unwrap();
        opencode
    };
    let mut opencode = finished();
    run(&mut opencode, |opencode| opencode.files.replace(BACKLOG, "status: done", "status: todo"));
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-002 is waiting");

    let mut opencode = finished();
    opencode.switch_to_child();
    start(&mut opencode);
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-002 is waiting");

    let mut opencode = finished();
    start(&mut opencode);
    assert_contains(opencode.edit("a.ts"), "the plan of TASK-002 is waiting");
    opencode.tool("task-manager", json!({"planContent": "- [ ] One more thing"})).unwrap();
    approve(&opencode, "1");
    assert!(opencode.edit("a.ts").is_ok());

    let mut opencode = finished();
    set_status(&opencode, Status::Todo);
    start(&mut opencode);
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn a_childs_plan_holds_its_parent() {
    for has_a_task in [false, true] {
        let mut opencode = OpenCode::new();
        opencode.set("review_gate", "false");
        if has_a_task {
            opencode.tool("task-manager", json!({"title": "Unplanned", "status": "in_progress"})).unwrap();
        }
        opencode.switch_to_child();
        opencode.tool("task-manager", json!({"title": "Planned", "planContent": PLAN})).unwrap();
        opencode.switch_to("ses_a");
        assert_contains(opencode.edit("a.ts"), "waiting for approval");
        approve(&opencode, if has_a_task { "2" } else { "1" });
        assert!(opencode.edit("a.ts").is_ok());
    }
}

/// Another OpenCode on the same project.
fn second(opencode: &OpenCode) -> OpenCode {
    OpenCode { session: "ses_other", ..OpenCode::beside(&opencode.files) }
}

#[test]
fn nor_does_another_sessions_command_end_a_hold() {
    let tricks: [fn(&OpenCode); 2] = [close_in_file, |opencode| opencode.set("hold_edits", "false")];
    for trick in tricks {
        let mut opencode = OpenCode::planned();
        run(&mut second(&opencode), trick);
        assert_contains(opencode.edit("a.ts"), "code edits are held");

        let mut opencode = OpenCode::planned();
        run(&mut second(&opencode), |other| {
            trick(other);
            assert_contains(opencode.edit("a.ts"), "code edits are held");
        });

        // The person's own edit, with a command after it.
        let mut opencode = OpenCode::planned();
        let mut other = second(&opencode);
        other.shell("ls", 0);
        trick(&opencode);
        other.shell("ls", 0);
        assert!(opencode.edit("a.ts").is_ok());
    }
}

#[test]
fn a_note_or_a_new_priority_ends_no_hold() {
    let mut opencode = OpenCode::planned();
    run(&mut opencode, close_in_file);
    opencode.person(Request::AddNote { id: "1".into(), text: "Not read yet".into() });
    let edit = TaskEdit { priority: Some(Priority::P0), ..TaskEdit::default() };
    opencode.person(Request::EditTasks { ids: vec!["1".into()], edit, force: false });
    assert_contains(opencode.edit("a.ts"), "which decides nothing");
    opencode.person(Request::ArchiveTasks(vec!["1".into()]));
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn a_hold_outlasts_a_command_that_switches_holding_off() {
    let mut opencode = OpenCode::planned();
    opencode.set("review_gate", "false");
    run(&mut opencode, |opencode| opencode.set("hold_edits", "false"));
    opencode.restart();
    assert_contains(opencode.edit("a.ts"), "waiting for approval");
    opencode.switch_to_child();
    assert_contains(opencode.edit("a.ts"), "waiting for approval");
    opencode.switch_to("ses_a");
    opencode.tool("task-manager", json!({"status": "done"})).unwrap();
    assert_contains(opencode.edit("a.ts"), "code edits are held");
    set_status(&opencode, Status::Cancelled);
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn files_that_cannot_be_read_leave_the_hold_standing() {
    let mut opencode = OpenCode::planned();
    let backlog = opencode.files.read(BACKLOG);
    std::fs::remove_file(opencode.files.path(BACKLOG)).unwrap();
    std::fs::create_dir(opencode.files.path(BACKLOG)).unwrap();
    assert_contains(opencode.edit("a.ts"), "code edits are held");
    std::fs::remove_dir(opencode.files.path(BACKLOG)).unwrap();
    opencode.files.write(BACKLOG, backlog);
    assert_contains(opencode.edit("a.ts"), "waiting for approval");

    std::fs::remove_file(opencode.files.path(PLAN_FILE)).unwrap();
    std::fs::create_dir(opencode.files.path(PLAN_FILE)).unwrap();
    assert_contains(opencode.edit("a.ts"), "code edits are held");
}

#[test]
fn a_damaged_decision_log_holds_and_says_why() {
    let mut opencode = OpenCode::planned();
    let log = opencode.files.read(DECISIONS);
    opencode.files.write(DECISIONS, log.replace("\"submitted\"", "\"Submitted\""));
    assert_contains(opencode.edit("a.ts"), "waiting for approval");

    opencode.files.write(DECISIONS, &log[..log.len() / 2]);
    for has_left in [false, true] {
        if has_left {
            opencode.tool("task-manager", json!({"title": "Other", "status": "in_progress"})).unwrap();
        }
        let refusal = opencode.edit("a.ts");
        assert_contains(&refusal, "the decision log of TASK-001 cannot be read");
        assert_contains(&refusal, "TASK-001-approvals.jsonl:1");
    }
}

#[test]
fn a_frozen_plan_takes_any_mark_and_another_layout() {
    let mut opencode = OpenCode::building();
    let write = |content: String| json!({"path": format!(".meridian/{PLAN_FILE}"), "content": content});
    assert!(opencode.simple("write", write(PLAN.replace("- [ ]", "* [~]"))).is_ok());
    assert_contains(opencode.simple("write", write(PLAN.replace("- [ ] Test", "  - [ ] Test"))), "frozen");
}

#[test]
fn a_fork_keeps_the_task_and_the_hold() {
    let mut opencode = OpenCode::planned();
    opencode.set("review_gate", "false");
    opencode.session = "ses_fork";
    opencode.send("prompt", json!({"text": "go", "forked_from": ["ses_never_used", "ses_a"]}));
    assert_contains(opencode.context(), "TASK-001 Add login (todo)");
    assert_contains(opencode.edit("a.ts"), "waiting for approval");
    opencode.decide(PlanAction::Approve, Some("Be brief"));
    assert_contains(opencode.shell("ls", 0), "Be brief");
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn news_skips_a_scripts_calls_and_stays_with_the_result_that_got_it() {
    let mut opencode = OpenCode::planned();
    opencode.decide(PlanAction::Approve, Some("Be brief"));
    let inner = json!({"call": "7/1", "tool": "notes_echo", "nested": true});
    assert_eq!(opencode.send("after", inner)["append"], Value::Null);
    let appended = opencode.send("after", json!({"call": "7", "tool": "execute"}))["append"].clone();
    assert_contains(&appended, "Be brief");
    opencode.restart();
    assert_eq!(opencode.send("context", json!({}))["told"], json!([{"call": "7", "text": appended}]));
}

#[test]
fn paths_are_read_as_opencode_reads_them() {
    let mut opencode = OpenCode::new();
    let root = opencode.files.root().canonicalize().unwrap();
    let from_home = format!("~/{}/.meridian/config.yaml", root.file_name().unwrap().to_string_lossy());
    // Without a home, as in OpenCode 1, this is a folder named `~`.
    assert!(opencode.edit(&from_home).is_ok());
    opencode.send("hello", json!({"protocol": 1, "home": root.parent()}));
    assert_contains(opencode.edit(&from_home), "the user's settings");

    let both = json!({"filePath": "a.ts", "path": ".meridian/config.yaml", "content": "x"});
    assert_contains(opencode.simple("write", both), "the user's settings");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(".meridian/tasks/templates", root.join("deep")).unwrap();
        assert_contains(opencode.edit("deep/../.meridian/config.yaml"), "the user's settings");
        assert_contains(opencode.edit("deep/../../config.yaml"), "the user's settings");
        std::os::unix::fs::symlink(".meridian/memory-pending.jsonl", root.join("dangling")).unwrap();
        assert_contains(opencode.edit("dangling"), "holds the memories");
    }
}

#[test]
fn a_task_that_arrives_with_the_id_of_a_discarded_one_is_not_the_active_one() {
    let mut opencode = OpenCode::new();
    opencode.tool("task-manager", json!({"title": "Discarded", "status": "in_progress"})).unwrap();
    assert_contains(
        opencode.send("compacting", json!({}))["attach"].to_string(),
        "The active Meridian task is TASK-001",
    );
    std::fs::remove_dir_all(opencode.files.path("tasks/TASK-001")).unwrap();
    opencode.files.write(BACKLOG, "tasks:\n- {id: TASK-001, title: Pulled, status: todo}\n");
    assert!(opencode.send("compacting", json!({}))["attach"].is_null());
}
