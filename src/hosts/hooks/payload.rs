//! What a hook is given on standard input. Both hosts use these keys, and each has a few of its own.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::project::json_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
pub enum Event {
    SessionStart,
    SubagentStart,
    UserPromptSubmit,
    PreToolUse,
    PermissionRequest,
    PostToolUse,
    PostToolUseFailure,
    PostToolBatch,
    PreCompact,
    Stop,
    StopFailure,
    SubagentStop,
    Interrupt,
    Notification,
    SessionEnd,
    #[serde(other)]
    Unknown,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Call {
    #[serde(rename = "tool_use_id")]
    pub id: String,
    #[serde(rename = "tool_name")]
    pub tool: String,
    #[serde(rename = "tool_input")]
    pub input: Value,
    #[serde(rename = "tool_response")]
    pub response: Value,
}

#[derive(Deserialize)]
pub struct Payload {
    #[serde(rename = "hook_event_name")]
    pub event: Event,
    /// Of the session that the person talks to, also in a subagent.
    pub session_id: String,
    #[serde(default = "here")]
    pub cwd: PathBuf,
    pub transcript_path: Option<PathBuf>,
    #[serde(alias = "prompt_id")]
    pub turn_id: Option<String>,
    pub permission_mode: Option<String>,
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    /// Why a session starts.
    pub source: Option<String>,
    /// Why it ends.
    pub reason: Option<String>,
    pub prompt: Option<String>,
    pub last_assistant_message: Option<String>,
    #[serde(flatten)]
    pub call: Call,
    #[serde(default)]
    pub tool_calls: Vec<Call>,
    pub error: Option<String>,
    pub notification_type: Option<String>,
}

fn here() -> PathBuf {
    PathBuf::from(".")
}

impl Payload {
    pub fn parse(input: &[u8]) -> Result<Self> {
        let unusable = |cause: String| {
            Error::new(format!("standard input is not a hook's payload ({cause})"))
                .hint("a host runs this command once `meridian-tui init --host` has added it")
        };
        let fields = json_line::parse_any_length(input).map_err(unusable)?;
        serde_json::from_value(fields.into()).map_err(|error| unusable(error.to_string()))
    }
}
