//! What an operation adds to the statistics. It is read off the changes, so undo and redo count as well.

use std::collections::HashMap;

use crate::model::activity::metric::MetricEvent;
use crate::model::fields;
use crate::model::id::{MemoryId, TaskId};
use crate::model::plan::Verdict;
use crate::model::task::Status;
use crate::model::task::imported::ID_KEY;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::task_list::loose_fields;
use crate::store::transaction::change::{Change, List};

pub(super) fn metric_events(changes: &[Change]) -> Vec<MetricEvent> {
    let mut places: HashMap<&String, usize> = HashMap::new();
    for change in changes {
        if let Change::Insert { list, entry } | Change::Remove { list, entry } = change
            && *list != List::PendingMemory
        {
            *places.entry(&entry.id).or_default() += 1;
        }
    }
    let mut events = Vec::new();
    for change in changes {
        // An entry that leaves one place for another has neither come nor gone.
        if let Change::Insert { entry, .. } | Change::Remove { entry, .. } = change
            && places.get(&entry.id) != Some(&1)
        {
            continue;
        }
        add_events(change, &mut events);
    }
    events
}

fn add_events(change: &Change, events: &mut Vec<MetricEvent>) {
    match change {
        Change::Insert { list: List::Memory, entry } => {
            events.push(MetricEvent::MemoryAdded { memory: MemoryId::new(&entry.id) })
        }
        Change::Remove { list: List::Memory, entry } => {
            events.push(MetricEvent::MemoryRemoved { memory: MemoryId::new(&entry.id) })
        }
        // It was opened, and perhaps closed, at another time and place.
        Change::Insert { list: List::Backlog, entry } if is_imported(&entry.text) => {}
        Change::Insert { list: List::Backlog, entry } => {
            events.push(MetricEvent::TaskOpened { task: TaskId::new(&entry.id) });
            add_status_change(&entry.id, &Status::Todo, &status(&entry.text), events);
        }
        Change::Remove { list: List::Backlog, entry } => {
            events.push(MetricEvent::TaskRemoved { task: TaskId::new(&entry.id) })
        }
        Change::Replace { list: List::Backlog, id, before, after } => {
            add_status_change(id, &status(before), &status(after), events)
        }
        Change::File { file, after: Some(_), .. } if *file == folder_of(file).proposal() => {
            events.push(MetricEvent::PlanSubmitted { task: task_of(file) });
        }
        Change::Decide { file, record, .. } => match record.decision {
            Verdict::Submitted => events.push(MetricEvent::PlanSubmitted { task: task_of(file) }),
            Verdict::Approved | Verdict::ChangesRequested | Verdict::AmendmentRejected => {
                events.push(MetricEvent::PlanDecided { task: task_of(file) });
            }
            Verdict::Unfrozen
            | Verdict::Reverted
            | Verdict::Confirmed
            | Verdict::Replaced
            | Verdict::Undone
            | Verdict::Unknown => {}
        },
        _ => {}
    }
}

fn add_status_change(task: &str, before: &Status, after: &Status, events: &mut Vec<MetricEvent>) {
    if before == after {
        return;
    }
    if before.is_closed() && !after.is_closed() {
        events.push(MetricEvent::TaskReopened { task: TaskId::new(task) });
    }
    if *after == Status::InProgress {
        events.push(MetricEvent::TaskStarted { task: TaskId::new(task) });
    }
    if after.is_closed() {
        events.push(MetricEvent::TaskClosed { task: TaskId::new(task), status: after.to_string() });
    }
}

fn is_imported(entry: &[u8]) -> bool {
    loose_fields(&String::from_utf8_lossy(entry)).contains_key(ID_KEY)
}

fn status(entry: &[u8]) -> Status {
    let word = fields::text(&loose_fields(&String::from_utf8_lossy(entry)), "status");
    word.map_or(Status::Todo, |word| Status::read(&word))
}

fn folder_of(file: &str) -> Folder {
    let (folder, _) = file.rsplit_once('/').unwrap_or_default();
    Folder(folder.to_owned())
}

fn task_of(file: &str) -> TaskId {
    TaskId::new(folder_of(file).name())
}
