//! Who acts, and a line of the audit log.

use serde_json::Value;

use crate::model::fields::Fields;
use crate::model::text::one_line;
use crate::model::time::Time;
use crate::model::{fields, id, time};

/// OpenCode's names for the tools that change files, and for those that run commands.
pub const EDIT_TOOLS: [&str; 4] = ["edit", "write", "patch", "apply_patch"];
pub const SHELL_TOOLS: [&str; 2] = ["bash", "shell"];
pub const PERSON: &str = "person";
/// How a change made by one of the plugin's tools came about.
pub const VIA_TOOL: &str = "tool";
/// `opencode run --auto` answers prompts by itself, so an approval that came this way has to stay recognisable.
pub const VIA_PROMPT: &str = "opencode-prompt";
const SUMMARY_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    /// The agent's name; absent when a person acts.
    pub agent: Option<String>,
    /// Such as `cli` or `dashboard`.
    pub via: &'static str,
}

impl Actor {
    pub fn name(&self) -> &str {
        self.agent.as_deref().unwrap_or(PERSON)
    }
}

/// What lists and filters need. The rest stays in `raw` until a row is opened, which keeps a long log small.
#[derive(Clone, Debug)]
pub struct AuditEntry {
    /// Where the line starts in the file, which identifies it while the file grows.
    pub offset: u64,
    pub time: Option<Time>,
    pub agent: String,
    pub tool: String,
    pub success: bool,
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
        let argument = |key| arguments.and_then(|arguments| fields::text(arguments, key));
        let summary = text("summary")
            .or_else(|| ["command", "filePath", "path", "pattern", "query", "summary"].into_iter().find_map(argument))
            .or_else(|| {
                let values =
                    ["error", "output", "result", "args"].into_iter().filter_map(|key| fields::get(fields, key));
                values.map(fields::flatten).find(|text| !text.is_empty())
            });
        let mut tasks: Vec<String> = text("task").or_else(|| argument("taskId")).into_iter().collect();
        if let (Some(arguments), false) = (arguments, tasks.is_empty()) {
            tasks.extend(fields::list(arguments, "ids").into_iter().skip(1));
        }
        Self {
            offset,
            time: text("timestamp").and_then(|text| time::parse(&text)),
            agent: one_line(&text("agent").unwrap_or_else(|| "unknown".to_owned())),
            tool: one_line(&text("tool").unwrap_or_default()),
            success: fields::flag(fields, "success").unwrap_or(true),
            tasks,
            operation: text("op"),
            memories: arguments
                .into_iter()
                .flat_map(|arguments| fields::list(arguments, "ids"))
                .filter(|id| id::has_prefix(id, id::MEMORY_PREFIX))
                .collect(),
            words: fields.values().map(fields::flatten).collect::<Vec<_>>().join("\n").to_lowercase().into(),
            summary: one_line(&summary.unwrap_or_default().chars().take(SUMMARY_CHARS).collect::<String>()),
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
