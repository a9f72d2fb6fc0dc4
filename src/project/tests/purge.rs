use super::*;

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
    sandbox.project().open_draft(Document::Memory("mem-0003".into())).unwrap();
    sandbox.project().open_draft(Document::named(MEMORY)).unwrap();
    sandbox.run(reword("3", "Still swordfish, in other words"));
    let line = sandbox.read(MEMORY).lines().last().unwrap().to_owned();
    sandbox.append(MEMORY, &format!("{line}\n"));
    for request in [Request::Repair, archive_memories("3"), Request::RestoreMemories(words("3"))] {
        sandbox.run(request);
    }
    assert_eq!(files_holding(&sandbox, "swordfish").len(), 7);

    let done = sandbox.run(Request::PurgeMemories(words("3")));
    assert_eq!(files_holding(&sandbox, "swordfish"), [""; 0]);
    assert_eq!(sandbox.read(MEMORY), others);
    assert!(sandbox.read(AUDIT).contains("2 checks failed") && sandbox.read(AUDIT).contains("memory-curator"));
    assert!(done.warnings[0].contains("git history"));
    assert_eq!(sandbox.refuse(Request::RestoreMemories(words("mem-0003"))).cause, "mem-0003 was purged");
    assert!(sandbox.refuse(UNDO).cause.contains("a purge is final"));
}

#[test]
fn a_draft_of_the_archive_is_scrubbed_too() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(remember("swordfish"));
    sandbox.run(archive_memories("1"));
    sandbox.project().open_draft(Document::named(MEMORY_ARCHIVE)).unwrap();
    sandbox.run(Request::PurgeMemories(words("1")));
    assert_eq!(files_holding(&sandbox, "swordfish"), [""; 0]);
}

#[test]
fn a_merged_copy_is_pointed_out() {
    let sandbox = Sandbox::fixture("dialects/earlier-port");
    sandbox.run(merge("1 2"));
    assert!(sandbox.run(Request::PurgeMemories(words("2"))).warnings[0].starts_with("mem-0003 may hold the text"));
}

#[test]
fn purging_keeps_the_undo_steps_of_a_memory_with_a_longer_id() {
    let sandbox = Sandbox::new(&[(
        MEMORY,
        "{\"id\":\"mem-0001\",\"summary\":\"A\"}\n{\"id\":\"mem-0001-x7k3\",\"summary\":\"B\"}\n",
    )]);
    sandbox.run(pin("mem-0001-x7k3", true));
    sandbox.run(Request::PurgeMemories(words("mem-0001")));
    sandbox.run(Request::Reverse { direction: Direction::Undo, skip: true });
    sandbox.run(UNDO);
    assert!(!sandbox.memory("mem-0001-x7k3").pinned);
}
