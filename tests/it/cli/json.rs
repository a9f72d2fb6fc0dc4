//! What `--json` promises.

use serde_json::json;

use crate::support::files::{BACKLOG, MEMORY};
use crate::support::sandbox::Sandbox;

#[test]
fn a_task_has_the_promised_keys() {
    let sandbox = Sandbox::fixture("dialects/hand-typed");
    let expected = json!({
        "id": "TASK-003", "title": "Renew a loan online", "status": "in_progress", "priority": "P3",
        "depends_on": ["TASK-001"], "parent": null, "children": [], "progress": null, "ready": false, "plan": "none",
        "review": null, "type": null, "tags": [], "archived": false, "has_entry": true,
    });
    assert_eq!(sandbox.json("task list")[2], expected);
    let shown = sandbox.json("task show 3");
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(shown[key], *value, "{key}");
    }
    assert_eq!(shown["memories"], json!(["mem-0001"]));
    assert_eq!(sandbox.column("task list --ready", "id"), ["TASK-002"]);
    assert_eq!(sandbox.column("task list -status:done", "id"), ["TASK-002", "TASK-003"]);
}

#[test]
fn a_memory_has_its_stored_keys_in_the_base_shape() {
    let sandbox = Sandbox::fixture("dialects/hand-typed");
    let summary = "Store every ISBN as 13 digits without hyphens.";
    let expected =
        json!({"id": "mem-0002", "timestamp": "2026-01-12", "summary": summary, "tags": ["ISBN"], "links": []});
    assert_eq!(sandbox.json("memory show 2"), expected);
    assert_eq!(sandbox.json("memory search hyphns digits --limit 1"), json!([expected]));
}

#[test]
fn every_change_prints_the_changed_thing() {
    let sandbox = Sandbox::fixture("demo");
    for (line, id, key, value) in [
        ("task add 'Fix login !P1 after:12'", "TASK-028", "depends_on", json!(["TASK-012"])),
        ("task add --title 'Literal !P1'", "TASK-029", "title", json!("Literal !P1")),
        ("task set TASK-028 --depends-on ''", "TASK-028", "ready", json!(true)),
        ("task set 28 29 --status completed", "TASK-028", "ids", json!(["TASK-028", "TASK-029"])),
        ("task note 28 '- Begun'", "TASK-028", "status", json!("done")),
        ("task move 28 --before 1", "TASK-028", "priority", json!("P1")),
        ("task archive 28", "TASK-028", "archived", json!(true)),
        ("task restore 28", "TASK-028", "archived", json!(false)),
        ("plan reject 17 --note Tests", "TASK-017", "plan", json!("changes_requested")),
        ("plan approve 17", "TASK-017", "plan", json!("approved")),
        ("plan unfreeze 17", "TASK-017", "plan", json!("draft")),
        ("plan revert 15", "TASK-015", "plan", json!("approved")),
        ("memory add New --tag a --tag b", "mem-0044", "tags", json!(["a", "b"])),
        ("memory edit mem-0044 --summary Newer", "mem-0044", "summary", json!("Newer")),
        ("memory pin 44", "mem-0044", "pinned", json!(true)),
        ("memory unpin 44", "mem-0044", "pinned", json!(null)),
        ("memory archive 44 --reason Wrong", "mem-0044", "reason", json!("Wrong")),
        ("memory restore 44", "mem-0044", "reason", json!(null)),
        ("memory merge 44 1 --summary Both", "mem-0045", "summary", json!("Both")),
        ("undo", "mem-0045", "summary", json!("Undid: Merged mem-0044, mem-0001 into mem-0045")),
        ("redo", "mem-0045", "ids", json!(["mem-0045", "mem-0044", "mem-0001"])),
        ("memory purge 45 --yes", "mem-0045", "kind", json!("purged")),
    ] {
        let changed = sandbox.json(line);
        assert_eq!(changed["id"], id, "{line}");
        assert_eq!(changed[key], value, "{line}");
    }
}

#[test]
fn an_empty_list_is_an_empty_array_or_no_lines() {
    let sandbox = Sandbox::fixture("dialects/config-only");
    for line in ["task list", "memory list", "memory search anything", "audit"] {
        assert_eq!(sandbox.json(line), json!([]), "{line}");
        let outcome = sandbox.run(line);
        assert!(outcome.stderr.starts_with("No"), "{outcome:?}");
        assert_eq!(outcome.success(), "");
    }
}

#[test]
fn the_graph_and_a_plans_diff() {
    let sandbox = Sandbox::fixture("demo");
    let graph = sandbox.json("graph 18 --depth 1 --open");
    assert_eq!(graph["edges"], json!([{"from": "TASK-017", "to": "TASK-018"}, {"from": "TASK-018", "to": "TASK-025"}]));
    assert!(sandbox.json("plan diff 12")["diff"].as_str().unwrap().starts_with("--- approved\n+++ proposed\n@@"));
    let hash = sandbox.json("plan show 17")["sha256"].as_str().unwrap().to_owned();
    assert!(sandbox.run(&format!("plan approve 24 --sha256 {hash}")).refusal().contains("changed since"));
    assert_eq!(sandbox.json(&format!("plan approve 17 --sha256 {hash}"))["plan"], "approved");
}

#[test]
fn a_status_change_is_a_one_line_diff_that_a_later_process_undoes() {
    let sandbox = Sandbox::fixture("dialects/phases");
    let before = sandbox.read(BACKLOG);
    assert_eq!(sandbox.run("task set 3 --status done").success(), "Set TASK-003: done\n");
    assert_eq!(sandbox.read(BACKLOG), before.replace("status: In Progress", "status: done"));
    sandbox.run("undo").success();
    assert_eq!(sandbox.read(BACKLOG), before);
}

#[test]
fn a_replaced_memory_is_found_only_in_its_history() {
    let sandbox = Sandbox::fixture("dialects/config-only");
    sandbox.run("memory add 'Use Kafka'").success();
    sandbox.run("memory edit 1 --summary 'Use Postgres'").success();
    assert_eq!(sandbox.json("memory search kafka"), json!([]));
    assert_eq!(sandbox.column("memory search postgres", "id"), ["mem-0001"]);
    assert_eq!(sandbox.column("memory history 1", "summary"), ["Use Kafka", "Use Postgres"]);
    assert!(!sandbox.read(MEMORY).contains("Kafka"));
}
