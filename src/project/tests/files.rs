//! Modes and symbolic links. A mode is honoured even for root, so these hold for any user.

use std::fs;
use std::fs::Permissions;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

fn set_mode(sandbox: &Sandbox, file: &str, mode: u32) {
    fs::set_permissions(sandbox.path(file), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_files_mode_survives() {
    let sandbox = demo();
    set_mode(&sandbox, BACKLOG, 0o640);
    sandbox.run(set_status("17", Status::Done));
    assert_eq!(fs::metadata(sandbox.path(BACKLOG)).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_read_only_file_stops_the_whole_change() {
    for (file, request) in [
        (BACKLOG, Request::ArchiveTasks(typed("17"))),
        (BACKLOG, add("New")),
        (MEMORY, reword("1", "New")),
        (MEMORY, Request::RestoreMemories(typed("12"))),
        (MEMORY, Request::PurgeMemories(typed("11"))),
        (MEMORY_ARCHIVE, archive_memories("1")),
        (&task_file(12, "-plan.proposed.md"), decide("12", PlanAction::Approve)),
    ] {
        let sandbox = demo();
        set_mode(&sandbox, file, 0o444);
        assert!(sandbox.refuse(request).hint.unwrap().to_string().contains("permissions"), "{file}");
        assert_eq!(sandbox.task_ids().len(), 25, "{file}");
    }
}

#[test]
fn an_unwritable_audit_log_is_only_a_warning() {
    let sandbox = demo();
    set_mode(&sandbox, AUDIT, 0o444);
    assert!(sandbox.run(set_status("17", Status::Done)).warnings[0].contains("not in the audit log"));
    assert_eq!(sandbox.task("17").status, Status::Done);
}

#[test]
fn a_link_is_written_through_but_not_out_of_the_project() {
    let sandbox = demo();
    let elsewhere = Sandbox::new(&[]);
    for (file, target) in [(BACKLOG, sandbox.root().join("backlog.yaml")), (MEMORY, elsewhere.path(MEMORY))] {
        fs::rename(sandbox.path(file), &target).unwrap();
        symlink(&target, sandbox.path(file)).unwrap();
    }
    sandbox.run(set_status("17", Status::Done));
    assert!(sandbox.path(BACKLOG).is_symlink());
    assert_eq!(sandbox.task("17").status, Status::Done);
    assert!(sandbox.refuse(remember("New")).cause.contains("leads outside the project"));
}

#[test]
fn nothing_is_read_through_a_link_that_leaves_the_project_or_is_broken() {
    let elsewhere = demo();
    for file in [BACKLOG, MEMORY, "CODE_GUIDE.md", "relevant-docs.md", &task_file(17, "-plan.md")] {
        for (end, cause) in [
            (elsewhere.path(BACKLOG), "leads outside the project"),
            ("git".into(), "leads into git's own folder"),
            ("nowhere".into(), "is a broken link to nowhere"),
        ] {
            let sandbox = demo();
            sandbox.write("../.git/config", "[core]");
            let end = if end.ends_with("git") { sandbox.root().join(".git/config") } else { end };
            fs::remove_file(sandbox.path(file)).ok();
            symlink(end, sandbox.path(file)).unwrap();
            assert!(sandbox.project().files().read(file).is_err(), "{file}");
            let faults = sandbox.project().doctor();
            assert!(
                faults.iter().any(|fault| fault.file.ends_with(file) && fault.message.contains(cause)),
                "{faults:?}"
            );
        }
    }
}

#[test]
fn a_linked_log_lock_or_folder_leads_nowhere_outside() {
    let sandbox = demo();
    let elsewhere = demo();
    let before = elsewhere.all_files();
    fs::create_dir_all(sandbox.path(".state")).unwrap();
    fs::remove_file(sandbox.path(AUDIT)).unwrap();
    fs::remove_dir_all(sandbox.path("tasks/TASK-017")).unwrap();
    for (file, end) in [(AUDIT, AUDIT), ("tasks/TASK-017", "tasks/TASK-017"), (".state/lock", "made-by-locking")] {
        symlink(elsewhere.path(end), sandbox.path(file)).unwrap();
    }
    let project = sandbox.project();
    assert!(project.audit_log().read(&mut Default::default(), 1000).unwrap_err().cause.contains("leads outside"));
    assert_eq!(project.task_files(&sandbox.task("17")).brief_text, "");
    assert!(project.perform(&add("New")).unwrap().told().contains("not in the audit log"));
    assert!(elsewhere.all_files() == before);
}

#[test]
fn no_relative_link_is_broken_by_archiving_and_a_broken_folder_link_is_a_fault() {
    for (file, end) in [("tasks/TASK-017", "../../real"), (&task_file(17, "-plan.md"), "../../../real")] {
        let sandbox = demo();
        fs::rename(sandbox.path(file), sandbox.root().join("real")).unwrap();
        symlink(end, sandbox.path(file)).unwrap();
        assert!(sandbox.refuse(Request::ArchiveTasks(typed("17"))).cause.contains("relative link"), "{file}");
        fs::rename(sandbox.root().join("real"), sandbox.root().join("moved")).unwrap();
        assert!(sandbox.faults().contains(&(FaultKind::Unreadable, file.to_owned(), false)), "{file}");
    }
}

#[test]
fn what_a_killed_writer_leaves_is_no_task_and_a_repair_clears_it() {
    let sandbox = demo();
    let leftover = "tasks/TASK-017/.meridian-abc123";
    sandbox.write(leftover, "half");
    fs::create_dir(sandbox.path("tasks/TASK-090")).unwrap();
    assert_eq!(sandbox.task_ids().len(), 25);
    sandbox.run(Request::Repair);
    assert!(!sandbox.path(leftover).exists());
}

#[test]
fn the_whole_folder_may_be_a_link() {
    let sandbox = Sandbox::new(&[]);
    let shared = demo();
    fs::remove_dir(sandbox.path("")).unwrap();
    symlink(shared.path(""), sandbox.root().join(FOLDER)).unwrap();
    let before = shared.content();
    sandbox.run(add("New"));
    assert_eq!(shared.task("28").title, "New");
    sandbox.run(UNDO);
    shared.assert_content(&before);
    assert_eq!(shared.task_ids().len(), 25);
}

#[test]
fn a_folder_in_place_of_a_file_is_a_fault_and_hides_nothing_else() {
    let sandbox = Sandbox::fixture("dialects/phases");
    fs::create_dir(sandbox.path(MEMORY)).unwrap();
    assert_eq!(sandbox.faults(), [(FaultKind::Unreadable, MEMORY.to_owned(), false)]);
    assert!(sandbox.refuse(remember("New")).cause.contains("not a regular file"));
    assert_eq!(sandbox.task_ids().len(), 5);
}

#[test]
fn a_repair_that_stops_early_can_be_undone() {
    let sandbox = demo();
    let first = sandbox.read(MEMORY).lines().next().unwrap().to_owned();
    sandbox.append(MEMORY, &format!("{first}\n"));
    sandbox.replace(&task_file(14, ".yaml"), "status: in_progress", "status: todo");
    set_mode(&sandbox, &task_file(14, ".yaml"), 0o444);
    let before = sandbox.read(MEMORY);
    assert!(sandbox.run(Request::Repair).told().contains("stopped early"));
    assert_ne!(sandbox.read(MEMORY), before);
    sandbox.run(UNDO);
    assert_eq!(sandbox.read(MEMORY), before);
}

#[test]
fn settings_that_cannot_be_read_are_a_fault() {
    let sandbox = Sandbox::new(&[("config.yaml/in-the-way", "")]);
    assert!(sandbox.faults().contains(&(FaultKind::Unreadable, "config.yaml".to_owned(), false)));
}
