//! What the audit log and the metrics keep of an agent's calls.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::agent::call::Call;
use crate::agent::{Turn, clipped};
use crate::hosts::opencode::SHELL_TOOLS;
use crate::model::activity::audit::AuditLine;
use crate::model::activity::metric::MetricEvent;
use crate::model::secrets;
use crate::model::text::count;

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
    /// A line of this session's, for something that went well.
    pub(super) fn audit_line(&self, tool: &str) -> AuditLine {
        let line = AuditLine::new(self.host.project.now(), &self.session.agent, &redacted_text(tool));
        AuditLine { session: Some(self.id.clone()), ..line }
    }

    pub(super) fn audit_call(&mut self, call: &Call, mut line: AuditLine) {
        line.args = redacted(&call.tool, "", &call.args, MAX_DEPTH);
        let files = self.edited_paths(call);
        if !files.is_empty() {
            line.files = Some(files);
        }
        if let Some(report) = self.host.outcomes.remove(&(self.id.clone(), call.tool.clone())) {
            line.task = report.task().cloned();
            line.args["ids"] = report.subject_names().into();
            line.operation = report.operation;
            line.summary = Some(report.summary);
        }
        let (session, agent) = self.conversation();
        self.measure(MetricEvent::ToolCalled { session, agent, tool: line.tool.clone(), success: line.success });
        self.audit(line);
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
        self.audit(AuditLine { summary: Some(redacted_text(summary)), ..self.audit_line(name) });
    }

    /// A log that cannot be written must not fail the call that it is about.
    fn audit(&mut self, mut line: AuditLine) {
        if !self.settings.enable_log {
            return;
        }
        if line.task.is_none() {
            line.task = self.active_task().map(|task| task.id);
        }
        self.store().add_to_audit(&line).ok();
    }
}
