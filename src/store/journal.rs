//! `.state/journal.jsonl`: this machine's recent operations, from which undo and redo are worked out.

use serde::{Deserialize, Serialize};

use super::{Store, change::Change, disk, json_line};
use crate::error::Result;

pub const JOURNAL: &str = ".state/journal.jsonl";
/// Past this size the older half is dropped.
const MAX_BYTES: u64 = 16 << 20;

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operation {
    pub id: String,
    pub timestamp: String,
    /// Absent when a person did it.
    pub agent: Option<String>,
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

impl Store {
    pub fn journal(&self) -> Result<Vec<Operation>> {
        let text = self.read_or_empty(JOURNAL)?;
        Ok(json_line::lines(&text).filter_map(|line| serde_json::from_slice(line.bytes).ok()).collect())
    }

    pub fn add_to_journal(&self, operation: &Operation) -> Result<()> {
        let path = self.target(JOURNAL)?;
        if let Some(size @ MAX_BYTES..) = disk::size(&path)? {
            let newer = disk::read_from(&path, size - MAX_BYTES / 2)?;
            disk::replace(&path, newer.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default())?;
        }
        disk::append_lines(&path, &[serde_json::to_string(operation).unwrap_or_default()])
    }
}
