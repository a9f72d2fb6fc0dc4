//! Reviewing a feature as one diff, wherever its subtasks were built.

use serde_json::json;

use super::*;
use crate::model::review::changes::Scope;
use crate::model::review::comment::Place;
use crate::model::review::log::Event;
use crate::model::task::Status;
use crate::project::WorkAction;

/// TASK-001 is approved, with TASK-002 and TASK-003.
fn approved_feature() -> OpenCode {
    let mut opencode = OpenCode::in_repository();
    let plan = "- [ ] Change `src/a.py`\n- [ ] Add `src/c.py`\n";
    opencode.tool("task-manager", json!({"title": "Count", "planContent": plan, "subtasks": ["One", "Two"]})).unwrap();
    opencode.decide(PlanAction::Approve, None);
    opencode.prompt("go on");
    opencode
}

fn build(opencode: &mut OpenCode, id: &str, command: &str) {
    opencode.set_status(id, "in_progress");
    opencode.run(command);
    opencode.set_status(id, "done");
}

fn decide_on(opencode: &OpenCode, id: &str, action: WorkAction) -> crate::error::Result<()> {
    let request = Request::DecideWork { id: id.into(), action, note: Some("See".into()), shown: None };
    opencode.files.project().perform(&request).map(drop)
}

/// A session in a new worktree of the repository, with all that there is so far.
fn in_other_worktree(opencode: &OpenCode) -> OpenCode {
    let files = Sandbox::new(&[]);
    std::fs::remove_dir(files.path("")).unwrap();
    opencode.by_hand("git add -A && git commit -qm plan");
    opencode.by_hand(&format!("git worktree add -q -b side '{}'", files.root().display()));
    let mut other = OpenCode::beside(&files);
    other.switch_to("ses_side");
    other.prompt("hello");
    other
}

#[test]
fn a_subtask_answers_only_for_its_own_part_of_the_plan() {
    let mut opencode = approved_feature();
    build(&mut opencode, "2", "sed -i s/^2$/two/ src/a.py src/b.py && echo x >> src/b.py");
    let review = opencode.review("2");
    assert_eq!(review.files.iter().map(|file| file.planned).collect::<Vec<_>>(), [Some(true), Some(false)]);
    assert!(review.untouched.is_empty());
    let evidence = opencode.files.project().task_files(&opencode.task("2")).evidence();
    assert_eq!(evidence.unticked_steps(), None);
    assert_eq!(opencode.review("1").untouched, ["src/c.py"]);
}

#[test]
fn a_feature_is_one_diff_and_one_acceptance() {
    let mut opencode = approved_feature();
    build(&mut opencode, "3", "sed -i s/^2$/two/ src/a.py && echo x > scratch");
    assert_contains(decide_on(&opencode, "1", WorkAction::Accept), "open subtasks: TASK-002");
    opencode.by_hand("sed -i s/^10$/mine/ src/a.py");
    build(&mut opencode, "2", "sed -i s/^18$/eighteen/ src/a.py && rm scratch");
    assert_eq!(opencode.lines(), ["src/a.py -2", "src/a.py +two", "src/a.py -18", "src/a.py +eighteen"]);

    assert!(opencode.inbox().contains(&(Kind::Finished, "TASK-001".into())));
    decide_on(&opencode, "1", WorkAction::Accept).unwrap();
    assert_eq!(["1", "2", "3"].map(|id| opencode.task(id).review()), [Some(Event::Accepted); 3]);
    assert_eq!(opencode.inbox(), []);
    opencode.person(Request::Reverse { direction: crate::project::Direction::Undo, skip: false });
    assert_eq!(["1", "2", "3"].map(|id| opencode.task(id).awaits_acceptance()), [false, true, true]);
}

#[test]
fn a_feature_that_is_sent_back_wakes_the_agent_that_built_its_subtasks() {
    let mut opencode = approved_feature();
    build(&mut opencode, "2", "sed -i s/^2$/two/ src/a.py");
    build(&mut opencode, "3", "sed -i s/^two$/deux/ src/a.py");
    opencode.end_turn();
    let place = Place::parse("a.py:2").unwrap();
    opencode.person(Request::CommentOnCode {
        id: "1".into(),
        place,
        scope: Scope::Task,
        shown: None,
        text: "English".into(),
    });
    decide_on(&opencode, "1", WorkAction::SendBack).unwrap();
    assert_contains(opencode.wake(), "src/a.py:2: English");
    opencode.run("sed -i s/^deux$/second/ src/a.py");
    assert_eq!(opencode.lines(), ["src/a.py -2", "src/a.py +second"]);
    assert_eq!(opencode.changed_lines("1", Scope::SinceReview), ["src/a.py -deux", "src/a.py +second"]);

    opencode.set_status("1", "done");
    decide_on(&opencode, "2", WorkAction::SendBack).unwrap();
    assert_eq!(opencode.task("1").status, Status::InProgress);
}

#[test]
fn subtasks_from_another_worktree_are_in_the_diff() {
    let mut opencode = approved_feature();
    let mut other = in_other_worktree(&opencode);
    build(&mut opencode, "2", "sed -i s/^2$/two/ src/a.py");
    build(&mut other, "3", "sed -i s/^18$/eighteen/ src/a.py && echo new > src/c.py");
    assert_eq!(
        opencode.lines(),
        ["src/a.py -2", "src/a.py +two", "src/a.py -18", "src/a.py +eighteen", "src/c.py +new"]
    );
    assert_eq!(other.lines(), opencode.lines());
    assert_contains(opencode.review("1").notes, "The changes of TASK-003 are from");
}

#[test]
fn what_cannot_be_shown_is_named() {
    let mut opencode = approved_feature();
    let mut other = in_other_worktree(&opencode);
    build(&mut opencode, "2", "sed -i s/^2$/two/ src/a.py");
    build(&mut other, "3", "sed -i s/^2$/deux/ src/a.py");
    assert_contains(opencode.review("1").notes, "changed src/a.py in ways that overlap");

    other.set_status("3", "in_progress");
    other.run("echo new > src/c.py");
    other.by_hand("rm -rf .meridian/.state/snapshots");
    assert_contains(opencode.review("1").notes, "those of TASK-003 cannot be read from");
    assert_eq!(opencode.lines(), ["src/a.py -2", "src/a.py +two"]);

    other.by_hand("rm -rf .meridian/.state");
    opencode.files.replace("task-backlog.yaml", "\"Two\"\n    status: todo", "\"Two\"\n    status: done");
    assert_contains(opencode.review("1").notes, "has a record of TASK-003");
}

#[test]
fn an_attempt_that_another_worktree_took_over_is_left_out() {
    let mut opencode = approved_feature();
    let mut other = in_other_worktree(&opencode);
    other.set_status("2", "in_progress");
    other.run("sed -i s/^2$/half/ src/a.py");
    other.restart();
    build(&mut opencode, "2", "sed -i s/^2$/two/ src/a.py");
    assert_eq!(opencode.lines(), ["src/a.py -2", "src/a.py +two"]);
    assert_contains(opencode.review("1").notes, "an unfinished attempt at TASK-002");
}

#[test]
fn a_check_in_another_worktree_counts_for_the_feature() {
    let opencode = approved_feature();
    let mut other = in_other_worktree(&opencode);
    build(&mut other, "2", "sed -i s/^2$/two/ src/a.py");
    other.shell("pytest", 1);
    assert_eq!(opencode.evidence().check_concerns()[0].text, "tests failed, now outdated");
}
