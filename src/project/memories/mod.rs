//! Changing memories. Whatever leaves `memory.jsonl` is written to the archive first.

pub mod edits;
pub mod importing;
pub mod links;
pub mod meaning;
pub mod pending;
pub mod proposals;
pub mod purge;
pub mod similar_memories;
pub mod upkeep;

use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::model::fields::Fields;
use crate::model::id::{MemoryId, MemoryRef};
use crate::model::memory::proposal::{BASED_ON, version_of};
use crate::model::memory::{Memories, Memory, RecordKind, without_archive_keys, wording};
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::{id, text, time};
use crate::project::former_places::FormerPlaces;
use crate::project::memories::edits::{edit_links, edit_tags};
use crate::project::memories::links::{stored_link, with_whole_ids};
use crate::project::report::name_all;
use crate::project::{ListEdit, NewMemory, OperationReport};
use crate::store::MEMORY_ARCHIVE;
use crate::store::format::json_line;
use crate::store::memory::memory_file;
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

pub fn find_live<'a>(memories: &'a Memories, ids: &[MemoryRef]) -> Result<Vec<&'a Memory>> {
    let found = find_all(memories, ids)?;
    match found.iter().find(|memory| memory.is_archived()) {
        Some(memory) => Err(Error::new(format!("{} is archived", memory.id))
            .hint(format!("`meridian-tui memory restore {}` brings it back", memory.id))),
        None => Ok(found),
    }
}

pub fn ids_of(memories: &[&Memory]) -> Vec<MemoryId> {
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

pub fn add(tx: &mut Transaction<'_>, new: &NewMemory) -> Result<OperationReport> {
    let new = &NewMemory { links: with_whole_ids(tx, &new.links, &[])?, ..new.clone() };
    let (memories, summary) =
        (tx.store.load_memories().memories, text::accept("summary", &new.summary, MAX_TEXT_CHARS)?);
    let links = new.links.iter().map(|link| stored_link(tx.store, tx.store.root(), link)).collect();
    if let Some(known) =
        similar_memories::repeated(&memories, &NewMemory { summary: summary.clone(), links, ..new.clone() })
    {
        return Ok(OperationReport {
            is_pending: known.is_pending(),
            ..OperationReport::new(format!("That is saved already, as {}", known.id), vec![known.id.clone()])
        });
    }
    let list = pending::destination(tx, &[]);
    let id = append(tx, list, new, Fields::new())?;
    let similar = similar_memories::similar(&memories, &summary).map(|similar| similar.id.clone());
    let warnings = similar.iter().map(|similar| format!("it is much like {similar}")).collect();
    Ok(OperationReport { similar, warnings, ..pending::report(list, format!("Added {id}"), vec![id]) })
}

/// The number for the next new memory.
pub fn next_number(tx: &mut Transaction<'_>) -> Result<u64> {
    // Reading the files here turns a failure into a refusal, where loading would go on and reuse an id.
    tx.ledger(List::Memory)?;
    let waiting = tx.ledger(List::PendingMemory)?.entries().filter_map(memory_file::damaged_id);
    let staged = id::highest(waiting, id::MEMORY_PREFIX);
    memory_file::check_length(MEMORY_ARCHIVE, &tx.store.read_or_empty(MEMORY_ARCHIVE)?)?;
    Ok(tx.numbers_elsewhere().memory.max(tx.store.load_memories().highest_number).max(staged) + 1)
}

pub fn append(tx: &mut Transaction<'_>, list: List, new: &NewMemory, more: Fields) -> Result<MemoryId> {
    let number = next_number(tx)?;
    let id = tx.new_memory_id(number);
    let line = new_line(tx, &id, new, more)?;
    put_last(tx, list, &id, &line).map(|()| id)
}

/// `more` adds keys, or replaces the usual ones.
pub fn new_line(tx: &Transaction<'_>, id: &str, new: &NewMemory, more: Fields) -> Result<String> {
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
    more.into_iter().for_each(|(key, value)| line[key] = value);
    Ok(line.to_string())
}

pub fn put_last(tx: &mut Transaction<'_>, list: List, id: &str, line: &str) -> Result<()> {
    let ledger = tx.ledger(list)?;
    let entry = ledger.place_at_end(id, format!("{line}{}", ledger.newline).into_bytes());
    tx.apply(Change::Insert { list, entry })
}

/// The keys of a memory that takes the place of these.
pub fn succession(list: List, memories: &[&Memory]) -> Fields {
    let mut keys = Fields::new();
    keys.insert("supersedes".to_owned(), ids_of(memories).into());
    if memories.iter().any(|memory| memory.pinned) {
        keys.insert("pinned".to_owned(), true.into());
    }
    if list == List::PendingMemory {
        keys.insert(BASED_ON.to_owned(), memories.iter().map(|memory| version_of(memory)).collect());
    }
    keys
}

pub fn remove(tx: &mut Transaction<'_>, memory: &Memory, reason: &str) -> Result<()> {
    let list = list_of(memory);
    let position = tx.position(list, &memory.id)?;
    let entry = tx.ledger(list)?.leaving_alone(position);
    change_on_record(tx, Change::Remove { list, entry }, reason)
}

pub fn archive(tx: &mut Transaction<'_>, ids: &[MemoryRef], reason: Option<&str>) -> Result<OperationReport> {
    let loaded = tx.store.load_memories();
    let memories = find_live(&loaded.memories, ids)?;
    let ids = ids_of(&memories);
    let reason = reason
        .filter(|reason| !reason.trim().is_empty())
        .map(|reason| text::accept_line("reason", reason))
        .transpose()?;
    let (mut gone, mut asked) = (Vec::new(), Vec::new());
    for memory in memories {
        let is_gone = pending::retire(tx, memory, reason.as_deref().unwrap_or_default())?;
        if is_gone { &mut gone } else { &mut asked }.push(memory.id.clone());
    }
    let parts =
        [("Archived", &gone), ("Asked the user to archive", &asked)].into_iter().filter(|(_, ids)| !ids.is_empty());
    let parts: Vec<String> = parts.map(|(verb, ids)| format!("{verb} {}", name_all(ids, "memory"))).collect();
    Ok(OperationReport { is_pending: gone.is_empty(), ..OperationReport::new(parts.join(". "), ids) })
}

pub fn restore(tx: &mut Transaction<'_>, ids: &[MemoryRef]) -> Result<OperationReport> {
    let loaded = tx.store.load_memories();
    let mut memories = find_all(&loaded.memories, ids)?;
    let ids = ids_of(&memories);
    let list = pending::destination_of_restored(tx, &loaded.memories, &memories);
    let mut former = FormerPlaces::read(tx, list)?;
    memories.sort_by_key(|memory| former.recency(&memory.id));
    for memory in memories {
        if !memory.is_archived() {
            return Err(Error::new(format!("{} is not archived", memory.id))
                .hint("`meridian-tui memory list --archived` shows what is"));
        }
        let line = tx.store.archived_line(memory)?;
        let ledger = tx.ledger(list)?;
        let text = format!("{line}{}", ledger.newline).into_bytes();
        let entry = match former.take(&memory.id) {
            Some(place) => place.with_text(text),
            None => ledger.place_at_end(&memory.id, text),
        };
        change_on_record(tx, Change::Insert { list, entry }, "")?;
    }
    Ok(pending::report(list, format!("Restored {}", name_all(&ids, "memory")), ids))
}

fn shared_title(memories: &[&Memory]) -> Option<String> {
    let title = memories.first()?.title.clone();
    if memories.iter().all(|memory| memory.title == title) { title } else { None }
}

/// What a merge says unless a person words it: each different text in turn, after its title where those differ.
pub fn merged_summary(memories: &[&Memory]) -> String {
    let has_one_title = shared_title(memories).is_some();
    let mut texts: Vec<String> = Vec::new();
    for memory in memories {
        let text = if has_one_title { memory.summary.clone() } else { memory.titled_text() };
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts.join("\n\n")
}

/// A title goes with its text. Over another text it might state the very thing that was corrected.
fn merged_title(memories: &[&Memory], summary: &str) -> Option<String> {
    let sources =
        memories.iter().filter(|memory| memory.title.is_some() && wording(&memory.summary) == wording(summary));
    match sources.max_by_key(|memory| memory.time) {
        Some(newest) => newest.title.clone(),
        None => shared_title(memories),
    }
}

pub fn merge(tx: &mut Transaction<'_>, ids: &[MemoryRef], summary: Option<&str>) -> Result<OperationReport> {
    let loaded = tx.store.load_memories();
    let memories = find_live(&loaded.memories, ids)?;
    if memories.len() < 2 {
        return Err(Error::new("a merge needs two or more different memories").hint("name the others too"));
    }
    let ids = ids_of(&memories);
    let summary = summary.map_or_else(|| merged_summary(&memories), str::to_owned);
    let new = NewMemory {
        title: merged_title(&memories, &summary),
        summary,
        tags: memories.iter().flat_map(|memory| memory.tags.clone()).collect(),
        links: memories
            .iter()
            .flat_map(|memory| memory.links.clone())
            .filter(|link| !ids.iter().any(|id| id == link.as_str()))
            .collect(),
        is_correction: memories.iter().any(|memory| memory.is_correction()),
    };
    let list = pending::destination(tx, &memories);
    let merged = append(tx, list, &new, succession(list, &memories))?;
    // A pending merge archives its parts when it is kept.
    if list == List::Memory {
        memories.iter().try_for_each(|memory| remove(tx, memory, &format!("merged into {merged}")))?;
    }
    Ok(pending::report(
        list,
        format!("Merged {} into {merged}", name_all(&ids, "memory")),
        [vec![merged], ids].concat(),
    ))
}
