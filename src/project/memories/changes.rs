//! Adding, archiving, restoring and merging memories.

use crate::error::{Error, Result};
use crate::model::fields::Fields;
use crate::model::id::MemoryRef;
use crate::model::memory::{Memory, wording};
use crate::model::text;
use crate::model::text::MAX_TEXT_CHARS;
use crate::project::former_places::FormerPlaces;
use crate::project::memories::code::recording;
use crate::project::memories::lines::{append, change_on_record, find_all, find_live, ids_of, remove, succession};
use crate::project::memories::links::{stored_link, with_whole_ids};
use crate::project::memories::pending::Retirement;
use crate::project::memories::{pending, similar_memories};
use crate::project::report::{OperationReport, name_all};
use crate::project::request::NewMemory;
use crate::store::memory::memory_file::{archived_line, load_memories};
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

pub fn add(tx: &mut Transaction<'_>, new: &NewMemory) -> Result<OperationReport> {
    let new = NewMemory { links: with_whole_ids(tx, &new.links, &[])?, ..new.clone() };
    let memories = load_memories(tx.store).memories;
    let as_stored = NewMemory {
        summary: text::accept("summary", &new.summary, MAX_TEXT_CHARS)?,
        links: new.links.iter().map(|link| stored_link(tx.store, tx.store.root(), link)).collect(),
        ..new.clone()
    };
    if let Some(known) = similar_memories::repeated(&memories, &as_stored) {
        let report = OperationReport::new(format!("That is saved already, as {}", known.id), vec![known.id.clone()]);
        return Ok(OperationReport { is_pending: known.is_pending(), ..report });
    }
    let list = pending::destination(tx, &[]);
    let id = append(tx, list, &new, Fields::new())?;
    let mut report = pending::report(list, format!("Added {id}"), vec![id]);
    report.warn_of_links(recording::warnings(tx.store, &as_stored.links));
    if let Some(similar) = similar_memories::similar(&memories, &as_stored.summary) {
        report.warnings.push(format!("it is much like {}", similar.id));
        report.similar = Some(similar.id.clone());
    }
    Ok(report)
}

pub fn archive(tx: &mut Transaction<'_>, ids: &[MemoryRef], reason: Option<&str>) -> Result<OperationReport> {
    let loaded = load_memories(tx.store);
    let memories = find_live(&loaded.memories, ids)?;
    let reason = match reason {
        Some(reason) if !reason.trim().is_empty() => text::accept_line("reason", reason)?,
        _ => String::new(),
    };
    let mut archived = Vec::new();
    let mut asked = Vec::new();
    for memory in &memories {
        match pending::retire(tx, memory, &reason)? {
            Retirement::Archived => archived.push(memory.id.clone()),
            Retirement::Asked => asked.push(memory.id.clone()),
        }
    }
    let mut parts = Vec::new();
    if !archived.is_empty() {
        parts.push(format!("Archived {}", name_all(&archived, "memory")));
    }
    if !asked.is_empty() {
        parts.push(format!("Asked the user to archive {}", name_all(&asked, "memory")));
    }
    Ok(OperationReport { is_pending: archived.is_empty(), ..OperationReport::new(parts.join(". "), ids_of(&memories)) })
}

pub fn restore(tx: &mut Transaction<'_>, ids: &[MemoryRef]) -> Result<OperationReport> {
    let loaded = load_memories(tx.store);
    let mut memories = find_all(&loaded.memories, ids)?;
    let ids = ids_of(&memories);
    let list = pending::destination_of_restored(tx, &loaded.memories, &memories);
    let mut former = FormerPlaces::read(tx.store, list)?;
    memories.sort_by_key(|memory| former.recency(&memory.id));
    for memory in memories {
        if !memory.is_archived() {
            return Err(Error::new(format!("{} is not archived", memory.id))
                .hint("`meridian-tui memory list --archived` shows what is"));
        }
        let line = archived_line(tx.store, memory)?;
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
    let loaded = load_memories(tx.store);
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
        for memory in &memories {
            remove(tx, memory, &format!("merged into {merged}"))?;
        }
    }
    Ok(pending::report(
        list,
        format!("Merged {} into {merged}", name_all(&ids, "memory")),
        [vec![merged], ids].concat(),
    ))
}
