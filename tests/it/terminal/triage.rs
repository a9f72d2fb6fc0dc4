//! Adding and changing tasks.

use std::fs::{self, File};

use crate::support::files::BACKLOG;
use crate::support::sandbox::Sandbox;

#[test]
fn a_task_is_added_changed_and_undone_across_a_restart() {
    let project = Sandbox::fixture("demo");
    let before = project.read(BACKLOG);
    let mut pty = project.open();
    pty.send("n").see("New task").send("Fix login !P1 after:12\r").see("Added TASK-028");
    let task = project.task("TASK-028");
    assert_eq!(task["title"], "Fix login");
    assert_eq!(task["priority"], "P1");
    assert_eq!(task["depends_on"][0], "TASK-012");

    assert_eq!(pty.send("s").see("Status of").send("b").selected(), "TASK-028");
    assert_eq!(project.task("TASK-028")["status"], "blocked");
    pty.send("p").see("Priority of").send("0").selected();
    assert_eq!(project.task("TASK-028")["priority"], "P0");
    pty.send("u").selected();
    assert_eq!(project.task("TASK-028")["priority"], "P1");
    pty.quit();

    let mut pty = project.open();
    pty.send("u").selected();
    assert_eq!(project.task("TASK-028")["status"], "todo");
    pty.send("u").quit();
    assert_eq!(project.read(BACKLOG), before);
}

#[test]
fn keys_typed_ahead_act_on_the_result_of_those_before() {
    let project = Sandbox::fixture("demo");
    let before = project.task("TASK-012");
    assert_eq!(project.open().send("nFirst\rp0nSecond after:28\rsbp3uq").exit_code(), 0);
    assert_eq!(project.task("TASK-028")["priority"], "P0");
    let second = project.task("TASK-029");
    assert_eq!(second["status"], "blocked");
    assert_eq!(second["depends_on"][0], "TASK-028");
    assert_ne!(second["priority"], "P3");
    assert_eq!(project.task("TASK-012"), before);
}

#[test]
fn starting_a_waiting_task_asks_first() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.go_to("TASK-018").send("si").see("anyway");
    assert_eq!(project.task("TASK-018")["status"], "todo");
    pty.send("y").quit();
    assert_eq!(project.task("TASK-018")["status"], "in_progress");
}

#[test]
fn a_change_waits_for_the_lock_and_says_so() {
    let project = Sandbox::fixture("demo");
    fs::create_dir_all(project.path(".state")).unwrap();
    let mut pty = project.open();
    let lock = File::create(project.path(".state/lock")).unwrap();
    lock.lock().unwrap();
    pty.go_to("TASK-018").send("p3").see("Still saving");
    assert_eq!(project.task("TASK-018")["priority"], "P1");
    lock.unlock().unwrap();
    pty.see("undoes");
    assert_eq!(project.task("TASK-018")["priority"], "P3");
}
