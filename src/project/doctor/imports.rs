//! Tasks that were imported twice under different ids, as when two clones with different backlogs both import.

use std::collections::HashMap;

use crate::model::fault::{Fault, FaultKind};
use crate::model::fields;
use crate::model::task::backlog::Backlog;
use crate::model::task::imported::{MARKS_KEY, Origin};
use crate::project::doctor::entries::at_entry;

pub(super) fn faults(backlog: &Backlog) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut seen = HashMap::new();
    for position in backlog.live() {
        let task = &backlog.tasks[position];
        let Some(origin) = Origin::of(&task.fields) else { continue };
        let Some(marks) = fields::text(&task.fields, MARKS_KEY) else { continue };
        let first = *seen.entry((origin.source(), origin.key(), marks)).or_insert(task);
        // Two that are both closed give nobody work.
        if first.id != task.id && !(first.is_closed() && task.is_closed()) {
            let message = format!("{} and {} are both {} from {}", first.id, task.id, origin.id, origin.source());
            faults.push(at_entry(task, FaultKind::Lint, message).hint("archive one of them"));
        }
    }
    faults
}
