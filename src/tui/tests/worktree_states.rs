//! A task that is built in another worktree stands the same in every view, and is decided where it is.

use std::fs;

use serde_json::json;

use crate::agent::worktrees::{perform, site_of_work};
use crate::hosts::opencode::tests::OpenCode;
use crate::model::activity::worktree::Site;
use crate::model::plan::PlanState;
use crate::model::review::log::Event;
use crate::model::task::Status;
use crate::project::{Request, WorkAction};
use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;
use crate::tui::tests::worktrees::{
    PLAN, agent_in, commit, edit_by_command, finish, first_task, repository, submit, worktree,
};

const FEATURE: &str = "tasks:
- {id: TASK-001, title: Schema, status: todo, parent: TASK-004}
- {id: TASK-002, title: Parser, status: todo, parent: TASK-004}
- {id: TASK-003, title: Announce, status: todo, depends_on: [TASK-001]}
- {id: TASK-004, title: Export, status: todo}
";

fn with_a_feature() -> (Sandbox, [Sandbox; 2]) {
    let main = repository();
    main.write("task-backlog.yaml", FEATURE);
    commit(&main);
    let linked = ["left", "right"].map(|branch| worktree(&main, branch));
    (main, linked)
}

fn set_second(agent: &mut OpenCode, status: &str) {
    agent.tool("task-manager", json!({"taskId": "2", "status": status, "contextContent": "Which dialect?"})).unwrap();
}

/// The first line that has the text, with single spaces and without the cursor.
fn line_with(dashboard: &mut Dashboard, text: &str) -> String {
    let screen = dashboard.screen();
    let line = screen.lines().find(|line| line.contains(text)).unwrap_or_else(|| panic!("no {text} in\n{screen}"));
    line.replace(['▌', '▕'], "").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_view_has_the_state_of_the_worktree_that_builds_it() {
    let (main, [left, right]) = with_a_feature();
    finish(&mut agent_in(&left, "ses_1", "Back end"));
    let mut agent = agent_in(&right, "ses_2", "Tooling");
    set_second(&mut agent, "in_progress");
    let mut dashboard = Dashboard::open(main, 60, 40);
    assert_eq!(line_with(&mut dashboard, "└ Schema"), "✓ 001 └ Schema to accept @left");
    assert_eq!(line_with(&mut dashboard, "Announce"), "◌ 003 Announce ← merge");
    dashboard.jump("TASK-004").shows("1/2 subtasks").shows("✓ TASK-001 Schema").shows("◐ TASK-002 Parser");
    dashboard.jump("TASK-002").shows("@right · ◐ in progress").press("] ]").shows("Which dialect?");
    dashboard.press("v").shows("TODO 2").shows("IN PROGRESS 1").press("v");
    dashboard.press("2").shows("✓ 001").shows("◐ 002").lacks("ready").press("c").lacks("✓ 001");
    dashboard.press("1 /").write("is:ready").press("enter").lacks("Schema").lacks("Announce").press("esc");

    set_second(&mut agent, "blocked");
    assert_eq!(line_with(dashboard.reload(), "├ Parser"), "⊘ 002 ├ Parser asks you @right");
    dashboard.jump("TASK-002").press(".");
    assert_eq!(line_with(&mut dashboard, "▸ Export"), "◌ 004 ▸ Export 1/2 in inbox");
}

#[test]
fn a_plan_and_work_are_decided_from_the_backlog() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    submit(&mut agent, PLAN);
    let before = main.content();
    let mut dashboard = Dashboard::open(main.clone(), 60, 40);
    assert_eq!(line_with(&mut dashboard, "◌ 001"), "◌ 001 Limit login attempts submitted @login");
    dashboard.jump("TASK-001").press("a").shows("Count tries").press("a");
    assert_eq!(first_task(&login).plan.state, PlanState::Approved);

    finish(&mut agent);
    dashboard.reload().jump("TASK-001").press("a").shows("TRIES = 5").press("a").shows("Accepted TASK-001, in login");
    assert_eq!(first_task(&login).review(), Some(Event::Accepted));
    main.assert_content(&before);
}

#[test]
fn a_feature_is_accepted_where_its_subtasks_have_come_together() {
    let (main, [left, right]) = with_a_feature();
    finish(&mut agent_in(&left, "ses_1", "Back end"));
    let mut agent = agent_in(&right, "ses_2", "Tooling");
    set_second(&mut agent, "in_progress");
    set_second(&mut agent, "done");
    let request = Request::DecideWork { id: "4".into(), action: WorkAction::Accept, note: None, shown: None };
    let refusal = perform(&main.project(), &Site::Here, &request).unwrap_err();
    assert_eq!(refusal.cause, "TASK-004 has subtasks that are done only in left and right");
    let mut dashboard = Dashboard::open(main.clone(), 60, 40);
    assert_eq!(line_with(&mut dashboard, "▾ Export"), "◌ 004 ▾ Export 2/2 ← merge");

    commit(&left);
    commit(&right);
    right.git("merge -q --no-edit -X ours left");
    right.write("task-backlog.yaml", FEATURE.replacen("todo", "done", 2));
    dashboard.reload().jump("TASK-004").press("D").shows("@right TASK-004").shows("TRIES = 5").press("a");
    assert_eq!(line_with(&mut dashboard, "▾ Export"), "✓ 004 ▾ Export 2/2 @right");
    assert!(dashboard.inbox_branches().is_empty());
    dashboard.lacks("to accept").jump("TASK-003").shows("◌ waiting for a merge");
}

#[test]
fn a_feature_is_not_accepted_while_a_merged_subtask_is_reworked_elsewhere() {
    let (main, [left, _]) = with_a_feature();
    let mut agent = agent_in(&left, "ses_1", "Back end");
    finish(&mut agent);
    set_second(&mut agent, "done");
    commit(&left);
    main.git("merge -q left");
    let decide = |id: &str, action, note| {
        perform(&main.project(), &Site::Here, &Request::DecideWork { id: id.into(), action, note, shown: None })
    };
    decide("1", WorkAction::SendBack, Some("Make it ten".to_owned())).unwrap();
    assert_eq!(decide("4", WorkAction::Accept, None).unwrap_err().cause, "its subtask TASK-001 is open again in left");
}

#[test]
fn merged_work_keeps_its_diff_and_shows_when_it_is_sent_back() {
    let main = repository();
    let login = worktree(&main, "login");
    finish(&mut agent_in(&login, "ses_1", "Limit logins"));
    commit(&login);
    main.git("merge -q login");
    let mut dashboard = Dashboard::open(main.clone(), 60, 40);
    dashboard.jump("TASK-001").press("a a").shows("here and in login").press("D").shows("TRIES = 5").press("esc u");
    assert_eq!(site_of_work(&main.project(), &"1".into()).root(), Some(login.project().root()));

    dashboard.press("R").write("Make it ten").press("enter");
    assert_eq!(first_task(&login).status, Status::InProgress);
    dashboard.shows("@login · ◐ in progress · sent back").lacks("to accept");
    dashboard.press("u a a D R").write("One more thing").press("enter").shows("@login · ◐ in progress · sent back");
}

#[cfg(unix)]
#[test]
fn with_a_shared_folder_checks_and_take_backs_act_where_the_work_was_done() {
    let main = Sandbox::new(&[("task-backlog.yaml", FEATURE), ("config.yaml", "test_command: grep 5 limit.py\n")]);
    fs::write(main.root().join(".gitignore"), ".meridian\n").unwrap();
    fs::write(main.root().join("limit.py"), "TRIES = 0\n").unwrap();
    main.git("init -q -b main");
    commit(&main);
    let login = worktree(&main, "login");
    std::os::unix::fs::symlink(main.path(""), login.root().join(".meridian")).unwrap();
    let code = || [&main, &login].map(|files| fs::read_to_string(files.root().join("limit.py")).unwrap());
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    submit(&mut agent, PLAN);
    edit_by_command(&mut agent);
    let mut dashboard = Dashboard::open(main.clone(), 100, 40);
    dashboard.press("5 j a");
    assert_eq!(code(), ["TRIES = 0\n"; 2]);
    dashboard.press("u");
    assert_eq!(code(), ["TRIES = 0\n", "TRIES = 5\n"]);

    dashboard.press("g a");
    finish(&mut agent);
    dashboard.reload().press("g B").await_checks("They come from login").press("y").await_checks("✓ tests passed");
    dashboard.press("esc").reload().shows("1 concern @login").shows("tests passed");
    dashboard.press("enter").shows("@login TASK-001").lacks("changed since").press("V");
    assert_eq!(code(), ["TRIES = 0\n"; 2]);
    dashboard.press("u");
    assert_eq!(code(), ["TRIES = 0\n", "TRIES = 5\n"]);
    dashboard.press("ctrl-r");
    assert_eq!(code(), ["TRIES = 0\n"; 2]);
}

#[test]
fn a_feature_leads_its_subtasks_in_the_inbox_and_the_header_keeps_its_order() {
    let (main, [left, right]) = with_a_feature();
    let mut agents = [agent_in(&left, "ses_1", "Back end"), agent_in(&right, "ses_2", "Tooling")];
    finish(&mut agents[0]);
    right.write("task-backlog.yaml", FEATURE.replacen("todo", "done", 1));
    for id in ["2", "4"] {
        agents[1].tool("task-manager", json!({"taskId": id, "status": "done"})).unwrap();
    }
    let mut dashboard = Dashboard::open(main, 60, 40);
    let screen = dashboard.press("5").screen();
    let place = |text: &str| screen.find(text).unwrap_or_else(|| panic!("no {text} in\n{screen}"));
    assert!(place("✓ 004") < place("✓ 001") && place("✓ 004") < place("✓ 002"), "{screen}");
    assert!(place("Back end") < place("Tooling"), "{screen}");
}
