//! A line of `metrics.jsonl`. It holds ids and names, never a task's or a memory's text.

use serde::{Deserialize, Serialize};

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
        task: String,
    },
    TaskStarted {
        task: String,
    },
    TaskClosed {
        task: String,
        status: String,
    },
    TaskReopened {
        task: String,
    },
    /// Its creation was undone.
    TaskRemoved {
        task: String,
    },
    Renumbered {
        from: String,
        to: String,
    },
    /// A plan, or an amendment to one.
    PlanSubmitted {
        task: String,
    },
    PlanDecided {
        task: String,
    },
    MemoryAdded {
        memory: String,
    },
    MemoryRemoved {
        memory: String,
    },
    Prompted {
        session: String,
    },
    /// For a child session's call, `session` and `agent` are those of the session that started it.
    ToolCalled {
        session: String,
        agent: String,
        tool: String,
        success: bool,
    },
}
