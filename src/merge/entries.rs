//! The tasks and memories in a set of files, and edits to single ones.

use std::collections::{HashMap, HashSet};

use crate::merge::identity::{Identity, align};
use crate::merge::three::{Numbering, Three};
use crate::model::id;
use crate::model::plan::fingerprint;
use crate::model::task::record::KEPT_BY_MERGE;
use crate::model::text::{one_line, truncate};
use crate::store::backlog::task_edit;
use crate::store::backlog::task_edit::Checker;
use crate::store::format::json_line;
use crate::store::format::ledger::Ledger;
use crate::store::git::objects::Contents;
use crate::store::memory::memory_file;
use crate::store::names::{BACKLOG, LISTS, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, TASK_ARCHIVE};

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
    pub(super) fn suffixed_id(&self) -> String {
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
        if Kind::Task.lists().contains(&file) {
            let (ledger, checker) = task_edit::open(file, bytes, None).ok()?;
            return Some(Self { file, ledger, checker: Some(checker) });
        }
        Some(Self { file, ledger: memory_file::open(file, &bytes.to_vec().into(), None).ok()?, checker: None })
    }

    pub fn among(file: &'static str, files: &Contents) -> Option<Self> {
        Self::open(file, files.get(file).map_or(&[], Vec::as_slice))
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.ledger.entries().enumerate().filter_map(|(position, text)| self.entry(position, text)).collect()
    }

    fn entry(&self, position: usize, text: &[u8]) -> Option<Entry> {
        let fields = match &self.checker {
            Some(checker) => checker.fields(text),
            None => json_line::parse(text).ok()?,
        };
        let text = str::from_utf8(text).ok()?.to_owned();
        Some(Entry { file: self.file, position, text, identity: Identity::of(fields)? })
    }

    /// Takes out the first entry with this id, if there is one.
    pub fn remove(&mut self, id: &str) {
        let position = self.ledger.positions(id).next();
        if let Some(position) = position {
            self.ledger.remove(position, &self.ledger.leaving(position));
        }
    }

    /// Nothing if the edits have broken it.
    pub fn text(&self) -> Option<Vec<u8>> {
        if let Some(checker) = &self.checker {
            checker.verify(&self.ledger).ok()?;
        }
        Some(self.ledger.text())
    }
}

/// Every entry, and for memories every earlier version too. Nothing if a list is not understood.
pub fn entries(files: &Contents, kind: Kind) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    for file in kind.lists() {
        entries.extend(List::among(file, files)?.entries());
    }
    Some(entries)
}

/// Each task or memory once. A memory's earlier versions lend it their names, so it is known again after any edit.
pub fn subjects(files: &Contents, kind: Kind) -> Option<Vec<Entry>> {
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
pub(super) fn aligned(versions: &Three<Vec<Entry>>, numbering: Numbering) -> Vec<Three<Option<&Entry>>> {
    let identities = versions.as_ref().map(|entries| entries.iter().map(|entry| &entry.identity).collect::<Vec<_>>());
    let places = align(identities.as_ref().map(Vec::as_slice), numbering);
    let subject = |place: Three<Option<usize>>| {
        versions.as_ref().zip(place).map(|(entries, position)| position.map(|position| &entries[position]))
    };
    places.into_iter().map(subject).collect()
}

/// The ids, in lower case, that more than one of the entries have.
pub(super) fn repeated_ids(entries: &[Entry]) -> HashSet<String> {
    let mut seen = HashSet::new();
    entries.iter().map(|entry| &entry.identity.id).filter(|id| !seen.insert(*id)).cloned().collect()
}

/// Those that stand more than once in a list.
pub(super) fn shared_ids(file: &str, content: &[u8]) -> HashSet<String> {
    match list_named(file).and_then(|file| List::open(file, content)) {
        Some(list) => repeated_ids(&list.entries()),
        None => HashSet::new(),
    }
}

/// Nothing if the file is not one of the lists.
pub(super) fn list_named(file: &str) -> Option<&'static str> {
    LISTS.into_iter().find(|list| *list == file)
}
