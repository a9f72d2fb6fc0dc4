//! The rules between a task and its parent: no cycle, and a parent waits for its subtasks.

use crate::error::{Error, ErrorKind, Result};
use crate::model::id::TaskId;
use crate::model::task::Place;
use crate::model::task::backlog::Backlog;
use crate::model::task::deadlocks::Deadlocks;
use crate::model::task::next::open_subtasks;
use crate::model::text::some_of;
use crate::project::doctor::tree::has_lost_its_parent;
use crate::project::plans::reading::governing_plan;
use crate::project::tasks::checks::{refuse_archived, refuse_escape};
use crate::store::transaction::Transaction;

/// The whole id of the task that `children` are to be part of.
pub(super) fn accept_parent(backlog: &Backlog, typed: &str, children: &[usize]) -> Result<String> {
    let parent = backlog.find_unique(typed)?;
    refuse_archived(&backlog.tasks[parent])?;
    let id = &backlog.tasks[parent].id;
    match backlog.tree.lineage(parent).find(|above| children.contains(above)) {
        Some(child) if child == parent => {
            Err(Error::new(format!("{id} cannot be part of itself")).hint("choose another parent"))
        }
        Some(child) => Err(Error::new(format!("that would make a cycle: {id} is part of {}", backlog.tasks[child].id))
            .hint(format!("take {id} out of it first"))),
        None => Ok(id.to_string()),
    }
}

/// One that was there before is left to `doctor`, so that it can be undone a step at a time.
pub(super) fn refuse_new_deadlock(before: &Backlog, after: &Backlog, changed: &[TaskId]) -> Result<()> {
    if after.tree.is_flat() {
        return Ok(());
    }
    let deadlocks = Deadlocks::of(after);
    for id in changed {
        let position = after.find_unique(id)?;
        let was_stuck = || before.find(id).is_ok_and(|old| Deadlocks::of(before).around(old).is_some());
        if let Some(way) = deadlocks.around(position)
            && !was_stuck()
        {
            return Err(Error::new(format!("that would make a cycle: {}", after.ids(&way).join(" → "))).hint(
                "a task waits for its subtasks, and they wait for what it depends on; remove one of those links first",
            ));
        }
    }
    Ok(())
}

/// `closing` are closed in the same step.
pub fn refuse_open_subtasks(backlog: &Backlog, feature: usize, closing: &[usize]) -> Result<()> {
    let mut open = open_subtasks(backlog, feature);
    open.retain(|subtask| !closing.contains(subtask));
    if open.is_empty() {
        return Ok(());
    }
    let ids: Vec<String> = backlog.ids(&open).into_iter().map(str::to_owned).collect();
    Err(Error::new(format!("{} has open subtasks: {}", backlog.tasks[feature].id, some_of(&ids)))
        .hint("finish or cancel those first, or give them another parent"))
}

/// An agent may move a task within the feature whose plan holds it, and no further.
pub(super) fn refuse_leaving_hold(tx: &Transaction<'_>, before: &Backlog, moved: &[usize]) -> Result<()> {
    if tx.actor.agent.is_none() {
        return Ok(());
    }
    let after = &tx.tasks().backlog;
    for &position in moved {
        let task = &before.tasks[position];
        let new_owner = governing_plan(tx.store, after, task).owner;
        if governing_plan(tx.store, before, task).owner.id != new_owner.id {
            refuse_escape(tx, before, task, "move")?;
        }
    }
    Ok(())
}

/// Whether [`notes_on_parents`] can have anything to say once these tasks have another status.
pub(super) fn may_need_a_note(before: &Backlog, changed: &[usize]) -> bool {
    changed.iter().filter_map(|&task| before.tree.parent(task)).any(|parent| {
        before.tasks[parent].is_closed() || open_subtasks(before, parent).iter().all(|open| changed.contains(open))
    })
}

/// What a change to these tasks leaves to be done about their parents, whose status never follows by itself.
pub(super) fn notes_on_parents(backlog: &Backlog, changed: &[TaskId]) -> Vec<String> {
    let mut notes = Vec::new();
    for position in changed.iter().filter_map(|id| backlog.find(id).ok()) {
        let Some(parent) = backlog.tree.parent(position) else { continue };
        let (task, feature) = (&backlog.tasks[position], &backlog.tasks[parent]);
        let note = match (task.is_closed(), feature.is_closed()) {
            (false, true) => format!("{} is closed, and now has an open subtask", feature.id),
            (true, false) if open_subtasks(backlog, parent).is_empty() => {
                format!("{} has no open subtask left, and stays open until it is closed or accepted", feature.id)
            }
            _ => continue,
        };
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}

/// For an undo. Others may have given a task subtasks since, archived its parent, or moved its former parent under it.
pub fn check_tree(before: &Backlog, after: &Backlog, subjects: &[String]) -> Result<()> {
    let blocked = |cause: String| Err(Error::new(cause).kind(ErrorKind::StepBlocked));
    // The folder of a task that is taken back is still on the disk.
    let has_entry =
        |backlog: &Backlog, id: &str| backlog.find(id).is_ok_and(|task| backlog.tasks[task].place != Place::FolderOnly);
    for position in after.live() {
        let task = &after.tasks[position];
        let (Some(parent), Ok(old)) = (&task.parent, before.find(&task.id)) else { continue };
        let was_linked = before.tree.parent(old).is_some() && before.tasks[old].parent == task.parent;
        if was_linked && has_entry(after, &task.id) && has_entry(before, parent) && !has_entry(after, parent) {
            return blocked(format!("{} is now part of it", task.id));
        }
        if has_lost_its_parent(after, position) && !has_lost_its_parent(before, old) {
            return blocked(format!("{} would be open, and its parent {parent} archived", task.id));
        }
    }
    if after.tree.cut.len() > before.tree.cut.len() {
        return blocked("it would make a task part of itself".to_owned());
    }
    if after.tree.is_flat() {
        return Ok(());
    }
    let (stuck_before, stuck_after) = (Deadlocks::of(before), Deadlocks::of(after));
    for id in subjects {
        if let Some(way) = after.find(id).ok().and_then(|position| stuck_after.around(position))
            && before.find(id).ok().and_then(|position| stuck_before.around(position)).is_none()
        {
            return blocked(format!("it would make a cycle: {}", after.ids(&way).join(" → ")));
        }
    }
    Ok(())
}
