//! Adding, editing and archiving tasks.

use super::*;

fn add_of_type(kind: &str) -> Request {
    Request::AddTask { task: NewTask { kind: Some(kind.into()), ..NewTask::titled("Sweep") }, force: false }
}

#[test]
fn a_new_task_goes_at_the_end_of_the_list_not_of_the_file() {
    let sandbox = Sandbox::fixture("dialects/phases");
    let before = sandbox.read(BACKLOG);
    assert_eq!(sandbox.run(add("Print labels !P1 after:5")).subjects, ["TASK-006"]);
    let entry = "\n  - id: TASK-006\n    title: \"Print labels\"\n    priority: P1\n    status: todo\n    \
                 path: \".meridian/tasks/TASK-006/\"\n    dependencies: [TASK-005]\n";
    assert_eq!(sandbox.read(BACKLOG), before.replace("\n# Phases group", &format!("{entry}\n# Phases group")));
}

#[test]
fn any_empty_backlog_takes_a_first_task() {
    for (empty, head) in [
        ("", "tasks:\n"),
        ("# Soon\n", "# Soon\ntasks:\n"),
        ("tasks: [] # none\n", "tasks: # none\n"),
        ("tasks:\n    # None yet\n", "tasks:\n    # None yet\n"),
        ("tasks:", "tasks:\n"),
        ("project: x\r\n", "project: x\r\ntasks:\r\n"),
    ] {
        let sandbox = Sandbox::new(&[(BACKLOG, empty)]);
        sandbox.run(add("First"));
        assert!(sandbox.read(BACKLOG).starts_with(&format!("{head}  - id: TASK-001")), "{empty:?}");
        sandbox.run(UNDO);
        assert_eq!(sandbox.read(BACKLOG), empty);
    }
}

#[test]
fn each_type_has_a_built_in_template() {
    let sandbox = Sandbox::new(&[]);
    for (kind, number) in ["feature", "bugfix", "refactor", "spike"].into_iter().zip(1..) {
        let id = sandbox.run(add(&format!("Fix: it #{number} type:{kind} !P2"))).subjects[0].to_string();
        let brief = sandbox.project().task_files(&sandbox.task(&id)).brief.unwrap();
        let values = ["id", "title", "type", "priority"].map(|key| brief[key].as_str().unwrap());
        assert_eq!(values, [&id, &format!("Fix: it #{number}"), kind, "P2"]);
        assert_eq!(brief.contains_key("root_cause"), kind == "bugfix");
    }
}

#[test]
fn any_type_is_accepted_and_keeps_its_first_spelling() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(add_of_type("Chore"));
    sandbox.run(add_of_type("chore"));
    assert_eq!(["1", "2"].map(|id| sandbox.task(id).kind.clone().unwrap()), ["Chore", "Chore"]);
}

#[test]
fn the_projects_template_wins_and_loses_its_examples() {
    let sandbox = Sandbox::fixture("dialects/earlier-port");
    sandbox.write("tasks/templates/chore/TASK-000.yaml", "id: TASK-###\nchecklist: []\n");
    sandbox.run(add("Renew !P1"));
    assert!(
        sandbox
            .read(&task_file(3, ".yaml"))
            .starts_with("id: TASK-003\ntitle: \"Renew\"\nstatus: todo\npriority: P1\n\nobjective: >")
    );
    assert_eq!(sandbox.read(&task_file(3, "-context.md")), "# Log for TASK-003\n");
    sandbox.run(add_of_type("chore"));
    assert_eq!(sandbox.read(&task_file(4, ".yaml")), "id: TASK-004\nchecklist: []\n");
}

#[test]
fn ids_are_never_given_out_twice() {
    let sandbox = Sandbox::fixture("dialects/suffixed-ids");
    assert_eq!(sandbox.run(add("Past the archive")).subjects, ["TASK-031"]);
    sandbox.run(UNDO);
    assert_eq!(sandbox.run(add("Past the undone one")).subjects, ["TASK-032"]);
    sandbox.write(&task_file(40, "-plan.md"), "");
    sandbox.replace(BACKLOG, "[TASK-023]", "[TASK-041]");
    assert_eq!(sandbox.run(add("Past a folder and an awaited id")).subjects, ["TASK-042"]);
}

#[test]
fn any_title_reads_back_as_typed() {
    let sandbox = Sandbox::new(&[(
        BACKLOG,
        "tasks:\n- id: TASK-001\n  title: Plain\n- id: TASK-002\n  title: 'Single'\n- {id: TASK-003, title: Flow}\n",
    )]);
    for title in ["Fix: it", "it's #1", "a, b]", "null", "1.10", "\"x\" \\n", "日本語 🎉", "Plain again"] {
        sandbox.run(set_title("1 3", title));
        assert_eq!([sandbox.task("1").title.clone(), sandbox.task("3").title.clone()], [title; 2]);
        sandbox.run(set_title("2", title));
        assert_eq!(sandbox.task("2").title, title);
        sandbox.run(UNDO);
        sandbox.run(UNDO);
    }
    sandbox.run(set_title("2", "Odd \u{ffff}\x1b"));
    assert_eq!(sandbox.task("2").title, "Odd \u{fffd}\u{fffd}");
    sandbox.run(set_title("1", "No"));
    assert!(sandbox.read(BACKLOG).contains("title: \"No\"\n"));
    assert!(sandbox.refuse(set_title("1", " ")).cause.contains("empty"));
    assert!(sandbox.refuse(set_title("1", &"x".repeat(501))).cause.contains("limit is 500"));
}

#[test]
fn a_change_is_mirrored_where_the_brief_has_the_field() {
    let sandbox = Sandbox::fixture("faults/stale-brief");
    let file = task_file(2, ".yaml");
    sandbox.write(&file, "Status: 'todo' # mine\npriority: P2\nsteps:\n  - status: todo\n");
    for request in [set_status("2", Status::Done), set_priority("2", Priority::Unset), set_title("2", "New")] {
        sandbox.run(request);
    }
    assert_eq!(sandbox.read(&file), "Status: 'done' # mine\npriority: null\nsteps:\n  - status: todo\n");
    assert_eq!(sandbox.task("2").priority, Priority::Unset);
}

#[test]
fn a_broken_brief_earns_a_warning_and_stays() {
    let sandbox = demo();
    sandbox.write(&task_file(18, ".yaml"), "status: todo\ntitle: a: b\n");
    assert!(sandbox.run(set_status("18", Status::Done)).warnings[0].contains("TASK-018.yaml"));
    assert_eq!(sandbox.task("18").status, Status::Done);
    assert_eq!(sandbox.read(&task_file(18, ".yaml")), "status: todo\ntitle: a: b\n");
}

#[test]
fn a_value_that_means_the_same_is_no_change() {
    let sandbox = Sandbox::fixture("dialects/phases");
    let before = sandbox.content();
    assert!(!sandbox.run(set_status("1 2", Status::Done)).changed);
    sandbox.assert_content(&before);
}

#[test]
fn one_bad_id_stops_a_whole_bulk_change() {
    let sandbox = demo();
    assert_eq!(sandbox.refuse(set_status("17 99", Status::Done)).cause, "there is no task 99");
    assert_eq!(sandbox.refuse(set_status("17 2", Status::Done)).cause, "TASK-002 is archived");
}

#[test]
fn an_edit_that_an_alias_would_spread_is_refused() {
    let sandbox =
        Sandbox::new(&[(BACKLOG, "tasks:\n- &base\n  id: TASK-001\n  status: todo\n- <<: *base\n  id: TASK-002\n")]);
    assert!(sandbox.refuse(set_status("1", Status::Done)).hint.unwrap().to_string().contains("anchor"));
}

#[test]
fn a_note_is_appended_in_the_logs_own_line_ending() {
    let sandbox = Sandbox::fixture("dialects/windows");
    sandbox.write(&task_file(2, "-context.md"), "# Log\r\nOpen end");
    sandbox.run(note("2", "One\nTwo"));
    assert_eq!(
        sandbox.read(&task_file(2, "-context.md")),
        "# Log\r\nOpen end\r\n\r\n## 2026-03-12T16:42:00Z\r\nOne\r\nTwo\r\n"
    );
    sandbox.run(note("1", "First"));
    assert_eq!(sandbox.read(&task_file(1, "-context.md")), "# Log for TASK-001\n\n## 2026-03-12T16:42:00Z\nFirst\n");
}

#[test]
fn an_id_never_becomes_a_path_outside_the_project() {
    let sandbox = Sandbox::new(&[(BACKLOG, "tasks:\n- id: ../../out\n  path: ../../\n")]);
    assert!(sandbox.refuse(note("../../out", "Hello")).cause.contains("cannot name a folder"));
}

#[test]
fn a_folder_without_an_entry_shows_and_gets_one_when_changed() {
    let sandbox = Sandbox::fixture("faults/folder-without-entry");
    let task = sandbox.task("2");
    assert_eq!(
        (task.place, task.title.as_str(), task.status.clone()),
        (Place::FolderOnly, "Search by author", Status::InProgress)
    );
    sandbox.run(set_status("2", Status::Done));
    let task = sandbox.task("2");
    assert_eq!((task.place, task.priority.clone(), task.status.clone()), (Place::Backlog, Priority::P2, Status::Done));
    assert_eq!(sandbox.faults(), []);
}
