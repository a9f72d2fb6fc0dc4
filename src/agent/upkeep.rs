//! What follows the end of a turn: its lessons, and a request for upkeep.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use chrono::TimeDelta;

use crate::agent::{PLAN_AGENT, Turn, lessons};
use crate::error::Result;
use crate::model::id::TaskId;

impl Turn<'_> {
    /// Both `idle` and `rest` lead here, since `opencode run` may exit before the second.
    pub(super) fn rest(&mut self, reply: &str) -> Result<()> {
        if self.is_child() || !std::mem::take(&mut self.session.is_busy) {
            return Ok(());
        }
        if self.settings.suggestions {
            let turn_log = std::mem::take(&mut self.session.work.turn_log);
            // A planner's long search ends in a plan, which is kept anyway.
            let mut found = turn_log.lessons(if self.session.agent == PLAN_AGENT { "" } else { reply });
            let tasks: Vec<TaskId> = turn_log.logs.into_iter().chain(self.session.task.clone()).collect();
            for task in tasks.iter().filter_map(|id| self.task(id)).collect::<Vec<_>>() {
                found.extend(lessons::marked(&task.id, &self.host.project.task_files(&task).log));
            }
            if !found.is_empty() {
                let memories = self.memories();
                self.host.project.suggest(found, memories.memories())?;
            }
        }
        if let Some(program) = self.host.program.as_ref().filter(|_| self.settings.upkeep) {
            let delay = TimeDelta::seconds(self.settings.upkeep_delay_seconds as i64);
            self.store().request_upkeep(self.host.project.now() + delay)?;
            if self.store().try_upkeep_lock()?.is_some() {
                start_detached(program, self.store().root());
            }
        }
        Ok(())
    }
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
    // In a group of its own, neither Ctrl-C nor the end of OpenCode reaches it.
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
