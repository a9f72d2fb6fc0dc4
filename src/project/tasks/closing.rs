//! What is checked when a task is set to done.

use crate::error::{Error, ErrorKind, Result};
use crate::model::task::Task;
use crate::project::tasks::briefs::brief_fields;
use crate::store::backlog::folders::Folder;
use crate::store::transaction::Transaction;

/// Warnings about its checks. With `is_strict`, one that failed is a refusal instead.
pub fn check(tx: &mut Transaction<'_>, task: &Task, is_strict: bool) -> Result<Vec<String>> {
    let evidence_log = tx.store.evidence_log(task);
    let about = |what: String| format!("{}: {what}", task.id);
    if let Some(failure) = evidence_log.failure().filter(|_| is_strict) {
        return Err(Error::new(about(failure))
            .hint("close it anyway, or have that fixed first")
            .kind(ErrorKind::FailingChecks));
    }
    let brief = task.folder.clone().and_then(|folder| brief_fields(tx, &Folder(folder))).unwrap_or_default();
    Ok(evidence_log.failure().into_iter().chain(evidence_log.omission(&brief)).map(about).collect())
}
