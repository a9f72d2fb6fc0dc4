//! The steps that an operation is made of. Each holds what it expects to find, and each has an inverse.

use std::hash::Hash;

use serde::{Deserialize, Serialize};
use similar::TextMergeConfig;

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::plan::Decision;
use crate::model::roster::queue::Queue;
use crate::store::format::blob::Blob;
use crate::store::format::ledger::Placed;
use crate::store::names::{BACKLOG, MEMORY, MEMORY_PENDING, TASK_ARCHIVE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum List {
    Backlog,
    TaskArchive,
    Memory,
    PendingMemory,
}

impl List {
    pub fn file(self) -> &'static str {
        match self {
            Self::Backlog => BACKLOG,
            Self::TaskArchive => TASK_ARCHIVE,
            Self::Memory => MEMORY,
            Self::PendingMemory => MEMORY_PENDING,
        }
    }

    pub fn holds_memories(self) -> bool {
        match self {
            Self::Memory | Self::PendingMemory => true,
            Self::Backlog | Self::TaskArchive => false,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Insert {
        list: List,
        entry: Placed,
    },
    Remove {
        list: List,
        entry: Placed,
    },
    Replace {
        list: List,
        id: String,
        before: Blob,
        after: Blob,
    },
    /// The text above an empty list, where `tasks: []` becomes `tasks:`. Absent means that the file is.
    Head {
        list: List,
        before: Option<Blob>,
        after: Option<Blob>,
    },
    /// A whole file. With `merge`, edits made since to other lines do not stand in the way.
    File {
        file: String,
        before: Option<Blob>,
        after: Option<Blob>,
        merge: bool,
    },
    Append {
        file: String,
        text: Blob,
    },
    Retract {
        file: String,
        text: Blob,
    },
    Move {
        from: String,
        to: String,
    },
    /// Adds to a decision log whose last standing record is `follows`.
    Decide {
        file: String,
        record: Decision,
        follows: Option<String>,
    },
    Undecide {
        file: String,
        record: Decision,
        follows: Option<String>,
    },
    /// Changes nothing, but holds only while the plan has this fingerprint.
    PlanIs {
        file: String,
        sha256: String,
    },
    /// A file of the code, by its path from the project's root. It counts among that task's changes.
    Code {
        task: TaskId,
        path: String,
        before: Option<CodeFile>,
        after: Option<CodeFile>,
    },
    /// What agents have done with the queue since does not stand in the way.
    Queue {
        before: Queue,
        after: Queue,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeFile {
    pub content: Blob,
    pub is_executable: bool,
}

impl Change {
    pub fn inverse(self) -> Self {
        match self {
            Self::Insert { list, entry } => Self::Remove { list, entry },
            Self::Remove { list, entry } => Self::Insert { list, entry },
            Self::Replace { list, id, before, after } => Self::Replace { list, id, before: after, after: before },
            Self::Head { list, before, after } => Self::Head { list, before: after, after: before },
            Self::File { file, before, after, merge } => Self::File { file, before: after, after: before, merge },
            Self::Append { file, text } => Self::Retract { file, text },
            Self::Retract { file, text } => Self::Append { file, text },
            Self::Move { from, to } => Self::Move { from: to, to: from },
            Self::Decide { file, record, follows } => Self::Undecide { file, record, follows },
            Self::Undecide { file, record, follows } => Self::Decide { file, record, follows },
            Self::Queue { before, after } => Self::Queue { before: after, after: before },
            Self::PlanIs { .. } => self,
            Self::Code { task, path, before, after } => Self::Code { task, path, before: after, after: before },
        }
    }
}

/// Both sets of edits to `base`, with conflict markers as the error where they overlap.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Result<Vec<u8>, Vec<u8>> {
    let mut merge = TextMergeConfig::default().merge_lines(base, ours, theirs);
    let mut text = Vec::new();
    let written = merge.labels("before", "yours", "theirs").to_writer(&mut text);
    if written.is_ok() && !merge.is_conflicted() { Ok(text) } else { Err(text) }
}

/// Makes the edit from `before` to `after` in `current`. Unlike a merge, it does not mind a changed neighbouring line.
pub fn replay(before: &[u8], after: &[u8], current: &[u8]) -> Option<Vec<u8>> {
    if let Ok(merged) = merge(before, after, current) {
        return Some(merged);
    }
    let before = lines(before);
    let after = lines(after);
    if before.len() != after.len() {
        return None;
    }
    let mut current = lines(current);
    for (&old, new) in before.iter().zip(after) {
        if old != new {
            only_place(&before, old)?;
            let place = only_place(&current, old)?;
            current[place] = new;
        }
    }
    Some(current.concat())
}

/// As [`replay`], for a file that may be binary, where lines mean nothing.
pub fn replay_in_text(before: &[u8], after: &[u8], current: &[u8]) -> Option<Vec<u8>> {
    if [before, after, current].iter().any(|content| content.contains(&0)) {
        return None;
    }
    replay(before, after, current)
}

/// Git may have converted line endings, which is no change.
pub fn same_lines(left: &[u8], right: &[u8]) -> bool {
    let is_kept = |byte: &&u8| **byte != b'\r';
    left.iter().filter(is_kept).eq(right.iter().filter(is_kept))
}

pub fn with_newline(text: &[u8], newline: &str) -> Vec<u8> {
    let mut converted = Vec::new();
    for line in lines(text) {
        match line.strip_suffix(b"\n") {
            Some(line) => converted.extend([line.strip_suffix(b"\r").unwrap_or(line), newline.as_bytes()].concat()),
            None => converted.extend(line),
        }
    }
    converted
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn only_place(lines: &[&[u8]], wanted: &[u8]) -> Option<usize> {
    let first = lines.iter().position(|line| *line == wanted)?;
    if lines[first + 1..].contains(&wanted) { None } else { Some(first) }
}
