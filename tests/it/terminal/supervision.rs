//! The dashboard beside a bridge, and beside the demo's agent.

use crate::support::bridge::Bridge;
use crate::support::dashboard::open;
use crate::support::sandbox::Sandbox;

#[test]
fn a_held_agent_rings_and_a_killed_one_drops_off() {
    let project = Sandbox::fixture("demo");
    project.configure("config.yaml", "alert: notification\n");
    let mut pty = project.open();
    let mut bridge = Bridge::start(&project);
    bridge.submit("TASK-027", "- [ ] Split it");
    let hold = "held by TASK-027";
    pty.see(hold).until("the notification", |pty| pty.has_written("\x1b]9;Meridian: build waits for you: TASK-027"));
    drop(bridge);
    pty.see_no(hold).quit();
}

#[test]
fn the_demos_agent_answers_a_comment_and_builds_what_is_approved() {
    let project = Sandbox::empty();
    let mut pty = open(project.terminal_command("demo"));
    pty.see("simulated agent").see("held by TASK-017").send("5").see("AN AGENT IS WAITING");
    pty.send("\r").see("c comment").send("cShorter\r").see("1 comment").send("R\r").see("Sent back");
    pty.see("AN AGENT IS WAITING").send("5").see("+ # Rate-limit the login endpoint (Shorter)").send("a");
    pty.see("simulated · TASK-017 · edit").quit();
}
