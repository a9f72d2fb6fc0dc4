//! What a person sets for the agents: their next task, and the guides that they follow.

use crate::error::{Error, Result};
use crate::model::activity::presence::SentTask;
use crate::model::id::TaskId;
use crate::project::OperationReport;
use crate::store::CONFIG;
use crate::store::config::configured;
use crate::store::local::marks::SENT;
use crate::store::transaction::Transaction;

pub(super) fn send(tx: &mut Transaction<'_>, id: Option<&str>, session: Option<&str>) -> Result<OperationReport> {
    let mut sent = tx.store.sent_tasks();
    // A task whose session ended before taking it waits for the next, so cancelling covers it too.
    let replaced = sent.extract_if(.., |own| id.is_none() || own.session.as_deref() == session);
    let replaced: Vec<TaskId> = replaced.map(|old| old.task).collect();
    let report = match id {
        Some(id) => {
            let backlog = &tx.tasks().backlog;
            let position = backlog.find_unique(id)?;
            let task = &backlog.tasks[position];
            if task.is_closed() {
                return Err(Error::new(format!("{} is closed", task.id)).hint("open it again first"));
            }
            sent.push(SentTask { task: task.id.clone(), session: session.map(str::to_owned) });
            let summary = match (session, replaced.last().filter(|old| **old != task.id)) {
                (Some(_), _) => format!("Sent {} to the agent", task.id),
                (None, Some(old)) => format!("{} waits for the next session, in place of {old}", task.id),
                (None, None) => format!("{} waits for the next session", task.id),
            };
            let blockers: Vec<&str> = backlog.blockers(position).collect();
            let warnings = (!blockers.is_empty()).then(|| format!("it waits for {}", blockers.join(", ")));
            OperationReport {
                warnings: warnings.into_iter().collect(),
                ..OperationReport::new(summary, vec![task.id.clone()])
            }
        }
        None if replaced.is_empty() => {
            return Err(Error::new("no task waits for the next session").hint("there is nothing to cancel"));
        }
        None => {
            let verb = if replaced.len() == 1 { "waits" } else { "wait" };
            OperationReport::new(format!("{} no longer {verb} for the next session", replaced.join(", ")), replaced)
        }
    };
    tx.write(SENT, Some(serde_json::to_vec(&sent).unwrap_or_default()), false).map(|()| report)
}

pub(super) fn configure(
    tx: &mut Transaction<'_>,
    project_type: Option<&str>,
    tdd_mode: Option<bool>,
) -> Result<OperationReport> {
    let config = configured(&tx.read(CONFIG)?.unwrap_or_default(), project_type, tdd_mode)?;
    tx.write(CONFIG, Some(config), true)?;
    let kind = project_type.map(|kind| format!("the project type to {kind}"));
    let tdd = tdd_mode.map(|is_on| format!("TDD mode {}", if is_on { "on" } else { "off" }));
    Ok(OperationReport::general(format!("Set {}", kind.into_iter().chain(tdd).collect::<Vec<_>>().join(" and "))))
}
