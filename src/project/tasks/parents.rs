//! Putting a task under another, without a cycle.

use crate::error::{Error, Result};
use crate::model::id::TaskId;
use crate::model::task::backlog::Backlog;
use crate::model::task::deadlocks::Deadlocks;
use crate::project::tasks::checks::refuse_archived;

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
