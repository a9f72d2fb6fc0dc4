//! The messages between the plugin and the bridge. `docs/bridge.md` says when each is sent.
//!
//! The plugin's `protocol.ts` is made from these types by a test, so their doc comments are its comments too.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
#[cfg(test)]
use ts_rs::TS;

pub const PROTOCOL: u64 = 1;

#[derive(Deserialize)]
pub struct Envelope {
    #[serde(flatten)]
    pub sender: Sender,
    #[serde(flatten)]
    pub request: Request,
}

/// Whose request it is, as far as the plugin knows.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct Sender {
    pub session: Option<String>,
    pub agent: Option<String>,
    /// The session that started this one.
    pub parent: Option<String>,
    /// The sessions that this one is a copy of, nearest first.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>"))]
    pub forked_from: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Request {
    Hello(Greeting),
    Panel,
    Choose {
        task: String,
    },
    #[serde(rename_all = "camelCase")]
    Shown {
        is_shown: bool,
    },
    Undone(UndoReport),
    Redone,
    UndoKept,
    Rest {
        #[cfg_attr(test, ts(optional))]
        stopped: Option<Stopped>,
    },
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
        #[serde(flatten)]
        outcome: Outcome,
    },
    Exited {
        #[serde(flatten)]
        call: Call,
        #[serde(flatten)]
        outcome: Outcome,
    },
    Asking {
        prompts: Vec<Prompt>,
    },
    Tool(ToolRun),
    Answer(Answer),
    Idle {
        reply: Option<String>,
    },
}

/// The result of each request. Only `result` is sent, with the request's id.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(tag = "op", content = "result", rename_all = "snake_case")]
pub enum Reply {
    Hello(Hello),
    Panel(Panel),
    Choose { text: String },
    Shown {},
    Undone {},
    Redone {},
    UndoKept {},
    Rest {},
    End {},
    Overtaken { overtaken: bool },
    Wake { wake: Option<String> },
    Prompt { attach: Option<String> },
    Context(Context),
    Compacting { attach: Option<String> },
    Before { refuse: Option<String> },
    After { append: Option<String> },
    Exited {},
    Asking {},
    Tool(ToolResult),
    Answer(ToolResult),
    Idle { remind: Option<String> },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct Greeting {
    pub protocol: u64,
    /// Where OpenCode was opened, which relative paths start from.
    pub directory: Option<PathBuf>,
    /// What a leading `~` in a path stands for, where OpenCode expands it.
    pub home: Option<PathBuf>,
    pub events: Option<Subject>,
}

/// What ended a turn before the model did.
#[derive(Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Stopped {
    Person,
    Error { message: String },
    Host,
}

/// What the plugin asks to be told of.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Decisions,
    All,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Hello {
    pub tools: Vec<ToolDefinition>,
    pub approval: Approval,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct ToolDefinition {
    pub name: &'static str,
    pub description: &'static str,
    #[cfg_attr(test, ts(type = "{ properties?: Record<string, unknown> }"))]
    pub schema: Value,
}

/// The tool that asks for approval, and how the names of its permissions begin.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Approval {
    pub tool: &'static str,
    pub prefix: &'static str,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(TS))]
pub struct Call {
    #[serde(default)]
    pub call: String,
    pub tool: String,
    #[serde(default)]
    #[cfg_attr(test, ts(type = "unknown"))]
    pub args: Value,
    /// Made by a script that `execute` runs, which gets the result in the model's place.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub nested: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct Outcome {
    pub error: Option<String>,
    /// Of a shell; null if it timed out.
    #[cfg_attr(test, ts(optional = nullable))]
    pub exit: Option<i64>,
    /// The call has returned, and its command goes on in the background.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub running: bool,
}

/// One of OpenCode's own prompts, which waits for the person.
#[derive(Deserialize)]
#[cfg_attr(test, derive(TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Prompt {
    Question {
        id: String,
        questions: Vec<PromptQuestion>,
    },
    Permission {
        id: String,
        permission: String,
        patterns: Vec<String>,
        #[cfg_attr(test, ts(optional))]
        command: Option<String>,
    },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(TS))]
pub struct PromptQuestion {
    pub question: String,
    pub options: Vec<PromptOption>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct PromptOption {
    pub label: String,
    pub description: Option<String>,
}

/// A call of one of Meridian's own tools.
#[derive(Deserialize)]
#[cfg_attr(test, derive(TS))]
pub struct ToolRun {
    pub tool: String,
    #[serde(default)]
    #[cfg_attr(test, ts(type = "unknown"))]
    pub args: Value,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct ToolResult {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask: Option<Ask>,
    /// The agent to switch to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Ask {
    /// The name of the prompt to raise.
    pub permission: String,
    /// The plan, as the person should see it first.
    pub show: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct Answer {
    /// Whether a prompt was really raised.
    #[serde(default)]
    pub prompted: bool,
    #[serde(default)]
    pub approved: bool,
    pub feedback: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Context {
    pub system: String,
    /// By tool name, for this agent.
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    pub descriptions: Map<String, Value>,
    pub told: Vec<Told>,
}

/// News that the result of this call must hold.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Told {
    pub call: String,
    pub text: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct UndoReport {
    /// The git repositories in which OpenCode may keep its snapshots of `work_tree`.
    pub repositories: Vec<PathBuf>,
    pub work_tree: PathBuf,
    /// The tree of the moment before the first undo that is still open.
    pub snapshot: String,
    /// The tree that each file was taken from, where OpenCode says. Paths start from `work_tree`.
    pub restored: BTreeMap<PathBuf, Option<String>>,
    /// When the first undone reply began, in milliseconds since 1970.
    pub from: Option<i64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Panel {
    pub title: &'static str,
    pub lines: Vec<PanelLine>,
    pub picker: Picker,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct PanelLine {
    pub text: String,
    pub tone: Tone,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Normal,
    Muted,
    Success,
    Warning,
    Error,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Picker {
    pub title: &'static str,
    /// Its label in the palette.
    pub command: &'static str,
    /// Shown if there are no options.
    pub empty: &'static str,
    pub options: Vec<PickerOption>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct PickerOption {
    pub title: String,
    pub value: String,
    pub description: String,
}
