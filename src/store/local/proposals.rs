//! What waits in `.state/` for a person to accept or dismiss.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Result;
use crate::model::memory::dispute::Dispute;
use crate::model::memory::proposal::Proposal;
use crate::store::local::files::StateFile;
use crate::store::{Lock, Store};

const MAX_SUGGESTIONS: usize = 200;

/// The outcome of the last look over the memories.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// Stands for what was looked at.
    pub stamp: u64,
    /// Best first.
    pub proposals: Vec<Proposal>,
    /// The surest first.
    #[serde(default)]
    pub disputes: Vec<Dispute>,
    /// How many were found beside those.
    #[serde(default)]
    pub more_disputes: usize,
}

#[derive(Clone, Copy)]
pub struct Proposals<'a> {
    store: &'a Store,
}

impl<'a> Proposals<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// Those that came from sessions, oldest first.
    pub fn suggestions(self) -> Vec<Proposal> {
        self.store.read_state(StateFile::Suggestions).unwrap_or_default()
    }

    /// One that is known already is not added again.
    pub fn suggest(self, _lock: &Lock, new: Vec<Proposal>) -> Result<()> {
        let mut all = self.suggestions();
        let settled = self.settled();
        let before = all.len();
        for proposal in new {
            if !settled.contains(&proposal.id) && all.iter().all(|known| known.id != proposal.id) {
                all.push(proposal);
            }
        }
        if all.len() == before {
            return Ok(());
        }
        all.drain(..all.len().saturating_sub(MAX_SUGGESTIONS));
        self.store.write_state(StateFile::Suggestions, &all)
    }

    /// Drops the suggestions whose JSON is unwanted, and all findings, which can be made again.
    pub(in crate::store) fn forget(self, _lock: &Lock, is_unwanted: impl Fn(&str) -> bool) -> Result<()> {
        let mut all = self.suggestions();
        all.retain(|proposal| !is_unwanted(&json!(proposal).to_string()));
        if self.store.exists(StateFile::Suggestions) {
            self.store.write_state(StateFile::Suggestions, &all)?;
        }
        self.store.remove(StateFile::Findings)
    }

    pub fn findings(self) -> Findings {
        self.store.read_state(StateFile::Findings).unwrap_or_default()
    }

    pub fn keep_findings(self, findings: &Findings) -> Result<()> {
        self.store.write_state(StateFile::Findings, findings)
    }

    /// The ids of those that were accepted or dismissed. Only a transaction adds one, so that it can be undone.
    pub fn settled(self) -> BTreeSet<String> {
        self.store.read_state(StateFile::Settled).unwrap_or_default()
    }
}
