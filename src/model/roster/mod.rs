//! Who has which task, and which come next. All worktrees of a repository share one roster.
//!
//! It holds only what no backlog can say. Whether a claim or a stop still stands is looked up each time.

pub mod assignments;
pub mod queue;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::activity::worktree::Worktree;
use crate::model::id::TaskId;
use crate::model::roster::queue::Queue;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Roster {
    /// The latest for each task. One that has ended still says where the work is.
    pub claims: BTreeMap<TaskId, Claim>,
    /// Where an agent last submitted a plan for a task that existed before.
    pub plans: BTreeMap<TaskId, Worktree>,
    pub queue: Queue,
    /// Goes up when a session has become free in a way that no watched file shows, so that its host asks for work.
    pub nudges: usize,
}

/// A session that a person talks to. Its subagents work under its claims.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claimant {
    pub session: String,
    /// The first session of its line of forks, which all share their tasks.
    pub original: String,
    /// The host's run, whose end ends the claim.
    pub run: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub by: Claimant,
    pub worktree: Worktree,
    pub phase: Phase,
    /// How often the queue has prompted for it, since it was last closed or stopped there.
    pub prompts: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The session has been given the task, and has yet to set it in progress.
    Reserved,
    /// The queue's turn has ended without a start. The task is the session's only while it is queued.
    Unstarted,
    Started,
    /// Its turn has ended with the task open.
    Resting,
    /// The turn in which it closed the task is over.
    Closed,
}

impl Phase {
    pub fn is_reservation(self) -> bool {
        matches!(self, Self::Reserved | Self::Unstarted)
    }
}
