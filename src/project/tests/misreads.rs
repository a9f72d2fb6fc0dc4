//! Files and queries that are easy to read wrongly.

use std::sync::mpsc::channel;
use std::time::Duration;

use super::*;
use crate::model::activity::audit::AuditLine;
use crate::model::query::{Query, Searched};
use crate::store::format::yaml;

#[test]
fn a_numbered_id_keeps_its_spelling() {
    let backlog =
        "tasks:\n- {id: 5.1, title: One}\n- id: 5.10\n  title: Ten\n- id: 6\n  title: 1.50\n  depends_on: [5.10]\n";
    let sandbox = Sandbox::new(&[(BACKLOG, backlog)]);
    assert_eq!(sandbox.task_ids(), ["5.1", "5.10", "6"]);
    assert_eq!(
        (sandbox.task("6").title.clone(), sandbox.task("6").depends_on.clone()),
        ("1.50".to_owned(), words("5.10"))
    );
    let tasks = sandbox.project().tasks();
    assert_eq!(tasks.backlog().graph.unblocks[1], [2]);
    sandbox.run(set_dependencies("6", "5.10 5.1"));
    assert_eq!(sandbox.read(BACKLOG), backlog.replace("[5.10]", "[5.10, \"5.1\"]"));

    let aliased = yaml::read_fields(b"a: &x [1.10, !t 2, {b: 1e3}]\nc: *x\nd: 0.5\n").unwrap();
    let list = serde_json::json!(["1.10", 2, {"b": "1e3"}]);
    assert_eq!((&aliased["a"], &aliased["c"], aliased["d"].as_f64()), (&list, &list, Some(0.5)));
}

#[test]
fn tasks_under_a_second_key_are_a_fault_and_keep_their_ids() {
    for more in [
        "completed:\n- id: TASK-007\n  title: Old\n",
        "completed:\n  TASK-007: {title: Old}\n",
        "phases:\n- name: Later\n  tasks: [{id: TASK-007}]\n",
    ] {
        let sandbox = Sandbox::new(&[(BACKLOG, &format!("tasks:\n- id: TASK-001\n  title: One\n{more}"))]);
        assert_eq!(sandbox.faults(), [(FaultKind::Unreadable, format!("{BACKLOG}:4"), false)], "{more}");
        assert_eq!(sandbox.run(add("New")).subjects, ["TASK-008"]);
    }
    let mentions = "order:\n- {id: TASK-001, week: 1}\nphases:\n- {id: 1, title: First}\n";
    assert_eq!(Sandbox::new(&[(BACKLOG, &format!("tasks:\n- id: TASK-001\n  title: One\n{mentions}"))]).faults(), []);
}

#[test]
fn utf16_memories_are_one_fault_and_are_not_added_to() {
    let lines = "{\"id\":\"mem-0001\",\"summary\":\"A\"}\r\n{\"id\":\"mem-0002\",\"summary\":\"B\"}\r\n";
    for mark in ["\u{feff}", ""] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let sandbox = Sandbox::new(&[]);
            sandbox.write(MEMORY, format!("{mark}{lines}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>());
            let faults = sandbox.project().doctor();
            assert!(matches!(&faults[..], [fault] if fault.message.contains("UTF-16")), "{faults:?}");
            assert!(sandbox.refuse(remember("Staging is shared")).cause.contains("not UTF-8"));
        }
    }
}

#[test]
fn lines_that_end_in_a_carriage_return_read_as_any_others() {
    let count = |sandbox: &Sandbox| {
        let project = sandbox.project();
        let stretches = project.audit_log().backwards().unwrap();
        let backwards: usize = stretches.map(|stretch| stretch.unwrap().entries.len()).sum();
        let forwards = project.audit_log().read(&mut Default::default(), 1 << 20).unwrap().entries.len();
        [forwards, backwards, sandbox.memory_ids().len(), sandbox.faults().len()]
    };
    let sandbox = demo();
    let clean = count(&sandbox);
    for file in [AUDIT, MEMORY] {
        sandbox.write(file, sandbox.read(file).replace('\n', "\r"));
    }
    assert_eq!(count(&sandbox), clean);
    sandbox.run(reword("mem-0002", "Staging is shared"));
    assert_eq!(count(&sandbox), [clean[0] + 1, clean[1] + 1, clean[2], clean[3]]);
}

#[test]
fn a_filter_that_nothing_could_match_says_what_would() {
    let sandbox = Sandbox::new(&[(BACKLOG, "tasks:\n- id: TASK-001\n  title: One\n  status: Review\n")]);
    let tasks = sandbox.project().tasks();
    let hint = |searched, text| {
        Query::parse_for(searched, text, sandbox.project().now())
            .err()
            .and_then(|error| error.hint)
            .map(|hint| hint.to_string())
    };
    let of_tasks = Searched::Tasks(tasks.backlog());
    assert_eq!(hint(of_tasks, "status:typo").unwrap(), "use todo, in_progress, blocked, done, cancelled, Review");
    assert_eq!(hint(of_tasks, "-priority:P1,P9").unwrap(), "use P0, P1, P2, P3, none");
    assert_eq!(hint(of_tasks, "type:zzz").unwrap(), "use feature, bugfix, refactor, spike");
    assert_eq!(hint(of_tasks, "type:Spike"), None);
    assert!(hint(of_tasks, "since:yesterday").unwrap().contains("audit since:yesterday"));
    assert!(hint(Searched::Memories, "status:done").unwrap().contains("is:pinned"));
    assert!(hint(Searched::Audit, "tag:api").unwrap().contains("is:failed"));
    assert_eq!(hint(of_tasks, "status:review,wip priority:none"), None);
    assert_eq!(hint(Searched::Memories, "since:yesterday \"status:429\""), None);

    sandbox.append(BACKLOG, "  created: 2026-03-11\n");
    let tasks = sandbox.project().tasks();
    let query = Query::parse_for(Searched::Tasks(tasks.backlog()), "since:yesterday", sandbox.project().now());
    assert_eq!(tasks.find(&query.unwrap(), false).positions, [0]);
}

#[test]
fn a_title_is_text_to_yaml_1_1_readers_too() {
    for title in
        ["=", "<<", "0x_1F", "0b1_0", "2026-01-31T09:00:00Z", "2026-01-31 09:00:00 +1", "1e3", "1_0.e+1", "Off"]
    {
        let sandbox = Sandbox::new(&[(BACKLOG, "tasks:\n- id: TASK-001\n  title: Old\n")]);
        sandbox.run(set_title("1", title));
        assert!(sandbox.read(BACKLOG).contains(&format!("title: \"{title}\"\n")), "{}", sandbox.read(BACKLOG));

        sandbox.write(BACKLOG, format!("tasks: [{{id: TASK-001, title: '{title}', tags: [a]}}]\n"));
        sandbox.run(Request::Repair);
        assert_eq!(sandbox.read(BACKLOG), format!("tasks:\n- id: TASK-001\n  title: \"{title}\"\n  tags:\n    - a\n"));
    }
}

#[test]
fn no_line_is_written_that_could_not_be_read() {
    let sandbox = Sandbox::new(&[]);
    let links = (0..2200).map(|number| format!("src/{number}/{}.rs", "folder/".repeat(68))).collect();
    let memory = NewMemory { summary: "Staging is shared".to_owned(), links, ..NewMemory::default() };
    assert!(sandbox.refuse(Request::AddMemory(memory)).cause.contains("the limit is 1016 KB"));

    let args = serde_json::json!({"command": "x".repeat(2 << 20)});
    let line = AuditLine { args, ..AuditLine::new(sandbox.project().now(), "build", "bash") };
    sandbox.project().audit_log().add(&line).unwrap();
    assert_eq!(sandbox.project().audit_log().read(&mut Default::default(), 1 << 20).unwrap().entries[0].tool, "bash");
}

#[test]
fn a_large_step_does_not_push_the_others_out_of_the_undo_history() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(add("Before"));
    let project = sandbox.project();
    let mut large = project.journal().operations().unwrap().remove(0);
    large.id = "large".to_owned();
    large.agent = Some("build".to_owned());
    large.summary = "x".repeat(18 << 20);
    for _ in 0..2 {
        project.journal().add(&project.store.lock().unwrap(), &large).unwrap();
    }
    sandbox.run(add("After"));
    assert!(sandbox.run(UNDO).summary.contains("After"));
    assert!(sandbox.run(UNDO).summary.contains("Before"));
}

/// The system reports a write only to the folder that it was made in, so one through a hard link goes unreported.
#[test]
#[cfg(unix)]
fn a_change_that_the_system_does_not_report_is_noticed() {
    let sandbox = demo();
    let elsewhere = tempfile::tempdir().unwrap();
    let files = [(MEMORY.to_owned(), "memory"), (task_file(17, "-plan.md"), "plan")];
    for (file, name) in &files {
        std::fs::hard_link(sandbox.path(file), elsewhere.path().join(name)).unwrap();
    }
    let (sender, reports) = channel();
    let _watcher = sandbox
        .project()
        .watch(move |stale| {
            let _ = sender.send(stale);
        })
        .unwrap();
    std::fs::write(elsewhere.path().join("memory"), "").unwrap();
    assert!(reports.recv_timeout(Duration::from_secs(60)).unwrap().memories);
    std::fs::write(elsewhere.path().join("plan"), "- [ ] Another step\n").unwrap();
    assert!(reports.recv_timeout(Duration::from_secs(60)).unwrap().folders);
}

#[test]
fn a_no_break_space_after_a_key_is_named() {
    for text in ["id: A\ntitle:\u{a0}One\nstatus: todo\n", "title:\u{a0}One\nstatus: todo\n"] {
        let cause = yaml::read_fields(text.as_bytes()).unwrap_err().cause;
        assert!(cause.contains("no-break space"), "{cause}");
    }
}

#[test]
fn an_open_project_notices_that_git_now_tracks_its_state() {
    let sandbox = Sandbox::new(&[]);
    sandbox.git("init --quiet");
    sandbox.run(add("One"));
    sandbox.git("add --all");
    let project = sandbox.project();
    assert_eq!(project.journal().operations().unwrap().len(), 1);
    sandbox.git("add --force .meridian/.state/journal.jsonl");
    assert_eq!(project.journal().operations().unwrap().len(), 0);
}
