//! A memory's line in its file. Whatever leaves `memory.jsonl` is written to the archive first.

use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::model::fields::Fields;
use crate::model::id::{MemoryId, MemoryRef};
use crate::model::memory::proposal::{BASED_ON, version_of};
use crate::model::memory::{Memories, Memory, RecordKind, without_archive_keys};
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::{id, text, time};
use crate::project::memories::code::recording::CodeRecord;
use crate::project::memories::lists::{edit_links, edit_tags};
use crate::project::request::{ListEdit, NewMemory};
use crate::store::format::json_line;
use crate::store::memory::memory_file;
use crate::store::memory::memory_file::load_memories;
use crate::store::names::MEMORY_ARCHIVE;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

pub fn list_of(memory: &Memory) -> List {
    if memory.is_pending() { List::PendingMemory } else { List::Memory }
}

/// The memories that the ids name, each once.
pub fn find_all<'a>(memories: &'a Memories, ids: &[MemoryRef]) -> Result<Vec<&'a Memory>> {
    let mut found: Vec<&Memory> = Vec::new();
    for id in ids {
        let memory = memories.find_unique(id)?;
        if !found.iter().any(|known| known.id == memory.id) {
            found.push(memory);
        }
    }
    Ok(found)
}

pub(super) fn find_live<'a>(memories: &'a Memories, ids: &[MemoryRef]) -> Result<Vec<&'a Memory>> {
    let found = find_all(memories, ids)?;
    match found.iter().find(|memory| memory.is_archived()) {
        Some(memory) => Err(Error::new(format!("{} is archived", memory.id))
            .hint(format!("`meridian-tui memory restore {}` brings it back", memory.id))),
        None => Ok(found),
    }
}

pub(super) fn ids_of(memories: &[&Memory]) -> Vec<MemoryId> {
    memories.iter().map(|memory| memory.id.clone()).collect()
}

/// Makes a change to a memory that has been stored before, and puts the version concerned on record.
pub fn change_on_record(tx: &mut Transaction<'_>, change: Change, reason: &str) -> Result<()> {
    let (kind, line) = match &change {
        Change::Insert { entry, .. } => (RecordKind::Restored, &entry.text),
        Change::Remove { entry, .. } => (RecordKind::Archived, &entry.text),
        Change::Replace { before, .. } => (RecordKind::Replaced, before),
        _ => return tx.apply(change),
    };
    let line = memory_file::as_record(&String::from_utf8_lossy(line), tx.now, tx.actor.name(), reason, kind);
    tx.apply(change)?;
    tx.record(MEMORY_ARCHIVE, line);
    Ok(())
}

/// Refuses to bring back a line when the archive holds a later version of that memory.
pub fn check_is_latest(memories: &Memories, id: &str, line: &[u8]) -> Result<()> {
    match (memories.versions(id).next_back(), json_line::parse(line)) {
        (Some(latest), Ok(fields)) if without_archive_keys(&latest.stored()) != without_archive_keys(&fields) => {
            Err(Error::new(format!("{id} has changed since")).kind(ErrorKind::StepBlocked))
        }
        _ => Ok(()),
    }
}

/// The number for the next new memory.
pub fn next_number(tx: &mut Transaction<'_>) -> Result<u64> {
    let highest = load_memories(tx.store).highest_number;
    // Reading the files here turns a failure into a refusal, where loading would go on and reuse an id.
    tx.ledger(List::Memory)?;
    let waiting = tx.ledger(List::PendingMemory)?.entries().filter_map(memory_file::damaged_id);
    let staged = id::highest(waiting, id::MEMORY_PREFIX);
    memory_file::check_length(MEMORY_ARCHIVE, &tx.store.read_or_empty(MEMORY_ARCHIVE)?)?;
    Ok(tx.numbers_elsewhere().memory.max(highest).max(staged) + 1)
}

/// It records what the code holds of the memory, beyond what `more` says of that.
pub fn append(tx: &mut Transaction<'_>, list: List, new: &NewMemory, mut more: Fields) -> Result<MemoryId> {
    let links = edit_links(tx.store, &[], &ListEdit { add: new.links.clone(), ..ListEdit::default() })?;
    let text = format!("{}: {}", new.title.as_deref().unwrap_or_default(), new.summary);
    let record = CodeRecord::in_line(&more).with_links(tx.store, &[], &links).with_names(tx.store, &text, &links);
    record.write_to(&mut more);
    let number = next_number(tx)?;
    let id = tx.new_memory_id(number);
    let line = new_line(tx, &id, new, more)?;
    put_last(tx, list, &id, &line)?;
    Ok(id)
}

/// `more` adds keys, or replaces the usual ones.
pub(super) fn new_line(tx: &Transaction<'_>, id: &MemoryId, new: &NewMemory, more: Fields) -> Result<String> {
    let whole = |items: &[String]| ListEdit { add: items.to_vec(), ..ListEdit::default() };
    let mut line = json!({
        "id": id,
        "timestamp": time::stamp(tx.now),
        "summary": text::accept("summary", &new.summary, MAX_TEXT_CHARS)?,
        "tags": edit_tags(&[], &whole(&new.tags))?,
        "links": edit_links(tx.store, &[], &whole(&new.links))?,
    });
    if let Some(title) = &new.title {
        line["title"] = text::accept_line("title", title)?.into();
    }
    line["source"] = if tx.actor.agent.is_some() { "agent" } else { "person" }.into();
    if new.is_correction {
        line["correction"] = true.into();
    }
    for (key, value) in more {
        line[key] = value;
    }
    Ok(line.to_string())
}

pub(super) fn put_last(tx: &mut Transaction<'_>, list: List, id: &MemoryId, line: &str) -> Result<()> {
    let ledger = tx.ledger(list)?;
    let entry = ledger.place_at_end(id, format!("{line}{}", ledger.newline).into_bytes());
    tx.apply(Change::Insert { list, entry })
}

/// The keys of a memory that takes the place of these.
pub(super) fn succession(list: List, memories: &[&Memory]) -> Fields {
    let mut keys = Fields::new();
    keys.insert("supersedes".to_owned(), ids_of(memories).into());
    if memories.iter().any(|memory| memory.pinned) {
        keys.insert("pinned".to_owned(), true.into());
    }
    if list == List::PendingMemory {
        keys.insert(BASED_ON.to_owned(), memories.iter().map(|memory| version_of(memory)).collect());
    }
    CodeRecord::of_all(memories).write_to(&mut keys);
    keys
}

pub fn remove(tx: &mut Transaction<'_>, memory: &Memory, reason: &str) -> Result<()> {
    let list = list_of(memory);
    let position = tx.position(list, &memory.id)?;
    let entry = tx.ledger(list)?.leaving_alone(position);
    change_on_record(tx, Change::Remove { list, entry }, reason)
}
