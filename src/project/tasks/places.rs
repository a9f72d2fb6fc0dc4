//! Where a task's entry stands: its place in the order, and in or out of the archive.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::model::id::TaskRef;
use crate::model::task::backlog::Backlog;
use crate::model::task::record::KEPT_BY_MERGE;
use crate::model::task::{Place, Task};
use crate::project::former_places::FormerPlaces;
use crate::project::report::{OperationReport, name_all};
use crate::project::request::Side;
use crate::project::review::handing_over;
use crate::project::tasks::adding::ensure_entry;
use crate::project::tasks::checks::{find_all, refuse_archived, refuse_escape};
use crate::store::backlog::folders::Folder;
use crate::store::format::ledger::Placed;
use crate::store::local::journal::Journal;
use crate::store::names::{ARCHIVED_TASKS, TASKS};
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

pub fn reorder(tx: &mut Transaction<'_>, id: &TaskRef, side: Side, other: &TaskRef) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let other = &backlog.tasks[backlog.find_unique(other)?];
    if task.id == other.id {
        return Err(Error::new(format!("{} cannot move past itself", task.id)).hint("name another task"));
    }
    for task in [other, task] {
        refuse_archived(task)?;
        ensure_entry(tx, backlog, task)?;
    }
    let list = List::Backlog;
    let from = tx.position(list, &task.id)?;
    let beside = tx.position(list, &other.id)?;
    let (word, is_there) = match side {
        Side::Before => ("before", from + 1 == beside),
        Side::After => ("after", from == beside + 1),
    };
    if is_there {
        return Ok(OperationReport::new(format!("{} is {word} {} already", task.id, other.id), vec![task.id.clone()]));
    }
    let ledger = tx.ledger(list)?;
    let comments = ledger.comments(from).to_vec();
    let text = ledger.entry(from).to_vec();
    let entry = ledger.leaving_with_comments(from);
    tx.apply(Change::Remove { list, entry })?;
    let beside = tx.position(list, &other.id)?;
    let entry = match side {
        Side::Before => tx.ledger(list)?.place_before(beside, &task.id, &comments, text),
        Side::After => tx.ledger(list)?.place_after(beside + 1, &task.id, &comments, text),
    };
    tx.apply(Change::Insert { list, entry })?;
    Ok(OperationReport::new(format!("Moved {} {word} {}", task.id, other.id), vec![task.id.clone()]))
}

/// A feature takes its subtasks along.
pub fn archive(tx: &mut Transaction<'_>, ids: &[TaskRef]) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let named = find_all(backlog, ids)?;
    let mut positions = named.clone();
    for &position in &named {
        let task = &backlog.tasks[position];
        if task.place == Place::Archive {
            return Err(Error::new(format!("{} is archived already", task.id))
                .hint("`meridian-tui task list --archived` shows it"));
        }
        for subtask in backlog.tree.descendants(position) {
            if backlog.tasks[subtask].place != Place::Archive && !positions.contains(&subtask) {
                positions.push(backlog.find_unique(&backlog.tasks[subtask].id)?);
            }
        }
    }
    for &position in &positions {
        refuse_escape(tx, backlog, &backlog.tasks[position], "close or archive")?;
        handing_over::refuse_to_hide(tx, &backlog.tasks[position])?;
    }
    let mut report = move_to_archive(tx, backlog, &positions)?;
    report.summary = format!("Archived {}", name_with_others(backlog, &named, &positions));
    let mut open = positions[named.len()..].to_vec();
    open.retain(|&subtask| !backlog.tasks[subtask].is_closed());
    // Whoever tidies up finished tasks does not expect that.
    if !open.is_empty() && named.iter().all(|&task| backlog.tasks[task].is_closed()) {
        report.warnings.push(format!("still open, and archived too: {}", backlog.ids(&open).join(", ")));
    }
    Ok(report)
}

/// `all` begins with the tasks that were `named`.
fn name_with_others(backlog: &Backlog, named: &[usize], all: &[usize]) -> String {
    let names = name_all(&backlog.ids(named), "task");
    match &all[named.len()..] {
        [] => names,
        others => format!("{names}, with {}", name_all(&backlog.ids(others), "related task")),
    }
}

pub fn move_to_archive(tx: &mut Transaction<'_>, backlog: &Backlog, positions: &[usize]) -> Result<OperationReport> {
    let mut report = OperationReport::default();
    let staying = backlog.live().filter(|position| !positions.contains(position));
    let mut settled = staying.filter_map(|position| backlog.tasks[position].folder.as_deref()).collect();
    for &position in positions {
        let task = &backlog.tasks[position];
        ensure_entry(tx, backlog, task)?;
        if task.fields.contains_key(KEPT_BY_MERGE)
            && let Ok(outdated) = tx.position(List::TaskArchive, &task.id)
        {
            let entry = tx.ledger(List::TaskArchive)?.leaving(outdated);
            tx.apply(Change::Remove { list: List::TaskArchive, entry })?;
        }
        transfer(tx, task, List::Backlog, List::TaskArchive, None)?;
        move_folder(tx, task, ARCHIVED_TASKS, &mut settled)?;
        let dependants = backlog.graph.unblocks[position].iter().copied();
        let freed: Vec<usize> =
            dependants.filter(|other| !backlog.tasks[*other].is_closed() && !positions.contains(other)).collect();
        if !task.is_closed() && !freed.is_empty() {
            report.warnings.push(format!(
                "{} was open, and no longer holds up {}",
                task.id,
                backlog.ids(&freed).join(", ")
            ));
        }
        report.subjects.push(task.id.clone().into());
    }
    Ok(report)
}

/// A task comes back with the features that it is part of, and with the subtasks that it took along.
pub fn restore(tx: &mut Transaction<'_>, ids: &[TaskRef]) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let named = find_all(backlog, ids)?;
    let mut positions = named.clone();
    for &position in &named {
        let task = &backlog.tasks[position];
        if task.place != Place::Archive {
            return Err(Error::new(format!("{} is not archived", task.id))
                .hint("`meridian-tui task list --archived` shows what is"));
        }
        let mut related = backlog.tree.descendants(position);
        if !related.is_empty()
            && let Some(along) = Journal::of(tx.store).archived_with(&task.id)
        {
            related.retain(|&subtask| along.iter().any(|id| id == backlog.tasks[subtask].id.as_str()));
        }
        related.extend(backlog.tree.ancestors(position));
        for other in related {
            if backlog.tasks[other].place == Place::Archive && !positions.contains(&other) {
                positions.push(other);
            }
        }
    }
    let mut former = FormerPlaces::read(tx.store, List::Backlog)?;
    let mut tasks: Vec<&Task> = positions.iter().map(|&position| &backlog.tasks[position]).collect();
    tasks.sort_by_key(|task| former.recency(&task.id));
    let mut settled = HashSet::new();
    for task in tasks {
        transfer(tx, task, List::TaskArchive, List::Backlog, former.take(&task.id))?;
        move_folder(tx, task, TASKS, &mut settled)?;
    }
    let summary = format!("Restored {}", name_with_others(backlog, &named, &positions));
    Ok(OperationReport::new(summary, backlog.task_ids(&positions)))
}

/// Comments above the entry stay behind, because most are banners over a group of tasks.
fn transfer(tx: &mut Transaction<'_>, task: &Task, from: List, to: List, former: Option<Placed>) -> Result<()> {
    let position = tx.position(from, &task.id)?;
    let leaving = tx.ledger(from)?.leaving(position);
    let value = tx.checker(from)?.value(&leaving.text);
    let newline = tx.ledger(to)?.newline;
    let text = tx.checker(to)?.adopt(&leaving.text, value, newline);
    let entry = match former {
        Some(place) => place.with_text(text),
        None => tx.ledger(to)?.place_last(&task.id, text),
    };
    tx.apply(Change::Insert { list: to, entry })
        .map_err(|error| error.hint("`meridian-tui doctor` shows both entries"))?;
    tx.apply(Change::Remove { list: from, entry: leaving })
}

/// Two entries can name one folder. `settled` are those that stay for another task, or have moved already.
fn move_folder<'a>(
    tx: &mut Transaction<'_>,
    task: &'a Task,
    parent: &str,
    settled: &mut HashSet<&'a str>,
) -> Result<()> {
    let Some(from) = &task.folder else { return Ok(()) };
    let to = format!("{parent}/{}", Folder(from.clone()).name());
    if !settled.insert(from) || to == *from {
        return Ok(());
    }
    tx.apply(Change::Move { from: from.clone(), to })
}
