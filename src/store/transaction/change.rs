//! The steps that an operation is made of. Each holds what it expects to find, and each has an inverse.

use std::ops::Deref;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use similar::TextMergeConfig;

use crate::model::plan::Decision;
use crate::store::format::ledger::Placed;
use crate::store::{BACKLOG, MEMORY, MEMORY_PENDING, TASK_ARCHIVE};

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
        matches!(self, Self::Memory | Self::PendingMemory)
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
            Self::PlanIs { .. } => self,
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
    merge(before, after, current).ok().or_else(|| {
        let [before, after, mut lines] =
            [before, after, current].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
        if before.len() != after.len() {
            return None;
        }
        let only_place = |lines: &[&[u8]], wanted: &[u8]| {
            let mut places = (0..lines.len()).filter(|&place| lines[place] == wanted);
            places.next().filter(|_| places.next().is_none())
        };
        for (old, new) in before.iter().zip(after).filter(|(old, new)| *old != new) {
            only_place(&before, old)?;
            let place = only_place(&lines, old)?;
            lines[place] = new;
        }
        Some(lines.concat())
    })
}

/// Bytes that are stored as a plain string whenever they are text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Blob(Vec<u8>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Bytes { base64: String },
}

impl From<Blob> for Stored {
    fn from(blob: Blob) -> Self {
        String::from_utf8(blob.0)
            .map_or_else(|error| Self::Bytes { base64: BASE64.encode(error.as_bytes()) }, Self::Text)
    }
}

impl TryFrom<Stored> for Blob {
    type Error = base64::DecodeError;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        match stored {
            Stored::Text(text) => Ok(Self(text.into_bytes())),
            Stored::Bytes { base64 } => BASE64.decode(base64).map(Self),
        }
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}
