//! A purge leaves nothing of a memory behind.

use super::*;
use crate::model::id::MemoryId;

fn files_holding(sandbox: &Sandbox, text: &str) -> Vec<String> {
    let files = sandbox.all_files().into_iter();
    files.filter(|(_, content)| String::from_utf8_lossy(content).contains(text)).map(|(file, _)| file).collect()
}

#[test]
fn nothing_of_a_purged_memory_is_left_but_its_id() {
    let sandbox = Sandbox::fixture("dialects/earlier-port");
    let others = sandbox.read(MEMORY);
    let first = "The \"vault\" opens with swordfish.\nTell nobody.";
    sandbox.run(remember(first));
    let call = serde_json::json!({"tool": "memory-curator", "args": {"summary": first}});
    sandbox.append(AUDIT, &format!("{call}\n"));
    sandbox.project().open_draft(Document::Memory(MemoryId::new("mem-0003"))).unwrap();
    sandbox.project().open_draft(Document::named(MEMORY)).unwrap();
    sandbox.run(reword("3", "Still swordfish, in other words"));
    let line = sandbox.read(MEMORY).lines().last().unwrap().to_owned();
    sandbox.append(MEMORY, &format!("{line}\n"));
    for request in [Request::Repair, archive_memories("3"), Request::RestoreMemories(typed("3"))] {
        sandbox.run(request);
    }
    assert_eq!(files_holding(&sandbox, "swordfish").len(), 7);

    let report = sandbox.run(Request::PurgeMemories(typed("3")));
    assert_eq!(files_holding(&sandbox, "swordfish"), [""; 0]);
    assert_eq!(sandbox.read(MEMORY), others);
    assert!(sandbox.read(AUDIT).contains("2 checks failed") && sandbox.read(AUDIT).contains("memory-curator"));
    assert!(report.warnings[0].contains("git history"));
    assert_eq!(sandbox.refuse(Request::RestoreMemories(typed("mem-0003"))).cause, "mem-0003 was purged");
    assert!(sandbox.refuse(UNDO).cause.contains("a purge is final"));
}

#[test]
fn a_draft_of_the_archive_is_scrubbed_too() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(remember("swordfish"));
    sandbox.run(archive_memories("1"));
    sandbox.project().open_draft(Document::named(MEMORY_ARCHIVE)).unwrap();
    sandbox.run(Request::PurgeMemories(typed("1")));
    assert_eq!(files_holding(&sandbox, "swordfish"), [""; 0]);
}

#[test]
fn a_merged_copy_is_pointed_out() {
    let sandbox = Sandbox::fixture("dialects/earlier-port");
    sandbox.run(merge("1 2"));
    assert!(sandbox.run(Request::PurgeMemories(typed("2"))).warnings[0].starts_with("mem-0003 may hold the text"));
}

#[test]
fn purging_keeps_the_undo_steps_of_a_memory_with_a_longer_id() {
    let sandbox = Sandbox::new(&[(
        MEMORY,
        "{\"id\":\"mem-0001\",\"summary\":\"A\"}\n{\"id\":\"mem-0001-x7k3\",\"summary\":\"B\"}\n",
    )]);
    sandbox.run(pin("mem-0001-x7k3", true));
    sandbox.run(Request::PurgeMemories(typed("mem-0001")));
    sandbox.run(Request::Reverse { direction: Direction::Undo, skip: true });
    sandbox.run(UNDO);
    assert!(!sandbox.memory("mem-0001-x7k3").pinned);
}

fn foreign(title: &str, summary: &str) -> Foreign {
    Foreign { title: Some(title.to_owned()), summary: summary.to_owned(), ..Foreign::default() }
}

fn purge(sandbox: &Sandbox, ids: &str) -> OperationReport {
    sandbox.run(Request::PurgeMemories(typed(ids)))
}

#[test]
fn a_purged_import_stays_out_in_every_clone() {
    let source = || vec![foreign("Vault", "It opens with swordfish."), foreign("Cache", "It fills with thumbnail.")];
    let sandbox = Sandbox::new(&[]);
    sandbox.run(Request::Import(source()));
    sandbox.run(reword("1", "Ask for the way in"));
    purge(&sandbox, "1");

    let clone = Sandbox::new(&[(MEMORY, &sandbox.read(MEMORY)), (MEMORY_ARCHIVE, &sandbox.read(MEMORY_ARCHIVE))]);
    let report = clone.run(Request::Import([source(), vec![foreign("Vault", "It is in the cellar.")]].concat()));
    assert_eq!(files_holding(&clone, "swordfish"), [""; 0]);
    assert_eq!(report.subjects, ["mem-0003"]);
    let left_out: Vec<&String> = report.warnings.iter().filter(|warning| warning.contains("left out")).collect();
    assert!(matches!(left_out[..], [one] if one.starts_with("entry 1 ") && one.contains("mem-0001")), "{left_out:?}");
}

#[test]
fn no_guess_at_the_secret_can_be_checked_against_what_a_purge_leaves() {
    let left_by = |summary: &str| {
        let sandbox = Sandbox::new(&[]);
        let import = Request::Import(vec![foreign("Vault", summary)]);
        sandbox.project().with_masking(Masking::Keep).perform(&import).unwrap();
        purge(&sandbox, "1");
        let mut marker: serde_json::Value = serde_json::from_str(&sandbox.read(MEMORY_ARCHIVE)).unwrap();
        marker["archived_at"].take();
        marker
    };
    assert_eq!(left_by("It opens with swordfish"), left_by("It opens with Xk7mQ2vL9"));
    assert_eq!(left_by("DB_PASSWORD=hunter2"), left_by("DB_PASSWORD=Xk7mQ2vLp9longer"));
    assert_ne!(left_by("It opens with swordfish"), left_by("It is in the cellar"));
}

#[test]
fn our_records_are_scrubbed_and_every_other_file_is_named() {
    let summary = "The \"vault\" opens with Xk7mQ2vLp9 on weekdays. Tell nobody about the side door.";
    let sandbox = Sandbox::new(&[]);
    std::fs::write(sandbox.root().join("MEMORY.md"), summary).unwrap();
    sandbox.run(remember(summary));
    let text = TaskText { plan: Some("- [ ] Try Xk7mQ2vLp9".into()), ..TaskText::default() };
    sandbox.run(Request::CreateTask { task: NewTask::titled("One"), text, force: false });
    std::fs::create_dir_all(sandbox.path(".state/evidence")).unwrap();
    std::fs::write(sandbox.path(".state/evidence/TASK-001.json"), r#"{"runs":[{"command":"make -pXk7mQ2vLp9 test"}]}"#)
        .unwrap();
    sandbox.run(note("1", "Before. The \"vault\" opens with\nXk7mQ2vLp9 on weekdays. After."));
    sandbox.run(note("1", &format!("MEMORY: {summary}")));
    let call = serde_json::json!({"tool": "bash", "args": {"command": "echo The \"vault\" opens with Xk7mQ…"}});
    sandbox.append(AUDIT, &format!("{call}\n"));

    let report = purge(&sandbox, "1");
    let log = task_file(1, "-context.md");
    let left = files_holding(&sandbox, "Xk7mQ");
    assert!(
        left.contains(&task_file(1, "-plan.md")) && left.iter().all(|file| file.starts_with("tasks/") && *file != log)
    );
    assert_eq!(files_holding(&sandbox, "side door"), [""; 0]);
    let named: Vec<&str> =
        report.warnings.iter().filter_map(|warning| Some(warning.split_once("still be in ")?.1)).collect();
    let expected: Vec<String> =
        left.iter().map(|file| format!(".meridian/{file}")).chain(["MEMORY.md".into()]).collect();
    assert_eq!(named, expected);
    assert!(
        sandbox.read(&log).contains("Before. [purged]. After.") && sandbox.read(&log).contains("MEMORY: [purged].")
    );
    assert!(sandbox.read(AUDIT).contains("echo [purged]…"));
    assert_eq!(sandbox.read(".state/evidence/TASK-001.json"), r#"{"runs":[{"command":"make -p[purged] test"}]}"#);

    sandbox.run(Request::Reverse { direction: Direction::Undo, skip: true });
    sandbox.run(UNDO);
    assert!(!sandbox.read(&log).contains("MEMORY:"));
}

#[test]
fn what_only_shares_words_with_it_stays() {
    for summary in ["Fixed in 3f2a9c1d7b. The staging database opens with Xk7mQ2vLp9.", "staging database"] {
        let sandbox = Sandbox::new(&[]);
        let memory =
            NewMemory { title: Some("staging database".into()), summary: summary.into(), ..NewMemory::default() };
        sandbox.run(Request::AddMemory(memory));
        sandbox.run(add("Move the staging database"));
        sandbox.run(note("1", "The staging database moved in 3f2a9c1d7b"));
        sandbox.append(AUDIT, "{\"tool\": \"grep\", \"args\": {\"pattern\": \"staging database\"}}\n");
        let draft = sandbox.project().open_draft(Document::Scratch("Resize the staging database".into())).unwrap();
        let audit = sandbox.read(AUDIT);
        let log = sandbox.read(&task_file(1, "-context.md"));

        purge(&sandbox, "1");
        assert_eq!(draft.text().unwrap(), "Resize the staging database");
        assert!(sandbox.read(AUDIT).contains(audit.split_once('\n').unwrap().1));
        assert_eq!(sandbox.read(&task_file(1, "-context.md")), log);
        sandbox.run(Request::Reverse { direction: Direction::Undo, skip: true });
        sandbox.run(UNDO);
        sandbox.run(UNDO);
        assert_eq!(sandbox.task_ids(), [""; 0]);
    }
}

#[test]
fn a_step_that_changed_other_memories_too_can_still_be_undone_for_them() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(Request::Import(vec![foreign("A", "First"), foreign("B", "swordfish"), foreign("C", "Third")]));
    sandbox.run(pin("1 2 3", true));
    purge(&sandbox, "2");
    sandbox.run(Request::Reverse { direction: Direction::Undo, skip: true });
    sandbox.run(UNDO);
    assert!(!sandbox.memory("1").pinned && !sandbox.memory("3").pinned);
    sandbox.run(UNDO);
    assert_eq!((sandbox.memory_ids(), files_holding(&sandbox, "swordfish")), (vec![], vec![]));
}

#[test]
fn a_plain_sentence_elsewhere_is_named_and_a_changed_log_is_too() {
    let sandbox = Sandbox::new(&[]);
    let summary = "Token for CI is Zq81LmPw02Kd. Run the tests before every commit. Ask when unsure.";
    sandbox.project().with_masking(Masking::Keep).perform(&remember(summary)).unwrap();
    sandbox.run(add("One"));
    sandbox.run(add("Two"));
    sandbox.run(note("1", "Team rule: Run the tests before every commit."));
    sandbox.project().with_masking(Masking::Keep).perform(&note("2", summary)).unwrap();
    let shared = task_file(1, "-context.md");
    let copied = task_file(2, "-context.md");
    let before = sandbox.read(&shared);

    let warnings = purge(&sandbox, "1").warnings;
    assert_eq!(sandbox.read(&shared), before);
    assert_eq!(files_holding(&sandbox, "Zq81LmPw02Kd"), [""; 0]);
    let about_logs: Vec<String> = warnings.into_iter().filter(|warning| warning.contains("-context.md")).collect();
    assert_eq!(
        about_logs,
        [
            format!("some of the text may still be in .meridian/{shared}"),
            format!("each copy in .meridian/{copied} now reads [purged]")
        ]
    );
}

#[test]
fn a_purged_import_stays_out_after_a_small_edit_and_other_notes_come_in() {
    let door = "The vault door code is zebra-lamp-42 for all staff";
    let rule = "Run the tests before every commit to main.";
    let is_imported = |purged: &str, title: &str, summary: &str| {
        let sandbox = Sandbox::new(&[]);
        sandbox.run(Request::Import(vec![foreign("Door", purged)]));
        purge(&sandbox, "1");
        sandbox.run(Request::Import(vec![foreign(title, summary)])).changed
    };
    assert!(!is_imported(door, "The way in", door));
    assert!(!is_imported(door, "Door", &format!("{door} Ask Bob.")));
    assert!(!is_imported(door, "Entrance", &format!("Note: {door}.\n\nAsk Bob.")));
    assert!(!is_imported(door, "Door", &door.replace("all staff", "guests")));
    assert!(!is_imported(&format!("{rule} {door}"), "Door", door));
    assert!(!is_imported("It opens with swordfish.", "Door", "It opens with swordfish. Ask Bob."));

    assert!(is_imported(door, "Door", "The vault door is painted green for all staff"));
    assert!(is_imported(door, "Overview", "Our build runs once an administrator has had lunch"));
    assert!(is_imported(&format!("{door}. {rule}"), "Door", rule));
    assert!(is_imported("It opens with swordfish.", "Cache", "It fills with thumbnail."));
}

#[test]
fn a_proposed_replacement_keeps_no_hash_of_a_purged_text() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(remember("It opens with swordfish"));
    let version = crate::model::memory::proposal::version_of(&sandbox.memory("1"));
    sandbox.agent().perform(&reword("1", "Ask for the way in")).unwrap();
    assert!(sandbox.read("memory-pending.jsonl").contains(&version));
    purge(&sandbox, "1");
    assert_eq!(files_holding(&sandbox, &version), [""; 0]);
}

#[test]
fn a_purged_secret_without_a_label_stays_out_in_any_wording() {
    let sandbox = Sandbox::new(&[]);
    let import = |title: &str, summary: &str| {
        let request = Request::Import(vec![foreign(title, summary)]);
        sandbox.project().with_masking(Masking::Keep).perform(&request).unwrap().changed
    };
    import("Door", "It opens with Xk7mQ2vLp9Zr4TnB on weekdays.");
    purge(&sandbox, "1");
    assert!(!import("Getting in", "Ask the porter, or type (Xk7mQ2vLp9Zr4TnB)."));
    assert_eq!(files_holding(&sandbox, "Xk7mQ2vLp9Zr4TnB"), [""; 0]);
    assert!(import("Getting in", "Ask the porter, who has the code."));
}
