//! Running the checks, and what the inbox and the digest say of an agent's work.

use serde_json::json;

use super::{Dashboard, HandOver, OpenCode};
use crate::model::task::Status;
use crate::model::task::checks::Check;
use crate::model::task::results::Standing;
use crate::project::{Request, TaskEdit};
use crate::tui::state::event::Event;

impl Dashboard {
    /// Takes in what the checks report, until the screen has the text.
    pub(super) fn await_checks(&mut self, text: &str) -> &mut Self {
        while !self.screen().contains(text) {
            let news = self.check_news.1.recv_timeout(std::time::Duration::from_secs(60));
            self.send(Event::Checks(news.unwrap_or_else(|_| panic!("no {text:?}"))));
        }
        self
    }
}

fn beside_closed_work(config: &str) -> (Dashboard, OpenCode) {
    let mut agent = OpenCode::at_work();
    agent.files.append("config.yaml", config);
    agent.run("sed -i s/^2$/two/ src/a.py; echo 21 >> src/b.py");
    agent.shell("pytest", 1);
    agent.tool("task-manager", json!({"status": "done", "contextContent": "All done."})).unwrap();
    agent.end_turn();
    (Dashboard::open(agent.files.clone(), 60, 40), agent)
}

#[test]
fn the_digest_the_row_and_the_inbox_tell_of_closed_work() {
    let (mut dashboard, _agent) = beside_closed_work("");
    dashboard.shows("001 2 files, +2 −1 · tests failed").shows("“All done.”").shows("to accept");
    insta::assert_snapshot!("work-to-accept", dashboard.press("5").screen());
    dashboard.press("a").shows("Accepted TASK-001; tests failed");
    assert!(!dashboard.task("1").awaits_acceptance());
}

#[test]
fn a_command_is_shown_before_its_first_run_and_then_runs_at_once() {
    let (mut dashboard, agent) = beside_closed_work("test_command: grep two src/a.py\n");
    agent.files.write("tasks/TASK-001/TASK-001.yaml", "validation:\n  commands:\n    - touch build.log\n");
    let has_run = || agent.files.root().join("build.log").exists();
    dashboard.press("B").await_checks("Run 2 new commands?").shows("grep two src/a.py").shows("touch build.log");
    dashboard.press("enter esc");
    assert!(!has_run());
    dashboard.press("B").await_checks("Run 2 new commands?").press("y").await_checks("✓ brief passed");
    assert!(has_run());
    assert_eq!(agent.evidence().checks[&Check::Tests].standing, Standing::Passed);
    dashboard.press("esc B").await_checks("✓ brief passed");

    agent.files.replace("config.yaml", "grep two", "grep three");
    dashboard.press("esc B").await_checks("Run 1 new command?").lacks("touch build.log");
}

#[test]
fn a_check_shows_its_output_as_it_comes_and_can_be_cancelled() {
    let script = "sleep 600 & echo $! > .git/child; printf '\\033[31mhalf\\033[0mway\\n'; wait";
    let (mut dashboard, agent) = beside_closed_work(&format!("lint_command: {script}\n"));
    dashboard.press("B").await_checks("Run 1 new").press("y").await_checks("halfway");
    dashboard.press("esc").shows("running lint…").press("B").shows("halfway");
    dashboard.press("x").await_checks("lint cancelled");
    agent.by_hand("! grep -qs '^State:.[RS]' /proc/$(cat .git/child)/status");
    assert!(!agent.evidence().checks.contains_key(&Check::Lint));
}

const BRIEF: (&str, &str) = ("tasks/TASK-001/TASK-001.yaml", "validation:\n  commands:\n    - touch .git/ran\n");

/// TASK-002 is in progress, and TASK-003 has not been started.
fn beside_other_tasks(config: &str) -> (Dashboard, OpenCode) {
    let (mut dashboard, mut agent) = beside_closed_work(config);
    for title in ["Second", "Third"] {
        agent.tool("task-manager", json!({"title": title})).unwrap();
    }
    dashboard
        .files
        .project()
        .perform(&Request::EditTasks {
            ids: vec!["2".into()],
            edit: TaskEdit { status: Some(Status::InProgress), ..TaskEdit::default() },
            force: true,
        })
        .unwrap();
    dashboard.reload().jump("TASK-001");
    (dashboard, agent)
}

#[test]
fn the_projects_checks_run_without_the_briefs_being_allowed() {
    let (mut dashboard, agent) = beside_closed_work("test_command: grep two src/a.py\n");
    agent.files.write(BRIEF.0, BRIEF.1);
    dashboard.press("B").await_checks("p only the project's").press("p").await_checks("✓ tests passed");
    dashboard.press("esc B").await_checks("Run 1 new command?").shows("touch .git/ran");
    assert!(!agent.files.root().join(".git/ran").exists());
}

#[test]
fn the_projects_checks_count_for_all_work_under_way_and_a_briefs_for_its_task() {
    let (mut dashboard, agent) = beside_other_tasks("lint_command: grep two src/a.py\n");
    agent.files.write(BRIEF.0, BRIEF.1);
    agent.files.write("tasks/TASK-002/TASK-002.yaml", BRIEF.1);
    dashboard.press("B").await_checks("Run 2 new").press("y").await_checks("✓ brief passed");
    let results = ["1", "2", "3"].map(|id| {
        let evidence = agent.files.project().task_files(&dashboard.task(id)).evidence();
        (evidence.checks.contains_key(&Check::Lint), evidence.brief_checks.iter().any(|check| check.result.is_some()))
    });
    assert_eq!(results, [(true, true), (true, false), (false, false)]);
}

#[test]
fn a_run_names_its_task_also_when_it_is_shown_from_another() {
    const ELSEWHERE: &str = "not started for TASK-002";
    let (mut dashboard, _agent) = beside_other_tasks("lint_command: sleep 600\n");
    dashboard.press("B").await_checks("Run 1 new").press("y").shows("Checks for TASK-001 are running");
    dashboard.press("esc").jump("TASK-002").press("B").shows("Checks for TASK-001").shows(ELSEWHERE);
    dashboard.press("esc").jump("TASK-001").press("B").lacks(ELSEWHERE);
}

#[test]
fn quitting_during_a_run_asks_first() {
    let (mut dashboard, _agent) = beside_closed_work("lint_command: sleep 600\n");
    dashboard.press("B").await_checks("Run 1 new").press("y esc q").shows("Cancel the checks and quit?");
    dashboard.press("esc").shows("running lint…");
    assert_eq!(dashboard.handed_over, []);
    dashboard.press("q y");
    assert_eq!(dashboard.handed_over, [HandOver::Quit]);
}

#[test]
fn the_output_of_checks_that_passed_stays_and_failures_come_last() {
    let (mut dashboard, _agent) =
        beside_closed_work("test_command: expr 700 + 77; exit 1\nlint_command: seq 901 990\n");
    dashboard.press("B").await_checks("Run 2 new").press("y").await_checks("✓ lint passed");
    dashboard.shows("777").shows("990").press("g").shows("902");
}

#[test]
fn a_row_counts_concerns_in_words_and_a_question_keeps_its_lines() {
    let mut agent = OpenCode::at_work();
    agent.run("echo 21 >> src/b.py");
    agent.set_status("1", "done");
    let mut dashboard = Dashboard::open(agent.files.clone(), 60, 40);
    dashboard.press("5").shows("3 concerns");
    agent
        .tool("task-manager", json!({"taskId": "1", "status": "blocked", "contextContent": "Redis?\nOr files?"}))
        .unwrap();
    dashboard.reload();
    assert_eq!(dashboard.locate("Or files?").1, dashboard.locate("Redis?").1 + 1);
}

#[test]
fn a_blocked_task_rings_shows_in_the_header_and_takes_a_reply() {
    let mut agent = OpenCode::at_work();
    let mut dashboard = Dashboard::open(agent.files.clone(), 60, 40);
    agent.tool("task-manager", json!({"status": "blocked", "contextContent": "Which database?"})).unwrap();
    dashboard.reload().press("5").shows("⊘ 1 blocked").shows("Which database?");
    assert_eq!(dashboard.alerts, ["build waits for you: TASK-001 Count"]);
    dashboard.press("a").write("Postgres").press("enter");
    assert_eq!(dashboard.task("1").status, Status::InProgress);
    assert!(agent.wake().unwrap().contains("Postgres"));
}

#[test]
fn the_inbox_takes_a_change_past_a_hold_back() {
    let mut agent = OpenCode::held_in_repository();
    agent.run("echo 21 >> src/b.py");
    let mut dashboard = Dashboard::open(agent.files.clone(), 60, 40);
    dashboard.press("5 j").shows("~ src/b.py").shows("a take back").press("a");
    assert!(agent.code("src/b.py").ends_with("20b\n"));
    dashboard.press("u");
    assert!(agent.code("src/b.py").ends_with("21\n"));
}
