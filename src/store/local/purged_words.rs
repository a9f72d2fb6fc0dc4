//! The long random words of purged memories, as hashes, by which an import knows such a secret in any wording.
//!
//! A word that could be guessed has none, since its hash would confirm the guess.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::model::id::MemoryId;
use crate::model::memory::Memory;
use crate::model::plan::fingerprint;
use crate::store::local::files::StateFile;
use crate::store::memory::purge::traces::unguessable_words;
use crate::store::{Lock, Store};

pub struct PurgedWords(BTreeMap<String, MemoryId>);

impl PurgedWords {
    pub fn read(store: &Store) -> Self {
        Self(store.read_state(StateFile::PurgedWords).unwrap_or_default())
    }

    pub fn add(store: &Store, _lock: &Lock, versions: &[&Memory]) -> Result<()> {
        let Self(mut hashes) = Self::read(store);
        for memory in versions {
            for word in memory.title.iter().chain([&memory.summary]).flat_map(|text| unguessable_words(text)) {
                hashes.insert(fingerprint(word.as_bytes()), memory.id.clone());
            }
        }
        if hashes.is_empty() { Ok(()) } else { store.write_state(StateFile::PurgedWords, &hashes) }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The purged memory that had one of the text's words.
    pub fn find(&self, text: &str) -> Option<&str> {
        unguessable_words(text).find_map(|word| self.0.get(&fingerprint(word.as_bytes()))).map(MemoryId::as_str)
    }
}
