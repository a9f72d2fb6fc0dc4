//! Where a task stands in the list.

use super::*;

const COMMENTED: &str =
    "tasks:\n  # one\n  - id: TASK-001\n\n  # two\n  - id: TASK-002\n\n  - id: TASK-003\n\n# end\nlast: 1\n";

#[test]
fn a_moved_entry_takes_its_comment_along() {
    let sandbox = Sandbox::new(&[(BACKLOG, COMMENTED)]);
    sandbox.run(reorder("2", Side::Before, "1"));
    assert_eq!(
        sandbox.read(BACKLOG),
        "tasks:\n  # two\n  - id: TASK-002\n\n  # one\n  - id: TASK-001\n\n  - id: TASK-003\n\n# end\nlast: 1\n"
    );
    sandbox.run(reorder("2", Side::After, "3"));
    assert_eq!(
        sandbox.read(BACKLOG),
        "tasks:\n  # one\n  - id: TASK-001\n\n  - id: TASK-003\n\n  # two\n  - id: TASK-002\n\n# end\nlast: 1\n"
    );
    assert!(!sandbox.run(reorder("2", Side::After, "3")).changed);
    assert!(sandbox.refuse(reorder("2", Side::After, "2")).cause.contains("itself"));
}

#[test]
fn an_archived_entry_leaves_its_comment_and_returns_to_it() {
    let sandbox = Sandbox::new(&[(BACKLOG, COMMENTED)]);
    sandbox.run(Request::ArchiveTasks(typed("2")));
    assert_eq!(sandbox.read(BACKLOG), COMMENTED.replace("  - id: TASK-002\n", ""));
    assert_eq!(sandbox.read(TASK_ARCHIVE), "tasks:\n  - id: TASK-002\n");
    sandbox.run(Request::RestoreTasks(typed("2")));
    assert_eq!(sandbox.read(BACKLOG), COMMENTED);
}

#[test]
fn archive_and_restore_carry_the_folders() {
    let sandbox = demo();
    let before = sandbox.content();
    let report = sandbox.run(Request::ArchiveTasks(typed("17 1 3")));
    assert_eq!(report.warnings, ["TASK-017 was open, and no longer holds up TASK-018"]);
    assert_eq!(sandbox.task("17").folder.unwrap(), "tasks/archive/TASK-017");
    assert!(!sandbox.path("tasks/TASK-017").exists());
    assert!(sandbox.refuse(Request::ArchiveTasks(typed("17"))).cause.contains("archived already"));
    assert!(sandbox.refuse(Request::RestoreTasks(typed("17 18"))).cause.contains("TASK-018 is not archived"));
    sandbox.run(Request::RestoreTasks(typed("1 3 17")));
    sandbox.assert_content(&before);
}

#[test]
fn an_entry_takes_the_style_of_the_list_it_joins() {
    let sandbox = Sandbox::new(&[
        (BACKLOG, "tasks:\r\n- id: TASK-002\r\n"),
        (TASK_ARCHIVE, "tasks:\n    - id: TASK-001\n      notes: |\n        kept\n"),
    ]);
    sandbox.run(Request::RestoreTasks(typed("1")));
    assert_eq!(sandbox.read(BACKLOG), "tasks:\r\n- id: TASK-002\r\n- id: TASK-001\r\n  notes: |\r\n    kept\r\n");
}

#[test]
fn a_folder_in_the_way_is_not_overwritten() {
    let sandbox = demo();
    sandbox.write("tasks/archive/TASK-017/notes.md", "older");
    assert!(sandbox.refuse(Request::ArchiveTasks(typed("17"))).cause.contains("cannot move"));
}

#[test]
fn a_folder_that_another_task_shares_stays() {
    let backlog = "tasks:\n- id: TASK-001\n- id: TASK-002\n  path: .meridian/tasks/TASK-001/\n";
    let sandbox = Sandbox::new(&[(BACKLOG, backlog), (&task_file(1, "-plan.md"), "Plan")]);
    sandbox.run(Request::ArchiveTasks(typed("2")));
    assert_eq!(sandbox.task("1").folder.unwrap(), "tasks/TASK-001");
    sandbox.run(UNDO);
    sandbox.run(Request::ArchiveTasks(typed("1 2")));
    assert_eq!(sandbox.task("1").folder.unwrap(), "tasks/archive/TASK-001");
    sandbox.run(Request::RestoreTasks(typed("1 2")));
    assert_eq!(sandbox.read(&task_file(1, "-plan.md")), "Plan");
}

#[test]
fn a_comment_indented_like_a_key_stays_at_the_top() {
    let sandbox = Sandbox::new(&[(BACKLOG, "tasks:\n  # top\n- id: TASK-001\n- id: TASK-002\n")]);
    let before = sandbox.content();
    sandbox.run(reorder("1", Side::After, "2"));
    assert_eq!(sandbox.read(BACKLOG), "tasks:\n  # top\n- id: TASK-002\n- id: TASK-001\n");
    sandbox.run(UNDO);
    sandbox.assert_content(&before);
}
