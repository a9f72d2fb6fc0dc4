//! Importing memories from other tools.

use serde_json::{Value, json};

use crate::error::Result;
use crate::model::memory::Memory;
use crate::project::{Direction, Request, read_source, to_markdown};
use crate::store::local::proposals::Proposals;
use crate::testing::Sandbox;

const STORE: &str = "# OpenCode Memory\n<!-- nextSeq: 8 -->\n\n## Active\n\n### [MEM-007] Sort by due date\n- added: 2026-02-03\n\
    - tags: lists, ux\nOverdue loans come first.\n- tags: only in the body\n\n## Archived\n\n### [MEM-001] Sort by title\n\
    - added: 2026-01-05\n- archived_at: 2026-02-03\n- superseded_by: MEM-007\nAlphabetical order everywhere.\n";

fn import(files: &Sandbox) -> Result<String> {
    let project = files.project();
    let sources = project.imports().usual_sources().iter().map(|path| read_source(path)).collect::<Result<Vec<_>>>()?;
    Ok(project.perform(&Request::Import(sources.into_iter().flat_map(|source| source.memories).collect()))?.summary)
}

fn all(files: &Sandbox) -> Vec<Memory> {
    files.project().memories().memories().all.clone()
}

fn texts(files: &Sandbox) -> Vec<(String, String)> {
    let text = |memory: Memory| (memory.title.clone().unwrap_or_default(), memory.summary.clone());
    let mut texts: Vec<_> = all(files).into_iter().map(text).collect();
    // They come in the order in which their files were saved.
    texts.sort();
    texts
}

#[test]
fn a_store_keeps_dates_tags_state_and_its_ids() {
    let pasted = STORE.replace("# ", "#\u{a0}").replace("- added: ", "-\u{a0}added:\u{a0}");
    for text in [
        STORE.to_owned(),
        pasted,
        STORE.replace('\n', "\r"),
        format!("\u{feff}{}", STORE.trim_end().replace('\n', "\r\n")),
    ] {
        let files = Sandbox::new(&[
            ("memory.jsonl", "{\"id\":\"mem-0001\",\"summary\":\"Ours\"}\n"),
            ("../.opencode/memory/MEMORY.md", &text),
        ]);
        assert_eq!(import(&files).unwrap(), "Imported 2 memories, 1 of them into the archive");
        let line: Value = serde_json::from_str(files.read("memory.jsonl").lines().nth(1).unwrap()).unwrap();
        let now = crate::model::time::stamp(files.project().now());
        let expected = json!({
            "id": "mem-0003", "timestamp": "2026-02-03T00:00:00Z", "summary": "Overdue loans come first.\n- tags: only in the body",
            "tags": ["lists", "ux"], "links": [], "title": "Sort by due date", "source": "import", "imported_id": "MEM-007", "supersedes": ["mem-0002"],
            "imported_from": "entries", "imported_at": now,
        });
        assert_eq!(line, expected);
        let set = files.project().memories();
        assert_eq!(
            ["MEM-007", "MEM-001", "1", "mem-0001"].map(|id| set.memories().find(id).unwrap().id.as_str()),
            ["mem-0003", "mem-0002", "mem-0001", "mem-0001"]
        );
        assert_eq!(
            set.memories().find("MEM-001").unwrap().archive_record().unwrap().describe(),
            "archived 2026-02-03 00:00 by import: replaced by mem-0003"
        );
        assert_eq!(files.read("../.opencode/memory/MEMORY.md"), text);
    }
}

#[test]
fn it_is_one_step_and_repeating_it_adds_nothing() {
    let files = Sandbox::new(&[("../MEMORY.md", "## One\nFirst\n## Two\nSecond\n")]);
    let before = files.content();
    let perform = |request| files.project().perform(&request).unwrap();
    import(&files).unwrap();
    assert_eq!(import(&files).unwrap(), "Imported 0 memories; 2 here already");
    perform(Request::Reverse { direction: Direction::Undo, skip: false });
    files.assert_content(&before);
    assert_eq!(import(&files).unwrap(), "Imported 2 memories");
    perform(Request::ArchiveMemories { ids: vec!["3".into()], reason: None });
    assert_eq!(import(&files).unwrap(), "Imported 0 memories; 2 here already");
}

#[test]
fn one_file_a_memory_wins_over_the_stale_backup() {
    let files = Sandbox::new(&[
        ("../.agents/memory/MEMORY.md", STORE),
        ("../.agents/memory/.migration.json", "{}"),
        (
            "../.agents/memory/active/a.md",
            "---\nid: mem-ab12\ntitle: \"Fines: none\"\ntags:\n  - money\napproved_at: 2026-02-01T10:00:00.000Z\n---\nWe charge none.\n",
        ),
        (
            "../.agents/memory/retired/b.md",
            "---\nid: mem-cd34\ntitle: Fines\nretired_reason: Dropped\n---\nTen cents a day.\n",
        ),
    ]);
    import(&files).unwrap();
    let [live, retired] = &all(&files)[..] else { panic!("not two") };
    assert_eq!(
        (live.title.as_deref(), &live.tags[..], live.time.is_some()),
        (Some("Fines: none"), &["money".to_owned()][..], true)
    );
    assert_eq!(retired.archive_record().unwrap().reason.as_deref(), Some("Dropped"));
}

#[test]
fn notes_come_by_heading_and_by_linked_file() {
    let notes = "# Notes\nKept by hand.\n\n## Build\n### CI\n```sh\n# not a heading\n```\n## Never lend the atlas\n## Index\n- [Fines](fines.md) — why\n- [Gone](gone.md)\n- [Out](../../x.md)\n";
    let files = Sandbox::new(&[
        ("../.opencode/memory/MEMORY.md", notes),
        ("../.opencode/memory/fines.md", "---\nname: x\n---\nNone."),
        ("../x.md", "Outside"),
    ]);
    import(&files).unwrap();
    let expected = [
        ("Build: CI", "```sh\n# not a heading\n```"),
        ("Fines", "why\n\nNone."),
        ("Index", "- [Gone](gone.md)\n- [Out](../../x.md)"),
        ("Never lend the atlas", "Never lend the atlas"),
        ("Notes", "Kept by hand."),
    ];
    assert_eq!(texts(&files), expected.map(|(title, text)| (title.to_owned(), text.to_owned())));
}

#[test]
fn memelord_rows_come_in_any_json_shape() {
    let row = json!({"content": "Never push to main", "category": "user", "weight": 2.5, "created_at": 1_770_000_000});
    let files = Sandbox::new(&[]);
    let read = |text: String| {
        files.write("rows.json", text);
        read_source(&files.path("rows.json")).map(|source| source.memories)
    };
    for text in [json!([row]), json!({"memories": [row]}), row.clone()] {
        let memory = read(text.to_string()).unwrap().remove(0);
        assert_eq!(
            (memory.weight, memory.is_correction, memory.added.unwrap().timestamp(), memory.tags),
            (Some(2.5), true, 1_770_000_000, vec!["user".to_owned()])
        );
    }
    assert!(read("[{\"text\": 1}]".into()).unwrap_err().cause.contains("row 1 has no \"content\""));
}

#[test]
fn what_is_exported_imports_back() {
    let source = Sandbox::fixture("demo");
    let awkward = "- tags: no\n## Archived\n\\## Active\n### [MEM-1] Not an entry";
    source.append(
        "memory.jsonl",
        &format!(
            "{}\n",
            json!({"id": "mem-0099", "timestamp": "2026-03-12T16:41:00Z", "summary": awkward, "links": ["a, b.md"]})
        ),
    );
    let live: Vec<Memory> = all(&source).into_iter().filter(|memory| !memory.is_archived()).collect();
    let copy = Sandbox::new(&[("../MEMORY.md", &to_markdown(&live.iter().collect::<Vec<_>>(), false))]);
    import(&copy).unwrap();
    let content = |memory: &Memory| {
        let links: Vec<&String> = memory.links.iter().filter(|link| !link.starts_with("mem-")).collect();
        format!("{:?}", (memory.time, &memory.title, &memory.summary, &memory.tags, links, memory.pinned))
    };
    let sorted = |memories: &[Memory]| memories.iter().map(content).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(sorted(&all(&copy)), sorted(&live));
}

#[test]
fn one_entry_past_the_limit_stops_all_of_it() {
    let files = Sandbox::new(&[("../MEMORY.md", &format!("## Short\nFine\n## Long\n{}", "a".repeat(50_001)))]);
    assert!(
        import(&files).unwrap_err().cause.contains("in \"Long\" the summary has 50001 characters")
            && all(&files).is_empty()
    );
}

#[test]
fn a_note_that_changed_at_its_source_is_offered_in_place_of_the_old() {
    let files = Sandbox::new(&[("../MEMORY.md", "## Pool\nIts size is 5.\n")]);
    import(&files).unwrap();
    files.write("../MEMORY.md", "## Pool\nNine now.\n");
    import(&files).unwrap();
    let id = Proposals::of(&files.project().store).suggestions().remove(0).id;
    files.project().perform(&Request::Accept { id, summary: None }).unwrap();
    let live: Vec<String> =
        all(&files).into_iter().filter(|memory| !memory.is_archived()).map(|memory| memory.summary.clone()).collect();
    assert_eq!(live, ["Nine now."]);
}
