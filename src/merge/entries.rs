//! The tasks and memories in a set of files, and edits to single ones.

use std::collections::{HashMap, HashSet};

use crate::merge::identity::{Identity, align};
use crate::merge::{KEPT_BY_MERGE, Three};
use crate::model::id;
use crate::model::plan::fingerprint;
use crate::model::text::{one_line, truncate};
use crate::store::backlog::task_edit;
use crate::store::backlog::task_edit::Checker;
use crate::store::format::json_line;
use crate::store::format::ledger::Ledger;
use crate::store::git::Files;
use crate::store::memory::memory_file;
use crate::store::{BACKLOG, LISTS, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, TASK_ARCHIVE};

const NAME_COLUMNS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Task,
    Memory,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Task, Self::Memory];

    pub fn lists(self) -> &'static [&'static str] {
        match self {
            Self::Task => &[BACKLOG, TASK_ARCHIVE],
            Self::Memory => &[MEMORY, MEMORY_PENDING, MEMORY_ARCHIVE],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub file: &'static str,
    pub position: usize,
    pub text: String,
    pub identity: Identity,
}

impl Entry {
    /// Its title or how it starts, in quotes.
    pub fn quoted(&self) -> String {
        let name = if self.identity.name().is_empty() { self.identity.label() } else { one_line(self.identity.name()) };
        format!("\"{}\"", truncate(&name, NAME_COLUMNS))
    }

    /// Its id with a suffix. The same entry always gets the same, so a repair after an undo agrees with the first.
    pub fn suffixed_id(&self) -> String {
        let seed = u64::from_str_radix(&fingerprint(self.text.as_bytes())[..16], 16).expect("it is hexadecimal");
        id::with_seeded_suffix(&self.identity.label(), seed)
    }
}

/// A list that is open for editing. Only YAML has a checker.
pub struct List {
    pub file: &'static str,
    pub ledger: Ledger,
    pub checker: Option<Checker>,
}

impl List {
    /// Nothing if it is not fully understood.
    pub fn open(file: &'static str, bytes: &[u8]) -> Option<Self> {
        let (ledger, checker) = match Kind::Task.lists().contains(&file) {
            true => task_edit::open(file, bytes, None).map(|(ledger, checker)| (ledger, Some(checker))).ok()?,
            false => (memory_file::open(file, bytes).ok()?, None),
        };
        Some(Self { file, ledger, checker })
    }

    pub fn among(file: &'static str, files: &Files) -> Option<Self> {
        Self::open(file, files.get(file).map_or(&[], Vec::as_slice))
    }

    pub fn entries(&self) -> Vec<Entry> {
        let entry = |(position, text): (usize, &[u8])| {
            let fields = self
                .checker
                .as_ref()
                .map_or_else(|| json_line::parse(text).ok(), |checker| Some(checker.fields(text)))?;
            Some(Entry {
                file: self.file,
                position,
                text: str::from_utf8(text).ok()?.to_owned(),
                identity: Identity::of(fields)?,
            })
        };
        self.ledger.entries().enumerate().filter_map(entry).collect()
    }

    /// Takes out the first entry with this id, if there is one.
    pub fn remove(&mut self, id: &str) {
        let position = self.ledger.positions(id).next();
        if let Some(position) = position {
            self.ledger.remove(position, &self.ledger.leaving(position, false));
        }
    }

    /// Nothing if the edits have broken it.
    pub fn text(&self) -> Option<Vec<u8>> {
        self.checker.iter().all(|checker| checker.verify(&self.ledger).is_ok()).then(|| self.ledger.text())
    }
}

/// Every entry, and for memories every earlier version too. Nothing if a list is not understood.
pub fn entries(files: &Files, kind: Kind) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    for file in kind.lists() {
        entries.extend(List::among(file, files)?.entries());
    }
    Some(entries)
}

/// Each task or memory once. A memory's earlier versions lend it their names, so it is known again after any edit.
pub fn subjects(files: &Files, kind: Kind) -> Option<Vec<Entry>> {
    let (records, mut subjects): (Vec<Entry>, Vec<Entry>) =
        entries(files, kind)?.into_iter().partition(|entry| entry.file == MEMORY_ARCHIVE);
    let is_kept = |entry: &&Entry| entry.file == BACKLOG && entry.identity.fields.contains_key(KEPT_BY_MERGE);
    let kept: HashSet<String> = subjects.iter().filter(is_kept).map(|entry| entry.identity.id.clone()).collect();
    subjects.retain(|entry| entry.file != TASK_ARCHIVE || !kept.contains(&entry.identity.id));
    let mut positions: HashMap<String, usize> =
        subjects.iter().enumerate().map(|(position, entry)| (entry.identity.id.clone(), position)).collect();
    for record in records.into_iter().rev() {
        match positions.get(&record.identity.id) {
            Some(&position) => subjects[position].identity.names.extend(record.identity.names),
            None => {
                positions.insert(record.identity.id.clone(), subjects.len());
                subjects.push(record);
            }
        }
    }
    Some(subjects)
}

/// Each task or memory once, as each version has it.
pub fn aligned(versions: &Three<Vec<Entry>>, numbers_can_collide: bool) -> Vec<Three<Option<&Entry>>> {
    let identities = versions.as_ref().map(|entries| entries.iter().map(|entry| &entry.identity).collect::<Vec<_>>());
    let places = align(identities.as_ref().map(Vec::as_slice), numbers_can_collide);
    let subject = |place: Three<Option<usize>>| {
        versions.as_ref().zip(place).map(|(entries, position)| position.map(|position| &entries[position]))
    };
    places.into_iter().map(subject).collect()
}

/// The ids, in lower case, that more than one of the entries have.
pub fn repeated_ids(entries: &[Entry]) -> HashSet<String> {
    let mut seen = HashSet::new();
    entries.iter().map(|entry| &entry.identity.id).filter(|id| !seen.insert(*id)).cloned().collect()
}

/// Those that stand more than once in a list.
pub fn shared_ids(file: &str, content: &[u8]) -> HashSet<String> {
    let list = LISTS.into_iter().find(|list| *list == file).and_then(|file| List::open(file, content));
    repeated_ids(&list.map(|list| list.entries()).unwrap_or_default())
}
