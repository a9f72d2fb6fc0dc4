//! Text that is edited outside and then taken in.

use std::fs;

use super::*;
use crate::model::id::MemoryId;

fn save(draft: &Draft, overwrite: bool) -> Request {
    Request::SaveDraft { draft: draft.clone(), overwrite }
}

/// A draft of a five-line plan, in which the person has changed the first line.
fn edited_plan(sandbox: &Sandbox) -> Draft {
    sandbox.write(&task_file(27, "-plan.md"), "a\nb\nc\nd\ne\n");
    let draft = sandbox.project().open_draft(Document::plan(&sandbox.task("27")).unwrap()).unwrap();
    assert!(!draft.is_edited());
    fs::write(&draft.path, "mine\nb\nc\nd\ne\n").unwrap();
    draft
}

#[test]
fn a_change_made_meanwhile_is_merged_and_outlasts_undo() {
    let sandbox = demo();
    let file = task_file(27, "-plan.md");
    let draft = edited_plan(&sandbox);
    sandbox.replace(&file, "e", "theirs");
    assert!(sandbox.run(save(&draft, false)).summary.contains("merged"));
    assert_eq!(sandbox.read(&file), "mine\nb\nc\nd\ntheirs\n");
    assert!(!draft.path.exists());
    sandbox.run(UNDO);
    assert_eq!(sandbox.read(&file), "a\nb\nc\nd\ntheirs\n");
}

#[test]
fn a_conflict_keeps_both_texts_until_the_person_chooses() {
    let sandbox = demo();
    let file = task_file(27, "-plan.md");
    let draft = edited_plan(&sandbox);
    sandbox.replace(&file, "a", "theirs");
    assert_eq!(sandbox.refuse(save(&draft, false)).kind, ErrorKind::ChangedMeanwhile);
    let draft = sandbox.project().reopen_with_conflicts(&draft).unwrap();
    let text = draft.text().unwrap();
    assert!(text.starts_with("<<<<<<< yours\nmine\n") && text.contains("=======\ntheirs\n"), "{text}");
    fs::write(&draft.path, "both\n").unwrap();
    sandbox.run(save(&draft, false));
    assert_eq!(sandbox.read(&file), "both\n");
}

#[test]
fn overwriting_drops_the_other_change() {
    let sandbox = demo();
    let file = task_file(27, "-plan.md");
    let draft = edited_plan(&sandbox);
    sandbox.write(&file, "theirs\n");
    sandbox.run(save(&draft, true));
    assert_eq!(sandbox.read(&file), "mine\nb\nc\nd\ne\n");
}

#[test]
fn a_memory_draft_changes_the_summary_and_must_be_utf8() {
    let sandbox = demo();
    let draft = sandbox.project().open_draft(Document::Memory(MemoryId::new("mem-0002"))).unwrap();
    sandbox.agent().perform(&pin("2", true)).unwrap();
    fs::write(&draft.path, b"Caf\xe9\n").unwrap();
    assert!(sandbox.refuse(save(&draft, false)).cause.contains("not UTF-8"));
    fs::write(&draft.path, "\u{feff}Café\r\n").unwrap();
    sandbox.run(save(&draft, false));
    let memory = sandbox.memory("2");
    assert_eq!((memory.summary.as_str(), memory.pinned), ("Café", true));
}

#[test]
fn a_brief_that_no_longer_parses_is_saved_with_a_warning() {
    let sandbox = demo();
    let draft = sandbox.project().open_draft(Document::brief(&sandbox.task("18")).unwrap()).unwrap();
    fs::write(&draft.path, "id: TASK-018\ntitle: a: b\n").unwrap();
    assert!(sandbox.run(save(&draft, false)).warnings[0].contains("TASK-018.yaml:2: not valid YAML"));
}

#[test]
fn a_frozen_plan_offers_only_its_proposal() {
    let sandbox = demo();
    assert!(Document::plan(&sandbox.task("14")).unwrap_err().cause.contains("frozen"));
    assert_eq!(Document::plan(&sandbox.task("12")).unwrap().name(), "TASK-012-plan.proposed.md");
}
