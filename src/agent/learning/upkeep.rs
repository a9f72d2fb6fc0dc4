//! Asking for upkeep of the memories after a turn. It runs in a process of its own, which outlives the host.

use std::path::Path;
use std::thread;

use chrono::TimeDelta;

use crate::agent::detached::detached;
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
    if let Ok(mut child) = detached(program, project).args(["upkeep", "--when-due"]).spawn() {
        thread::spawn(move || child.wait());
    }
}
