//! What is quick must agree with what is thorough.

use super::*;
use crate::store::backlog::task_list;
use crate::store::format::yaml;

fn many() -> Sandbox {
    let entries: String =
        (1..=60).map(|number| format!("- id: TASK-{number:03}\n  title: Number {number}\n  status: todo\n")).collect();
    Sandbox::new(&[(BACKLOG, &format!("tasks:\n{entries}"))])
}

#[test]
fn a_cached_backlog_follows_every_edit_and_survives_a_broken_cache() {
    let sandbox = many();
    assert_eq!(sandbox.task("7").title, "Number 7");
    assert!(sandbox.path(".state/cache/backlog").exists());
    sandbox.replace(BACKLOG, "Number 7", "Number 0");
    assert_eq!(sandbox.task("7").title, "Number 0");
    let cache = sandbox.path(".state/cache/backlog");
    let mut bytes = std::fs::read(&cache).unwrap();
    let title = memchr::memmem::find(&bytes, b"Number 8").unwrap();
    bytes[title] = b'L';
    std::fs::write(&cache, bytes).unwrap();
    assert!(sandbox.project().tasks().backlog().tasks.iter().all(|task| task.title.starts_with("Number")));
    sandbox.run(set_status("7", Status::Done));
    assert_eq!((sandbox.task("7").status, sandbox.task_ids().len()), (Status::Done, 60));
}

#[test]
fn entries_read_alone_mean_what_they_do_in_the_whole_file() {
    for text in [
        "tasks:\n- id: TASK-1\n  note: \"one\n- id: TASK-2\n  x\"\n",
        "tasks:\n- id: TASK-1\n  note: |+\n    kept\n\n- id: TASK-2\n",
        "base: &b {status: done}\ntasks:\n- id: TASK-1\n  <<: *b\n",
        "tasks:\n- &a {id: TASK-1}\n- {<<: *a, id: TASK-2}\n",
        "note: |\n  tasks:\n  - id: TASK-9\ntasks: # ours\n  - id: TASK-1\n# between\n  - id: TASK-2\nafter: 1\n",
    ] {
        let whole = yaml::to_json(yaml::parse(text).unwrap())["tasks"].clone();
        let entries = task_list::read(BACKLOG, text.as_bytes(), &[], None).entries;
        assert_eq!(
            serde_json::json!(entries.iter().map(|entry| &*entry.record.fields).collect::<Vec<_>>()),
            whole,
            "{text}"
        );
    }
}

#[test]
fn a_full_audit_log_rotates_and_reads_as_one() {
    let line = format!("{{\"tool\":\"old\",\"output\":\"{} secret apples and pears\"}}\n", "x".repeat(100_000));
    let sandbox = Sandbox::new(&[(AUDIT, &line.repeat(170))]);
    let project = sandbox.project();
    let mut cursor = Cursor::default();
    assert_eq!(project.audit_log().read(&mut cursor, 250_000).unwrap().entries.len(), 2);
    sandbox.run(remember("secret apples and pears"));
    sandbox.run(add("Next"));
    assert_eq!(sandbox.read(AUDIT).lines().count(), 1);
    let more = project.audit_log().read(&mut cursor, 250_000).unwrap();
    assert_eq!((more.continues, more.entries.len()), (true, 2));
    let stretches = project.audit_log().backwards().unwrap();
    assert_eq!(stretches.map(|lines| lines.unwrap().entries.len()).sum::<usize>(), 172);
    sandbox.run(Request::PurgeMemories(typed("1")));
    assert!(!sandbox.read("audit-archive/000001.jsonl").contains("apples"));
}

#[test]
fn a_killed_writers_files_are_no_task_and_go_with_the_next_change() {
    let sandbox = Sandbox::new(&[("tasks/TASK-001/.meridian-abc", "id:"), (".meridian-def", "tasks:")]);
    assert_eq!(sandbox.task_ids(), [""; 0]);
    sandbox.run(add("First"));
    assert!(!sandbox.path(".meridian-def").exists());
}

#[test]
fn a_change_sees_outside_edits_while_older_tasks_are_still_held() {
    let sandbox = many();
    let project = sandbox.project();
    let _held = project.tasks();
    sandbox.replace(BACKLOG, "Number 7\n  status: todo", "Number 7\n  status: done");
    assert!(!project.perform(&set_status("7", Status::Done)).unwrap().changed);

    sandbox.write("tasks/TASK-070/TASK-070.yaml", "status: todo\n");
    let held = project.tasks();
    sandbox.write("tasks/TASK-070/TASK-070.yaml", "status: done\n");
    let again = held.reload(&project.store, &[]);
    assert_eq!(again.backlog().tasks.last().unwrap().status, Status::Done);
    assert_eq!(project.perform(&add("Next")).unwrap().subjects, ["TASK-071"]);
}

#[test]
fn links_are_found_however_they_name_a_task_or_a_file() {
    let links = ["task-7", ".meridian/tasks/TASK-002/v3.md", "TASK-007b", "7", "setup", "./src/a.ts:3", "src/", "src"];
    let line = |(number, link)| format!("{{\"id\":\"mem-{number}\",\"links\":[\"{link}\",\"{link}\"]}}\n");
    let backlog = "tasks:\n- id: TASK-007\n  path: .meridian/tasks/TASK-002/\n- id: SETUP\n";
    let sandbox = Sandbox::new(&[(BACKLOG, backlog), (MEMORY, &(1..).zip(links).map(line).collect::<String>())]);
    let tasks = sandbox.project().tasks();
    let memories = sandbox.project().memories();
    assert_eq!([0, 1].map(|task| linked_memories(tasks.backlog(), task, memories.memories())), [vec![0, 1], vec![4]]);
    let ids: Vec<_> = memories.memories().linking_to("src/a.ts").iter().map(|memory| memory.id.as_str()).collect();
    assert_eq!(ids, ["mem-6", "mem-7"]);
}

#[test]
fn memories_read_again_follow_edited_moved_and_archived_lines() {
    let [first, second] = ["{\"id\":\"mem-1\",\"summary\":\"One\"}\n", "{\"id\":\"mem-2\",\"summary\":\"Two\"}\n"];
    let sandbox = Sandbox::new(&[(MEMORY, &[first, second].concat())]);
    let project = sandbox.project();
    let _held = project.memories();
    sandbox.write(MEMORY, ["\n", &first.replace("One", "Uno")].concat());
    sandbox.write(MEMORY_ARCHIVE, second);
    let set = project.memories();
    let read: Vec<_> =
        set.memories().all.iter().map(|memory| (memory.summary.as_str(), memory.line, memory.is_archived())).collect();
    assert_eq!(read, [("Uno", 2, false), ("Two", 1, true)]);
}

fn many_memories() -> Sandbox {
    let topics =
        ["Invoices are rounded", "Die Rechnungen sind nicht mit der Post", "Tokens are refreshed", "Retry the queue"];
    let line = |number: usize| {
        let summary = format!("{} in case {number}{}", topics[number % 4], " again".repeat(number % 7));
        format!(
            "{}\n",
            serde_json::json!({"id": format!("mem-{number:04}"), "timestamp": "2026-01-01", "summary": summary})
        )
    };
    Sandbox::new(&[(MEMORY, &(1..=60).map(line).collect::<String>())])
}

fn found(sandbox: &Sandbox) -> Vec<(String, String, f32)> {
    let set = sandbox.project().memories();
    let mut found = Vec::new();
    for words in ["invoice", "Rechnung", "refersh token", "zebra", "mem-0007", "again queue"] {
        for hit in set.index().search(words, |_| true).hits {
            let memory = &set.memories().all[hit.document];
            found.push((memory.id.to_string(), memory.summary.clone(), hit.score));
        }
    }
    found
}

#[test]
fn the_saved_index_finds_what_a_new_one_would_after_each_kind_of_change() {
    let sandbox = many_memories();
    let changes: [&dyn Fn(); 5] = [
        &|| {},
        &|| drop(sandbox.run(Request::ArchiveMemories { ids: typed("7"), reason: None })),
        &|| drop(sandbox.run(remember("A zebra refreshed the invoice"))),
        &|| sandbox.replace(MEMORY, "Retry the queue in case 3 ", "Retry the zebra in case 3 "),
        &|| drop(sandbox.run(Request::RestoreMemories(typed("7")))),
    ];
    for change in changes {
        found(&sandbox);
        assert!(sandbox.path(".state/cache/words").exists());
        change();
        let from_saved = found(&sandbox);
        std::fs::remove_dir_all(sandbox.path(".state/cache")).unwrap();
        assert!(from_saved.len() > 40 && from_saved == found(&sandbox));
    }
}

#[test]
fn no_saved_index_keeps_a_word_of_a_purged_memory() {
    let sandbox = many_memories();
    sandbox.run(remember("The zebracrossing is by the school"));
    let holds_it = || {
        let index = std::fs::read(sandbox.path(".state/cache/words")).unwrap_or_default();
        memchr::memmem::find(&index, b"zebracrossing").is_some()
    };
    let read_before = sandbox.project().memories();
    assert!(read_before.memories().all.iter().all(|memory| !memory.summary.is_empty()));
    found(&sandbox);
    assert!(holds_it());
    sandbox.run(Request::PurgeMemories(typed("61")));
    read_before.index();
    assert!(!holds_it());
}
