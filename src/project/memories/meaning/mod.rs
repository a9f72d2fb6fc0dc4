//! Search by meaning: turning it on, keeping the memories' vectors, and comparing a query with them.

#[cfg_attr(feature = "semantic", path = "model.rs")]
#[cfg_attr(not(feature = "semantic"), path = "no_model.rs")]
mod model;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::error::{Error, Result};
use crate::model::memory::vector::{Key, key_of, text_of};
use crate::project::Project;
use crate::project::memories::meaning::model::Model;
use crate::search::similarity;
use crate::store::{MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING};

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

/// Why words alone serve in a project that asks for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// Short enough for the search line.
    pub cause: &'static str,
    pub remedy: &'static str,
}

impl Obstacle {
    const NO_VECTORS: Self = Self { cause: "nothing is embedded yet", remedy: "run `meridian-tui embed`" };
    const UNREADABLE: Self = Self { cause: "model or vectors are damaged", ..Self::NO_VECTORS };
}

/// How far [`Project::enable_meaning`] has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Downloading { bytes: u64, of: u64 },
    Embedding { texts: usize, of: usize },
}

impl Project {
    /// Takes a moment, and the first call loads the model.
    pub fn meaning_of(&self, words: &str) -> Meaning {
        if words.trim().is_empty() || !self.store.settings().semantic_search {
            return Meaning::Unused;
        }
        self.compare(words.trim()).unwrap_or_else(Meaning::Unavailable)
    }

    fn compare(&self, words: &str) -> Result<Meaning, Obstacle> {
        Model::check()?;
        let vectors = self.store.vectors().map_err(|_| Obstacle::UNREADABLE)?;
        if vectors.is_empty() {
            return if self.memories().memories().all.is_empty() {
                Ok(Meaning::Unused)
            } else {
                Err(Obstacle::NO_VECTORS)
            };
        }
        let query = Model::shared().and_then(|model| model.embed(words)).map_err(|_| Obstacle::UNREADABLE)?;
        Ok(Meaning::Known(vectors.iter().map(|(key, vector)| (*key, similarity(&query, vector))).collect()))
    }

    /// Installs the model from `source` or else the hub, turns the setting on, and says how many texts it then embedded.
    pub fn enable_meaning(&self, source: Option<&Path>, mut report: impl FnMut(Progress)) -> Result<usize> {
        self.refuse_an_agent()?;
        Model::install(source, |bytes, of| report(Progress::Downloading { bytes, of }))?;
        // Before the slow part, so that what is embedded serves even if this is interrupted.
        self.store.set_semantic_search(true)?;
        self.embed(report)
    }

    /// Model and vectors stay, so that turning it on again is quick.
    pub fn disable_meaning(&self) -> Result<()> {
        self.refuse_an_agent()?;
        self.store.set_semantic_search(false)
    }

    fn refuse_an_agent(&self) -> Result<()> {
        let refusal = Error::new("the settings are for a person to change").hint("tell the user what you would change");
        if self.actor.agent.is_some() { Err(refusal) } else { Ok(()) }
    }

    /// Says how many texts it embedded: none without the feature, the setting or the model. It never downloads.
    pub fn embed_missing(&self) -> Result<usize> {
        if self.store.settings().semantic_search && Model::check().is_ok() { self.embed(|_| {}) } else { Ok(0) }
    }

    /// Each vector is saved as it is made, so this can be killed at any point.
    fn embed(&self, mut report: impl FnMut(Progress)) -> Result<usize> {
        let stamp = || self.store.stamp(&[MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING]);
        let all = || self.store.load_memories().memories.all;
        let (mut read_at, memories) = (stamp(), all());
        let mut wanted: HashSet<Key> = memories.iter().map(key_of).collect();
        let mut known: HashSet<Key> = self.store.vectors()?.into_keys().collect();
        let missing: Vec<_> = memories.iter().filter(|memory| known.insert(key_of(memory))).collect();
        if !missing.is_empty() {
            // Damaged weights would still run, and their vectors would outlast the repair.
            Model::verify()?;
        }
        let mut added = 0;
        for (texts, memory) in missing.iter().enumerate() {
            report(Progress::Embedding { texts, of: missing.len() });
            let (key, vector) = (key_of(memory), Model::shared()?.embed(&text_of(memory))?);
            let _lock = self.store.lock()?;
            // A memory that was purged meanwhile must not come back as a vector.
            if read_at != stamp() {
                (read_at, wanted) = (stamp(), all().iter().map(key_of).collect());
            }
            if wanted.contains(&key) {
                self.store.add_vector(key, &vector)?;
                added += 1;
            }
        }
        Ok(added)
    }
}
