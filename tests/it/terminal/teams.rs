//! Leaving the screen for git's pager, and for another project.

use std::fs;

use crate::support::dashboard::open;
use crate::support::sandbox::Sandbox;

#[test]
fn a_commit_opens_in_the_pager_and_the_dashboard_comes_back() {
    let project = Sandbox::fixture("demo");
    project.git("init");
    project.git("commit --allow-empty -m TASK-014");
    let mut command = project.terminal_command("");
    command.env("PAGER", "sed s/^/paged:/; read answer </dev/tty");
    let mut pty = open(command);
    pty.go_to("TASK-014").send("[[").see("Test, ").send("o").see("paged:Author: Test");
    pty.send("\r").until("the dashboard", |pty| pty.is_taken() || pty.text().contains("Press Enter"));
    if !pty.is_taken() {
        pty.send("\r");
    }
    assert_eq!(pty.see("Backlog").selected(), "TASK-014");
}

#[test]
fn the_switcher_goes_to_another_project_and_back() {
    let project = Sandbox::fixture("demo");
    fs::create_dir(project.home.join("other")).unwrap();
    project.run("-C ../other init").success();
    let mut pty = project.open();
    pty.send("C").see("nothing waits").send("\r").see("No tasks yet");
    project.run("-C ../other task add 'Seen live'").success();
    pty.see("Seen live").send("C").see("in inbox").send("\r").see("Rotate refresh tokens").quit();
}
