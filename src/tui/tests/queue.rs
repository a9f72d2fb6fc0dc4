//! Queueing from the backlog, the queue's own view, and a stop in the inbox.

use serde_json::json;

use crate::hosts::opencode::tests::OpenCode;
use crate::model::task::quick_add::NewTask;
use crate::project::Request;
use crate::testing::Sandbox;
use crate::tui::View;
use crate::tui::tests::Dashboard;

fn with_a_feature(width: u16) -> Dashboard {
    let files = Sandbox::new(&[]);
    for line in ["Export orders", "Store the jobs parent:1", "Write the file parent:1 after:2", "Tidy up"] {
        files.project().perform(&Request::AddTask { task: NewTask::parse(line).unwrap(), force: false }).unwrap();
    }
    Dashboard::open(files, width, 30)
}

fn queued(dashboard: &Dashboard) -> Vec<String> {
    dashboard.app.shared.data.overview.queue.rows.iter().map(|row| row.task[7..].to_owned()).collect()
}

#[test]
fn keys_queue_reorder_pause_and_take_out() {
    let mut dashboard = with_a_feature(60);
    dashboard.press("7 tab");
    assert_eq!(dashboard.app.browser.view(), View::Backlog);
    dashboard.jump("TASK-001").press("Q").shows("Queue 0/2 waiting").jump("TASK-004").press("Q");
    assert_eq!(queued(&dashboard), ["2", "3", "4"]);
    dashboard.press("7 tab G K K");
    assert_eq!(queued(&dashboard), ["4", "2", "3"]);
    dashboard.press("J E").shows("Queue 0/3 paused").press("E").shows("Queue 0/3 waiting").press("Q");
    assert_eq!(queued(&dashboard), ["2", "3"]);
    dashboard.press("u");
    assert_eq!(queued(&dashboard), ["2", "4", "3"]);
    dashboard.press("1").jump("TASK-001").press("Q");
    assert_eq!(queued(&dashboard), ["4"]);
}

#[test]
fn a_stop_shows_in_the_inbox_which_resumes() {
    for width in [60, 140] {
        let mut dashboard = with_a_feature(width);
        let mut opencode = OpenCode::beside(&dashboard.files);
        opencode.prompt("Build the export");
        opencode.end_turn();
        dashboard.reload().jump("TASK-001").press("Q");
        opencode.wake().unwrap();
        opencode.set_status("2", "in_progress");
        opencode.send("rest", json!({"stopped": {"by": "error", "message": "Overloaded"}}));
        insta::assert_snapshot!(format!("queue_{width}"), dashboard.reload().press("8").screen());
        insta::assert_snapshot!(format!("queue_stopped_{width}"), dashboard.press("5").screen());
        assert_eq!(opencode.wake(), None);
        dashboard.press("a").shows("Queue 0/2 running");
        assert!(opencode.wake().is_some());
    }
}
