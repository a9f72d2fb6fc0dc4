//! Three-way merges of Meridian's files, by entry and field.
//!
//! A merge always gives clean text, taking the preferred side where both changed one thing. There is a conflict exactly
//! where preferring ours and preferring theirs differ, so either side of the markers is a sound file.

mod alone;
mod archived;
mod decisions;
mod entries;
mod identity;
mod json;
mod log;
pub mod markers;
pub mod purges;
pub mod repair;
mod sequence;
mod text;
mod values;
mod yaml;

#[cfg(test)]
mod tests;

pub use crate::merge::alone::{Context, Merged, merge_alone};
use crate::model::text::BOM;
use crate::store::backlog::task_list::closed;
use crate::store::fs::disk;
use crate::store::{BACKLOG, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, TASK_ARCHIVE};

/// The key that marks a task which one side archived and the other changed. It outdates the archive's copy.
pub const KEPT_BY_MERGE: &str = "kept_by_merge";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    pub fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Three<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Three<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Three<U> {
        Three { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn as_ref(&self) -> Three<&T> {
        Three { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn as_mut(&mut self) -> Three<&mut T> {
        Three { base: &mut self.base, ours: &mut self.ours, theirs: &mut self.theirs }
    }

    pub fn zip<U>(self, other: Three<U>) -> Three<(T, U)> {
        Three { base: (self.base, other.base), ours: (self.ours, other.ours), theirs: (self.theirs, other.theirs) }
    }

    /// The sides before the base.
    pub fn all(self) -> [T; 3] {
        [self.ours, self.theirs, self.base]
    }

    pub fn side(self, side: Side) -> T {
        if side == Side::Ours { self.ours } else { self.theirs }
    }
}

impl<T> Three<Option<T>> {
    pub fn complete(self) -> Option<Three<T>> {
        Some(Three { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

impl<T, E> Three<Result<T, E>> {
    pub fn transpose(self) -> Result<Three<T>, E> {
        Ok(Three { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

impl<T: Copy + PartialEq> Three<T> {
    /// The outcome where at most one side changed, or both alike.
    pub fn agreed(self) -> Option<T> {
        match self {
            Self { base, ours, theirs } if ours == base || ours == theirs => Some(theirs),
            Self { base, ours, theirs } => (theirs == base).then_some(ours),
        }
    }

    pub fn settle(self, prefer: Side) -> T {
        self.agreed().unwrap_or(self.side(prefer))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub prefer: Side,
    /// Whether tasks that both sides added under one plain id are two, however alike they look.
    pub numbers_can_collide: bool,
}

impl Policy {
    pub fn preferring(prefer: Side) -> Self {
        Self { prefer, numbers_can_collide: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tasks,
    Memories,
    Brief,
    Log,
    MemoryArchive,
    Decisions,
    Text,
}

impl Format {
    pub fn of(path: &str) -> Self {
        match path.rsplit('/').next().unwrap_or(path) {
            BACKLOG | TASK_ARCHIVE => Self::Tasks,
            MEMORY | MEMORY_PENDING => Self::Memories,
            MEMORY_ARCHIVE => Self::MemoryArchive,
            name if name.ends_with("-approvals.jsonl") => Self::Decisions,
            name if name.ends_with("-context.md") => Self::Log,
            name if name.ends_with(".yaml") => Self::Brief,
            _ => Self::Text,
        }
    }

    /// A file that is not understood is merged line by line.
    pub fn merge(self, files: Three<&[u8]>, policy: Policy) -> Vec<u8> {
        let by_entry = || self.merge_text(files.map(|bytes| str::from_utf8(bytes).ok()).complete()?, policy);
        let merged = files.agreed().map(<[u8]>::to_vec).or_else(|| by_entry().map(String::into_bytes));
        merged.unwrap_or_else(|| text::merge_lines(files, &[policy.prefer]))
    }

    fn merge_text(self, files: Three<&str>, policy: Policy) -> Option<String> {
        let plain = files.map(|text| closed(text.trim_start_matches(BOM)).replace("\r\n", "\n"));
        let plain = plain.as_ref().map(String::as_str);
        let merged = match self {
            Self::Tasks | Self::Brief => yaml::merge(plain, policy)?,
            Self::Memories => json::merge_memories(plain, policy),
            Self::MemoryArchive => json::merge_archive(plain),
            Self::Decisions => decisions::merge(plain),
            Self::Log => log::merge(plain),
            Self::Text => String::from_utf8(text::merge_lines(plain.map(str::as_bytes), &[policy.prefer])).ok()?,
        };
        let bom = if files.map(|text| text.starts_with(BOM)).settle(Side::Ours) { BOM } else { "" };
        let newline = files.map(|text| disk::newline(text.as_bytes())).settle(Side::Ours);
        Some(format!("{bom}{}", merged.replace('\n', newline)))
    }
}
