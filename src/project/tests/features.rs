//! Parents and subtasks: what is refused, and that archive, undo and repair keep the tree whole.

use super::*;
use crate::model::plan::review_fingerprint;

const BACKLOG: &str = "task-backlog.yaml";

/// TASK-001 has TASK-002 and TASK-003, and that has TASK-004.
fn tree() -> Sandbox {
    let files = Sandbox::new(&[]);
    for line in ["Login", "Form parent:1", "Schema parent:1", "Index parent:3"] {
        files.run(add(line));
    }
    files
}

fn set_parent(ids: &str, parent: Option<&str>) -> Request {
    edit(ids, TaskEdit { parent: Some(parent.map(str::to_owned)), ..TaskEdit::default() })
}

#[test]
fn a_parent_closes_only_with_or_after_its_subtasks_and_never_by_itself() {
    let files = tree();
    for status in [Status::Done, Status::Cancelled] {
        let error = files.refuse(set_status("1 2", status));
        assert!(error.cause.ends_with("TASK-003, TASK-004") && error.hint.is_some(), "{error}");
    }
    let report = files.run(set_status("3 4 2", Status::Done));
    assert!(report.warnings.iter().any(|warning| warning.starts_with("TASK-001")), "{report:?}");
    assert_eq!(files.task("1").status, Status::Todo);
    files.run(set_status("1", Status::Done));
}

#[test]
fn cycles_through_parents_and_dependencies_are_refused() {
    let files = tree();
    files.run(add("Other"));
    files.run(add("Part parent:5"));
    files.run(set_dependencies("1", "6"));
    for request in [
        set_parent("1", Some("4")),
        set_parent("6", Some("2")),
        set_dependencies("4", "1"),
        set_dependencies("3", "4"),
        set_dependencies("5", "2"),
        add("Late parent:3 after:1"),
    ] {
        assert!(files.refuse(request).cause.contains("cycle"));
    }
}

#[test]
fn doctor_names_a_broken_tree_which_hides_no_task() {
    let files = Sandbox::new(&[(
        BACKLOG,
        "tasks:
  - {id: TASK-001, title: A, parent: TASK-002}
  - {id: TASK-002, title: B, parent: 1}
  - {id: TASK-003, title: C, parent: TASK-006}
  - {id: TASK-004, title: D}
  - {id: TASK-005, title: E, parent: 4, depends_on: [4]}
",
    )]);
    let mut faults = files.faults();
    faults.retain(|(_, place, _)| place.starts_with(BACKLOG));
    let at = |kind, line| (kind, format!("{BACKLOG}:{line}"), false);
    assert_eq!(faults, [at(FaultKind::Cycle, 2), at(FaultKind::MissingDependency, 4), at(FaultKind::Cycle, 5)]);
    let tasks = files.project().tasks();
    assert_eq!(tasks.backlog().tree.nest(&[0, 1, 2, 3, 4]).len(), 5);
    assert_eq!(files.run(add("New")).task().unwrap().as_str(), "TASK-007");
    files.run(set_parent("1 3", None));
    files.run(set_dependencies("5", ""));
    assert!(files.faults().iter().all(|(_, place, _)| !place.starts_with(BACKLOG)));
}

#[test]
fn a_feature_goes_to_the_archive_and_comes_back_with_its_subtasks() {
    let files = tree();
    files.run(Request::ArchiveTasks(typed("2")));
    let before = files.read(BACKLOG);
    files.run(Request::ArchiveTasks(typed("1")));
    assert!(files.task_ids().is_empty());
    files.run(Request::RestoreTasks(typed("1")));
    assert_eq!(files.read(BACKLOG), before);
    files.run(UNDO);
    files.run(Request::RestoreTasks(typed("4")));
    assert_eq!(files.task_ids(), ["TASK-001", "TASK-003", "TASK-004"]);
}

#[test]
fn a_repair_restores_the_parent_of_an_open_task() {
    let files = tree();
    files.run(Request::ArchiveTasks(typed("3")));
    files.append(BACKLOG, "  - {id: TASK-005, title: From a merge, parent: TASK-003}\n");
    assert!(files.faults().iter().any(|(kind, _, is_fixable)| *kind == FaultKind::Merge && *is_fixable));
    files.run(Request::Repair);
    assert_eq!(files.task_ids().len(), 5);
}

#[test]
fn undo_stops_where_others_have_built_on_the_tree() {
    let files = tree();
    files.agent().perform(&add("Deeper parent:4")).unwrap();
    assert_eq!(files.refuse(UNDO).kind, ErrorKind::StepBlocked);

    let files = tree();
    files.run(set_parent("3", None));
    files.agent().perform(&set_parent("1", Some("4"))).unwrap();
    assert_eq!(files.refuse(UNDO).kind, ErrorKind::StepBlocked);

    let files = tree();
    files.run(Request::ArchiveTasks(typed("4")));
    files.agent().perform(&Request::ArchiveTasks(typed("3"))).unwrap();
    assert_eq!(files.refuse(UNDO).kind, ErrorKind::StepBlocked);
}

#[test]
fn an_approval_is_refused_once_the_subtasks_are_not_those_that_were_shown() {
    let files = tree();
    for id in ["1", "2"] {
        files.write(&format!("tasks/TASK-00{id}/TASK-00{id}-plan.md"), "- [ ] Do it\n");
    }
    let approve_as_shown = |id: &str| {
        let project = files.project();
        let shown = review_fingerprint(project.tasks().backlog(), id, &project.plan(&files.task(id)));
        Request::DecidePlan { id: id.into(), action: PlanAction::Approve, note: None, shown: Some(shown) }
    };
    for (id, change) in [("1", add("Unseen parent:3")), ("1", set_title("4", "Drop")), ("2", add("First parent:2"))] {
        let approval = approve_as_shown(id);
        files.run(change);
        assert_eq!(files.refuse(approval).kind, crate::error::ErrorKind::ChangedMeanwhile);
    }
    let approval = approve_as_shown("1");
    files.run(set_status("4", Status::Done));
    files.run(reorder("3", Side::Before, "2"));
    files.run(approval);
}

#[test]
fn a_tag_is_the_same_with_its_mark() {
    let files = Sandbox::new(&[(BACKLOG, "tasks:\n  - {id: TASK-001, title: A, tags: ['#old', '#ui', c#]}\n")]);
    let tags = ListEdit { set: None, add: vec!["#a #b, ui".to_owned()], remove: words("old") };
    files.run(edit("1", TaskEdit { tags, ..TaskEdit::default() }));
    assert_eq!(files.task("1").tags, ["#ui", "c#", "a", "b"]);
}

#[test]
fn a_parent_key_that_means_something_else_is_no_fault_and_stays_in_sight() {
    let entries = "tasks:
  - {id: TASK-001, title: A, parent: Auth epic}
  - {id: TASK-002, title: B, parent: PROJ-1}
  - {id: TASK-003, title: C, parent: [web, api]}
";
    let files = Sandbox::new(&[(BACKLOG, entries)]);
    assert!(files.project().doctor().iter().all(|fault| !fault.counts()));
    assert_eq!(files.task("3").other_fields().map(|(key, _)| key).collect::<Vec<_>>(), ["parent"]);
}

#[test]
fn archiving_a_finished_task_names_the_open_ones_that_go_with_it() {
    let files = tree();
    files.run(set_status("3 4", Status::Done));
    files.run(add("Late parent:3"));
    let report = files.run(Request::ArchiveTasks(typed("3")));
    assert_eq!(report.warnings, ["still open, and archived too: TASK-005"]);
}
