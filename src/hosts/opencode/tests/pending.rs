//! Memories that wait for a person's review.

use serde_json::json;

use super::*;
use crate::project::inbox::Kind;
use crate::project::{Direction, MemoryEdit, NewMemory};

fn reviewing_first() -> OpenCode {
    let mut opencode = OpenCode::new();
    opencode.set("memory_review", "Before");
    opencode.person(Request::AddMemory(NewMemory { summary: "Indent with tabs".into(), ..NewMemory::default() }));
    opencode.tool("memory_add", json!({"title": "Ports", "content": "Listen on 8080"})).unwrap();
    opencode
}

fn keep(id: &str) -> Request {
    Request::EditMemories { ids: vec![id.into()], edit: MemoryEdit { reviewed: true, ..MemoryEdit::default() } }
}

fn reverse(direction: Direction) -> Request {
    Request::Reverse { direction, skip: false }
}

/// All that another session can learn.
fn elsewhere(opencode: &mut OpenCode) -> String {
    opencode.session = "ses_b";
    let asked =
        [json!({}), json!({"query": "8080 9090 indent"}), json!({"query": "mem-0002"}), json!({"query": "mem-0003"})];
    let answers = asked.map(|args| opencode.tool("memory_read", args).unwrap_or_default()).concat();
    answers + &opencode.context()
}

#[test]
fn a_pending_memory_reaches_no_other_session_until_it_is_kept() {
    let mut opencode = reviewing_first();
    assert_contains(opencode.tool("memory_read", json!({"query": "mem-0002"})), "8080");
    opencode.tool("memory_update", json!({"id": "mem-0002", "content": "Listen on 9090"})).unwrap();
    let waiting = opencode.files.content();
    assert_lacks(elsewhere(&mut opencode) + &opencode.files.read("memory.jsonl"), "Listen on");
    assert_contains(opencode.tool("memory_update", json!({"id": "2", "content": "Mine"})), "there is no memory");
    assert_contains(opencode.simple("read", json!({"path": ".meridian/memory-pending.jsonl"})), "not kept yet");
    assert_eq!(opencode.inbox(), [(Kind::Pending, "mem-0002".into())]);

    opencode.person(keep("2"));
    assert_contains(elsewhere(&mut opencode), "Listen on 9090");
    assert!(opencode.inbox().is_empty() && !opencode.files.path("memory-pending.jsonl").exists());
    for direction in [Direction::Undo, Direction::Redo, Direction::Undo] {
        opencode.person(reverse(direction));
    }
    opencode.files.assert_content(&waiting);
}

#[test]
fn an_agents_rewrite_merge_or_restore_waits_too() {
    let mut opencode = reviewing_first();
    assert_contains(
        opencode.tool("memory_update", json!({"id": "1", "content": "Indent with spaces"})),
        "Proposed mem-0003",
    );
    assert_lacks(elsewhere(&mut opencode), "with spaces");
    opencode.person(keep("3"));
    assert_lacks(elsewhere(&mut opencode), "with tabs");

    opencode.person(Request::ArchiveMemories { ids: vec!["2".into()], reason: None });
    let live = opencode.files.read("memory.jsonl");
    opencode.files.agent().perform(&Request::RestoreMemories(vec!["2".into()])).unwrap();
    opencode
        .files
        .agent()
        .perform(&Request::MergeMemories { ids: vec!["2".into(), "3".into()], summary: None })
        .unwrap();
    assert_eq!((opencode.files.read("memory.jsonl"), opencode.inbox().len()), (live, 2));
    opencode.person(keep("4"));
    assert_eq!((opencode.files.read("memory.jsonl").lines().count(), opencode.inbox().len()), (1, 0));
}

#[test]
fn archiving_a_pending_memory_is_undone_and_purging_leaves_nothing() {
    let opencode = reviewing_first();
    let waiting = opencode.files.content();
    opencode.person(Request::ArchiveMemories { ids: vec!["2".into()], reason: None });
    assert_contains(opencode.files.read("memory-archive.jsonl"), "8080");
    opencode.person(reverse(Direction::Undo));
    opencode.files.assert_content(&waiting);
    opencode.person(Request::PurgeMemories(vec!["2".into()]));
    let all = opencode.files.all_files().into_values().flatten().collect::<Vec<u8>>();
    assert!(!String::from_utf8_lossy(&all).contains("Listen on"));
}

#[test]
fn an_agents_change_to_a_reviewed_memory_needs_review_again() {
    let mut opencode = OpenCode::new();
    opencode.tool("memory_add", json!({"title": "Ports", "content": "Listen on 8080"})).unwrap();
    opencode.person(keep("1"));
    opencode.tool("memory_update", json!({"id": "1", "content": "Listen on 9090"})).unwrap();
    assert_eq!(opencode.inbox(), [(Kind::Unreviewed, "mem-0001".into())]);
}
