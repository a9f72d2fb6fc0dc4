//! Archiving, restoring and purging memories.

use crate::support::files::{ARCHIVE, MEMORY};
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

const ENTRY: &str = r#""id":"mem-0043""#;

#[test]
fn a_memory_is_archived_with_a_reason_and_restored() {
    let project = Sandbox::fixture("demo");
    let line = project.read(MEMORY).lines().find(|line| line.contains(ENTRY)).unwrap().to_owned();
    let mut pty = project.open();
    pty.go_to("mem-0043").send("xNo grace any more\r").see("Archived mem-0043");
    assert!(!project.read(MEMORY).contains(ENTRY));
    assert!(project.read(ARCHIVE).contains("No grace any more"));
    pty.send("A").go_to("mem-0043").see("No grace any more").send("x").see("Restored mem-0043");
    assert!(project.read(MEMORY).lines().any(|restored| restored == line));
}

#[test]
fn purge_asks_on_a_terminal_and_takes_only_yes() {
    let project = Sandbox::fixture("demo");
    for (answer, code, is_kept) in [("\r", 1, true), ("n\r", 1, true), ("\x04", 1, true), ("y\r", 0, false)] {
        let mut pty = Pty::spawn(project.terminal_command("memory purge mem-0043"));
        assert_eq!(pty.see("[y/N]").see("mem-0043").send(answer).exit_code(), code, "{answer:?}");
        assert_eq!(project.read(MEMORY).contains("but no successor"), is_kept, "{answer:?}");
    }
}
