//! The queue: what it hands out, where, and when it stops.

mod changes_of_course;

use serde_json::{Value, json};

use super::{OpenCode, assert_contains};
use crate::agent;
use crate::model::id::TaskRef;
use crate::model::roster::assignments::{QueueState, QueueStatus};
use crate::model::roster::queue::Cause;
use crate::project::{Direction, PlanAction, QueueEdit, Request, WorkAction};

const UNDO: Request = Request::Reverse { direction: Direction::Undo, skip: false };

fn ids(typed: &[&str]) -> Vec<TaskRef> {
    typed.iter().copied().map(TaskRef::from).collect()
}

impl OpenCode {
    fn edit_queue(&self, edit: QueueEdit) {
        self.person(Request::EditQueue(edit));
    }

    fn queue(&self) -> QueueStatus {
        let project = self.files.project();
        agent::queue_status(&project, project.tasks().backlog(), &[])
    }

    fn queued(&self) -> Vec<String> {
        self.queue().rows.iter().map(|row| format!("{} {}", &row.task[7..], row.state.word())).collect()
    }

    /// Ends its turn, and gives the number of the task that it is then woken for.
    fn next_turn(&mut self) -> Option<String> {
        self.end_turn();
        let text = self.wake()?;
        Some(text.split_once("TASK-00").unwrap().1[..1].to_owned())
    }

    fn build(&mut self, id: &str) {
        self.set_status(id, "in_progress");
        self.run(&format!("echo {id} > src/part{id}.py"));
        self.set_status(id, "done");
    }

    #[track_caller]
    fn gets_and_builds(&mut self, id: &str) {
        assert_eq!(self.next_turn().as_deref(), Some(id));
        self.build(id);
    }

    fn cause(&self) -> Option<Cause> {
        self.queue().stops.pop().map(|stop| stop.cause)
    }
}

/// With the first of two queued tasks in progress.
fn on_first_of_two() -> OpenCode {
    let mut opencode = OpenCode::with_tasks(&["One", "Two", "Not queued"]);
    opencode.edit_queue(QueueEdit::Add(ids(&["1", "2"])));
    assert_eq!(opencode.next_turn().as_deref(), Some("1"));
    opencode.set_status("1", "in_progress");
    opencode
}

#[test]
fn a_feature_runs_in_dependency_order_and_nothing_else_does() {
    let mut opencode = OpenCode::with_tasks(&["Feature", "Base parent:1", "Top parent:1 after:2 !P1", "Other !P0"]);
    assert_eq!(opencode.next_turn(), None);
    opencode.edit_queue(QueueEdit::Add(ids(&["1"])));
    opencode.gets_and_builds("2");
    assert_contains(
        opencode.tool("task-manager", json!({"taskId": "4", "status": "in_progress"})),
        "chooses what comes",
    );
    opencode.tool("task-manager", json!({"title": "Unasked", "backlogEntry": "Unasked parent:1"})).unwrap();
    opencode.gets_and_builds("3");
    assert_eq!((opencode.next_turn(), opencode.queue().state()), (None, QueueState::Finished));
}

#[test]
fn a_dependant_starts_only_where_its_prerequisites_code_is() {
    let mut main = OpenCode::with_tasks(&["One", "Two", "Both after:1,2"]);
    let mut side = main.on_side_branch();
    main.edit_queue(QueueEdit::Add(ids(&["1", "2", "3"])));
    main.gets_and_builds("1");
    side.gets_and_builds("2");
    assert_eq!((main.next_turn(), side.next_turn()), (None, None));
    let advice = "TASK-003 needs the code of TASK-002: commit it in side, and merge that into main";
    assert_eq!(main.queue().stall.as_deref(), Some(advice));

    main.commit();
    side.by_hand("git add .meridian && git commit -qm 'the status alone'");
    main.by_hand("git merge -q side");
    assert!(main.task("2").is_closed());
    assert_eq!((main.next_turn(), main.queue().stall.as_deref()), (None, Some(advice)));

    side.commit();
    main.by_hand("git merge -q side");
    assert_eq!(side.next_turn(), None);
    main.gets_and_builds("3");
}

#[test]
fn a_worktree_without_the_task_or_its_approval_is_told_what_to_merge() {
    let mut main = OpenCode::in_repository();
    let mut side = main.on_side_branch();
    main.tool("task-manager", json!({"title": "One", "planContent": "- [ ] Do it\n"})).unwrap();
    main.end_turn();
    main.restart();
    main.edit_queue(QueueEdit::Add(ids(&["1"])));
    let stall = |side: &mut OpenCode| {
        assert_eq!(side.next_turn(), None);
        side.queue().stall.unwrap()
    };
    assert_contains(stall(&mut side), "needs the task: commit it in main, and merge that into side");
    main.commit();
    side.by_hand("git merge -q main");
    assert_contains(stall(&mut side), "waits for a decision on the plan of TASK-001");
    main.decide(PlanAction::Approve, None);
    assert_contains(stall(&mut side), "needs the approval of TASK-001");
    main.commit();
    side.by_hand("git merge -q main");
    assert_eq!(side.next_turn().as_deref(), Some("1"));
}

#[test]
fn the_task_of_a_killed_agent_is_taken_over() {
    let mut first = OpenCode::with_tasks(&["One"]);
    let mut side = first.on_side_branch();
    first.edit_queue(QueueEdit::Add(ids(&["1"])));
    first.next_turn();
    first.set_status("1", "in_progress");
    assert_eq!(side.next_turn(), None);
    let before = side.files.project().dispatcher().stamp();
    first.restart();
    assert_ne!(side.files.project().dispatcher().stamp(), before);
    assert_contains(side.wake(), "Another session began it in the worktree");
}

#[test]
fn failed_checks_stop_it_until_the_person_decides() {
    let mut opencode = on_first_of_two();
    opencode.build("1");
    opencode.shell("pytest", 1);
    assert_eq!((opencode.next_turn(), opencode.cause()), (None, Some(Cause::FailedChecks("tests failed".into()))));
    opencode.decide_work(WorkAction::Accept, None);
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
}

#[test]
fn a_closed_task_is_over_once_its_turn_is() {
    let mut opencode = on_first_of_two();
    opencode.files.replace("task-backlog.yaml", "status: in_progress", "status: done");
    assert_eq!(opencode.queued(), ["1 working", "2 ready"]);
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
    opencode.set_status("2", "in_progress");
    opencode.end_turn();
    opencode.files.replace("task-backlog.yaml", "status: in_progress", "status: done");
    assert_eq!(opencode.queue().state(), QueueState::Finished);
}

#[test]
fn a_block_stops_it_and_resuming_skips_the_task() {
    let mut opencode = on_first_of_two();
    opencode.set_status("1", "blocked");
    assert_eq!((opencode.next_turn(), opencode.cause()), (None, Some(Cause::Blocked)));
    opencode.edit_queue(QueueEdit::Resume);
    opencode.gets_and_builds("2");
    assert_eq!(opencode.next_turn(), None);
    assert_eq!(opencode.queue().stall.as_deref(), Some("TASK-001 is blocked"));
}

#[test]
fn a_plan_that_waits_stops_it_until_it_is_approved() {
    let mut opencode = on_first_of_two();
    opencode.tool("task-manager", json!({"planContent": "- [ ] Do it\n"})).unwrap();
    assert_eq!(opencode.next_turn(), None);
    assert!(matches!(opencode.cause(), Some(Cause::PlanWaits(_))));
    opencode.decide(PlanAction::Approve, None);
    opencode.gets_and_builds("1");
    opencode.gets_and_builds("2");
}

#[test]
fn a_turn_that_ends_badly_stops_it_until_it_is_resumed() {
    let error = json!({"by": "error", "message": "Overloaded\nfor now"});
    for (stopped, cause, state) in [
        (error, Cause::ModelError("Overloaded for now".into()), QueueState::Stopped),
        (json!({"by": "person"}), Cause::Interrupted, QueueState::Paused),
        (json!({"by": "host"}), Cause::CutShort, QueueState::Stopped),
        (Value::Null, Cause::NoProgress, QueueState::Stopped),
    ] {
        let mut opencode = on_first_of_two();
        let mut other = OpenCode::second_in(&opencode.files);
        opencode.send("rest", json!({"stopped": stopped}));
        assert_eq!((opencode.cause(), opencode.queue().state()), (Some(cause), state));
        assert_eq!((opencode.wake(), other.next_turn()), (None, None));
        opencode.edit_queue(QueueEdit::Resume);
        assert_contains(opencode.wake(), "TASK-001 is in the user's queue, and is still open");
        assert_eq!(other.next_turn().as_deref(), Some("2"));
    }
}

#[test]
fn an_agent_that_edits_for_ever_is_prompted_three_times() {
    let mut opencode = on_first_of_two();
    let mut prompts = 1;
    loop {
        opencode.run(&format!("echo {prompts} >> src/a.py"));
        if opencode.next_turn().is_none() || prompts > 5 {
            break;
        }
        prompts += 1;
    }
    assert_eq!((prompts, opencode.cause(), opencode.wake()), (3, Some(Cause::Unfinished), None));
}

#[test]
fn a_planner_a_left_session_and_one_with_other_work_get_nothing() {
    let mut opencode = OpenCode::with_tasks(&["One", "Mine"]);
    opencode.end_turn();
    opencode.switch_to("ses_b");
    opencode.agent = "meridian-plan";
    opencode.prompt("think");
    opencode.edit_queue(QueueEdit::Add(ids(&["1"])));
    assert_eq!(opencode.next_turn(), None);
    assert_contains(opencode.queue().stall, "the agent in main is planning");
    opencode.agent = "build";
    opencode.set_status("2", "in_progress");
    assert_eq!(opencode.next_turn(), None);
    opencode.switch_to("ses_a");
    assert_eq!(opencode.next_turn(), None);
    assert_contains(opencode.queue().stall, "the agent in main has TASK-002 open");
}

#[test]
fn a_task_that_is_reopened_does_not_run_again() {
    let mut opencode = on_first_of_two();
    opencode.build("1");
    opencode.gets_and_builds("2");
    opencode.end_turn();
    opencode.files.replace("task-backlog.yaml", "status: done", "status: todo");
    assert_eq!(opencode.next_turn(), None);
    assert!(!opencode.queued().contains(&"1 done".to_owned()));
    opencode.edit_queue(QueueEdit::Put { ids: ids(&["1"]), before: None });
    assert_eq!(opencode.next_turn().as_deref(), Some("1"));
}

#[test]
fn each_change_can_be_undone_although_agents_have_gone_on() {
    let mut opencode = on_first_of_two();
    opencode.edit_queue(QueueEdit::Put { ids: ids(&["3"]), before: Some("2".into()) });
    opencode.edit_queue(QueueEdit::Pause);
    opencode.build("1");
    assert_eq!(opencode.next_turn(), None);
    opencode.edit_queue(QueueEdit::Remove(ids(&["2"])));
    opencode.edit_queue(QueueEdit::Clear);
    assert_eq!(opencode.queue().state(), QueueState::Empty);
    opencode.person(UNDO);
    opencode.person(UNDO);
    assert_eq!(opencode.queued(), ["1 done", "3 ready", "2 ready"]);
    opencode.person(UNDO);
    opencode.person(UNDO);
    assert_eq!(
        (opencode.queued(), opencode.queue().state()),
        (vec!["1 done".into(), "2 ready".into()], QueueState::Running)
    );
    assert!(opencode.files.agent().perform(&Request::EditQueue(QueueEdit::Add(ids(&["3"])))).is_err());
}

#[test]
fn it_works_outside_git() {
    let mut opencode = OpenCode::new();
    opencode.tool("task-manager", json!({"title": "One"})).unwrap();
    opencode.edit_queue(QueueEdit::Add(ids(&["1"])));
    assert_eq!(opencode.next_turn().as_deref(), Some("1"));
}

#[test]
fn it_follows_a_task_that_a_merge_has_renumbered() {
    let opencode = on_first_of_two();
    opencode.files.replace("task-backlog.yaml", "id: TASK-002", "id: TASK-002-x7k3");
    opencode.files.project().follow_renumbering("TASK-002", "TASK-002-x7k3").unwrap();
    assert_eq!(opencode.queued(), ["1 working", "2-x7k3 ready"]);
}

#[test]
fn a_feature_that_a_queued_task_waits_for_is_closed_on_the_way() {
    let mut opencode = OpenCode::with_tasks(&["All", "Phase parent:1", "Part parent:2", "Then parent:1 after:2"]);
    opencode.edit_queue(QueueEdit::Add(ids(&["1"])));
    opencode.gets_and_builds("3");
    assert_eq!(opencode.next_turn().as_deref(), Some("2"));
    opencode.set_status("2", "done");
    opencode.gets_and_builds("4");
    assert_eq!((opencode.next_turn(), opencode.queue().state()), (None, QueueState::Finished));
}

#[test]
fn an_unqueued_task_that_a_command_starts_is_put_back() {
    let mut opencode = on_first_of_two();
    assert_contains(
        opencode.run("sed -i '/Not queued/,$s/todo/in_progress/' .meridian/task-backlog.yaml"),
        "chooses what comes",
    );
    assert_eq!(["1", "3"].map(|id| opencode.task(id).status.to_string()), ["in_progress", "todo"]);
}
