//! Codex: its hooks' events, its tools' names and its settings.
//!
//! This only translates. Every rule is in `agent`.

mod events;
mod setup;
mod tool_use;

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::agent::{Host, Interruption, ToolUse};
use crate::error::{Error, Result};
pub use crate::hosts::codex::setup::CodexSetup;
pub(super) use crate::hosts::codex::tool_use::{PATCH_TOOL, SHELL_TOOL};
use crate::hosts::hooks::{Call, Hook, HookedHost, Reply, StartTurn};
use crate::model::host::HostId;

pub(super) const SESSION_VARIABLE: &str = "CODEX_SESSION_ID";
/// The key of an MCP request's `_meta` that has the id by which its hooks know the call.
pub(super) const CALL_KEY: &str = "callId";

const WORDS: Host = Host { id: HostId::Codex, planner: None, builder: "codex", read_tool: None, reports_late: false };

pub struct Codex;

impl HookedHost for Codex {
    fn words(&self) -> &'static Host {
        &WORDS
    }

    fn tool_use(&self, call: &Call, directory: &Path) -> ToolUse {
        tool_use::parse(call, directory)
    }

    fn answer(&self, hook: &Hook<'_>) -> Result<Reply> {
        events::answer(hook)
    }

    /// A request to the model that fails runs no hook.
    fn unreported_end(&self, line: &Value, turn: &str) -> Option<Interruption> {
        let event = &line["payload"];
        let cause = event["error"]["message"].as_str()?;
        (event["type"] == "task_complete" && event["turn_id"] == turn)
            .then(|| Interruption::ModelError(cause.to_owned()))
    }

    fn start_turn(&self) -> Option<StartTurn> {
        Some(queue_message)
    }
}

fn queue_message(session: &str, text: &str) -> Result<()> {
    let mut command = Command::new(WORDS.id.command());
    command.args(["queue", &format!("--thread={session}"), &format!("--message={text}")]);
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(Error::new("Codex did not take the message")) }
}
