//! What a purge in another clone could not reach: this machine's records, and memories that its author had not seen.

use std::collections::HashMap;

use regex::bytes::Regex;

use crate::error::Result;
use crate::model::fields;
use crate::model::id::MemoryId;
use crate::model::memory::vector::key_of;
use crate::model::memory::{Content, Memories, Memory};
use crate::store::format::blob::Blob;
use crate::store::format::json_line;
use crate::store::local::journal::Journal;
use crate::store::local::operation::Operation;
use crate::store::local::vectors;
use crate::store::memory::memory_file::load_memories;
use crate::store::memory::purge::marker::SUCCESSORS;
use crate::store::memory::purge::scrubber::Scrubber;
use crate::store::memory::purge::traces::Traces;
use crate::store::memory::tombstones::Purges;
use crate::store::names::MEMORY_FILES;
use crate::store::transaction::change::Change;
use crate::store::{Lock, Store};

/// By id in lower case. A plain id that another memory has is left out, since records of it may be that one's.
fn tombstones(memories: &Memories) -> HashMap<String, Vec<&Memory>> {
    let mut tombstones: HashMap<String, Vec<&Memory>> = HashMap::new();
    for line in memories.history.iter().filter(|line| line.is_purged()) {
        let has_its_id = |&position: &usize| memories.all[position].id.eq_ignore_ascii_case(&line.id);
        if !memories.candidates(&line.id).iter().any(has_its_id) {
            tombstones.entry(line.id.to_lowercase()).or_default().push(line);
        }
    }
    tombstones
}

/// Each memory that supersedes a purged one without the purger's knowledge, with the purged id.
pub fn unseen_successors(memories: &Memories) -> Vec<(&Memory, MemoryId)> {
    let tombstones = tombstones(memories);
    if tombstones.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for memory in &memories.all {
        for id in memory.supersedes() {
            let Some(tombstones) = tombstones.get(&id.to_lowercase()) else { continue };
            if !tombstones.iter().any(|tombstone| knew_of(tombstone, memory)) {
                found.push((memory, id));
            }
        }
    }
    found
}

fn knew_of(tombstone: &Memory, successor: &Memory) -> bool {
    // Version 0.1.0 kept neither the timestamp nor the successors, so only a later memory was surely unknown.
    if tombstone.time.is_none() && successor.time <= tombstone.archive_record().and_then(|record| record.at) {
        return true;
    }
    fields::words(&tombstone.fields, SUCCESSORS).iter().any(|id| successor.id == id.as_str())
}

/// The lines of memories that a change holds.
fn memory_lines(change: Change) -> Vec<Blob> {
    match change {
        Change::Insert { list, entry } | Change::Remove { list, entry } if list.holds_memories() => vec![entry.text],
        Change::Replace { list, before, after, .. } if list.holds_memories() => vec![before, after],
        Change::File { file, before, after, .. } if MEMORY_FILES.contains(&file.as_str()) => {
            before.into_iter().chain(after).collect()
        }
        _ => Vec::new(),
    }
}

/// The versions of purged memories that the undo history holds.
pub fn purged_in_journal(store: &Store, memories: &Memories) -> Result<Vec<Memory>> {
    let tombstones: Vec<&Memory> = tombstones(memories).into_values().flatten().collect();
    if tombstones.is_empty() {
        return Ok(Vec::new());
    }
    // Parsing only the lines that name one keeps a look quick.
    let ids: Vec<String> = tombstones.iter().map(|tombstone| regex::escape(&tombstone.id)).collect();
    let search = Regex::new(&ids.join("|")).ok();
    let names_one = |line: &json_line::Line<'_>| search.as_ref().is_none_or(|ids| ids.is_match(line.bytes));
    let purges = Purges::among(tombstones.iter().map(|tombstone| &tombstone.fields));
    let mut versions = Vec::new();
    for line in json_line::lines(&Journal::of(store).text()?).filter(names_one) {
        let Ok(step) = serde_json::from_slice::<Operation>(line.bytes) else { continue };
        for text in step.changes.into_iter().flat_map(memory_lines) {
            for stored in json_line::lines(&text).filter(names_one) {
                let fields = json_line::parse(stored.bytes).unwrap_or_default();
                if purges.covers(&fields)
                    && let Some(content) = Content::read(fields)
                {
                    versions.push(Memory::new(content.into(), line.number));
                }
            }
        }
    }
    Ok(versions)
}

/// Does to this machine's records what the purge did to its author's, and gives the files that may still hold some
/// of it. Nothing if there was no such purge.
pub fn follow_purges(store: &Store, lock: &Lock) -> Result<Option<Vec<String>>> {
    let memories = load_memories(store).memories;
    let versions = purged_in_journal(store, &memories)?;
    if versions.is_empty() {
        return Ok(None);
    }
    vectors::keep_only(store, lock, &memories.all.iter().map(key_of).collect())?;
    let others: Vec<&Memory> = memories.all.iter().chain(&memories.history).collect();
    let traces = Traces::of(&versions.iter().collect::<Vec<_>>(), &others);
    Ok(Some(Scrubber::new(store, lock, &traces).follow()?))
}
