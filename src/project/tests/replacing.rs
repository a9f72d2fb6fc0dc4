//! One text takes the place of another only where somebody meant it to, and nothing is lost unseen.

use serde_json::{Value, json};

use super::*;
use crate::model::memory::proposal::BASED_ON;
use crate::project::inbox::{Item, Kind};

fn holding(memories: &[Value]) -> Sandbox {
    let mut lines = String::new();
    for (memory, number) in memories.iter().zip(1..) {
        let mut line = json!({"id": format!("mem-000{number}"), "timestamp": format!("2026-03-0{number}")});
        line.as_object_mut().unwrap().extend(memory.as_object().unwrap().clone());
        lines += &format!("{line}\n");
    }
    Sandbox::new(&[(MEMORY, &lines)])
}

fn inbox(sandbox: &Sandbox) -> Vec<Item> {
    let project = sandbox.project();
    project.keep_up().unwrap();
    let set = project.memories_with_pending();
    project.inbox(project.tasks().backlog(), set.memories(), &[]).items(&[], set.memories(), false)
}

fn keep(id: &str) -> Request {
    edit_memories(id, MemoryEdit { reviewed: true, ..MemoryEdit::default() })
}

fn titled(title: &str, summary: &str) -> Request {
    Request::AddMemory(NewMemory { summary: summary.into(), title: Some(title.into()), ..NewMemory::default() })
}

#[test]
fn an_agents_change_waits_unless_the_memory_is_an_agents_own() {
    for source in [json!(null), json!("import"), json!("person"), json!("another tool")] {
        let sandbox = holding(&[json!({"summary": "Use tabs", "source": source})]);
        let before = sandbox.read(MEMORY);
        for request in [reword("1", "Use spaces"), archive_memories("1")] {
            assert!(sandbox.agent().perform(&request).unwrap().is_pending, "{source}");
        }
        assert_eq!(sandbox.read(MEMORY), before);
        let kinds: Vec<Kind> = inbox(&sandbox).iter().map(|item| item.kind).collect();
        assert_eq!(kinds, [Kind::Pending, Kind::Suggestion]);
    }
    let sandbox = holding(&[json!({"summary": "Use tabs", "source": "agent"})]);
    sandbox.agent().perform(&reword("1", "Use spaces")).unwrap();
    assert_eq!(sandbox.memory("1").summary, "Use spaces");
}

#[test]
fn superseding_a_persons_memory_changes_nothing_until_they_agree() {
    let sandbox = holding(&[
        json!({"summary": "Use tabs", "source": "person"}),
        json!({"summary": "Indent by four spaces", "source": "agent"}),
    ]);
    let before = sandbox.read(MEMORY);
    let supersede = edit_memories("2", MemoryEdit { supersedes: typed("1"), ..MemoryEdit::default() });
    for _ in 0..2 {
        let report = sandbox.agent().perform(&supersede).unwrap();
        assert_eq!((report.is_pending, report.subject_names()), (true, words("mem-0003")));
    }
    assert_eq!(sandbox.read(MEMORY), before);
    sandbox.run(keep("3"));
    assert_eq!(sandbox.memory_ids(), ["mem-0003"]);
}

const LONG: &str = "Read-only, and reached through the bastion with the analyst role.";
const DIFFERENT: [(&str, &str); 8] = [
    ("Staging database", "Read-only."),
    ("Production replica", "Read-only."),
    ("Staging database", LONG),
    ("Production replica", LONG),
    ("Copying", "Pass -r"),
    ("Copying", "Pass -R"),
    ("Moving", "Run cd ."),
    ("Moving", "Run cd .."),
];

#[test]
fn only_the_same_words_about_the_same_subject_are_a_repeat() {
    let sandbox = Sandbox::new(&[]);
    for (title, text) in DIFFERENT {
        assert!(sandbox.run(titled(title, text)).changed, "{title}: {text}");
    }
    assert!(!sandbox.run(titled("copying", "pass  -r.")).changed);
    assert!(!sandbox.run(remember("Pass -R")).changed);
    let linked = NewMemory { summary: "Read-only.".into(), links: words("vendor/"), ..NewMemory::default() };
    assert!(sandbox.run(Request::AddMemory(linked)).changed);
}

#[test]
fn an_import_keeps_them_all_too() {
    let notes: String = DIFFERENT.iter().map(|(title, text)| format!("## {title}\n{text}\n")).collect();
    let sandbox = Sandbox::new(&[("../MEMORY.md", &notes)]);
    let import = Request::Import(read_source(&sandbox.root().join("MEMORY.md")).unwrap().memories);
    assert_eq!(sandbox.run(import.clone()).subjects.len(), DIFFERENT.len());
    assert!(!sandbox.run(import).changed);
}

fn timeouts(newer_title: Option<&str>) -> Sandbox {
    let text = |opening| format!("{opening} to the payment gateway time out after 60 seconds");
    holding(&[
        json!({"title": "Gateway timeout", "summary": text("Calls")}),
        json!({"title": newer_title, "summary": text("All requests")}),
    ])
}

#[test]
fn a_merged_text_keeps_its_own_title_and_says_what_it_drops() {
    for title in [Some("Timeout is 60 seconds"), None] {
        let sandbox = timeouts(title);
        let item = inbox(&sandbox).remove(0);
        assert_eq!(item.loss.unwrap(), r#"Merging drops "Gateway timeout", "Calls" from mem-0001"#);
        assert!(sandbox.run(Request::Accept { id: item.id, summary: None }).told().contains(r#""Calls""#));
        let merged = sandbox.memory("3");
        assert_eq!((merged.title.as_deref(), &merged.summary), (title, &sandbox.memory("2").summary));
    }
    let sandbox = timeouts(Some("Timeout is 60 seconds"));
    sandbox.run(Request::MergeMemories { ids: typed("1 2"), summary: Some("It waits a minute".into()) });
    assert_eq!(sandbox.memory("3").title, None);
}

#[test]
fn merging_both_texts_keeps_both_titles() {
    let sandbox = holding(&["Staging", "Replica"].map(|title| json!({"title": title, "summary": "Read-only."})));
    sandbox.run(merge("1 2"));
    let merged = sandbox.memory("3");
    assert_eq!((&merged.title, merged.summary.as_str()), (&None, "Staging: Read-only.\n\nReplica: Read-only."));
}

#[test]
fn two_facts_in_the_same_words_are_no_duplicates() {
    let worker = |name, times| json!({"summary": format!("The {name} worker retries failed jobs {times} times with exponential backoff")});
    assert!(inbox(&holding(&[worker("billing", "three"), worker("email", "five")])).is_empty());
    let loss = |pair: [Value; 2]| inbox(&holding(&pair)).remove(0).loss;
    assert!(inbox(&holding(&[worker("billing", "3"), worker("email", "3")])).is_empty());
    assert_eq!(loss([worker("email", "3"), worker("nightly email", "3")]), None);
}

#[test]
fn an_amendment_that_an_approval_clears_away_stays_in_the_log() {
    let sandbox = demo();
    let amendment = sandbox.project().plan(&sandbox.task("12")).proposal.unwrap();
    sandbox.run(decide("12", PlanAction::Unfreeze));
    sandbox.append(&task_file(12, "-plan.proposed.md"), "By hand\n");
    sandbox.run(decide("12", PlanAction::Approve));
    let expected = [amendment, b"By hand\n".to_vec()].concat();
    assert!(sandbox.project().plan(&sandbox.task("12")).decisions.iter().any(|record| record.bytes() == expected));
}

#[test]
fn a_link_keeps_the_spelling_of_a_dotted_id() {
    let backlog = "tasks:\n  - id: TASK-5.1\n    title: One\n  - id: TASK-5.10\n    title: Ten\n";
    let sandbox = Sandbox::new(&[(BACKLOG, backlog)]);
    sandbox.run(Request::AddMemory(NewMemory {
        summary: "A".into(),
        links: words("TASK-5.10"),
        ..NewMemory::default()
    }));
    let tasks = sandbox.project().tasks();
    let set = sandbox.project().memories();
    assert_eq!([0, 1].map(|task| linked_memories(tasks.backlog(), task, set.memories()).len()), [0, 1]);
    let resolve = |link| Link::resolve(link, tasks.backlog(), set.memories());
    assert_eq!(["TASK-5.10", "TASK-5.10.md"].map(resolve), [Link::Task(1), Link::Path]);
}

#[test]
fn links_are_stored_from_the_projects_root() {
    let sandbox = Sandbox::new(&[("../src/api/auth.ts", ""), ("../README.md", "")]);
    let project = sandbox.project();
    let root = project.root().display();
    let typed =
        format!("{root}/src/api/auth.ts:12 file://{root}/src/api /elsewhere/a.ts https://example.com/a TASK-001");
    sandbox.run(Request::AddMemory(NewMemory { summary: "A".into(), links: words(&typed), ..NewMemory::default() }));
    assert_eq!(
        sandbox.memory("1").links,
        words("src/api/auth.ts:12 src/api/ /elsewhere/a.ts https://example.com/a TASK-001")
    );
    assert_eq!(project.memories().memories().linking_to("src/api/auth.ts").len(), 1);

    let typed = words("api/auth.ts#L3 ./api api/new.ts ../README.md README.md src/api/auth.ts mem-0001");
    assert_eq!(
        project.links_typed_in(&project.root().join("src"), &typed),
        words("src/api/auth.ts#L3 src/api/ src/api/new.ts README.md README.md src/api/auth.ts mem-0001")
    );
}

#[test]
fn an_absolute_link_that_is_stored_already_is_offered_for_relinking() {
    let sandbox = Sandbox::new(&[("../src/a.ts", "")]);
    let line = json!({"id": "mem-0001", "summary": "A", "links": [sandbox.project().root().join("src/a.ts")]});
    sandbox.write(MEMORY, format!("{line}\n"));
    sandbox.run(Request::Accept { id: inbox(&sandbox).remove(0).id, summary: None });
    assert_eq!(sandbox.memory("1").links, ["src/a.ts"]);
}

#[test]
fn keeping_a_proposal_drops_no_change_made_since() {
    let changes: [fn(&Sandbox); 5] = [
        |sandbox| {
            sandbox.run(reword("1", "Never deploy on Fridays"));
        },
        |sandbox| sandbox.replace(MEMORY, "Deploy on", "Never deploy on"),
        |sandbox| {
            sandbox.run(pin("1", true));
        },
        |sandbox| {
            sandbox.run(archive_memories("1"));
        },
        |sandbox| {
            sandbox.agent().perform(&reword("1", "Deploy on Mondays")).unwrap();
            sandbox.run(keep("3"));
        },
    ];
    for change in changes {
        let sandbox = holding(&[json!({"summary": "Deploy on Fridays"})]);
        sandbox.agent().perform(&tag("1")).unwrap();
        change(&sandbox);
        let refusal = sandbox.refuse(keep("2"));
        assert!(refusal.cause.contains("since mem-0002 was proposed"), "{refusal}");
        assert!(refusal.hint.unwrap().to_string().contains("memory archive mem-0002"));
    }
}

fn tag(id: &str) -> Request {
    let tags = ListEdit { add: words("ops"), ..ListEdit::default() };
    edit_memories(id, MemoryEdit { tags, ..MemoryEdit::default() })
}

#[test]
fn a_stale_merge_is_refused_and_a_fresh_proposal_is_kept() {
    let sandbox = holding(&[json!({"summary": "Deploy on Fridays"}), json!({"summary": "Tag each release"})]);
    sandbox.agent().perform(&merge("1 2")).unwrap();
    sandbox.agent().perform(&tag("1")).unwrap();
    sandbox.run(pin("1", true));
    sandbox.refuse(keep("3"));
    assert_eq!(sandbox.agent().perform(&tag("1")).unwrap().subjects, ["mem-0005"]);
    sandbox.run(keep("5"));
    assert!(sandbox.memory("5").pinned && !sandbox.read(MEMORY).contains(BASED_ON));
}

#[test]
fn an_agent_restores_at_once_only_its_own_that_no_person_archived() {
    let restore = Request::RestoreMemories(typed("1"));
    for source in ["person", "import", "agent"] {
        let sandbox = holding(&[json!({"summary": "Use tabs", "source": source})]);
        sandbox.run(archive_memories("1"));
        assert!(sandbox.agent().perform(&restore).unwrap().is_pending, "{source}");
        if !sandbox.agent().perform(&archive_memories("1")).unwrap().is_pending {
            assert!(sandbox.agent().perform(&restore).unwrap().is_pending, "{source}");
        }
        assert_eq!(sandbox.memory_ids(), [""; 0]);
        sandbox.run(keep("1"));
        assert_eq!(sandbox.memory_ids(), ["mem-0001"]);
    }
    let sandbox = holding(&[json!({"summary": "Use tabs", "source": "agent"})]);
    sandbox.agent().perform(&archive_memories("1")).unwrap();
    sandbox.agent().perform(&restore).unwrap();
    assert_eq!(sandbox.memory_ids(), ["mem-0001"]);
}
