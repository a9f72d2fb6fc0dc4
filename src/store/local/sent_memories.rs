//! The memories that a person has sent to an agent to verify. A transaction adds them.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::id::MemoryId;
use crate::store::Store;
use crate::store::local::files::StateFile;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SentMemory {
    pub id: MemoryId,
    /// The request lapses once the memory has been changed or confirmed.
    pub version: u64,
    /// Without one, it is for the next session to get a message.
    pub session: Option<String>,
    pub is_taken: bool,
}

pub fn all(store: &Store) -> Vec<SentMemory> {
    store.read_state(StateFile::SentMemories).unwrap_or_default()
}

/// Marks those that wait for a session that `is_meant` accepts, and gives them. Most calls find none, and take no lock.
pub fn take(store: &Store, is_meant: impl Fn(Option<&str>) -> bool) -> Result<Vec<SentMemory>> {
    let is_due = |sent: &SentMemory| !sent.is_taken && is_meant(sent.session.as_deref());
    if !all(store).iter().any(is_due) {
        return Ok(Vec::new());
    }
    let _lock = store.lock()?;
    let mut sent = all(store);
    let mut taken = Vec::new();
    for one in sent.iter_mut().filter(|one| is_due(one)) {
        one.is_taken = true;
        taken.push(one.clone());
    }
    store.write_state(StateFile::SentMemories, &sent)?;
    Ok(taken)
}
