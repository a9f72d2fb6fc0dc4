//! Results that are slow to work out, each kept under a hash of what it came from, and so never out of date.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};

use crate::model::memory::Content;
use crate::model::task::record::Record;
use crate::store::backlog::loaded::{FolderSummary, LoadedTasks, PresentFiles};

#[derive(Debug, Serialize, Deserialize)]
pub struct Known<V> {
    /// Drawn on this machine, so that no file can be written whose texts get one hash.
    seed: u64,
    values: HashMap<u64, V>,
}

impl<V> Default for Known<V> {
    fn default() -> Self {
        Self { seed: fastrand::u64(..), values: HashMap::new() }
    }
}

impl<V> Known<V> {
    fn key_of(&self, text: &[u8]) -> u64 {
        FixedState::with_seed(self.seed).hash_one(text)
    }

    pub fn by_text(&self, text: &[u8]) -> Option<&V> {
        self.values.get(&self.key_of(text))
    }
}

#[derive(Debug)]
pub struct Cache<V> {
    pub(super) name: &'static str,
    /// Absent until it is first used.
    known: Mutex<Option<Known<V>>>,
}

impl<V> Cache<V> {
    fn named(name: &'static str) -> Self {
        Self { name, known: Mutex::new(None) }
    }

    pub fn known(&self) -> MutexGuard<'_, Option<Known<V>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Debug)]
pub struct Caches {
    /// By an entry's text.
    pub backlog: Cache<Arc<Record>>,
    pub task_archive: Cache<Arc<Record>>,
    /// By the stamps of a task's files.
    pub plans: Cache<FolderSummary>,
    pub sound_folders: Cache<()>,
    /// By the stamp of a task's folder.
    pub present_files: Cache<PresentFiles>,
    /// By a line's text. Only the heads are saved.
    pub memory_lines: Cache<Arc<Content>>,
    /// For as long as someone else holds them.
    tasks: Mutex<Weak<LoadedTasks>>,
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            backlog: Cache::named("backlog"),
            task_archive: Cache::named("task-archive"),
            plans: Cache::named("plans"),
            sound_folders: Cache::named("folders"),
            present_files: Cache::named("present-files"),
            memory_lines: Cache::named("memories"),
            tasks: Mutex::default(),
        }
    }
}

impl Caches {
    pub fn keep_tasks(&self, tasks: LoadedTasks) -> Arc<LoadedTasks> {
        let tasks = Arc::new(tasks);
        *self.tasks.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&tasks);
        tasks
    }

    /// For tasks without their plans, which serve only where nobody holds any.
    pub fn offer_tasks(&self, tasks: &Arc<LoadedTasks>) {
        let mut latest = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.strong_count() == 0 {
            *latest = Arc::downgrade(tasks);
        }
    }

    pub fn latest_tasks(&self) -> Option<Arc<LoadedTasks>> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner).upgrade()
    }
}

/// One walk over everything that a cache is for. What it does not ask for is forgotten.
pub struct Pass<V> {
    old: Known<V>,
    pub(super) new: Known<V>,
    pub(super) misses: usize,
}

impl<V> Default for Pass<V> {
    fn default() -> Self {
        Self::after(Known::default())
    }
}

impl<V> Pass<V> {
    pub(super) fn after(old: Known<V>) -> Self {
        Self { new: Known { seed: old.seed, values: HashMap::with_capacity(old.values.len()) }, old, misses: 0 }
    }
}

impl<V: Clone> Pass<V> {
    /// Without a key, or where `work_out` gives nothing, nothing is kept.
    pub fn get(&mut self, key: Option<u64>, work_out: impl FnOnce() -> Option<V>) -> Option<V> {
        let Some(key) = key else { return work_out() };
        let value = match self.old.values.get(&key) {
            Some(known) => known.clone(),
            None => {
                let value = work_out()?;
                self.misses += 1;
                value
            }
        };
        self.new.values.insert(key, value.clone());
        Some(value)
    }

    pub fn by_text(&mut self, text: &[u8], work_out: impl FnOnce() -> Option<V>) -> Option<V> {
        self.get(Some(self.old.key_of(text)), work_out)
    }
}
