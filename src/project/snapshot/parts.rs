//! The parts of a project, and the files that each is read from.

use crate::model::settings::Settings;
use crate::store::local::authorship::PERSONS_CHANGE;
use crate::store::local::journal::JOURNAL;
use crate::store::local::marks::{LATER, SENT, UNREAD};
use crate::store::local::proposals::{FINDINGS, SUGGESTIONS};
use crate::store::local::sessions::SESSIONS;
use crate::store::local::usage::USAGE;
use crate::store::setup::install::{RELEVANT_DOCS, guide_files};
use crate::store::{BACKLOG, CONFIG, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, Store, TASK_ARCHIVE, TASKS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Settings,
    /// The task lists and the names of the tasks' folders, but nothing inside those.
    Tasks,
    /// Live, pending and archived.
    Memories,
    LiveMemories,
    /// How the memories have been used on this machine.
    Usage,
    /// Changes whenever the inbox may have, unless a plan was edited by hand.
    Inbox,
    /// Changes with each operation of a person's that an agent should hear of.
    PersonsChanges,
    SentTasks,
    Sessions,
}

impl Part {
    /// What can give an idle session something to do.
    pub const DECISIONS: &[Self] = &[Self::PersonsChanges, Self::SentTasks];
    /// What a host's own panel shows.
    pub const PANEL: &[Self] = &[Self::Inbox, Self::Sessions, Self::SentTasks];

    fn files(self) -> &'static [&'static str] {
        match self {
            Self::Settings => &[CONFIG],
            Self::Tasks => &[BACKLOG, TASK_ARCHIVE, TASKS],
            Self::Memories => &[MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING],
            Self::LiveMemories => &[MEMORY],
            Self::Usage => &[USAGE],
            Self::Inbox => &[SUGGESTIONS, FINDINGS, BACKLOG, MEMORY, MEMORY_PENDING, JOURNAL, LATER, UNREAD],
            Self::PersonsChanges => &[PERSONS_CHANGE],
            Self::SentTasks => &[SENT],
            Self::Sessions => &[SESSIONS],
        }
    }
}

fn files_of(parts: &[Part]) -> impl Iterator<Item = &'static str> {
    parts.iter().flat_map(|part| part.files()).copied()
}

/// Changes whenever one of the parts does.
pub fn stamp(store: &Store, parts: &[Part]) -> u64 {
    store.stamp(&files_of(parts).collect::<Vec<_>>())
}

/// Nothing while a file is so new that a second write could leave the same stamp.
pub fn settled_stamp(store: &Store, parts: &[Part]) -> Option<u64> {
    store.settled_stamp((), &files_of(parts).collect::<Vec<_>>())
}

/// Differs whenever an agent's context has to be built again: after a person's change, and after none of an agent's.
pub fn context_stamp(store: &Store, settings: &Settings) -> String {
    let guides = guide_files(settings);
    let mut files: Vec<&str> = guides.iter().map(String::as_str).collect();
    files.push(RELEVANT_DOCS);
    let guides_stamp = store.stamp(&files);
    let persons_changes = store.persons_changes();
    format!("{persons_changes} {guides_stamp} {} {}", settings.max_summary_chars, settings.review_gate)
}
