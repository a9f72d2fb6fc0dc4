//! One memory, or one earlier version of it.

use std::cmp::Ordering;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use crate::model::activity::audit::PERSON;
use crate::model::fields::Fields;
use crate::model::id::MemoryId;
use crate::model::memory::content::Content;
use crate::model::memory::sections::{Section, sections};
use crate::model::memory::staleness::CodeState;
use crate::model::text::{one_line, squash, truncate};
use crate::model::time::Time;
use crate::model::{fields, time};

/// The keys that the archive adds to a line.
pub const ARCHIVE_KEYS: [&str; 4] = ["archived_at", "archived_by", "reason", "kind"];
const HEADLINE_CHARS: usize = 240;
pub(super) const LABEL_COLUMNS: usize = 80;

#[derive(Clone, Debug)]
pub struct Memory {
    content: Arc<Content>,
    pub line: usize,
    pub state: MemoryState,
    /// See [`crate::model::memory::usage`]. It is 0 until the usage figures have been read.
    pub usefulness: f64,
    /// Whether an agent on this machine has been given it or has read it.
    pub is_used: bool,
    /// What the last check found, if that was anything.
    pub code: Option<Arc<CodeState>>,
}

/// Which file a memory's line is in.
#[derive(Clone, Debug)]
pub enum MemoryState {
    Live,
    /// It waits in `memory-pending.jsonl`, where no agent sees it.
    Pending,
    Archived(ArchiveRecord),
}

impl Deref for Memory {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Archived,
    Replaced,
    Restored,
    /// All that is left of a purged memory. It keeps the id taken.
    Purged,
}

impl RecordKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Archived => "archived",
            Self::Replaced => "replaced",
            Self::Restored => "restored",
            Self::Purged => "purged",
        }
    }
}

#[derive(Clone, Debug)]
pub struct ArchiveRecord {
    pub kind: RecordKind,
    pub at: Option<Time>,
    pub by: Option<String>,
    pub reason: Option<String>,
}

impl ArchiveRecord {
    pub fn read(fields: &Fields) -> Self {
        let word = fields::text(fields, "kind").unwrap_or_default().to_lowercase();
        let kinds = [RecordKind::Replaced, RecordKind::Restored, RecordKind::Purged];
        Self {
            kind: kinds.into_iter().find(|kind| kind.as_str() == word).unwrap_or(RecordKind::Archived),
            at: fields::text(fields, "archived_at").and_then(|text| time::parse(&text)),
            by: fields::text(fields, "archived_by"),
            reason: fields::text(fields, "reason"),
        }
    }

    pub fn describe(&self) -> String {
        let at = self.at.map(|at| format!(" {}", time::short(at))).unwrap_or_default();
        let by = self.by.as_ref().map(|by| format!(" by {by}")).unwrap_or_default();
        let reason = self.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        format!("{}{at}{by}{reason}", self.kind.as_str())
    }
}

impl Memory {
    pub fn new(content: Arc<Content>, line: usize) -> Self {
        Self { content, line, state: MemoryState::Live, usefulness: 0.0, is_used: false, code: None }
    }

    /// As of its last check against the code.
    pub fn is_stale(&self) -> bool {
        self.code.as_ref().is_some_and(|code| code.is_stale())
    }

    pub fn is_live(&self) -> bool {
        matches!(self.state, MemoryState::Live)
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.state, MemoryState::Pending)
    }

    pub fn is_archived(&self) -> bool {
        matches!(self.state, MemoryState::Archived(_))
    }

    pub fn archive_record(&self) -> Option<&ArchiveRecord> {
        match &self.state {
            MemoryState::Archived(record) => Some(record),
            MemoryState::Live | MemoryState::Pending => None,
        }
    }

    pub fn source(&self) -> Option<String> {
        self.content.source.clone()
    }

    pub fn is_purged(&self) -> bool {
        self.archive_record().is_some_and(|record| record.kind == RecordKind::Purged)
    }

    pub fn is_reviewed(&self) -> bool {
        self.has_review
    }

    pub fn awaits_review(&self) -> bool {
        self.is_pending() || (!self.is_archived() && !self.is_reviewed() && self.source().as_deref() == Some("agent"))
    }

    /// Whether it holds a person's correction of how the agent works. An agent's word for that needs a review.
    pub fn is_correction(&self) -> bool {
        self.is_marked_as_correction && (!self.awaits_review() || self.is_persons_text())
    }

    fn is_persons_text(&self) -> bool {
        self.source().as_deref() == Some(PERSON) || self.is_edited_by_a_person
    }

    /// An agent's change to such a memory waits for a person. Only what agents alone wrote is theirs to change.
    pub fn is_guarded(&self) -> bool {
        // One that is pending has its pin from the memory that it is to replace.
        self.is_persons_text() || (!self.is_pending() && (self.pinned || self.source().as_deref() != Some("agent")))
    }

    /// The more useful first, and a person's corrections before all.
    pub fn by_usefulness(&self, other: &Self) -> Ordering {
        other.is_correction().cmp(&self.is_correction()).then(other.usefulness.total_cmp(&self.usefulness))
    }

    /// The ids of the memories that it takes the place of.
    pub fn supersedes(&self) -> Vec<MemoryId> {
        fields::words(&self.fields, "supersedes").into_iter().map(MemoryId::new).collect()
    }

    /// Whatever sets it apart from an ordinary live memory, in words.
    pub fn states(&self) -> Vec<&'static str> {
        let mut states = Vec::new();
        if self.is_archived() {
            states.push("archived");
        }
        if self.is_stale() {
            states.push("stale");
        }
        if self.pinned {
            states.push("pinned");
        }
        if self.is_correction() {
            states.push("correction");
        }
        if self.is_pending() {
            states.push("pending");
        } else if self.awaits_review() {
            states.push("unreviewed");
        }
        if self.is_reviewed() {
            states.push("reviewed");
        }
        states
    }

    /// One line that stands for it: its title, else its opening.
    pub fn headline(&self) -> String {
        self.title.as_deref().map_or_else(|| self.opening(), one_line)
    }

    /// Its text, after its title if that says more.
    pub fn titled_text(&self) -> String {
        match &self.title {
            Some(title) if !self.summary.contains(title) => format!("{title}: {}", self.summary),
            _ => self.summary.clone(),
        }
    }

    /// Its id and how it starts, to pick it from a list by.
    pub fn label(&self) -> String {
        format!("{} {}", self.id, truncate(&self.headline(), LABEL_COLUMNS))
    }

    /// Its decision, else how it starts.
    pub fn opening(&self) -> String {
        let sections = sections(&self.summary);
        let decision = sections.iter().find(|section| section.label.is_some_and(|label| squash(label) == "decision"));
        let text = match decision.or(sections.first()) {
            Some(Section { label: Some(label), text }) if decision.is_none() => format!("{label}: {}", opening(text)),
            Some(section) => opening(section.text),
            None => "(empty)".to_owned(),
        };
        one_line(&text.replace("**", "").replace('`', ""))
    }

    /// The stored keys, with those of the base format in their usual spelling and shape.
    pub fn to_json(&self) -> Fields {
        let mut json = Fields::new();
        json.insert("id".into(), self.id.clone().into());
        json.insert("timestamp".into(), fields::get(&self.fields, "timestamp").cloned().unwrap_or(Value::Null));
        let stored = fields::get(&self.fields, "summary").filter(|summary| summary.is_string() && *summary != "");
        json.insert("summary".into(), stored.cloned().unwrap_or_else(|| self.summary.clone().into()));
        json.insert("tags".into(), self.tags.clone().into());
        json.insert("links".into(), self.links.clone().into());
        let others: Vec<_> = self.fields.iter().filter(|(key, _)| fields::get(&json, key).is_none()).collect();
        for (key, value) in others {
            json.insert(key.clone(), value.clone());
        }
        if self.is_pending() {
            json.insert("pending".into(), true.into());
        }
        json
    }
}

/// A line of the archive, as it was while it was live.
pub fn without_archive_keys(fields: &Fields) -> Fields {
    let mut live = fields.clone();
    live.retain(|key, _| !ARCHIVE_KEYS.contains(&key.as_str()));
    live
}

/// What a text shares with an exact repeat: all but its spacing, an opening capital and a final full stop.
///
/// Other capitals count, since `-r` is not `-R`.
pub fn wording(text: &str) -> String {
    let text = one_line(text);
    let text = text.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphanumeric)).unwrap_or(&text);
    let (first, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let is_plain_word = first.chars().skip(1).all(char::is_lowercase);
    if is_plain_word { first.to_lowercase() + rest } else { text.to_owned() }
}

/// What two remarks share if one merely repeats the other, in any case.
pub fn gist(summary: &str) -> String {
    one_line(summary).to_lowercase().trim_end_matches('.').to_owned()
}

fn opening(text: &str) -> String {
    let lines = text.lines().map(|line| line.trim().trim_start_matches('#').trim_start());
    let unmarked = lines.map(|line| line.strip_prefix("- ").or(line.strip_prefix("* ")).unwrap_or(line));
    unmarked.flat_map(|line| line.chars().chain([' '])).take(HEADLINE_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_decision_is_the_headline() {
        let fields = serde_json::json!({"id": "m", "summary": "**Problem:** Slow. **Decision:** Cache `prices`."});
        let memory = Memory::new(Content::read(fields.as_object().unwrap().clone()).unwrap().into(), 1);
        assert_eq!(memory.headline(), "Cache prices.");
    }
}
