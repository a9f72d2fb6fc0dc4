//! What follows a tool call: its audit line, the task's log, and anything the agent should hear at once.

use std::time::Instant;

use crate::agent::Turn;
use crate::agent::audit::redacted_text;
use crate::agent::call::Call;
use crate::agent::guard::in_folder;
use crate::agent::presence::live_sessions;
use crate::agent::session::Session;
use crate::error::Result;
use crate::model::activity::audit::AuditLine;
use crate::model::task::Task;
use crate::model::task::checks::Check;
use crate::model::task::evidence::{Outcome, Run, is_prose};
use crate::store::BACKLOG;
use crate::store::git::commits::Bookmark;

/// Calls whose end never came, after an abort.
const MAX_OPEN_CALLS: usize = 1000;

pub struct Started {
    at: Instant,
    was_refused: bool,
    may_write: bool,
    bookmark: Option<Bookmark>,
}

/// Whether part of the command goes on after the shell has returned.
fn detaches(command: &str) -> bool {
    let without_other_uses = command.replace("&&", "").replace(">&", "").replace("&>", "").replace("|&", "");
    without_other_uses.split_whitespace().any(|word| word.trim_end_matches(')').ends_with('&') || word == "setsid")
}

impl Turn<'_> {
    pub(super) fn begin(&mut self, call: &Call, refusal: Option<&str>) {
        if self.host.calls.len() >= MAX_OPEN_CALLS {
            self.host.calls.clear();
        }
        let started = Started {
            bookmark: self.bookmark_before(call),
            at: Instant::now(),
            was_refused: refusal.is_some(),
            may_write: refusal.is_none() && call.may_write(),
        };
        self.host.calls.insert((self.id.clone(), call.call.clone()), started);
        self.acts(&format!(
            "{}{} {}",
            if refusal.is_some() { "refused: " } else { "" },
            call.tool,
            self.object_of(call).unwrap_or_default()
        ));
        if let Some(reason) = refusal {
            self.audit_call(
                call,
                AuditLine {
                    success: false,
                    blocked: true,
                    error: Some(redacted_text(reason)),
                    ..self.audit_line(&call.tool)
                },
            );
        }
    }

    /// Whether a call that could change any file may be under way, in this session or in another.
    pub(super) fn may_be_writing(&self) -> bool {
        let is_writing = |other: &Session| other.has_left_a_command_running || !other.work.open_calls.is_empty();
        self.session.has_left_a_command_running
            || self.host.calls.iter().any(|((session, _), started)| *session == self.id && started.may_write)
            || live_sessions(&self.host.project).iter().any(is_writing)
    }

    /// Whether the call could change `.meridian/` otherwise than through Meridian.
    pub(super) fn may_change_records(&self, call: &Call) -> bool {
        call.command().is_some() || self.edited_paths(call).iter().any(|path| in_folder(path).is_some())
    }

    /// A call's id is unique only within its session.
    pub(super) fn key_of(&self, call: &Call) -> String {
        format!("{} {}", self.id, call.call)
    }

    /// Text to add to the call's result.
    pub(super) fn after(&mut self, call: &Call, error: Option<&str>, exit: Option<i64>) -> Result<Option<String>> {
        let started = self.host.calls.remove(&(self.id.clone(), call.call.clone()));
        if started.as_ref().is_some_and(|started| started.was_refused) {
            return Ok(None);
        }
        let key = self.key_of(call);
        if self.root().work.open_calls.remove(&key) {
            self.review_other_holds()?;
        }
        let is_background = call.args["background"] == true;
        if let Some(command) = call.command()
            && (is_background || (exit.is_none() && error.is_none()) || detaches(command))
        {
            self.session.has_left_a_command_running = true;
            self.root().has_left_a_command_running = true;
        }
        let success =
            error.is_none() && (call.command().is_none() || exit == Some(0) || (is_background && exit.is_none()));
        let duration = started.as_ref().map(|started| started.at.elapsed().as_millis());
        self.audit_call(
            call,
            AuditLine {
                success,
                exit_code: exit,
                duration_ms: duration,
                error: error.map(redacted_text),
                ..self.audit_line(&call.tool)
            },
        );

        started.and_then(|started| started.bookmark).iter().try_for_each(|bookmark| self.record_commits(bookmark))?;
        let edited = self.edited_paths(call);
        let may_write = call.command().is_some() || !edited.is_empty();
        // Only a result that succeeded, and that goes to the model, can be added to.
        let mut notices = Vec::new();
        if error.is_none() && !call.nested {
            notices = self.messages()?;
            notices.extend(self.retractions());
            self.keep_told(call, &notices);
        }
        if may_write && self.store().notice_changes(true)? && self.settings.backlog_check {
            notices.extend(self.backlog_damage());
        }
        if let Some(command) = call.command().filter(|_| !is_background) {
            let outcome = Outcome::of(command, success);
            self.keep_evidence(command, outcome)?;
            notices.extend(self.ran(command, outcome));
        }
        self.add_to_story(call, success, exit);
        if success {
            let read = match call.path() {
                Some(path) if call.tool == "read" => self.project_path(path),
                _ => None,
            };
            for path in edited.iter().chain(&read) {
                notices.extend(self.recall_for_file(path)?.map(|text| text + "\n"));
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
            Some(redacted_text(&self.project_path(&path).unwrap_or(path)))
        })
    }

    fn add_to_story(&mut self, call: &Call, success: bool, exit: Option<i64>) {
        let (object, is_edit) = (self.object_of(call), !call.edits().is_empty());
        let turn_log = &mut self.root().work.turn_log;
        turn_log.lookups += usize::from(turn_log.edits == 0 && ["read", "grep", "glob"].contains(&call.tool.as_str()));
        match (object, call.command(), exit) {
            // Without an exit code it was stopped, or is still running.
            (Some(command), Some(_), Some(code)) => {
                turn_log.step(command, true, (code != 0).then(|| format!("exit {code}")))
            }
            // An edit that misses its text is a slip, not a fact about the project.
            (Some(object), None, _) if !success && !is_edit => {
                turn_log.step(format!("{} {object}", call.tool), false, Some("failed".to_owned()))
            }
            _ => {}
        }
    }

    pub(super) fn edited_paths(&self, call: &Call) -> Vec<String> {
        call.edits().iter().filter_map(|edit| self.project_path(&edit.path)).collect()
    }

    fn edited(&mut self, call: &Call, path: &str) -> Result<()> {
        if let Some(file) = in_folder(path) {
            if path.ends_with("-context.md") {
                call.edits().iter().for_each(|edit| self.logged(&edit.change.added_lines()));
            }
            let tasks = self.tasks();
            let (folder, name) = file.rsplit_once('/').unwrap_or_default();
            let task = tasks.backlog().tasks.iter().find(|task| task.folder.as_deref() == Some(folder));
            return task.map_or(Ok(()), |task| self.host.project.mark_unread(&task.id, &format!("Edited {name}")));
        }
        let work = &mut self.root().work;
        work.turn_log.edited(path);
        work.has_unlogged_edits = true;
        if !is_prose(path) {
            work.checks = Some(Vec::new());
        }
        let Some(task) = self.active_task() else { return Ok(()) };
        self.store().update_evidence_log(&task, |evidence_log| evidence_log.edited(path))?;
        if !self.root().noted_edits.insert(format!("{} {path}", task.id)) {
            return Ok(());
        }
        self.note_activity(&task, &format!("Edited `{path}`"))?;
        self.host.project.mark_unread(&task.id, &redacted_text(&format!("Edited {path}")))
    }

    fn keep_evidence(&mut self, command: &str, outcome: Outcome) -> Result<()> {
        let checks = Check::in_command(command);
        let Some(task) = (!checks.is_empty()).then(|| self.active_task()).flatten() else { return Ok(()) };
        let run = Run { outcome, command: redacted_text(command), at: self.host.project.now() };
        self.store().update_evidence_log(&task, |evidence_log| {
            for check in &checks {
                evidence_log.ran(*check, &run);
            }
        })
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
    fn ran(&mut self, command: &str, outcome: Outcome) -> Option<String> {
        let checks = Check::in_command(command);
        let root = self.root();
        root.known_checks.extend(&checks);
        if let Some(report) = &mut root.work.checks {
            for check in &checks {
                let had_failed = report.contains(&(*check, false));
                report.retain(|(own, _)| own != check);
                report.push((*check, outcome == Outcome::Passed || (outcome == Outcome::Unclear && !had_failed)));
            }
        }
        let has_passed = outcome == Outcome::Passed && checks.contains(&Check::Tests);
        if !has_passed
            || !self.settings.close_suggestion
            || self.is_child()
            || self.session.work.was_told_to_close
            || self.waiting_plan().is_some()
        {
            return None;
        }
        let task = self.active_task().filter(|task| self.store().evidence_log(task).has_passed())?;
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
}
