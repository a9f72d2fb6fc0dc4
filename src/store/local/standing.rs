//! What operations did to a task's status and place.

use crate::model::fields;
use crate::model::plan::Verdict;
use crate::model::task::Status;
use crate::store::format::yaml;
use crate::store::local::operation::Operation;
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

fn approves(change: &Change) -> bool {
    matches!(change, Change::Decide { record, .. } if record.decision == Verdict::Approved)
}

fn decides(change: &Change) -> bool {
    matches!(change, Change::Decide { .. } | Change::Undecide { .. })
}

/// Neither is known where the operation left the task's entry alone.
#[derive(Default)]
struct Transition {
    before: Option<Standing>,
    after: Option<Standing>,
}

impl Transition {
    fn of(operation: &Operation, task: &str) -> Self {
        let mut transition = Self::default();
        for change in &operation.changes {
            match change {
                Change::Remove { list, entry } if entry.id == task => {
                    transition.before.get_or_insert(Standing::of(*list, &entry.text));
                }
                Change::Insert { list, entry } if entry.id == task => {
                    transition.after = Some(Standing::of(*list, &entry.text));
                }
                Change::Replace { list, id, before, after } if id == task => {
                    transition.before.get_or_insert(Standing::of(*list, before));
                    transition.after = Some(Standing::of(*list, after));
                }
                _ => {}
            }
        }
        transition
    }
}

pub(super) fn is_settled_by(operation: &Operation, task: &str) -> bool {
    let Transition { before, after } = Transition::of(operation, task);
    operation.agent.is_none() && (before != after || operation.changes.iter().any(decides))
}

pub(super) fn is_finished_after(operations: &[Operation], task: &str) -> bool {
    let mut is_finished = false;
    for operation in operations {
        let Transition { before, after } = Transition::of(operation, task);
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
