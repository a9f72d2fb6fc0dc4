//! The calls that have begun and not ended: all that has to last from one request to the next outside the files.
//!
//! Storing it would add a write to every call. So it is plain data that the host keeps, in memory or serialized.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::agent::calls::background::BackgroundCommand;
use crate::agent::calls::handing_over::WatchedTasks;
use crate::model::id::TaskId;
use crate::project::{Bookmark, OperationReport};

/// Calls whose end is never reported must not fill the memory.
const MAX_CALLS: usize = 1000;
const MAX_WATCHED_FILES: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub struct OpenCalls {
    /// Oldest first.
    calls: Vec<OpenCall>,
    /// A host need not say which call a run of one of Meridian's tools belongs to, so these go by the tool's name.
    changes: Vec<UnclaimedChange>,
    /// Oldest first.
    pub(super) in_background: Vec<BackgroundCommand>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct OpenCall {
    pub session: String,
    pub id: String,
    pub tool: String,
    /// Its command or file, redacted.
    pub object: Option<String>,
    pub began: SystemTime,
    pub state: CallState,
    pub watch: Watch,
}

#[derive(Serialize, Deserialize)]
pub(super) enum CallState {
    Refused,
    Looking,
    MayBeWriting,
    /// Its turn has ended. It is remembered for its audit line, because a host may report the two ends in either order.
    Overdue(Option<ToolChange>),
}

/// How things stood before a call, to tell afterwards what it did.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Watch {
    pub bookmark: Option<Bookmark>,
    pub files: Vec<WatchedFile>,
    pub tasks: Option<WatchedTasks>,
    /// The code as it was last seen before a command.
    pub tree: Option<String>,
}

/// A file of `.meridian/` that a call may be editing.
#[derive(Serialize, Deserialize)]
pub(super) struct WatchedFile {
    pub file: String,
    pub before: Option<Vec<u8>>,
    /// A command can run for long, and any other change to a plan meanwhile may be a person's.
    pub counts_only_ticks: bool,
}

/// What one of Meridian's tools changed, for the audit line of its call.
#[derive(Serialize, Deserialize)]
pub(super) struct ToolChange {
    pub task: Option<TaskId>,
    pub ids: Vec<String>,
    pub operation: Option<String>,
    pub summary: String,
}

#[derive(Serialize, Deserialize)]
struct UnclaimedChange {
    session: String,
    tool: String,
    change: ToolChange,
}

impl OpenCalls {
    pub(super) fn begin(&mut self, call: OpenCall) {
        self.end(&call.session, &call.id);
        if self.calls.len() >= MAX_CALLS {
            self.calls.remove(0);
        }
        self.calls.push(call);
        let mut room = MAX_WATCHED_FILES;
        for call in self.calls.iter_mut().rev() {
            call.watch.files.truncate(room);
            room -= call.watch.files.len();
        }
    }

    /// Nothing if its beginning is not known, as after a restart.
    pub(super) fn end(&mut self, session: &str, id: &str) -> Option<OpenCall> {
        let position = self.calls.iter().position(|call| call.session == session && call.id == id)?;
        Some(self.calls.remove(position))
    }

    pub(super) fn under_way<'a>(&'a self, session: &'a str) -> impl Iterator<Item = &'a OpenCall> {
        let is_under_way = |call: &OpenCall| matches!(call.state, CallState::Looking | CallState::MayBeWriting);
        self.calls.iter().filter(move |call| call.session == session && is_under_way(call))
    }

    /// Ends the session's calls with its turn, and gives what each was watched for.
    pub(super) fn end_turn(&mut self, session: &str) -> Vec<Watch> {
        let mut watches = Vec::new();
        for call in self.calls.iter_mut().filter(|call| call.session == session) {
            match call.state {
                CallState::Looking | CallState::MayBeWriting => {
                    watches.push(std::mem::take(&mut call.watch));
                    call.state = CallState::Overdue(take_change(&mut self.changes, session, &call.tool));
                }
                CallState::Refused | CallState::Overdue(_) => {}
            }
        }
        // A refusal is reported at once, or never.
        self.calls.retain(|call| call.session != session || !matches!(call.state, CallState::Refused));
        self.changes.retain(|change| change.session != session);
        watches
    }

    /// For a new turn, by which every late report has come.
    pub(in crate::agent) fn forget_ended(&mut self, session: &str) {
        self.calls.retain(|call| call.session != session || !matches!(call.state, CallState::Overdue(_)));
    }

    pub(in crate::agent) fn may_be_writing(&self, session: &str) -> bool {
        self.calls.iter().any(|call| call.session == session && matches!(call.state, CallState::MayBeWriting))
    }

    pub(in crate::agent) fn note_change(&mut self, session: &str, tool: &str, report: OperationReport) {
        take_change(&mut self.changes, session, tool);
        let change = ToolChange {
            task: report.task().cloned(),
            ids: report.subject_names(),
            operation: report.operation,
            summary: report.summary,
        };
        self.changes.push(UnclaimedChange { session: session.to_owned(), tool: tool.to_owned(), change });
    }

    pub(super) fn claim_change(&mut self, session: &str, tool: &str) -> Option<ToolChange> {
        take_change(&mut self.changes, session, tool)
    }
}

fn take_change(changes: &mut Vec<UnclaimedChange>, session: &str, tool: &str) -> Option<ToolChange> {
    let position = changes.iter().position(|change| change.session == session && change.tool == tool)?;
    Some(changes.remove(position).change)
}
