//! Tasks that wait for others.

use super::*;

#[test]
fn a_cycle_is_refused_with_its_path() {
    let sandbox = demo();
    let cause = sandbox.refuse(set_dependencies("17", "25")).cause;
    assert_eq!(cause, "that would make a cycle: TASK-017 → TASK-025 → TASK-018 → TASK-017");
    assert!(sandbox.refuse(set_dependencies("17", "17")).cause.ends_with(": TASK-017 → TASK-017"));
    assert_eq!(sandbox.refuse(set_dependencies("17", "99")).cause, "there is no task 99");
}

#[test]
fn faulty_dependencies_can_be_removed() {
    for (name, id, left) in [("cycle", "1", ""), ("missing-dependency", "2", "1")] {
        let sandbox = Sandbox::fixture(&format!("faults/{name}"));
        sandbox.run(set_dependencies(id, left));
        assert_eq!(sandbox.faults(), [], "{name}");
    }
}

#[test]
fn starting_early_names_what_is_open_unless_forced() {
    let sandbox = demo();
    let error = sandbox.refuse(set_status("18", Status::InProgress));
    assert_eq!(error.kind, ErrorKind::OpenDependencies);
    assert_eq!(error.cause, "TASK-018 waits for TASK-017 (Rate-limit the login endpoint)");
    let task = NewTask { status: Status::InProgress, ..NewTask::parse("New after:17").unwrap() };
    assert_eq!(sandbox.refuse(Request::AddTask { task, force: false }).kind, ErrorKind::OpenDependencies);
    assert_eq!(sandbox.refuse(set_status("9 17", Status::InProgress)).kind, ErrorKind::OpenDependencies);

    let edit = TaskEdit { status: Some(Status::InProgress), ..TaskEdit::default() };
    sandbox.run(Request::EditTasks { ids: typed("18"), edit, force: true });
    assert_eq!(sandbox.task("18").status, Status::InProgress);
}

#[test]
fn a_missing_dependency_holds_a_task_up() {
    let cause = Sandbox::fixture("faults/missing-dependency").refuse(set_status("2", Status::InProgress)).cause;
    assert_eq!(cause, "TASK-002 waits for TASK-009 (no such task)");
}

#[test]
fn the_key_is_the_entrys_else_the_files_else_depends_on() {
    for (second, third, expected) in [
        ("", "", "  depends_on: [TASK-001]\n"),
        ("  dependencies: []\n", "", "  dependencies: [TASK-001]\n"),
        ("  Blocked_By: []\n", "", "  Blocked_By: [TASK-001]\n"),
        ("  dependencies: []\n", "  dependsOn:\n", "  dependsOn: [TASK-001]\n"),
        ("", "  blocked_by:\n  - 'TASK-002'\n", "  blocked_by:\n  - 'TASK-001'\n"),
        ("", "  depends_on: none\n", "  depends_on: [TASK-001]\n"),
    ] {
        let text = |third: &str| format!("tasks:\n- id: TASK-001\n- id: TASK-002\n{second}- id: TASK-003\n{third}");
        let sandbox = Sandbox::new(&[(BACKLOG, &text(third))]);
        sandbox.run(set_dependencies("3", "1"));
        assert_eq!(sandbox.read(BACKLOG), text(expected));
    }
}

#[test]
fn a_dependency_leaves_every_key_and_the_brief() {
    let backlog = "tasks:\n- id: TASK-001\n- id: TASK-002\n- id: TASK-003\n  depends_on: [task-001, TASK-002]\n  blocked_by: [TASK-002]\n";
    let brief = task_file(3, ".yaml");
    let sandbox = Sandbox::new(&[(BACKLOG, backlog), (&brief, "dependencies: [TASK-001, TASK-002]\n")]);
    sandbox.run(set_dependencies("3", "1"));
    assert!(sandbox.read(BACKLOG).ends_with("depends_on: [task-001]\n  blocked_by: []\n"));
    assert_eq!(sandbox.read(&brief), "dependencies: [TASK-001]\n");
}
