//! What one of Meridian's tools gives back. A refusal is an answer for the model, not a failure of the request.

use crate::agent::text::{capped, escaped};
use crate::error::{Error, NextStep};
use crate::model::id::TaskId;

const RESULT_CHARS: usize = 6_000;
/// Leaves room in a result for what it says about the rest.
pub const BODY_CHARS: usize = RESULT_CHARS - 300;

#[derive(Debug, PartialEq)]
pub enum ToolReply {
    Done(String),
    Refused(String),
    /// The plan may be built.
    Approved {
        text: String,
        /// Whether the host is to switch to its builder. A subagent stays what it is.
        hands_over: bool,
    },
    /// The host is to ask the person, and to report their answer.
    Ask(ApprovalRequest),
}

#[derive(Debug, PartialEq)]
pub struct ApprovalRequest {
    pub task: TaskId,
    pub title: String,
    pub is_amendment: bool,
    /// Safe to print.
    pub plan: String,
    /// A list of those that the approval would cover, which is safe to print too. Empty without any.
    pub subtasks: String,
}

impl ToolReply {
    pub(super) fn refusal(error: &Error) -> Self {
        Self::Refused(for_the_agent(error))
    }

    /// Escaped, and cut to the size of a result.
    pub(super) fn fit_for_the_model(mut self) -> Self {
        match &mut self {
            Self::Done(text) | Self::Refused(text) | Self::Approved { text, .. } => {
                *text = capped(&escaped(text), RESULT_CHARS, "ask for less");
            }
            Self::Ask(_) => {}
        }
        self
    }
}

/// The core's hints name commands; an agent has tools for the same.
pub fn for_the_agent(error: &Error) -> String {
    error.worded(|step| match step {
        NextStep::ListTasks => "task-list",
        NextStep::ListMemories => "memory_read",
        NextStep::StartAnyway => "set force if the user says to start anyway",
        NextStep::ChangeDependencies | NextStep::Repair => step.as_command(),
    })
}
