//! What the audit log and the metrics keep of an agent's calls.

use serde_json::{Value, json};

use super::{Turn, call::Call, clipped};
use crate::model::{metric::Happening, secrets, time};

const VALUE_CHARS: usize = 300;
/// Masking looks this far past the cut, so that a secret across it is still recognised.
const MASKED_CHARS: usize = 2000;
const MAX_ITEMS: usize = 20;
const MAX_DEPTH: usize = 4;

pub(super) fn redacted_text(text: &str) -> String {
    clipped(&secrets::mask(&text.chars().take(MASKED_CHARS).collect::<String>()), VALUE_CHARS)
}

/// Arguments as the audit log keeps them: short, with secrets masked, and without the content of files.
fn redacted(key: &str, value: &Value, depth: usize) -> Value {
    match value {
        Value::String(_) if secrets::is_secret_name(key) => secrets::MASK.into(),
        Value::String(text) if ["content", "oldString", "newString", "patchText"].contains(&key) => {
            format!("[{} characters]", text.chars().count()).into()
        }
        Value::String(text) => redacted_text(text).into(),
        Value::Array(_) | Value::Object(_) if depth == 0 => "…".into(),
        Value::Array(items) => items.iter().take(MAX_ITEMS).map(|item| redacted(key, item, depth - 1)).collect(),
        Value::Object(fields) => fields
            .iter()
            .take(MAX_ITEMS)
            .map(|(key, value)| (redacted_text(key), redacted(key, value, depth - 1)))
            .collect(),
        plain => plain.clone(),
    }
}

impl Turn<'_> {
    pub(super) fn audit_call(&mut self, call: &Call, mut line: Value) {
        line["args"] = redacted("", &call.args, MAX_DEPTH);
        let files = self.edited_paths(call);
        if !files.is_empty() {
            line["files"] = files.into();
        }
        if let Some(done) = self.host.outcomes.remove(&(self.id.clone(), call.tool.clone())) {
            line["task"] = done.subjects.first().filter(|_| call.tool.starts_with("task")).cloned().into();
            line["op"] = done.operation.into();
            (line["summary"], line["args"]["ids"]) = (done.summary.into(), done.subjects.into());
        }
        let (session, agent) = self.conversation();
        self.measure(Happening::ToolCalled {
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

    pub(super) fn measure(&self, happening: Happening) {
        if self.settings.enable_log {
            self.store().add_to_metrics(self.host.project.now(), vec![happening]).ok();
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
