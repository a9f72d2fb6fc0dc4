//! Undo and redo. Each is a new operation that applies the inverse of an earlier one.

use crate::error::{Error, ErrorKind, Result};
use crate::model::task::backlog::Backlog;
use crate::project::{Direction, OperationReport, memories};
use crate::store::backlog::folders::Folder;
use crate::store::fs::disk;
use crate::store::git::Numbers;
use crate::store::local::journal::Operation;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

/// The operation that the person's next undo or redo would reverse. Agents' operations are never among them.
fn next_step(journal: Vec<Operation>, wanted: Direction) -> Option<Operation> {
    let (mut to_undo, mut to_redo): (Vec<Operation>, Vec<Operation>) = (Vec::new(), Vec::new());
    for operation in journal.into_iter().filter(|operation| operation.agent.is_none()) {
        let (from, to) = match &operation.reverses {
            Some((Direction::Undo, _)) => (&mut to_undo, &mut to_redo),
            _ => (&mut to_redo, &mut to_undo),
        };
        match &operation.reverses {
            Some((_, reversed)) => from.retain(|step| step.id != *reversed),
            None => from.clear(),
        }
        // A purge stays as a step, so that undo says it is final rather than silently reaching past it.
        if !operation.changes.is_empty() || operation.reverses.is_none() {
            to.push(operation);
        }
    }
    if wanted == Direction::Undo { to_undo.pop() } else { to_redo.pop() }
}

pub(super) fn describe(direction: Direction, applied: bool, summary: &str) -> String {
    match direction {
        _ if !applied => format!("Skipped, and left as it is: {summary}"),
        Direction::Undo => format!("Undid: {summary}"),
        Direction::Redo => format!("Redid: {summary}"),
    }
}

pub(super) fn reverse(tx: &mut Transaction<'_>, direction: Direction, skip: bool) -> Result<OperationReport> {
    let verb = direction.verb();
    let step = next_step(tx.store.journal()?, direction).ok_or_else(|| {
        Error::new(format!("there is nothing to {verb}")).hint(match direction {
            Direction::Undo => "undo covers your own changes on this machine, not an agent's",
            Direction::Redo => "redo follows an undo",
        })
    })?;
    if !skip {
        apply_inverse(tx, &step, verb).map_err(|error| match error.kind {
            ErrorKind::StepBlocked => {
                let cause = if step.name == "task.send" {
                    "a session has taken it up; send another task instead"
                } else {
                    &error.cause
                };
                Error { cause: format!("cannot {verb} \"{}\": {cause}", step.summary), ..error }.hint(format!(
                    "`meridian-tui {verb} --skip` leaves it as it is, so that the next {verb} reaches the step before"
                ))
            }
            _ => error,
        })?;
    }
    let subjects = step.subject_ids();
    let renumbered = step.renumbered.into_iter().rev().filter(|_| !skip).map(|(old, new)| (new, old)).collect();
    Ok(OperationReport {
        changed: true,
        renumbered,
        reverses: Some((direction, step.id)),
        ..OperationReport::new(step.summary, subjects)
    })
}

pub(super) fn take_back(tx: &mut Transaction<'_>, operation: &str) -> Result<OperationReport> {
    let step = tx.store.journal()?.into_iter().find(|step| step.id == operation && step.agent.is_some());
    let step = step.ok_or_else(|| {
        Error::new(format!("this machine has no record of an agent's change {operation}"))
            .hint("only recent changes can be taken back; `meridian-tui audit --json` shows each one's `op`")
    })?;
    apply_inverse(tx, &step, "taken back").map_err(|error| match error.kind {
        ErrorKind::StepBlocked => Error::new(format!("cannot take back \"{}\": {}", step.summary, error.cause))
            .hint("take back the later change first, or correct it by hand"),
        _ => error,
    })?;
    Ok(OperationReport::new(format!("Took back: {}", step.summary), step.subject_ids()))
}

pub(super) fn rewind(tx: &mut Transaction<'_>, operation: &str, direction: Direction) -> Result<OperationReport> {
    let step = tx.store.journal()?.into_iter().find(|step| step.id == operation);
    let step = step.ok_or_else(|| Error::new("it is no longer on record").kind(ErrorKind::StepBlocked))?;
    let before = tx.tasks();
    apply_inverse(tx, &step, direction.verb())?;
    for id in &step.subjects {
        let Ok(position) = before.backlog.find(id) else { continue };
        let Ok(folder) = Folder::of(&before.backlog.tasks[position]) else { continue };
        if leaves_files_without_their_task(tx, &folder)? {
            return Err(Error::new(format!("{id} has gained files since")).kind(ErrorKind::StepBlocked));
        }
    }
    let subjects = step.subject_ids();
    Ok(OperationReport { reverses: Some((direction, step.id)), ..OperationReport::new(step.summary, subjects) })
}

fn leaves_files_without_their_task(tx: &mut Transaction<'_>, folder: &Folder) -> Result<bool> {
    if !tx.store.exists(&folder.brief()) || tx.read(&folder.brief())?.is_some() {
        return Ok(false);
    }
    for (name, is_folder) in disk::list(&tx.store.path(&folder.0)) {
        let file = format!("{}/{name}", folder.0);
        if is_folder || (file != folder.decisions() && tx.read(&file)?.is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn apply_inverse(tx: &mut Transaction<'_>, step: &Operation, reason: &str) -> Result<()> {
    if step.changes.is_empty() {
        return Err(Error::new("a purge is final").kind(ErrorKind::StepBlocked));
    }
    let before = tx.tasks();
    let stored = tx.store.load_memories().memories;
    let places = |id: &str| {
        step.changes.iter().filter(|change| matches!(change, Change::Insert { entry, .. } | Change::Remove { entry, .. } if entry.id == id)).count()
    };
    for change in step.changes.iter().rev().cloned().map(Change::inverse) {
        match &change {
            // A memory that moves between pending and live never passes through the archive.
            Change::Insert { entry, .. } | Change::Remove { entry, .. } if places(&entry.id) > 1 => tx.apply(change)?,
            Change::Insert { list, entry } if list.holds_memories() => {
                memories::check_is_latest(&stored, &entry.id, &entry.text)?;
                memories::change_on_record(tx, change, reason)?;
            }
            Change::Remove { list, .. } | Change::Replace { list, .. } if list.holds_memories() => {
                memories::change_on_record(tx, change, reason)?
            }
            _ => tx.apply(change)?,
        }
    }
    // Going back to a damaged backlog is what undoing a repair means.
    if step.subjects.is_empty() {
        return Ok(());
    }
    check_graph(tx, &before.backlog, step)?;
    tx.store.keep_numbers(Numbers::of(&step.subjects))
}

/// Others may have built on the step: a task that waits for it, or a dependency the other way round.
fn check_graph(tx: &mut Transaction<'_>, before: &Backlog, step: &Operation) -> Result<()> {
    let blocked = |cause: String| Err(Error::new(cause).kind(ErrorKind::StepBlocked));
    let after = &tx.tasks().backlog;
    let was_edited =
        |id: &str| step.changes.iter().any(|change| matches!(change, Change::Replace { id: own, .. } if own == id));
    for cycle in after.graph.cycles() {
        let ids = after.ids(&cycle);
        let is_new = ids.iter().any(|id| before.find(id).is_ok_and(|position| !before.graph.in_cycle(position)));
        if is_new && ids.iter().any(|id| was_edited(id)) {
            return blocked(format!("it would make a cycle: {}", ids.join(" → ")));
        }
    }
    for id in &step.subjects {
        let Ok(position) = before.find(id) else { continue };
        let brief = before.tasks[position].folder.clone().map(|folder| Folder(folder).brief());
        let is_deleted = tx
            .changes
            .iter()
            .any(|change| matches!(change, Change::File { file, after: None, .. } if Some(file) == brief.as_ref()));
        let dependants = &before.graph.unblocks[position];
        if is_deleted && !dependants.is_empty() {
            return blocked(format!("{} now waits for it", before.ids(dependants).join(", ")));
        }
    }
    Ok(())
}
