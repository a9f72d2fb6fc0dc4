//! Search by meaning: turning it on, keeping the memories' vectors, and comparing a query with them.

#[cfg(feature = "semantic")]
mod model;
#[cfg(not(feature = "semantic"))]
mod no_model;
pub mod obstacle;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::error::Result;
use crate::model::activity::audit::Actor;
use crate::model::memory::vector::{Key, key_of, text_of};
use crate::project::configure::refuse_an_agent;
#[cfg(feature = "semantic")]
use crate::project::memories::meaning::model::Model;
#[cfg(not(feature = "semantic"))]
use crate::project::memories::meaning::no_model::Model;
use crate::project::memories::meaning::obstacle::Obstacle;
use crate::project::snapshot::parts;
use crate::project::snapshot::parts::Part;
use crate::search::similarity;
use crate::store::config::Switch;
use crate::store::local::vectors;
use crate::store::memory::memory_file::load_memories;
use crate::store::{Store, config};

/// What a query means, for [`crate::project::MemorySet::find_with_meaning`].
#[derive(Clone, Debug, Default)]
pub enum Meaning {
    /// The project searches by words only, or the query has none.
    #[default]
    Unused,
    Unavailable(Obstacle),
    /// The query's similarity to each text that has a vector.
    Known(HashMap<Key, f32>),
}

impl Meaning {
    pub fn obstacle(&self) -> Option<Obstacle> {
        if let Self::Unavailable(obstacle) = self { Some(*obstacle) } else { None }
    }
}

/// How far [`SemanticSearch::turn_on`] has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Downloading { bytes: u64, of: u64 },
    Embedding { texts: usize, of: usize },
}

#[derive(Clone, Copy)]
pub struct SemanticSearch<'a> {
    store: &'a Store,
    actor: &'a Actor,
}

impl<'a> SemanticSearch<'a> {
    pub(in crate::project) fn of(store: &'a Store, actor: &'a Actor) -> Self {
        Self { store, actor }
    }

    /// Installs the model from `source` or else the hub, turns the setting on, and says how many texts it then embedded.
    pub fn turn_on(self, source: Option<&Path>, mut report: impl FnMut(Progress)) -> Result<usize> {
        refuse_an_agent(self.actor)?;
        Model::install(source, |bytes, of| report(Progress::Downloading { bytes, of }))?;
        // Before the slow part, so that what is embedded serves even if this is interrupted.
        config::set_semantic_search(self.store, Switch::On)?;
        embed(self.store, report)
    }

    /// Model and vectors stay, so that turning it on again is quick.
    pub fn turn_off(self) -> Result<()> {
        refuse_an_agent(self.actor)?;
        config::set_semantic_search(self.store, Switch::Off)
    }

    /// Starts loading the model in the background, in a project that uses it.
    pub fn warm_up(self) {
        if config::settings(self.store).semantic_search && Model::check().is_ok() {
            Model::load_in_background();
        }
    }

    /// For a prompt, which never waits for the model to load.
    pub fn meaning_if_warm(self, text: &str) -> Meaning {
        if Model::is_loaded() { self.meaning_of(text, || false) } else { Meaning::Unused }
    }

    pub(in crate::project) fn meaning_of(self, words: &str, has_no_memories: impl FnOnce() -> bool) -> Meaning {
        if words.trim().is_empty() || !config::settings(self.store).semantic_search {
            return Meaning::Unused;
        }
        match compare(self.store, words.trim()) {
            Ok(similarities) => Meaning::Known(similarities),
            Err(obstacle) if obstacle == Obstacle::NO_VECTORS && has_no_memories() => Meaning::Unused,
            Err(obstacle) => Meaning::Unavailable(obstacle),
        }
    }
}

fn compare(store: &Store, words: &str) -> Result<HashMap<Key, f32>, Obstacle> {
    Model::check()?;
    let known = vectors::read(store).map_err(|_| Obstacle::UNREADABLE)?;
    if known.is_empty() {
        return Err(Obstacle::NO_VECTORS);
    }
    let query = Model::shared().and_then(|model| model.embed(words)).map_err(|_| Obstacle::UNREADABLE)?;
    Ok(known.iter().map(|(key, vector)| (*key, similarity(&query, vector))).collect())
}

/// Says how many texts it embedded: none without the feature, the setting or the model. It never downloads.
pub(in crate::project) fn embed_missing(store: &Store) -> Result<usize> {
    if !config::settings(store).semantic_search || Model::check().is_err() {
        return Ok(0);
    }
    embed(store, |_| {})
}

/// Each vector is saved as it is made, so this can be killed at any point.
fn embed(store: &Store, mut report: impl FnMut(Progress)) -> Result<usize> {
    let mut read_at = parts::stamp(store, &[Part::Memories]);
    let memories = load_memories(store).memories.all;
    let mut wanted: HashSet<Key> = memories.iter().map(key_of).collect();
    let mut known: HashSet<Key> = vectors::read(store)?.into_keys().collect();
    let missing: Vec<_> = memories.iter().filter(|memory| known.insert(key_of(memory))).collect();
    if !missing.is_empty() {
        // Damaged weights would still run, and their vectors would outlast the repair.
        Model::verify()?;
    }
    let mut added = 0;
    for (texts, memory) in missing.iter().enumerate() {
        report(Progress::Embedding { texts, of: missing.len() });
        let vector = Model::shared()?.embed(&text_of(memory))?;
        let lock = store.lock()?;
        // A memory that was purged meanwhile must not come back as a vector.
        let stamp = parts::stamp(store, &[Part::Memories]);
        if stamp != read_at {
            read_at = stamp;
            wanted = load_memories(store).memories.all.iter().map(key_of).collect();
        }
        let key = key_of(memory);
        if wanted.contains(&key) {
            vectors::add(store, &lock, key, &vector)?;
            added += 1;
        }
    }
    Ok(added)
}
