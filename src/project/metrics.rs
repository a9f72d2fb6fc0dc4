//! What an operation adds to the statistics. It is read off the changes, so undo and redo count as well.

use std::collections::HashMap;

use crate::error::Result;
use crate::model::activity::metric::MetricEvent;
use crate::model::activity::stats::Stats;
use crate::model::fields;
use crate::model::id::{MemoryId, TaskId};
use crate::model::plan::Verdict;
use crate::model::task::Status;
use crate::model::time::Time;
use crate::project::{MemorySet, Project};
use crate::store::backlog::folders::Folder;
use crate::store::backlog::task_list::loose_fields;
use crate::store::transaction::change::{Change, List};

impl Project {
    pub fn stats(&self, memories: &MemorySet, since: Option<Time>) -> Result<Stats> {
        Ok(Stats::of(&self.store.metrics()?, memories.memories(), since, self.now()))
    }
}

fn status(entry: &[u8]) -> Status {
    fields::text(&loose_fields(&String::from_utf8_lossy(entry)), "status")
        .map_or(Status::Todo, |word| Status::read(&word))
}

fn status_change(task: &str, before: &Status, after: &Status) -> Vec<MetricEvent> {
    let task = || TaskId::new(task);
    let metric_events = [
        (before.is_closed() && !after.is_closed()).then(|| MetricEvent::TaskReopened { task: task() }),
        (before != after && *after == Status::InProgress).then(|| MetricEvent::TaskStarted { task: task() }),
        (before != after && after.is_closed())
            .then(|| MetricEvent::TaskClosed { task: task(), status: after.to_string() }),
    ];
    metric_events.into_iter().flatten().collect()
}

pub(super) fn metric_events(changes: &[Change]) -> Vec<MetricEvent> {
    // An entry that leaves one place for another has neither come nor gone.
    let mut places: HashMap<&String, usize> = HashMap::new();
    for change in changes {
        if let Change::Insert { list, entry } | Change::Remove { list, entry } = change
            && *list != List::PendingMemory
        {
            *places.entry(&entry.id).or_default() += 1;
        }
    }
    let folder = |file: &str| Folder(file.rsplit_once('/').unwrap_or_default().0.to_owned());
    let task_of = |file: &str| TaskId::new(folder(file).name());
    let metric_events = |change: &Change| match change {
        Change::Insert { entry, .. } | Change::Remove { entry, .. } if places.get(&entry.id) != Some(&1) => Vec::new(),
        Change::Insert { list: List::Memory, entry } => {
            vec![MetricEvent::MemoryAdded { memory: MemoryId::new(&entry.id) }]
        }
        Change::Remove { list: List::Memory, entry } => {
            vec![MetricEvent::MemoryRemoved { memory: MemoryId::new(&entry.id) }]
        }
        Change::Insert { list: List::Backlog, entry } => [
            vec![MetricEvent::TaskOpened { task: TaskId::new(&entry.id) }],
            status_change(&entry.id, &Status::Todo, &status(&entry.text)),
        ]
        .concat(),
        Change::Remove { list: List::Backlog, entry } => {
            vec![MetricEvent::TaskRemoved { task: TaskId::new(&entry.id) }]
        }
        Change::Replace { list: List::Backlog, id, before, after } => {
            status_change(id, &status(before), &status(after))
        }
        Change::File { file, after: Some(_), .. } if *file == folder(file).proposal() => {
            vec![MetricEvent::PlanSubmitted { task: task_of(file) }]
        }
        Change::Decide { file, record, .. } => match record.decision {
            Verdict::Submitted => vec![MetricEvent::PlanSubmitted { task: task_of(file) }],
            Verdict::Approved | Verdict::ChangesRequested | Verdict::AmendmentRejected => {
                vec![MetricEvent::PlanDecided { task: task_of(file) }]
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    changes.iter().flat_map(metric_events).collect()
}
