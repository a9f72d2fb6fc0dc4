//! The queue when a person or an agent departs from it half way.

use serde_json::json;

use super::{ids, on_first_of_two};
use crate::hosts::opencode::tests::{OpenCode, assert_contains};
use crate::model::roster::assignments::QueueState;
use crate::model::roster::queue::Cause;
use crate::model::task::Status;
use crate::project::{QueueEdit, Request, TaskEdit, WorkAction};

#[test]
fn work_that_is_sent_back_is_reworked_before_its_dependant() {
    let mut opencode = OpenCode::with_tasks(&["One", "Two", "Three after:1"]);
    opencode.edit_queue(QueueEdit::Add(ids(&["1", "2", "3"])));
    opencode.gets_and_builds("1");
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
    opencode.set_status("2", "in_progress");
    opencode.decide_work(WorkAction::SendBack, Some("wrong colour"));
    assert_contains(opencode.shell("true", 0), "wrong colour");
    opencode.set_status("2", "done");
    opencode.gets_and_builds("1");
    opencode.gets_and_builds("3");
}

#[test]
fn a_dependant_that_is_under_way_yields_to_its_prerequisite() {
    let mut opencode = OpenCode::with_tasks(&["One", "Two after:1"]);
    opencode.edit_queue(QueueEdit::Add(ids(&["1", "2"])));
    opencode.gets_and_builds("1");
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
    opencode.set_status("2", "in_progress");
    opencode.decide_work(WorkAction::SendBack, Some("wrong colour"));
    opencode.run("echo half > src/two.py");
    opencode.gets_and_builds("1");
    opencode.gets_and_builds("2");
}

#[test]
fn work_that_is_sent_back_stays_with_its_agent_and_then_in_its_worktree() {
    let mut main = OpenCode::with_tasks(&["One"]);
    let mut side = main.on_side_branch();
    main.edit_queue(QueueEdit::Add(ids(&["1"])));
    main.gets_and_builds("1");
    main.shell("pytest", 1);
    main.end_turn();
    main.decide_work(WorkAction::SendBack, Some("mend it"));
    let mut neighbour = OpenCode::beside(&main.files);
    neighbour.switch_to("ses_c");
    neighbour.prompt("hello");
    assert_eq!((side.next_turn(), neighbour.next_turn()), (None, None));
    main.restart();
    assert_eq!(side.next_turn(), None);
    assert_eq!(neighbour.next_turn().as_deref(), Some("1"));
}

#[test]
fn an_agent_may_start_what_the_person_asks_for_in_a_turn_of_the_queue() {
    let mut opencode = OpenCode::with_tasks(&["One", "Two", "Three"]);
    opencode.build("1");
    opencode.edit_queue(QueueEdit::Add(ids(&["2"])));
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
    opencode.decide_work(WorkAction::SendBack, Some("wrong colour"));
    opencode.build("1");
    opencode.person(Request::SendTask { id: Some("3".into()), session: Some("ses_a".into()) });
    assert_contains(opencode.shell("true", 0), "the user chose TASK-003");
    opencode.build("3");
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
}

#[test]
fn an_agent_neither_takes_up_other_work_nor_drops_what_is_queued() {
    let mut opencode = OpenCode::with_tasks(&["Feature", "One parent:1", "Other", "Part parent:3"]);
    opencode.edit_queue(QueueEdit::Add(ids(&["1"])));
    opencode.next_turn();
    for (id, status, refusal) in [
        ("4", "done", "chooses what comes"),
        ("3", "in_progress", "chooses what comes"),
        ("2", "cancelled", "only they can drop it"),
    ] {
        assert_contains(opencode.tool("task-manager", json!({"taskId": id, "status": status})).unwrap_err(), refusal);
    }
    opencode.build("2");
    opencode.set_status("1", "done");
}

#[test]
fn two_agents_that_give_a_task_up_in_turn_are_prompted_three_times() {
    let mut working = OpenCode::with_tasks(&["One"]);
    let mut idle = OpenCode::second_in(&working.files);
    working.edit_queue(QueueEdit::Add(ids(&["1"])));
    let mut prompts = 0;
    while prompts < 6 && working.next_turn().is_some() {
        prompts += 1;
        idle.end_turn();
        working.set_status("1", "in_progress");
        working.run(&format!("echo {prompts} >> src/a.py"));
        working.set_status("1", "todo");
        std::mem::swap(&mut working, &mut idle);
    }
    assert_eq!((prompts, working.cause()), (3, Some(Cause::Unfinished)));
}

#[test]
fn a_task_that_was_never_started_is_free_once_it_is_taken_out() {
    let mut opencode = OpenCode::with_tasks(&["One", "Two"]);
    opencode.edit_queue(QueueEdit::Add(ids(&["1", "2"])));
    opencode.next_turn();
    assert_eq!((opencode.next_turn(), opencode.cause()), (None, Some(Cause::NoProgress)));
    opencode.edit_queue(QueueEdit::Remove(ids(&["1"])));
    OpenCode::second_in(&opencode.files).build("1");
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
}

#[test]
fn a_task_that_was_built_elsewhere_can_be_queued_again() {
    let mut main = OpenCode::with_tasks(&["One"]);
    let mut side = main.on_side_branch();
    main.edit_queue(QueueEdit::Add(ids(&["1"])));
    side.gets_and_builds("1");
    side.end_turn();
    side.commit();
    main.by_hand("git merge -q side");
    main.files.replace("task-backlog.yaml", "status: done", "status: todo");
    main.edit_queue(QueueEdit::Add(ids(&["1"])));
    assert_eq!(main.next_turn().as_deref(), Some("1"));
}

#[test]
fn a_dependant_waits_for_code_that_stayed_on_another_branch() {
    let mut opencode = OpenCode::with_tasks(&["One", "Two after:1"]);
    opencode.by_hand("git rm -qr --cached .meridian && echo .meridian >> .gitignore");
    opencode.commit();
    opencode.by_hand("git checkout -qb work");
    opencode.edit_queue(QueueEdit::Add(ids(&["1", "2"])));
    opencode.gets_and_builds("1");
    opencode.end_turn();
    opencode.commit();
    opencode.by_hand("git checkout -q main");
    assert_eq!(opencode.next_turn(), None);
    assert_eq!(opencode.queue().stall.as_deref(), Some("TASK-002 needs the code of TASK-001: merge work into main"));
    opencode.by_hand("git merge -q --squash work");
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
}

#[test]
fn a_session_that_worked_on_an_earlier_queue_does_not_join_unseen() {
    let mut opencode = on_first_of_two();
    opencode.build("1");
    opencode.gets_and_builds("2");
    opencode.end_turn();
    opencode.switch_to("ses_b");
    opencode.prompt("a new day");
    opencode.edit_queue(QueueEdit::Add(ids(&["3"])));
    opencode.switch_to("ses_a");
    assert_eq!(opencode.next_turn(), None);
    opencode.switch_to("ses_b");
    assert_eq!(opencode.next_turn().as_deref(), Some("3"));
}

#[test]
fn a_session_whose_own_turn_failed_is_asked_for_work() {
    let mut opencode = OpenCode::with_tasks(&["One"]);
    opencode.edit_queue(QueueEdit::Add(ids(&["1"])));
    let before = opencode.files.project().dispatcher().stamp();
    opencode.send("rest", json!({"stopped": {"by": "error", "message": "Overloaded"}}));
    assert_eq!(opencode.queue().state(), QueueState::Running);
    assert_ne!(opencode.files.project().dispatcher().stamp(), before);
}

#[test]
fn a_missing_agent_is_named_before_a_task_that_was_skipped() {
    let mut opencode = on_first_of_two();
    opencode.set_status("1", "blocked");
    opencode.end_turn();
    opencode.edit_queue(QueueEdit::Resume);
    opencode.restart();
    assert_contains(opencode.queue().stall, "no agent is running");
}

#[test]
fn work_that_is_merged_and_then_sent_back_is_reworked_where_it_was_queued() {
    let mut main = OpenCode::with_tasks(&["One", "Two after:1"]);
    let mut side = main.on_side_branch();
    main.edit_queue(QueueEdit::Add(ids(&["1", "2"])));
    side.gets_and_builds("1");
    side.end_turn();
    side.commit();
    main.by_hand("git merge -q side");
    main.decide_work(WorkAction::SendBack, Some("wrong colour"));
    main.restart();
    assert_eq!(side.next_turn(), None);
    assert_eq!(side.queue().stall.as_deref(), Some("TASK-001 was sent back, and waits for the agent in main"));
    main.prompt("back again");
    assert_eq!(main.next_turn().as_deref(), Some("1"));
}

#[test]
fn an_agent_that_takes_over_hears_the_answer_to_a_block() {
    let mut main = OpenCode::with_tasks(&["One"]);
    let mut side = main.on_side_branch();
    main.edit_queue(QueueEdit::Add(ids(&["1"])));
    main.next_turn();
    main.set_status("1", "blocked");
    main.end_turn();
    main.restart();
    main.person(Request::ReplyToTask { id: "1".into(), text: "use SQLite".into() });
    side.end_turn();
    assert_contains(side.wake(), "use SQLite");
}

#[test]
fn it_outlives_the_worktree_where_it_was_made() {
    let main = OpenCode::with_tasks(&["One", "Two after:1"]);
    let side = main.on_side_branch();
    side.edit_queue(QueueEdit::Add(ids(&["1", "2"])));
    main.files.git(&format!("worktree remove --force {}", side.files.root().display()));
    main.files.replace("task-backlog.yaml", "status: todo", "status: done");
    assert_eq!(main.queued()[0], "1 done");
}

#[test]
fn a_task_that_is_called_off_in_any_worktree_waits_until_it_is_queued_afresh() {
    for (id, status) in [("2", Status::Cancelled), ("2", Status::Blocked), ("1", Status::Blocked)] {
        let mut main = OpenCode::with_tasks(&["Feature", "One parent:1"]);
        let mut side = main.on_side_branch();
        side.restart();
        main.edit_queue(QueueEdit::Add(ids(&["2"])));
        let reason = format!("TASK-002 waits while TASK-00{id} is {status} in side");
        let edit = TaskEdit { status: Some(status), ..TaskEdit::default() };
        side.person(Request::EditTasks { ids: vec![id.into()], edit, force: false });
        assert_eq!(main.next_turn(), None);
        assert_eq!(main.queue().stall, Some(reason));
        main.edit_queue(QueueEdit::Remove(ids(&["2"])));
        main.edit_queue(QueueEdit::Add(ids(&["2"])));
        assert_eq!(main.next_turn().as_deref(), Some("2"));
    }
}

#[test]
fn a_finished_queue_drops_a_merged_task_that_is_sent_back_where_it_was_built() {
    let main = OpenCode::with_tasks(&["One"]);
    let mut side = main.on_side_branch();
    main.edit_queue(QueueEdit::Add(ids(&["1"])));
    side.gets_and_builds("1");
    assert_eq!(side.next_turn(), None);
    side.files.git("add -A");
    side.files.git("commit -qm one");
    main.files.git("merge -q side");
    assert_eq!(main.queue().done(), 1);
    side.decide_work(WorkAction::SendBack, Some("wrong colour"));
    assert_eq!(main.queue().done(), 0);
}
