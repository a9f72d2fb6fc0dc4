//! Undo and redo.

use super::*;

const SKIP: Request = Request::Reverse { direction: Direction::Undo, skip: true };

#[test]
fn a_chain_of_every_operation_goes_back_and_forth() {
    let sandbox = demo();
    let mut states = vec![sandbox.content()];
    for request in [
        add("New !P1 after:17"),
        set_status("17 19 28", Status::Done),
        set_dependencies("28", "18 19"),
        note("28", "Begun"),
        reorder("28", Side::Before, "1"),
        decide("12", PlanAction::Approve),
        decide("12", PlanAction::Unfreeze),
        Request::ArchiveTasks(typed("28 12")),
        Request::RestoreTasks(typed("2 12")),
        remember("New"),
        reword("44", "Newer"),
        merge("44 1"),
        Request::RestoreMemories(typed("12 1")),
    ] {
        assert!(sandbox.run(request).undoable);
        states.push(sandbox.content());
    }
    for _ in 0..2 {
        for state in states.iter().rev().skip(1) {
            sandbox.run(UNDO);
            sandbox.assert_content(state);
        }
        assert_eq!(sandbox.refuse(UNDO).cause, "there is nothing to undo");
        for state in &states[1..] {
            sandbox.run(REDO);
            sandbox.assert_content(state);
        }
        assert_eq!(sandbox.refuse(REDO).cause, "there is nothing to redo");
    }
}

#[test]
fn a_new_change_ends_redo_but_an_agents_does_not() {
    let sandbox = demo();
    sandbox.run(set_status("17", Status::Done));
    assert_eq!(sandbox.run(UNDO).summary, "Undid: Set TASK-017: done");
    sandbox.agent().perform(&set_status("19", Status::Done)).unwrap();
    assert_eq!(sandbox.run(REDO).summary, "Redid: Set TASK-017: done");
    sandbox.run(UNDO);
    sandbox.run(pin("1", true));
    assert_eq!(sandbox.refuse(REDO).cause, "there is nothing to redo");
}

#[test]
fn undo_passes_over_an_agents_changes_to_the_same_files() {
    let sandbox = demo();
    for request in [set_status("17", Status::Done), reword("1", "Mine"), note("17", "Mine"), add("Mine")] {
        sandbox.run(request);
    }
    let expected = demo();
    expected.write(".state/last-task-number", "28");
    for request in [set_status("18", Status::Cancelled), reword("2", "Theirs"), note("17", "Theirs"), add("Theirs")] {
        sandbox.agent().perform(&request).unwrap();
        expected.agent().perform(&request).unwrap();
    }
    assert!(sandbox.agent().perform(&UNDO).unwrap_err().cause.contains("for a person"));
    for _ in 0..4 {
        sandbox.run(UNDO);
    }
    sandbox.assert_content(&expected.content());
    assert_eq!(sandbox.refuse(UNDO).cause, "there is nothing to undo");
}

#[test]
fn a_changed_entry_blocks_undo_until_it_is_skipped() {
    let sandbox = demo();
    sandbox.run(set_status("19", Status::Blocked));
    sandbox.run(set_status("17 21", Status::Done));
    sandbox.replace(BACKLOG, "Rate-limit", "Throttle");
    let error = sandbox.refuse(UNDO);
    assert_eq!(error.kind, ErrorKind::StepBlocked);
    assert!(error.cause.ends_with("TASK-017 has changed since"), "{error}");
    assert!(sandbox.run(SKIP).summary.starts_with("Skipped"));
    sandbox.run(UNDO);
    assert_eq!(["17", "21", "19"].map(|id| sandbox.task(id).status), [Status::Done, Status::Done, Status::Todo]);
}

#[test]
fn work_on_the_brief_does_not_block_undoing_a_status() {
    let sandbox = Sandbox::fixture("faults/stale-brief");
    let brief = task_file(2, ".yaml");
    sandbox.run(set_priority("2", Priority::P0));
    sandbox.replace(&brief, "any part of a surname", "a name");
    sandbox.run(UNDO);
    assert!(sandbox.read(&brief).ends_with("priority: P2\nobjective: Find books from a name.\n"));
    sandbox.replace(&brief, "P2", "P3");
    assert!(sandbox.refuse(REDO).cause.ends_with("TASK-002.yaml has changed since"));
}

#[test]
fn undo_follows_a_file_whose_line_endings_git_converted() {
    let sandbox = Sandbox::fixture("dialects/earlier-port");
    let crlf = |file| sandbox.read(file).replace('\n', "\r\n");
    let expected = [BACKLOG, MEMORY].map(crlf);
    sandbox.run(set_status("2", Status::Done));
    sandbox.run(pin("1", true));
    sandbox.write(BACKLOG, crlf(BACKLOG));
    sandbox.write(MEMORY, crlf(MEMORY));
    sandbox.run(UNDO);
    sandbox.run(UNDO);
    assert_eq!([BACKLOG, MEMORY].map(|file| sandbox.read(file)), expected);
}

#[test]
fn undo_spares_what_others_built_on_a_new_task() {
    for (theirs, cause) in [
        (set_dependencies("27", "28"), "TASK-027 now waits for it"),
        (note("28", "Begun"), "TASK-028-context.md has changed since"),
    ] {
        let sandbox = demo();
        sandbox.run(add("New"));
        sandbox.agent().perform(&theirs).unwrap();
        assert!(sandbox.refuse(UNDO).cause.ends_with(cause));
    }
}

#[test]
fn undo_never_closes_a_cycle() {
    let sandbox = demo();
    sandbox.run(set_dependencies("18", ""));
    sandbox.agent().perform(&set_dependencies("17", "18")).unwrap();
    assert!(sandbox.refuse(UNDO).cause.contains("cycle: TASK-017 → TASK-018 → TASK-017"));
}

#[test]
fn undoing_a_new_memory_archives_it() {
    let sandbox = demo();
    sandbox.run(remember("Second thoughts"));
    sandbox.run(UNDO);
    assert_eq!(sandbox.memory("44").archive_record().unwrap().reason.as_deref().unwrap(), "undo");
}

#[test]
fn undo_does_not_bring_back_an_older_version_of_a_memory() {
    let sandbox = demo();
    sandbox.run(archive_memories("1"));
    for request in [Request::RestoreMemories(typed("1")), reword("1", "Later"), archive_memories("1")] {
        sandbox.agent().perform(&request).unwrap();
    }
    assert!(sandbox.refuse(UNDO).cause.ends_with("mem-0001 has changed since"));
}

#[test]
fn a_missing_final_newline_outlasts_the_last_line() {
    let one = r#"{"id":"mem-0001"}"#;
    let two = r#"{"id":"mem-0002"}"#;
    for text in [
        two.to_owned(),
        format!("{one}\n\n{two}"),
        format!("{one}\r\n{two}"),
        format!("{two}\r\n{one}"),
        format!("\u{feff}{two}"),
    ] {
        let sandbox = Sandbox::new(&[(MEMORY, &text)]);
        sandbox.run(archive_memories("2"));
        sandbox.run(UNDO);
        assert_eq!(sandbox.read(MEMORY), text);
    }
}
