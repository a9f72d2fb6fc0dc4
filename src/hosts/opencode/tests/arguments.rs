//! Tool calls as models really make them: sloppy, and unsure which task they mean.

use serde_json::json;

use super::*;
use crate::model::plan::PlanState;
use crate::model::task::Status;

fn plan_of(opencode: &OpenCode, id: &str) -> String {
    String::from_utf8(opencode.files.project().plan(&opencode.task(id)).text).unwrap()
}

fn task_count(opencode: &OpenCode) -> usize {
    opencode.files.project().tasks().backlog().tasks.len()
}

fn first_memory(opencode: &OpenCode) -> Value {
    serde_json::from_str(opencode.files.read("memory.jsonl").lines().next().unwrap()).unwrap()
}

#[test]
fn a_list_in_a_string_is_a_list() {
    for tags in [json!("['api', 'db']"), json!(["['api', 'db']"]), json!("[api, db]"), json!(["api", null, "db"])] {
        let mut opencode = OpenCode::new();
        opencode.tool("memory_add", json!({"title": "A", "content": "B", "tags": tags, "links": "null"})).unwrap();
        let memory = first_memory(&opencode);
        assert_eq!([&memory["tags"], &memory["links"]], [&json!(["api", "db"]), &json!([])], "{tags}");
    }
}

#[test]
fn escaped_line_ends_and_words_for_nothing_are_understood() {
    let mut opencode = OpenCode::new();
    let sloppy =
        json!({"planContent": PLAN.replace('\n', "\\n"), "title": "null", "taskId": "undefined", "type": "None"});
    opencode.tool("task-manager", sloppy).unwrap();
    assert_eq!((opencode.task("1").title.as_str(), plan_of(&opencode, "1").as_str()), ("Add login", PLAN));
    assert_contains(
        opencode.tool("memory_add", json!({"title": "null", "content": "B"})).unwrap_err(),
        "title is missing",
    );
    opencode
        .tool("memory_add", json!({"title": "Empty cells", "content": r"They are null, and rows end in \n"}))
        .unwrap();
    assert_contains(opencode.tool("memory-search", json!({"query": "null"})), r"rows end in \\n");
}

#[test]
fn a_dotted_id_keeps_its_spelling_or_is_refused() {
    let backlog = "tasks:\n  - id: TASK-5.1\n    title: One\n  - id: TASK-5.10\n    title: Ten\n";
    let mut opencode = OpenCode::on(Sandbox::new(&[("task-backlog.yaml", backlog)]));
    assert_contains(opencode.tool("task-manager", json!({"taskId": 5.10, "status": "done"})).unwrap_err(), "in quotes");
    assert_contains(
        opencode.tool("task-manager", json!({"title": "A", "dependsOn": [5.10]})).unwrap_err(),
        "in quotes",
    );
    opencode.tool("task-manager", json!({"title": "A", "dependsOn": "[5.10]"})).unwrap();
    assert_eq!(opencode.task("6").depends_on, ["TASK-5.10"]);
    assert!(opencode.tool("task-list", json!({"query": "TASK-5.10"})).unwrap().contains("TASK-5.10 Ten"));
}

#[test]
fn a_plan_is_saved_whatever_is_odd_beside_it() {
    for (name, value, remark) in [
        ("parent", json!("TASK-043"), "no task TASK-043"),
        ("description", json!("Let people in"), "no argument description"),
        ("id", json!("TASK-001"), "no argument id"),
        ("status", json!("planning"), "not a status"),
        ("title", json!({"text": "A"}), "title must be text"),
        ("title", json!("a".repeat(600)), "the limit is 500"),
        ("force", json!("maybe"), "true or false"),
        ("dependsOn", json!(["TASK-044"]), "no task TASK-044"),
        ("taskBrief", json!("objective: Fix: it"), "line 1 of the brief"),
    ] {
        let mut opencode = OpenCode::new();
        let call = json!({"planContent": PLAN, "priority": "P1", "contextContent": "Agreed", name: value});
        let answer = opencode.tool("task-manager", call).unwrap();
        assert_contains(answer.split_once("ignored").unwrap().1, remark);
        let task = opencode.task("1");
        assert_eq!((task.title.as_str(), task.priority.word()), ("Add login", Some("P1")), "{name}");
        assert_eq!((task.plan.state, plan_of(&opencode, "1").as_str()), (PlanState::Submitted, PLAN));
        assert_eq!(opencode.files.project().task_files(&task).log.matches("Agreed").count(), 1);
    }
}

#[test]
fn a_call_that_is_saved_in_parts_still_says_what_was_masked() {
    let mut opencode = OpenCode::new();
    let call = json!({"planContent": PLAN, "parent": "TASK-043", "contextContent": "**Password:** Kq7vLm29xTz"});
    assert_contains(opencode.tool("task-manager", call), "Masked 1 secret");
}

#[test]
fn a_plan_with_another_tasks_id_beside_it_replaces_none() {
    let mut opencode = OpenCode::planned();
    opencode.tool("task-manager", json!({"id": "TASK-002", "planContent": "- [ ] Add logout"})).unwrap();
    assert_eq!((plan_of(&opencode, "1").as_str(), opencode.task("2").title.as_str()), (PLAN, "Add logout"));
}

#[test]
fn too_many_links_are_refused_with_the_limit() {
    let mut opencode = OpenCode::new();
    let before = opencode.files.content();
    let links: Vec<String> = (0..2200).map(|number| format!("src/{}/{number}.ts", "a".repeat(480))).collect();
    let refusal = opencode.tool("memory_add", json!({"title": "A", "content": "B", "links": links})).unwrap_err();
    assert_contains(refusal, "links has 2200 items; the limit is 200");
    opencode.files.assert_content(&before);
}

#[test]
fn a_link_from_opencodes_folder_is_stored_from_the_root() {
    let mut opencode = OpenCode::new();
    opencode.write_file("web/src/a.ts", "");
    opencode.send("hello", json!({"protocol": 1, "directory": opencode.files.root().join("web")}));
    opencode.tool("memory_add", json!({"title": "A", "content": "B", "links": ["src/a.ts"]})).unwrap();
    assert_eq!(first_memory(&opencode)["links"], json!(["web/src/a.ts"]));
}

#[test]
fn a_title_never_selects_another_sessions_task() {
    let mut opencode = OpenCode::new();
    let plans = ["# Implementation Plan\n\n- [ ] One\n", "# Implementation Plan\n\n- [ ] Two\n"];
    opencode.tool("task-manager", json!({"planContent": plans[0]})).unwrap();
    opencode.session = "ses_b";
    assert_contains(opencode.tool("task-manager", json!({"planContent": plans[1]})), "TASK-001 has the same title");
    assert_eq!(["1", "2"].map(|id| plan_of(&opencode, id)), plans);
    opencode.session = "ses_c";
    opencode.tool("task-manager", json!({"title": "Implementation Plan", "priority": "P0"})).unwrap();
    assert_eq!(["1", "2", "3"].map(|id| opencode.task(id).priority.word().is_some()), [false, false, true]);
}

#[test]
fn a_title_selects_the_sessions_own_task_only_where_no_text_is_replaced() {
    let mut opencode = OpenCode::new();
    let mut send = |key: &str, value: &str| {
        opencode.tool("task-manager", json!({"title": "Add tests", key: value})).unwrap();
        task_count(&opencode)
    };
    assert_eq!([send("taskBrief", "For login"), send("taskBrief", "For login"), send("status", "blocked")], [1; 3]);
    assert_eq!([send("planContent", "- [ ] One"), send("planContent", "* [ ] One")], [1; 2]);
    assert_eq!([send("planContent", "- [ ] Two"), send("taskBrief", "For billing")], [2; 2]);
    assert_eq!(send("taskBrief", "For search"), 3);
    assert_eq!((opencode.task("1").status, plan_of(&opencode, "1").as_str()), (Status::Blocked, "- [ ] One\n"));
    assert_contains(opencode.files.read("tasks/TASK-001/TASK-001.yaml"), "For login");
}

#[test]
fn what_a_template_put_there_is_nobodys_text() {
    let mut opencode = OpenCode::new();
    opencode.files.write("tasks/TASK-000-template/TASK-000-plan.md", "# Steps go here\n");
    opencode.files.write("tasks/TASK-000-template/TASK-000.yaml", "objective: Say what for\n");
    opencode.tool("task-manager", json!({"title": "Add login"})).unwrap();
    opencode
        .tool("task-manager", json!({"title": "Add login", "taskBrief": "Let people in", "planContent": PLAN}))
        .unwrap();
    assert_eq!((task_count(&opencode), plan_of(&opencode, "1").as_str()), (1, PLAN));
}

#[test]
fn a_plan_that_was_sent_back_is_replaced_by_its_title() {
    let mut opencode = OpenCode::planned();
    opencode.decide(PlanAction::SendBack, Some("Less"));
    opencode.tool("task-manager", json!({"title": "Add login", "planContent": "- [ ] Less"})).unwrap();
    assert_eq!((task_count(&opencode), plan_of(&opencode, "1").as_str()), (1, "- [ ] Less\n"));
}

#[test]
fn a_persons_edit_of_an_amendment_is_kept_and_the_agent_is_told() {
    let mut opencode = OpenCode::building();
    opencode.tool("task-manager", json!({"planContent": format!("{PLAN}- [ ] Add logout")})).unwrap();
    let file = "tasks/TASK-001/TASK-001-plan.proposed.md";
    opencode.files.append(file, "- [ ] Keep the old cookie working\n");
    let edited = opencode.files.read(file);
    let again = json!({"planContent": format!("{PLAN}- [ ] Add logout\n- [ ] Add a test")});
    let answer = opencode.tool("task-manager", again).unwrap();
    assert!(answer.ends_with("put those back:\nKeep the old cookie working"), "{answer}");
    let plan = opencode.files.project().plan(&opencode.task("1"));
    assert_eq!((plan.state(), &plan.decisions.last().unwrap().text), (PlanState::Amended, &edited));
}

#[test]
fn the_agent_hears_that_superseding_a_persons_memory_waits() {
    let mut opencode = OpenCode::new();
    opencode.files.write("memory.jsonl", "{\"id\":\"mem-0001\",\"summary\":\"Use tabs\"}\n");
    opencode.tool("memory_add", json!({"title": "Indent", "content": "Use spaces"})).unwrap();
    let answer = opencode.tool("memory_update", json!({"id": "mem-0002", "supersedes": ["mem-0001"]}));
    assert_contains(answer, "Nothing changes for other sessions until the user agrees");
}
