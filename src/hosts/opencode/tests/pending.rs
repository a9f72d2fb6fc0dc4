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

const LEARN: &str = include_str!("../../../../plugin/opencode/commands/learn.md");

fn start_learning(opencode: &mut OpenCode) {
    opencode.prompt(&LEARN.rsplit("---\n").next().unwrap().replace("$ARGUMENTS", ""));
}

fn save(opencode: &mut OpenCode, content: &str) {
    opencode.tool("memory_add", json!({"title": content, "content": content})).unwrap();
}

fn live(opencode: &OpenCode) -> Vec<String> {
    opencode.files.project().memories().memories().live().map(|memory| memory.summary.clone()).collect()
}

#[test]
fn all_that_a_learn_turn_does_to_the_memories_waits() {
    let mut opencode = OpenCode::new();
    save(&mut opencode, "Indent with tabs");
    start_learning(&mut opencode);
    save(&mut opencode, "Listen on 8080");
    opencode.prompt("Look at the queue too");
    opencode.restart();
    opencode.tool("memory-curator", json!({"summary": "Jobs are retried"})).unwrap();
    opencode.tool("memory_update", json!({"id": "1", "content": "Indent with spaces"})).unwrap();
    assert_contains(opencode.tool("memory_delete", json!({"id": "1"})), "Asked the user");
    while opencode.idle().is_some() {}
    assert_eq!(live(&opencode), ["Indent with tabs"]);
    assert_eq!(opencode.inbox().iter().filter(|(kind, _)| *kind == Kind::Pending).count(), 3);

    opencode.prompt("Remember where the logs are");
    save(&mut opencode, "Logs are in var");
    assert_eq!(live(&opencode), ["Indent with tabs", "Logs are in var"]);
    assert_lacks(elsewhere(&mut opencode), "Listen on");
}

#[test]
fn so_does_what_its_subagent_saves_after_the_turn() {
    let mut opencode = OpenCode::new();
    start_learning(&mut opencode);
    opencode.switch_to_child();
    opencode.prompt("Read the server");
    save(&mut opencode, "Listen on 8080");
    opencode.switch_to("ses_a");
    while opencode.idle().is_some() {}
    opencode.prompt("Thanks");
    opencode.switch_to_child();
    save(&mut opencode, "Jobs are retried");
    assert_eq!((live(&opencode).len(), opencode.inbox().len()), (0, 2));
}
