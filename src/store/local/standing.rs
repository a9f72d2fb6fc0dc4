//! What operations did to a task's status and place.

use crate::model::fields::Fields;
use crate::model::plan::Verdict;
use crate::model::task::Status;
use crate::model::task::keys::TaskKey;
use crate::store::format::yaml;
use crate::store::local::operation::Operation;
use crate::store::transaction::change::{Change, List};

struct Standing {
    list: List,
    status: Status,
    parent: Option<String>,
}

impl Standing {
    fn of(list: List, entry: &[u8]) -> Self {
        let fields = fields_in(entry).unwrap_or_default();
        let status = TaskKey::Status.text_in(&fields).map_or(Status::Todo, |word| Status::read(&word));
        Self { list, status, parent: TaskKey::Parent.text_in(&fields) }
    }

    fn list_and_status(self) -> (List, Status) {
        (self.list, self.status)
    }

    fn is_closed(&self) -> bool {
        self.list == List::TaskArchive || self.status.is_closed()
    }
}

/// An entry's text is an item of a block list, or of one in brackets.
fn fields_in(entry: &[u8]) -> Option<Fields> {
    let text = yaml::text(entry).ok()?.trim_end().trim_end_matches(',');
    let value = yaml::to_json(yaml::parse(text).ok()?);
    value.get(0).unwrap_or(&value).as_object().cloned()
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
    let has_moved_on = before.map(Standing::list_and_status) != after.map(Standing::list_and_status);
    operation.agent.is_none() && (has_moved_on || operation.changes.iter().any(decides))
}

/// The parent that a person's operation gave the task, or took from it.
pub(super) fn parent_given_by(operation: &Operation, task: &str) -> Option<Option<String>> {
    let Transition { before, after } = Transition::of(operation, task);
    let parent = after?.parent;
    let is_new = parent != before.and_then(|standing| standing.parent);
    if is_new && operation.agent.is_none() { Some(parent) } else { None }
}

/// Moving an entry inserts it too, but also removes it.
pub(super) fn adds(operation: &Operation, task: &str) -> bool {
    let inserts = |change: &Change| matches!(change, Change::Insert { entry, .. } if entry.id == task);
    let removes = |change: &Change| matches!(change, Change::Remove { entry, .. } if entry.id == task);
    operation.changes.iter().any(inserts) && !operation.changes.iter().any(removes)
}

pub(super) fn archives(operation: &Operation, task: &str) -> bool {
    Transition::of(operation, task).after.is_some_and(|standing| standing.list == List::TaskArchive)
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
