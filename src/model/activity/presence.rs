//! An agent's session that is running, and a task on its way to one.

use serde::{Deserialize, Serialize, Serializer};

use crate::model::activity::prompt::OpenPrompt;
use crate::model::activity::worktree::{Site, Worktree};
use crate::model::host::HostId;
use crate::model::id::{MemoryId, TaskId};
use crate::model::time::Time;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Running {
    pub id: String,
    #[serde(serialize_with = "host_key")]
    pub host: HostId,
    pub agent: String,
    /// How its first message began.
    pub topic: String,
    pub task: Option<TaskId>,
    /// The task whose plan holds its edits.
    pub held_by: Option<TaskId>,
    /// The host's prompts that it or its subagents have stopped at, oldest first.
    pub asking: Vec<OpenPrompt>,
    #[serde(rename = "busy")]
    pub is_busy: bool,
    pub last_action: String,
    pub last_action_at: Time,
    /// Since its last compaction.
    pub recalled: Vec<Recalled>,
    /// Where it runs.
    #[serde(flatten)]
    pub worktree: Worktree,
    /// Whose files it works with, which worktrees can share.
    #[serde(skip)]
    pub site: Site,
}

fn host_key<S: Serializer>(host: &HostId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(host.key())
}

/// A memory that a session was given without asking.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recalled {
    pub id: MemoryId,
    pub why: String,
    pub chars: usize,
    /// Whether the session has been told that it was archived since.
    pub is_retracted: bool,
}

impl Running {
    pub fn state(&self) -> &'static str {
        if !self.asking.is_empty() {
            return "asking";
        }
        // Nothing shows what it does between its calls.
        if !self.host.has_hooks() {
            return "connected";
        }
        match (&self.held_by, self.is_busy) {
            (Some(_), _) => "held",
            (None, true) => "working",
            (None, false) => "idle",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SentTask {
    pub task: TaskId,
    /// Absent where it waits for the next session.
    pub session: Option<String>,
}
