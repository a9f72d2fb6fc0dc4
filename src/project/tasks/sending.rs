//! A person choosing an agent's next task.

use crate::error::{Error, Result};
use crate::model::activity::presence::SentTask;
use crate::model::id::{TaskId, TaskRef};
use crate::model::roster::assignments::ClaimState;
use crate::project::report::OperationReport;
use crate::project::roster::Claims;
use crate::store::local::files::StateFile;
use crate::store::local::sent_tasks::SentTasks;
use crate::store::transaction::Transaction;

/// Without a session, the task waits for the next one.
pub fn send(tx: &mut Transaction<'_>, id: &TaskRef, session: Option<&str>) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let position = backlog.find_unique(id)?;
    let task = &backlog.tasks[position];
    if task.is_closed() {
        return Err(Error::new(format!("{} is closed", task.id)).hint("open it again first"));
    }
    let mut sent = SentTasks::of(tx.store).all();
    let replaced = sent.extract_if(.., |earlier| earlier.session.as_deref() == session).last();
    sent.push(SentTask { task: task.id.clone(), session: session.map(str::to_owned) });
    tx.write_state(StateFile::SentTasks, &sent)?;

    let summary = match (session, replaced) {
        (Some(_), _) => format!("Sent {} to the agent", task.id),
        (None, Some(old)) if old.task != task.id => {
            format!("{} waits for the next session, in place of {}", task.id, old.task)
        }
        (None, _) => format!("{} waits for the next session", task.id),
    };
    let mut report = OperationReport::new(summary, vec![task.id.clone()]);
    let blockers: Vec<&str> = backlog.blockers(position).collect();
    if !blockers.is_empty() {
        report.warnings.push(format!("it waits for {}", blockers.join(", ")));
    }
    match Claims::of(tx.store).assignments(backlog).whereabouts.get(&task.id) {
        Some(found) if found.state == ClaimState::Finished => {
            report.warnings.push(format!("it is {}", found.describe()))
        }
        Some(found) if found.state == ClaimState::Claimed && Some(found.session.as_str()) != session => {
            report.warnings.push(format!("that takes it from the session in {}", found.worktree));
        }
        Some(_) | None => {}
    }
    Ok(report)
}

/// A task whose session ended before taking it waits for the next, so this covers it too.
pub fn cancel(tx: &mut Transaction<'_>) -> Result<OperationReport> {
    let ids: Vec<TaskId> = SentTasks::of(tx.store).all().into_iter().map(|sent| sent.task).collect();
    if ids.is_empty() {
        return Err(Error::new("no task waits for the next session").hint("there is nothing to cancel"));
    }
    tx.write_state(StateFile::SentTasks, &Vec::<SentTask>::new())?;
    let verb = if ids.len() == 1 { "waits" } else { "wait" };
    Ok(OperationReport::new(format!("{} no longer {verb} for the next session", ids.join(", ")), ids))
}
