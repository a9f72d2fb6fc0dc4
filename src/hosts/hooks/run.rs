//! One run of a session, from its start or resumption to its end, as it is kept between processes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::agent::{self, Caller, HostRun, Interruption, OpenCalls, SessionRequest};
use crate::error::Result;
use crate::model::host::HostId;
use crate::project::{Project, SessionFile};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    /// The name of its keeper's sign of life.
    pub id: String,
    pub host: HostId,
    pub session: String,
    /// Where its keeper answers hooks.
    pub socket: Option<PathBuf>,
    pub turn: Turn,
    /// The host's name for the latest turn, and the file that it writes the conversation to.
    pub turn_id: Option<String>,
    pub transcript: Option<PathBuf>,
    /// Those that have begun and not ended, by their ids.
    pub calls: BTreeMap<String, CallOrigin>,
    /// Names the latest hook to wait for a reason to wake it. The earlier ones give way.
    pub waiter: String,
    /// Whether a text that wakes it has yet to come back as a prompt.
    pub is_woken: bool,
    /// Such a text that the host did not take. Each is handed out once, so it waits here for the next prompt.
    pub owed: Option<String>,
    pub plan_prompt: Option<PlanPrompt>,
    pub cleared: Option<Cleared>,
    open_calls: OpenCalls,
}

/// The person has replaced the conversation with an empty one, under another id.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cleared {
    pub at: SystemTime,
    pub host_id: Option<u32>,
    /// Whether the next one goes on with its task.
    pub passes_on: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Turn {
    #[default]
    NoneYet,
    Running,
    Ended,
    /// By the person or by a failure, so it must not start again until the files no longer have this stamp.
    CutShort(u64),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CallOrigin {
    pub session: String,
    pub directory: PathBuf,
}

/// The call with which the agent leaves the host's plan mode.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlanPrompt {
    pub call: String,
    /// The fingerprint of the plan that it presented.
    pub presented: String,
    /// Where the host keeps it, and the person may edit it.
    pub file: Option<PathBuf>,
    pub was_raised: bool,
}

impl RunRecord {
    pub fn read(project: &Project, session: &str) -> Option<Self> {
        project.sessions().read(session, SessionFile::Run)
    }

    /// The live one whose hooks saw this call begin.
    pub fn with_call(project: &Project, call: &str) -> Option<Self> {
        let runs = project.bridges().live();
        let since = runs.iter().map(|run| run.since).min()?;
        let records: Vec<Self> = project.sessions().written_since(SessionFile::Run, since);
        records
            .into_iter()
            .find(|record| record.calls.contains_key(call) && runs.iter().any(|run| run.name == record.id))
    }
}

/// A run that this process has to itself.
pub struct LockedRun<'a> {
    pub record: RunRecord,
    pub host_run: &'a mut HostRun,
    _lock: File,
}

impl<'a> LockedRun<'a> {
    /// Saves what `work` changed, also if it fails. Of `host_run`, only what it has read of the project is used.
    pub fn with<T>(host_run: &'a mut HostRun, session: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let project = &host_run.project().clone();
        let lock = project.sessions().lock(session)?;
        let stored = RunRecord::read(project, session).unwrap_or_default();
        let before = serde_json::to_vec(&stored).ok();
        let mut record = RunRecord { host: host_run.host(), session: session.to_owned(), ..stored };
        host_run.id.clone_from(&record.id);
        host_run.open_calls = std::mem::take(&mut record.open_calls);
        let mut run = Self { record, host_run, _lock: lock };
        let outcome = work(&mut run);
        run.record.open_calls = std::mem::take(&mut run.host_run.open_calls);
        // The dashboard looks again after every write.
        if serde_json::to_vec(&run.record).ok() != before {
            project.sessions().write(session, SessionFile::Run, &run.record)?;
        }
        outcome
    }

    /// What the last run left open ended with it.
    pub fn begin_anew(&mut self, id: String) {
        self.host_run.id.clone_from(&id);
        self.host_run.open_calls = OpenCalls::default();
        let RunRecord { host, session, owed, .. } = std::mem::take(&mut self.record);
        self.record = RunRecord { id, host, session, owed, ..RunRecord::default() };
    }

    /// In the session that the person talks to.
    pub fn in_root<T>(&mut self, work: impl FnOnce(&mut SessionRequest<'_>) -> Result<T>) -> Result<T> {
        self.host_run.in_session(Caller { session: self.record.session.clone(), ..Caller::default() }, work)
    }

    pub fn end_turn(&mut self, interruption: Option<Interruption>) -> Result<()> {
        let is_cut_short = interruption.is_some();
        let outcome = self.in_root(|request| agent::end_turn(request, interruption));
        let RunRecord { session, turn, calls, plan_prompt, .. } = &mut self.record;
        *turn = if is_cut_short { Turn::CutShort(agent::waking_stamp(self.host_run.project())) } else { Turn::Ended };
        calls.retain(|_, origin| origin.session != *session);
        *plan_prompt = None;
        outcome
    }
}
