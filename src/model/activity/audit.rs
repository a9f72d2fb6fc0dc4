//! Who acts, and a line of the audit log.

use serde::Serialize;
use serde_json::Value;

use crate::model::fields::Fields;
use crate::model::host::HostId;
use crate::model::id::TaskId;
use crate::model::text::one_line;
use crate::model::time::Time;
use crate::model::{fields, id, time};

pub const PERSON: &str = "person";
const SUMMARY_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    /// The agent's name; absent when a person acts.
    pub agent: Option<String>,
    pub via: Via,
}

/// Where a change was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    CommandLine,
    Dashboard,
    /// One of the tools that an agent is given.
    Tool,
    /// A host can answer its prompts by itself, so an approval that came this way has to stay recognisable.
    HostPrompt(HostId),
    /// The task picker inside a host.
    HostPicker(HostId),
    /// A host's own undo or redo.
    HostUndo(HostId),
}

impl Via {
    /// As the audit log and the decision logs store it.
    pub fn name(self) -> String {
        match self {
            Self::CommandLine => "cli".to_owned(),
            Self::Dashboard => "dashboard".to_owned(),
            Self::Tool => "tool".to_owned(),
            Self::HostPrompt(host) => format!("{}-prompt", host.key()),
            Self::HostPicker(host) => format!("{}-picker", host.key()),
            Self::HostUndo(host) => format!("{}-undo", host.key()),
        }
    }
}

impl Actor {
    pub fn name(&self) -> &str {
        self.agent.as_deref().unwrap_or(PERSON)
    }
}

/// A line as Meridian writes it. [`AuditEntry`] reads these, and those of other tools.
#[derive(Clone, Debug, Default, Serialize)]
pub struct AuditLine {
    pub timestamp: String,
    pub agent: String,
    /// A host's tool, or the name of one of Meridian's own operations.
    pub tool: String,
    /// Nothing for a command that is still running, or where the host did not say.
    pub success: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub outcome_unknown: bool,
    /// Whether the command outlasted its call. A later line says how it ended, if the host does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub background: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskId>,
    /// Whether Meridian refused the call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub args: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<String>>,
    /// Its id in this machine's journal, where an agent changed something through Meridian.
    #[serde(rename = "op", skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
}

impl AuditLine {
    /// For something that went well.
    pub fn new(at: Time, agent: &str, tool: &str) -> Self {
        Self {
            timestamp: time::stamp(at),
            agent: agent.to_owned(),
            tool: tool.to_owned(),
            success: Some(true),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AuditOutcome {
    Succeeded,
    Failed,
    /// A command went on in the background, and this line does not know how it ended.
    Started,
    /// The host did not say how the call ended.
    Unknown,
}

/// What lists and filters need. The rest stays in `raw` until a row is opened, which keeps a long log small.
#[derive(Clone, Debug)]
pub struct AuditEntry {
    /// Where the line starts in the file, which identifies it while the file grows.
    pub offset: u64,
    pub time: Option<Time>,
    pub agent: String,
    pub tool: String,
    pub outcome: AuditOutcome,
    /// The task it was about, then the others of a bulk change.
    pub tasks: Vec<String>,
    pub summary: String,
    /// The operation in this machine's journal, where an agent changed something through Meridian.
    pub operation: Option<String>,
    /// The memories that it names.
    pub memories: Vec<String>,
    raw: Box<str>,
    /// Its values in lower case, for searching.
    words: Box<str>,
}

impl AuditEntry {
    pub fn read(fields: &Fields, offset: u64) -> Self {
        let text = |key| fields::text(fields, key);
        let arguments = fields::get(fields, "args").and_then(Value::as_object);
        let ids = arguments.map(|arguments| fields::list(arguments, "ids")).unwrap_or_default();
        let mut tasks = Vec::new();
        if let Some(task) = text("task").or_else(|| fields::text(arguments?, "taskId")) {
            tasks.push(task);
            tasks.extend(ids.iter().skip(1).cloned());
        }
        let summary: String = summary_of(fields, arguments).chars().take(SUMMARY_CHARS).collect();
        Self {
            offset,
            time: text("timestamp").and_then(|text| time::parse(&text)),
            agent: one_line(&text("agent").unwrap_or_else(|| "unknown".to_owned())),
            tool: one_line(&text("tool").unwrap_or_default()),
            outcome: outcome_of(fields),
            tasks,
            operation: text("op"),
            memories: ids.into_iter().filter(|id| id::has_prefix(id, id::MEMORY_PREFIX)).collect(),
            words: fields.values().map(fields::flatten).collect::<Vec<_>>().join("\n").to_lowercase().into(),
            summary: one_line(&summary),
            raw: serde_json::to_string(fields).unwrap_or_default().as_str().into(),
        }
    }

    pub fn mentions(&self, lower_case: &str) -> bool {
        self.words.contains(lower_case)
    }

    pub fn fields(&self) -> Fields {
        serde_json::from_str(&self.raw).unwrap_or_default()
    }
}

/// Other tools leave `success` out of a line that went well.
fn outcome_of(line: &Fields) -> AuditOutcome {
    match fields::flag(line, "success") {
        Some(false) => AuditOutcome::Failed,
        None if fields::flag(line, "background") == Some(true) => AuditOutcome::Started,
        None if fields::flag(line, "outcome_unknown") == Some(true) => AuditOutcome::Unknown,
        Some(true) | None => AuditOutcome::Succeeded,
    }
}

/// A host's call has no summary, so what it acted on stands in. These are the keys that stored logs have.
fn summary_of(line: &Fields, arguments: Option<&Fields>) -> String {
    if let Some(summary) = fields::text(line, "summary") {
        return summary;
    }
    if let Some(arguments) = arguments {
        for key in ["command", "filePath", "file_path", "path", "pattern", "query", "summary"] {
            if let Some(object) = fields::text(arguments, key) {
                return object;
            }
        }
    }
    for key in ["error", "output", "result", "args"] {
        let text = fields::get(line, key).map(fields::flatten).unwrap_or_default();
        if !text.is_empty() {
            return text;
        }
    }
    String::new()
}
