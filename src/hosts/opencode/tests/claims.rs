//! One task, one session, in whatever worktree.

use serde_json::json;

use super::{OpenCode, assert_contains};
use crate::model::roster::assignments::ClaimState;
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Status, next};
use crate::project::{Request, TaskEdit};
use crate::testing::Sandbox;

impl OpenCode {
    /// Each line is a quick add. They are committed.
    pub(super) fn with_tasks(lines: &[&str]) -> Self {
        let opencode = Self::in_repository();
        // The driver would be this test program.
        opencode.files.git("config --remove-section merge.meridian");
        for line in lines {
            opencode.person(Request::AddTask { task: NewTask::parse(line).unwrap(), force: false });
        }
        opencode.commit();
        opencode
    }

    pub(super) fn commit(&self) {
        self.by_hand("git add -A && git commit -qm work");
    }

    /// Another OpenCode, in a new worktree on the branch `side`.
    pub(super) fn on_side_branch(&self) -> Self {
        let files = Sandbox::new(&[]);
        std::fs::remove_dir(files.path("")).unwrap();
        self.files.git(&format!("worktree add -q -b side {}", files.root().display()));
        Self::second_in(&files)
    }

    pub(super) fn second_in(files: &Sandbox) -> Self {
        let mut other = Self::beside(files);
        other.switch_to("ses_b");
        other.prompt("the other one");
        other
    }

    fn start(&mut self, id: &str) -> Result<String, String> {
        self.tool("task-manager", json!({"taskId": id, "status": "in_progress"}))
    }

    fn claim_state(&self, id: &str) -> Option<ClaimState> {
        let project = self.files.project();
        Some(project.claims().assignments(project.tasks().backlog()).whereabouts.get(id)?.state)
    }

    fn next_tasks(&self) -> Vec<String> {
        let project = self.files.project();
        let tasks = project.tasks();
        let order = next::order(tasks.backlog(), &project.claims().assignments(tasks.backlog()));
        tasks.backlog().ids(&order).into_iter().map(str::to_owned).collect()
    }
}

#[test]
fn another_agent_is_refused_in_any_worktree_and_offered_the_next_task() {
    let mut first = OpenCode::with_tasks(&["One", "Two"]);
    let others = [first.on_side_branch(), OpenCode::second_in(&first.files)];
    first.start("1").unwrap();
    for mut other in others {
        let refusal = other.start("1").unwrap_err();
        assert_contains(&refusal, "claimed by another session");
        assert_contains(&refusal, "take TASK-002 instead");
        assert!(other.tool("task-manager", json!({"taskId": "1", "status": "done"})).is_err());
        assert!(other.tool("task-deleter", json!({"taskId": "1"})).is_err());
        assert_eq!(other.next_tasks(), ["TASK-002"]);
    }
    assert_eq!(first.task("1").status, Status::InProgress);
}

#[test]
fn a_claim_ends_with_its_host_or_its_session() {
    let endings: [fn(&mut OpenCode); 2] = [OpenCode::restart, |opencode| drop(opencode.send("end", json!({})))];
    for end in endings {
        let mut first = OpenCode::with_tasks(&["One", "Two"]);
        let mut other = first.on_side_branch();
        first.start("2").unwrap();
        end(&mut first);
        assert_eq!(other.claim_state("TASK-002"), Some(ClaimState::Left));
        assert_eq!(other.next_tasks(), ["TASK-002", "TASK-001"]);
        other.start("2").unwrap();
        assert_contains(first.prompt("go on"), "no longer your task");
    }
}

#[test]
fn a_resumed_session_has_its_task_again_unless_it_was_taken() {
    let mut first = OpenCode::with_tasks(&["One"]);
    let mut other = first.on_side_branch();
    first.start("1").unwrap();
    first.restart();
    first.prompt("go on");
    assert!(other.start("1").is_err());
}

#[test]
fn a_person_hands_a_task_over_and_the_first_session_hears_of_it() {
    let mut first = OpenCode::with_tasks(&["One"]);
    let mut other = first.on_side_branch();
    first.start("1").unwrap();
    other.prompt("Work on this Meridian task: 1");
    assert_contains(first.run("true"), "no longer your task");
    assert!(first.start("1").is_err());
    other.start("1").unwrap();
}

#[test]
fn a_task_that_a_person_puts_back_is_free() {
    let mut first = OpenCode::with_tasks(&["One"]);
    let mut other = first.on_side_branch();
    first.start("1").unwrap();
    let edit = TaskEdit { status: Some(Status::Todo), ..TaskEdit::default() };
    first.person(Request::EditTasks { ids: vec!["1".into()], edit, force: false });
    other.start("1").unwrap();
}

#[test]
fn a_start_that_fails_claims_nothing() {
    let mut first = OpenCode::with_tasks(&["One", "Two after:1"]);
    assert!(first.start("2").is_err());
    assert_eq!(first.claim_state("TASK-002"), None);
}

#[test]
fn work_that_is_done_elsewhere_is_not_done_again_until_it_is_merged_and_reopened() {
    let mut first = OpenCode::with_tasks(&["One", "Two after:1"]);
    let mut other = first.on_side_branch();
    other.start("1").unwrap();
    other.run("echo 21 >> src/a.py");
    other.set_status("1", "done");
    other.end_turn();
    assert_contains(first.start("1"), "done in side");
    assert_contains(first.start("2"), "needs the code of TASK-001: commit it in side, and merge that into main");
    other.commit();
    first.files.git(&format!("worktree remove --force {}", other.files.root().display()));
    assert_contains(first.start("1"), "done in side");
    first.by_hand("git merge -q side");
    first.start("2").unwrap();
    first.start("1").unwrap();
}

#[test]
fn subagents_and_forks_work_under_the_same_claim() {
    let mut opencode = OpenCode::with_tasks(&["One"]);
    opencode.start("1").unwrap();
    opencode.switch_to_child();
    opencode.start("1").unwrap();
    opencode.switch_to("ses_fork");
    assert_eq!(opencode.send("prompt", json!({"text": "hm", "forked_from": ["ses_a"]}))["attach"], json!(null));
    opencode.start("1").unwrap();
}

#[test]
fn a_start_by_editing_the_backlog_claims_too() {
    let mut first = OpenCode::with_tasks(&["One"]);
    let mut other = first.on_side_branch();
    let start = "sed -i s/todo/in_progress/ .meridian/task-backlog.yaml";
    assert_eq!(first.run(start), None);
    assert_contains(other.run(start), "claimed by another session");
    assert_eq!(other.task("1").status, Status::Todo);
}

#[test]
fn a_task_whose_plan_waits_in_another_worktree_is_not_next() {
    let first = OpenCode::with_tasks(&["One", "Part of one parent:1", "Other"]);
    let mut other = first.on_side_branch();
    other.tool("task-manager", json!({"taskId": "1", "planContent": "- [ ] Do it\n"})).unwrap();
    assert_eq!(first.next_tasks(), ["TASK-003"]);
}

#[test]
fn a_session_that_begins_with_work_is_named_by_its_task() {
    let mut opencode = OpenCode::with_tasks(&["Export orders"]);
    opencode.switch_to("ses_b");
    opencode.prompt("Work on this Meridian task: 1");
    let running = opencode.overview().running;
    assert_eq!(running.iter().find(|session| session.id == "ses_b").unwrap().topic, "Export orders");
}
