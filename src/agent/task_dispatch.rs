//! A person steering a session from outside: sending it a task, and waking it with a decision.

use crate::agent::presence::live_sessions;
use crate::agent::session::{Session, Work};
use crate::agent::{Turn, context};
use crate::error::Result;
use crate::model::activity::presence::SentTask;
use crate::model::id::TaskId;
use crate::project::Project;

const START: &str = "Read its brief, plan and log. If it waits for another task or for a decision on its plan, say so and stop. If not, set it in_progress and carry on from its first unfinished step.";

/// Which of the sent tasks a session takes up at its next prompt: its own, else the last that no live session awaits.
pub(super) fn next_at_prompt(project: &Project, sent: &[SentTask], session: Option<&str>) -> Option<usize> {
    let is_orphan =
        |sent: &SentTask| sent.session.as_ref().is_none_or(|id| live_sessions(project).iter().all(|own| own.id != *id));
    session.and_then(|session| addressed_to(sent, session)).or_else(|| sent.iter().rposition(is_orphan))
}

fn addressed_to(sent: &[SentTask], session: &str) -> Option<usize> {
    sent.iter().position(|sent| sent.session.as_deref() == Some(session))
}

impl Turn<'_> {
    /// A person's choice of task, after which the session starts afresh on it.
    pub(super) fn start_on(&mut self, id: &TaskId) -> Result<()> {
        self.choose(id)?;
        self.forget_block()?;
        self.close_gate()
    }

    /// Takes up the task that was sent to this session and, at a prompt, one that waits for any.
    pub(super) fn receive_task(&mut self, at_prompt: bool) -> Result<Option<String>> {
        let place = |sent: &[SentTask]| match at_prompt {
            true => next_at_prompt(&self.host.project, sent, Some(&self.id)),
            false => addressed_to(sent, &self.id),
        };
        if self.is_child() || place(&self.store().sent_tasks()).is_none() {
            return Ok(None);
        }
        let lock = self.store().lock()?;
        let mut sent = self.store().sent_tasks();
        let Some(taken) = place(&sent).map(|place| sent.remove(place)) else { return Ok(None) };
        self.store().keep_sent_tasks(&sent)?;
        drop(lock);

        let Some(task) = self.open_task(&taken.task) else { return Ok(None) };
        let left = self.active_task().filter(|left| left.id != task.id);
        self.start_on(&task.id)?;
        let first = match left {
            _ if at_prompt => " Unless their message asks for other work, take it up.".to_owned(),
            Some(left) => format!(" First note where you stopped in the log of {}.", left.id),
            None => String::new(),
        };
        Ok(Some(format!("the user chose {}, which is now the active task.{first} {START}", task.id)))
    }

    /// Whatever a person has for this session in the middle of its work.
    pub(super) fn messages(&mut self) -> Result<Vec<String>> {
        Ok(self.news().into_iter().chain(self.receive_task(false)?).collect())
    }

    /// The text to start a turn with, if this idle session has what it waited for, or a new task.
    pub(super) fn wake(&mut self) -> Result<Option<String>> {
        // A message would make the undo final, so the news wait for the redo or the person's next message.
        if self.store().open_undo(&self.id).is_some() {
            return Ok(None);
        }
        let is_answered = self.answered_tasks().iter().any(|task| self.is_latest_to_await(task));
        let has_task = addressed_to(&self.store().sent_tasks(), &self.id).is_some();
        let messages = if is_answered || has_task { self.messages()? } else { Vec::new() };
        if messages.is_empty() {
            return Ok(None);
        }
        self.session.work = Work::default();
        self.acts("woken by you");
        Ok(Some(context::wrapped(&format!("Meridian: {}", messages.join("\n\n")))))
    }

    /// Two sessions that both woke would build the same plan.
    fn is_latest_to_await(&self, task: &str) -> bool {
        let is_on_it = |session: &Session| {
            session
                .followed
                .get(task)
                .is_some_and(|followed| followed.is_awaited || session.task.as_deref() == Some(task))
        };
        live_sessions(&self.host.project).into_iter().find(is_on_it).is_none_or(|latest| latest.id == self.id)
    }
}
