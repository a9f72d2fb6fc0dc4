//! A plan's way from submission to a decision.

use PlanAction::{Approve, Revert, SendBack, Unfreeze};

use super::*;
use crate::model::plan::{PlanState, Verdict, fingerprint};

/// The demo's task for each state, in the order of [`PlanState::ALL`].
const TASKS: [&str; 7] = ["18", "27", "17", "21", "14", "12", "15"];

fn plan(sandbox: &Sandbox, id: &str) -> Plan {
    sandbox.project().task_files(&sandbox.task(id)).plan
}

#[test]
fn each_decision_from_each_state() {
    let table = [
        (Approve, ["refused", "approved", "approved", "approved", "approved", "approved", "approved"]),
        (
            SendBack,
            [
                "refused",
                "changes_requested",
                "changes_requested",
                "changes_requested",
                "refused",
                "approved",
                "changes_requested",
            ],
        ),
        (Unfreeze, ["refused", "refused", "refused", "refused", "draft", "draft", "draft"]),
        (Revert, ["refused", "refused", "refused", "refused", "approved", "amended", "approved"]),
    ];
    for (action, outcomes) in table {
        let sandbox = demo();
        let before = sandbox.content();
        for ((id, from), expected) in TASKS.into_iter().zip(PlanState::ALL).zip(outcomes) {
            assert_eq!(sandbox.task(id).plan.state, from);
            let report = sandbox.project().perform(&decide(id, action));
            let outcome = if report.is_ok() { sandbox.task(id).plan.state.as_str() } else { "refused" };
            assert_eq!(outcome, expected, "{action:?} from {from:?}");
            if report.is_ok_and(|report| report.changed) {
                for (step, state) in [(UNDO, from.as_str()), (REDO, expected), (UNDO, from.as_str())] {
                    sandbox.run(step);
                    assert_eq!(sandbox.task(id).plan.state.as_str(), state, "{action:?} from {from:?}");
                }
            }
            sandbox.assert_content(&before);
        }
    }
}

#[test]
fn the_log_only_grows_and_says_who_when_how_and_what() {
    let sandbox = demo();
    let file = task_file(17, "-approvals.jsonl");
    let text = sandbox.read(&task_file(17, "-plan.md"));
    let before = sandbox.read(&file);
    sandbox.run(Request::DecidePlan { id: "17".into(), action: SendBack, note: Some("Add tests".into()), shown: None });
    let record = plan(&sandbox, "17").decisions.pop().unwrap();
    assert_eq!([&record.by, &record.via, &record.timestamp], ["person", "cli", "2026-03-12T16:42:00Z"]);
    assert_eq!(
        (record.note.as_deref(), &record.text, record.sha256),
        (Some("Add tests"), &text, fingerprint(text.as_bytes()))
    );
    sandbox.run(UNDO);
    assert_eq!(sandbox.read(&file).strip_prefix(&before).unwrap().lines().count(), 2);
}

#[test]
fn an_approval_covers_only_the_text_that_was_shown() {
    for (id, file) in [("17", task_file(17, "-plan.md")), ("12", task_file(12, "-plan.proposed.md"))] {
        let sandbox = demo();
        let approve = || {
            let shown = Some(fingerprint(plan(&sandbox, id).under_review()));
            Request::DecidePlan { id: id.into(), action: Approve, note: None, shown }
        };
        let stale = approve();
        sandbox.append(&file, "- [ ] Drop the database\n");
        assert_eq!(sandbox.refuse(stale).kind, ErrorKind::ChangedMeanwhile);
        sandbox.run(approve());
        assert_eq!(sandbox.task(id).plan.state, PlanState::Approved);
    }
}

#[test]
fn ticks_do_not_drift_and_outlast_a_revert() {
    let sandbox = demo();
    let file = task_file(18, "-plan.md");
    sandbox.write(&file, "- [ ] one\n- [ ] two\n");
    sandbox.run(decide("18", Approve));
    sandbox.write(&file, "- [x] one  \r\n- [ ] two");
    assert_eq!(sandbox.task("18").plan.state, PlanState::Approved);
    sandbox.write(&file, "- [x] one\n- [ ] three\n");
    let compared = ("- [ ] one\n- [ ] two\n".to_owned(), "- [ ] one\n- [ ] three\n".to_owned());
    assert_eq!(plan(&sandbox, "18").comparison(), Some(compared));
    sandbox.run(decide("18", Revert));
    assert_eq!(sandbox.read(&file), "- [x] one\n- [ ] two\n");
    assert_eq!(plan(&sandbox, "18").decisions.pop().unwrap().text, "- [x] one\n- [ ] three\n");
}

#[test]
fn an_amendment_replaces_the_plan_or_stays_in_the_log() {
    let sandbox = demo();
    let before = plan(&sandbox, "12");
    let proposal = before.proposal.unwrap();
    sandbox.run(decide("12", SendBack));
    let mut rejected = plan(&sandbox, "12");
    let record = rejected.decisions.pop().unwrap();
    assert_eq!((rejected.text, rejected.proposal), (before.text, None));
    assert_eq!((record.decision, &record.bytes()), (Verdict::AmendmentRejected, &proposal));
    sandbox.run(UNDO);
    sandbox.run(decide("12", Approve));
    let accepted = plan(&sandbox, "12");
    assert_eq!((fingerprint(&accepted.text), accepted.proposal), (fingerprint(&proposal), None));
}

#[test]
fn a_deleted_plan_that_was_not_utf8_comes_back_exactly() {
    let sandbox = Sandbox::fixture("dialects/odd-plans");
    let before = sandbox.content();
    sandbox.run(decide("2", Approve));
    std::fs::remove_file(sandbox.path(&task_file(2, "-plan.md"))).unwrap();
    assert_eq!(sandbox.task("2").plan.state, PlanState::Drifted);
    assert!(sandbox.refuse(decide("2", Approve)).cause.contains("emptied"));
    for request in [decide("2", Revert), UNDO, REDO] {
        sandbox.run(request);
    }
    sandbox.assert_content(&before);
}

#[test]
fn a_damaged_log_line_hides_no_decision() {
    let sandbox = demo();
    let file = task_file(19, "-approvals.jsonl");
    sandbox.write(&file, format!("\u{feff}{{\"cut\r\n\r\n{}", sandbox.read(&file).trim_end()));
    assert_eq!(sandbox.task("19").plan.state, PlanState::Approved);
    sandbox.run(decide("19", Unfreeze));
    assert_eq!(sandbox.task("19").plan.state, PlanState::Draft);
    assert_eq!(sandbox.faults()[0], (FaultKind::Unreadable, format!("{file}:1"), false));
}

#[test]
fn an_approval_that_the_first_release_stored_survives_a_formatter() {
    let sandbox = Sandbox::fixture("released/0.1.0");
    let file = task_file(2, "-plan.md");
    std::fs::remove_file(sandbox.path(&task_file(2, "-plan.proposed.md"))).unwrap();
    let text = sandbox.read(&file);
    let formatted = text.replace("- [", "* [").replace('\n', "\r\r").replace(' ', "\u{a0}");
    sandbox.write(&file, &formatted);
    assert_eq!(sandbox.task("2").plan.state, PlanState::Approved);
    let (approved, current) = plan(&sandbox, "2").comparison().unwrap();
    assert_eq!(approved, current);
    sandbox.write(&file, formatted + "More");
    assert_eq!(sandbox.task("2").plan.state, PlanState::Drifted);
}

#[test]
fn replacing_a_word_in_the_plan_and_its_log_alike_is_a_drift() {
    let sandbox = demo();
    sandbox.write(&task_file(18, "-plan.md"), "- [ ] Keep the table\n");
    sandbox.run(decide("18", Approve));
    for file in [task_file(18, "-plan.md"), task_file(18, "-approvals.jsonl")] {
        sandbox.write(&file, sandbox.read(&file).replace("Keep", "Drop"));
    }
    assert_eq!(sandbox.task("18").plan.state, PlanState::Drifted);
}

#[test]
fn a_log_that_cannot_be_read_holds_until_a_person_decides() {
    let file = task_file(17, "-approvals.jsonl");
    let whole = demo().read(&file);
    let approved = whole.replace("\"submitted\"", "\"approved\"");
    for (log, cause) in [
        (whole[..whole.len() - 40].to_owned(), "cut short"),
        (format!("{approved}{{\"decision\":\"changes_req"), "cut short"),
        (String::new(), "emptied"),
        (whole.replace("\"submitted\"", "\"submited\""), "not one that this version knows"),
        (whole.replace("\"decision\"", "\"verdict\""), "missing field `decision`"),
        (format!("<<<<<<< ours\n{whole}=======\n{approved}>>>>>>> theirs\n"), "conflict"),
    ] {
        let sandbox = demo();
        sandbox.write(&file, &log);
        assert!(sandbox.task("17").plan.state.holds_edits(), "{log}");
        let fault = plan(&sandbox, "17").unreadable().unwrap().clone();
        assert!(fault.message.contains(cause), "{fault}");
        assert!(sandbox.project().doctor().iter().any(|found| found.location() == fault.location() && found.counts()));
        assert!(sandbox.agent().perform(&set_status("17", Status::Done)).is_err());
        sandbox.run(decide("17", Approve));
        assert_eq!(sandbox.task("17").plan.state, PlanState::Approved);
        assert!(sandbox.read(&file).starts_with(&log));
    }
}

#[test]
fn a_log_that_cannot_be_opened_holds() {
    let sandbox = demo();
    let path = sandbox.path(&task_file(17, "-approvals.jsonl"));
    std::fs::remove_file(&path).unwrap();
    std::fs::create_dir(&path).unwrap();
    assert_eq!([sandbox.task("17").plan.state, plan(&sandbox, "17").state()], [PlanState::Unreadable; 2]);
    assert!(sandbox.project().perform(&decide("17", Approve)).is_err());
}

#[test]
fn case_does_not_matter_in_a_log() {
    let sandbox = demo();
    let faults = sandbox.faults();
    for (number, state) in [(17, PlanState::Submitted), (21, PlanState::ChangesRequested), (14, PlanState::Approved)] {
        let file = task_file(number, "-approvals.jsonl");
        let mut log = sandbox.read(&file);
        for word in ["submitted", "changes_requested", "approved", "decision", "person"] {
            log = log.replace(&format!("\"{word}\""), &format!("\"{}\"", word.to_uppercase()));
        }
        sandbox.write(&file, log);
        assert_eq!(sandbox.task(&number.to_string()).plan.state, state);
    }
    assert!(plan(&sandbox, "21").persons_decision().is_some());
    assert_eq!(sandbox.faults(), faults);
}

#[test]
fn redo_does_not_approve_other_text() {
    let sandbox = demo();
    sandbox.run(decide("17", Approve));
    sandbox.run(UNDO);
    sandbox.append(&task_file(17, "-plan.md"), "More\n");
    assert_eq!(sandbox.refuse(REDO).kind, ErrorKind::StepBlocked);
}

#[test]
fn an_agent_may_revert_but_not_decide() {
    let sandbox = demo();
    for action in [Approve, SendBack, Unfreeze] {
        assert!(sandbox.agent().perform(&decide("15", action)).unwrap_err().cause.contains("for a person"));
    }
    sandbox.agent().perform(&decide("15", Revert)).unwrap();
    assert_eq!(sandbox.task("15").plan.state, PlanState::Approved);
}

#[test]
fn an_amendment_from_before_an_unfreeze_does_not_come_back() {
    let sandbox = demo();
    sandbox.run(decide("12", Unfreeze));
    sandbox.write(&task_file(12, "-plan.md"), "# My own\n");
    sandbox.run(decide("12", Approve));
    assert_eq!(sandbox.task("12").plan.state, PlanState::Approved);
}

#[test]
fn submitting_the_approved_text_keeps_the_ticks_and_the_text_that_it_replaces() {
    let sandbox = demo();
    let file = task_file(14, "-plan.md");
    let ticked = sandbox.read(&file);
    sandbox.append(&file, "A person's remark\n");
    let text = TaskText { plan: Some(ticked.replace("[x]", "[ ]")), ..TaskText::default() };
    sandbox.run(Request::UpdateTask { id: "14".into(), edit: TaskEdit::default(), text, force: false });
    assert!(ticked.contains("[x]") && sandbox.read(&file) == ticked);
    assert!(plan(&sandbox, "14").decisions.last().unwrap().bytes().ends_with(b"A person's remark\n"));
    assert_eq!(sandbox.task("14").plan.state, PlanState::Approved);
}
