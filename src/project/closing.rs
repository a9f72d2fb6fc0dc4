//! What is checked when a task is set to done.

use super::briefs::brief_fields;
use crate::{
    error::{Error, ErrorKind, Result},
    model::task::Task,
    store::{folders::Folder, transaction::Transaction},
};

/// Warnings about its checks. With `is_strict`, one that failed is a refusal instead.
pub(super) fn check(tx: &mut Transaction<'_>, task: &Task, is_strict: bool) -> Result<Vec<String>> {
    let trace = tx.store.trace(task);
    let about = |what: String| format!("{}: {what}", task.id);
    if let Some(failure) = trace.failure().filter(|_| is_strict) {
        return Err(Error::new(about(failure))
            .hint("close it anyway, or have that fixed first")
            .kind(ErrorKind::FailingChecks));
    }
    let brief = task.folder.clone().and_then(|folder| brief_fields(tx, &Folder(folder))).unwrap_or_default();
    Ok(trace.failure().into_iter().chain(trace.omission(&brief)).map(about).collect())
}
