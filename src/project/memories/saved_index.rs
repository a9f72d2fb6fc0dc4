//! The memories' word index, kept on disk so that a process which searches once need not build it.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::model::memory::Memory;
use crate::search::{Document, WordIndex};
use crate::store::Store;
use crate::store::local::saved_caches;
use crate::store::names::{MEMORY_FILES, MEMORY_PENDING};

/// Whether the memories that wait for a person are among those that are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pending {
    Seen,
    Hidden,
}

#[derive(Serialize, Deserialize)]
pub struct SavedIndex {
    /// Each document's `words_key`.
    keys: Vec<u64>,
    index: WordIndex,
}

/// Where the memories were read.
pub struct Origin {
    store: Store,
    /// Of their files, just before.
    stamp: u64,
    has_pending: bool,
}

impl Origin {
    pub fn before_reading(store: &Store, pending: Pending) -> Self {
        let has_pending = pending == Pending::Seen && store.exists(MEMORY_PENDING);
        Self { store: store.clone(), stamp: store.stamp(&MEMORY_FILES), has_pending }
    }

    /// Agents do not see pending memories, and would otherwise take turns with people at rebuilding it.
    fn cache_name(&self) -> &'static str {
        if self.has_pending { "words-with-pending" } else { "words" }
    }

    pub fn read_saved(&self) -> Option<SavedIndex> {
        saved_caches::read(&self.store, self.cache_name())
    }

    /// The saved one, with the memories that are new or have moved. After an edit or a purge it is built afresh.
    pub fn index_of(&self, memories: &[Memory], saved: Option<SavedIndex>) -> WordIndex {
        if memories.len() < saved_caches::WORTH_SAVING {
            return built(memories);
        }
        let keys: Vec<u64> = memories.iter().map(|memory| memory.words_key).collect();
        let index = match saved {
            Some(saved) if saved.keys == keys => return saved.index,
            Some(saved) => extended(saved.index, &saved.keys, memories),
            None => None,
        };
        let saved = SavedIndex { keys, index: index.unwrap_or_else(|| built(memories)) };
        // It holds every word, so it must not be written after a purge that came meanwhile.
        if let Some(_lock) = self.store.try_lock()
            && self.store.stamp(&MEMORY_FILES) == self.stamp
        {
            saved_caches::write(&self.store, self.cache_name(), &saved).ok();
        }
        saved.index
    }
}

pub fn built(memories: &[Memory]) -> WordIndex {
    extended(WordIndex::default(), &[], memories).unwrap_or_default()
}

/// Nothing if one of the `indexed` is not among the memories.
fn extended(mut index: WordIndex, indexed: &[u64], memories: &[Memory]) -> Option<WordIndex> {
    let mut positions: HashMap<u64, usize> = indexed.iter().copied().zip(0..).collect();
    let mut order = Vec::new();
    let mut new: Vec<&Memory> = Vec::new();
    for memory in memories {
        if let Some(position) = positions.remove(&memory.words_key) {
            order.push(position);
        } else {
            order.push(indexed.len() + new.len());
            new.push(memory);
        }
    }
    if indexed.len() + new.len() != memories.len() {
        return None;
    }
    // An old id is found as a link to it would be.
    let with_old_id = |memory: &&Memory| memory.links.iter().chain(&memory.imported_id).cloned().collect();
    let links: Vec<Vec<String>> = new.iter().map(with_old_id).collect();
    let documents = new.iter().zip(&links).map(|(memory, links)| Document {
        id: &memory.id,
        title: memory.title.as_deref().unwrap_or_default(),
        tags: &memory.tags,
        links,
        body: &memory.summary,
    });
    index.extend(documents, &order);
    Some(index)
}
