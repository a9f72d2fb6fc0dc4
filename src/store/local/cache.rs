//! Results that are slow to work out, kept in memory and in `.state/cache/` under a hash of what they came from.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::fields::Fields;
use crate::model::memory::Content;
use crate::model::plan::PlanSummary;
use crate::store::Store;
use crate::store::backlog::tasks::LoadedTasks;

/// Fewer than this are worked out again sooner than the file is written.
const WORTH_SAVING: usize = 48;

/// Another version may work things out differently, so it finds none of them.
pub fn key_of(source: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), source).hash(&mut hasher);
    hasher.finish()
}

#[derive(Debug)]
pub struct Cache<V> {
    name: &'static str,
    /// Absent until it is first used.
    known: Mutex<Option<HashMap<u64, V>>>,
}

#[derive(Debug)]
pub struct Caches {
    /// By an entry's text.
    pub backlog: Cache<Arc<Fields>>,
    pub task_archive: Cache<Arc<Fields>>,
    /// By the stamps of a task's files.
    pub plans: Cache<PlanSummary>,
    pub sound_folders: Cache<()>,
    /// By a line's text, and only in memory. Without it, reading again would hold every memory twice.
    memory_lines: Mutex<HashMap<u64, Arc<Content>>>,
    /// For as long as someone else holds them.
    tasks: Mutex<Weak<LoadedTasks>>,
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

    pub fn latest_tasks(&self) -> Option<Arc<LoadedTasks>> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner).upgrade()
    }
}

impl Default for Caches {
    fn default() -> Self {
        fn named<V>(name: &'static str) -> Cache<V> {
            Cache { name, known: Mutex::new(None) }
        }
        Self {
            backlog: named("backlog"),
            task_archive: named("task-archive"),
            plans: named("plans"),
            sound_folders: named("folders"),
            memory_lines: Mutex::default(),
            tasks: Mutex::default(),
        }
    }
}

/// One walk over everything that a cache is for. What it does not ask for is forgotten.
pub struct Pass<V> {
    old: HashMap<u64, V>,
    new: HashMap<u64, V>,
    misses: usize,
}

impl<V> Default for Pass<V> {
    fn default() -> Self {
        Self::after(HashMap::new())
    }
}

impl<V> Pass<V> {
    fn after(old: HashMap<u64, V>) -> Self {
        Self { new: HashMap::with_capacity(old.len()), old, misses: 0 }
    }
}

impl<V: Clone> Pass<V> {
    /// Without a key, or where `work_out` gives nothing, nothing is kept.
    pub fn get(&mut self, key: Option<u64>, work_out: impl FnOnce() -> Option<V>) -> Option<V> {
        let Some(key) = key else { return work_out() };
        let value = self.old.get(&key).cloned().or_else(|| work_out().inspect(|_| self.misses += 1))?;
        self.new.insert(key, value.clone());
        Some(value)
    }
}

impl Store {
    pub fn cached<V: Serialize + DeserializeOwned, T>(
        &self,
        cache: impl Fn(&Caches) -> &Cache<V>,
        walk: impl FnOnce(&mut Pass<V>) -> T,
    ) -> T {
        let cache = cache(&self.caches);
        let (file, mut known) =
            (format!(".state/cache/{}.json", cache.name), cache.known.lock().unwrap_or_else(PoisonError::into_inner));
        // One that was made elsewhere could say anything about the files.
        let saved = || {
            let (made_in, values): (u64, _) = self.read_state(&file)?;
            (Some(made_in) == self.state_identity()).then_some(values)
        };
        let mut pass = Pass::after(known.take().or_else(saved).unwrap_or_default());
        let outcome = walk(&mut pass);
        // A read-only folder does without.
        if pass.misses >= WORTH_SAVING && self.create_state().is_ok() {
            self.write_state(&file, &(self.state_identity(), &pass.new)).ok();
        }
        *known = Some(pass.new);
        outcome
    }
}
