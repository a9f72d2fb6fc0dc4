//! Taskwarrior 2.6 as a native peer. What it needs for one change at 1,000 tasks is the target at 10,000.

use std::process::Command;

use serde_json::{Value, json};

use crate::speed::commands::{RUNS, time, time_once};
use crate::speed::report::{self, Target};
use crate::support::files::write;
use crate::support::sandbox::Sandbox;

const PEER_TASKS: usize = 1_000;
const CHANGES: [&str; 2] = ["899 modify priority:H", "899 modify priority:L"];

/// Its median in milliseconds, on the first of the project's own tasks and with its default settings.
pub fn one_change(project: &Sandbox) -> Option<f64> {
    let version = Command::new("task").arg("--version").output().map(|output| output.stdout).unwrap_or_default();
    if !version.starts_with(b"2.6") {
        println!("Taskwarrior 2.6 was not measured; it is Debian's package taskwarrior");
        return None;
    }
    let folder = project.home.join("taskwarrior");
    let uuid = |id: &str| format!("00000000-0000-4000-8000-{:0>12}", id.trim_start_matches("TASK-"));
    let mut tasks = project.json("task list").as_array().unwrap().clone();
    tasks.sort_by_key(|task| uuid(task["id"].as_str().unwrap()));
    let as_its_task = |task: &Value| {
        json!({
            "uuid": uuid(task["id"].as_str().unwrap()),
            "description": task["title"],
            "status": "pending",
            "entry": "20260101T000000Z",
            "tags": task["tags"],
        })
    };
    let export: Value = tasks.iter().take(PEER_TASKS).map(as_its_task).collect();
    write(&folder.join("tasks.json"), export.to_string());
    write(&folder.join("taskrc"), "");
    let command = |line: &str| {
        let mut command = Command::new("task");
        command
            .args(line.split(' '))
            .current_dir(&folder)
            .env("TASKRC", folder.join("taskrc"))
            .env("TASKDATA", &folder);
        command
    };
    time_once(command("import tasks.json"));
    Some(report::times("Taskwarrior, a change at 1,000", time(&CHANGES, RUNS, command), Target::None))
}
