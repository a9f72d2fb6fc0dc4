//! Finding the tasks that a request names, and refusing what may not be done to them.

use std::ops::Deref;

use crate::error::{Error, ErrorKind, Result};
use crate::model::task::backlog::Backlog;
use crate::model::task::{Place, Task};
use crate::model::text;
use crate::project::plans::reading::governing_plan;
use crate::project::tasks::files::TaskFiles;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan;
use crate::store::backlog::template::task_types;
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

/// Closing or archiving a task would end its hold, which is a person's to end. So would taking it out of its feature.
pub(super) fn refuse_escape(tx: &Transaction<'_>, backlog: &Backlog, task: &Task, act: &str) -> Result<()> {
    if tx.actor.agent.is_none() || task.is_closed() || !config::settings(tx.store).hold_edits {
        return Ok(());
    }
    let governing = governing_plan(tx.store, backlog, task);
    let owner = &governing.owner;
    // A plan that cannot be read may be waiting.
    read_plan(tx.store, &Folder::of(owner)?)?;
    if !governing.holds_edits() {
        return Ok(());
    }
    let state = governing.plan.state().as_str();
    if owner.id == task.id {
        return Err(Error::new(format!("the plan of {} is {state}, so only a person can {act} it", owner.id))
            .hint("ask the user to decide on the plan first"));
    }
    Err(Error::new(format!("the plan of {} is {state}, so only a person can {act} its subtask {}", owner.id, task.id))
        .hint("ask the user to decide on the plan first, or submit it again with the subtasks that it should have"))
}

/// One that has a template, or that the backlog already uses, keeps its spelling there.
pub(super) fn accept_kind(store: &Store, backlog: &Backlog, kind: &str) -> Result<String> {
    let types = task_types(store);
    let mut known = types.iter().chain(backlog.tasks.iter().filter_map(|task| task.kind.as_ref()));
    match known.find(|known| known.eq_ignore_ascii_case(kind.trim())) {
        Some(spelled) => Ok(spelled.clone()),
        None => text::accept_line("type", kind),
    }
}

/// Warnings about a task that is set to done. With `is_strict`, a check that failed is a refusal instead.
pub(super) fn check_done(tx: &Transaction<'_>, task: &Task, is_strict: bool) -> Result<Vec<String>> {
    let evidence = TaskFiles::read(tx.store, task).evidence();
    let mut concerns = evidence.check_concerns();
    // Work by hand leaves no trace to judge.
    concerns.retain(|concern| concern.is_failure || evidence.has_touched_any());
    let has_failure = concerns.iter().any(|concern| concern.is_failure);
    let mut texts: Vec<String> = concerns.into_iter().map(|concern| concern.text).collect();
    if tx.actor.agent.is_some() {
        texts.extend(evidence.unticked_steps());
    }
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    let sentence = format!("{}: {}", task.id, texts.join("; "));
    if is_strict && has_failure {
        return Err(Error::new(sentence)
            .hint("close it anyway, or have that fixed first")
            .kind(ErrorKind::FailingChecks));
    }
    Ok(vec![sentence])
}
