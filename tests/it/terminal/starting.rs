//! Starting outside a project, in the demo, on broken files and on a silent terminal.

use std::fs;
use std::path::Path;

use regex::bytes::Regex;

use crate::support::dashboard::open;
use crate::support::files::BACKLOG;
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

fn entries(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

fn welcome(sandbox: &Sandbox) -> Pty {
    let mut pty = Pty::spawn(sandbox.terminal_command(""));
    pty.see("init").see("demo");
    pty
}

#[test]
fn the_terminal_is_never_asked_anything() {
    // Cursor and status reports, device attributes, modes, window size, keyboard protocol, version and colours.
    let query = Regex::new(r"\x1b(\[[?>=]?[0-9;]*(n|c|\$p|t)|\[\?u|\[>0?q|\][0-9;]*\?|P)").unwrap();
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.send("\x0c").selected();
    pty.resize(20, 3);
    pty.see("Too small").quit();
    assert_eq!(query.find(&pty.output), None);
}

#[test]
fn outside_a_project_quitting_leaves_nothing() {
    let sandbox = Sandbox::empty();
    welcome(&sandbox).quit();
    assert_eq!(entries(&sandbox.root), 0);
}

#[test]
fn outside_a_project_i_starts_one() {
    let sandbox = Sandbox::empty();
    welcome(&sandbox).send("i").see("Backlog").send("nFirst step\r").see("Added").quit();
    assert_eq!(sandbox.task("TASK-001")["title"], "First step");
}

#[test]
fn outside_a_project_d_opens_the_demo() {
    let sandbox = Sandbox::empty();
    welcome(&sandbox).send("d").see("Reserve stock").quit();
    assert_eq!((entries(&sandbox.root), entries(&sandbox.temp)), (0, 0));
}

#[test]
fn the_demo_works_on_a_copy_and_removes_it() {
    let project = Sandbox::fixture("dialects/unindented");
    let before = project.read(BACKLOG);
    for is_signalled in [false, true] {
        let mut pty = open(project.terminal_command("demo"));
        pty.send("nTry it\r").see("Added TASK-036");
        assert_eq!(entries(&project.temp), 1);
        if is_signalled {
            pty.signal("TERM");
            assert_eq!(pty.exit_code(), 143);
        } else {
            pty.quit();
        }
        assert_eq!(entries(&project.temp), 0);
    }
    assert_eq!(project.read(BACKLOG), before);
}

#[test]
fn a_broken_backlog_shows_what_it_can_and_offers_repair() {
    let project = Sandbox::fixture("faults/bare-line");
    let before = project.read(BACKLOG);
    let mut pty = project.open();
    let fault = "task-backlog.yaml:9";
    pty.see("Import the book list").see(fault).see("repair").send("!").see("backup");
    assert_eq!(project.read(BACKLOG), before);
    pty.send("r").see_no(fault).quit();
    assert_eq!(project.task("TASK-002")["title"], "Search by author");
    assert_eq!(entries(&project.path(".state/backups")), 1);
}
