//! One operation's changes, gathered in memory under the lock and then written together.

mod apply;
pub mod change;
mod commit;
mod writes;

use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use crate::error::{Error, NextStep, Remedy, Result};
use crate::model::activity::audit::Actor;
use crate::model::id;
use crate::model::id::{MemoryId, TaskId};
use crate::model::memory::proposal::Proposal;
use crate::model::time::Time;
use crate::store::backlog::task_edit;
use crate::store::backlog::task_edit::Checker;
use crate::store::backlog::tasks::LoadedTasks;
use crate::store::format::ledger::Ledger;
use crate::store::git::Numbers;
use crate::store::memory::memory_file;
use crate::store::transaction::change::{Change, List};
use crate::store::{FOLDER, Store};

pub struct Transaction<'a> {
    pub store: &'a Store,
    pub actor: &'a Actor,
    pub now: Time,
    /// As they were really made, so that their inverses take the operation back.
    pub changes: Vec<Change>,
    files: HashMap<String, Staged>,
    lists: HashMap<List, OpenList>,
    /// Files in the order of their first change. Operations add before they remove, so a crash leaves a duplicate.
    order: Vec<String>,
    /// Lines for append-only logs. They are written before anything else.
    records: Vec<(String, String)>,
    moves: Vec<(String, String)>,
    /// For the inbox. They may name new ids, so they are written only once those are.
    pub proposals: Vec<Proposal>,
    /// How many of `changes` and of `order` are on disk.
    committed: (usize, usize),
    /// With the repository's lock, which is held from choosing an id until it is written.
    numbers_elsewhere: Option<(Numbers, Option<File>)>,
    has_remote: Option<bool>,
    /// The highest among the new ids.
    given: Numbers,
    _lock: File,
}

struct Staged {
    original: Option<Vec<u8>>,
    content: Option<Vec<u8>>,
}

pub struct OpenList {
    pub ledger: Ledger,
    checker: Option<Checker>,
    exists: bool,
}

impl<'a> Transaction<'a> {
    pub fn begin(store: &'a Store, actor: &'a Actor, now: impl FnOnce() -> Time) -> Result<Self> {
        if let Some(gone) = store.absence() {
            return Err(Error::new(format!("cannot change {FOLDER}: {}", gone.message)).hint(gone.hint));
        }
        Ok(Self {
            _lock: store.lock()?,
            now: now(),
            store,
            actor,
            changes: Vec::new(),
            files: HashMap::new(),
            lists: HashMap::new(),
            order: Vec::new(),
            records: Vec::new(),
            moves: Vec::new(),
            proposals: Vec::new(),
            committed: (0, 0),
            numbers_elsewhere: None,
            has_remote: None,
            given: Numbers::default(),
        })
    }

    fn staged(&mut self, file: &str) -> Result<&mut Staged> {
        use std::collections::hash_map::Entry;
        Ok(match self.files.entry(file.to_owned()) {
            Entry::Occupied(staged) => staged.into_mut(),
            Entry::Vacant(slot) => {
                let original = self.store.read(file)?;
                slot.insert(Staged { content: original.clone(), original })
            }
        })
    }

    /// The file as this transaction will leave it.
    pub fn read(&mut self, file: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.staged(file)?.content.clone())
    }

    /// Replaces or, with nothing, removes a whole file. See [`Change::File`] for `merge`.
    pub fn write(&mut self, file: &str, content: Option<Vec<u8>>, merge: bool) -> Result<()> {
        let before = self.read(file)?;
        if before == content {
            return Ok(());
        }
        self.apply(Change::File {
            file: file.to_owned(),
            before: before.map(Into::into),
            after: content.map(Into::into),
            merge,
        })
    }

    /// A line for an append-only log. Undo does not take it back.
    pub fn record(&mut self, file: &str, line: String) {
        self.records.push((file.to_owned(), line));
    }

    fn open(&mut self, list: List) -> Result<&mut OpenList> {
        if !self.lists.contains_key(&list) {
            let content = self.read(list.file())?;
            let bytes = content.as_deref().unwrap_or_default();
            let (ledger, checker) = match list {
                List::Memory | List::PendingMemory => (memory_file::open(list.file(), bytes)?, None),
                _ => task_edit::open(list.file(), bytes, Some(self.store))
                    .map(|(ledger, checker)| (ledger, Some(checker)))?,
            };
            // The file of pending memories goes with the last of them.
            let exists = content.is_some() && list != List::PendingMemory;
            self.lists.insert(list, OpenList { ledger, checker, exists });
        }
        Ok(self.lists.get_mut(&list).expect("it was just opened"))
    }

    pub fn ledger(&mut self, list: List) -> Result<&Ledger> {
        Ok(&self.open(list)?.ledger)
    }

    pub fn checker(&mut self, list: List) -> Result<&mut Checker> {
        Ok(self.open(list)?.checker.as_mut().expect("only the task lists are YAML"))
    }

    /// Where an entry stands. One that was only salvaged from damaged text has no place.
    pub fn position(&mut self, list: List, id: &str) -> Result<usize> {
        self.ledger(list)?.positions(id).next().ok_or_else(|| {
            Error::new(format!("the entry of {id} in {} is damaged", list.file())).hint(Remedy::with_step(
                "",
                NextStep::Repair,
                " repairs what it can",
            ))
        })
    }

    /// Gets an empty or missing list ready for its first entry.
    pub fn prepare_for_entry(&mut self, list: List) -> Result<()> {
        if list == List::PendingMemory {
            return Ok(());
        }
        let open = self.open(list)?;
        let head = open.checker.as_ref().map_or(&open.ledger.head, |checker| &checker.opened_head);
        if !open.ledger.is_empty() || (open.exists && *head == open.ledger.head) {
            return Ok(());
        }
        let before = open.exists.then(|| open.ledger.head.clone().into());
        let change = Change::Head { list, before, after: Some(head.clone().into()) };
        self.apply(change)
    }

    /// The tasks as this transaction will leave them. Their plans are not to be relied on.
    pub fn tasks(&self) -> Arc<LoadedTasks> {
        self.store.tasks_in(|file| {
            let open = self.lists.iter().find(|(list, _)| list.file() == file).map(|(_, open)| open.ledger.text());
            let staged = open.or_else(|| self.files.get(file).map(|staged| staged.content.clone().unwrap_or_default()));
            staged.map_or_else(|| self.store.read_or_empty(file), Ok)
        })
    }

    /// The highest that are taken outside this folder's files: given out earlier, in another worktree or on a branch.
    pub fn numbers_elsewhere(&mut self) -> Numbers {
        let lock_and_look = || {
            let lock = self.store.lock_numbers();
            (self.store.numbers_elsewhere(), lock)
        };
        self.numbers_elsewhere.get_or_insert_with(lock_and_look).0
    }

    pub fn new_task_id(&mut self, number: u64) -> TaskId {
        TaskId::new(self.new_id(id::task(number)))
    }

    pub fn new_memory_id(&mut self, number: u64) -> MemoryId {
        MemoryId::new(self.new_id(id::memory(number)))
    }

    /// Only other clones make a suffix necessary.
    fn new_id(&mut self, plain: String) -> String {
        self.given = self.given.max(Numbers::of(&[&plain]));
        let has_remote = *self.has_remote.get_or_insert_with(|| self.store.has_remote());
        if has_remote { id::with_random_suffix(&plain) } else { plain }
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &str> {
        self.order.iter().map(String::as_str)
    }

    fn touch(&mut self, file: &str) {
        if !self.order.iter().any(|known| known == file) {
            self.order.push(file.to_owned());
        }
    }
}

/// Unique across machines, because decision logs are merged by git.
pub fn random_id() -> String {
    format!("{:012x}", RandomState::new().hash_one(()) >> 16)
}
