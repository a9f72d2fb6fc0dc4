//! What the doctor finds and repairs.

use FaultKind::*;

use super::*;

#[test]
fn each_fault_is_placed_and_repaired_only_if_unambiguous() {
    type Places = &'static [(FaultKind, &'static str)];
    let table: [(&str, Places, bool); 10] = [
        ("bare-line", &[(Unreadable, "task-backlog.yaml:9")], true),
        ("stray-key", &[(Unreadable, "task-backlog.yaml:9")], true),
        ("lost-indent", &[(Unreadable, "task-backlog.yaml:9")], true),
        ("unquoted-colon", &[(Unreadable, "task-backlog.yaml:9")], true),
        ("folder-without-entry", &[(FolderWithoutEntry, "tasks/TASK-002")], true),
        ("stale-brief", &[(StaleBrief, "tasks/TASK-001/TASK-001.yaml:3")], true),
        ("bad-memory-line", &[(Unreadable, "memory.jsonl:2")], false),
        ("cycle", &[(Cycle, "task-backlog.yaml:4")], false),
        ("missing-dependency", &[(MissingDependency, "task-backlog.yaml:9")], false),
        ("duplicate-ids", &[(DuplicateId, "memory.jsonl:3"), (DuplicateId, "task-backlog.yaml:14")], true),
    ];
    for (name, faults, fixable) in table {
        let sandbox = Sandbox::fixture(&format!("faults/{name}"));
        let before = sandbox.content();
        let expected: Vec<_> = faults.iter().map(|&(kind, place)| (kind, place.to_owned(), fixable)).collect();
        assert_eq!(sandbox.faults(), expected, "{name}");
        assert_eq!(sandbox.run(Request::Repair).changed, fixable, "{name}");
        if fixable {
            assert_eq!(sandbox.faults(), [], "{name}");
            sandbox.run(UNDO);
        }
        sandbox.assert_content(&before);
    }
}

#[test]
fn a_pasted_task_shows_before_its_repair_and_the_backup_is_exact() {
    for (name, title) in [
        ("bare-line", "Search by author"),
        ("stray-key", "Search by author"),
        ("lost-indent", "Search by author"),
        ("unquoted-colon", "Fix: it"),
    ] {
        let sandbox = Sandbox::fixture(&format!("faults/{name}"));
        let before = sandbox.read(BACKLOG);
        assert_eq!(sandbox.task("2").title, title);
        assert!(sandbox.refuse(set_status("1", Status::Todo)).hint.unwrap().to_string().contains("doctor --fix"));
        sandbox.run(Request::Repair);
        assert_eq!(sandbox.task("2").title, title);
        assert_eq!(sandbox.read(".state/backups/20260312-164200/task-backlog.yaml"), before);
    }
}

#[test]
fn damage_hides_nothing_else() {
    let sandbox = Sandbox::fixture("faults/conflict-markers");
    assert_eq!(sandbox.task_ids(), words("TASK-001 TASK-002 TASK-003"));
    assert_eq!(sandbox.memory_ids(), words("mem-0001 mem-0002 mem-0003 mem-0004"));
    assert_eq!(Sandbox::fixture("faults/bad-memory-line").memory_ids(), words("mem-0001 mem-0003"));
}

#[test]
fn exact_copies_go_and_joined_memories_part() {
    let one = r#"{"id":"mem-0001","summary":"A"}"#;
    let two = r#"{"id":"mem-0002","summary":"B"}"#;
    let sandbox = Sandbox::new(&[
        (BACKLOG, "tasks:\n- id: TASK-001\n- id: 'TASK-001'\n"),
        (TASK_ARCHIVE, "tasks:\n- id: TASK-001\n"),
        (MEMORY, &format!("{one}{two}\n{one}\n{{\n  \"id\": \"mem-0003\"\n}}\nnot json\n")),
    ]);
    sandbox.run(Request::Repair);
    assert_eq!([sandbox.read(BACKLOG), sandbox.read(TASK_ARCHIVE)], ["tasks:\n- id: TASK-001\n", "tasks:\n"]);
    assert_eq!(sandbox.read(MEMORY), format!("{one}\n{two}\n{{\"id\": \"mem-0003\"}}\nnot json\n"));
}

fn marked(ours: &str, theirs: &str) -> String {
    format!("<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n")
}

#[test]
fn committed_markers_are_merged_by_entry_and_true_conflicts_stay() {
    let sandbox = Sandbox::fixture("faults/conflict-markers");
    let before = sandbox.content();
    let left = [
        (ConflictMarker, "task-backlog.yaml:12".into(), false),
        (ConflictMarker, "tasks/TASK-001/TASK-001.yaml:5".into(), false),
    ];
    assert_eq!(sandbox.faults(), [&[(ConflictMarker, "memory.jsonl:2".into(), true)], &left[..]].concat());
    sandbox.run(Request::Repair);
    assert_eq!(sandbox.faults(), left);
    assert_eq!(sandbox.memory_ids(), words("mem-0001 mem-0002 mem-0003 mem-0004"));
    sandbox.run(UNDO);
    sandbox.assert_content(&before);
}

#[test]
fn an_entry_that_committed_markers_name_two_ways_stays_one() {
    let task = |id: &str| format!("  - id: {id}\n    title: New\n");
    let retitled =
        format!("tasks:\n  - id: TASK-001\n{}    status: todo\n", marked("    title: A\n", "    title: B\n"));
    let memory =
        |id: &str, text: &str| format!("{{\"id\":\"{id}\",\"timestamp\":\"2026-01-01\",\"summary\":\"{text}\"}}\n");
    let [a, b, both] = [memory("mem-0001", "A"), memory("mem-0001", "B"), memory("mem-0002", "C")];
    let sandbox = Sandbox::new(&[
        (BACKLOG, &format!("{retitled}{}", marked(&task("TASK-002"), &task("TASK-003")))),
        (MEMORY, &marked(&format!("{a}{both}"), &format!("{b}{both}"))),
    ]);
    sandbox.run(Request::Repair);
    assert_eq!(sandbox.read(BACKLOG), format!("{retitled}{}{}", task("TASK-002"), task("TASK-003")));
    assert_eq!(sandbox.read(MEMORY), format!("{}{both}", marked(&a, &b)));
    assert!(sandbox.faults().iter().all(|(.., fixable)| !fixable));
}

#[test]
fn two_whole_tasks_with_one_id_between_committed_markers_are_parted() {
    let entry = |title: &str| format!("  - id: TASK-001\n    title: {title}\n");
    let sandbox = Sandbox::new(&[(BACKLOG, &format!("tasks:\n{}", marked(&entry("A"), &entry("B"))))]);
    sandbox.run(Request::Repair);
    assert_eq!((sandbox.faults(), sandbox.task_ids().len()), (vec![], 2));
}

#[test]
fn an_archived_memory_from_the_same_second_as_a_live_one_is_another() {
    let start = r#"{"id":"mem-0001","timestamp":"2026-01-01T00:00:00Z""#;
    let sandbox = Sandbox::new(&[
        (MEMORY, &format!("{start},\"summary\":\"Pears\"}}\n")),
        (MEMORY_ARCHIVE, &format!("{start},\"summary\":\"Plums\",\"kind\":\"archived\"}}\n")),
    ]);
    assert_eq!(sandbox.faults(), [(Merge, "memory-archive.jsonl:1".into(), true)]);
    sandbox.run(Request::Repair);
    sandbox.run(Request::PurgeMemories(typed("mem-0001")));
    assert!(sandbox.read(MEMORY_ARCHIVE).contains("Plums") && !sandbox.read(MEMORY).contains("Pears"));
}

#[test]
fn markers_that_do_not_close_are_left_alone() {
    let sandbox = Sandbox::new(&[(MEMORY, "<<<<<<< HEAD\n||||||| base\n{\"id\":\"mem-0001\",\"summary\":\"A\"}\n")]);
    assert!(!sandbox.run(Request::Repair).changed);
}

#[test]
fn a_short_id_that_could_be_two_is_named_with_both() {
    let sandbox = Sandbox::new(&[
        (BACKLOG, "tasks:\n- id: TASK-001-x7k3\n- id: TASK-001-p9q2\n- id: TASK-002-b2c3\n  depends_on: [TASK-001]\n"),
        (MEMORY, r#"{"id":"mem-0001","summary":"A","links":["TASK-001","TASK-002","TASK-001-x7k3"]}"#),
    ]);
    assert_eq!(sandbox.faults(), [(Lint, "memory.jsonl:1".into(), false), (Lint, "task-backlog.yaml:4".into(), false)]);
    let faults = sandbox.project().doctor();
    let names_both = |message: &str| message.contains("TASK-001-x7k3") && message.contains("TASK-001-p9q2");
    assert_eq!(faults.iter().filter(|fault| names_both(&fault.message)).count(), 2);
}

#[test]
fn a_title_that_yaml_misreads_is_put_right_or_pointed_out() {
    let sandbox =
        Sandbox::new(&[(BACKLOG, "tasks:\n- id: TASK-001\n  title: 1.10\n- id: TASK-002\n  title: Fix #12\n")]);
    assert_eq!(sandbox.task("1").title, "1.10");
    assert_eq!(sandbox.faults(), [(Lint, "task-backlog.yaml:5".into(), false)]);
}

#[test]
fn tasks_under_another_key_are_no_empty_backlog() {
    let sandbox = Sandbox::new(&[(BACKLOG, "backlog:\n- id: TASK-001\n")]);
    assert_eq!(sandbox.faults(), [(Unreadable, "task-backlog.yaml:1".into(), false)]);
    assert!(sandbox.refuse(add("New")).cause.contains("no list under `tasks:`"));
}

#[test]
fn dependencies_that_are_not_ids_are_pointed_out() {
    let sandbox =
        Sandbox::new(&[(BACKLOG, "tasks:\n- id: TASK-001\n- id: TASK-002\n  depends_on:\n  - TASK-001: why\n")]);
    assert_eq!(sandbox.faults(), [(Lint, "task-backlog.yaml:3".into(), false)]);
}

#[test]
fn the_later_of_two_tasks_takes_its_folder_along() {
    let backlog = "tasks:\n- {id: TASK-007, title: Ours}\n- {id: TASK-007, title: Theirs}\n";
    let sandbox = Sandbox::new(&[(BACKLOG, backlog), (&task_file(7, ".yaml"), "id: TASK-007\ntitle: Theirs\n")]);
    let before = sandbox.content();
    sandbox.run(Request::Repair);
    let id = &sandbox.task_ids()[1];
    assert_eq!(crate::model::id::without_random_suffix(id), Some("TASK-007"));
    assert_eq!(
        sandbox.read(BACKLOG),
        backlog.replace("TASK-007, title: Theirs", &format!("{id}, title: Theirs, renumbered_from: [TASK-007]"))
    );
    assert_eq!(sandbox.read(&format!("tasks/{id}/{id}.yaml")), format!("id: {id}\ntitle: Theirs\n"));
    assert!(!sandbox.path("tasks/TASK-007").exists());
    sandbox.run(UNDO);
    sandbox.assert_content(&before);
}

#[test]
fn without_git_a_link_stays_with_the_older_entry_and_is_pointed_out() {
    let backlog = "tasks:\n- {id: TASK-007, title: A}\n- {id: TASK-007, title: B}\n- {id: TASK-008, depends_on: [7]}\n";
    let memory = r#"{"id":"mem-5","timestamp":"2026-01-02","summary":"b"}
{"id":"mem-5","timestamp":"2026-01-01","summary":"a"}
{"id":"mem-6","summary":"c","links":["mem-5"]}
"#;
    let sandbox = Sandbox::new(&[(BACKLOG, backlog), (MEMORY, memory)]);
    let told = sandbox.run(Request::Repair).told();
    assert!(
        told.contains("\"TASK-008\": it still refers to 7,") && told.contains("\"c\": it still refers to mem-5"),
        "{told}"
    );
    assert_eq!([sandbox.task("TASK-007").title.clone(), sandbox.memory("mem-5").summary.clone()], ["A", "a"]);
    assert_eq!(sandbox.faults(), [(Lint, "task-backlog.yaml:4".into(), false)], "the bare number could be either");
    assert_eq!((sandbox.task("8").depends_on.clone(), sandbox.memory("6").links.clone()), (words("7"), words("mem-5")));
}

#[test]
fn two_versions_of_one_entry_are_left_to_a_person() {
    let backlog =
        "tasks:\n- {id: TASK-007-x7k3, title: A, status: todo}\n- {id: TASK-007-x7k3, title: A, status: done}\n";
    let line = |summary: &str| format!("{{\"id\":\"mem-5\",\"timestamp\":\"2026-01-01\",\"summary\":\"{summary}\"}}\n");
    let sandbox = Sandbox::new(&[(BACKLOG, backlog), (MEMORY, &(line("a") + &line("b")))]);
    assert_eq!(sandbox.faults().iter().filter(|(kind, _, fixable)| *kind == DuplicateId && !fixable).count(), 2);
    assert!(!sandbox.run(Request::Repair).changed);
}

#[test]
fn a_memory_that_came_back_is_archived_again_unless_it_was_changed_or_restored() {
    let sandbox = Sandbox::new(&[]);
    for summary in ["Apples", "Bridges", "Clocks", "Doors"] {
        sandbox.run(remember(summary));
    }
    let before = sandbox.read(MEMORY);
    sandbox.run(archive_memories("1 2 3"));
    sandbox.run(Request::RestoreMemories(typed("3")));
    sandbox.run(reword("4", "Gates"));
    let reworded = sandbox.read(MEMORY).lines().last().unwrap().to_owned();
    sandbox.write(MEMORY, format!("{}{reworded}\n", before.replace("Bridges", "Tunnels")));
    sandbox.run(Request::Repair);
    assert_eq!(sandbox.memory_ids(), words("mem-0002 mem-0003 mem-0004"));
    assert_eq!([sandbox.memory("1").summary.clone(), sandbox.memory("4").summary.clone()], ["Apples", "Gates"]);
    assert_eq!(sandbox.faults(), []);
}

#[test]
fn an_archived_memory_with_the_id_of_another_gets_its_own() {
    let archived = r#"{"id":"mem-0001","timestamp":"2026-01-02","summary":"Theirs","kind":"archived"}"#;
    let live = r#"{"id":"mem-0001","timestamp":"2026-01-01","summary":"Ours"}"#;
    let sandbox = Sandbox::new(&[(MEMORY, &format!("{live}\n")), (MEMORY_ARCHIVE, &format!("{archived}\n"))]);
    assert_eq!(sandbox.faults(), [(Merge, "memory-archive.jsonl:1".into(), true)]);
    sandbox.run(Request::Repair);
    assert_eq!((sandbox.faults(), sandbox.read(MEMORY)), (vec![], format!("{live}\n")));
    let memories = sandbox.project().memories();
    assert_eq!(
        memories.memories().all.iter().map(|memory| memory.summary.as_str()).collect::<Vec<_>>(),
        ["Ours", "Theirs"]
    );
}

#[test]
fn two_tasks_with_one_plain_id_are_two_even_with_one_title() {
    let backlog = "tasks:\n- {id: TASK-007, title: A, status: todo}\n- {id: TASK-007, title: A, status: done}\n";
    let sandbox = Sandbox::new(&[(BACKLOG, backlog), (&task_file(7, ".yaml"), "id: TASK-007\ntitle: A\n")]);
    let told = sandbox.run(Request::Repair).told();
    assert!(told.contains("Check \"A\": it has the one folder of TASK-007"), "{told}");
    assert_eq!((sandbox.faults(), sandbox.task("TASK-007").status), (vec![], Status::Todo));
    assert_eq!(sandbox.task(&sandbox.task_ids()[1]).status, Status::Done);
}
