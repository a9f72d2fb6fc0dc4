//! Memories: their lines and states, what they link to, how useful they are, and what is proposed about them.

pub mod citation;
pub mod code_names;
mod collection;
mod content;
pub mod dispute;
mod entry;
pub mod link;
pub mod proposal;
mod sections;
pub mod staleness;
pub mod usage;
pub mod vector;

pub use crate::model::memory::collection::Memories;
pub use crate::model::memory::content::Content;
pub use crate::model::memory::entry::{
    ARCHIVE_KEYS, ArchiveRecord, Memory, MemoryState, RecordKind, gist, without_archive_keys, wording,
};
pub use crate::model::memory::sections::sections;
