//! Protected files, the review gate, and approval at OpenCode's prompt.

use serde_json::json;

use super::*;
use crate::model::plan::PlanState;
use crate::project::TaskEdit;

const PLAN_FILE: &str = ".meridian/tasks/TASK-001/TASK-001-plan.md";

fn patch(body: &str) -> Value {
    json!({"patchText": format!("*** Begin Patch\n{body}\n*** End Patch")})
}

#[test]
fn code_edits_follow_the_plans_state() {
    let mut opencode = OpenCode::planned();
    assert_contains(opencode.edit("src/a.ts"), "waiting for approval");
    assert_contains(opencode.simple("patch", patch("*** Add File: src/b.ts\n+x")), "held");
    assert!(opencode.edit(PLAN_FILE).is_ok() && opencode.edit("../elsewhere.txt").is_ok());
    opencode.decide(PlanAction::SendBack, Some("Add tests"));
    assert_contains(opencode.edit("src/a.ts"), "Add tests");
    opencode.tool("task-manager", json!({"planContent": PLAN})).unwrap();
    opencode.decide(PlanAction::Approve, None);
    assert!(opencode.edit("src/a.ts").is_ok());
    assert_contains(
        opencode.tool("task-manager", json!({"planContent": "- [ ] Something else"})),
        "proposed an amendment",
    );
    assert_eq!((opencode.edit("src/a.ts"), opencode.task("1").plan.state), (Ok(None), PlanState::Amended));
    opencode.write_file(PLAN_FILE, "changed through the shell");
    assert_contains(opencode.edit("src/a.ts"), "plan revert TASK-001");
    opencode.set("hold_edits", "false");
    assert_eq!(opencode.edit("src/a.ts"), Ok(None));
}

#[test]
fn an_agent_cannot_get_out_of_a_hold_by_itself() {
    let mut opencode = OpenCode::planned();
    assert_contains(opencode.tool("task-manager", json!({"status": "cancelled"})), "only a person");
    assert_contains(opencode.tool("task-deleter", json!({"taskId": "1"})), "only a person");
    for title in ["Second", "Third"] {
        opencode.tool("task-manager", json!({"title": title, "status": "in_progress"})).unwrap();
    }
    opencode.restart();
    assert_contains(opencode.edit("src/a.ts"), "TASK-001");
    opencode.switch_to_child();
    opencode.prompt("Work on this Meridian task: TASK-002");
    assert_contains(opencode.edit("src/a.ts"), "TASK-001");
    assert_contains(opencode.context(), "TASK-003 Third (in_progress), in");
    opencode.switch_to("ses_other");
    assert_eq!(opencode.edit("src/a.ts"), Ok(None));
}

#[test]
fn a_persons_decision_or_choice_ends_a_hold_that_was_left_behind() {
    let endings: [fn(&mut OpenCode); 3] = [
        |opencode| opencode.decide(PlanAction::SendBack, None),
        |opencode| assert_contains(opencode.prompt("Work on this Meridian task: 2\nRead it first."), "chose TASK-002"),
        |opencode| {
            opencode.person(Request::EditTasks {
                ids: vec!["1".into()],
                edit: TaskEdit { status: Some(crate::model::task::Status::Cancelled), ..TaskEdit::default() },
                force: false,
            })
        },
    ];
    for end in endings {
        let mut opencode = OpenCode::planned();
        opencode.set("review_gate", "off");
        opencode.tool("task-manager", json!({"title": "Second", "status": "in_progress"})).unwrap();
        assert!(opencode.edit("src/a.ts").is_err());
        end(&mut opencode);
        assert!(opencode.edit("src/a.ts").is_ok());
    }
}

#[test]
fn editing_the_files_does_not_end_a_hold_or_wipe_a_log() {
    let mut opencode = OpenCode::planned();
    opencode.tool("task-manager", json!({"contextContent": "Agreed on cookies"})).unwrap();
    assert_contains(opencode.edit(".meridian/task-backlog.yaml"), "task-manager only");
    assert_contains(opencode.simple("patch", patch(&format!("*** Delete File: {PLAN_FILE}"))), "waits for the user");
    assert_contains(opencode.simple("write", json!({"path": PLAN_FILE, "content": "\n"})), "waits for the user");
    assert_contains(
        opencode.simple("edit", json!({"path": PLAN_FILE, "oldString": PLAN, "newString": ""})),
        "waits for the user",
    );
    let log = ".meridian/tasks/TASK-001/TASK-001-context.md";
    let text = opencode.files.read("tasks/TASK-001/TASK-001-context.md");
    assert_contains(opencode.edit(log), "erase its entries");
    assert!(opencode.simple("write", json!({"path": log, "content": text + "More"})).is_ok());
    opencode.files.append("task-backlog.yaml", "Add a page\n");
    assert!(opencode.edit(".meridian/task-backlog.yaml").is_ok());
}

#[test]
fn approval_is_asked_for_the_task_that_holds() {
    let mut opencode = OpenCode::planned();
    opencode.tool("task-manager", json!({"title": "Second", "status": "in_progress"})).unwrap();
    assert_eq!(ask(&mut opencode, json!({"prompted": true, "approved": true}))["handover"], "build");
    assert_eq!(opencode.shell("ls", 0), None);
}

#[test]
fn a_broken_line_in_the_config_leaves_the_others_in_force() {
    let mut opencode = OpenCode::planned();
    opencode.set("hold_edits", "false");
    opencode.set("project_type", "[oops");
    assert_eq!(opencode.edit("src/a.ts"), Ok(None));
}

#[test]
fn protected_files_are_refused_by_every_route() {
    let mut opencode = OpenCode::building();
    let absolute = opencode.files.root().canonicalize().unwrap().join(".meridian/config.yaml").display().to_string();
    let names = [
        "memory.jsonl",
        "memory-archive.jsonl",
        "audit.jsonl",
        "CODE_GUIDE_ADDON_TDD.md",
        "prompts/agent-operating-manual.md",
        "tasks/TASK-001/TASK-001-approvals.jsonl",
        ".state/lock",
    ];
    let paths = names.map(|name| format!(".meridian/{name}")).into_iter().chain([
        PLAN_FILE.into(),
        absolute,
        "src/../.Meridian/./Memory.jsonl".into(),
    ]);
    for path in paths {
        assert!(opencode.edit(&path).is_err(), "{path}");
        for body in [
            format!("*** Delete File: {path}"),
            format!("*** Update File: a.ts\n*** Move to: {path}"),
            format!("*** Add File: a.ts\n+x\n*** Update File: {path}\n@@\n-a\n+b"),
        ] {
            assert!(opencode.simple("apply_patch", patch(&body)).is_err(), "{body}");
        }
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(".meridian", opencode.files.root().join("link")).unwrap();
        assert_contains(opencode.edit("link/memory.jsonl"), "memory_add");
    }
    assert!(opencode.edit(".meridian/docs/notes.md").is_ok() && opencode.edit("docs/memory.jsonl").is_ok());
    opencode.set("protect_files", "false");
    assert!(opencode.edit(PLAN_FILE).is_ok());
}

#[test]
fn a_frozen_plan_takes_ticks_and_nothing_else() {
    let mut opencode = OpenCode::building();
    let replace = |old: &str, new: &str| json!({"path": PLAN_FILE, "oldString": old, "newString": new});
    assert!(opencode.simple("edit", replace("[ ] Test", "[x] Test")).is_ok());
    assert!(opencode.simple("write", json!({"path": PLAN_FILE, "content": PLAN.replace("[ ]", "[x]")})).is_ok());
    assert!(
        opencode
            .simple("patch", patch(&format!("*** Update File: {PLAN_FILE}\n@@\n \n-- [ ] Test it\n+- [x] Test it")))
            .is_ok()
    );
    assert_contains(opencode.simple("edit", replace("[ ] Test it", "[x] Skip it")), "frozen");
    assert_contains(opencode.simple("edit", replace("", "")), "frozen");
    opencode.decide(PlanAction::Unfreeze, None);
    assert!(opencode.simple("edit", replace("[ ] Test it", "[x] Skip it")).is_ok());
}

fn gated() -> OpenCode {
    let mut opencode = OpenCode::new();
    for path in ["docs/auth.md", "docs/my notes (old).md", "docs/example.md"] {
        opencode.write_file(path, "x");
    }
    opencode.files.write("relevant-docs.md", "\u{feff}<!-- docs/example.md -->\r\n- `docs/auth.md`: tokens\r\n* docs/my notes (old).md\r\n- docs/gone.md and docs\r\n");
    opencode.prompt("go");
    opencode
}

#[test]
fn the_gate_opens_when_everything_has_been_read_and_shuts_at_compaction() {
    let mut opencode = gated();
    assert_contains(opencode.edit("a.ts"), "read tool: docs/auth.md, docs/my notes (old).md. ");
    assert_eq!(opencode.shell("ls", 0), None);
    opencode.call("read", json!({"filePath": "docs/my notes (old).md"}), |_| json!({"error": "denied"})).unwrap();
    opencode.read("./docs/auth.md");
    opencode.restart();
    assert_contains(opencode.edit("a.ts"), "read tool: docs/my notes (old).md. ");
    opencode.read("docs/my notes (old).md");
    assert!(!opencode.files.path(".needs-context-review").exists() && opencode.edit("a.ts").is_ok());
    opencode
        .tool(
            "task-manager",
            json!({"title": "Login", "status": "in_progress", "taskBrief": "Sign in", "contextContent": "Began"}),
        )
        .unwrap();
    opencode.send("compacting", json!({}));
    assert_contains(opencode.edit("a.ts"), "TASK-001.yaml, .meridian/tasks/TASK-001/TASK-001-context.md");
}

#[test]
fn the_gate_asks_only_for_what_the_context_does_not_hold() {
    let mut opencode = OpenCode::new();
    for path in ["AGENTS.md", "CLAUDE.md", "docs/pasted.md"] {
        opencode.write_file(path, &format!("The text of {path}\n"));
    }
    let list = "- AGENTS.md\n- CLAUDE.md\n- docs/pasted.md\n- .meridian/CODE_GUIDE.md\n";
    opencode.files.write("relevant-docs.md", list);
    let brief = "objective: Sign in\nacceptance_criteria: [Locks after ten]";
    let task = json!({"title": "Login", "taskBrief": brief, "contextContent": "A short note"});
    opencode.tool("task-manager", task).unwrap();

    opencode.switch_to("ses_b");
    opencode.prompt("Work on this Meridian task: 1\nThe text of docs/pasted.md");
    let context = opencode.context();
    let asked = context.split_once("# Read before your first edit\n").unwrap().1;
    assert_eq!(asked, "- CLAUDE.md\n- .meridian/tasks/TASK-001/TASK-001.yaml\n</meridian>");
    assert_contains(opencode.edit("a.ts"), "read tool: CLAUDE.md, .meridian/tasks/TASK-001/TASK-001.yaml. ");
}

#[test]
fn the_gate_does_not_ask_for_what_the_session_wrote_to_a_persons_task() {
    let mut opencode = OpenCode::new();
    for title in ["Bare", "With a note"] {
        let task = crate::model::task::quick_add::NewTask::parse(title).unwrap();
        opencode.person(Request::AddTask { task, force: false });
    }
    opencode.person(Request::AddNote { id: crate::model::id::TaskRef::new("2"), text: "Mind the cache".into() });
    let work_on = |opencode: &mut OpenCode, id: &str| {
        opencode.prompt("go");
        let brief = "objective: Sign in\nacceptance_criteria: [Locks after ten]";
        let task = json!({"taskId": id, "status": "in_progress", "taskBrief": brief, "contextContent": "Began"});
        opencode.tool("task-manager", task).unwrap();
        opencode.edit("a.ts")
    };
    assert_eq!(work_on(&mut opencode, "1"), Ok(None));
    opencode.switch_to("ses_b");
    assert_contains(work_on(&mut opencode, "2"), "read tool: .meridian/tasks/TASK-002/TASK-002-context.md. ");
}

#[test]
fn the_gate_knows_names_in_markup_and_a_glance_from_a_read() {
    let mut opencode = OpenCode::new();
    for path in ["docs/a.md", "docs/b.md", "docs/c.md"] {
        opencode.write_file(path, "1\n2\n3\n");
    }
    opencode.files.write("relevant-docs.md", "- **docs/a.md**\n- /docs/b.md\n- see docs/c.md#tokens\n");
    opencode.simple("read", json!({"path": "docs/a.md", "limit": 1})).unwrap();
    assert_contains(opencode.edit("a.ts"), "docs/a.md, docs/b.md, docs/c.md.");
    opencode.simple("read", json!({"path": "docs/a.md", "limit": 3})).unwrap();
    assert_contains(opencode.edit("a.ts"), "tool: docs/b.md");
}

#[test]
fn the_gate_never_leaves_an_agent_stuck() {
    let mut opencode = gated();
    // The refusals of one message count as one.
    for calls_in_message in [5, 1, 1] {
        opencode.context();
        for _ in 0..calls_in_message {
            assert!(opencode.edit("a.ts").is_err());
        }
    }
    opencode.context();
    assert!(opencode.edit("a.ts").is_ok());
    assert_eq!(opencode.audit().iter().filter(|line| line["tool"] == "gate.lifted").count(), 1);

    let mut opencode = gated();
    std::fs::remove_file(opencode.files.path(".needs-context-review")).unwrap();
    assert!(opencode.edit("a.ts").is_ok());

    let mut opencode = gated();
    opencode.switch_to_child();
    assert!(opencode.edit("a.ts").is_ok());
}

#[test]
fn one_session_does_not_open_the_gate_for_another() {
    let mut opencode = gated();
    opencode.session = "ses_b";
    opencode.prompt("go");
    opencode.read("docs/auth.md");
    opencode.read("docs/my notes (old).md");
    assert!(opencode.edit("a.ts").is_ok());
    opencode.session = "ses_a";
    assert!(opencode.edit("a.ts").is_err());
}

#[test]
fn breaking_the_backlog_is_told_at_once_with_the_line() {
    let mut opencode = OpenCode::building();
    let line = opencode.files.read("task-backlog.yaml").lines().count() + 1;
    let paste = |opencode: &mut OpenCode| {
        opencode.files.append("task-backlog.yaml", "Add a page\n");
        json!({})
    };
    assert_contains(
        opencode.call(
            "edit",
            json!({"path": ".meridian/task-backlog.yaml", "oldString": "a", "newString": "b"}),
            paste,
        ),
        &format!("task-backlog.yaml:{line}"),
    );
}

fn ask(opencode: &mut OpenCode, answer: Value) -> Value {
    let asked = opencode.send("tool", json!({"tool": "plan_exit", "args": {}}));
    assert_eq!(asked["ask"]["permission"], "approve TASK-001: Add login");
    assert_contains(&asked["ask"]["show"], "Test it");
    opencode.send("answer", answer)
}

#[test]
fn only_a_prompt_that_was_really_raised_approves() {
    let mut opencode = OpenCode::planned();
    for answer in [json!({"prompted": false, "approved": true}), json!({"prompted": true, "approved": false})] {
        assert_eq!(
            (&ask(&mut opencode, answer)["failed"], opencode.task("1").plan.state),
            (&json!(true), PlanState::Submitted)
        );
    }
    assert_eq!(opencode.send("answer", json!({"prompted": true, "approved": true}))["failed"], true);
    assert_eq!(ask(&mut opencode, json!({"prompted": true, "approved": true}))["handover"], "build");
    assert_contains(
        opencode.files.read("tasks/TASK-001/TASK-001-approvals.jsonl").replace('"', ""),
        "decision:approved,by:person,via:opencode-prompt",
    );
}

#[test]
fn feedback_sends_the_plan_back_and_a_changed_plan_is_not_approved() {
    let mut opencode = OpenCode::planned();
    assert_contains(ask(&mut opencode, json!({"prompted": true, "approved": false, "feedback": "Smaller"})), "Smaller");
    assert_eq!(opencode.task("1").plan.state, PlanState::ChangesRequested);
    opencode.tool("task-manager", json!({"planContent": PLAN})).unwrap();
    opencode.send("tool", json!({"tool": "plan_exit"}));
    opencode.write_file(PLAN_FILE, "Another plan");
    assert_contains(opencode.send("answer", json!({"prompted": true, "approved": true})), "changed since it was shown");
    assert_eq!(opencode.task("1").plan.state, PlanState::Submitted);
}

#[test]
fn a_secret_in_feedback_is_masked_and_the_answer_says_so() {
    let mut opencode = OpenCode::planned();
    let feedback = "Use the staging password: Xk7mQ2vLp9";
    let answer = ask(&mut opencode, json!({"prompted": true, "approved": false, "feedback": feedback})).to_string();
    assert_contains(&answer, "masked 1 secret in the user's note");
    for text in [answer, opencode.files.read("tasks/TASK-001/TASK-001-approvals.jsonl")] {
        assert_contains(&text, "Use the staging password: ");
        assert!(!text.contains("Xk7mQ2vLp9"), "{text}");
    }
}

#[test]
fn an_edit_cannot_take_entries_out_of_a_log() {
    let mut opencode = OpenCode::building();
    opencode.tool("task-manager", json!({"contextContent": "Stuck on cookies"})).unwrap();
    let file = "tasks/TASK-001/TASK-001-context.md";
    let args =
        json!({"filePath": format!(".meridian/{file}"), "oldString": opencode.files.read(file), "newString": ""});
    assert_contains(opencode.simple("edit", args), "would erase its entries");
}

#[test]
fn with_holding_off_the_agent_is_not_told_that_edits_are_held() {
    for hold_edits in [true, false] {
        let mut opencode = OpenCode::new();
        opencode.set("hold_edits", &hold_edits.to_string());
        let answer = opencode.tool("task-manager", json!({"planContent": PLAN})).unwrap();
        assert_eq!(answer.contains("held"), hold_edits, "{answer}");
        opencode.send("compacting", json!({}));
        assert_eq!(opencode.context().contains("Code edits are held"), hold_edits);
    }
}
