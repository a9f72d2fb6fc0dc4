//! Merging one file by itself, as git's driver has to, and knowing when that is not enough.

use std::collections::HashSet;

use crate::merge::entries::{Kind, shared_ids};
use crate::merge::file::{BothWays, merge_both_ways};
use crate::merge::format::Format;
use crate::merge::three::{Numbering, Side, Three};
use crate::merge::{archived, json, text};
use crate::model::id;
use crate::store::git::objects::Contents;
use crate::store::names::{BACKLOG, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, TASK_ARCHIVE};

const SHARED_ID: &str = "both sides gave out one id; `meridian-tui doctor --fix` gives the later entry a suffix";
const PURGED_AND_RESTORED: &str =
    "one side restored a memory that the other purged; `meridian-tui doctor --fix` erases it";

/// Given a list's name, one side's content of it and another file's name, that file as the same side has it.
type FileBeside<'a> = &'a dyn Fn(&str, &[u8], &str) -> Option<Vec<u8>>;

/// What is known of the repository.
pub struct Context<'a> {
    pub numbering: Numbering,
    pub file_beside: FileBeside<'a>,
}

pub struct Merged {
    pub content: Vec<u8>,
    /// Whether git has to stop. There are markers only where one thing was changed two ways; a note says what else.
    pub has_conflicts: bool,
    pub notes: Vec<String>,
}

pub fn merge_alone(path: &str, files: Three<&[u8]>, context: &Context<'_>) -> Merged {
    let format = Format::of(path);
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    // In the task archive, an entry that both sides added is most likely one that both archived.
    let numbering = if name == BACKLOG { context.numbering } else { Numbering::Shared };
    let mut merged = merge_both_ways(format, files, numbering);
    let mut notes = Vec::new();
    if merged.ours != merged.theirs
        && let Some(together) = with_archived_entries(name, files, context)
    {
        merged = merge_both_ways(format, together.files.as_ref().map(Vec::as_slice), numbering);
        notes = together.notes;
    }
    let BothWays { ours, theirs } = merged;
    let obstacle = match format {
        Format::Tasks | Format::Memories if !newly_shared_ids(name, files, &ours).is_empty() => Some(SHARED_ID),
        // A task starts with these two, so both sides started one.
        Format::Brief | Format::Log
            if context.numbering == Numbering::CanCollide
                && files.base.is_empty()
                && id::without_random_suffix(folder).is_none() =>
        {
            Some(SHARED_ID)
        }
        Format::MemoryArchive if json::restores_a_purged_memory(files) => Some(PURGED_AND_RESTORED),
        _ => None,
    };
    if let Some(obstacle) = obstacle {
        notes.push(obstacle.to_owned());
    }
    Merged { has_conflicts: ours != theirs || obstacle.is_some(), content: text::marked(&ours, &theirs), notes }
}

struct Together {
    files: Three<Vec<u8>>,
    /// One for each entry that stays live.
    notes: Vec<String>,
}

/// An entry that one side took out and the other changed is in conflict, until that side's archive says where it went.
fn with_archived_entries(name: &str, files: Three<&[u8]>, context: &Context<'_>) -> Option<Together> {
    let (kind, archive) = match name {
        BACKLOG => (Kind::Task, TASK_ARCHIVE),
        MEMORY | MEMORY_PENDING => (Kind::Memory, MEMORY_ARCHIVE),
        _ => return None,
    };
    let mut versions = files.map(|content| Contents::from([(name.to_owned(), content.to_vec())]));
    for side in Side::BOTH {
        if let Some(content) = (context.file_beside)(name, files.side(side), archive) {
            versions.as_mut().side(side).insert(archive.to_owned(), content);
        }
    }
    let notes = archived::bring_together(&mut versions, kind)?;
    Some(Together { files: versions.map(|mut files| files.remove(name)).complete()?, notes })
}

/// The ids that the merged list has twice, and neither side does.
pub(super) fn newly_shared_ids(name: &str, files: Three<&[u8]>, merged: &[u8]) -> HashSet<String> {
    let mut shared = shared_ids(name, merged);
    for side in Side::BOTH {
        if !shared.is_empty() {
            shared = &shared - &shared_ids(name, files.side(side));
        }
    }
    shared
}
