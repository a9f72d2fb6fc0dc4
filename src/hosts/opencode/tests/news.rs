//! A person's decisions reaching the agent, once each.

use serde_json::json;

use super::*;
use crate::model::plan::Comment;
use crate::project::Direction;

#[test]
fn a_decision_reaches_the_agent_once() {
    let mut opencode = OpenCode::planned();
    opencode.decide(PlanAction::SendBack, Some("Add tests"));
    assert_contains(opencode.shell("ls", 0), "sent back the plan of TASK-001 with the note \\\"Add tests");
    assert_eq!(opencode.shell("ls", 0), None);
    opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
    assert_contains(
        opencode.prompt("go"),
        "took back their last decision on the plan of TASK-001, which is now submitted",
    );
    opencode.files.write("tasks/TASK-001/TASK-001-plan.md", "- [ ] Less\n");
    opencode.decide(PlanAction::Approve, None);
    assert_contains(opencode.prompt("go"), "approved the plan of TASK-001. Its text differs");
}

#[test]
fn a_note_on_a_task_that_was_left_behind_is_not_lost() {
    let mut opencode = OpenCode::planned();
    opencode.tool("task-manager", json!({"title": "Second", "status": "in_progress"})).unwrap();
    opencode.decide(PlanAction::SendBack, Some("Add tests"));
    assert_contains(opencode.shell("ls", 0), "Add tests");
}

#[test]
fn a_rejected_amendment_is_not_taken_for_an_approval() {
    let mut opencode = OpenCode::building();
    opencode.tool("task-manager", json!({"planContent": "- [ ] Less"})).unwrap();
    opencode.decide(PlanAction::SendBack, Some("Keep the tests"));
    assert_contains(opencode.shell("ls", 0), "rejected your amendment");
    assert_contains(opencode.tool("plan_exit", json!({})), "Keep the tests");
}

#[test]
fn a_waiting_session_is_woken_once_with_the_comments() {
    let mut opencode = OpenCode::planned();
    let comment = Comment { line: 4, quote: "- [ ] Test it".into(), text: "Against a real database".into() };
    opencode.person(Request::CommentOnPlan { id: "1".into(), comment });
    assert_eq!((opencode.idle(), opencode.wake()), (None, None));
    opencode.files.write("tasks/TASK-001/TASK-001-plan.md", format!("Why\n{PLAN}"));
    opencode.decide(PlanAction::SendBack, Some("Nearly"));
    let text = opencode.wake().unwrap();
    assert!(
        text.contains("\"Nearly\" and these comments:\n- line 5 (\"- [ ] Test it\"): Against a real database\n"),
        "{text}"
    );
    assert_eq!(opencode.wake(), None);
    assert_contains(opencode.edit("a.ts"), "Against a real database");
    opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
    assert_eq!((opencode.wake(), opencode.files.project().task_files(&opencode.task("1")).comments.len()), (None, 1));
}

#[test]
fn a_decision_during_the_last_request_keeps_the_turn_going() {
    let mut opencode = OpenCode::planned();
    opencode.agent = "meridian-plan";
    opencode.decide(PlanAction::Approve, None);
    assert_contains(opencode.idle(), "Call plan_exit");
    assert_eq!(opencode.idle(), None);
}

#[test]
fn only_a_session_that_waited_is_woken_and_only_one() {
    let mut opencode = OpenCode::building();
    opencode.decide(PlanAction::Unfreeze, None);
    assert_eq!(opencode.wake(), None);

    let mut opencode = OpenCode::planned();
    opencode.session = "ses_b";
    opencode.prompt("Work on this Meridian task: 1");
    opencode.decide(PlanAction::Approve, None);
    for (session, is_woken) in [("ses_a", false), ("ses_b", true), ("ses_a", false)] {
        opencode.session = session;
        assert_eq!(opencode.wake().is_some(), is_woken, "{session}");
    }
}

#[test]
fn no_words_are_lost_to_a_resubmission_or_a_second_decision() {
    let mut opencode = OpenCode::planned();
    opencode.decide(PlanAction::SendBack, Some("First"));
    opencode.decide(PlanAction::SendBack, Some("Second"));
    let args = json!({"planContent": "- [ ] Other"});
    let resubmit = |opencode: &mut OpenCode| opencode.send("tool", json!({"tool": "task-manager", "args": args}));
    let text = opencode.call("task-manager", args.clone(), resubmit).unwrap().unwrap();
    assert!(text.contains("\"First\"") && text.contains("\"Second\". If the version that you just"), "{text}");
}

#[test]
fn an_approval_that_is_undone_and_given_again_wakes_again() {
    let mut opencode = OpenCode::planned();
    for _ in 0..2 {
        opencode.decide(PlanAction::Approve, None);
        assert_contains(opencode.wake(), "approved the plan");
        opencode.send("rest", json!({}));
        opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
    }
}

#[test]
fn a_prompt_that_was_overtaken_decides_nothing() {
    let mut opencode = OpenCode::planned();
    let ask = |opencode: &mut OpenCode| {
        opencode.send("tool", json!({"tool": "plan_exit"}));
        assert_eq!(opencode.send("overtaken", json!({}))["overtaken"], false);
        opencode.decide(PlanAction::SendBack, Some("Smaller"));
    };
    let allow = json!({"prompted": true, "approved": true});
    ask(&mut opencode);
    assert_contains(opencode.send("answer", allow.clone()), "Smaller");
    opencode.tool("task-manager", json!({"planContent": PLAN})).unwrap();
    ask(&mut opencode);
    assert_eq!(opencode.send("overtaken", json!({}))["overtaken"], true);
    opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
    assert_eq!(opencode.send("answer", allow)["failed"], true);
    assert_contains(opencode.edit("a.ts"), "waiting for approval");
}

#[test]
fn a_decision_on_a_task_that_was_left_wakes_nobody() {
    let mut opencode = OpenCode::building();
    opencode.tool("task-manager", json!({"planContent": "- [ ] Less"})).unwrap();
    opencode.tool("task-manager", json!({"title": "Second", "status": "in_progress"})).unwrap();
    opencode.decide(PlanAction::Approve, None);
    assert_eq!(opencode.wake(), None);
    assert_contains(opencode.prompt("go"), "not your active task");
}

#[test]
fn a_decision_outlasts_a_request_that_fails() {
    let mut opencode = OpenCode::planned();
    opencode.decide(PlanAction::Approve, Some("Mind the cookies"));
    let log = opencode.files.path("tasks/TASK-001/TASK-001-context.md");
    std::fs::remove_file(&log).unwrap();
    std::fs::create_dir(&log).unwrap();
    let after = json!({"op": "after", "session": "ses_a", "tool": "write", "args": {"filePath": "src/a.ts"}});
    assert_contains(&opencode.bridge.reply(after.to_string().as_bytes())["error"], "not a regular file");
    assert_contains(opencode.shell("ls", 0), "Mind the cookies");
}
