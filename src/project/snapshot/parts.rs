//! The parts of a project, and the files that each is read from.

use crate::model::settings::Settings;
use crate::store::Store;
use crate::store::guides::guide_files;
use crate::store::local::authorship::Authorship;
use crate::store::local::files::StateFile;
use crate::store::names::{BACKLOG, CONFIG, MEMORY, MEMORY_FILES, MEMORY_PENDING, RELEVANT_DOCS, TASK_ARCHIVE, TASKS};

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
    /// And the memories that were sent to be verified.
    SentTasks,
    /// Which memories are stale, or cite lines that have moved.
    CodeStates,
    Sessions,
}

impl Part {
    /// What can give an idle session something to do.
    pub const DECISIONS: &[Self] = &[Self::PersonsChanges, Self::SentTasks];
    /// What a host's own panel shows.
    pub const PANEL: &[Self] = &[Self::Inbox, Self::Sessions, Self::SentTasks];

    fn shared_files(self) -> &'static [&'static str] {
        match self {
            Self::Settings => &[CONFIG],
            Self::Tasks => &[BACKLOG, TASK_ARCHIVE, TASKS],
            Self::Memories => &MEMORY_FILES,
            Self::LiveMemories => &[MEMORY],
            Self::Inbox => &[BACKLOG, MEMORY, MEMORY_PENDING],
            Self::Usage | Self::CodeStates | Self::PersonsChanges | Self::SentTasks | Self::Sessions => &[],
        }
    }

    fn state_files(self) -> &'static [StateFile] {
        match self {
            Self::Usage => &[StateFile::Usage],
            Self::Inbox => &[
                StateFile::Suggestions,
                StateFile::Findings,
                StateFile::CodeStates,
                StateFile::Journal,
                StateFile::Later,
                StateFile::Unread,
                StateFile::Work,
            ],
            Self::PersonsChanges => &[StateFile::PersonsChange],
            Self::SentTasks => &[StateFile::SentTasks, StateFile::SentMemories],
            Self::CodeStates => &[StateFile::CodeStates],
            Self::Sessions => &[StateFile::Sessions],
            Self::Settings | Self::Tasks | Self::Memories | Self::LiveMemories => &[],
        }
    }
}

fn files_of(parts: &[Part]) -> Vec<&'static str> {
    let mut files = Vec::new();
    for part in parts {
        files.extend(part.shared_files());
        files.extend(part.state_files().iter().map(|file| file.path()));
    }
    files
}

/// Changes whenever one of the parts does.
pub fn stamp(store: &Store, parts: &[Part]) -> u64 {
    store.stamp(&files_of(parts))
}

/// Nothing while a file is so new that a second write could leave the same stamp.
pub fn settled_stamp(store: &Store, parts: &[Part]) -> Option<u64> {
    store.settled_stamp((), &files_of(parts))
}

/// Of all that an agent's context is built from, but for the agent's own changes.
pub fn context_stamp(store: &Store, settings: &Settings) -> String {
    let mut files = guide_files(settings);
    files.push(RELEVANT_DOCS.to_owned());
    let guides_stamp = store.stamp(&files);
    let persons_changes = Authorship::of(store).persons_changes();
    let Settings { max_summary_chars, review_gate, skipped_sections, .. } = settings;
    format!("{persons_changes} {guides_stamp} {max_summary_chars} {review_gate} {skipped_sections:?}")
}
