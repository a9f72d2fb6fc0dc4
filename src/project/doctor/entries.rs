//! The faults of tasks' entries and of memories' links, which are known without reading any further file.

use serde_json::Value;

use crate::model::fault::{Fault, FaultKind};
use crate::model::fields;
use crate::model::memory::Memories;
use crate::model::memory::link::task_name;
use crate::model::plan::PlanState;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::DEPENDENCY_KEYS;
use crate::model::task::{Place, Status, Task};
use crate::store::backlog::folders::Folder;
use crate::store::names::{BACKLOG, MEMORY, TASK_ARCHIVE};

pub(super) fn at_entry(task: &Task, kind: FaultKind, message: String) -> Fault {
    match task.place {
        Place::Backlog => Fault::new(kind, BACKLOG, task.line, message),
        Place::Archive => Fault::new(kind, TASK_ARCHIVE, task.line, message),
        Place::FolderOnly => Fault::new(kind, task.folder.as_deref().unwrap_or_default(), None, message),
    }
}

/// The first task with the same id, unless that is the task itself.
pub(super) fn earlier_namesake(backlog: &Backlog, position: usize) -> Option<&Task> {
    let id = &backlog.tasks[position].id;
    let &first = backlog.candidates(id).first()?;
    let namesake = &backlog.tasks[first];
    if first != position && namesake.id.eq_ignore_ascii_case(id) { Some(namesake) } else { None }
}

pub fn entry_faults(backlog: &Backlog, position: usize) -> Vec<Fault> {
    let task = &backlog.tasks[position];
    let id = &task.id;
    let mut faults = Vec::new();
    if let Some(namesake) = earlier_namesake(backlog, position) {
        let place = if namesake.place == task.place { String::new() } else { format!(" of {BACKLOG}") };
        let fault = at_entry(
            task,
            FaultKind::DuplicateId,
            format!("{id} is also on line {}{place}", namesake.line.unwrap_or(1)),
        );
        faults.push(if namesake.fields == task.fields { fault.fixed_by("drops the exact copy") } else { fault });
    }
    if task.place == Place::FolderOnly {
        faults.push(
            at_entry(task, FaultKind::FolderWithoutEntry, format!("{id} has a folder but no entry in the backlog"))
                .fixed_by("adds the entry"),
        );
    }
    if task.place != Place::Archive {
        for missing in &backlog.missing[position] {
            faults.push(at_entry(
                task,
                FaultKind::MissingDependency,
                format!("{id} waits for {missing}, which does not exist"),
            ));
        }
        for key in DEPENDENCY_KEYS.iter().filter(|key| fields::get(&task.fields, key).is_some_and(holds_a_map)) {
            let message = format!("{id} has something other than ids under {key}, which holds nothing up");
            faults.push(at_entry(task, FaultKind::Lint, message).hint("write them as [TASK-001, TASK-002]"));
        }
        if let Status::Other(word) = &task.status {
            let message = format!("{id} has the unknown status \"{word}\", which counts as open");
            faults.push(at_entry(task, FaultKind::Lint, message).hint("give it one of the five statuses"));
        }
    }
    faults
}

/// Dependencies and links that were written short by hand, and that a merge has given a second meaning.
pub(super) fn ambiguous_references(backlog: &Backlog, memories: &Memories) -> Vec<Fault> {
    const HINT: &str = "write the whole id of the one that is meant";
    let mut faults = Vec::new();
    for task in &backlog.tasks[backlog.live()] {
        for dependency in task.depends_on.iter().filter(|typed| backlog.candidates(typed).len() > 1) {
            if let Err(error) = backlog.find(dependency) {
                let message = format!("{} waits for each of several tasks: {}", task.id, error.cause);
                faults.push(at_entry(task, FaultKind::Lint, message).hint(HINT));
            }
        }
    }
    for memory in memories.live() {
        for name in memory.links.iter().filter_map(|link| task_name(link)) {
            let error = if backlog.candidates(name).len() > 1 {
                backlog.find(name).err()
            } else if memories.candidates(name).len() > 1 {
                memories.find(name).err()
            } else {
                None
            };
            if let Some(error) = error {
                let message = format!("a link of {} leads nowhere: {}", memory.id, error.cause);
                faults.push(Fault::new(FaultKind::Lint, MEMORY, Some(memory.line), message).hint(HINT));
            }
        }
    }
    faults
}

fn holds_a_map(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(holds_a_map))
}

pub(super) fn drift(task: &Task) -> Option<Fault> {
    if task.plan.state != PlanState::Drifted {
        return None;
    }
    let id = &task.id;
    let message = format!("the plan of {id} no longer matches what was approved");
    let hint = format!("`meridian-tui plan diff {id}` shows the change; then `plan approve` or `plan revert` it");
    Some(Fault::new(FaultKind::DriftedPlan, &Folder::existing(task)?.plan(), None, message).hint(hint))
}
