//! Tasks that were imported twice under different ids, as when two clones with different backlogs both import.

use std::collections::HashMap;

use crate::error::Result;
use crate::model::fault::{Fault, FaultKind};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::plan::PlanState;
use crate::model::task::backlog::Backlog;
use crate::model::task::imported::{MARKS_KEY, Origin};
use crate::model::task::keys::DEPENDENCY_KEYS;
use crate::model::task::{Status, Task};
use crate::project::doctor::entries::at_entry;
use crate::project::report::OperationReport;
use crate::project::request::TaskEdit;
use crate::project::tasks::editing::write_edit;
use crate::project::tasks::files::TaskFiles;
use crate::project::tasks::places::move_to_archive;
use crate::store::Store;
use crate::store::transaction::Transaction;

/// Two positions in the backlog.
struct Repeat {
    kept: usize,
    copy: usize,
    origin: Origin,
    /// Otherwise each has something that the other lacks, and a person has to choose.
    is_mere_copy: bool,
}

fn repeats(store: &Store, backlog: &Backlog) -> Vec<Repeat> {
    let mut repeats = Vec::new();
    let mut positions: Vec<usize> =
        backlog.live().filter(|&position| backlog.tasks[position].old_id.is_some()).collect();
    // Clones order their entries differently, and each has to keep the same task.
    positions.sort_by_key(|&position| backlog.tasks[position].id.as_str());
    let mut seen = HashMap::new();
    for position in positions {
        let task = &backlog.tasks[position];
        let Some(origin) = Origin::of(&task.fields) else { continue };
        let Some(marks) = fields::text(&task.fields, MARKS_KEY) else { continue };
        let kept: &mut usize = seen.entry((origin.source(), origin.key(), marks)).or_insert(position);
        let first = &backlog.tasks[*kept];
        if first.id == task.id {
            continue;
        }
        if adds_nothing(store, task, first) {
            repeats.push(Repeat { kept: *kept, copy: position, origin, is_mere_copy: true });
        } else if adds_nothing(store, first, task) {
            repeats.push(Repeat { kept: position, copy: *kept, origin, is_mere_copy: true });
            *kept = position;
        } else if !(first.is_closed() && task.is_closed()) {
            repeats.push(Repeat { kept: *kept, copy: position, origin, is_mere_copy: false });
        }
    }
    repeats
}

/// Whether `other` has everything that anyone gave `task`. What waits for either is joined when one goes.
fn adds_nothing(store: &Store, task: &Task, other: &Task) -> bool {
    let is_undecided = matches!(task.plan.state, PlanState::None | PlanState::Draft) && task.last_review.is_none();
    if !is_undecided || (task.status != other.status && task.status != Status::Todo) {
        return false;
    }
    let (files, others) = (TaskFiles::read(store, task), TaskFiles::read(store, other));
    let is_in_their_log = |line: &str| line.contains(task.id.as_str()) || others.log.contains(line);
    let has_same_brief = match (&files.brief, &others.brief) {
        (Some(brief), Some(theirs)) => is_within(brief, theirs),
        (None, _) | (_, None) => task.folder.is_none(),
    };
    is_within(&task.fields, &other.fields)
        && has_same_brief
        && files.log.lines().all(is_in_their_log)
        && (files.plan.text.is_empty() || files.plan.text == others.plan.text)
        && files.others.is_empty()
        && files.work.is_none()
}

/// But for the status, and the keys that hold ids.
fn is_within(fields: &Fields, others: &Fields) -> bool {
    let is_exempt = |key: &str| ["id", "path", "parent", "status"].contains(&key) || DEPENDENCY_KEYS.contains(&key);
    fields.iter().all(|(key, value)| is_exempt(key) || value.is_null() || others.get(key) == Some(value))
}

pub(super) fn faults(store: &Store, backlog: &Backlog) -> Vec<Fault> {
    let mut faults = Vec::new();
    for Repeat { kept, copy, origin, is_mere_copy } in repeats(store, backlog) {
        let (kept, copy) = (&backlog.tasks[kept], &backlog.tasks[copy]);
        let message = format!("{} and {} are both {} from {}", kept.id, copy.id, origin.id, origin.source());
        let fault = at_entry(copy, FaultKind::Merge, message);
        faults.push(if is_mere_copy {
            fault.fixed_by(&format!("archives {}, which adds nothing", copy.id))
        } else {
            fault.hint("both have been changed since; archive one of them")
        });
    }
    faults
}

/// Archives each mere copy. The task that stays takes its place among the others.
pub(super) fn join(tx: &mut Transaction<'_>, report: &mut OperationReport) -> Result<()> {
    let backlog = &tx.tasks().backlog;
    let mut found = repeats(tx.store, backlog);
    found.retain(|repeat| repeat.is_mere_copy);
    if found.is_empty() {
        return Ok(());
    }
    let successors: HashMap<usize, usize> = found.iter().map(|repeat| (repeat.copy, repeat.kept)).collect();
    let staying = |mut position: usize| {
        while let Some(&next) = successors.get(&position) {
            position = next;
        }
        position
    };
    let renamed = |id: &String| match backlog.find(id) {
        Ok(position) if successors.contains_key(&position) => backlog.tasks[staying(position)].id.to_string(),
        Ok(_) | Err(_) => id.clone(),
    };
    for position in backlog.live().filter(|position| !successors.contains_key(position)) {
        let task = &backlog.tasks[position];
        let mut members = vec![task];
        members.extend(found.iter().filter(|it| staying(it.copy) == position).map(|it| &backlog.tasks[it.copy]));
        let mut dependencies = Vec::new();
        for id in members.iter().flat_map(|member| &member.depends_on).map(renamed) {
            if id != task.id.as_str() && !dependencies.contains(&id) {
                dependencies.push(id);
            }
        }
        let parent = members.iter().find_map(|member| member.parent.as_ref()).map(renamed);
        let edit = TaskEdit { parent: if parent == task.parent { None } else { Some(parent) }, ..TaskEdit::default() };
        write_edit(tx, backlog, task, &edit, &dependencies, report)?;
    }
    let copies: Vec<usize> = found.iter().map(|repeat| repeat.copy).collect();
    move_to_archive(tx, backlog, &copies).map(drop)
}
