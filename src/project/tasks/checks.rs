//! Finding the tasks that a request names, and refusing what may not be done to them.

use std::ops::Deref;

use crate::error::{Error, ErrorKind, Result};
use crate::model::task::backlog::Backlog;
use crate::model::task::{Place, Task};
use crate::project::tasks::briefs::brief_fields;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan;
use crate::store::backlog::template::task_types;
use crate::store::local::task_records::TaskRecords;
use crate::store::transaction::Transaction;
use crate::store::{Store, config};

/// The positions of the tasks that the ids name, each once.
pub fn find_all(backlog: &Backlog, ids: &[impl Deref<Target = str>]) -> Result<Vec<usize>> {
    let mut positions = Vec::new();
    for id in ids {
        let position = backlog.find_unique(id)?;
        if !positions.contains(&position) {
            positions.push(position);
        }
    }
    Ok(positions)
}

pub fn refuse_archived(task: &Task) -> Result<()> {
    if task.place != Place::Archive {
        return Ok(());
    }
    Err(Error::new(format!("{} is archived", task.id))
        .hint(format!("restore it first: `meridian-tui task restore {}`", task.id)))
}

/// Closing or archiving a task would end its hold, which is a person's to end.
pub(super) fn refuse_escape(tx: &Transaction<'_>, task: &Task) -> Result<()> {
    if tx.actor.agent.is_none() || task.is_closed() || !config::settings(tx.store).hold_edits {
        return Ok(());
    }
    let state = read_plan(tx.store, &Folder::of(task)?)?.state();
    if !state.holds_edits() {
        return Ok(());
    }
    Err(Error::new(format!("the plan of {} is {}, so only a person can close or archive it", task.id, state.as_str()))
        .hint("ask the user to decide on the plan first"))
}

/// A type that has a template, or that the backlog already uses, as it is spelled there.
pub(super) fn accept_kind(store: &Store, backlog: &Backlog, kind: &str) -> Result<String> {
    let types = task_types(store);
    let mut known = types.iter().chain(backlog.tasks.iter().filter_map(|task| task.kind.as_ref()));
    match known.find(|known| known.eq_ignore_ascii_case(kind.trim())) {
        Some(spelled) => Ok(spelled.clone()),
        None => Err(Error::new(format!("\"{kind}\" is not a task type")).hint(format!("use {}", types.join(", ")))),
    }
}

/// Warnings about the checks of a task that is set to done. With `is_strict`, one that failed is a refusal instead.
pub(super) fn check_done(tx: &mut Transaction<'_>, task: &Task, is_strict: bool) -> Result<Vec<String>> {
    let evidence = TaskRecords::of(tx.store).evidence(task);
    let mut warnings = Vec::new();
    if let Some(failure) = evidence.failure() {
        let failure = format!("{}: {failure}", task.id);
        if is_strict {
            return Err(Error::new(failure)
                .hint("close it anyway, or have that fixed first")
                .kind(ErrorKind::FailingChecks));
        }
        warnings.push(failure);
    }
    let brief = Folder::existing(task).and_then(|folder| brief_fields(tx, &folder)).unwrap_or_default();
    if let Some(omission) = evidence.omission(&brief) {
        warnings.push(format!("{}: {omission}", task.id));
    }
    Ok(warnings)
}
