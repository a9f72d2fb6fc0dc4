//! A line of `metrics.jsonl`. It holds ids and names, never a task's or a memory's text.

use serde::{Deserialize, Serialize};

use crate::model::id::{MemoryId, TaskId};
use crate::model::time::Time;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metric {
    pub timestamp: Time,
    #[serde(flatten)]
    pub event: MetricEvent,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum MetricEvent {
    TaskOpened {
        task: TaskId,
    },
    TaskStarted {
        task: TaskId,
    },
    TaskClosed {
        task: TaskId,
        status: String,
    },
    TaskReopened {
        task: TaskId,
    },
    /// Its creation was undone.
    TaskRemoved {
        task: TaskId,
    },
    Renumbered {
        from: String,
        to: String,
    },
    /// A plan, or an amendment to one.
    PlanSubmitted {
        task: TaskId,
    },
    PlanDecided {
        task: TaskId,
    },
    MemoryAdded {
        memory: MemoryId,
    },
    MemoryRemoved {
        memory: MemoryId,
    },
    Prompted {
        session: String,
    },
    /// For a child session's call, `session` and `agent` are those of the session that started it.
    ToolCalled {
        session: String,
        agent: String,
        tool: String,
        /// Nothing where its command went on in the background.
        success: Option<bool>,
    },
    /// The end of a command whose call is counted already.
    BackgroundEnded {
        session: String,
        tool: String,
        success: bool,
    },
}
