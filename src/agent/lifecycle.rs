//! The turns of a session: a user's prompt, compaction, and the moment before the agent stops.

use crate::agent::lessons::TurnLog;
use crate::agent::session::Work;
use crate::agent::{PLAN_AGENT, Turn, clipped, context, lessons};
use crate::error::Result;
use crate::model::activity::metric::MetricEvent;
use crate::model::memory::usage::Use;
use crate::model::task::Task;
use crate::model::task::checks::Check;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;

/// How the `/work` command begins.
const CHOICE: &str = "Work on this Meridian task:";
/// Fewer list items than this are a remark, not a plan.
const PLAN_STEPS: usize = 3;
const TOPIC_CHARS: usize = 60;

fn is_plan(reply: &str) -> bool {
    let is_step = |line: &&str| {
        let line = line.trim_start_matches([' ', '#', '*']);
        line.starts_with("- ")
            || (line.starts_with(|digit: char| digit.is_ascii_digit())
                && line.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with(['.', ')']))
    };
    reply.lines().filter(|line| is_step(line) || line.starts_with("* ")).count() >= PLAN_STEPS
}

impl Turn<'_> {
    /// Text to attach to the prompt.
    pub(super) fn prompt(&mut self, text: &str) -> Result<Option<String>> {
        self.store().notice_changes(false)?;
        let previous = std::mem::replace(&mut self.session.instance, self.host.instance.clone());
        if self.is_child() {
            return Ok(None);
        }
        let is_reply = self.session.last_action.is_some();
        self.session.work = Work {
            turn_log: TurnLog { prompt: lessons::words(text), is_reply, ..TurnLog::default() },
            ..Work::default()
        };
        if !is_reply {
            self.session.topic = clipped(&self.session.work.turn_log.prompt, TOPIC_CHARS);
            self.host.project.note_use(&[], Use::Recalled)?;
        }
        self.acts("got a message from you");
        self.measure(MetricEvent::Prompted { session: self.id.clone() });
        let mut notes = self.news();
        match text.trim_start_matches(['"', ' ', '\n']).strip_prefix(CHOICE) {
            Some(rest) => {
                notes.push(self.take_choice(rest.lines().next().unwrap_or_default().trim_matches(['"', ' ']))?)
            }
            None if let Some(sent) = self.receive_task(true)? => notes.push(sent),
            None if !previous.is_empty() && previous != self.host.instance => {
                notes.extend(self.active_task().map(|task| {
                    format!(
                        "this session has been resumed. {}\n\n{}",
                        context::CATCH_UP,
                        context::active_task(&self.host.project, &task)
                    )
                }))
            }
            None => {}
        }
        if self.session.agent != PLAN_AGENT
            && std::mem::take(&mut self.session.has_loose_plan)
            && self.settings.task_prompt
        {
            notes.push("the plan from meridian-plan is not saved in any task. Before editing, ask whether to track it; if so, call task-manager with a title and that plan as planContent.".to_owned());
        }
        // The words of `/work` are the same every time, so its task stands for them.
        let subject = self.active_task().filter(|_| text.contains(CHOICE)).map_or(text.to_owned(), |task| task.title);
        notes.extend(self.retractions());
        notes.extend(self.recall_for_prompt(&subject)?);
        self.update_review_flag()?;
        Ok((!notes.is_empty()).then(|| context::wrapped(&format!("Meridian: {}", notes.join("\n\n")))))
    }

    fn take_choice(&mut self, typed: &str) -> Result<String> {
        let by_first_word =
            self.task(typed).or_else(|| self.task(typed.split_whitespace().next()?.trim_end_matches([',', ':', '.'])));
        let Some(task) = by_first_word.filter(|task| !task.is_closed()) else {
            return Ok(
                "that is not the id of an open task. Call task-list, and ask the user which one they mean.".to_owned()
            );
        };
        self.start_on(&task.id)?;
        Ok(format!("the user chose {}, which is now the active task.", task.id))
    }

    /// Text for the summary request. The next block is built afresh, with the task, its plan and its notes.
    pub(super) fn compacting(&mut self) -> Result<Option<String>> {
        self.session.was_compacted = true;
        (self.session.recalled, self.session.known) = Default::default();
        self.forget_block()?;
        self.close_gate()?;
        Ok(self.active_task().map(|task| format!("The active Meridian task is {}. Keep what has been done on it and is not yet in its log, and the next step.", task.id)))
    }

    /// Text to go on with instead of stopping.
    pub(super) fn idle(&mut self, reply: &str) -> Result<Option<String>> {
        let messages = self.messages()?;
        let text = match messages.is_empty() {
            true => self.reminder(reply).as_deref().map(context::escaped),
            false => Some(context::wrapped(&format!("Meridian: {}", messages.join("\n\n")))),
        };
        if text.is_none() {
            self.rest(reply)?;
        }
        Ok(text)
    }

    /// At most once for each message of the user, and only of what is really missing.
    fn reminder(&mut self, reply: &str) -> Option<String> {
        let task = self.active_task();
        if self.session.agent == PLAN_AGENT {
            self.session.has_loose_plan = task.is_none() && (self.session.has_loose_plan || is_plan(reply));
        }
        let work = self.session.work.clone();
        if self.is_child() || work.was_reminded || !self.settings.stop_reminder {
            return None;
        }
        let mut missing = Vec::new();
        if let Some(done) = &work.checks {
            let names = |checks: Vec<Check>| checks.into_iter().map(Check::name).collect::<Vec<_>>().join(", ");
            let expected = self.expected_checks(task.as_ref(), done.is_empty());
            let not_run =
                names(expected.into_iter().filter(|check| !done.iter().any(|(own, _)| own == check)).collect());
            let failed = names(done.iter().filter(|(_, passed)| !passed).map(|(check, _)| *check).collect());
            missing.extend(
                (!not_run.is_empty())
                    .then(|| format!("Not run since your last edit: {not_run}. Run those that this project has.")),
            );
            missing.extend(
                (!failed.is_empty())
                    .then(|| format!("Failed on the last run: {failed}. Fix that, or tell the user why it stays.")),
            );
        }
        if let Some(task) = task.filter(|_| work.has_unlogged_edits) {
            missing.push(format!("The log of {} does not have your latest edits. Add what changed and what is next: task-manager with contextContent.", task.id));
        }
        if work.has_unsaved_lesson {
            missing.push("You logged a MEMORY: note. Save it with memory_add or memory-curator.".to_owned());
        }
        self.session.work.was_reminded = !missing.is_empty();
        (!missing.is_empty()).then(|| format!("Meridian, before you stop:\n- {}", missing.join("\n- ")))
    }

    /// Tests always. Lint and build where the project is known to have them, or when nothing at all was run.
    fn expected_checks(&self, task: Option<&Task>, ran_nothing: bool) -> Vec<Check> {
        let brief = task.and_then(|task| {
            yaml::read_fields(&self.store().read_or_empty(&Folder::of(task).ok()?.brief()).ok()?).ok()
        });
        let named = brief.as_ref().map(Check::in_brief).unwrap_or_default();
        Check::ALL
            .into_iter()
            .filter(|check| {
                ran_nothing
                    || *check == Check::Tests
                    || named.contains(check)
                    || self.session.known_checks.contains(check)
            })
            .collect()
    }
}
