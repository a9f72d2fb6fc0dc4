//! What an agent hears of a memory whose code has changed, and what its answers come to.

use serde_json::json;

use crate::hosts::opencode::tests::{OpenCode, assert_contains, assert_lacks};
use crate::project::inbox::Kind;
use crate::project::{MemoryEdit, Request};

const CODE: &str = "export function signToken(token) {\n  return sha1(token)\n}\n";
const WARNING: &str = "Stale, so check it against the code first: the lines at src/auth.ts:1-3 have changed";

/// Its one memory is an agent's own, and stale. The session did not write it.
fn with_a_stale_memory() -> OpenCode {
    let mut opencode = OpenCode::new();
    opencode.files.git("init -q");
    opencode.write_file("src/auth.ts", CODE);
    let link = opencode.files.root().join("src/auth.ts:1-3");
    let memory = json!({"title": "Token signing", "content": "Session tokens are signed with SHA-1.", "links": link});
    opencode.tool("memory_add", memory).unwrap();
    opencode.write_file("src/auth.ts", &CODE.replace("sha1", "sha256"));
    opencode.switch_to("ses_b");
    opencode
}

fn send(opencode: &OpenCode, session: Option<&str>) {
    opencode.files.project().keep_up().unwrap();
    opencode.person(Request::VerifyMemories { ids: Vec::new(), session: session.map(Into::into) });
}

#[test]
fn a_memory_is_checked_as_it_is_given() {
    let mut opencode = with_a_stale_memory();
    assert_contains(opencode.context(), "- mem-0001 (stale) Token signing");
    assert_contains(opencode.prompt("Why are session tokens signed with SHA-1?"), WARNING);
    assert_contains(opencode.tool("memory-search", json!({"query": "is:stale"})), WARNING);
    assert_contains(opencode.tool("memory_read", json!({"query": "mem-0001"})), WARNING);
    assert_contains(opencode.tool("memory_read", json!({})), "(stale)");
    opencode.switch_to("ses_c");
    assert_contains(opencode.simple("read", json!({"filePath": "src/auth.ts"})), WARNING);

    opencode.write_file("src/auth.ts", &format!("// Signing\n{CODE}"));
    let found = opencode.tool("memory-search", json!({"query": "tokens"}));
    assert_contains(&found, "src/auth.ts:2-4");
    assert_lacks(found, "Stale");
}

#[test]
fn an_agent_hears_of_lines_that_it_cited_wrongly_and_can_cite_again() {
    let mut opencode = with_a_stale_memory();
    let saved = opencode
        .tool("memory_add", json!({"title": "Hashing", "content": "One hash.", "links": ["src/auth.ts:40-50"]}));
    assert_contains(saved, "not recorded: src/auth.ts ends at line 3");
    opencode.tool("memory_update", json!({"id": "2", "links": "src/auth.ts:2"})).unwrap();
    opencode.write_file("src/auth.ts", CODE);
    assert_contains(
        opencode.tool("memory_read", json!({"query": "mem-0002"})),
        "the lines at src/auth.ts:2 have changed",
    );
}

#[test]
fn whatever_an_agent_answers_waits_for_the_person() {
    let answers = [
        (
            "memory_feedback",
            json!({"id": "1", "verdict": "Still true", "reason": "Only the name changed"}),
            Kind::Suggestion,
        ),
        ("memory_feedback", json!({"id": "1", "verdict": "helped"}), Kind::Suggestion),
        ("memory_feedback", json!({"id": "1", "verdict": "wrong"}), Kind::Suggestion),
        ("memory_feedback", json!({"id": "1", "verdict": "wrong", "correction": "It is SHA-256."}), Kind::Pending),
        ("memory_update", json!({"id": "1", "content": "It is SHA-256."}), Kind::Pending),
        ("memory_delete", json!({"id": "1"}), Kind::Suggestion),
    ];
    for (tool, arguments, kind) in answers {
        let mut opencode = with_a_stale_memory();
        opencode.prompt("hello");
        opencode.person(Request::EditMemories {
            ids: vec!["1".into()],
            edit: MemoryEdit { reviewed: true, ..Default::default() },
        });
        send(&opencode, Some("ses_b"));
        let stored = opencode.files.read("memory.jsonl");
        assert_contains(opencode.wake(), WARNING);
        assert_eq!(opencode.wake(), None);
        opencode.tool(tool, arguments.clone()).unwrap();
        assert_eq!(opencode.files.read("memory.jsonl"), stored, "{arguments}");

        let [(found, id)] = &opencode.inbox()[..] else { panic!("{arguments}: {:?}", opencode.inbox()) };
        assert_eq!(*found, kind, "{arguments}");
        opencode.person(match kind {
            Kind::Pending => Request::EditMemories {
                ids: vec![id.as_str().into()],
                edit: MemoryEdit { reviewed: true, ..Default::default() },
            },
            _ => Request::Accept { id: id.clone(), summary: None },
        });
        opencode.files.project().keep_up().unwrap();
        assert_eq!(opencode.inbox(), [], "{arguments}");
    }
}

#[test]
fn without_a_session_the_next_one_is_asked_once() {
    let mut opencode = with_a_stale_memory();
    send(&opencode, None);
    assert_eq!(opencode.wake(), None);
    assert_contains(opencode.prompt("hello"), "asks you to verify");
    opencode.switch_to("ses_c");
    assert_eq!(opencode.prompt("hello"), None);
}

#[test]
fn an_agents_word_for_a_memory_lapses_when_its_code_changes_again() {
    let mut opencode = with_a_stale_memory();
    let kinds = |opencode: &OpenCode| {
        let project = opencode.files.project();
        project.keep_up().unwrap();
        crate::agent::waiting(&project, false).0.iter().map(|item| item.kind).collect::<Vec<_>>()
    };
    opencode.tool("memory_feedback", json!({"id": "mem-0001", "verdict": "holds"})).unwrap();
    assert!(kinds(&opencode).contains(&Kind::Suggestion));
    opencode.write_file("src/auth.ts", &CODE.replace("sha1", "md5"));
    assert_eq!(kinds(&opencode), [Kind::Stale]);
}
