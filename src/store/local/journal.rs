//! This machine's recent operations, from which undo and redo are worked out, and by which a hold is judged.

use crate::error::Result;
use crate::model::id::TaskId;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::local::files::StateFile;
use crate::store::local::operation::Operation;
use crate::store::local::standing;
use crate::store::{Lock, Store};

/// Each time the file has grown by this much, it is cut back to the latest steps that weigh this much.
const KEPT_BYTES: u64 = 8 << 20;
/// A step weighs its size, but no more than this, so that one large import does not push out all the others.
const MAX_WEIGHT: u64 = 256 << 10;
/// What the steps before the last may really take.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy)]
pub struct Journal<'a> {
    store: &'a Store,
}

impl<'a> Journal<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// Oldest first.
    pub fn operations(self) -> Result<Vec<Operation>> {
        let text = self.text()?;
        Ok(json_line::lines(&text).filter_map(|line| serde_json::from_slice(line.bytes).ok()).collect())
    }

    /// Large steps can take it past the limit for other files.
    pub(in crate::store) fn text(self) -> Result<Vec<u8>> {
        disk::read_any_size(&self.store.source(StateFile::Journal)?)
    }

    pub fn add(self, _lock: &Lock, operation: &Operation) -> Result<()> {
        let path = self.store.target(StateFile::Journal)?;
        let line = serde_json::to_string(operation).unwrap_or_default();
        let size = disk::size(&path)?.unwrap_or(0);
        let new_size = size + line.len() as u64 + 1;
        if size > KEPT_BYTES && size / KEPT_BYTES != new_size / KEPT_BYTES {
            let text = disk::read_from(&path, 0)?;
            let start = start_of_kept_steps(&text);
            if start > 0 {
                disk::replace(&path, &text[start..])?;
            }
        }
        disk::append_lines(&path, &[line])
    }

    /// A place in the journal, for [`Self::has_person_settled`].
    pub fn length(self) -> u64 {
        let size = self.store.source(StateFile::Journal).and_then(|path| disk::size(&path));
        size.unwrap_or_default().unwrap_or(0)
    }

    /// Whether a person has decided on the task's plan, or changed its status or list, since the journal had that length.
    pub fn has_person_settled(self, task: &TaskId, length: u64) -> bool {
        self.operations_on(task, length).iter().any(|operation| standing::is_settled_by(operation, task))
    }

    /// Whether the task has been closed, and no person has reopened it or approved its plan since.
    pub fn was_finished(self, task: &TaskId) -> bool {
        standing::is_finished_after(&self.operations_on(task, 0), task)
    }

    /// The last parent that a person gave the task, or took from it, since the journal had that length.
    pub fn parent_given_by_person(self, task: &TaskId, length: u64) -> Option<Option<String>> {
        self.operations_on(task, length).iter().rev().find_map(|operation| standing::parent_given_by(operation, task))
    }

    /// Whether an agent added the task here, and no person has changed it since.
    pub fn is_agents_alone(self, task: &TaskId) -> bool {
        let operations = self.operations_on(task, 0);
        operations.iter().any(|operation| standing::adds(operation, task))
            && operations.iter().all(|operation| operation.agent.is_some())
    }

    /// The ids that went into the archive in one step with the task. Nothing if that is not on record.
    pub fn archived_with(self, task: &TaskId) -> Option<Vec<String>> {
        let step = self.operations_on(task, 0).into_iter().rfind(|operation| standing::archives(operation, task))?;
        Some(step.subjects)
    }

    /// Oldest first, from where the journal had that length.
    fn operations_on(self, task: &str, length: u64) -> Vec<Operation> {
        let later = self.store.source(StateFile::Journal).and_then(|path| disk::read_from(&path, length));
        let mut operations = Vec::new();
        for line in json_line::lines(&later.unwrap_or_default()) {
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
}

fn start_of_kept_steps(text: &[u8]) -> usize {
    let lines: Vec<json_line::Line<'_>> = json_line::lines(text).collect();
    let mut weight = 0;
    let mut bytes = 0;
    for line in lines.iter().rev() {
        bytes += line.bytes.len() as u64;
        weight += MAX_WEIGHT.min(line.bytes.len() as u64);
        if weight > KEPT_BYTES || bytes > MAX_BYTES {
            return line.range.end;
        }
    }
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_go_once_there_are_too_many() {
        let step = format!("{}\n", "x".repeat(1023));
        assert_eq!(start_of_kept_steps(step.repeat(8192).as_bytes()), 0);
        assert_eq!(start_of_kept_steps(step.repeat(8192 + 5).as_bytes()), 5 * 1024);
    }
}
