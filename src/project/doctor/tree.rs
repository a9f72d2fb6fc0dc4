//! The faults in how tasks are part of each other, which a hand or a merge can leave. None of them hides a task.

use crate::model::fault::{Fault, FaultKind};
use crate::model::id::TASK_PREFIX;
use crate::model::task::Place;
use crate::model::task::backlog::Backlog;
use crate::model::task::deadlocks::Deadlocks;
use crate::project::doctor::entries::at_entry;

pub(super) fn faults(backlog: &Backlog) -> Vec<Fault> {
    let mut faults = Vec::new();
    for position in backlog.live() {
        faults.extend(parent_fault(backlog, position));
    }
    for &top in &backlog.tree.cut {
        let task = &backlog.tasks[top];
        let parent = task.parent.as_ref().and_then(|id| backlog.find(id).ok());
        let mut way = vec![top];
        way.extend(parent.into_iter().flat_map(|parent| backlog.tree.lineage(parent)));
        let message = format!("these are part of each other: {}", backlog.ids(&way).join(" → "));
        let hint =
            format!("give one of them another parent, as with `meridian-tui task set {} --parent none`", task.id);
        faults.push(at_entry(task, FaultKind::Cycle, message).hint(hint));
    }
    if backlog.tree.is_flat() {
        return faults;
    }
    let deadlocks = Deadlocks::of(backlog);
    // A cycle of dependencies alone has a fault of its own.
    let mut is_named: Vec<bool> = (0..backlog.tasks.len()).map(|task| backlog.graph.in_cycle(task)).collect();
    for position in backlog.live() {
        if !is_named[position]
            && let Some(way) = deadlocks.around(position)
        {
            for &task in &way {
                is_named[task] = true;
            }
            let message =
                format!("these wait for each other, as parents and dependencies: {}", backlog.ids(&way).join(" → "));
            faults.push(at_entry(&backlog.tasks[way[0]], FaultKind::Cycle, message));
        }
    }
    faults
}

fn parent_fault(backlog: &Backlog, position: usize) -> Option<Fault> {
    let task = &backlog.tasks[position];
    let id = &task.id;
    let typed = task.parent.as_ref()?;
    let change_it = || format!("change it with `meridian-tui task set {id} --parent …`");
    let parent = match backlog.find(typed) {
        Ok(parent) => &backlog.tasks[parent],
        Err(_) if backlog.candidates(typed).is_empty() => {
            let message = format!("{id} is part of {typed}, which does not exist");
            // A backlog may have used the key for an epic's name, or for another tool's id. That holds nothing up.
            let is_an_id = typed.to_lowercase().starts_with(TASK_PREFIX) || typed.parse::<u64>().is_ok();
            let kind = if is_an_id { FaultKind::MissingDependency } else { FaultKind::Lint };
            return Some(at_entry(task, kind, message).hint(change_it()));
        }
        Err(error) => {
            let message = format!("the parent of {id} is not known: {}", error.cause);
            return Some(at_entry(task, FaultKind::Lint, message).hint(change_it()));
        }
    };
    if has_lost_its_parent(backlog, position) {
        let message = format!("{id} is open, and part of {}, which is archived", parent.id);
        return Some(at_entry(task, FaultKind::Merge, message).fixed_by("restores the parent"));
    }
    if parent.is_closed() && !task.is_closed() {
        let message = format!("{id} is open, and part of {}, which is {}", parent.id, parent.status);
        return Some(at_entry(task, FaultKind::Lint, message).hint("close it, reopen the parent, or give it another"));
    }
    None
}

/// As when one side of a merge archived the parent, and the other added the task to it.
pub fn has_lost_its_parent(backlog: &Backlog, position: usize) -> bool {
    !backlog.tasks[position].is_closed()
        && backlog.tree.parent(position).is_some_and(|parent| backlog.tasks[parent].place == Place::Archive)
}
