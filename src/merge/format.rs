//! The kinds of file that are merged each in its own way.

use crate::store::names::{
    BACKLOG, DECISIONS_ENDING, LOG_ENDING, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, REVIEWS_ENDING, TASK_ARCHIVE,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tasks,
    Memories,
    Brief,
    Log,
    MemoryArchive,
    Decisions,
    Reviews,
    Plan,
    Text,
}

impl Format {
    pub fn of(path: &str) -> Self {
        match path.rsplit('/').next().unwrap_or(path) {
            BACKLOG | TASK_ARCHIVE => Self::Tasks,
            MEMORY | MEMORY_PENDING => Self::Memories,
            MEMORY_ARCHIVE => Self::MemoryArchive,
            name if name.ends_with(DECISIONS_ENDING) => Self::Decisions,
            name if name.ends_with(REVIEWS_ENDING) => Self::Reviews,
            name if name.ends_with(LOG_ENDING) => Self::Log,
            name if name.ends_with("-plan.md") => Self::Plan,
            name if name.ends_with(".yaml") => Self::Brief,
            _ => Self::Text,
        }
    }
}
