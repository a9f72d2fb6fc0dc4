//! Results that are slow to work out, each kept under a hash of what it came from, and so never out of date.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::model::fields::Fields;
use crate::model::memory::Content;
use crate::store::backlog::loaded::{FolderSummary, LoadedTasks};

#[derive(Debug)]
pub struct Cache<V> {
    pub(super) name: &'static str,
    /// Absent until it is first used.
    known: Mutex<Option<HashMap<u64, V>>>,
}

impl<V> Cache<V> {
    fn named(name: &'static str) -> Self {
        Self { name, known: Mutex::new(None) }
    }

    pub(super) fn known(&self) -> MutexGuard<'_, Option<HashMap<u64, V>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Debug)]
pub struct Caches {
    /// By an entry's text.
    pub backlog: Cache<Arc<Fields>>,
    pub task_archive: Cache<Arc<Fields>>,
    /// By the stamps of a task's files.
    pub plans: Cache<FolderSummary>,
    pub sound_folders: Cache<()>,
    /// By a line's text, and only in memory. Without it, reading again would hold every memory twice.
    memory_lines: Mutex<HashMap<u64, Arc<Content>>>,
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
            memory_lines: Mutex::default(),
            tasks: Mutex::default(),
        }
    }
}

impl Caches {
    pub fn memory_lines<T>(&self, walk: impl FnOnce(&mut Pass<Arc<Content>>) -> T) -> T {
        let mut known = self.memory_lines.lock().unwrap_or_else(PoisonError::into_inner);
        let mut pass = Pass::after(std::mem::take(&mut known));
        let outcome = walk(&mut pass);
        *known = pass.new;
        outcome
    }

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
    old: HashMap<u64, V>,
    pub(super) new: HashMap<u64, V>,
    pub(super) misses: usize,
}

impl<V> Default for Pass<V> {
    fn default() -> Self {
        Self::after(HashMap::new())
    }
}

impl<V> Pass<V> {
    pub(super) fn after(old: HashMap<u64, V>) -> Self {
        Self { new: HashMap::with_capacity(old.len()), old, misses: 0 }
    }
}

impl<V: Clone> Pass<V> {
    /// Without a key, or where `work_out` gives nothing, nothing is kept.
    pub fn get(&mut self, key: Option<u64>, work_out: impl FnOnce() -> Option<V>) -> Option<V> {
        let Some(key) = key else { return work_out() };
        let value = match self.old.get(&key) {
            Some(known) => known.clone(),
            None => {
                let value = work_out()?;
                self.misses += 1;
                value
            }
        };
        self.new.insert(key, value.clone());
        Some(value)
    }
}
