//! What the journal says of a task's status and place, by which a hold is judged.

use crate::model::fields;
use crate::model::plan::Verdict;
use crate::model::task::Status;
use crate::store::Store;
use crate::store::format::{json_line, yaml};
use crate::store::fs::disk;
use crate::store::local::journal::{JOURNAL, Operation};
use crate::store::transaction::change::{Change, List};

#[derive(PartialEq)]
struct Standing {
    list: List,
    status: Status,
}

impl Standing {
    fn of(list: List, entry: &[u8]) -> Self {
        Self { list, status: status_in(entry).unwrap_or(Status::Todo) }
    }

    fn is_closed(&self) -> bool {
        self.list == List::TaskArchive || self.status.is_closed()
    }
}

/// An entry's text is an item of a block list, or of one in brackets.
fn status_in(entry: &[u8]) -> Option<Status> {
    let text = yaml::text(entry).ok()?.trim_end().trim_end_matches(',');
    let value = yaml::to_json(yaml::parse(text).ok()?);
    let entry = value.get(0).unwrap_or(&value).as_object()?;
    Some(Status::read(&fields::text(entry, "status")?))
}

/// Before and after the operation. Neither is known where it left the task's entry alone.
fn standings(operation: &Operation, task: &str) -> (Option<Standing>, Option<Standing>) {
    let (mut first, mut last) = (None, None);
    for change in &operation.changes {
        match change {
            Change::Remove { list, entry } if entry.id == task => {
                first.get_or_insert(Standing::of(*list, &entry.text));
            }
            Change::Insert { list, entry } if entry.id == task => last = Some(Standing::of(*list, &entry.text)),
            Change::Replace { list, id, before, after } if id == task => {
                first.get_or_insert(Standing::of(*list, before));
                last = Some(Standing::of(*list, after));
            }
            _ => {}
        }
    }
    (first, last)
}

fn approves(change: &Change) -> bool {
    matches!(change, Change::Decide { record, .. } if record.decision == Verdict::Approved)
}

fn decides(change: &Change) -> bool {
    matches!(change, Change::Decide { .. } | Change::Undecide { .. })
}

impl Store {
    /// Oldest first, from where the journal had that length.
    fn operations_on(&self, task: &str, journal_length: u64) -> Vec<Operation> {
        let later = self.source(JOURNAL).and_then(|path| disk::read_from(&path, journal_length)).unwrap_or_default();
        let mut operations = Vec::new();
        for line in json_line::lines(&later) {
            // Searching a line takes far less time than parsing it.
            if str::from_utf8(line.bytes).is_ok_and(|text| text.contains(task))
                && let Ok(operation) = serde_json::from_slice::<Operation>(line.bytes)
                && operation.subjects.iter().any(|subject| subject == task)
            {
                operations.push(operation);
            }
        }
        operations
    }

    /// Whether a person has decided on the task's plan, or changed its status or list, since the journal had that length.
    pub fn has_person_settled(&self, task: &str, journal_length: u64) -> bool {
        self.operations_on(task, journal_length).iter().any(|operation| {
            let (before, after) = standings(operation, task);
            operation.agent.is_none() && (before != after || operation.changes.iter().any(decides))
        })
    }

    /// Whether the task has been closed, and no person has reopened it or approved its plan since.
    pub fn was_finished(&self, task: &str) -> bool {
        let mut is_finished = false;
        for operation in self.operations_on(task, 0) {
            let (before, after) = standings(&operation, task);
            // Only a person can undo, whoever made the step.
            let is_persons = operation.agent.is_none() || operation.reverses.is_some();
            if after.as_ref().is_some_and(Standing::is_closed) {
                is_finished = true;
            } else if before.as_ref().is_some_and(Standing::is_closed) {
                is_finished = !is_persons;
            } else if is_persons && operation.changes.iter().any(approves) {
                is_finished = false;
            }
        }
        is_finished
    }
}
