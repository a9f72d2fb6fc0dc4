//! What an operation adds to the statistics. It is read off the changes, so undo and redo count as well.

use std::collections::HashMap;

use super::{MemorySet, Project};
use crate::{
    error::Result,
    model::{fields, metric::Happening, plan::Verdict, stats::Stats, task::Status, time::Time},
    store::{
        change::{Change, List},
        folders::Folder,
        task_list::loose_fields,
    },
};

impl Project {
    pub fn stats(&self, memories: &MemorySet, since: Option<Time>) -> Result<Stats> {
        Ok(Stats::of(&self.store.metrics()?, memories.memories(), since, self.now()))
    }
}

fn status(entry: &[u8]) -> Status {
    fields::text(&loose_fields(&String::from_utf8_lossy(entry)), "status")
        .map_or(Status::Todo, |word| Status::read(&word))
}

fn status_change(task: &str, before: &Status, after: &Status) -> Vec<Happening> {
    let task = || task.to_owned();
    let happenings = [
        (before.is_closed() && !after.is_closed()).then(|| Happening::TaskReopened { task: task() }),
        (before != after && *after == Status::InProgress).then(|| Happening::TaskStarted { task: task() }),
        (before != after && after.is_closed())
            .then(|| Happening::TaskClosed { task: task(), status: after.to_string() }),
    ];
    happenings.into_iter().flatten().collect()
}

pub(super) fn happenings(changes: &[Change]) -> Vec<Happening> {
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
    let task_of = |file: &str| folder(file).name().to_owned();
    let happenings = |change: &Change| match change {
        Change::Insert { entry, .. } | Change::Remove { entry, .. } if places.get(&entry.id) != Some(&1) => Vec::new(),
        Change::Insert { list: List::Memory, entry } => vec![Happening::MemoryAdded { memory: entry.id.clone() }],
        Change::Remove { list: List::Memory, entry } => vec![Happening::MemoryRemoved { memory: entry.id.clone() }],
        Change::Insert { list: List::Backlog, entry } => [
            vec![Happening::TaskOpened { task: entry.id.clone() }],
            status_change(&entry.id, &Status::Todo, &status(&entry.text)),
        ]
        .concat(),
        Change::Remove { list: List::Backlog, entry } => vec![Happening::TaskRemoved { task: entry.id.clone() }],
        Change::Replace { list: List::Backlog, id, before, after } => {
            status_change(id, &status(before), &status(after))
        }
        Change::File { file, after: Some(_), .. } if *file == folder(file).proposal() => {
            vec![Happening::PlanSubmitted { task: task_of(file) }]
        }
        Change::Decide { file, record, .. } => match record.decision {
            Verdict::Submitted => vec![Happening::PlanSubmitted { task: task_of(file) }],
            Verdict::Approved | Verdict::ChangesRequested | Verdict::AmendmentRejected => {
                vec![Happening::PlanDecided { task: task_of(file) }]
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    changes.iter().flat_map(happenings).collect()
}
