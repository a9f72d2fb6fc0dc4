//! What git has copied between worktrees is one item, and takes one decision.

use serde_json::json;

use crate::model::plan::PlanState;
use crate::model::review::log::Event;
use crate::project::{MemoryEdit, PlanAction, Request};
use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;
use crate::tui::tests::worktrees::{PLAN, agent_in, commit, finish, first_task, repository, submit, worktree};

const NOTHING: [&str; 0] = [];

fn with_a_waiting_plan() -> Sandbox {
    let main = repository();
    submit(&mut agent_in(&main, "ses_0", "Plan it"), PLAN);
    commit(&main);
    main
}

fn approve(files: &Sandbox) {
    let request = Request::DecidePlan { id: "1".into(), action: PlanAction::Approve, note: None, shown: None };
    files.project().perform(&request).unwrap();
}

#[test]
fn a_copy_of_a_plan_shows_once_and_not_at_all_once_it_is_decided() {
    let main = with_a_waiting_plan();
    let idle = worktree(&main, "idle");
    let mut dashboard = Dashboard::open(main, 60, 40);
    assert_eq!(dashboard.inbox_branches(), ["main"]);
    assert_eq!(dashboard.press("5 a").inbox_branches(), NOTHING);
    assert_eq!(idle.git("status --porcelain"), "");
    assert_eq!(dashboard.press("u").inbox_branches(), ["main"]);

    // Only a decision there frees an agent that comes later.
    dashboard.press("a");
    let _agent = agent_in(&idle, "ses_1", "Work on this Meridian task: 1");
    assert_eq!(dashboard.inbox_branches(), ["idle"]);
}

#[test]
fn a_plan_that_another_worktree_has_revised_shows_as_that_ones() {
    let main = with_a_waiting_plan();
    let [login, other] = ["login", "other"].map(|branch| worktree(&main, branch));
    submit(&mut agent_in(&login, "ses_1", "Revise it"), "- [ ] Count tries in a minute");
    let mut dashboard = Dashboard::open(main.clone(), 60, 40);
    assert_eq!(dashboard.inbox_branches(), ["login"]);
    submit(&mut agent_in(&other, "ses_2", "Revise it"), "- [ ] Count tries in an hour");
    assert_eq!(dashboard.inbox_branches(), ["login", "other"]);
}

#[test]
fn a_plan_that_drifts_in_one_worktree_is_not_taken_for_a_copy() {
    let main = with_a_waiting_plan();
    approve(&main);
    commit(&main);
    let login = worktree(&main, "login");
    login.append("tasks/TASK-001/TASK-001-plan.md", "- [ ] Drop the tests\n");
    let unfreeze = Request::DecidePlan { id: "1".into(), action: PlanAction::Unfreeze, note: None, shown: None };
    main.project().perform(&unfreeze).unwrap();
    approve(&main);
    assert_eq!(Dashboard::open(main, 60, 40).inbox_branches(), ["login"]);
}

#[test]
fn one_approval_frees_every_agent_that_the_same_text_holds() {
    for keys in ["5 enter c w enter a", "1 a c w enter a"] {
        let main = with_a_waiting_plan();
        let linked = ["one", "two"].map(|branch| worktree(&main, branch));
        let mut agents = [("ses_1", &linked[0]), ("ses_2", &linked[1])]
            .map(|(session, files)| agent_in(files, session, "Work on this Meridian task: 1"));
        let states = || [&main, &linked[0], &linked[1]].map(|files| first_task(files).plan.state);
        let mut dashboard = Dashboard::open(main.clone(), 100, 40);
        assert_eq!(dashboard.inbox_branches(), ["one"]);

        dashboard.jump("TASK-001").press(keys).shows("here and in one and two");
        assert_eq!(states(), [PlanState::Approved; 3]);
        dashboard.press("u");
        assert_eq!(states(), [PlanState::Submitted; 3]);
        dashboard.press("ctrl-r");
        for (agent, files) in agents.iter_mut().zip(&linked) {
            assert!(agent.wake().unwrap().contains("approved"));
            assert_eq!(files.project().plan(&first_task(files)).last_approval().unwrap().comments[0].text, "w");
        }
    }
}

#[test]
fn an_approval_does_not_reach_another_text() {
    let main = with_a_waiting_plan();
    let login = worktree(&main, "login");
    let mut agent = agent_in(&login, "ses_1", "Revise it");
    submit(&mut agent, "- [ ] Drop the tests");
    let mut dashboard = Dashboard::open(main.clone(), 100, 40);
    dashboard.jump("TASK-001").press("a a");
    assert_eq!([&main, &login].map(|files| first_task(files).plan.state), [PlanState::Approved, PlanState::Submitted]);
    assert_eq!(dashboard.inbox_branches(), ["login"]);
}

#[test]
fn an_approval_does_not_reach_subtasks_that_the_person_has_not_seen() {
    let main = with_a_waiting_plan();
    let login = worktree(&main, "login");
    login.append("task-backlog.yaml", "- {id: TASK-003, title: Drop the tests, status: todo, parent: TASK-001}\n");
    let _agent = agent_in(&login, "ses_1", "Work on this Meridian task: 1");
    let mut dashboard = Dashboard::open(main.clone(), 100, 40);
    dashboard.jump("TASK-001").press("a a");
    assert_eq!([&main, &login].map(|files| first_task(files).plan.state), [PlanState::Approved, PlanState::Submitted]);
    assert_eq!(dashboard.inbox_branches(), ["login"]);
}

#[test]
fn merged_work_is_one_item_with_its_diff_and_stays_accepted() {
    let main = repository();
    let login = worktree(&main, "login");
    finish(&mut agent_in(&login, "ses_1", "Limit logins"));
    commit(&login);
    main.git("merge -q login");
    let later = worktree(&main, "later");
    let mut dashboard = Dashboard::open(main.clone(), 100, 40);
    assert_eq!(dashboard.inbox_branches(), ["login"]);
    dashboard.jump("TASK-001").press("a").shows("@login TASK-001").shows("TRIES = 5").press("esc");
    dashboard.press("5 enter").shows("TRIES = 5").press("a").shows("here and in login");
    assert_eq!(dashboard.inbox_branches(), NOTHING);

    main.git(&format!("worktree remove --force '{}'", login.root().display()));
    assert_eq!(dashboard.inbox_branches(), NOTHING);
    assert_eq!([&main, &later].map(|files| first_task(files).review()), [Some(Event::Accepted), Some(Event::Closed)]);
}

#[test]
fn the_diff_outlasts_its_worktree() {
    let main = repository();
    let login = worktree(&main, "login");
    finish(&mut agent_in(&login, "ses_1", "Limit logins"));
    commit(&login);
    main.git(&format!("worktree remove --force '{}'", login.root().display()));
    main.git("merge -q login");
    Dashboard::open(main, 100, 40).press("5 enter").shows("TRIES = 5").press("a").shows("Accepted TASK-001");
}

#[test]
fn merged_work_that_is_sent_back_waits_nowhere() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    finish(&mut agent);
    commit(&login);
    main.git("merge -q login");
    let mut dashboard = Dashboard::open(main, 100, 40);
    assert_eq!(dashboard.press("5 R").write("Make it ten").press("enter").inbox_branches(), NOTHING);
    assert!(agent.wake().unwrap().contains("Make it ten"));
    finish(&mut agent);
    assert_eq!(dashboard.inbox_branches(), ["login"]);
}

#[test]
fn a_copy_of_a_memory_goes_with_any_decision_but_a_rewrite_shows() {
    let edit = |summary: Option<&str>| Request::EditMemories {
        ids: vec!["1".into()],
        edit: MemoryEdit { summary: summary.map(Into::into), reviewed: true, ..MemoryEdit::default() },
    };
    let archive = Request::ArchiveMemories { ids: vec!["1".into()], reason: None };
    for decision in [edit(None), edit(Some("Port 9090")), archive, Request::PurgeMemories(vec!["1".into()])] {
        let main = repository();
        agent_in(&main, "ses_0", "Hello").tool("memory_add", json!({"title": "Port", "content": "8080"})).unwrap();
        commit(&main);
        let login = worktree(&main, "login");
        let mut dashboard = Dashboard::open(main.clone(), 60, 40);
        assert_eq!(dashboard.inbox_branches(), ["main"]);
        main.project().perform(&decision).unwrap();
        assert_eq!(dashboard.inbox_branches(), NOTHING, "{decision:?}");
        if decision == edit(None) {
            let edit = MemoryEdit { summary: Some("Port 1".into()), ..MemoryEdit::default() };
            login.agent().perform(&Request::EditMemories { ids: vec!["1".into()], edit }).unwrap();
            assert_eq!(dashboard.inbox_branches(), ["login"]);
        }
    }
}
