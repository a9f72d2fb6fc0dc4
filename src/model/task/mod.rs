//! A task, and the spellings that people use for its status and priority.

pub mod backlog;
pub mod checks;
pub mod code;
pub mod criteria;
pub mod deadlocks;
pub mod evidence;
pub mod graph;
pub mod imported;
pub mod keys;
pub mod log;
pub mod next;
pub mod planned_files;
pub(in crate::model) mod prose;
pub mod quick_add;
pub mod record;
pub mod results;
pub mod subgraph;
pub mod tree;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::id::TaskId;
use crate::model::plan::PlanSummary;
use crate::model::review::log::Event;
use crate::model::task::keys::TaskKey;
use crate::model::task::quick_add::NewTask;
use crate::model::task::record::Record;
use crate::model::text::{one_line, squash};

pub const TYPES: [&str; 4] = ["feature", "bugfix", "refactor", "spike"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Todo,
    InProgress,
    Blocked,
    Done,
    Cancelled,
    /// A word we do not know. It shows as it is and counts as open.
    Other(String),
}

impl Status {
    pub const KNOWN: [Self; 5] = [Self::Todo, Self::InProgress, Self::Blocked, Self::Done, Self::Cancelled];

    pub fn read(word: &str) -> Self {
        match squash(word).as_str() {
            "todo" | "pending" | "open" | "new" | "backlog" | "planned" | "notstarted" | "ready" => Self::Todo,
            "inprogress" | "doing" | "active" | "started" | "wip" => Self::InProgress,
            "blocked" | "onhold" | "waiting" => Self::Blocked,
            "done" | "completed" | "complete" | "finished" | "accepted" | "closed" | "resolved" | "archived" => {
                Self::Done
            }
            "cancelled" | "canceled" | "wontdo" | "wontfix" | "abandoned" | "dropped" => Self::Cancelled,
            _ => Self::Other(one_line(word)),
        }
    }

    /// As [`Self::read`], for a value that is about to be written.
    pub fn parse(word: &str) -> Result<Self> {
        match Self::read(word) {
            Self::Other(word) => Err(Error::new(format!("\"{word}\" is not a status"))
                .hint("use todo, in_progress, blocked, done or cancelled")),
            status => Ok(status),
        }
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Todo => "todo",
            Self::InProgress => "in_progress",
            Self::Blocked => "blocked",
            Self::Done => "done",
            Self::Cancelled => "cancelled",
            Self::Other(word) => word,
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self, Self::Done | Self::Cancelled)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Priority {
    P0,
    P1,
    P2,
    P3,
    Other(String),
    Unset,
}

impl Priority {
    pub const KNOWN: [Self; 5] = [Self::P0, Self::P1, Self::P2, Self::P3, Self::Unset];

    pub fn read(word: &str) -> Self {
        match squash(word).as_str() {
            "p0" | "0" | "critical" | "urgent" | "highest" => Self::P0,
            "p1" | "1" | "high" => Self::P1,
            "p2" | "2" | "medium" | "normal" => Self::P2,
            "p3" | "3" | "low" | "lowest" => Self::P3,
            "" | "none" => Self::Unset,
            _ => Self::Other(one_line(word)),
        }
    }

    /// As [`Self::read`], for a value that is about to be written.
    pub fn parse(word: &str) -> Result<Self> {
        match Self::read(word) {
            Self::Other(word) => {
                Err(Error::new(format!("\"{word}\" is not a priority")).hint("use P0, P1, P2, P3 or none"))
            }
            priority => Ok(priority),
        }
    }

    pub fn word(&self) -> Option<&str> {
        match self {
            Self::P0 => Some("P0"),
            Self::P1 => Some("P1"),
            Self::P2 => Some("P2"),
            Self::P3 => Some("P3"),
            Self::Other(word) => Some(word),
            Self::Unset => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Backlog,
    Archive,
    /// A folder under `tasks/` that no entry names.
    FolderOnly,
}

/// It reads as its [`Record`], which readings of a list share while the entry stays the same.
#[derive(Clone, Debug)]
pub struct Task {
    pub id: TaskId,
    pub status: Status,
    pub place: Place,
    /// Where its entry starts; absent for a folder without one.
    pub line: Option<usize>,
    /// Its folder, from `.meridian/`, if that exists.
    pub folder: Option<String>,
    pub plan: PlanSummary,
    /// The last line of its review log.
    pub last_review: Option<Event>,
    pub record: Arc<Record>,
}

impl Deref for Task {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.record
    }
}

impl Task {
    /// Nothing for a record without an id.
    pub fn of(record: Arc<Record>, place: Place, line: Option<usize>) -> Option<Self> {
        Some(Self {
            id: record.written_id.clone()?,
            status: record.written_status.clone(),
            folder: None,
            plan: PlanSummary::default(),
            last_review: None,
            place,
            line,
            record,
        })
    }

    pub fn as_new(&self) -> NewTask {
        NewTask {
            title: self.title.clone(),
            status: self.status.clone(),
            priority: self.priority.clone(),
            kind: self.kind.clone(),
            depends_on: self.depends_on.clone(),
            parent: self.parent.clone(),
            tags: self.tags.clone(),
        }
    }

    /// What it is picked from a list by: its id and title, and the id that it had in another tool.
    pub fn headline(&self) -> String {
        match &self.old_id {
            Some(old_id) => format!("{} {} ({old_id})", self.id, self.title),
            None => format!("{} {}", self.id, self.title),
        }
    }

    /// An archived task holds nothing up, whatever status it left with.
    pub fn is_closed(&self) -> bool {
        self.status.is_closed() || self.place == Place::Archive
    }

    /// The last line of the review log, while the status still is what that line left.
    pub fn review(&self) -> Option<Event> {
        let event = self.last_review?;
        let stands = match event {
            Event::Closed => self.status == Status::Done && self.place != Place::Archive,
            Event::Accepted => self.status == Status::Done,
            Event::Blocked => self.status == Status::Blocked && self.place != Place::Archive,
            Event::SentBack | Event::Replied => !self.is_closed(),
            Event::Withdrawn => false,
        };
        if stands { Some(event) } else { None }
    }

    pub fn awaits_acceptance(&self) -> bool {
        self.review() == Some(Event::Closed)
    }

    /// Whether a check of the code as it is now says something about it.
    pub fn is_under_way(&self) -> bool {
        self.awaits_acceptance() || (!self.is_closed() && matches!(self.status, Status::InProgress | Status::Blocked))
    }

    /// The entry's keys that have no place of their own on screen, such as `phase` or `estimated_minutes`.
    pub fn other_fields(&self) -> impl Iterator<Item = (&String, &serde_json::Value)> {
        self.fields.iter().filter(|(key, value)| match TaskKey::of(key) {
            None => *key != imported::MARKS_KEY,
            // Such a value names no parent, so nothing else shows it.
            Some(known) => known == TaskKey::Parent && (value.is_array() || value.is_object()),
        })
    }
}

/// People write `none` or a dash where they mean an empty list.
pub fn names_a_dependency(word: &str) -> bool {
    !matches!(squash(word).as_str(), "" | "none" | "n/a")
}

pub fn dependencies_under(fields: &Fields, key: &str) -> Vec<String> {
    let mut ids = fields::words(fields, key);
    ids.retain(|id| names_a_dependency(id));
    ids
}

/// Whether a brief's value is still its template's prompt, such as `<title>` or `todo|done`.
pub fn is_placeholder(value: &str) -> bool {
    let is_choice = value.contains('|') && !value.contains(' ');
    is_choice || value.contains("-###") || (value.starts_with('<') && value.ends_with('>'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statuses_in_any_spelling() {
        let read = ["pending", "In Progress", "in-progress", "COMPLETED", "accepted", "Canceled"].map(Status::read);
        assert_eq!(
            read.each_ref().map(Status::as_str),
            ["todo", "in_progress", "in_progress", "done", "done", "cancelled"]
        );
    }

    #[test]
    fn an_unknown_status_is_kept_and_open_but_never_written() {
        let status = Status::read("In Review");
        assert_eq!((status.as_str(), status.is_closed()), ("In Review", false));
        assert!(Status::parse("In Review").is_err());
    }
}
