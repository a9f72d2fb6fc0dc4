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
use crate::model::time::Time;
use crate::model::{secrets, time};
use crate::project::masking::Masked;
use crate::project::memories::import_repeats::{FORMAT_KEY, KnownTexts, Words};
use crate::project::memories::lines::{new_line, next_number, put_last};
use crate::project::report::OperationReport;
use crate::project::request::NewMemory;
use crate::store::Store;
use crate::store::local::operation::Direction;
use crate::store::local::purged_words::PurgedWords;
use crate::store::memory::import::source::{Foreign, Source};
use crate::store::memory::import::{memelord, places};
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

    /// How to bring in the stores of this project that no import takes unasked.
    pub fn advice_on_other_stores(self) -> Vec<String> {
        let mut advice = Vec::new();
        if let Some(database) = memelord::database_in(self.store.root()) {
            advice.push(memelord::advice(&database));
        }
        // That folder is one person's, and the memories will be committed.
        if let Some(folder) = places::claude_codes_folder(self.store.root()) {
            let folder = folder.to_string_lossy();
            let folder = shlex::try_quote(&folder).unwrap_or_default();
            advice.push(format!("import your Claude Code memories of this project with: meridian-tui import {folder}"));
        }
        advice
    }

    /// Takes out what was purged before, and gives a warning for each.
    pub fn leave_out_purged(self, foreign: &mut Vec<Foreign>) -> Vec<String> {
        leave_out_purged(self.store, &load_memories(self.store).memories, foreign)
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
                known.add_stored(memory);
            }
        }
        // Of two with one text, the live one is the one to keep.
        let mut positions: Vec<usize> = (0..foreign.len()).collect();
        positions.sort_by_key(|&position| foreign[position].is_archived);
        positions.retain(|&position| {
            known.add(&Words::of(stored_title(&foreign[position]).as_deref(), &foreign[position].summary))
        });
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

fn leave_out_purged(store: &Store, memories: &Memories, foreign: &mut Vec<Foreign>) -> Vec<String> {
    let purged = purged_shapes(memories);
    let words = PurgedWords::read(store);
    if purged.is_empty() && words.is_empty() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for (entry, number) in std::mem::take(foreign).into_iter().zip(1..) {
        // Notes made from one template have one shape, and those that are here already are plain repeats.
        let is_stored =
            || memories.all.iter().chain(&memories.history).any(|memory| memory.summary == entry.summary.trim());
        let by_words = || entry.title.iter().chain([&entry.summary]).find_map(|text| words.find(text));
        match purged.find(entry.title.as_deref(), &entry.summary).or_else(by_words) {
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
    let left_out = leave_out_purged(tx.store, &memories, &mut foreign);
    let import = Import::of(&foreign, &memories);
    let numbers = (next_number(tx)?..).take(import.new.len());
    let ids: Vec<MemoryId> = numbers.map(|number| tx.new_memory_id(number)).collect();
    let batch = Batch::new(&import.new, &ids);
    for (entry, id) in import.new.iter().zip(&ids) {
        batch.add(tx, entry, id)?;
    }
    let mut outdated = batch.outdated(&foreign, &memories);
    outdated.extend(retired_since(&foreign, &memories));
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

/// Earlier imports that are live here, while their source has retired them.
fn retired_since(at_source: &[Foreign], memories: &Memories) -> Vec<Proposal> {
    let titles = |are_archived: bool| -> HashSet<String> {
        at_source.iter().filter(|entry| entry.is_archived == are_archived).filter_map(stored_title).collect()
    };
    let retired = &titles(true) - &titles(false);
    let mut proposals = Vec::new();
    for old in memories.live() {
        if old.source().as_deref() == Some("import") && old.title.as_ref().is_some_and(|title| retired.contains(title))
        {
            proposals.push(Proposal::new(
                &format!("retired {}", old.id),
                format!("Archive {}: {}", old.id, old.headline()),
                "Its source has retired it since it was imported".to_owned(),
                ProposedChange::Archive(old.id.clone()),
            ));
        }
    }
    proposals
}

/// The new entries with their ids here.
struct Batch<'a> {
    entries: &'a [&'a Foreign],
    ids: &'a [MemoryId],
    /// Nothing for an id that several had, as the records of two folders may.
    by_former_id: HashMap<&'a String, Option<&'a MemoryId>>,
    /// By the former id of the one that took their place.
    replaced: HashMap<&'a String, Vec<&'a MemoryId>>,
}

impl<'a> Batch<'a> {
    fn new(entries: &'a [&'a Foreign], ids: &'a [MemoryId]) -> Self {
        let mut batch = Self { entries, ids, by_former_id: HashMap::new(), replaced: HashMap::new() };
        for (entry, id) in entries.iter().zip(ids) {
            if let Some(former) = &entry.id {
                batch.by_former_id.entry(former).and_modify(|shared| *shared = None).or_insert(Some(id));
            }
            if let Some(successor) = &entry.superseded_by {
                batch.replaced.entry(successor).or_default().push(id);
            }
        }
        batch
    }

    fn renamed(&self, link: &String) -> String {
        self.by_former_id.get(link).copied().flatten().map_or_else(|| link.clone(), |id| id.to_string())
    }

    fn add(&self, tx: &mut Transaction<'_>, entry: &Foreign, id: &MemoryId) -> Result<()> {
        let new = NewMemory {
            summary: entry.summary.clone(),
            title: stored_title(entry),
            tags: entry.tags.clone(),
            links: entry.links.iter().map(|link| self.renamed(link)).collect(),
            is_correction: entry.is_correction,
        };
        let line = new_line(tx, id, &new, self.further_keys(entry, id, tx.now)).map_err(|error| {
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

    fn further_keys(&self, entry: &Foreign, id: &MemoryId, now: Time) -> Fields {
        let mut keys = Fields::new();
        let mut set = |key: &str, value: Value| keys.insert(key.to_owned(), value);
        if let Some(added) = entry.added {
            set("timestamp", time::stamp(added).into());
        }
        set("source", "import".into());
        set(FORMAT_KEY, <&str>::from(entry.format).into());
        set("imported_at", time::stamp(now).into());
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
        if let Some(former) = &entry.id
            && self.by_former_id[former].is_some()
            && let Some(replaced) = self.replaced.get(former)
        {
            set("supersedes", replaced.iter().map(|old| old.as_str()).collect());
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
