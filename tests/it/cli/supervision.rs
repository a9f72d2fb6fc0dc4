//! The inbox, comments on plans, and sending and taking back work.

use serde_json::json;

use crate::support::files::write;
use crate::support::sandbox::Sandbox;

#[test]
fn the_inbox_names_the_command_that_settles_each_item() {
    let sandbox = Sandbox::fixture("demo");
    let first = json!({
        "kind": "plan_drifted", "id": "TASK-015", "title": "Apply each payment webhook only once",
        "holds": null, "later": false, "command": "plan approve TASK-015", "proposal": null, "dispute": null,
        "loss": null, "concerns": [], "text": null, "prompt": null, "worktree": sandbox.root, "branch": null,
    });
    assert_eq!(sandbox.json("inbox")[0], first);
    for command in sandbox.column("inbox", "command") {
        sandbox.json(&command);
    }
    assert_eq!(sandbox.json("inbox"), json!([]));
}

#[test]
fn comments_go_into_the_decision() {
    let sandbox = Sandbox::fixture("demo");
    assert!(sandbox.run("plan comment 17 900 Why").refusal().contains("has no line 900"));
    let comments = json!([{"line": 3, "quote": "## Approach", "text": "Why?"}]);
    assert_eq!(sandbox.json("plan comment 17 3 Why?")["comments"], comments);
    let plan = sandbox.json("plan reject 17");
    assert_eq!(plan["comments"], json!([]));
    assert_eq!(plan["decisions"][1]["comments"], comments);
}

#[test]
fn a_task_is_sent_and_taken_back_by_a_person_only() {
    let sandbox = Sandbox::fixture("demo");
    assert!(sandbox.run("task send 19 --session nope").refusal().contains("no session nope"));
    assert!(sandbox.run("task send 1").refusal().contains("is closed"));
    sandbox.run_as("build", "task send 19").refusal();
    assert!(sandbox.run("task send 19").success().contains("waits for the next session"));
    assert!(sandbox.run("undo").success().contains("Undid: TASK-019 waits"));
    sandbox.json("redo");
    assert_eq!(sandbox.json("task send --cancel")["id"], "TASK-019");
}

#[test]
fn an_agents_command_is_taken_back_by_its_op() {
    let sandbox = Sandbox::fixture("demo");
    sandbox.run_as("build", "task set 19 --priority P0").success();
    sandbox.json(&format!("undo --op {}", sandbox.column("audit --limit 1", "op")[0]));
    assert_eq!(sandbox.json("task show 19")["priority"], "P2");
}

#[test]
fn a_tui_config_of_ones_own_is_kept_and_told_what_it_lacks() {
    let sandbox = Sandbox::empty();
    write(&sandbox.root.join(".opencode/tui.json"), r#"{"theme": "nord"}"#);
    assert_eq!(sandbox.json("init")["kept"], json!([".opencode/tui.json"]));
    assert!(sandbox.run("doctor").success().contains("./meridian/sidebar1.tsx"));
}

#[test]
fn two_memories_that_disagree_are_named_at_once_and_settled_by_one_command() {
    let sandbox = Sandbox::fixture("demo");
    assert_eq!(sandbox.json("memory disputes"), json!([]));
    let older = sandbox.json("memory add 'Run the linters with tox'")["id"].clone();
    assert!(sandbox.run("memory add 'Do not run the linters with tox'").stderr.contains("it seems to disagree with"));
    assert_eq!(sandbox.column("memory list is:disputed", "id").len(), 2);

    let dispute = sandbox.json("memory disputes")[0].clone();
    assert_eq!((&dispute["older"]["id"], &dispute["how"]), (&older, &json!("negation")));
    let settle = format!("memory settle {} --keep older", dispute["id"].as_str().unwrap());
    sandbox.json(&settle);
    assert_eq!(sandbox.column("memory list tox", "summary"), ["Run the linters with tox"]);
    assert!(sandbox.run(&settle).refusal().contains("is open"));
}
