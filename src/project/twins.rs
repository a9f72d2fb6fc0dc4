//! A new memory that repeats one that is there already.

use crate::{
    model::memory::{Memories, Memory, gist},
    search::Words,
};

pub(super) fn repeated<'a>(memories: &'a Memories, summary: &str) -> Option<&'a Memory> {
    let new = gist(summary);
    memories.all.iter().find(|memory| memory.record.is_none() && gist(&memory.summary) == new)
}

/// The live one that says most nearly the same.
pub(super) fn twin<'a>(memories: &'a Memories, summary: &str) -> Option<&'a Memory> {
    let words = Words::of(summary);
    // Texts of very different lengths cannot be twins, and are not worth cutting into words.
    let candidates =
        memories.live().filter(|memory| (summary.len() / 3..=summary.len() * 3).contains(&memory.summary.len()));
    let alike = candidates.filter_map(|memory| Some((memory, words.likeness(&Words::of(&memory.summary))?)));
    alike.max_by(|left, right| left.1.total_cmp(&right.1)).map(|(memory, _)| memory)
}
