//! One operation's changes, gathered in memory under the lock and then written together.

mod apply;
pub mod change;
pub mod code;
mod commit;
mod new_numbers;
mod size_limits;
mod writes;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, NextStep, Remedy, Result};
use crate::model::activity::audit::Actor;
use crate::model::id;
use crate::model::id::{MemoryId, TaskId};
use crate::model::memory::proposal::Proposal;
use crate::model::roster::Roster;
use crate::model::time::Time;
use crate::store::backlog::loaded::LoadedTasks;
use crate::store::backlog::task_edit::Checker;
use crate::store::backlog::{task_edit, tasks};
use crate::store::format::blob::Blob;
use crate::store::format::ledger::Ledger;
use crate::store::memory::memory_file;
use crate::store::names::FOLDER;
use crate::store::numbers::Numbers;
use crate::store::roster::LockedRoster;
use crate::store::transaction::change::{Change, List};
use crate::store::transaction::new_numbers::NewNumbers;
use crate::store::{Lock, Store};

pub struct Transaction<'a> {
    pub store: &'a Store,
    pub actor: &'a Actor,
    /// Whether all that the agent does to the memories waits for a person.
    pub only_proposes_memories: bool,
    pub now: Time,
    /// As they were really made, so that their inverses take the operation back.
    pub changes: Vec<Change>,
    files: HashMap<String, Staged>,
    lists: HashMap<List, OpenList>,
    /// Files in the order of their first change. Operations add before they remove, so a crash leaves a duplicate.
    order: Vec<String>,
    /// Lines for append-only logs. They are written before anything else.
    records: Vec<Record>,
    moves: Vec<Move>,
    /// For the inbox. They may name new ids, so they are written only once those are.
    pub proposals: Vec<Proposal>,
    committed: Committed,
    new_ids: NewNumbers,
    /// One operation asks for the tasks several times, mostly with no change to them in between.
    last_tasks: RefCell<Option<Arc<LoadedTasks>>>,
    /// Whether nothing has been staged, written or dropped since then.
    are_tasks_current: Cell<bool>,
    roster: Option<LockedRoster>,
    lock: Lock,
}

struct Record {
    file: String,
    line: String,
}

struct Move {
    from: String,
    to: String,
}

/// How many of a transaction's `changes` and of its `order` are on disk.
#[derive(Default)]
struct Committed {
    changes: usize,
    files: usize,
}

#[derive(PartialEq)]
enum LaterEdits {
    Block,
    Merge,
}

struct Staged {
    original: Option<Bytes>,
    content: Option<Bytes>,
}

struct OpenList {
    ledger: Ledger,
    checker: Option<Checker>,
    exists: bool,
}

impl<'a> Transaction<'a> {
    pub fn begin(store: &'a Store, actor: &'a Actor, now: impl FnOnce() -> Time) -> Result<Self> {
        if let Some(gone) = store.absence() {
            return Err(Error::new(format!("cannot change {FOLDER}: {}", gone.message)).hint(gone.hint));
        }
        Ok(Self {
            lock: store.lock()?,
            now: now(),
            store,
            actor,
            only_proposes_memories: false,
            changes: Vec::new(),
            files: HashMap::new(),
            lists: HashMap::new(),
            order: Vec::new(),
            records: Vec::new(),
            moves: Vec::new(),
            proposals: Vec::new(),
            committed: Committed::default(),
            new_ids: NewNumbers::default(),
            last_tasks: RefCell::default(),
            are_tasks_current: Cell::new(false),
            roster: None,
        })
    }

    pub fn lock(&self) -> &Lock {
        &self.lock
    }

    /// Locked from here until the commit.
    pub fn roster(&mut self) -> Result<&mut Roster> {
        let locked = match self.roster.take() {
            Some(locked) => locked,
            None => LockedRoster::open(self.store)?,
        };
        Ok(&mut self.roster.insert(locked).roster)
    }

    fn staged(&mut self, file: &str) -> Result<&mut Staged> {
        use std::collections::hash_map::Entry;
        Ok(match self.files.entry(file.to_owned()) {
            Entry::Occupied(staged) => staged.into_mut(),
            Entry::Vacant(slot) => {
                let original = self.store.read(file)?.map(Bytes::from);
                slot.insert(Staged { content: original.clone(), original })
            }
        })
    }

    /// The file as this transaction will leave it.
    pub fn read(&mut self, file: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.staged(file)?.content.as_deref().map(<[u8]>::to_vec))
    }

    /// Replaces or, with nothing, removes a whole file. Any later edit of it stands in the way of an undo.
    pub fn write(&mut self, file: &str, content: Option<Vec<u8>>) -> Result<()> {
        self.replace_whole(file, content, LaterEdits::Block)
    }

    /// As [`Self::write`], but an undo spares later edits to other lines.
    pub fn write_mergeable(&mut self, file: &str, content: Option<Vec<u8>>) -> Result<()> {
        self.replace_whole(file, content, LaterEdits::Merge)
    }

    /// As this transaction will leave it. One that is missing or broken is empty.
    pub fn read_state<Value: DeserializeOwned + Default>(&mut self, file: impl AsRef<str>) -> Result<Value> {
        Ok(self.read(file.as_ref())?.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
    }

    /// For a file of `.state/` whose changes a person can undo.
    pub fn write_state(&mut self, file: impl AsRef<str>, value: &impl Serialize) -> Result<()> {
        self.write(file.as_ref(), Some(serde_json::to_vec(value).unwrap_or_default()))
    }

    fn replace_whole(&mut self, file: &str, content: Option<Vec<u8>>, later_edits: LaterEdits) -> Result<()> {
        let before = self.read(file)?;
        if before == content {
            return Ok(());
        }
        self.apply(Change::File {
            file: file.to_owned(),
            before: before.map(Blob::from),
            after: content.map(Blob::from),
            merge: later_edits == LaterEdits::Merge,
        })
    }

    /// A line for an append-only log. Undo does not take it back.
    pub fn record(&mut self, file: &str, line: String) {
        self.records.push(Record { file: file.to_owned(), line });
    }

    fn open(&mut self, list: List) -> Result<&mut OpenList> {
        if !self.lists.contains_key(&list) {
            let store = self.store;
            let content = &self.staged(list.file())?.content;
            let bytes = &content.clone().unwrap_or_default();
            let (ledger, checker) = match list {
                List::Memory | List::PendingMemory => (memory_file::open(list.file(), bytes, Some(store))?, None),
                List::Backlog | List::TaskArchive => {
                    let (ledger, checker) = task_edit::open(list.file(), bytes, Some(store))?;
                    (ledger, Some(checker))
                }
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
            let remedy = Remedy::with_step("", NextStep::Repair, " repairs what it can");
            Error::new(format!("the entry of {id} in {} is damaged", list.file())).hint(remedy)
        })
    }

    /// Gets an empty or missing list ready for its first entry.
    fn prepare_for_entry(&mut self, list: List) -> Result<()> {
        if list == List::PendingMemory {
            return Ok(());
        }
        let open = self.open(list)?;
        let head = open.checker.as_ref().map_or(&open.ledger.head, |checker| &checker.opened_head);
        if !open.ledger.is_empty() || (open.exists && *head == open.ledger.head) {
            return Ok(());
        }
        let before = if open.exists { Some(open.ledger.head.clone().into()) } else { None };
        let change = Change::Head { list, before, after: Some(head.clone().into()) };
        self.apply(change)
    }

    /// The tasks as this transaction will leave them. Their `plan` may be missing or out of date.
    pub fn tasks(&self) -> Arc<LoadedTasks> {
        if self.are_tasks_current.replace(true)
            && let Some(tasks) = self.last_tasks.borrow().clone()
        {
            return tasks;
        }
        let known = self.last_tasks.take().or_else(|| self.store.caches.latest_tasks());
        let tasks = tasks::without_plans(self.store, known, |file| self.list_text(file));
        self.last_tasks.replace(Some(Arc::clone(&tasks)));
        if self.changes.is_empty() {
            self.store.caches.offer_tasks(&tasks);
        }
        tasks
    }

    fn list_text(&self, file: &str) -> Result<Vec<u8>> {
        if let Some((_, open)) = self.lists.iter().find(|(list, _)| list.file() == file) {
            return Ok(open.ledger.text());
        }
        match self.files.get(file) {
            Some(staged) => Ok(staged.content.as_deref().unwrap_or_default().to_vec()),
            None => self.store.read_or_empty(file),
        }
    }

    /// The highest that are taken outside this folder's files: given out earlier, in another worktree or on a branch.
    pub fn numbers_elsewhere(&mut self) -> Numbers {
        self.new_ids.taken_elsewhere(self.store)
    }

    pub fn new_task_id(&mut self, number: u64) -> TaskId {
        self.seeded_task_id(number, fastrand::u64(..))
    }

    /// For a task that other clones may add too. With one `seed` they agree on its id, and a merge makes it one task.
    pub fn seeded_task_id(&mut self, number: u64, seed: u64) -> TaskId {
        TaskId::new(self.new_ids.give_out(self.store, id::task(number), seed))
    }

    pub fn new_memory_id(&mut self, number: u64) -> MemoryId {
        MemoryId::new(self.new_ids.give_out(self.store, id::memory(number), fastrand::u64(..)))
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
