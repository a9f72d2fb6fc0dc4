//! What the records keep of a call's arguments, and what a tool says it masked.

use super::*;

#[test]
fn the_records_keep_no_heredoc_body() {
    let mut opencode = OpenCode::building();
    opencode.shell("cat > a.txt <<'EOF'\nfirst body\nEOF x\nEOF\nnpm test", 1);
    opencode.shell("paste - /dev/fd/3 <<-A 3<< \"the end\" | sort\n\tone body\n\tA\ntwo body\nthe end\nls", 0);
    opencode.shell(&format!("python3 - <<\\PY\n{}", "endless body\n".repeat(500)), 0);
    opencode.shell("echo $((1<<3)) && grep x <<< word\nls", 0);
    let audit = opencode.audit();
    let commands: Vec<&str> = audit.iter().filter_map(|line| line.get("args")?["command"].as_str()).collect();
    assert_eq!(
        commands,
        [
            "cat > a.txt <<'EOF' [2 lines] EOF npm test",
            "paste - /dev/fd/3 <<-A 3<< \"the end\" | sort [1 line] A [1 line] the end ls",
            "python3 - <<\\PY [500 lines]",
            "echo $((1<<3)) && grep x <<< word ls",
        ]
    );
    for (file, content) in opencode.files.all_files() {
        assert!(!String::from_utf8_lossy(&content).contains("t body"), "{file}");
    }
}

#[test]
fn of_a_tools_arguments_the_audit_log_keeps_only_what_it_acted_on() {
    let mut opencode = OpenCode::building();
    let calls = [
        (
            "notes_write",
            json!({"path": "a.md", "body": "Dear all", "query": "x", "command": "y", "rows": [{"cell": "one"}], "limit": 3}),
            json!({"path": "a.md", "body": "[8 characters]", "query": "[1 character]", "command": "[1 character]", "rows": [{"cell": "[3 characters]"}], "limit": 3}),
        ),
        ("execute", json!({"code": "write('a')"}), json!({"code": "[10 characters]"})),
        ("grep", json!({"pattern": "login", "path": "src"}), json!({"pattern": "login", "path": "src"})),
        ("door_open", json!({"pin": 482913}), json!({"pin": "[redacted]"})),
    ];
    for (tool, arguments, kept) in calls {
        opencode.simple(tool, arguments).unwrap();
        assert_eq!(opencode.audit().last().unwrap()["args"], kept);
    }
}

#[test]
fn a_tools_answer_says_what_was_masked() {
    let mut opencode = OpenCode::new();
    let told = "The staging DB password is Xk7mQ2vLp9";
    let notice = "Masked";
    let calls = [
        ("memory_add", json!({"title": "Staging", "content": told}), "the summary"),
        ("memory_update", json!({"id": "1", "content": format!("Now:\n{told}")}), "line 2 of the summary"),
        ("memory_delete", json!({"id": "1", "reason": told}), "the reason"),
        ("task-manager", json!({"title": "One", "contextContent": told}), "the note"),
    ];
    for (tool, arguments, place) in calls {
        let answer = opencode.tool(tool, arguments).unwrap();
        assert_contains(&answer, &format!("a password in {place}: The staging DB password is [redacted]"));
        assert_contains(&answer, notice);
        assert_lacks(&answer, "Xk7mQ2vLp9");
    }
    assert_lacks(opencode.tool("memory_add", json!({"title": "Ports", "content": "Listen on 8080"})), notice);
}
