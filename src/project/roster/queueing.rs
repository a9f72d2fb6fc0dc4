//! A person's changes to the queue.

use crate::error::{Error, Result};
use crate::model::id::{TaskId, TaskRef};
use crate::model::roster::queue::{Entry, Queue};
use crate::model::task::backlog::Backlog;
use crate::model::task::next;
use crate::model::text::count;
use crate::project::find::names_task;
use crate::project::report::{OperationReport, name_all};
use crate::project::request::QueueEdit;
use crate::project::roster::claims::whereabouts;
use crate::project::roster::workplaces::Workplaces;
use crate::project::roster::{obstacles, stops};
use crate::project::tasks::checks::find_all;
use crate::project::tasks::set::TaskSet;
use crate::store::Store;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

pub fn edit(tx: &mut Transaction<'_>, edit: &QueueEdit) -> Result<OperationReport> {
    let store = tx.store;
    let tasks = TaskSet::load(store);
    let backlog = tasks.backlog();
    let workplaces = Workplaces::around(store, backlog);
    let roster = tx.roster()?;
    stops::settle(roster, &workplaces);
    let before = roster.queue.clone();
    let mut queue = before.clone();
    let report = match edit {
        QueueEdit::Add(ids) => add(&mut queue, store, backlog, ids)?,
        QueueEdit::Put { ids, before } => put(&mut queue, store, backlog, ids, before.as_ref())?,
        QueueEdit::Remove(ids) => remove(&mut queue, backlog, ids)?,
        QueueEdit::Pause => {
            refuse_empty(&queue)?;
            queue.is_paused = true;
            OperationReport::general("Paused the queue; agents finish their turn, and get no next task".to_owned())
        }
        QueueEdit::Resume => {
            refuse_empty(&queue)?;
            for entry in &mut queue.entries {
                entry.is_waived |= !entry.is_done && stops::in_task(roster, &workplaces, entry).is_some();
            }
            queue.stops.clear();
            queue.is_paused = false;
            let summary = if queue == before { "The queue is neither paused nor stopped" } else { "Resumed the queue" };
            OperationReport::general(summary.to_owned())
        }
        QueueEdit::Clear => {
            queue = Queue::default();
            OperationReport::general(format!("Cleared {} from the queue", count(before.entries.len(), "task")))
        }
    };
    let is_new = |entry: &&mut Entry| !entry.is_done && before.open_entry(&entry.task).is_none();
    for entry in queue.entries.iter_mut().filter(is_new) {
        let calling_off = workplaces.all().filter(|place| obstacles::called_off(*place, &entry.task).is_some());
        entry.overruled = calling_off.map(|place| place.store.root().to_owned()).collect();
        // Where a task was once built says nothing of it, now that it has been queued afresh.
        if whereabouts(roster, &workplaces, workplaces.here, &entry.task).is_none() {
            roster.claims.remove(&entry.task);
        }
    }
    if queue != before {
        tx.apply(Change::Queue { before, after: queue })?;
    }
    Ok(report)
}

fn refuse_empty(queue: &Queue) -> Result<()> {
    if queue.has_work() {
        return Ok(());
    }
    Err(Error::new("no task is queued").hint("queue one first"))
}

fn add(queue: &mut Queue, store: &Store, backlog: &Backlog, typed: &[TaskRef]) -> Result<OperationReport> {
    let named = tasks_to_build(backlog, &find_all(backlog, typed)?)?;
    if !queue.has_work() {
        *queue = Queue::default();
    }
    let mut ids = backlog.task_ids(&named);
    ids.retain(|id| queue.open_entry(id).is_none());
    if ids.is_empty() {
        let summary = format!("Queued already: {}", name_all(&backlog.task_ids(&named), "task"));
        return Ok(OperationReport::general(summary));
    }
    queue.entries.retain(|entry| !ids.contains(&entry.task));
    for id in &ids {
        let home = store.root().to_owned();
        queue.entries.push(Entry { task: id.clone(), home, overruled: Vec::new(), is_done: false, is_waived: false });
    }
    let mut report = OperationReport::new(format!("Queued {}", name_all(&ids, "task")), ids);
    report.warnings = warnings(queue, backlog, &named);
    Ok(report)
}

fn warnings(queue: &Queue, backlog: &Backlog, added: &[usize]) -> Vec<String> {
    let mut unqueued: Vec<TaskId> = Vec::new();
    for prerequisite in added.iter().flat_map(|&task| backlog.prerequisites(task)) {
        let task = &backlog.tasks[prerequisite];
        if !task.is_closed() && queue.open_entry(&task.id).is_none() && !unqueued.contains(&task.id) {
            unqueued.push(task.id.clone());
        }
    }
    let mut warnings = Vec::new();
    if !unqueued.is_empty() {
        warnings.push(format!("the queue will wait for {}, which it does not run", name_all(&unqueued, "task")));
    }
    if queue.is_paused || !queue.stops.is_empty() {
        warnings.push("the queue does not go on until you resume it".to_owned());
    }
    warnings
}

/// A feature gives the subtasks that it has now, so that none which an agent adds later runs unasked.
fn tasks_to_build(backlog: &Backlog, named: &[usize]) -> Result<Vec<usize>> {
    let mut tasks: Vec<usize> = Vec::new();
    for &position in named {
        let task = &backlog.tasks[position];
        if task.is_closed() {
            return Err(Error::new(format!("{} is closed", task.id)).hint("open it again first"));
        }
        let mut parts = backlog.parts_to_build(position);
        next::sort(backlog, &mut parts);
        if parts.is_empty() {
            return Err(Error::new(format!("all subtasks of {} are closed", task.id)).hint("review it, or add one"));
        }
        parts.retain(|part| !tasks.contains(part));
        tasks.extend(parts);
    }
    Ok(after_prerequisites(backlog, &tasks))
}

/// So that the queue reads in the order in which it can run.
fn after_prerequisites(backlog: &Backlog, tasks: &[usize]) -> Vec<usize> {
    let mut is_left = vec![false; backlog.tasks.len()];
    for &task in tasks {
        is_left[task] = true;
    }
    let mut left = tasks.to_vec();
    let mut ordered = Vec::new();
    while !left.is_empty() {
        let is_free = |&task: &usize| backlog.awaited(task).all(|prerequisite| !is_left[prerequisite]);
        let next = left.remove(left.iter().position(is_free).unwrap_or_default());
        is_left[next] = false;
        ordered.push(next);
    }
    ordered
}

/// Those that an id names, also where the task is only in another worktree.
fn queued_under(queue: &Queue, backlog: &Backlog, typed: &TaskRef) -> Result<Vec<TaskId>> {
    let mut named = Vec::new();
    if let Ok(position) = backlog.find(typed) {
        named = backlog.task_ids(&[vec![position], backlog.tree.descendants(position)].concat());
    }
    let is_named = |id: &&TaskId| named.contains(id) || (named.is_empty() && names_task(typed, id));
    let queued: Vec<TaskId> = queue.entries.iter().map(|entry| &entry.task).filter(is_named).cloned().collect();
    if queued.is_empty() {
        return Err(Error::new(format!("{typed} is not queued")).hint("`meridian-tui task queue` shows what is"));
    }
    Ok(queued)
}

fn put(
    queue: &mut Queue,
    store: &Store,
    backlog: &Backlog,
    typed: &[TaskRef],
    before: Option<&TaskRef>,
) -> Result<OperationReport> {
    let mut ids = Vec::new();
    for id in typed {
        let is_closed = backlog.find(id).is_ok_and(|task| backlog.tasks[task].is_closed());
        let has_a_place = queued_under(queue, backlog, id)
            .is_ok_and(|queued| is_closed || queued.iter().any(|id| queue.open_entry(id).is_some()));
        if !has_a_place {
            add(queue, store, backlog, std::slice::from_ref(id))?;
        }
        ids.extend(queued_under(queue, backlog, id)?);
    }
    let mut moved: Vec<Entry> = queue.entries.extract_if(.., |entry| ids.contains(&entry.task)).collect();
    moved.sort_by_key(|entry| ids.iter().position(|id| *id == entry.task));
    let (place, words) = match before {
        Some(other) => {
            let other = queued_under(queue, backlog, other)?.remove(0);
            (queue.entries.iter().take_while(|entry| entry.task != other).count(), format!("before {other}"))
        }
        None => (queue.entries.iter().take_while(|entry| entry.is_done).count(), "first".to_owned()),
    };
    queue.entries.splice(place..place, moved);
    Ok(OperationReport::new(format!("Queued {} {words}", name_all(&ids, "task")), ids))
}

fn remove(queue: &mut Queue, backlog: &Backlog, typed: &[TaskRef]) -> Result<OperationReport> {
    let mut ids = Vec::new();
    for id in typed {
        ids.extend(queued_under(queue, backlog, id)?);
    }
    queue.entries.retain(|entry| !ids.contains(&entry.task));
    Ok(OperationReport::new(format!("Took {} out of the queue", name_all(&ids, "task")), ids))
}
