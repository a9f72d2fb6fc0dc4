//! The progress bar and the dashboard, on a pseudo-terminal.

use portable_pty::CommandBuilder;

use crate::{
    MEMORIES, PARAPHRASE,
    hub::{Hub, Reply::Sound},
    pty::Pty,
    sandbox::Sandbox,
};

#[test]
fn embed_shows_its_progress_and_the_dashboard_then_finds_by_meaning() {
    let (project, hub) = (Sandbox::with_memories(&MEMORIES), Hub::start(&[Sound, Sound]));
    let spawn = |arguments: &[&str]| {
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_meridian-tui"));
        command.args(arguments);
        command.cwd(&project.root);
        command.env_clear();
        command.env("HOME", &project.home);
        command.env("HF_ENDPOINT", hub.address());
        Pty::spawn(command)
    };
    let mut embed = spawn(&["embed"]);
    assert_eq!(embed.see("Embedded 4 memories").see_no("░").exit_code(), 0);
    let written = String::from_utf8_lossy(&embed.output);
    assert!(written.contains("91/91 MB") && written.contains("3/4"), "{written}");

    let mut dashboard = spawn(&["--view", "memory"]);
    dashboard.see("Thumbnails").send(&format!("/{PARAPHRASE}")).see(PARAPHRASE).see("1 match").see("Users log in");
}
