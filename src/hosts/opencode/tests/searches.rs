//! What an agent searches for is text, and its filters still work.

use serde_json::json;

use super::*;

const MEMORIES: [(&str, &[&str]); 14] = [
    ("Uploads are resized, and the uploads folder is served by the proxy.", &["files"]),
    ("Never run `rm -rf uploads` on the box: that folder has no backup.", &["files", "danger"]),
    ("pytest finds its fixtures in conftest, so pytest needs no plugin.", &[]),
    ("While fixing a failure, run pytest -x to stop at the first one.", &[]),
    ("The webhook is signed, and each webhook has a status.", &["billing"]),
    ("When the log shows status:429 the webhook is sent again a minute later.", &["billing"]),
    ("Images are listed at https://hub.example/find?q=tag:nightly for a week.", &[]),
    ("Never deploy an image by tag:latest.", &[]),
    ("The proxy says \"connection refused\" while it restarts.", &[]),
    ("A refused card closes the connection.", &["billing"]),
    ("Hooks are skipped by git commit -m with no editor.", &[]),
    ("Old browsers lack the ?. operator.", &[]),
    ("Spawn with task::spawn_blocking for file reads.", &[]),
    ("The label printer takes 4\" rolls.", &[]),
];

fn with_memories() -> OpenCode {
    let mut lines = String::new();
    for (position, (summary, tags)) in MEMORIES.iter().enumerate() {
        let id = format!("mem-{:04}", position + 1);
        let links: &[&str] = if position == 0 { &["src/resize.rs"] } else { &[] };
        let timestamp = if position == 4 { "2020-01-01T00:00:00Z" } else { "2026-03-01T00:00:00Z" };
        let line = json!({"id": id, "timestamp": timestamp, "summary": summary, "tags": tags, "links": links, "pinned": position == 9});
        lines.push_str(&format!("{line}\n"));
    }
    OpenCode::beside(&Sandbox::new(&[("memory.jsonl", &lines)]))
}

fn found(opencode: &mut OpenCode, tool: &str, query: &str) -> Vec<usize> {
    let reply = opencode.tool(tool, json!({"query": query})).unwrap();
    reply.lines().filter_map(|line| line.strip_prefix("mem-")?[..4].parse().ok()).collect()
}

#[test]
fn commands_flags_and_pairs_are_found_as_written() {
    let mut opencode = with_memories();
    for (query, first) in [
        ("rm -rf uploads", 2),
        ("pytest -x", 4),
        ("webhook status:429", 6),
        ("https://hub.example/find?q=tag:nightly", 7),
        ("tag:latest", 8),
        ("image tag: latest", 8),
        ("\"connection refused\"", 9),
        ("proxy \"connection was refused\"", 9),
        ("git commit -m \"failure\"", 11),
        ("?.", 12),
        ("task::spawn_blocking", 13),
        ("4\" rolls -tag:files", 14),
    ] {
        for tool in ["memory-search", "memory_read"] {
            assert_eq!(found(&mut opencode, tool, query).first(), Some(&first), "{tool} {query}");
        }
    }
}

#[test]
fn filters_and_their_negations_still_filter() {
    let mut opencode = with_memories();
    let cases: [(&str, &[usize]); 10] = [
        ("uploads tag:danger", &[2]),
        ("uploads -tag:danger", &[1]),
        ("uploads link:src/resize", &[1]),
        ("uploads -link:src/resize", &[2]),
        ("webhook since:2025-01-01", &[6]),
        ("webhook -since:2025-01-01", &[5]),
        ("refused is:pinned", &[10]),
        ("refused -is:pinned", &[9]),
        ("\"connection refused\"", &[9]),
        ("uploads tag:unused", &[]),
    ];
    for (query, expected) in cases {
        assert_eq!(found(&mut opencode, "memory-search", query), expected, "{query}");
    }
    assert_eq!(found(&mut opencode, "memory-search", "refused -\"connection refused\""), [10]);
    assert_contains(opencode.tool("memory-search", json!({"query": "is:pined"})).unwrap_err(), "pinned");
}

#[test]
fn tasks_are_searched_for_text_too() {
    let backlog = "tasks:
- {id: TASK-001, title: Guard rm -rf in the cleanup script, status: todo}
- {id: TASK-002, title: 'Retry on status:429', status: todo}
- {id: TASK-003, title: Retry the cleanup, status: done}
";
    let mut opencode = OpenCode::beside(&Sandbox::new(&[("task-backlog.yaml", backlog)]));
    for (query, id) in
        [("rm -rf", "TASK-001"), ("status:429", "TASK-002"), ("429", "TASK-002"), ("retry -status:todo", "TASK-003")]
    {
        let reply = opencode.tool("task-list", json!({"query": query})).unwrap();
        assert_contains(reply.lines().next().unwrap(), id);
    }
}
