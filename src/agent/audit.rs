//! What the audit log and the metrics keep of an agent's calls.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::agent::call::Call;
use crate::agent::{Turn, clipped};
use crate::model::activity::audit::SHELL_TOOLS;
use crate::model::activity::metric::MetricEvent;
use crate::model::text::count;
use crate::model::{secrets, time};

const VALUE_CHARS: usize = 300;
/// Masking looks this far past the cut, so that a secret across it is still recognised.
const MASKED_CHARS: usize = 2000;
const MAX_ITEMS: usize = 20;
const MAX_DEPTH: usize = 4;

pub(super) fn redacted_text(text: &str) -> String {
    let text = without_heredoc_bodies(text);
    clipped(&secrets::mask(&text.chars().take(MASKED_CHARS).collect::<String>()), VALUE_CHARS)
}

/// A heredoc's body is the content of a file or a script. One whose end is not found takes the rest with it.
fn without_heredoc_bodies(command: &str) -> String {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<<<|\(\([^()]*\)\)|<<-?[ \t]*(?:'([^']+)'|"([^"]+)"|\\?([^ \t\r\n;|&<>()'"]+))"#)
            .expect("it is valid")
    });
    if !command.contains("<<") {
        return command.to_owned();
    }
    let mut kept: Vec<String> = Vec::new();
    let mut awaited: VecDeque<&str> = VecDeque::new();
    let mut body_lines = 0;
    for line in command.lines() {
        match awaited.front() {
            Some(&end) if line.trim_start_matches('\t') == end => {
                kept.push(format!("[{}]\n{end}", count(body_lines, "line")));
                body_lines = 0;
                awaited.pop_front();
            }
            Some(_) => body_lines += 1,
            None => {
                // A here-string and a shift in arithmetic match without a group, and so open nothing.
                for opening in OPENING.captures_iter(line) {
                    awaited.extend(opening.iter().skip(1).flatten().map(|end| end.as_str()));
                }
                kept.push(line.to_owned());
            }
        }
    }
    if body_lines > 0 {
        kept.push(format!("[{}]", count(body_lines, "line")));
    }
    kept.join("\n")
}

/// Whether the argument says what a call acted on. Any other text may be the content of something.
fn is_kept(tool: &str, key: &str) -> bool {
    match key {
        "filePath" | "file_path" | "path" | "workdir" | "directory" | "url" | "id" | "taskId" => true,
        "command" | "description" if SHELL_TOOLS.contains(&tool) => true,
        "pattern" | "include" => matches!(tool, "grep" | "glob"),
        "query" => matches!(tool, "websearch" | "memory-search" | "memory_read" | "task-list"),
        "status" | "priority" | "type" | "dependsOn" | "blockedBy" => tool == "task-manager",
        "verdict" | "supersedes" => tool.starts_with("memory_"),
        "name" | "agent" | "subagent_type" => matches!(tool, "skill" | "task" | "subagent"),
        _ => false,
    }
}

/// Arguments as the audit log keeps them: short, with secrets masked, and of most texts only the length.
fn redacted(tool: &str, key: &str, value: &Value, depth: usize) -> Value {
    match value {
        Value::String(text) if is_kept(tool, key) => redacted_text(text).into(),
        Value::String(text) => format!("[{}]", count(text.chars().count(), "character")).into(),
        Value::Number(number) if !secrets::find(&format!("{key}={number}")).is_empty() => secrets::MASK.into(),
        Value::Array(_) | Value::Object(_) if depth == 0 => "…".into(),
        Value::Array(items) => items.iter().take(MAX_ITEMS).map(|item| redacted(tool, key, item, depth - 1)).collect(),
        Value::Object(fields) => fields
            .iter()
            .take(MAX_ITEMS)
            .map(|(key, value)| (redacted_text(key), redacted(tool, key, value, depth - 1)))
            .collect(),
        plain => plain.clone(),
    }
}

impl Turn<'_> {
    pub(super) fn audit_call(&mut self, call: &Call, mut line: Value) {
        line["args"] = redacted(&call.tool, "", &call.args, MAX_DEPTH);
        let files = self.edited_paths(call);
        if !files.is_empty() {
            line["files"] = files.into();
        }
        if let Some(report) = self.host.outcomes.remove(&(self.id.clone(), call.tool.clone())) {
            line["task"] = report.subjects.first().filter(|_| call.tool.starts_with("task")).cloned().into();
            line["op"] = report.operation.into();
            (line["summary"], line["args"]["ids"]) = (report.summary.into(), report.subjects.into());
        }
        let (session, agent) = self.conversation();
        self.measure(MetricEvent::ToolCalled {
            session,
            agent,
            tool: redacted_text(&call.tool),
            success: line["success"] == true,
        });
        self.audit(&call.tool, line);
    }

    /// The session that the person talks to, and its agent.
    pub(super) fn conversation(&mut self) -> (String, String) {
        (self.root().id.clone(), self.root().agent.clone())
    }

    pub(super) fn measure(&self, event: MetricEvent) {
        if self.settings.enable_log {
            self.store().add_to_metrics(self.host.project.now(), vec![event]).ok();
        }
    }

    pub(super) fn audit_event(&mut self, name: &str, summary: &str) {
        self.audit(name, json!({"success": true, "summary": redacted_text(summary)}));
    }

    /// A log that cannot be written must not fail the call that it is about.
    fn audit(&mut self, tool: &str, details: Value) {
        if !self.settings.enable_log {
            return;
        }
        let task = self.active_task().map(|task| task.id);
        let common = json!({"timestamp": time::stamp(self.host.project.now()), "agent": self.session.agent, "tool": redacted_text(tool), "success": true, "session": self.id, "task": task});
        let known = [common, details]
            .into_iter()
            .filter_map(|part| part.as_object().cloned())
            .flatten()
            .filter(|(_, value)| !value.is_null());
        self.store().add_to_audit(known.collect()).ok();
    }
}
