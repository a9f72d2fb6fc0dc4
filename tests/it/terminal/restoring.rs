//! Every way of leaving gives the terminal back.

use std::fs;

use crate::support::dashboard::{CTRL_C, CTRL_Z, open};
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

#[test]
fn quitting_restores_the_terminal_and_what_was_on_it() {
    let project = Sandbox::fixture("demo");
    for key in ["q", CTRL_C] {
        let mut pty = open(project.terminal_script(r#"echo earlier; exec "$@""#));
        assert!(pty.is_taken());
        assert_eq!(pty.send(key).exit_code(), 0);
        pty.assert_restored();
        assert_eq!(pty.text().trim(), "earlier");
    }
}

#[test]
fn signals_restore_the_terminal_in_a_project_and_outside_one() {
    for project in [Sandbox::fixture("demo"), Sandbox::empty()] {
        for (signal, code) in [("HUP", 129), ("INT", 130), ("QUIT", 131), ("TERM", 143)] {
            let mut pty = Pty::spawn(project.terminal_command(""));
            pty.until("the dashboard", Pty::is_taken).signal(signal);
            assert_eq!(pty.exit_code(), code, "{signal}");
            pty.assert_restored();
        }
    }
}

fn suspend_and_continue(suspend: impl Fn(&mut Pty)) {
    let project = Sandbox::fixture("demo");
    let mut pty = open(project.terminal_script(r#"set -m; "$@"; echo SHELL; read -r line; echo "got $line"; fg"#));
    pty.send("nHalf a thou").see("Half a thou");
    suspend(&mut pty);
    pty.see("SHELL").assert_restored();
    pty.send("this\r").until("the dashboard", Pty::is_taken).see("Reserve stock").see("Half a thou");
    pty.send("ght\r").see("Added").quit();
    assert!(pty.has_written("got this"));
    assert_eq!(project.task("TASK-028")["title"], "Half a thought");
}

#[test]
fn ctrl_z_hands_the_terminal_to_the_shell_until_fg() {
    suspend_and_continue(|pty| {
        pty.send(CTRL_Z);
    });
}

#[test]
fn ctrl_z_also_stops_the_program_that_started_it() {
    let project = Sandbox::fixture("demo");
    let mut pty = open(project.terminal_script(r#"set -m; sh -c '"$@"; true' sh "$@"; echo SHELL; read -r line; fg"#));
    pty.send(CTRL_Z).see("SHELL").assert_restored();
    pty.send("\r").until("the dashboard", Pty::is_taken).see("Reserve stock").quit();
}

#[test]
fn a_stop_signal_hands_the_terminal_to_the_shell_until_fg() {
    suspend_and_continue(|pty| pty.signal("TSTP"));
}

#[test]
fn a_hang_up_ends_the_process_in_good_order() {
    let project = Sandbox::empty();
    let mut pty = open(project.terminal_command("demo"));
    pty.hang_up();
    // The signal, or the failure of a read or write, whichever comes first. Never a panic.
    let code = pty.exit_code();
    assert!([129, 1].contains(&code), "{code}");
    assert_eq!(fs::read_dir(&project.temp).unwrap().count(), 0);
}

#[test]
fn a_hang_up_ends_the_process_even_if_no_signal_is_passed_on() {
    let project = Sandbox::fixture("demo");
    let mut pty = open(project.terminal_script(r#"trap '' HUP; "$@"; exit $?"#));
    // Waits out the background work, since drawing its result would give the hang-up away.
    pty.see("Audit 126").hang_up();
    assert_eq!(pty.exit_code(), 1);
}

#[test]
fn half_typed_text_outlives_the_terminal_and_is_named_once() {
    let endings: [fn(&mut Pty); 2] = [Pty::hang_up, |pty| pty.signal("TERM")];
    for end in endings {
        let project = Sandbox::fixture("demo");
        let mut pty = project.open();
        end(pty.send("NHalf a thou").see("Half a thou"));
        pty.exit_code();
        assert_eq!(project.read(".state/drafts/text.md"), "Half a thou");
        let draft = ".meridian/.state/drafts/text.md";
        project.open().see(draft).quit();
        assert!(!project.open().text().contains(draft));
    }
}
