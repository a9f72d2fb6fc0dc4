//! The plugin's requests, one JSON object a line. `docs/bridge.md` is the contract.

use std::io::{BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::call::Call;
use crate::agent::context::escaped;
use crate::agent::events::Subject;
use crate::agent::rewind::UndoReport;
use crate::agent::{BUILD_AGENT, Host, approval, tools};
use crate::error::{Error, Result};
use crate::model::activity::audit::{Actor, Via};
use crate::model::secrets;
use crate::project::Project;
use crate::store::format::json_line;
use crate::store::transaction::random_id;

const PROTOCOL: u64 = 1;
const MAX_REQUEST_BYTES: u64 = 32 << 20;

#[derive(Deserialize)]
struct Envelope {
    session: Option<String>,
    agent: Option<String>,
    parent: Option<String>,
    /// The sessions that this one is a copy of, nearest first.
    #[serde(default)]
    forked_from: Vec<String>,
    #[serde(flatten)]
    request: Request,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request {
    Hello {
        protocol: u64,
        directory: Option<PathBuf>,
        home: Option<PathBuf>,
        events: Option<Subject>,
    },
    Panel,
    Choose {
        task: String,
    },
    Undone(UndoReport),
    Redone,
    UndoKept,
    Rest,
    End,
    Overtaken,
    Wake,
    Prompt {
        text: Option<String>,
    },
    Context,
    Compacting,
    Before(Call),
    After {
        #[serde(flatten)]
        call: Call,
        error: Option<String>,
        exit: Option<i64>,
    },
    Tool(Call),
    Answer {
        #[serde(default)]
        prompted: bool,
        #[serde(default)]
        approved: bool,
        feedback: Option<String>,
    },
    Idle {
        reply: Option<String>,
    },
}

/// Answers until the input ends. A request that fails gets an error, and the next one is served as usual.
///
/// `program` is this binary, which upkeep is started from.
pub fn serve(
    project: Project,
    program: Option<PathBuf>,
    mut input: impl BufRead,
    output: impl Write + Send,
) -> Result<()> {
    let output = Mutex::new(output);
    let say = |message: &Value| {
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        writeln!(output, "{message}").and_then(|()| output.flush())
    };
    thread::scope(|scope| {
        let mut host = Host { program, ..Host::new(project) };
        let mut announcer = None;
        loop {
            let mut line = Vec::new();
            if input.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            if !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            if line.trim_ascii().is_empty() {
                continue;
            }
            let reply = host.reply(&line);
            if let Some(subject) = host.events.take() {
                announcer.replace(subject.announce(scope, host.project.store().clone(), &say));
            }
            say(&reply)?;
        }
    })
}

impl Host {
    pub(super) fn new(project: Project) -> Self {
        Self {
            directory: project.root().to_owned(),
            home: None,
            instance: random_id(),
            tasks: Default::default(),
            memories: Default::default(),
            settings: Default::default(),
            calls: Default::default(),
            outcomes: Default::default(),
            open_edits: Vec::new(),
            undo_watcher: None,
            sign_of_life: None,
            program: None,
            events: None,
            inbox_count: Default::default(),
            project: project.acting_as(Actor { agent: Some(BUILD_AGENT.to_owned()), via: Via::Tool }),
        }
    }

    pub(super) fn reply(&mut self, line: &[u8]) -> Value {
        let request = json_line::check_count(line).and_then(|()| json_line::parse_any_length(line)).map_err(Error::new);
        let id = request.as_ref().ok().and_then(|request| request.get("id").cloned());
        let envelope = request.and_then(|request| {
            serde_json::from_value(request.into()).map_err(|error| Error::new(format!("not a request: {error}")))
        });
        match envelope.and_then(|envelope| self.answer(envelope)) {
            Ok(result) => json!({"id": id, "result": result}),
            Err(error) => json!({"id": id, "error": error.to_string()}),
        }
    }

    fn answer(&mut self, Envelope { session, agent, parent, forked_from, request }: Envelope) -> Result<Value> {
        match request {
            Request::Hello { protocol, directory, home, events } => {
                self.home = home;
                self.events = events;
                return self.hello(protocol, directory);
            }
            Request::Panel => return Ok(self.panel(session.as_deref())),
            Request::Choose { task } => return self.choose_in_panel(task, session),
            _ => {}
        }
        let session = session.ok_or_else(|| Error::new("the request names no session"))?;
        // These say nothing of the session's own work, so they must not bring it to life.
        match request {
            Request::Undone(report) => return self.undone(&session, report).map(|()| json!({})),
            Request::Redone => return self.redone(&session).map(|()| json!({})),
            Request::UndoKept => return self.undo_kept(&session).map(|()| json!({})),
            _ => {}
        }
        // What is not wrapped still reaches the model, where it could pass for the block.
        let plain = |text: Option<String>| text.as_deref().map(escaped);
        self.in_session(&session, agent, parent, &forked_from, |turn| {
            Ok(match request {
                Request::Hello { .. } | Request::Panel | Request::Choose { .. } => Value::Null,
                Request::Undone(_) | Request::Redone | Request::UndoKept => Value::Null,
                Request::Rest => {
                    turn.rest("")?;
                    json!({})
                }
                Request::End => {
                    turn.session.bridge.clear();
                    json!({})
                }
                Request::Overtaken => json!({"overtaken": turn.is_overtaken()}),
                Request::Wake => json!({"wake": turn.wake()?}),
                Request::Prompt { text } => json!({"attach": turn.prompt(&text.unwrap_or_default())?}),
                Request::Context => {
                    let (system, descriptions) = (turn.context()?, tools::descriptions(&turn.session.agent));
                    json!({"system": system, "descriptions": descriptions, "told": turn.session.told})
                }
                Request::Compacting => json!({"attach": plain(turn.compacting()?)}),
                Request::Before(call) => {
                    let refusal = turn.before(&call)?;
                    if refusal.is_none() {
                        turn.open_edits(&call);
                    }
                    json!({"refuse": plain(refusal)})
                }
                Request::After { call, error, exit } => {
                    turn.close_edits(&call)?;
                    json!({"append": plain(turn.after(&call, error.as_deref(), exit)?)})
                }
                Request::Tool(call) => turn.run_tool(&call),
                Request::Answer { prompted, approved, feedback } => {
                    tools::result(turn.answer(prompted, approved, feedback))
                }
                Request::Idle { reply } => json!({"remind": turn.idle(&reply.unwrap_or_default())?}),
            })
        })
    }

    fn hello(&mut self, protocol: u64, directory: Option<PathBuf>) -> Result<Value> {
        if protocol != PROTOCOL {
            return Err(Error::new(format!(
                "the plugin speaks protocol {protocol}, and meridian-tui {} speaks {PROTOCOL}",
                env!("CARGO_PKG_VERSION")
            ))
            .hint("upgrade meridian-tui, then run `meridian-tui init`"));
        }
        self.directory =
            directory.and_then(|directory| directory.canonicalize().ok()).unwrap_or_else(|| self.directory.clone());
        // None of this is worth failing for, and the first tool call should not pay for compiling the rules.
        self.project.store().expire_sessions().ok();
        self.watch_open_undos().ok();
        secrets::mask("");
        Ok(json!({"tools": tools::definitions(), "approval": {"tool": approval::TOOL, "prefix": approval::PREFIX}}))
    }
}
