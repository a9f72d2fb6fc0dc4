//! One hook at work, and the steps that both hosts translate their events into.

use std::cell::RefCell;

use crate::agent::{self, Action, CallEnd, Caller, HostRun, Interruption, SessionRequest, ToolUse};
use crate::error::Result;
use crate::hosts::hooks::payload::{Call, Payload};
use crate::hosts::hooks::reply::Reply;
use crate::hosts::hooks::run::{CallOrigin, LockedRun, RunRecord, Turn};
use crate::hosts::hooks::{HookedHost, Process, keeper};
use crate::project::{Project, random_id};

const PLAN_MODE: &str = "plan";

pub struct Hook<'a> {
    pub host: &'a dyn HookedHost,
    pub project: &'a Project,
    pub payload: &'a Payload,
    pub process: &'a Process,
    pub(super) host_run: &'a RefCell<HostRun>,
}

impl Hook<'_> {
    pub fn is_in_subagent(&self) -> bool {
        self.payload.agent_id.is_some()
    }

    pub fn caller(&self) -> Caller {
        let Payload { session_id, agent_id, agent_type, permission_mode, .. } = self.payload;
        let words = self.host.words();
        if let Some(subagent) = agent_id {
            let agent = agent_type.as_ref().map(|kind| format!("{}/{kind}", words.builder));
            return Caller { session: subagent.clone(), agent, parent: Some(session_id.clone()), ..Caller::default() };
        }
        let agent = match (permission_mode.as_deref(), words.planner) {
            (None, _) => None,
            (Some(PLAN_MODE), Some(planner)) => Some(planner),
            (Some(_), _) => Some(words.builder),
        };
        Caller { session: session_id.clone(), agent: agent.map(str::to_owned), ..Caller::default() }
    }

    pub fn locked<T>(&self, work: impl FnOnce(&mut LockedRun<'_>) -> Result<T>) -> Result<T> {
        LockedRun::with(&mut self.host_run.borrow_mut(), &self.payload.session_id, work)
    }

    /// The session counts as running from here on.
    pub fn in_run<T>(&self, work: impl FnOnce(&mut LockedRun<'_>) -> Result<T>) -> Result<T> {
        self.locked(|run| {
            if !self.project.bridges().is_live(&run.record.id) {
                run.begin_anew(random_id());
                run.record.socket = keeper::start(self, &run.record.id)?;
            }
            run.host_run.program.clone_from(&self.process.program);
            work(run)
        })
    }

    pub fn in_session<T>(
        &self,
        run: &mut LockedRun<'_>,
        work: impl FnOnce(&mut SessionRequest<'_>) -> Result<T>,
    ) -> Result<T> {
        run.host_run.in_session(self.caller(), work)
    }

    /// Nothing for a session that is resumed, whose conversation has it already.
    pub fn block(&self) -> Result<Option<String>> {
        let is_resumed = self.payload.source.as_deref() == Some("resume")
            && agent::current_block(self.project, &self.caller().session).is_some();
        self.in_run(|run| if is_resumed { Ok(None) } else { self.in_session(run, agent::lasting_context).map(Some) })
    }

    /// `text` is empty for a message that the host wrote itself.
    pub fn prompt(&self, text: &str) -> Result<Reply> {
        self.in_run(|run| {
            let mut texts = Vec::new();
            if !self.is_in_subagent() {
                self.note_activity(&mut run.record);
                let prompt = self.payload.prompt.as_deref().unwrap_or_default();
                if agent::is_meridians(prompt) && std::mem::take(&mut run.record.is_woken) {
                    return Ok(Reply::Nothing);
                }
                texts.extend(run.record.owed.clone());
            }
            texts.extend(self.in_session(run, |request| {
                agent::note_new_message(request);
                agent::prompt(request, text)
            })?);
            if !self.is_in_subagent() {
                run.record.owed = None;
            }
            Ok(Reply::joined(&texts))
        })
    }

    fn note_activity(&self, record: &mut RunRecord) {
        if self.is_in_subagent() {
            return;
        }
        record.turn = Turn::Running;
        record.turn_id.clone_from(&self.payload.turn_id);
        record.transcript.clone_from(&self.payload.transcript_path);
    }

    pub fn before_call(&self, run: &mut LockedRun<'_>) -> Result<Reply> {
        let Payload { call, cwd, .. } = self.payload;
        self.note_activity(&mut run.record);
        let tool_use = self.host.tool_use(call, cwd);
        // The MCP server sees to both ends of those, and needs to know only whose call it is.
        let refusal = if is_meridians(&tool_use) {
            self.in_session(run, |_| Ok(None))?
        } else {
            self.in_session(run, |request| agent::before_call(request, &tool_use))?
        };
        if let Some(refusal) = refusal {
            return Ok(Reply::Refuse(refusal));
        }
        run.record.calls.insert(call.id.clone(), CallOrigin { session: self.caller().session, directory: cwd.clone() });
        Ok(Reply::Nothing)
    }

    /// The call as it was when it began, since a command can take the session to another folder.
    pub fn take_call(&self, run: &mut LockedRun<'_>, call: &Call) -> ToolUse {
        let origin = run.record.calls.remove(&call.id);
        self.host.tool_use(call, origin.as_ref().map_or(&self.payload.cwd, |origin| &origin.directory))
    }

    pub fn after_call(&self, run: &mut LockedRun<'_>, call: &ToolUse, end: &CallEnd) -> Result<Option<String>> {
        if is_meridians(call) {
            return Ok(None);
        }
        self.in_session(run, |request| agent::after_call(request, call, end))
    }

    /// Gives text for the summary request.
    pub fn compacting(&self) -> Result<Option<String>> {
        self.in_run(|run| self.in_session(run, agent::compacting))
    }

    /// For a turn that is about to end well, a subagent's too.
    pub fn stop(&self) -> Result<Reply> {
        let reply = self.payload.last_assistant_message.as_deref().unwrap_or_default();
        self.in_run(|run| {
            if let Some(text) = self.in_session(run, |request| agent::idle(request, reply))? {
                return Ok(Reply::GoOn(text));
            }
            if self.is_in_subagent() {
                let subagent = self.caller().session;
                run.record.calls.retain(|_, origin| origin.session != subagent);
            } else {
                run.end_turn(None)?;
            }
            Ok(Reply::Nothing)
        })
    }

    pub fn cut_short(&self, interruption: Interruption) -> Result<Reply> {
        self.in_run(|run| {
            if self.is_in_subagent() {
                self.in_session(run, |request| agent::end_turn(request, Some(interruption)))?;
            } else if run.record.turn == Turn::Running {
                run.end_turn(Some(interruption))?;
            }
            Ok(Reply::Nothing)
        })
    }

    /// It can be resumed, so it keeps its task and its hold.
    pub fn end_session(&self) -> Result<Reply> {
        self.locked(|run| {
            if !self.project.bridges().is_live(&run.record.id) {
                return Ok(Reply::Nothing);
            }
            let ended =
                if run.record.turn == Turn::Running { run.end_turn(Some(Interruption::ByHost)) } else { Ok(()) };
            self.project.bridges().end(&run.record.id)?;
            ended.map(|()| Reply::Nothing)
        })
    }
}

fn is_meridians(call: &ToolUse) -> bool {
    matches!(call.action, Action::Meridian(_))
}
