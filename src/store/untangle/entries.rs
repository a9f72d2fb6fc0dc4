//! The tasks and memories in a set of files, and edits to single ones.

use super::super::{
    BACKLOG, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, TASK_ARCHIVE,
    git::{Files, Numbers},
    json_line,
    ledger::Ledger,
    memory_file,
    merge::identity::Identity,
    task_edit::{self, Checker},
};
use crate::model::id;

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

    /// Those in which an id stands at most once.
    pub fn current_lists(self) -> &'static [&'static str] {
        &self.lists()[..2]
    }

    pub fn next_id(self, taken: &mut Numbers) -> String {
        let (number, name): (_, fn(u64) -> String) = match self {
            Self::Task => (&mut taken.task, id::task),
            Self::Memory => (&mut taken.memory, id::memory),
        };
        *number += 1;
        name(*number)
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub file: &'static str,
    pub position: usize,
    pub text: String,
    pub identity: Identity,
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

    /// Nothing if the edits have broken it.
    pub fn text(&self) -> Option<Vec<u8>> {
        self.checker.iter().all(|checker| checker.verify(&self.ledger).is_ok()).then(|| self.ledger.text())
    }
}

/// Every entry, and for memories every earlier version too.
pub fn entries(files: &Files, kind: Kind) -> Option<Vec<Entry>> {
    let lists = kind.lists().iter().map(|file| Some(List::among(file, files)?.entries()));
    Some(lists.collect::<Option<Vec<_>>>()?.concat())
}

/// Each task or memory once. A memory's earlier versions lend it their names, so it is known again after any edit.
pub fn subjects(files: &Files, kind: Kind) -> Option<Vec<Entry>> {
    let (records, mut subjects): (Vec<Entry>, Vec<Entry>) =
        entries(files, kind)?.into_iter().partition(|entry| entry.file == MEMORY_ARCHIVE);
    let mut by_id: std::collections::HashMap<String, Vec<usize>> = Default::default();
    subjects
        .iter()
        .enumerate()
        .for_each(|(position, own)| by_id.entry(own.identity.id.clone()).or_default().push(position));
    for record in records.into_iter().rev() {
        match by_id.entry(record.identity.id.clone()).or_insert_with(|| vec![subjects.len()])[..] {
            [only] if only < subjects.len() => subjects[only].identity.names.extend(record.identity.names),
            [_] => subjects.push(record),
            _ => {}
        }
    }
    Some(subjects)
}

/// The current entries that share an id, in groups.
pub fn twins(entries: &[Entry]) -> Vec<Vec<&Entry>> {
    let mut current: Vec<&Entry> = entries.iter().filter(|entry| entry.file != MEMORY_ARCHIVE).collect();
    current.sort_by_key(|entry| &entry.identity.id);
    let groups = current.chunk_by(|left, right| left.identity.id == right.identity.id);
    groups.filter(|group| group.len() > 1).map(<[&Entry]>::to_vec).collect()
}

pub fn identities(entries: &[Entry]) -> Vec<&Identity> {
    entries.iter().map(|entry| &entry.identity).collect()
}
