//! What an agent built for a task, and what a person made of it.

pub mod changes;
pub mod comment;
pub mod lines;
pub mod log;
pub mod work;

use serde::{Deserialize, Serialize};

use crate::model::review::changes::{Doubt, Scope, Version};
use crate::model::review::comment::CodeComment;

/// A task's changes, ready to be read.
#[derive(Clone, Debug, Default)]
pub struct Review {
    /// Why the changes are not known, as outside git. There are no files then.
    pub unknown: Option<String>,
    pub files: Vec<ChangedFile>,
    /// Absent unless the work has been sent back on this machine.
    pub since_review: Option<Vec<ChangedFile>>,
    /// What got round a hold, while that waits for a person.
    pub past_hold: Vec<ChangedFile>,
    /// What the approved plan names, and no change touches.
    pub untouched: Vec<String>,
    /// What it names, and was changed and then put back.
    pub undone: Vec<String>,
    /// Sentences on what could not be seen, or not be told apart.
    pub notes: Vec<String>,
    /// Not sent yet.
    pub comments: Vec<CodeComment>,
    /// Stands for the changes, so that a decision covers only what was read.
    pub shown: String,
    /// The snapshot after the task's last change.
    pub tree: Option<String>,
}

impl Review {
    pub fn files_in(&self, scope: Scope) -> &[ChangedFile] {
        match (scope, &self.since_review) {
            (Scope::PastHold, _) => &self.past_hold,
            (Scope::SinceReview, Some(files)) => files,
            (Scope::SinceReview, None) | (Scope::Task, _) => &self.files,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedFile {
    /// From the project's root.
    pub path: String,
    pub renamed_from: Option<String>,
    /// Absent for a new file.
    pub before: Option<Version>,
    /// Absent for one that was deleted.
    pub after: Option<Version>,
    /// Absent for a binary file.
    pub lines: Option<LineCounts>,
    /// Absent where no approved plan names any file, and for a file that is restored.
    pub planned: Option<bool>,
    pub doubt: Option<Doubt>,
    /// Whether the file in the folder is no longer as the task left it.
    pub changed_since: bool,
    /// Whether this change puts the file back as it was before the task.
    pub is_restored: bool,
    pub is_read: bool,
}

impl ChangedFile {
    pub fn status(&self) -> &'static str {
        match (&self.before, &self.after) {
            (None, _) => "added",
            (_, None) => "deleted",
            _ if self.renamed_from.is_some() => "renamed",
            _ => "modified",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineCounts {
    pub added: usize,
    pub removed: usize,
}

impl LineCounts {
    pub fn total(counts: impl IntoIterator<Item = Self>) -> Self {
        let mut total = Self::default();
        for Self { added, removed } in counts {
            total.added += added;
            total.removed += removed;
        }
        total
    }
}

impl std::fmt::Display for LineCounts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "+{} −{}", self.added, self.removed)
    }
}

/// Both sides of a changed file. A side that does not exist is empty, and a link holds where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    Text {
        before: String,
        after: String,
    },
    Binary {
        bytes_before: u64,
        bytes_after: u64,
    },
    TooLarge {
        bytes_before: u64,
        bytes_after: u64,
    },
    /// Its versions are commits.
    Submodule,
    /// Git has cleared a version away.
    Gone,
}
