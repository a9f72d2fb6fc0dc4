//! The audit log and the task's log.

use serde_json::json;

use super::*;

#[test]
fn each_call_gets_one_line_with_its_true_outcome() {
    let mut opencode = OpenCode::planned();
    opencode.edit("src/a.ts").unwrap_err();
    opencode.shell("exit 1", 1);
    opencode.shell("echo error: failed", 0);
    opencode.call("shell", json!({"command": "sleep 999"}), |_| json!({"exit": null})).unwrap();
    opencode.call("read", json!({"path": "gone"}), |_| json!({"error": "no such file"})).unwrap();
    opencode.tool("memory_delete", json!({"id": "9"})).unwrap_err();
    let audit = opencode.audit();
    let outcomes: Vec<_> = audit.iter().map(|line| (line["tool"].as_str().unwrap(), line["success"] == true)).collect();
    assert_eq!(
        outcomes,
        [
            ("task-manager", true),
            ("write", false),
            ("bash", false),
            ("bash", true),
            ("shell", false),
            ("read", false),
            ("memory_delete", false)
        ]
    );
    assert_eq!(
        [&audit[1]["blocked"], &audit[1]["files"], &audit[2]["exit_code"], &audit[2]["task"], &audit[2]["session"]],
        [&json!(true), &json!(["src/a.ts"]), &json!(1), &json!("TASK-001"), &json!("ses_a")]
    );
    opencode.set("enable_log", "false");
    opencode.shell("ls", 0);
    opencode.tool("memory_add", json!({"title": "a", "content": "b"})).unwrap();
    assert_eq!(opencode.audit(), audit);
}

#[test]
fn a_token_is_stored_nowhere_and_its_name_stays() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let mut opencode = OpenCode::building();
    opencode.shell(&format!("GITHUB_TOKEN={token} DB_PASSWORD=swordfish {} deploy {token}", "x".repeat(240)), 1);
    opencode
        .call("webfetch", json!({"headers": {"X-Api-Key": "swordfish"}}), |_| json!({"error": format!("bad {token}")}))
        .unwrap();
    opencode.simple("write", json!({"path": ".env", "content": "ANY=swordfish"})).unwrap();
    opencode.tool("memory_add", json!({"title": token, "content": token, "tags": [token]})).unwrap();
    opencode
        .tool(
            "task-manager",
            json!({"title": token, "taskBrief": token, "planContent": token, "contextContent": token}),
        )
        .unwrap();
    opencode.context();
    for (file, bytes) in opencode.files.all_files() {
        assert!(!["a1B2", "swordfish"].iter().any(|secret| String::from_utf8_lossy(&bytes).contains(secret)), "{file}");
    }
    assert_contains(opencode.files.read("audit.jsonl"), "GITHUB_TOKEN=[redacted]");
}

#[test]
fn the_log_notes_task_changes_and_each_files_first_edit() {
    let mut opencode = OpenCode::building();
    opencode.tool("task-manager", json!({"status": "in_progress"})).unwrap();
    for path in ["src/a.ts", "./src/a.ts", "src/b.ts"] {
        opencode.edit(path).unwrap();
    }
    opencode.switch_to_child();
    for path in ["src/b.ts", "src/c.ts"] {
        opencode.edit(path).unwrap();
    }
    opencode.tool("task-manager", json!({"status": "done"})).unwrap();
    let expected = "# Log for TASK-001\n\n## 2026-03-12T16:42:00Z (activity)\n- Added TASK-001: Add login; submitted its plan\n- Set TASK-001: in_progress\n\
        - Edited `src/a.ts`\n- Edited `src/b.ts`\n- Edited `src/c.ts`\n- Set TASK-001: done\n";
    assert_eq!(opencode.files.read("tasks/TASK-001/TASK-001-context.md"), expected);
}
