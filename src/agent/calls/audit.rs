//! A session's lines in the audit log and the metrics. A log that cannot be written never fails the call that it is about.

use std::time::Duration;

use crate::agent::calls::open::{OpenCall, ToolChange};
use crate::agent::calls::redaction::{redacted_arguments, redacted_text};
use crate::agent::session::lineage::Lineage;
use crate::agent::session::request::SessionRequest;
use crate::agent::tool_use::{CallEnd, ToolUse};
use crate::agent::view::ProjectView;
use crate::model::activity::audit::AuditLine;
use crate::model::activity::metric::MetricEvent;
use crate::model::id::TaskId;

/// What is known of a call that was let through, once it has ended.
pub(super) struct Ending<'a> {
    pub end: &'a CallEnd,
    pub success: bool,
    pub duration: Option<Duration>,
    pub change: Option<ToolChange>,
}

pub struct Audit<'a> {
    view: &'a ProjectView,
    lineage: &'a Lineage,
    is_enabled: bool,
}

impl<'a> Audit<'a> {
    pub fn of(request: &'a SessionRequest<'_>) -> Self {
        Self { view: request.view, lineage: &request.lineage, is_enabled: request.settings.enable_log }
    }

    pub(super) fn refused_call(&self, call: &ToolUse, edited: &[String], reason: &str) {
        let line = self.line_for(call, edited);
        self.add_call(AuditLine { success: Some(false), blocked: true, error: Some(redacted_text(reason)), ..line });
    }

    pub(super) fn ended_call(&self, call: &ToolUse, edited: &[String], ending: Ending<'_>) {
        let mut line = AuditLine {
            success: if ending.end.is_running || ending.end.is_unknown { None } else { Some(ending.success) },
            outcome_unknown: ending.end.is_unknown,
            background: ending.end.is_running,
            exit_code: ending.end.exit_code,
            duration_ms: ending.duration.map(|duration| duration.as_millis()),
            error: ending.end.error.as_deref().map(redacted_text),
            ..self.line_for(call, edited)
        };
        if let Some(ToolChange { task, ids, operation, summary }) = ending.change {
            line.task = task;
            line.operation = operation;
            line.summary = Some(summary);
            if line.args.is_object() || line.args.is_null() {
                line.args["ids"] = ids.into();
            }
        }
        self.add_call(line);
    }

    pub(super) fn unreported_call(&self, call: &OpenCall) {
        self.add_call(AuditLine {
            success: None,
            outcome_unknown: true,
            summary: call.object.clone(),
            ..self.line(&call.tool)
        });
    }

    /// A second line for a call, about how its command ended. `task` is the one that it was started under.
    pub(super) fn ended_in_background(
        &self,
        call: &ToolUse,
        end: &CallEnd,
        success: bool,
        duration: Option<Duration>,
        task: Option<TaskId>,
    ) {
        let line = AuditLine {
            success: Some(success),
            background: true,
            exit_code: end.exit_code,
            duration_ms: duration.map(|duration| duration.as_millis()),
            error: end.error.as_deref().map(redacted_text),
            task,
            ..self.line_for(call, &[])
        };
        let session = self.lineage.root().id.clone();
        self.measure(MetricEvent::BackgroundEnded { session, tool: line.tool.clone(), success });
        self.add(line);
    }

    /// For something that Meridian did by itself.
    pub fn event(&self, name: &str, summary: &str) {
        self.add(AuditLine { summary: Some(redacted_text(summary)), ..self.line(name) });
    }

    pub fn measure(&self, event: MetricEvent) {
        let project = &self.view.project;
        if self.is_enabled {
            project.metrics().add(project.now(), vec![event]).ok();
        }
    }

    fn line(&self, tool: &str) -> AuditLine {
        let session = &self.lineage.current;
        let line = AuditLine::new(self.view.project.now(), &session.agent, &redacted_text(tool));
        AuditLine { session: Some(session.id.clone()), ..line }
    }

    fn line_for(&self, call: &ToolUse, edited: &[String]) -> AuditLine {
        let files = if edited.is_empty() { None } else { Some(edited.to_vec()) };
        AuditLine { args: redacted_arguments(&call.arguments), files, ..self.line(&call.name) }
    }

    /// The metrics count a child's calls for the session that the person talks to.
    fn add_call(&self, line: AuditLine) {
        let root = self.lineage.root();
        self.measure(MetricEvent::ToolCalled {
            session: root.id.clone(),
            agent: root.agent.clone(),
            tool: line.tool.clone(),
            success: line.success,
        });
        self.add(line);
    }

    fn add(&self, mut line: AuditLine) {
        if !self.is_enabled {
            return;
        }
        if line.task.is_none() {
            line.task = self.lineage.active_task(self.view).map(|task| task.id);
        }
        self.view.project.audit_log().add(&line).ok();
    }
}
