//! Telling a person's changes from an agent's, so that a session's context is rebuilt only after the former.
//!
//! An agent's work is noticed right after it. Any other change was made by hand or by git, which counts as a person's.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::store::Store;
use crate::store::local::files::StateFile;
use crate::store::names::{BACKLOG, MEMORY};
use crate::store::random_id::random_id;

#[derive(Default, Serialize, Deserialize)]
struct OutsideChanges {
    /// Of the backlog and the memories, when they were last looked at.
    stamp: u64,
    count: u64,
}

#[derive(Clone, Copy)]
pub struct Authorship<'a> {
    store: &'a Store,
}

impl<'a> Authorship<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// Comes before an agent's work, so that what happened until then is not taken for the agent's.
    pub fn notice_outside_changes(self) -> Result<()> {
        if let Some(mut changes) = self.unnoticed() {
            changes.count += 1;
            self.store.write_state(StateFile::OutsideChanges, &changes)?;
        }
        Ok(())
    }

    /// Comes after an agent's work, and says whether that changed the backlog or the memories.
    pub fn notice_agents_changes(self) -> Result<bool> {
        let Some(changes) = self.unnoticed() else { return Ok(false) };
        self.store.write_state(StateFile::OutsideChanges, &changes)?;
        Ok(true)
    }

    pub fn notice_persons_change(self) -> Result<()> {
        if !self.store.exists(StateFile::Sessions) {
            return Ok(());
        }
        self.store.write_state(StateFile::PersonsChange, &random_id())
    }

    pub fn has_unnoticed_changes(self) -> bool {
        self.last_seen().is_none_or(|seen| seen.stamp != self.stamp())
    }

    /// Differs after every change that a person makes, and after none of an agent's.
    pub fn persons_changes(self) -> String {
        let by_hand = self.last_seen().unwrap_or_default().count;
        let last_operation: String = self.store.read_state(StateFile::PersonsChange).unwrap_or_default();
        format!("{by_hand}-{last_operation}")
    }

    /// The record with the present stamp, if that is new and there is a session to care.
    fn unnoticed(self) -> Option<OutsideChanges> {
        let seen = self.last_seen().unwrap_or_default();
        let stamp = self.stamp();
        if stamp == seen.stamp || !self.store.exists(StateFile::Sessions) {
            return None;
        }
        Some(OutsideChanges { stamp, ..seen })
    }

    fn last_seen(self) -> Option<OutsideChanges> {
        self.store.read_state(StateFile::OutsideChanges)
    }

    fn stamp(self) -> u64 {
        self.store.stamp(&[BACKLOG, MEMORY])
    }
}
