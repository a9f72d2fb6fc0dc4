//! Taking other tools' memories in, as one step.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::Result;
use crate::model::fields::Fields;
use crate::model::id::MemoryId;
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::memory::{Memories, Memory, RecordKind, wording};
use crate::model::text::{MAX_LINE_CHARS, accept_line, count, one_line, truncate};
use crate::model::{secrets, time};
use crate::project::masking::Masked;
use crate::project::memories::lines::{new_line, next_number, put_last};
use crate::project::report::OperationReport;
use crate::project::request::NewMemory;
use crate::store::Store;
use crate::store::local::operation::Direction;
use crate::store::memory::import::source::{Foreign, Source};
use crate::store::memory::memory_file::load_memories;
use crate::store::memory::purge::shape::purged_shapes;
use crate::store::memory::{import, memory_file};
use crate::store::names::MEMORY_ARCHIVE;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::List;

/// What there is to import into a project, and what an import would come to.
#[derive(Clone, Copy)]
pub struct Imports<'a> {
    store: &'a Store,
}

impl<'a> Imports<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// Other tools' stores that lie in their usual places.
    pub fn usual_sources(self) -> Vec<PathBuf> {
        import::usual_sources(self.store)
    }

    /// One of [`Self::usual_sources`].
    pub fn read_found(self, path: &Path) -> Result<Source> {
        import::read_found_source(self.store, path)
    }

    /// Takes out what was purged before, and gives a warning for each.
    pub fn leave_out_purged(self, foreign: &mut Vec<Foreign>) -> Vec<String> {
        leave_out_purged(&load_memories(self.store).memories, foreign)
    }

    pub fn preview(self, foreign: &[Foreign]) -> Import<'_> {
        Import::of(foreign, &load_memories(self.store).memories)
    }
}

/// What an import comes to.
pub struct Import<'a> {
    /// Oldest first.
    pub new: Vec<&'a Foreign>,
    pub repeats: usize,
}

impl<'a> Import<'a> {
    /// One that was edited or archived since an earlier import stays as it is. One that an undo took away comes again.
    fn of(foreign: &'a [Foreign], memories: &Memories) -> Self {
        let mut known = KnownTexts::default();
        for memory in memories.all.iter().chain(&memories.history) {
            if !was_undone(memories, &memory.id) {
                known.add(memory.title.as_deref(), &memory.summary);
            }
        }
        // Of two with one text, the live one is the one to keep.
        let mut positions: Vec<usize> = (0..foreign.len()).collect();
        positions.sort_by_key(|&position| foreign[position].is_archived);
        positions
            .retain(|&position| known.add(stored_title(&foreign[position]).as_deref(), &foreign[position].summary));
        positions.sort_by_key(|&position| (foreign[position].added, position));
        let new: Vec<&Foreign> = positions.into_iter().map(|position| &foreign[position]).collect();
        Self { repeats: foreign.len() - new.len(), new }
    }

    /// Of what was masked in `offered`, the part that is in the new memories.
    pub fn masked_in_new(&self, offered: &[Foreign], mut masked: Vec<Masked>) -> Vec<Masked> {
        let mut unseen: HashSet<_> = self.new.iter().map(|entry| (&entry.title, &entry.summary)).collect();
        let is_new: Vec<bool> = offered.iter().map(|entry| unseen.remove(&(&entry.title, &entry.summary))).collect();
        masked.retain(|secret| secret.entry.is_some_and(|position| is_new[position]));
        masked
    }

    pub fn describe(&self, verb: &str) -> String {
        let mut text = format!("{verb} {}", count(self.new.len(), "memory"));
        let archived = self.new.iter().filter(|entry| entry.is_archived).count();
        if archived > 0 {
            text.push_str(&format!(", {archived} of them into the archive"));
        }
        if self.repeats > 0 {
            text.push_str(&format!("; {} here already", self.repeats));
        }
        text
    }
}

fn was_undone(memories: &Memories, id: &MemoryId) -> bool {
    let record = memories.find(id).ok().and_then(|memory| memory.archive_record());
    record.is_some_and(|record| record.reason.as_deref() == Some(Direction::Undo.verb()))
}

fn stored_title(entry: &Foreign) -> Option<String> {
    Some(truncate(&one_line(entry.title.as_deref()?), MAX_LINE_CHARS).into_owned())
}

/// The titles that each text is known under. Both are masked, because either side may have had its secrets kept.
#[derive(Default)]
struct KnownTexts(HashMap<String, HashSet<String>>);

impl KnownTexts {
    /// Says whether it is new. The same text under another title, such as "Read-only.", is about something else.
    fn add(&mut self, title: Option<&str>, summary: &str) -> bool {
        let title = secrets::mask(title.unwrap_or_default());
        let summary = secrets::replace(summary, &secrets::find_under(&title, summary), secrets::MASK);
        let title = wording(&title);
        let titles = self.0.entry(wording(&summary)).or_default();
        let is_told_apart = titles.is_empty() || !title.is_empty();
        titles.insert(title) && is_told_apart
    }
}

fn leave_out_purged(memories: &Memories, foreign: &mut Vec<Foreign>) -> Vec<String> {
    let purged = purged_shapes(memories);
    if purged.is_empty() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for (entry, number) in std::mem::take(foreign).into_iter().zip(1..) {
        // Notes made from one template have one shape, and those that are here already are plain repeats.
        let is_stored =
            || memories.all.iter().chain(&memories.history).any(|memory| memory.summary == entry.summary.trim());
        match purged.find(entry.title.as_deref(), &entry.summary) {
            Some(id) if !is_stored() => {
                let advice = "if it is not, add it with `meridian-tui memory add`";
                warnings.push(format!("entry {number} was left out, because it seems to be the purged {id}; {advice}"));
            }
            _ => foreign.push(entry),
        }
    }
    warnings
}

pub fn import(tx: &mut Transaction<'_>, offered: &[Foreign]) -> Result<OperationReport> {
    let memories = load_memories(tx.store).memories;
    let mut foreign = offered.to_vec();
    let left_out = leave_out_purged(&memories, &mut foreign);
    let import = Import::of(&foreign, &memories);
    let numbers = (next_number(tx)?..).take(import.new.len());
    let ids: Vec<MemoryId> = numbers.map(|number| tx.new_memory_id(number)).collect();
    let batch = Batch::new(&import.new, &ids);
    for (entry, id) in import.new.iter().zip(&ids) {
        batch.add(tx, entry, id)?;
    }
    let outdated = batch.outdated(&foreign, &memories);
    let mut report = OperationReport::new(import.describe("Imported"), ids.clone());
    report.changed = !ids.is_empty();
    if !outdated.is_empty() {
        let number = count(outdated.len(), "earlier import");
        report.warnings.push(format!("the inbox asks about {number} that this may replace"));
    }
    report.warnings.extend(left_out);
    tx.proposals.extend(outdated);
    Ok(report)
}

/// The new entries with their ids here.
struct Batch<'a> {
    entries: &'a [&'a Foreign],
    ids: &'a [MemoryId],
    by_former_id: HashMap<&'a String, &'a MemoryId>,
}

impl<'a> Batch<'a> {
    fn new(entries: &'a [&'a Foreign], ids: &'a [MemoryId]) -> Self {
        let by_former_id = entries.iter().zip(ids).filter_map(|(entry, id)| Some((entry.id.as_ref()?, id))).collect();
        Self { entries, ids, by_former_id }
    }

    fn renamed(&self, link: &String) -> String {
        self.by_former_id.get(link).map_or_else(|| link.clone(), |id| id.to_string())
    }

    fn add(&self, tx: &mut Transaction<'_>, entry: &Foreign, id: &MemoryId) -> Result<()> {
        let new = NewMemory {
            summary: entry.summary.clone(),
            title: stored_title(entry),
            tags: entry.tags.clone(),
            links: entry.links.iter().map(|link| self.renamed(link)).collect(),
            is_correction: entry.is_correction,
        };
        let line = new_line(tx, id, &new, self.further_keys(entry, id)).map_err(|error| {
            let name = one_line(entry.title.as_deref().or(entry.id.as_deref()).unwrap_or(&entry.summary));
            error.introduced_by(&format!("nothing was imported, because in \"{}\"", truncate(&name, 60)))
        })?;
        if !entry.is_archived {
            return put_last(tx, List::Memory, id, &line);
        }
        let reason = match (&entry.reason, &entry.superseded_by) {
            (Some(reason), _) => accept_line("reason", reason)?,
            (None, Some(successor)) => accept_line("reason", &format!("replaced by {}", self.renamed(successor)))?,
            (None, None) => String::new(),
        };
        let at = entry.archived_at.unwrap_or(tx.now);
        tx.record(MEMORY_ARCHIVE, memory_file::as_record(&line, at, "import", &reason, RecordKind::Archived));
        Ok(())
    }

    fn further_keys(&self, entry: &Foreign, id: &MemoryId) -> Fields {
        let mut keys = Fields::new();
        let mut set = |key: &str, value: Value| keys.insert(key.to_owned(), value);
        if let Some(added) = entry.added {
            set("timestamp", time::stamp(added).into());
        }
        set("source", "import".into());
        // A row's number is no id.
        if let Some(former) = &entry.id
            && former != id.as_str()
            && former.parse::<u64>().is_err()
        {
            set("imported_id", former.as_str().into());
        }
        if let Some(updated) = entry.updated {
            set("updated_at", time::stamp(updated).into());
        }
        if entry.is_pinned {
            set("pinned", true.into());
        }
        if let Some(weight) = entry.weight {
            set("weight", weight.into());
        }
        let replaced = self.entries.iter().filter(|old| old.superseded_by.is_some() && old.superseded_by == entry.id);
        let supersedes: Vec<String> = replaced.filter_map(|old| old.id.as_ref()).map(|old| self.renamed(old)).collect();
        if !supersedes.is_empty() {
            set("supersedes", supersedes.into());
        }
        keys
    }

    /// Earlier imports whose text has left the source, while their title has come in with another.
    fn outdated(&self, at_source: &[Foreign], memories: &Memories) -> Vec<Proposal> {
        let texts: HashSet<String> = at_source.iter().map(|entry| wording(&secrets::mask(&entry.summary))).collect();
        let mut by_title: HashMap<&String, &Memory> = HashMap::new();
        for old in memories.live() {
            if let Some(title) = &old.title
                && old.source().as_deref() == Some("import")
                && !texts.contains(&wording(&secrets::mask(&old.summary)))
            {
                by_title.insert(title, old);
            }
        }
        let mut proposals = Vec::new();
        for (entry, id) in self.entries.iter().zip(self.ids) {
            if !entry.is_archived
                && let Some(old) = entry.title.as_ref().and_then(|title| by_title.get(title))
            {
                proposals.push(Proposal::new(
                    &format!("twins {} {id}", old.id),
                    format!("Merge {} and {id}: {}", old.id, old.headline()),
                    "It was imported again with another text".to_owned(),
                    ProposedChange::Merge([old.id.clone(), id.clone()]),
                ));
            }
        }
        proposals
    }
}
