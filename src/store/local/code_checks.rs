//! What was last seen of the code that memories rest on. Each worktree has its own, and all of it can be made again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::id::MemoryId;
use crate::model::memory::staleness::{CodeChange, CodeState};
use crate::store::Store;
use crate::store::local::files::StateFile;

/// What became of a name that is not in the working tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Absence {
    /// None of these commits had it either.
    NeverIn(Vec<String>),
    Gone {
        /// The commit and the file that had it.
        commit: String,
        file: String,
        change: CodeChange,
    },
}

/// One memory's check, with what spares the next one the work.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CodeCheck {
    /// Stands for the memory as it was checked.
    pub version: u64,
    /// A file for each name that the code has.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub holders: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub absent: BTreeMap<String, Absence>,
    /// The check stands while these files, and with `needs_history` the checked-out commit, have this stamp.
    pub watched: Vec<String>,
    pub needs_history: bool,
    pub stamp: Option<u64>,
    pub state: CodeState,
}

/// A check's outcome alone, which is small enough to be read along with the memories.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub version: u64,
    pub state: CodeState,
}

pub type Checks = BTreeMap<MemoryId, CodeCheck>;

fn file_of(store: &Store, folder: StateFile) -> String {
    folder.entry_for(&store.root().to_string_lossy(), ".json")
}

pub fn checks(store: &Store) -> Checks {
    store.read_state(file_of(store, StateFile::CodeChecks)).unwrap_or_default()
}

/// Of the memories that are stale or whose lines have moved.
pub fn outcomes(store: &Store) -> BTreeMap<MemoryId, Outcome> {
    store.read_state(file_of(store, StateFile::CodeStates)).unwrap_or_default()
}

/// It takes no lock: a check that another process overwrites is made again.
pub fn keep(store: &Store, checks: &Checks) -> Result<()> {
    let mut new = BTreeMap::new();
    for (id, check) in checks.iter().filter(|(_, check)| check.state != CodeState::default()) {
        new.insert(id.clone(), Outcome { version: check.version, state: check.state.clone() });
    }
    // Each write has the dashboard read the memories again.
    if new != outcomes(store) {
        store.write_state(file_of(store, StateFile::CodeStates), &new)?;
    }
    store.write_state(file_of(store, StateFile::CodeChecks), checks)
}
