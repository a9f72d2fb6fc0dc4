//! The review log's record of an agent handing a task to a person, by closing or blocking it.

use crate::error::{Error, Result};
use crate::model::review::comment::Signature;
use crate::model::review::log::{Event, Record};
use crate::model::review::work::Work;
use crate::model::task::{Status, Task};
use crate::model::time;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::review_log;
use crate::store::fs::disk;
use crate::store::local::checkout;
use crate::store::local::task_records::TaskRecords;
use crate::store::random_id::random_id;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

/// Its tree is the code as the task left it, or else as it was last seen.
pub(super) fn signature(tx: &Transaction<'_>, work: Option<&Work>) -> Signature {
    let name = if tx.actor.agent.is_none() { tx.store.git().line(&["config", "user.name"]) } else { None };
    Signature {
        timestamp: time::stamp(tx.now),
        by: tx.actor.name().to_owned(),
        via: tx.actor.via.name(),
        tree: work.and_then(|work| work.tree.clone()).or_else(|| checkout::last_tree(tx.store)),
        name,
    }
}

pub(super) fn new_record(tx: &Transaction<'_>, task: &Task, event: Event) -> Record {
    let signature = signature(tx, TaskRecords::of(tx.store).work(task).as_ref());
    Record { id: random_id(), event, signature, note: None, comments: Vec::new(), concerns: Vec::new() }
}

pub(super) fn append(tx: &mut Transaction<'_>, task: &Task, record: &Record) -> Result<()> {
    let file = Folder::of(task)?.reviews();
    let line = serde_json::to_string(record).unwrap_or_default();
    let Some(log) = tx.read(&file)? else { return tx.write(&file, Some(format!("{line}\n").into_bytes())) };
    let newline = disk::newline(&log);
    let opening = if log.is_empty() || log.ends_with(b"\n") { "" } else { newline };
    tx.apply(Change::Append { file, text: format!("{opening}{line}{newline}").into_bytes().into() })
}

/// The tasks of a transaction do not know it.
pub(super) fn as_it_stands(tx: &Transaction<'_>, task: &Task) -> Task {
    let last_review = Folder::existing(task).and_then(|folder| review_log::read(tx.store, &folder).last_event());
    Task { last_review, ..task.clone() }
}

/// For every change of status but those that a review makes.
pub fn note_status(tx: &mut Transaction<'_>, task: &Task, status: &Status) -> Result<()> {
    // Without a name for its folder, it can have no files at all.
    if Folder::of(task).is_err() {
        return Ok(());
    }
    let by_agent = tx.actor.agent.is_some();
    let event = match (status, as_it_stands(tx, task).last_review) {
        (Status::Done, _) if by_agent => Event::Closed,
        (Status::Blocked, _) if by_agent => Event::Blocked,
        (_, Some(Event::Closed | Event::Blocked | Event::Accepted)) => Event::Withdrawn,
        (_, Some(Event::SentBack | Event::Replied | Event::Withdrawn) | None) => return Ok(()),
    };
    let record = new_record(tx, task, event);
    append(tx, task, &record)
}

/// For a status that an agent set by editing the backlog itself.
pub fn note_status_found(tx: &mut Transaction<'_>, task: &Task) -> Result<()> {
    let event = if task.status == Status::Done { Event::Closed } else { Event::Blocked };
    if as_it_stands(tx, task).last_review == Some(event) {
        return Ok(());
    }
    let record = new_record(tx, task, event);
    append(tx, task, &record)
}

/// Archiving, cancelling or putting it back would take the work out of the inbox, which is a person's to do.
pub fn refuse_to_hide(tx: &Transaction<'_>, task: &Task) -> Result<()> {
    if tx.actor.agent.is_some() && as_it_stands(tx, task).awaits_acceptance() {
        return Err(Error::new(format!("{} waits for the user's review", task.id))
            .hint("leave it until they have accepted it, or set it in_progress to work on it again"));
    }
    Ok(())
}
