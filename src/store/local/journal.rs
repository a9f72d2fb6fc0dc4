//! `.state/journal.jsonl`: this machine's recent operations, from which undo and redo are worked out.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::id;
use crate::model::id::{EntryId, MemoryId, TaskId};
use crate::model::time::Time;
use crate::store::Store;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::transaction::change::Change;

pub const JOURNAL: &str = ".state/journal.jsonl";
/// Each time the file has grown by this much, it is cut back to the latest steps that weigh this much.
const KEPT_BYTES: u64 = 8 << 20;
/// A step weighs its size, but no more than this, so that one large import does not push out all the others.
const MAX_WEIGHT: u64 = 256 << 10;
/// What the steps before the last may really take.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Undo => "undo",
            Self::Redo => "redo",
        }
    }
}

/// The session that made a change, and exactly when, by which a host's undo finds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub session: String,
    pub at: Time,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Operation {
    pub id: String,
    pub timestamp: String,
    /// Absent when a person did it.
    pub agent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    pub name: String,
    /// What was done. An undo or redo repeats the summary of the operation that it is about.
    pub summary: String,
    /// The tasks or memories that it changed.
    pub subjects: Vec<String>,
    pub reverses: Option<(Direction, String)>,
    /// Empty where a step was skipped rather than reversed.
    pub changes: Vec<Change>,
    /// The old and new ids that this machine's own state followed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub renumbered: Vec<(String, String)>,
}

impl Operation {
    /// The journal keeps ids as plain text, so the operation's name and each id's prefix say what it names.
    pub fn subject_ids(&self) -> Vec<EntryId> {
        let is_about_memories = self.name.starts_with("memory.");
        let mut ids = Vec::new();
        for subject in &self.subjects {
            if is_about_memories || id::has_prefix(subject, id::MEMORY_PREFIX) {
                ids.push(EntryId::Memory(MemoryId::new(subject)));
            } else {
                ids.push(EntryId::Task(TaskId::new(subject)));
            }
        }
        ids
    }
}

impl Store {
    pub fn journal(&self) -> Result<Vec<Operation>> {
        let path = self.source(JOURNAL)?;
        // Large steps can take it past the limit for other files.
        let text = if disk::size(&path)?.is_some() { disk::read_from(&path, 0)? } else { Vec::new() };
        Ok(json_line::lines(&text).filter_map(|line| serde_json::from_slice(line.bytes).ok()).collect())
    }

    pub fn add_to_journal(&self, operation: &Operation) -> Result<()> {
        let path = self.target(JOURNAL)?;
        let line = serde_json::to_string(operation).unwrap_or_default();
        let size = disk::size(&path)?.unwrap_or(0);
        if size > KEPT_BYTES && size / KEPT_BYTES != (size + line.len() as u64 + 1) / KEPT_BYTES {
            let text = disk::read_from(&path, 0)?;
            let start = start_of_kept_steps(&text);
            if start > 0 {
                disk::replace(&path, &text[start..])?;
            }
        }
        disk::append_lines(&path, &[line])
    }
}

fn start_of_kept_steps(text: &[u8]) -> usize {
    let lines: Vec<json_line::Line<'_>> = json_line::lines(text).collect();
    let (mut weight, mut bytes) = (0, 0);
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
