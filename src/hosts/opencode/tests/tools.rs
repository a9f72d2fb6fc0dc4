//! Meridian's own tools.

use serde_json::json;

use super::*;
use crate::model::plan::PlanState;
use crate::model::task::Status;

#[test]
fn descriptions_are_short_and_follow_the_agent() {
    fn described(value: &Value) -> usize {
        let here = value.get("description").and_then(Value::as_str).map_or(0, |text| text.chars().count());
        let below: usize = match value {
            Value::Object(fields) => fields.values().map(described).sum(),
            Value::Array(items) => items.iter().map(described).sum(),
            _ => 0,
        };
        here + below
    }
    let mut opencode = OpenCode::new();
    let all = described(&opencode.send("hello", json!({"protocol": 1}))["tools"]);
    let build = opencode.send("context", json!({}))["descriptions"].to_string();
    opencode.agent = "meridian-plan";
    let plan = opencode.send("context", json!({}))["descriptions"].to_string();
    assert!(all + plan.len().max(build.len()) < 6000, "{all}");
    assert_ne!(build, plan);
}

#[test]
fn bad_arguments_change_nothing_and_say_what_is_wrong() {
    let mut opencode = OpenCode::new();
    let before = opencode.files.content();
    let cases = [
        ("memory-curator", json!({"summary": " "}), "summary is missing"),
        ("memory-curator", json!({"summary": {"a": 1}}), "summary must be text"),
        ("memory_add", json!({"title": "a", "content": "b", "tags": [{}]}), "tags must be a list"),
        ("memory-search", json!({"query": "a", "limit": -1}), "limit must be a number"),
        ("memory_update", json!({"id": "mem-0009", "content": "b"}), "memory_read"),
        ("task-manager", json!({"titel": "a"}), "no argument titel"),
        ("task-manager", json!({}), "needs a title"),
        ("task-manager", json!({"title": "a", "status": "soon"}), "not a status"),
        ("task-manager", json!({"title": "a", "dependsOn": ["TASK-044"]}), "no task TASK-044"),
        ("task-manager", json!({"title": "a", "taskBrief": "objective: Fix: it"}), "line 1 of the brief"),
        ("task-manager", json!({"taskId": "../../x", "contextContent": "a"}), "leave taskId out"),
        ("task-deleter", json!("TASK-001"), "must be an object"),
    ];
    for (tool, args, expected) in cases {
        assert_contains(opencode.tool(tool, args).unwrap_err(), expected);
    }
    opencode.files.assert_content(&before);
}

#[test]
fn any_backlog_entry_leaves_a_valid_one() {
    let mut opencode = OpenCode::new();
    opencode.tool("task-manager", json!({"title": "First"})).unwrap();
    let entries = [
        ("Add login", None, 0),
        ("TASK-001: Add login", None, 0),
        ("- TASK-009 - Add login !P1 after:1", Some("P1"), 1),
        ("- id: TASK-001\n    title: \"Add login\"\n    priority: high\n    depends_on: [TASK-001]", Some("P1"), 1),
        ("```yaml\nid: TASK-###\ntitle: Add login\ndependencies:\n  - TASK-001\n```", None, 1),
        ("- {id: TASK-003, title: Add login, priority: P2}", Some("P2"), 0),
    ];
    for (number, (entry, priority, dependencies)) in (2..).zip(entries) {
        opencode.tool("task-manager", json!({"backlogEntry": entry, "taskId": "", "dependsOn": null})).unwrap();
        let task = opencode.task(&number.to_string());
        assert_eq!(
            (task.title.as_str(), task.priority.word(), task.depends_on.len()),
            ("Add login", priority, dependencies),
            "{entry}"
        );
        opencode.tool("task-manager", json!({"taskId": number, "status": "cancelled"})).unwrap();
    }
    opencode.tool("task-manager", json!({"backlogEntry": "Fix: the #1 bug"})).unwrap();
    assert_eq!(opencode.task("8").title, "Fix: the #1 bug");
    assert_eq!(opencode.files.project().doctor(), []);
}

#[test]
fn one_call_writes_brief_plan_and_log() {
    let mut opencode = OpenCode::new();
    let brief = "  id: TASK-###\n  title: Add login\n  status: todo|done\n  priority: P1\n  objective: Let people in\n";
    assert_contains(
        opencode.tool("task-manager", json!({"taskBrief": brief, "planContent": PLAN, "contextContent": "Agreed"})),
        "Call plan_exit to ask now",
    );
    assert_eq!(
        opencode.files.read("tasks/TASK-001/TASK-001.yaml"),
        "id: TASK-001\ntitle: Add login\nstatus: todo\npriority: P1\nobjective: Let people in\n"
    );
    opencode.tool("task-manager", json!({"taskId": 1, "taskBrief": "Goal: let people in\nfaster", "contextContent": "Second", "type": "bugfix"})).unwrap();
    let task = opencode.task("1");
    let project = opencode.files.project();
    let files = project.task_files(&task);
    assert_eq!(
        (task.plan.state, task.kind.as_deref(), &files.brief.unwrap()["objective"]),
        (PlanState::Submitted, Some("bugfix"), &json!("Goal: let people in\nfaster"))
    );
    assert!(files.log.contains("Agreed") && files.log.contains("Second") && project.doctor().is_empty());
}

#[test]
fn an_approved_plan_is_never_overwritten() {
    let mut opencode = OpenCode::building();
    opencode.tool("task-manager", json!({"taskId": "TASK-001", "planContent": "- [ ] Less"})).unwrap();
    assert_eq!(
        ["plan.md", "plan.proposed.md"].map(|file| opencode.files.read(&format!("tasks/TASK-001/TASK-001-{file}"))),
        [PLAN, "- [ ] Less\n"]
    );
    opencode.tool("task-manager", json!({"planContent": PLAN.replace("[ ] Test", "[x] Test")})).unwrap();
    assert_eq!((opencode.task("1").plan.state, opencode.task("1").plan.ticked), (PlanState::Approved, 1));
}

#[test]
fn the_list_says_what_is_ready_and_why_the_rest_wait() {
    let mut opencode = OpenCode::on(Sandbox::fixture("demo"));
    let list = opencode.tool("task-list", json!({})).unwrap();
    assert_contains(&list, "TASK-019 Confirm a change of email address (P2, ready, plan approved)");
    assert_contains(&list, "TASK-018 Lock accounts after ten failures (P1, waits for TASK-017)");
    assert_contains(opencode.tool("task-manager", json!({"taskId": "18", "status": "in_progress"})), "set force");
    opencode
        .tool("task-manager", json!({"taskId": "18", "status": "in_progress", "force": "true", "blockedBy": "21, 24"}))
        .unwrap();
    assert_eq!((opencode.task("18").status, opencode.task("18").depends_on.len()), (Status::InProgress, 4));
    assert_contains(opencode.tool("task-deleter", json!({"taskId": "TASK-027"})), "Archived TASK-027");
}

#[test]
fn both_families_of_memory_tools_share_one_store() {
    let mut opencode = OpenCode::building();
    opencode.tool("memory-curator", json!({"summary": "**Decision:** Hash passwords with Argon2", "tags": "auth, crypto", "links": "[\"a,b.ts\"]"})).unwrap();
    opencode
        .tool(
            "memory_add",
            json!({"title": "Resets", "content": "A reset link never holds the passwords", "tags": ["auth"]}),
        )
        .unwrap();
    let line: Value = serde_json::from_str(opencode.files.read("memory.jsonl").lines().next().unwrap()).unwrap();
    assert_eq!(
        [&line["tags"], &line["links"], &line["source"]],
        [&json!(["auth", "crypto"]), &json!(["a,b.ts", "TASK-001"]), &json!("agent")]
    );
    let found = opencode.tool("memory_read", json!({"query": "hashing pasword"})).unwrap();
    assert!(found.starts_with("mem-0001"), "{found}");
    assert_contains(opencode.tool("memory-search", json!({"query": "passwords"})), "mem-0002");
    assert_eq!(
        opencode.tool("memory-search", json!({"query": "passwords", "minScore": 1})).unwrap().matches("mem-").count(),
        1
    );
    opencode.tool("memory_delete", json!({"id": "mem-0002", "reason": "Obvious"})).unwrap();
    assert_contains(opencode.tool("memory_read", json!({"query": "mem-0002"})), "Obvious");
}

#[test]
fn an_update_keeps_what_it_does_not_name() {
    let mut opencode = OpenCode::new();
    opencode.tool("task-manager", json!({"title": "First"})).unwrap();
    opencode.tool("task-manager", json!({"title": "Login", "dependsOn": ["1"]})).unwrap();
    let brief = "tasks/TASK-002/TASK-002.yaml";
    let plan = "tasks/TASK-002/TASK-002-plan.md";
    opencode.files.write(
        brief,
        "id: TASK-002\r\n# Why\r\nobjective: |\r\n  Old\r\n\r\n# From the client\r\nconstraints:\r\n- No cookies",
    );
    opencode.files.write(plan, "My own plan\n");
    let update = json!({"taskId": "2", "taskBrief": "objective: New\nscope:\n  - web", "planContent": PLAN, "dependsOn": [], "backlogEntry": "Planned it"});
    assert_contains(opencode.tool("task-manager", update), "which its decision log keeps");
    assert_eq!(
        opencode.files.read(brief),
        "id: TASK-002\r\n# Why\r\nobjective: New\r\n\r\n# From the client\r\nconstraints:\r\n- No cookies\r\nscope:\r\n  - web\r\n"
    );
    assert_contains(opencode.files.read("tasks/TASK-002/TASK-002-approvals.jsonl"), "My own plan");
    let task = opencode.task("2");
    assert_eq!((task.title.as_str(), task.depends_on.len(), task.plan.state), ("Login", 1, PlanState::Submitted));
    opencode.tool("task-manager", json!({"taskId": "2", "dependsOn": ["none"]})).unwrap();
    assert!(opencode.task("2").depends_on.is_empty());
}

#[test]
fn a_bare_status_is_a_filter() {
    let mut opencode = OpenCode::planned();
    assert_contains(opencode.tool("task-list", json!({"query": "ready"})), "No matches");
    opencode.decide(PlanAction::Approve, None);
    for query in ["ready", "Open", "todo", "all"] {
        assert_contains(opencode.tool("task-list", json!({"query": query})), "TASK-001");
    }
    assert_contains(opencode.tool("task-list", json!({"query": "in progress"})), "No matches");
}
