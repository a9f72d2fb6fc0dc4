//! The progress bar and the dashboard, on a pseudo-terminal.

use crate::semantic::hub::{Hub, Reply};
use crate::semantic::project::{MEMORIES, PARAPHRASE};
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

#[test]
fn embed_shows_its_progress_and_the_dashboard_then_finds_by_meaning() {
    let project = Sandbox::with_memories(&MEMORIES);
    let hub = Hub::start(&[Reply::Sound, Reply::Sound]);
    let spawn = |line: &str| {
        let mut command = project.terminal_command(line);
        command.env("HF_ENDPOINT", hub.address());
        Pty::spawn(command)
    };
    let mut embed = spawn("embed");
    let bar = "░";
    assert_eq!(embed.see("Embedded 4 memories").see_no(bar).exit_code(), 0);
    let written = String::from_utf8_lossy(&embed.output);
    assert!(written.contains(bar) && written.contains("91/91 MB") && written.contains("3/4"), "{written}");

    let mut dashboard = spawn("--view memory");
    dashboard.see("Thumbnails").send(&format!("/{PARAPHRASE}")).see(PARAPHRASE).see("1 match").see("Users log in");
}
