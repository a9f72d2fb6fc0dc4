//! Claude Code: its hooks' events, its tools' names, its plan mode and its settings.
//!
//! This only translates. Every rule is in `agent`.

mod clearing;
mod events;
mod original;
mod plan_mode;
mod setup;
mod tool_use;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agent::{Host, Interruption, ToolUse};
use crate::error::Result;
pub use crate::hosts::claude_code::setup::ClaudeCodeSetup;
pub(super) use crate::hosts::claude_code::tool_use::{EDIT_TOOLS, SHELL_TOOLS};
use crate::hosts::hooks::{Call, Hook, HookedHost, Payload, Reply};
use crate::model::host::HostId;

pub(super) const SESSION_VARIABLE: &str = "CLAUDE_CODE_SESSION_ID";
/// The key of an MCP request's `_meta` that has the id by which its hooks know the call.
pub(super) const CALL_KEY: &str = "claudecode/toolUseId";
const INTERRUPTED: &str = "[Request interrupted by user";

const WORDS: Host = Host {
    id: HostId::ClaudeCode,
    planner: Some("claude-plan"),
    builder: "claude",
    read_tool: Some("Read"),
    reports_late: false,
};

pub struct ClaudeCode;

impl HookedHost for ClaudeCode {
    fn words(&self) -> &'static Host {
        &WORDS
    }

    /// A command's `cd` moves `cwd`, even into another repository.
    fn directory(&self, payload: &Payload) -> PathBuf {
        std::env::var_os("CLAUDE_PROJECT_DIR").map_or_else(|| payload.cwd.clone(), PathBuf::from)
    }

    fn tool_use(&self, call: &Call, directory: &Path) -> ToolUse {
        tool_use::parse(call, directory)
    }

    fn answer(&self, hook: &Hook<'_>) -> Result<Reply> {
        events::answer(hook)
    }

    /// Esc runs no hook.
    fn unreported_end(&self, line: &Value, turn: &str) -> Option<Interruption> {
        let is_of_turn = line["type"] == "user" && line["promptId"] == turn && line["isSidechain"] != true;
        let text = line["message"]["content"][0]["text"].as_str()?;
        (is_of_turn && text.starts_with(INTERRUPTED)).then_some(Interruption::ByPerson)
    }
}
