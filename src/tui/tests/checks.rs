//! Running the checks, and what the inbox and the digest say of an agent's work.

use serde_json::json;

use super::{Dashboard, OpenCode};
use crate::model::task::Status;
use crate::model::task::checks::Check;
use crate::model::task::results::Standing;
use crate::tui::state::event::Event;

impl Dashboard {
    /// Takes in what the checks report, until the screen has the text.
    fn await_checks(&mut self, text: &str) -> &mut Self {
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
