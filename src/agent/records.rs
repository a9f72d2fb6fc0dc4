//! What follows a tool call: its audit line, the task's log, and anything the agent should hear at once.

use std::time::Instant;

use serde_json::{Value, json};

use super::{Turn, call::Call, clipped, context, guard::in_folder};
use crate::{
    error::Result,
    model::{
        checks::{Check, exit_code_is_its_own},
        evidence::{Outcome, Run, is_prose},
        metric::Happening,
        secrets,
        task::Task,
        time,
    },
    store::{BACKLOG, git::commits::Bookmark},
};

const VALUE_CHARS: usize = 300;
/// Masking looks this far past the cut, so that a secret across it is still recognised.
const MASKED_CHARS: usize = 2000;
const MAX_ITEMS: usize = 20;
const MAX_DEPTH: usize = 4;
/// Calls whose end never came, after an abort.
const MAX_OPEN_CALLS: usize = 1000;

pub struct Started {
    at: Instant,
    was_refused: bool,
    bookmark: Option<Bookmark>,
}

fn redacted_text(text: &str) -> String {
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
    pub(super) fn begin(&mut self, call: &Call, refusal: Option<&str>) {
        if self.host.calls.len() >= MAX_OPEN_CALLS {
            self.host.calls.clear();
        }
        let started =
            Started { bookmark: self.bookmark_before(call), at: Instant::now(), was_refused: refusal.is_some() };
        self.host.calls.insert((self.id.clone(), call.call.clone()), started);
        self.acts(&format!(
            "{}{} {}",
            if refusal.is_some() { "refused: " } else { "" },
            call.tool,
            self.object_of(call).unwrap_or_default()
        ));
        if let Some(reason) = refusal {
            self.audit_call(call, json!({"success": false, "blocked": true, "error": redacted_text(reason)}));
        }
    }

    /// Text to add to the call's result.
    pub(super) fn after(&mut self, call: &Call, error: Option<&str>, exit: Option<i64>) -> Result<Option<String>> {
        let started = self.host.calls.remove(&(self.id.clone(), call.call.clone()));
        if started.as_ref().is_some_and(|started| started.was_refused) {
            return Ok(None);
        }
        let is_background = call.args["background"] == true;
        let success =
            error.is_none() && (call.command().is_none() || exit == Some(0) || (is_background && exit.is_none()));
        let duration = started.as_ref().map(|started| started.at.elapsed().as_millis());
        self.audit_call(
            call,
            json!({"success": success, "exit_code": exit, "duration_ms": duration, "error": error.map(redacted_text)}),
        );

        started.and_then(|started| started.bookmark).iter().try_for_each(|bookmark| self.record_commits(bookmark))?;
        let edited = self.edited_paths(call);
        let may_write = call.command().is_some() || !edited.is_empty();
        // Only a result that succeeded can be added to.
        let mut notices = if error.is_none() { self.messages()? } else { Vec::new() };
        if may_write && self.store().notice_changes(true)? && self.settings.backlog_check {
            notices.extend(self.backlog_damage());
        }
        if let Some(command) = call.command().filter(|_| !is_background) {
            self.keep_evidence(command, success)?;
            notices.extend(self.ran(command, success));
        }
        self.add_to_story(call, success, exit);
        if success {
            let read = call
                .path()
                .filter(|_| call.tool == "read")
                .and_then(|path| self.store().project_path(&self.host.directory, path));
            notices.extend(self.retractions());
            for path in edited.iter().chain(&read) {
                notices.extend(self.recall_for_file(path)?.map(|text| format!("{}\n", context::escaped(&text))));
            }
            self.has_read(self.file_read_by(call))?;
            edited.iter().try_for_each(|path| self.edited(call, path))?;
        }
        Ok((!notices.is_empty()).then(|| format!("Meridian: {}", notices.join(" "))))
    }

    /// Its command, or else its file or address.
    fn object_of(&self, call: &Call) -> Option<String> {
        call.command().or(call.args["url"].as_str()).map(redacted_text).or_else(|| {
            let path = call.edits().into_iter().next().map(|edit| edit.path).or(call.path().map(str::to_owned))?;
            Some(redacted_text(&self.store().project_path(&self.host.directory, &path).unwrap_or(path)))
        })
    }

    fn add_to_story(&mut self, call: &Call, success: bool, exit: Option<i64>) {
        let (object, is_edit) = (self.object_of(call), !call.edits().is_empty());
        let story = &mut self.root().work.story;
        story.lookups += usize::from(story.edits == 0 && ["read", "grep", "glob"].contains(&call.tool.as_str()));
        match (object, call.command(), exit) {
            // Without an exit code it was stopped, or is still running.
            (Some(command), Some(_), Some(code)) => {
                story.step(command, true, (code != 0).then(|| format!("exit {code}")))
            }
            // An edit that misses its text is a slip, not a fact about the project.
            (Some(object), None, _) if !success && !is_edit => {
                story.step(format!("{} {object}", call.tool), false, Some("failed".to_owned()))
            }
            _ => {}
        }
    }

    fn edited_paths(&self, call: &Call) -> Vec<String> {
        call.edits().iter().filter_map(|edit| self.store().project_path(&self.host.directory, &edit.path)).collect()
    }

    fn edited(&mut self, call: &Call, path: &str) -> Result<()> {
        if let Some(file) = in_folder(path) {
            if path.ends_with("-context.md") {
                self.logged(&call.args.to_string());
            }
            let tasks = self.tasks();
            let (folder, name) = file.rsplit_once('/').unwrap_or_default();
            let task = tasks.backlog().tasks.iter().find(|task| task.folder.as_deref() == Some(folder));
            return task.map_or(Ok(()), |task| self.host.project.mark_unread(&task.id, &format!("Edited {name}")));
        }
        let work = &mut self.root().work;
        work.story.edited(path);
        work.has_unlogged_edits = true;
        if !is_prose(path) {
            work.checks = Some(Vec::new());
        }
        let Some(task) = self.active_task() else { return Ok(()) };
        self.store().update_trace(&task.id, |trace| trace.edited(path))?;
        if !self.root().noted_edits.insert(format!("{} {path}", task.id)) {
            return Ok(());
        }
        self.note_activity(&task, &format!("Edited `{path}`"))?;
        self.host.project.mark_unread(&task.id, &redacted_text(&format!("Edited {path}")))
    }

    fn keep_evidence(&mut self, command: &str, success: bool) -> Result<()> {
        let checks = Check::in_command(command);
        let Some(task) = (!checks.is_empty()).then(|| self.active_task()).flatten() else { return Ok(()) };
        let outcome = match success {
            _ if !exit_code_is_its_own(command) => Outcome::Unclear,
            true => Outcome::Passed,
            false => Outcome::Failed,
        };
        let run = Run { outcome, command: redacted_text(command), at: self.host.project.now() };
        self.store().update_trace(&task.id, |trace| checks.iter().for_each(|check| trace.ran(*check, &run)))
    }

    pub(super) fn logged(&mut self, note: &str) {
        let work = &mut self.root().work;
        work.has_unlogged_edits = false;
        work.has_unsaved_lesson |= note.contains("MEMORY:");
    }

    pub(super) fn note_activity(&self, task: &Task, text: &str) -> Result<()> {
        self.host.project.note_activity(task, &redacted_text(text))
    }

    fn backlog_damage(&mut self) -> Option<String> {
        let fault = self.tasks().damage().into_iter().find(|fault| fault.file.ends_with(BACKLOG))?;
        Some(format!(
            "the backlog is broken at {fault}. Fix that line now, or run `meridian-tui doctor --fix`. task-manager changes tasks safely."
        ))
    }

    /// Records the checks in a command, and suggests closing the task when its tests pass.
    fn ran(&mut self, command: &str, success: bool) -> Option<String> {
        let checks = Check::in_command(command);
        let root = self.root();
        root.known_checks.extend(&checks);
        if let Some(done) = &mut root.work.checks {
            done.retain(|(check, _)| !checks.contains(check));
            done.extend(checks.iter().map(|check| (*check, success)));
        }
        let has_passed = success && checks.contains(&Check::Tests) && exit_code_is_its_own(command);
        if !has_passed
            || !self.settings.close_suggestion
            || self.is_child()
            || self.session.work.was_told_to_close
            || self.hold().is_some()
        {
            return None;
        }
        let task = self.active_task().filter(|task| self.store().trace(&task.id).has_passed())?;
        self.session.work.was_told_to_close = true;
        let plan = self.plan(&task).summary();
        let steps = if plan.ticked < plan.steps {
            format!(" Its plan has {} of {} steps ticked.", plan.ticked, plan.steps)
        } else {
            String::new()
        };
        Some(format!(
            "the tests pass.{steps} If {} now meets the definition of done, close it: task-manager with status done.",
            task.id
        ))
    }

    fn audit_call(&mut self, call: &Call, mut line: Value) {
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
