//! What the hosts share that start `meridian-tui hook` for each of their events: Claude Code and Codex.
//!
//! A session's hooks take turns under its lock, and pass on what they know in its [`run::RunRecord`]. One more process,
//! the `keeper`, shows that the session runs, and answers in place of those hooks that can reach it.

mod hook;
pub mod keeper;
mod payload;
#[cfg(unix)]
mod relay;
#[cfg(not(unix))]
#[path = "no_relay.rs"]
mod relay;
mod reply;
pub mod run;
pub mod settings;
pub mod transcript;
pub mod waking;

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agent::{self, Host, HostRun, Interruption, ToolUse};
use crate::error::{Error, Result};
pub use crate::hosts::hooks::hook::Hook;
pub use crate::hosts::hooks::payload::{Call, Event, Payload};
pub use crate::hosts::hooks::reply::Reply;
use crate::project::Project;

/// What a hook is started for. A host can list several for one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Usual,
    /// Gives this part of the context, counted from 1. The usual hook gives the first.
    Part(usize),
    /// Waits in the background for a reason to wake the session.
    Wait,
}

/// The process that a hook runs in.
pub struct Process {
    pub role: Role,
    /// This binary. Without it nothing is started in the background.
    pub program: Option<PathBuf>,
    /// The host's, whose end is the session's.
    pub host_id: Option<u32>,
}

/// Starts a turn in a session, given its id, with a text.
pub type StartTurn = fn(&str, &str) -> Result<()>;

pub trait HookedHost: Sync {
    fn words(&self) -> &'static Host;

    /// Where to look for the project from.
    fn directory(&self, payload: &Payload) -> PathBuf {
        payload.cwd.clone()
    }

    /// `directory` is where the session was when the call began.
    fn tool_use(&self, call: &Call, directory: &Path) -> ToolUse;

    fn answer(&self, hook: &Hook<'_>) -> Result<Reply>;

    /// Whether a line of the transcript shows that this turn has ended without a hook being run.
    fn unreported_end(&self, line: &Value, turn: &str) -> Option<Interruption>;

    /// How another process can wake a session. Without one, a hook has to wait for that.
    fn start_turn(&self) -> Option<StartTurn> {
        None
    }
}

/// What a hook's process is to do.
pub enum Ending {
    /// On standard output. It may be empty.
    Print(String),
    Wake(String),
}

/// `input` is the payload as it came.
pub fn handle(
    host: &dyn HookedHost,
    input: &[u8],
    payload: &Payload,
    process: &Process,
    project: Result<Project>,
) -> Ending {
    let reply = match project {
        Ok(project) => {
            if let Some(output) = relay::ask_keeper(&project, input, payload, process.role) {
                return Ending::Print(output);
            }
            // The process is about to end, and freeing a large project would be a good part of its time.
            let host_run = ManuallyDrop::new(RefCell::new(HostRun::new(host.words(), &project, String::new())));
            answer(&Hook { host, project: &project, payload, process, host_run: &host_run })
        }
        Err(error) => warning(host, payload, process, &error),
    };
    match reply {
        Reply::Wake(text) => Ending::Wake(text),
        reply => Ending::Print(reply.output(payload.event)),
    }
}

/// It never fails: what went wrong is in the reply, which refuses only an edit that was last known to be held.
fn answer(hook: &Hook<'_>) -> Reply {
    let Hook { host, project, payload, process, .. } = *hook;
    let outcome = catch_unwind(AssertUnwindSafe(|| host.answer(hook)));
    let error = match outcome.unwrap_or_else(|_| Err(Error::new("meridian-tui crashed"))) {
        Ok(reply) => return reply,
        Err(error) => error,
    };
    if is_before_edit(host, payload)
        && let Some(task) = agent::last_known_hold(project, &hook.caller())
    {
        return Reply::Refuse(format!(
            "Meridian: edits are held, because the plan of {task} was waiting for the user when that was last checked. It cannot be checked now: {error}. End your turn, and tell the user."
        ));
    }
    warning(host, payload, process, &error)
}

fn is_before_edit(host: &dyn HookedHost, payload: &Payload) -> bool {
    payload.event == Event::PreToolUse && host.tool_use(&payload.call, &payload.cwd).changes_files()
}

fn warning(host: &dyn HookedHost, payload: &Payload, process: &Process, error: &Error) -> Reply {
    if is_before_edit(host, payload) {
        return Reply::Warn(format!("Meridian could not check this edit against a waiting plan: {error}"));
    }
    match (process.role, payload.event) {
        // The same fault would otherwise be told several times for one event or call.
        (Role::Part(_) | Role::Wait, _) | (_, Event::PreToolUse | Event::PostToolBatch) => Reply::Nothing,
        (Role::Usual, _) => Reply::Warn(format!("Meridian: {error}")),
    }
}
