//! Translates each of the plugin's requests for `agent`, and its answer back. One bridge serves one run of OpenCode.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::agent;
use crate::agent::{CallEnd, Caller, HostRun, Interruption, Rewinds, SessionRequest, Tool, ToolUse};
use crate::error::{Error, Result};
use crate::hosts::opencode::names::OPENCODE;
use crate::hosts::opencode::protocol::{
    Call, Context, Envelope, Greeting, Hello, Outcome, PROTOCOL, Reply, Request, Sender, Stopped, Subject, Told,
    ToolDefinition,
};
use crate::hosts::opencode::{approval, panel, prompts, tool_use, undo};
use crate::hosts::paths::PathBases;
use crate::model::fields::Fields;
use crate::model::id::TaskRef;
use crate::model::secrets;
use crate::project::{Project, SignOfLife, json_line, random_id};

pub struct Bridge {
    run: HostRun,
    /// What a leading `~` in a path stands for, where OpenCode expands it.
    home: Option<PathBuf>,
    /// Given from the first request of a session on, so never by the sidebar's bridge.
    sign_of_life: Option<SignOfLife>,
    rewinds: Rewinds,
    subscription: Option<Subject>,
    /// Whether the last request left a session waiting for a person's message.
    expects_prompt: bool,
}

impl Bridge {
    pub fn new(project: &Project, program: Option<PathBuf>) -> Self {
        let mut run = HostRun::new(&OPENCODE, project, random_id());
        run.program = program;
        Self {
            run,
            home: None,
            sign_of_life: None,
            rewinds: Rewinds::default(),
            subscription: None,
            expects_prompt: false,
        }
    }

    /// The events that the last request asked for.
    pub fn take_subscription(&mut self) -> Option<Subject> {
        self.subscription.take()
    }

    /// For the time between a reply and the next request.
    pub fn prepare(&mut self) {
        if std::mem::take(&mut self.expects_prompt) {
            self.run.prepare_recall();
        }
    }

    pub fn reply(&mut self, line: &[u8]) -> Value {
        let fields = match parse_line(line) {
            Ok(fields) => fields,
            Err(cause) => return json!({"id": null, "error": cause}),
        };
        let mut message = json!({"id": fields.get("id")});
        match self.result_of(fields.into()) {
            Ok(result) => message["result"] = result,
            Err(error) => message["error"] = error.to_string().into(),
        }
        message
    }

    fn result_of(&mut self, request: Value) -> Result<Value> {
        let Envelope { sender, request } =
            serde_json::from_value(request).map_err(|error| Error::new(format!("not a request: {error}")))?;
        Ok(json!(self.answer(sender, request)?)["result"].take())
    }

    fn answer(&mut self, sender: Sender, request: Request) -> Result<Reply> {
        Ok(match request {
            Request::Hello(greeting) => Reply::Hello(self.hello(greeting)?),
            Request::Panel => Reply::Panel(panel::panel(&self.run, sender.session.as_deref())),
            Request::Choose { task } => {
                Reply::Choose { text: panel::choose(self.run.project(), TaskRef::new(task), sender.session)? }
            }
            Request::Shown { is_shown } => {
                agent::note_shown(self.run.project(), &caller(sender)?.session, is_shown)?;
                Reply::Shown {}
            }
            Request::Undone(report) => {
                let session = caller(sender)?.session;
                self.rewinds.undone(&self.run, &session, &undo::parse(self.run.project(), &report)?)?;
                Reply::Undone {}
            }
            Request::Redone => {
                self.rewinds.redone(&self.run, &caller(sender)?.session)?;
                Reply::Redone {}
            }
            Request::UndoKept => {
                self.rewinds.undo_kept(&self.run, &caller(sender)?.session)?;
                Reply::UndoKept {}
            }
            Request::Rest { stopped } => {
                self.in_session(sender, |request| agent::end_turn(request, stopped.map(interruption)))?;
                self.expects_prompt = true;
                Reply::Rest {}
            }
            Request::End => self.in_session(sender, |request| {
                agent::end_session(request)?;
                Ok(Reply::End {})
            })?,
            Request::Overtaken => {
                Reply::Overtaken { overtaken: self.in_session(sender, |request| Ok(agent::is_overtaken(request)))? }
            }
            Request::Wake => Reply::Wake { wake: self.in_session(sender, agent::wake)? },
            Request::Prompt { text } => {
                let text = text.unwrap_or_default();
                Reply::Prompt { attach: self.in_session(sender, |request| agent::prompt(request, &text))? }
            }
            Request::Context => Reply::Context(context(self.in_session(sender, agent::context)?)),
            Request::Compacting => Reply::Compacting { attach: self.in_session(sender, agent::compacting)? },
            Request::Before(call) => {
                let call = self.parse(call);
                Reply::Before { refuse: self.in_session(sender, |request| agent::before_call(request, &call))? }
            }
            Request::After { call, outcome } => {
                let call = self.parse(call);
                let end = tool_use::parse_end(&call, outcome);
                Reply::After { append: self.in_session(sender, |request| agent::after_call(request, &call, &end))? }
            }
            Request::Exited { call, outcome: Outcome { error, exit, .. } } => {
                let call = self.parse(call);
                let end = CallEnd { error, exit_code: exit, ..CallEnd::default() };
                self.in_session(sender, |request| agent::after_background_command(request, &call, &end))?;
                Reply::Exited {}
            }
            Request::Asking { prompts } => self.in_session(sender, |request| {
                agent::note_open_prompts(request, prompts::parse(prompts));
                Ok(Reply::Asking {})
            })?,
            Request::Tool(call) => {
                let reply = self.in_session(sender, |request| Ok(agent::run_tool(request, &call.tool, &call.args)))?;
                Reply::Tool(approval::tool_result(reply))
            }
            Request::Answer(answer) => {
                let answer = approval::parse_answer(answer);
                let reply = self.in_session(sender, |request| Ok(agent::answer_approval(request, answer)))?;
                Reply::Answer(approval::tool_result(reply))
            }
            Request::Idle { reply } => {
                let reply = reply.unwrap_or_default();
                Reply::Idle { remind: self.in_session(sender, |request| agent::idle(request, &reply))? }
            }
        })
    }

    /// The session counts as running from here on, for as long as this bridge lives.
    pub fn in_session<T>(
        &mut self,
        sender: Sender,
        work: impl FnOnce(&mut SessionRequest<'_>) -> Result<T>,
    ) -> Result<T> {
        let caller = caller(sender)?;
        if self.run.project().bridges().renew_sign_of_life(&self.run.id, &mut self.sign_of_life) {
            self.run.restore_sessions()?;
        }
        self.run.in_session(caller, work)
    }

    fn parse(&self, call: Call) -> ToolUse {
        tool_use::parse(call, &PathBases { directory: &self.run.directory, home: self.home.as_deref() })
    }

    fn hello(&mut self, Greeting { protocol, directory, home, events }: Greeting) -> Result<Hello> {
        self.home = home;
        // The sidebar's bridge, which hears of everything, gets no prompts.
        self.expects_prompt = !matches!(events, Some(Subject::All));
        self.subscription = events;
        if protocol != PROTOCOL {
            let version = env!("CARGO_PKG_VERSION");
            let cause = format!("the plugin speaks protocol {protocol}, and meridian-tui {version} speaks {PROTOCOL}");
            return Err(Error::new(cause).hint("upgrade meridian-tui, then run `meridian-tui init`"));
        }
        if let Some(directory) = directory
            && let Ok(directory) = directory.canonicalize()
        {
            self.run.directory = directory;
        }
        // None of this is worth failing for, and the first tool call should not pay for compiling the rules.
        self.run.project().sessions().expire().ok();
        self.rewinds.resume_watch(&self.run).ok();
        secrets::mask("");
        Ok(Hello { tools: Tool::ALL.iter().copied().map(definition).collect(), approval: approval::names() })
    }
}

fn parse_line(line: &[u8]) -> Result<Fields, String> {
    json_line::check_count(line)?;
    json_line::parse_any_length(line)
}

fn caller(Sender { session, agent, parent, forked_from }: Sender) -> Result<Caller> {
    let session = session.ok_or_else(|| Error::new("the request names no session"))?;
    Ok(Caller { session, agent, parent, forked_from })
}

fn interruption(stopped: Stopped) -> Interruption {
    match stopped {
        Stopped::Person => Interruption::ByPerson,
        Stopped::Error { message } => Interruption::ModelError(message),
        Stopped::Host => Interruption::ByHost,
    }
}

fn definition(tool: Tool) -> ToolDefinition {
    ToolDefinition { name: tool.name(), description: tool.description(), schema: tool.schema().to_value() }
}

fn context(agent::Context { block, descriptions, told }: agent::Context) -> Context {
    Context {
        system: block,
        descriptions: descriptions.into_iter().map(|(tool, text)| (tool.name().to_owned(), text.into())).collect(),
        told: told.into_iter().map(|told| Told { call: told.call, text: told.text }).collect(),
    }
}
