//! Taking other tools' memories in, as one step.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::error::{Error, Result};
use crate::model::id::MemoryId;
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::memory::{Memories, Memory, RecordKind, wording};
use crate::model::text::{MAX_LINE_CHARS, accept_line, count, one_line, truncate};
use crate::model::{secrets, time};
use crate::project::memories::{new_line, next_number, put_last};
use crate::project::{Masked, NewMemory, OperationReport, Project};
use crate::store::MEMORY_ARCHIVE;
use crate::store::local::journal::Direction;
use crate::store::memory::import::Foreign;
use crate::store::memory::memory_file;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::List;

/// What an import comes to.
pub struct Import<'a> {
    pub new: Vec<&'a Foreign>,
    pub repeats: usize,
}

impl<'a> Import<'a> {
    /// One that was edited or archived since an earlier import stays as it is. One that an undo took away comes again.
    fn of(foreign: &'a [Foreign], memories: &Memories) -> Self {
        let was_undone = |id: &str| {
            memories.find(id).ok().and_then(|memory| memory.archive_record()?.reason.as_deref())
                == Some(Direction::Undo.verb())
        };
        let stored = memories.all.iter().chain(&memories.history).filter(|memory| !was_undone(&memory.id));
        let mut known: HashSet<(String, String)> =
            stored.map(|own| identity(own.title.as_deref(), &own.summary)).collect();
        let mut by_text: HashSet<String> = known.iter().map(|(_, text)| text.clone()).collect();
        // The same text under another title, such as "Read-only.", is about something else.
        let mut is_new = |own: &&Foreign| {
            let title = own.title.as_deref().map(|title| truncate(&one_line(title), MAX_LINE_CHARS).into_owned());
            let (title, text) = identity(title.as_deref(), &own.summary);
            let is_new_text = by_text.insert(text.clone()) || !title.is_empty();
            known.insert((title, text)) && is_new_text
        };
        // Of two with one text, the live one is the one to keep.
        let (archived, live): (Vec<_>, Vec<_>) = foreign.iter().enumerate().partition(|(_, own)| own.is_archived);
        let mut new: Vec<(usize, &Foreign)> = live.into_iter().chain(archived).filter(|(_, own)| is_new(own)).collect();
        new.sort_by_key(|(place, own)| (own.added, *place));
        Self { repeats: foreign.len() - new.len(), new: new.into_iter().map(|(_, own)| own).collect() }
    }

    /// Of what was masked in `offered`, the part that is in the new memories.
    pub fn masked_in_new(&self, offered: &[Foreign], mut masked: Vec<Masked>) -> Vec<Masked> {
        let mut unseen: HashSet<_> = self.new.iter().map(|entry| (&entry.title, &entry.summary)).collect();
        let is_new: Vec<bool> = offered.iter().map(|entry| unseen.remove(&(&entry.title, &entry.summary))).collect();
        masked.retain(|secret| secret.entry.is_some_and(|position| is_new[position]));
        masked
    }

    pub fn describe(&self, verb: &str) -> String {
        let archived = self.new.iter().filter(|own| own.is_archived).count();
        let archived = if archived > 0 { format!(", {archived} of them into the archive") } else { String::new() };
        let repeats = if self.repeats > 0 { format!("; {} here already", self.repeats) } else { String::new() };
        format!("{verb} {}{archived}{repeats}", count(self.new.len(), "memory"))
    }
}

fn identity(title: Option<&str>, summary: &str) -> (String, String) {
    // Masked, because either side may have had its secrets kept.
    let title = secrets::mask(title.unwrap_or_default());
    let summary = secrets::replace(summary, &secrets::find_under(&title, summary), secrets::MASK);
    (wording(&title), wording(&summary))
}

impl Project {
    pub fn preview_import<'a>(&self, foreign: &'a [Foreign]) -> Import<'a> {
        Import::of(foreign, &self.store.load_memories().memories)
    }
}

pub fn import(tx: &mut Transaction<'_>, foreign: &[Foreign]) -> Result<OperationReport> {
    let memories = tx.store.load_memories().memories;
    let import = Import::of(foreign, &memories);
    let numbers = (next_number(tx)?..).take(import.new.len());
    let ids: Vec<MemoryId> = numbers.map(|number| tx.new_memory_id(number)).collect();
    let renamed: HashMap<&String, &MemoryId> =
        import.new.iter().zip(&ids).filter_map(|(own, id)| Some((own.id.as_ref()?, id))).collect();
    let rename = |link: &String| renamed.get(link).map_or_else(|| link.clone(), |id| id.to_string());
    for (own, id) in import.new.iter().zip(&ids) {
        let replaced = import.new.iter().filter(|old| old.superseded_by.is_some() && old.superseded_by == own.id);
        let supersedes: Vec<String> = replaced.filter_map(|old| old.id.as_ref().map(rename)).collect();
        let more: [(&str, Option<Value>); 7] = [
            ("timestamp", own.added.map(|time| time::stamp(time).into())),
            ("source", Some("import".into())),
            (
                "imported_id",
                own.id
                    .as_ref()
                    .filter(|former| *former != id.as_str() && former.parse::<u64>().is_err())
                    .map(|former| former.as_str().into()),
            ),
            ("updated_at", own.updated.map(|time| time::stamp(time).into())),
            ("pinned", own.is_pinned.then_some(true.into())),
            ("weight", own.weight.map(Value::from)),
            ("supersedes", (!supersedes.is_empty()).then(|| supersedes.into())),
        ];
        let new = NewMemory {
            summary: own.summary.clone(),
            title: own.title.as_deref().map(|title| truncate(&one_line(title), MAX_LINE_CHARS).into_owned()),
            tags: own.tags.clone(),
            links: own.links.iter().map(rename).collect(),
            is_correction: own.is_correction,
        };
        let more = more.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        let line = new_line(tx, id, &new, more).map_err(|error| {
            let name = own.title.as_deref().or(own.id.as_deref()).unwrap_or(&own.summary);
            Error {
                cause: format!(
                    "nothing was imported, because in \"{}\" {}",
                    truncate(&one_line(name), 60),
                    error.cause
                ),
                ..error
            }
        })?;
        if !own.is_archived {
            put_last(tx, List::Memory, id, &line)?;
            continue;
        }
        let reason =
            own.reason.clone().or(own.superseded_by.as_ref().map(|new| format!("replaced by {}", rename(new))));
        let reason = reason.map(|reason| accept_line("reason", &reason)).transpose()?.unwrap_or_default();
        let at = own.archived_at.unwrap_or(tx.now);
        tx.record(MEMORY_ARCHIVE, memory_file::as_record(&line, at, "import", &reason, RecordKind::Archived));
    }
    let outdated = outdated(foreign, &memories, import.new.iter().copied().zip(&ids));
    let warnings = (!outdated.is_empty())
        .then(|| format!("the inbox asks about {} that this may replace", count(outdated.len(), "earlier import")));
    tx.proposals.extend(outdated);
    Ok(OperationReport {
        changed: !ids.is_empty(),
        warnings: warnings.into_iter().collect(),
        ..OperationReport::new(import.describe("Imported"), ids)
    })
}

/// Earlier imports whose text has left the source, while their title has come in with another.
fn outdated<'a>(
    foreign: &[Foreign],
    memories: &Memories,
    new: impl Iterator<Item = (&'a Foreign, &'a MemoryId)>,
) -> Vec<Proposal> {
    let at_source: HashSet<String> = foreign.iter().map(|note| wording(&secrets::mask(&note.summary))).collect();
    let earlier = memories.live().filter(|old| {
        old.source().as_deref() == Some("import") && !at_source.contains(&wording(&secrets::mask(&old.summary)))
    });
    let by_title: HashMap<&String, &Memory> = earlier.filter_map(|old| Some((old.title.as_ref()?, old))).collect();
    let propose = |(own, id): (&Foreign, &MemoryId)| {
        let old = by_title.get(own.title.as_ref()?).filter(|_| !own.is_archived)?;
        let (title, reason) =
            (format!("Merge {} and {id}: {}", old.id, old.headline()), "It was imported again with another text");
        Some(Proposal::new(
            &format!("twins {} {id}", old.id),
            title,
            reason.to_owned(),
            ProposedChange::Merge([old.id.clone(), id.clone()]),
        ))
    };
    new.filter_map(propose).collect()
}
