//! Asking for upkeep of the memories after a turn. It runs in a process of its own, which outlives the host.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use chrono::TimeDelta;

use crate::error::Result;
use crate::model::settings::Settings;
use crate::project::Project;

/// `program` is this binary.
pub fn schedule(project: &Project, settings: &Settings, program: &Path) -> Result<()> {
    let delay = TimeDelta::seconds(settings.upkeep_delay_seconds as i64);
    project.upkeep().request(project.now() + delay)?;
    if !project.upkeep().is_running()? {
        start_detached(program, project.root());
    }
    Ok(())
}

/// A start that fails leaves the request for the next one.
fn start_detached(program: &Path, project: &Path) {
    let mut command = Command::new(program);
    command
        .arg("-C")
        .arg(project)
        .args(["upkeep", "--when-due"])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // In a group of its own, neither Ctrl-C nor the end of the host reaches it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const DETACHED_IN_NEW_GROUP: u32 = 0x0000_0208;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_IN_NEW_GROUP);
    }
    if let Ok(mut child) = command.spawn() {
        thread::spawn(move || child.wait());
    }
}
