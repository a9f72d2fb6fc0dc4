//! Telling a person's changes from an agent's, so that a session's context is rebuilt only after the former.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::store::local::sessions::SESSIONS;
use crate::store::transaction::random_id;
use crate::store::{BACKLOG, MEMORY, Store};

const OUTSIDE_CHANGES: &str = ".state/outside-changes.json";
pub const PERSONS_CHANGE: &str = ".state/persons-change";

#[derive(Default, Serialize, Deserialize)]
struct OutsideChanges {
    /// Of the backlog and the memories, when they were last looked at.
    stamp: u64,
    count: u64,
}

impl Store {
    /// Takes note of the backlog and the memories as they are, and says whether they changed.
    ///
    /// An agent's work is noted right after it. Any other change was made by hand or by git, which counts as a person's.
    pub fn notice_changes(&self, by_agent: bool) -> Result<bool> {
        let seen: OutsideChanges = self.read_state(OUTSIDE_CHANGES).unwrap_or_default();
        let stamp = self.stamp(&[BACKLOG, MEMORY]);
        if stamp == seen.stamp || !self.exists(SESSIONS) {
            return Ok(false);
        }
        self.write_state(OUTSIDE_CHANGES, &OutsideChanges { stamp, count: seen.count + u64::from(!by_agent) })
            .map(|()| true)
    }

    pub fn has_unnoticed_changes(&self) -> bool {
        self.read_state::<OutsideChanges>(OUTSIDE_CHANGES)
            .is_none_or(|seen| seen.stamp != self.stamp(&[BACKLOG, MEMORY]))
    }

    pub fn notice_persons_change(&self) -> Result<()> {
        if self.exists(SESSIONS) { self.write_state(PERSONS_CHANGE, &random_id()) } else { Ok(()) }
    }

    /// Differs after every change that a person makes, and after none of an agent's.
    pub fn persons_changes(&self) -> String {
        let outside: OutsideChanges = self.read_state(OUTSIDE_CHANGES).unwrap_or_default();
        format!("{}-{}", outside.count, self.read_state::<String>(PERSONS_CHANGE).unwrap_or_default())
    }
}
