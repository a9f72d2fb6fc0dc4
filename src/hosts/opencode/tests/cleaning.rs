//! What outlasts `git clean -x`, which removes `.state/`.

use serde_json::json;

use super::changes::{MAKE_TWO, TWO};
use super::{OpenCode, assert_contains};
use crate::model::task::quick_add::NewTask;
use crate::project::{PlanAction, Request};

#[test]
fn git_clean_ends_no_hold_and_its_loss_is_told() {
    let mut opencode = OpenCode::held_in_repository();
    opencode.by_hand("git add -A && git commit -qm plan");
    opencode.run("git clean -xdfq");
    assert_contains(opencode.edit("src/a.py").unwrap_err(), "code edits are held");
    assert_contains(opencode.run(MAKE_TWO), "during your call: src/a.py.");
    assert_contains(opencode.review("1").notes, "as by `git clean`");
}

#[test]
fn finished_work_outlasts_git_clean_and_git_gc() {
    let mut opencode = OpenCode::at_work();
    opencode.run(MAKE_TWO);
    opencode.set_status("1", "done");
    opencode.end_turn();
    opencode.by_hand("git add .meridian && git commit -qm done && git checkout -q src && git clean -xdffq");
    opencode.by_hand("git gc -q --prune=now && test ! -e .meridian/.state");
    assert_eq!(opencode.lines(), TWO);

    // Another task that git gives the same id has nothing to do with it.
    opencode.by_hand("git reset -q --hard HEAD~ && git clean -xdffq");
    opencode.person(Request::AddTask { task: NewTask::parse("Other").unwrap(), force: false });
    assert!(opencode.review("1").unknown.is_some());
}

#[test]
fn git_clean_ends_no_hold_by_removing_the_plan() {
    for is_restarted in [false, true] {
        let mut opencode = OpenCode::held_in_repository();
        opencode.end_turn();
        opencode.by_hand("git clean -xdfq && test ! -e .meridian/tasks/TASK-001");
        if is_restarted {
            opencode.restart();
        }
        opencode.prompt("go on");
        assert_contains(opencode.edit("src/a.py").unwrap_err(), "Submit it again");
        opencode.tool("task-manager", json!({"taskId": "1", "planContent": "- [ ] Anew"})).unwrap();
        opencode.decide(PlanAction::Approve, None);
        assert!(opencode.edit("src/a.py").is_ok());
    }
}

#[test]
fn git_clean_between_turns_costs_neither_the_session_nor_its_results() {
    let mut opencode = OpenCode::at_work();
    opencode.run(MAKE_TWO);
    opencode.shell("pytest", 0);
    opencode.end_turn();
    opencode.by_hand("git add -A && git commit -qm work && git clean -xdfq");
    opencode.wake();
    assert_eq!(opencode.overview().running.len(), 1);
    let evidence = opencode.evidence();
    assert!(evidence.changes_known && evidence.has_passed(), "{evidence:?}");
    opencode.by_hand("! grep -r pytest .git/meridian");
}
