//! The tasks that a person has queued, and what has halted them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::id::TaskId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Queue {
    /// Only a person changes which they are, and their order.
    pub entries: Vec<Entry>,
    pub is_paused: bool,
    /// How agents' turns have ended badly. The other stops are read from the tasks.
    pub stops: Vec<Stop>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub task: TaskId,
    /// The project's root in the worktree where it was queued.
    pub home: PathBuf,
    /// The roots of the worktrees that had it cancelled or blocked by then. Queueing it was the later word.
    pub overruled: Vec<PathBuf>,
    /// It does not run again, unless a person sends the work back while the queue lasts.
    pub is_done: bool,
    /// A person has resumed the queue past this task's failed checks, block or plan.
    pub is_waived: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    /// Absent where the session had no queued task.
    pub task: Option<TaskId>,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    FailedChecks(String),
    Blocked,
    /// Of this task or feature.
    PlanWaits(TaskId),
    ModelError(String),
    /// By Esc in the host.
    Interrupted,
    /// The host ended the turn, as it does when a permission is refused.
    CutShort,
    NoProgress,
    /// It changed files in each of its turns, and still did not close the task.
    Unfinished,
}

impl Stop {
    pub fn describe(&self) -> String {
        let task = self.task.as_deref().unwrap_or("no queued task");
        match &self.cause {
            Cause::FailedChecks(checks) => format!("{task} was closed with {checks}"),
            Cause::Blocked => format!("{task} is blocked"),
            Cause::PlanWaits(owner) => format!("the plan of {owner} waits for a decision"),
            Cause::ModelError(error) => format!("the model failed on {task}: {error}"),
            Cause::Interrupted if self.task.is_none() => "you interrupted an agent".to_owned(),
            Cause::Interrupted => format!("you interrupted the agent on {task}"),
            Cause::CutShort => format!("the turn on {task} was cut short, as by a refused permission"),
            Cause::NoProgress => format!("a turn on {task} changed no file, and left it open"),
            Cause::Unfinished => format!("{task} is still open after {MAX_PROMPTS} turns"),
        }
    }

    pub fn way_on(&self) -> &'static str {
        match self.cause {
            Cause::FailedChecks(_) => "It goes on once you accept the work or send it back, or resume.",
            Cause::Blocked => "It goes on once you reply. Resuming skips the task.",
            Cause::PlanWaits(_) => "It goes on once the plan is approved. Resuming lets other agents go on.",
            Cause::Interrupted => "It stays paused until you resume.",
            Cause::ModelError(_) | Cause::CutShort | Cause::NoProgress | Cause::Unfinished => {
                "See what the session last said. Resuming asks it to carry on."
            }
        }
    }
}

/// For one task, until a person resumes the queue. So the queue cannot prompt in a loop.
pub const MAX_PROMPTS: usize = 3;

impl Queue {
    pub fn open_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_done)
    }

    pub fn has_work(&self) -> bool {
        self.open_entries().next().is_some()
    }

    pub fn open_entry(&self, task: &TaskId) -> Option<&Entry> {
        self.open_entries().find(|entry| entry.task == *task)
    }

    /// A person's change from `before` to `after`, keeping what agents have done since. Nothing if the tasks are others.
    pub fn with_change(&self, before: &Self, after: &Self) -> Option<Self> {
        if !self.entries.iter().map(|entry| &entry.task).eq(before.entries.iter().map(|entry| &entry.task)) {
            return None;
        }
        let mut changed = after.clone();
        for (now, then) in self.entries.iter().zip(&before.entries) {
            if now != then
                && let Some(entry) = changed.entries.iter_mut().find(|entry| entry.task == now.task)
            {
                *entry = now.clone();
            }
        }
        if before.is_paused == after.is_paused {
            changed.is_paused = self.is_paused;
        }
        changed.stops.retain(|stop| self.stops.contains(stop) || !before.stops.contains(stop));
        changed.stops.extend(self.stops.iter().filter(|stop| !before.stops.contains(stop)).cloned());
        Some(changed)
    }
}
