//! Running a client's call in the session that it belongs to: the one whose hooks saw it begin, or else this server's own.

use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::agent::{self, CallEnd, Caller, Host, HostRun, SessionRequest, Tool, ToolReply, ToolUse, clipped};
use crate::error::{Error, Result};
use crate::hosts::hooks::run::{LockedRun, RunRecord};
use crate::hosts::mcp::tool_use;
use crate::hosts::{HOOKED, claude_code, codex};
use crate::model::host::HostId;
use crate::project::{Project, SignOfLife, random_id};

pub const CONTEXT_TOOL: &str = "project_context";
const NO_HOOKS: &str = "no hooks of Meridian's run in this session, so nothing holds your edits or records them. While a plan waits for the user, you have to leave the code alone yourself. Their decisions come with the results of these tools. In Claude Code or Codex, tell the user to run `meridian-tui doctor`, and to start you in the project's root.";
const CLIENT_CHARS: usize = 40;

const WORDS: Host = Host { id: HostId::McpClient, planner: None, builder: "mcp", read_tool: None, reports_late: false };

pub struct Request<'a> {
    pub tool: &'a str,
    pub arguments: Value,
    pub meta: &'a Map<String, Value>,
    /// What the client calls itself.
    pub client: Option<String>,
}

#[derive(Debug)]
pub struct Answer {
    pub text: String,
    pub is_error: bool,
}

/// The session of a client without hooks, which lasts as long as the server.
struct OwnSession {
    run: HostRun,
    sign_of_life: Option<SignOfLife>,
    is_warned: bool,
}

pub struct Calls {
    /// Asked until there is one, since a client may be set up before `init` has run.
    find_project: Box<dyn Fn() -> Result<Project> + Send>,
    project: Option<Project>,
    /// Where the client started the server.
    directory: PathBuf,
    program: Option<PathBuf>,
    session: Option<OwnSession>,
    /// For the sessions with hooks, which are all of one host.
    hooked: Option<HostRun>,
}

impl Calls {
    pub fn new(
        find_project: impl Fn() -> Result<Project> + Send + 'static,
        directory: PathBuf,
        program: Option<PathBuf>,
    ) -> Self {
        Self { find_project: Box::new(find_project), project: None, directory, program, session: None, hooked: None }
    }

    pub fn answer(&mut self, request: &Request<'_>) -> Answer {
        self.try_to_answer(request).unwrap_or_else(|error| Answer { text: error.to_string(), is_error: true })
    }

    fn try_to_answer(&mut self, request: &Request<'_>) -> Result<Answer> {
        let project = match &self.project {
            Some(project) => project.clone(),
            None => self.project.insert((self.find_project)()?).clone(),
        };
        let call = [claude_code::CALL_KEY, codex::CALL_KEY].iter().find_map(|key| request.meta.get(*key)?.as_str());
        if let Some(call) = call
            && let Some(record) = RunRecord::with_call(&project, call)
            && let Some(host) = HOOKED.iter().find(|host| host.words().id == record.host)
        {
            let host_run = self.hooked.get_or_insert_with(|| HostRun::new(host.words(), &project, String::new()));
            return LockedRun::with(host_run, &record.session, |run| {
                let origin = run.record.calls.remove(call).ok_or_else(|| Error::new("the call's turn has ended"))?;
                run.host_run.directory = origin.directory.canonicalize().unwrap_or(origin.directory);
                let caller = Caller { session: origin.session, ..Caller::default() };
                run_call(run.host_run, &caller, call, request)
            });
        }
        self.answer_without_hooks(&project, request)
    }

    fn answer_without_hooks(&mut self, project: &Project, request: &Request<'_>) -> Result<Answer> {
        let session = self.session.get_or_insert_with(|| {
            let mut run = HostRun::new(&WORDS, project, random_id());
            run.directory = self.directory.canonicalize().unwrap_or_else(|_| project.root().to_owned());
            run.program.clone_from(&self.program);
            project.note_visit();
            project.sessions().expire().ok();
            OwnSession { run, sign_of_life: None, is_warned: false }
        });
        if project.bridges().renew_sign_of_life(&session.run.id, &mut session.sign_of_life) {
            session.run.restore_sessions()?;
        }
        let agent = request.client.as_deref().map(|name| clipped(name, CLIENT_CHARS)).filter(|name| !name.is_empty());
        let caller = Caller { session: format!("mcp-{}", session.run.id), agent, ..Caller::default() };
        let mut answer = run_call(&mut session.run, &caller, &random_id(), request)?;
        // Nothing tells when the client's turn ends.
        session.run.in_session(caller, |request| agent::end_turn(request, None))?;
        if !std::mem::replace(&mut session.is_warned, true) || request.tool == CONTEXT_TOOL {
            answer.text += &format!("\n\n{}", agent::message(&[NO_HOOKS.to_owned()]).unwrap_or_default());
        }
        Ok(answer)
    }
}

fn run_call(run: &mut HostRun, caller: &Caller, id: &str, request: &Request<'_>) -> Result<Answer> {
    if request.tool == CONTEXT_TOOL {
        let call = ToolUse { name: CONTEXT_TOOL.to_owned(), ..tool_use(Tool::MemoryRead, id, Value::Null) };
        return between_both_ends(run, caller, &call, |session| {
            Ok(Answer { text: agent::fresh_context(session)?, is_error: false })
        });
    }
    let tool = Tool::named(request.tool).ok_or_else(|| Error::new(format!("Meridian has no tool {}", request.tool)))?;
    between_both_ends(run, caller, &tool_use(tool, id, request.arguments.clone()), |session| {
        Ok(match agent::run_tool(session, request.tool, &request.arguments) {
            ToolReply::Done(text) | ToolReply::Approved { text, .. } => Answer { text, is_error: false },
            ToolReply::Refused(text) => Answer { text, is_error: true },
            ToolReply::Ask(_) => return Err(Error::new("only the user's dashboard decides on a plan")),
        })
    })
}

/// Codex runs no hook after a tool that fails, so the server reports both ends itself, for every client.
fn between_both_ends(
    run: &mut HostRun,
    caller: &Caller,
    call: &ToolUse,
    work: impl FnOnce(&mut SessionRequest<'_>) -> Result<Answer>,
) -> Result<Answer> {
    if let Some(text) = run.in_session(caller.clone(), |session| agent::before_call(session, call))? {
        return Ok(Answer { text, is_error: true });
    }
    let mut answer = run.in_session(caller.clone(), work)?;
    let end = CallEnd { error: answer.is_error.then(|| answer.text.clone()), ..CallEnd::default() };
    // The change is made, so a failure from here on must not read as a refusal.
    if let Ok(Some(news)) = run.in_session(caller.clone(), |session| agent::after_call(session, call, &end)) {
        answer.text += &format!("\n\n{news}");
    }
    Ok(answer)
}
