//! `hook`, for what the real hosts' tests cannot bring about.

use std::fs;

use serde_json::{Value, json};

use crate::support::hooks::Hooks;
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

const PLAN: &str = "# Plan: Limit logins\n\n- [ ] Count attempts\n";

fn project() -> Sandbox {
    let project = Sandbox::empty();
    project.git("init --quiet");
    project.run("init --host claude-code --host codex").success();
    project
}

fn claude(project: &Sandbox) -> Hooks<'_> {
    let hooks = Hooks { project, host: "claude-code", session: "one" };
    hooks.send("UserPromptSubmit", json!({"prompt": "Slow down guessing"}));
    hooks
}

fn call(id: &str, tool: &str, input: Value) -> Value {
    json!({"tool_use_id": id, "tool_name": tool, "tool_input": input})
}

fn with(mut payload: Value, key: &str, value: Value) -> Value {
    payload[key] = value;
    payload
}

fn edit() -> Value {
    call("edit", "Write", json!({"file_path": "login.py", "content": "x"}))
}

fn present(hooks: &Hooks<'_>, plan: &str) -> Value {
    let call = with(call("plan", "ExitPlanMode", json!({"plan": plan})), "permission_mode", "plan".into());
    assert_eq!(hooks.send("PreToolUse", call.clone()), Value::Null);
    call
}

fn is_refusal(reply: &Value) -> bool {
    reply["hookSpecificOutput"]["permissionDecision"] == "deny"
}

fn last_audited(project: &Sandbox) -> Value {
    serde_json::from_str(project.read("audit.jsonl").lines().last().unwrap()).unwrap()
}

#[test]
fn nothing_exits_with_the_status_that_blocks() {
    let project = project();
    for line in ["hook", "hook cursor", "hook codex --new-flag", "-C . hook claude-code --part x", "hook codex"] {
        assert_eq!(project.run(line).code, Some(1), "{line}");
    }
    assert_eq!(claude(&project).send("SomeNewEvent", json!({})), Value::Null);
}

#[test]
fn a_hook_that_fails_keeps_the_last_known_hold_and_otherwise_warns() {
    let project = project();
    let held = claude(&project);
    present(&held, PLAN);
    fs::remove_dir_all(project.path(".state/session-locks")).unwrap();
    project.write(".state/session-locks", "in the way");
    assert!(is_refusal(&held.send("PreToolUse", edit())));
    assert_eq!(held.send("PreToolUse", call("look", "Read", json!({"file_path": "login.py"}))), Value::Null);

    let free = Hooks { session: "two", ..held }.send("PreToolUse", edit());
    assert!(!is_refusal(&free) && free["systemMessage"].is_string(), "{free}");
}

#[test]
fn a_plan_mode_that_asked_nobody_approves_nothing() {
    let project = project();
    let hooks = claude(&project);
    let call = present(&hooks, PLAN);
    hooks.send("PostToolUse", with(call, "tool_response", json!({"plan": PLAN})));
    assert_eq!(project.column("task list", "plan"), ["submitted"]);
    assert!(is_refusal(&hooks.send("PreToolUse", edit())));
}

/// Raises the prompt, and answers it with yes to this text.
fn approve_at_prompt(hooks: &Hooks<'_>, call: Value, plan: &str) {
    let waiting = hooks.start("PermissionRequest", call.clone());
    let record = format!(".state/sessions/{}.run.json", hooks.session);
    while !hooks.project.read(&record).contains("\"was_raised\":true") {
        std::thread::yield_now();
    }
    hooks.send("PostToolUse", with(call, "tool_response", json!({"plan": plan})));
    Outcome::wait_for(waiting).success();
}

#[test]
fn an_approval_at_the_prompt_is_of_the_text_as_the_person_left_it() {
    let project = project();
    let hooks = claude(&project);
    let edited = format!("{PLAN}- [ ] Tell the owner\n");
    approve_at_prompt(&hooks, present(&hooks, PLAN), &edited);
    assert_eq!(project.column("task list", "plan"), ["approved"]);
    assert_eq!(project.read("tasks/TASK-001/TASK-001-plan.md"), edited);
}

#[test]
fn a_later_plan_amends_the_task_only_if_it_has_the_same_subject() {
    let project = project();
    let hooks = claude(&project);
    approve_at_prompt(&hooks, present(&hooks, PLAN), PLAN);
    present(&hooks, "## Context\n\nSomething else.\n");
    assert_eq!(project.column("task list", "title"), ["Limit logins", "Slow down guessing"]);

    project.run("task archive 2").success();
    project.run("task send 1 --session one").success();
    hooks.send("UserPromptSubmit", json!({"prompt": "Think again"}));
    present(&hooks, &format!("{PLAN}- [ ] Tell the owner\n"));
    assert_eq!(project.column("task list", "plan"), ["amended"]);
}

#[test]
fn calls_that_run_side_by_side_are_all_audited() {
    let project = project();
    let hooks = claude(&project);
    let reads = || (0..8).map(|number| call(&format!("c{number}"), "Read", json!({"file_path": "a"})));
    for event in ["PreToolUse", "PostToolUse"] {
        for child in reads().map(|read| hooks.start(event, read)).collect::<Vec<_>>() {
            Outcome::wait_for(child).success();
        }
    }
    assert_eq!(project.read("audit.jsonl").matches("duration_ms").count(), 8);
}

#[test]
fn a_commands_outcome_is_what_the_host_showed_and_its_output_is_not_kept() {
    let project = project();
    let claude = claude(&project);
    let codex = Hooks { host: "codex", session: "two", ..claude };
    for (hooks, event, key, value, success, exit_code) in [
        (&claude, "PostToolUse", "tool_response", json!({"stdout": "printed"}), json!(true), json!(0)),
        (&claude, "PostToolUseFailure", "error", json!("Exit code 3\nprinted"), json!(false), json!(3)),
        (&claude, "PostToolUse", "tool_response", json!({"exitMeaning": "Files differ"}), Value::Null, Value::Null),
        (&claude, "PostToolUse", "tool_response", json!({"backgroundTaskId": "b1"}), Value::Null, Value::Null),
        (&codex, "PostToolUse", "tool_response", json!("printed"), Value::Null, Value::Null),
    ] {
        let command = call("run", "Bash", json!({"command": "make test && diff a b"}));
        hooks.send("PreToolUse", command.clone());
        hooks.send(event, with(command, key, value));
        let line = last_audited(&project);
        assert_eq!((&line["success"], &line["exit_code"]), (&success, &exit_code), "{line}");
    }
    assert!(!project.read("audit.jsonl").contains("printed"));
}

#[test]
fn a_memory_of_the_context_that_is_archived_is_taken_back_once() {
    let project = project();
    project.run("memory add 'Deploy on Fridays.'").success();
    let hooks = Hooks { project: &project, host: "codex", session: "one" };
    assert!(hooks.send("SessionStart", json!({"source": "startup"})).to_string().contains("Fridays"));
    assert_eq!(hooks.send("SessionStart", json!({"source": "resume"})), Value::Null);
    project.run("memory archive 1").success();
    let prompt = || hooks.send("UserPromptSubmit", json!({"prompt": "go on"}));
    assert!(prompt().to_string().contains("mem-0001 has been archived"));
    assert_eq!(prompt(), Value::Null);
}

#[cfg(unix)]
#[test]
fn a_hook_that_cannot_reach_its_keeper_answers_by_itself() {
    let project = project();
    let hooks = claude(&project);
    present(&hooks, PLAN);
    let record: Value = serde_json::from_str(&project.read(".state/sessions/one.run.json")).unwrap();
    let through_keeper = hooks.send("PreToolUse", edit());
    fs::remove_file(record["socket"].as_str().unwrap()).unwrap();
    assert!(is_refusal(&through_keeper));
    assert_eq!(hooks.send("PreToolUse", edit()), through_keeper);
}

#[test]
fn plans_without_a_title_do_not_replace_each_other() {
    let project = project();
    let hooks = claude(&project);
    for plan in ["## Context\n- [ ] Login\n", "## Context\n- [ ] Billing\n"] {
        approve_at_prompt(&hooks, present(&hooks, plan), plan);
    }
    assert_eq!(project.column("task list", "title"), ["Slow down guessing", "Slow down guessing (2)"]);
}

#[test]
fn a_hold_outlasts_a_clear() {
    let project = project();
    let old = claude(&project);
    present(&old, PLAN);
    old.send("SessionEnd", json!({"reason": "clear"}));
    let new = Hooks { session: "two", ..old };
    new.send("SessionStart", json!({"source": "clear"}));
    assert!(is_refusal(&new.send("PreToolUse", edit())));
    assert_eq!(project.column("sessions", "id"), ["two"]);
}

#[test]
fn work_in_another_worktree_is_not_called_unchanged_and_its_records_are_protected() {
    let project = project();
    project.git("add --all");
    project.git("commit --quiet --message start");
    project.git("worktree add --quiet .claude/worktrees/w");
    project.run("task add Move").success();
    project.run("task send 1").success();
    project.write("config.yaml", "review_gate: false\n");
    let hooks = claude(&project);
    let write =
        |file: &str| call("w", "Write", json!({"file_path": format!(".claude/worktrees/w/{file}"), "content": ""}));
    assert!(is_refusal(&hooks.send("PreToolUse", write(".meridian/memory.jsonl"))));
    assert_eq!(hooks.send("PreToolUse", write("login.py")), Value::Null);
    assert!(project.run("task diff 1").stderr.contains("another worktree"));
}

#[test]
fn the_empty_git_folder_of_a_sandbox_hides_no_project() {
    let project = project();
    let mask = project.root.join("src/.git");
    fs::create_dir_all(&mask).unwrap();
    let mut permissions = mask.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&mask, permissions).unwrap();
    project.run("-C src task list").success();
}

#[test]
fn a_yes_that_clears_the_context_is_of_the_text_as_the_person_left_it() {
    let project = project();
    let hooks = claude(&project);
    let file = project.home.join("plan.md");
    let call = call("plan", "ExitPlanMode", json!({"plan": PLAN, "planFilePath": file}));
    hooks.send("PreToolUse", call.clone());
    let waiting = hooks.start("PermissionRequest", call);
    while !project.read(".state/sessions/one.run.json").contains("\"was_raised\":true") {
        std::thread::yield_now();
    }
    let edited = format!("{PLAN}- [ ] Tell the owner\n");
    fs::write(&file, &edited).unwrap();
    hooks.send("SessionEnd", json!({"reason": "clear"}));
    Outcome::wait_for(waiting).success();
    assert_eq!(project.column("task list", "plan"), ["approved"]);
    assert_eq!(project.read("tasks/TASK-001/TASK-001-plan.md"), edited);
}

#[test]
fn a_command_that_ends_after_its_turn_is_not_called_failed_without_its_exit_code() {
    let project = project();
    let hooks = Hooks { project: &project, host: "codex", session: "one" };
    let command = call("run", "Bash", json!({"command": "sleep 60"}));
    hooks.send("PreToolUse", command.clone());
    hooks.send("Stop", json!({}));
    hooks.send("PostToolUse", with(command, "tool_response", "".into()));
    let line = last_audited(&project);
    assert_eq!((&line["success"], &line["outcome_unknown"]), (&Value::Null, &json!(true)), "{line}");
}

#[test]
fn init_gives_the_plain_hook_its_fallback_and_leaves_a_reworded_one() {
    let project = project();
    let file = project.root.join(".claude/settings.json");
    let current = fs::read_to_string(&file).unwrap();
    let command = |text: &str| {
        serde_json::from_str::<Value>(text).unwrap()["hooks"]["PreToolUse"][0]["hooks"][0]["command"].to_string()
    };
    let after_init = |old: &str| {
        fs::write(&file, current.replace(&command(&current), old)).unwrap();
        project.run("init --host claude-code").success();
        command(&fs::read_to_string(&file).unwrap())
    };
    assert_eq!(after_init(r#""meridian-tui hook claude-code --pid $PPID || exit 1""#), command(&current));
    let reworded = r#""/opt/meridian-tui hook claude-code --pid $PPID || exit 1""#;
    assert_eq!(after_init(reworded), reworded);
}
