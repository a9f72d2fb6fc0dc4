//! Adding, editing, archiving and merging memories.

use super::*;

fn history(sandbox: &Sandbox, id: &str) -> Vec<String> {
    let set = sandbox.project().memories();
    let describe = |old: &Memory| format!("{} {}", old.archive_record().unwrap().kind.as_str(), old.summary);
    set.memories().versions(id).map(describe).collect()
}

#[test]
fn adding_appends_one_line_in_the_base_format() {
    let sandbox = Sandbox::fixture("dialects/earlier-port");
    let before = sandbox.read(MEMORY);
    let new = NewMemory {
        is_correction: false,
        summary: " One\r\nTwo ".into(),
        title: None,
        tags: words("a,b A"),
        links: words("x,y.md"),
    };
    sandbox.agent().perform(&Request::AddMemory(new)).unwrap();
    let line = r#"{"id":"mem-0003","timestamp":"2026-03-12T16:42:00Z","summary":"One\nTwo","tags":["a","b"],"links":["x,y.md"],"source":"agent"}"#;
    assert_eq!(sandbox.read(MEMORY), format!("{before}{line}\n"));
    assert!(sandbox.memory("3").awaits_review());
    sandbox.run(edit_memories("3", MemoryEdit { reviewed: true, ..MemoryEdit::default() }));
    assert!(!sandbox.memory("3").awaits_review());
}

#[test]
fn ids_count_archived_purged_and_damaged_lines() {
    let sandbox = Sandbox::new(&[(MEMORY, "{\"id\":\"mem-0007\",\"summ")]);
    assert_eq!(sandbox.run(remember("Eight")).subjects, ["mem-0008"]);
    sandbox.run(archive_memories("8"));
    assert_eq!(sandbox.run(remember("Nine")).subjects, ["mem-0009"]);
    sandbox.run(Request::PurgeMemories(typed("9")));
    assert_eq!(sandbox.run(remember("Ten")).subjects, ["mem-0010"]);
    assert!(sandbox.read(MEMORY).starts_with("{\"id\":\"mem-0007\",\"summ\n{\"id\":\"mem-0010\""));
}

#[test]
fn an_edit_keeps_every_other_byte() {
    let sandbox = Sandbox::fixture("dialects/memory-only");
    let before = sandbox.read(MEMORY);
    let tags = ListEdit { set: None, add: words("names SEARCH"), remove: Vec::new() };
    let links = ListEdit { set: None, add: Vec::new(), remove: words("mem-0001") };
    sandbox.run(edit_memories("3", MemoryEdit { tags, links, ..MemoryEdit::default() }));
    let new = r#"["search", "names"], "links": [], "updated_at": "2026-03-12T16:42:00Z"}"#;
    assert_eq!(sandbox.read(MEMORY), before.replace(r#"["search"], "links": ["mem-0001"]}"#, new));
}

#[test]
fn unpinning_gives_the_line_back() {
    let sandbox = Sandbox::fixture("dialects/windows");
    let before = sandbox.content();
    sandbox.run(pin("1 2", true));
    assert!(sandbox.memory("1").pinned && sandbox.memory("2").pinned);
    assert!(!sandbox.run(pin("1", true)).changed);
    sandbox.run(pin("1 2", false));
    sandbox.assert_content(&before);
}

#[test]
fn history_holds_every_version_and_the_live_file_only_the_last() {
    let sandbox = Sandbox::new(&[]);
    for request in [remember("Use A"), reword("1", "Use B"), archive_memories("1")] {
        sandbox.run(request);
    }
    let record = sandbox.memory("1").archive_record().cloned().unwrap();
    assert_eq!(record.describe(), "archived 2026-03-12 16:42 by person: Outdated");
    assert_eq!(sandbox.read(MEMORY), "");
    assert_eq!(sandbox.refuse(reword("1", "Use C")).cause, "mem-0001 is archived");
    sandbox.run(Request::RestoreMemories(typed("1")));
    assert_eq!(history(&sandbox, "mem-0001"), ["replaced Use A", "archived Use B", "restored Use B"]);
    assert!(sandbox.read(MEMORY).contains("Use B") && !sandbox.read(MEMORY).contains("Use A"));
}

#[test]
fn restoring_gives_back_the_bytes_also_of_keys_that_the_archive_uses() {
    let sandbox = Sandbox::fixture("faults/bad-memory-line");
    sandbox.replace(MEMORY, r#""links":[]}"#, r#""links":[],"kind":"lesson","reason":"mine"}"#);
    let before = sandbox.content();
    sandbox.run(archive_memories("1 3"));
    assert_eq!(sandbox.read(MEMORY).lines().count(), 1);
    sandbox.run(Request::RestoreMemories(typed("1 3")));
    sandbox.assert_content(&before);
}

#[test]
fn a_merge_keeps_tags_links_and_pin_and_archives_its_parts() {
    let sandbox = Sandbox::fixture("dialects/suffixed-ids");
    sandbox.run(pin("2", true));
    let summary = format!("{}\n\n{}", sandbox.memory("1").summary, sandbox.memory("2").summary);
    assert!(sandbox.refuse(merge("2 mem-0002")).cause.contains("two or more"));
    sandbox.run(merge("1 2"));
    assert_eq!(sandbox.memory_ids(), ["mem-0003"]);
    let merged = sandbox.memory("3");
    assert_eq!((merged.summary.clone(), merged.tags.clone(), merged.pinned), (summary, words("loans isbn"), true));
    assert_eq!(merged.links, words("TASK-024b TASK-001-x7k3 TASK-023"));
    assert_eq!(merged.fields["supersedes"], serde_json::json!(["mem-0001-x7k3", "mem-0002"]));
    assert_eq!(sandbox.memory("2").archive_record().unwrap().reason.as_deref().unwrap(), "merged into mem-0003");
}

#[test]
fn links_lead_to_tasks_memories_and_files_inside_the_project() {
    let sandbox = demo();
    let project = sandbox.project();
    let tasks = project.tasks();
    let memories = project.memories();
    let links =
        ["task-001", ".meridian/tasks/TASK-003/", "mem-0002", "TASK-099", "https://example.com", "docs/auth.md"];
    assert_eq!(
        links.map(|link| Link::resolve(link, tasks.backlog(), memories.memories())),
        [Link::Task(0), Link::Task(1), Link::Memory(1), Link::Dangling, Link::Url, Link::Path]
    );
    assert_eq!(project.linked_file("docs/auth.md#L3").unwrap(), (project.root().join("docs/auth.md"), Some(3)));
    assert!(project.linked_file("..").is_err());
}
