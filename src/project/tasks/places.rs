//! Where a task's entry stands: its place in the order, and in or out of the archive.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::model::id::{TaskId, TaskRef};
use crate::model::task::{Place, Task};
use crate::project::former_places::FormerPlaces;
use crate::project::report::{OperationReport, name_all};
use crate::project::request::Side;
use crate::project::review::handing_over;
use crate::project::tasks::adding::ensure_entry;
use crate::project::tasks::checks::{find_all, refuse_archived, refuse_escape};
use crate::store::backlog::entry::KEPT_BY_MERGE;
use crate::store::backlog::folders::Folder;
use crate::store::format::ledger::Placed;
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

pub fn archive(tx: &mut Transaction<'_>, ids: &[TaskRef]) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let positions = find_all(backlog, ids)?;
    let mut report = OperationReport::default();
    let staying = backlog.live().filter(|position| !positions.contains(position));
    let mut settled = staying.filter_map(|position| backlog.tasks[position].folder.as_deref()).collect();
    for &position in &positions {
        let task = &backlog.tasks[position];
        if task.place == Place::Archive {
            return Err(Error::new(format!("{} is archived already", task.id))
                .hint("`meridian-tui task list --archived` shows it"));
        }
        refuse_escape(tx, task)?;
        handing_over::refuse_to_hide(tx, task)?;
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
    Ok(OperationReport { summary: format!("Archived {}", name_all(&report.subjects, "task")), ..report })
}

pub fn restore(tx: &mut Transaction<'_>, ids: &[TaskRef]) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let mut former = FormerPlaces::read(tx.store, List::Backlog)?;
    let mut tasks: Vec<&Task> = find_all(backlog, ids)?.into_iter().map(|position| &backlog.tasks[position]).collect();
    let ids: Vec<TaskId> = tasks.iter().map(|task| task.id.clone()).collect();
    tasks.sort_by_key(|task| former.recency(&task.id));
    let mut settled = HashSet::new();
    for task in tasks {
        if task.place != Place::Archive {
            return Err(Error::new(format!("{} is not archived", task.id))
                .hint("`meridian-tui task list --archived` shows what is"));
        }
        transfer(tx, task, List::TaskArchive, List::Backlog, former.take(&task.id))?;
        move_folder(tx, task, TASKS, &mut settled)?;
    }
    Ok(OperationReport::new(format!("Restored {}", name_all(&ids, "task")), ids))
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
