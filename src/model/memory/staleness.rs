//! How the code stands to a memory: what it rested on and has changed, and where cited lines have moved.

use serde::{Deserialize, Serialize};

use crate::model::memory::link::linked_path;
use crate::model::text::count;

/// The key of a memory's line that says when a person last found it still true.
pub const CONFIRMED_AT: &str = "confirmed_at";
/// How many changes a sentence names.
const NAMED_CHANGES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Lines,
    Name,
    Path,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeChange {
    pub kind: ChangeKind,
    /// The link or the name, as the memory has it.
    pub subject: String,
    /// A link to what has its place now, if anything has.
    pub now_at: Option<String>,
    /// The short hash and subject of the commit that made the change, where git shows one.
    pub commit: Option<String>,
    /// Absent where no commit has the lines.
    pub before: Option<String>,
    pub after: Option<String>,
}

impl CodeChange {
    pub fn new(kind: ChangeKind, subject: &str) -> Self {
        Self { kind, subject: subject.to_owned(), now_at: None, commit: None, before: None, after: None }
    }

    pub fn describe(&self) -> String {
        let subject = &self.subject;
        match (self.kind, &self.now_at) {
            (ChangeKind::Lines, Some(place)) if place != subject && self.before.is_some() => {
                format!("the lines at {subject} have changed (now {place})")
            }
            (ChangeKind::Lines, Some(_)) => format!("the lines at {subject} have changed"),
            (ChangeKind::Lines, None) => format!("the lines at {subject} are gone"),
            (ChangeKind::Name, _) => format!("{subject} is no longer in the code"),
            (ChangeKind::Path, Some(path)) => format!("{subject} is now {path}"),
            (ChangeKind::Path, None) => format!("{subject} is gone"),
        }
    }
}

/// A link whose lines are unchanged, and elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moved {
    pub link: String,
    pub to: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CodeState {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<CodeChange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<Moved>,
}

impl CodeState {
    pub fn is_stale(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Why it is stale, as a clause.
    pub fn reason(&self) -> String {
        let mut parts: Vec<String> = self.changes.iter().take(NAMED_CHANGES).map(CodeChange::describe).collect();
        if self.changes.len() > NAMED_CHANGES {
            parts.push(format!("and {}", count(self.changes.len() - NAMED_CHANGES, "more change")));
        }
        parts.join("; ")
    }

    /// Where a link leads now.
    pub fn followed<'a>(&'a self, link: &'a str) -> &'a str {
        if let Some(moved) = self.moved.iter().find(|moved| moved.link == link) {
            return &moved.to;
        }
        self.change_to(link).and_then(|change| change.now_at.as_deref()).unwrap_or(link)
    }

    /// Whether what a link led to has moved, changed or gone.
    pub fn concerns(&self, link: &str) -> bool {
        self.followed(link) != link || self.change_to(link).or(self.change_to(linked_path(link).0)).is_some()
    }

    pub fn change_to(&self, subject: &str) -> Option<&CodeChange> {
        self.changes.iter().find(|change| change.subject == subject)
    }
}
