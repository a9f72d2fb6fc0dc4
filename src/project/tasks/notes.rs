//! Adding to a task's log.

use crate::error::Result;
use crate::model::id::TaskRef;
use crate::model::task::{Task, log};
use crate::model::text;
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::time::Time;
use crate::project::report::OperationReport;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::template;
use crate::store::fs::disk;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

pub fn add_note(tx: &mut Transaction<'_>, id: &TaskRef, text: &str) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let text = text::accept("note", text, MAX_TEXT_CHARS)?;
    append_to_log(tx, task, |log, now| log::note(log, &text, now))?;
    Ok(OperationReport::new(format!("Added a note to {}", task.id), vec![task.id.clone()]))
}

/// A person's answer stands in the log below the question.
pub fn add_reply(tx: &mut Transaction<'_>, task: &Task, answer: &str) -> Result<()> {
    append_to_log(tx, task, |log, now| log::note(log, &format!("{}{answer}", log::REPLY), now))
}

/// A line of Meridian's own about what happened.
pub fn add_activity(tx: &mut Transaction<'_>, task: &Task, text: &str) -> Result<()> {
    append_to_log(tx, task, |log, now| log::activity(log, text, now))
}

fn append_to_log(tx: &mut Transaction<'_>, task: &Task, entry: impl Fn(&[u8], Time) -> String) -> Result<()> {
    let file = Folder::of(task)?.log();
    if tx.read(&file)?.is_none() {
        tx.write(&file, Some(template::log_heading(&task.id)))?;
    }
    let log = tx.read(&file)?.unwrap_or_default();
    let text = entry(&log, tx.now).replace('\n', disk::newline(&log));
    tx.apply(Change::Append { file, text: text.into_bytes().into() })
}
