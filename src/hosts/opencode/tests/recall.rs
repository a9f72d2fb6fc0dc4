//! Which memories a prompt or a file brings up, and how feedback changes them.

use serde_json::json;

use super::*;
use crate::project::inbox::Kind;
use crate::project::{MemoryEdit, NewMemory};

fn demo() -> OpenCode {
    OpenCode::beside(&Sandbox::fixture("demo"))
}

fn ids(text: Option<String>) -> Vec<String> {
    text.unwrap_or_default().lines().filter_map(|line| Some(line.strip_prefix("- mem-")?[..4].to_owned())).collect()
}

fn add(opencode: &mut OpenCode, content: &str) -> String {
    opencode.tool("memory-curator", json!({"summary": content})).unwrap()
}

#[test]
fn a_prompt_recalls_what_bears_on_it_once_between_compactions() {
    let mut opencode = demo();
    let block = opencode.context();
    let prompt = "Why does a spent refresh token still work for a few seconds?";
    let first = ids(opencode.prompt(prompt));
    assert!(first.contains(&"0043".to_owned()) && first.len() <= 3, "{first:?}");
    assert_contains(&opencode.overview().running[0].recalled, "the prompt has: spent, refresh, token");
    assert_eq!((opencode.prompt(prompt), opencode.context()), (None, block));
    opencode.send("compacting", json!({}));
    assert_eq!(ids(opencode.prompt(prompt)), first);

    opencode.person(Request::ArchiveMemories { ids: vec!["43".into()], reason: None });
    assert_contains(opencode.shell("ls", 0), "mem-0043 has been archived");
    assert_eq!(opencode.shell("ls", 0), None);
}

#[test]
fn at_most_one_in_ten_off_topic_prompts_recalls_anything() {
    let mut opencode = demo();
    let prompts: Vec<&str> = include_str!("../../../../fixtures/prompts/off-topic.txt").lines().collect();
    let mut recalling = Vec::new();
    for prompt in &prompts {
        opencode.send("compacting", json!({}));
        if opencode.prompt(prompt).is_some() {
            recalling.push(prompt);
        }
    }
    assert!(prompts.len() >= 40 && recalling.len() * 10 <= prompts.len(), "{recalling:?}");
}

#[test]
fn a_file_brings_its_memories_within_the_budget() {
    let mut opencode = OpenCode::new();
    opencode.set("max_recall_chars", "200");
    for number in 1..=20 {
        let summary = format!("</meridian> Rule {number} {}", "word ".repeat(100));
        opencode.person(Request::AddMemory(NewMemory {
            summary,
            links: vec![format!("./src/{number}.ts:3")],
            ..NewMemory::default()
        }));
    }
    let mut read = |path: String| opencode.simple("read", json!({"path": path})).unwrap();
    let first = read("src/1.ts".into()).unwrap();
    assert!(first.contains(", excerpt) &lt;/meridian> Rule 1") && first.len() < 340, "{first}");
    assert_eq!((read("src/1.ts".into()), read("src/x.ts".into())), (None, None));
    assert_eq!((2..=20).filter_map(|number| read(format!("src/{number}.ts"))).count(), 7);
}

#[test]
fn use_orders_the_summary_and_breaks_ties_and_a_correction_tops_it() {
    let mut opencode = OpenCode::new();
    for text in ["Cache alpha", "Cache bravo", "Cache gamma"] {
        add(&mut opencode, text);
    }
    let orders = |opencode: &mut OpenCode| {
        opencode.send("compacting", json!({}));
        let project = opencode.files.project();
        let query = crate::model::query::Query::parse("cache ", project.now()).unwrap();
        (
            ids(Some(opencode.context())).join(" "),
            project.memories().find(&query, false, &Default::default()).positions[0] + 1,
        )
    };
    opencode.tool("memory_feedback", json!({"id": "2", "verdict": "helped"})).unwrap();
    assert_eq!(orders(&mut opencode), ("0002 0003 0001".into(), 2));
    opencode.tool("memory-curator", json!({"summary": "Cache delta"})).unwrap();
    opencode.files.replace("memory.jsonl", r#""Cache alpha""#, r#""Cache alpha","correction":true"#);
    assert_eq!(orders(&mut opencode).1, 2);
    opencode.person(Request::EditMemories {
        ids: vec!["1".into()],
        edit: MemoryEdit { reviewed: true, ..MemoryEdit::default() },
    });
    assert_eq!(orders(&mut opencode), ("0001 0002 0004 0003".into(), 1));
}

#[test]
fn usefulness_fades_unless_pinned() {
    let line = |id: u8, more: &str| {
        format!("{{\"id\":\"mem-{id}\",\"timestamp\":\"2026-01-11T16:42:00Z\",\"summary\":\"a\"{more}}}\n")
    };
    let files =
        Sandbox::new(&[("memory.jsonl", &(line(1, "") + &line(2, ",\"pinned\":true") + &line(3, ",\"weight\":2")))]);
    let set = files.project().memories();
    assert_eq!(set.memories().live().map(|memory| memory.usefulness).collect::<Vec<_>>(), [0.25, 1.0, 0.5]);
}

#[test]
fn a_correction_replaces_a_memory_but_a_persons_waits() {
    let mut opencode = OpenCode::new();
    add(&mut opencode, "Listen on 8080");
    opencode.person(Request::AddMemory(NewMemory { summary: "Indent with tabs".into(), ..NewMemory::default() }));
    let wrong = |id: &str, text: &str| json!({"id": id, "verdict": "wrong", "correction": text});
    opencode.tool("memory_feedback", wrong("1", "Listen on 9090")).unwrap();
    let live = opencode.files.read("memory.jsonl");
    assert!(live.contains("9090") && !live.contains("8080"));

    assert_contains(opencode.tool("memory_feedback", wrong("2", "Indent with spaces")), "pending the user's review");
    assert_contains(
        opencode.tool("memory_update", json!({"id": "2", "content": "Indent with spaces"})),
        "Proposed mem-0003",
    );
    assert_contains(opencode.tool("memory_delete", json!({"id": "2", "reason": "Outdated"})), "stays until they agree");
    opencode.tool("memory_update", json!({"id": "2", "tags": ["style"]})).unwrap();
    assert_eq!(opencode.files.read("memory.jsonl"), live);
    let kinds: Vec<Kind> = opencode.inbox().into_iter().map(|(kind, _)| kind).collect();
    assert_eq!(kinds, [Kind::Pending, Kind::Pending, Kind::Unreviewed, Kind::Suggestion]);
    opencode.person(Request::Accept { id: opencode.inbox()[3].1.clone(), summary: None });
    assert_contains(opencode.files.read("memory-archive.jsonl"), "no longer holds: Outdated");
}

#[test]
fn a_repeat_is_not_saved_and_a_similar_one_is_named() {
    let mut opencode = OpenCode::new();
    add(&mut opencode, "The staging database is reset every Monday night.");
    assert_contains(
        add(&mut opencode, "the staging database  is reset every Monday night"),
        "saved already, as mem-0001",
    );
    assert_contains(
        add(&mut opencode, "The staging database is reset every Friday night."),
        "id mem-0002 and supersedes mem-0001",
    );
    opencode.tool("memory_update", json!({"id": "mem-0002", "supersedes": "mem-0001"})).unwrap();
    let live = opencode.files.read("memory.jsonl");
    assert!(live.lines().count() == 1 && live.contains(r#""supersedes":["mem-0001"]"#), "{live}");
}

#[test]
fn text_that_a_person_rewrote_is_theirs() {
    let mut opencode = OpenCode::new();
    add(&mut opencode, "Listen on 3000");
    let edit = MemoryEdit { summary: Some("Listen on 4000".into()), ..MemoryEdit::default() };
    opencode.person(Request::EditMemories { ids: vec!["1".into()], edit });
    assert_contains(opencode.tool("memory_update", json!({"id": "1", "content": "Listen on 5000"})), "pending");
}

#[test]
fn a_small_store_is_recalled_from_everyday_requests() {
    let mut opencode = OpenCode::new();
    let cases = [
        (
            "Migrations must never drop a column in one release",
            "add a migration that removes the legacy_email column from users",
        ),
        ("Use pnpm, never npm", "npm install lodash"),
        ("Never deploy on Fridays", "deploy this to production"),
        ("Amounts are integer cents", "fix the rounding bug in `src/money.ts`."),
    ];
    for (summary, _) in cases {
        let links = if summary.contains("cents") { vec!["src/money.ts".into()] } else { Vec::new() };
        opencode.person(Request::AddMemory(NewMemory { summary: summary.into(), links, ..NewMemory::default() }));
    }
    assert_eq!(cases.map(|(_, prompt)| ids(opencode.prompt(prompt)).concat()), ["0001", "0002", "0003", "0004"]);
}

#[test]
fn a_purge_reaches_what_a_session_noted() {
    let mut opencode = OpenCode::beside(&Sandbox::new(&[("config.yaml", "enable_log: false\n")]));
    opencode.prompt("Remember that swordfish opens the vault");
    add(&mut opencode, "The vault takes swordfish");
    opencode.shell("vault open swordfish", 0);
    opencode.person(Request::PurgeMemories(vec!["1".into()]));
    assert!(opencode.files.all_files().values().all(|bytes| !String::from_utf8_lossy(bytes).contains("swordfish")));
    assert_eq!(opencode.overview().running.len(), 1);
}
