//! Undo and redo. Each is a new operation that applies the inverse of an earlier one.

use crate::error::{Error, ErrorKind, Result};
use crate::model::task::backlog::Backlog;
use crate::project::memories::lines;
use crate::project::report::OperationReport;
use crate::project::tasks::parents::check_tree;
use crate::store::backlog::folders::Folder;
use crate::store::fs::disk::Listed;
use crate::store::local::journal::Journal;
use crate::store::local::operation::{Direction, Operation, OperationName, Renumbering};
use crate::store::memory::memory_file::load_memories;
use crate::store::numbers::Numbers;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;
use crate::store::{Store, numbers};

/// The operation that the person's next undo or redo would reverse. Agents' operations are never among them.
pub(super) fn next_step(store: &Store, wanted: Direction) -> Result<Operation> {
    let mut to_undo: Vec<Operation> = Vec::new();
    let mut to_redo: Vec<Operation> = Vec::new();
    for operation in Journal::of(store).operations()? {
        if operation.agent.is_some() {
            continue;
        }
        let Some((direction, reversed)) = &operation.reverses else {
            // A purge is a step too, so that undo says it is final rather than silently reaching past it.
            to_redo.clear();
            to_undo.push(operation);
            continue;
        };
        let (from, to) = match direction {
            Direction::Undo => (&mut to_undo, &mut to_redo),
            Direction::Redo => (&mut to_redo, &mut to_undo),
        };
        from.retain(|step| step.id != *reversed);
        let was_skipped = operation.changes.is_empty() && operation.parts.is_empty();
        if !was_skipped {
            to.push(operation);
        }
    }
    let (step, hint) = match wanted {
        Direction::Undo => (to_undo.pop(), "undo covers your own changes on this machine, not an agent's"),
        Direction::Redo => (to_redo.pop(), "redo follows an undo"),
    };
    step.ok_or_else(|| Error::new(format!("there is nothing to {}", wanted.verb())).hint(hint))
}

pub(super) fn reverse(tx: &mut Transaction<'_>, direction: Direction) -> Result<OperationReport> {
    let verb = direction.verb();
    let step = next_step(tx.store, direction)?;
    match apply_inverse(tx, &step, verb) {
        Err(error) if error.kind == ErrorKind::StepBlocked => return Err(blocked(&step, direction, &error)),
        outcome => outcome?,
    }
    let backwards = |done: &Renumbering| Renumbering { old: done.new.clone(), new: done.old.clone() };
    let renumbered = step.renumbered.iter().rev().map(backwards).collect();
    Ok(OperationReport { changed: true, renumbered, ..report_of_reversing(step, direction) })
}

/// Names the step that cannot be reversed, and the way past it.
pub(super) fn blocked(step: &Operation, direction: Direction, error: &Error) -> Error {
    let verb = direction.verb();
    let cause = if step.name == OperationName::SendTask {
        "a session has taken it up; send another task instead"
    } else {
        &error.cause
    };
    let hint =
        format!("`meridian-tui {verb} --skip` leaves it as it is, so that the next {verb} reaches the step before");
    Error::new(format!("cannot {verb} \"{}\": {cause}", step.summary)).hint(hint).kind(error.kind)
}

/// Drops the next step from the history, and leaves the files as they are.
pub(super) fn skip(tx: &Transaction<'_>, direction: Direction) -> Result<OperationReport> {
    let step = next_step(tx.store, direction)?;
    Ok(OperationReport { changed: true, ..report_of_reversing(step, direction) })
}

fn report_of_reversing(step: Operation, direction: Direction) -> OperationReport {
    let subjects = step.subject_ids();
    OperationReport { reverses: Some((direction, step.id)), ..OperationReport::new(step.summary, subjects) }
}

pub(super) fn take_back(tx: &mut Transaction<'_>, operation: &str) -> Result<OperationReport> {
    let step =
        Journal::of(tx.store).operations()?.into_iter().find(|step| step.id == operation && step.agent.is_some());
    let step = step.ok_or_else(|| {
        Error::new(format!("this machine has no record of an agent's change {operation}"))
            .hint("only recent changes can be taken back; `meridian-tui audit --json` shows each one's `op`")
    })?;
    match apply_inverse(tx, &step, "taken back") {
        Ok(()) => Ok(OperationReport::new(format!("Took back: {}", step.summary), step.subject_ids())),
        Err(error) if error.kind == ErrorKind::StepBlocked => {
            Err(Error::new(format!("cannot take back \"{}\": {}", step.summary, error.cause))
                .hint("take back the later change first, or correct it by hand"))
        }
        Err(error) => Err(error),
    }
}

pub(super) fn rewind(tx: &mut Transaction<'_>, operation: &str, direction: Direction) -> Result<OperationReport> {
    let step = Journal::of(tx.store).operations()?.into_iter().find(|step| step.id == operation);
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
    Ok(report_of_reversing(step, direction))
}

fn leaves_files_without_their_task(tx: &mut Transaction<'_>, folder: &Folder) -> Result<bool> {
    if !tx.store.exists(folder.brief()) || tx.read(&folder.brief())?.is_some() {
        return Ok(false);
    }
    for Listed { name, is_folder, .. } in tx.store.list(&folder.0) {
        let file = format!("{}/{name}", folder.0);
        if is_folder || (file != folder.decisions() && tx.read(&file)?.is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn apply_inverse(tx: &mut Transaction<'_>, step: &Operation, reason: &str) -> Result<()> {
    // `worktrees` reverses such a step while there is another worktree.
    if !step.parts.is_empty() {
        return Err(Error::new("its worktree is gone").kind(ErrorKind::StepBlocked));
    }
    if step.changes.is_empty() {
        return Err(Error::new("a purge is final").kind(ErrorKind::StepBlocked));
    }
    let before = tx.tasks();
    let stored = load_memories(tx.store).memories;
    let places = |id: &str| step.changes.iter().filter(|change| adds_or_removes(change, id)).count();
    for change in step.changes.iter().rev().cloned().map(Change::inverse) {
        match &change {
            // A memory that moves between pending and live never passes through the archive.
            Change::Insert { entry, .. } | Change::Remove { entry, .. } if places(&entry.id) > 1 => tx.apply(change)?,
            Change::Insert { list, entry } if list.holds_memories() => {
                lines::check_is_latest(&stored, &entry.id, &entry.text)?;
                lines::change_on_record(tx, change, reason)?;
            }
            Change::Remove { list, .. } | Change::Replace { list, .. } if list.holds_memories() => {
                lines::change_on_record(tx, change, reason)?
            }
            _ => tx.apply(change)?,
        }
    }
    // Going back to a damaged backlog is what undoing a repair means.
    if step.subjects.is_empty() {
        return Ok(());
    }
    check_graph(tx, &before.backlog, step)?;
    check_tree(&before.backlog, &tx.tasks().backlog, &step.subjects)?;
    numbers::keep_taken(tx.store, tx.lock(), Numbers::of(&step.subjects))
}

fn adds_or_removes(change: &Change, id: &str) -> bool {
    matches!(change, Change::Insert { entry, .. } | Change::Remove { entry, .. } if entry.id == id)
}

/// Others may have built on the step: a task that waits for it, or a dependency the other way round.
fn check_graph(tx: &mut Transaction<'_>, before: &Backlog, step: &Operation) -> Result<()> {
    let blocked = |cause: String| Err(Error::new(cause).kind(ErrorKind::StepBlocked));
    let after = &tx.tasks().backlog;
    let was_edited = |id: &str| {
        step.changes.iter().any(|change| matches!(change, Change::Replace { id: edited, .. } if edited == id))
    };
    for cycle in after.graph.cycles() {
        let ids = after.ids(&cycle);
        let is_new = ids.iter().any(|id| before.find(id).is_ok_and(|position| !before.graph.in_cycle(position)));
        if is_new && ids.iter().any(|id| was_edited(id)) {
            return blocked(format!("it would make a cycle: {}", ids.join(" → ")));
        }
    }
    for id in &step.subjects {
        let Ok(position) = before.find(id) else { continue };
        let brief = Folder::existing(&before.tasks[position]).map(|folder| folder.brief());
        let is_deleted = tx
            .changes
            .iter()
            .any(|change| matches!(change, Change::File { file, after: None, .. } if Some(file) == brief.as_ref()));
        // Those that came in the same step go with it, and so does a dependency that it added.
        let mut dependants = before.graph.unblocks[position].clone();
        dependants.retain(|&other| !step.subjects.iter().any(|subject| subject == before.tasks[other].id.as_str()));
        if is_deleted && !dependants.is_empty() {
            return blocked(format!("{} now waits for it", before.ids(&dependants).join(", ")));
        }
    }
    Ok(())
}
