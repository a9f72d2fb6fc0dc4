//! Starting outside a project, in the demo, on broken files and on a silent terminal.

use std::fs;

use regex::bytes::Regex;

use crate::{
    pty::Pty,
    sandbox::{BACKLOG, Sandbox},
    steps::open,
};

fn entries(sandbox: &Sandbox, folder: &str) -> usize {
    fs::read_dir(sandbox.path(folder)).unwrap().count()
}

fn welcome(sandbox: &Sandbox) -> Pty {
    let mut pty = Pty::spawn(sandbox.command(&[]));
    pty.see("init").see("demo");
    pty
}

#[test]
fn the_terminal_is_never_asked_anything() {
    // Cursor and status reports, device attributes, modes, window size, keyboard protocol, version and colours.
    let query = Regex::new(r"\x1b(\[[?>=]?[0-9;]*(n|c|\$p|t)|\[\?u|\[>0?q|\][0-9;]*\?|P)").unwrap();
    let project = Sandbox::of("demo");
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
    assert_eq!(entries(&sandbox, "project"), 0);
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
    assert_eq!((entries(&sandbox, "project"), entries(&sandbox, "temp")), (0, 0));
}

#[test]
fn the_demo_works_on_a_copy_and_removes_it() {
    let project = Sandbox::of("dialects/unindented");
    let before = project.read(BACKLOG);
    for is_signalled in [false, true] {
        let mut pty = open(project.command(&["demo"]));
        pty.send("nTry it\r").see("Added TASK-028");
        assert_eq!(entries(&project, "temp"), 1);
        if is_signalled {
            pty.signal("TERM");
            assert_eq!(pty.exit_code(), 143);
        } else {
            pty.quit();
        }
        assert_eq!(entries(&project, "temp"), 0);
    }
    assert_eq!(project.read(BACKLOG), before);
}

#[test]
fn a_broken_backlog_shows_what_it_can_and_offers_repair() {
    let project = Sandbox::of("faults/bare-line");
    let before = project.read(BACKLOG);
    let mut pty = project.open();
    pty.see("Import the book list").see("task-backlog.yaml:9").see("repair").send("!").see("backup");
    assert_eq!(project.read(BACKLOG), before);
    pty.send("r").see_no("task-backlog.yaml:9").quit();
    assert_eq!(project.task("TASK-002")["title"], "Search by author");
    assert_eq!(entries(&project, "project/.meridian/.state/backups"), 1);
}
