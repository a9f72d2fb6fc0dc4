//! What waits in `.state/` for a person to accept or dismiss.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::memory::proposal::Proposal;
use crate::store::Store;

pub const SUGGESTIONS: &str = ".state/suggestions.json";
pub const FINDINGS: &str = ".state/findings.json";
/// The ids of those that were accepted or dismissed. Only a person's steps change it, so they can be undone.
pub const SETTLED: &str = ".state/settled.json";
const MAX_SUGGESTIONS: usize = 200;

/// The outcome of the last look over the memories.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// Stands for what was looked at.
    pub stamp: u64,
    /// Best first.
    pub proposals: Vec<Proposal>,
}

impl Store {
    /// Those that came from sessions, oldest first.
    pub fn suggestions(&self) -> Vec<Proposal> {
        self.read_state(SUGGESTIONS).unwrap_or_default()
    }

    /// The caller holds the lock. One that is known already is not added again.
    pub fn suggest(&self, new: Vec<Proposal>) -> Result<()> {
        let (mut all, settled) = (self.suggestions(), self.settled());
        let before = all.len();
        for proposal in new {
            if !settled.contains(&proposal.id) && all.iter().all(|own| own.id != proposal.id) {
                all.push(proposal);
            }
        }
        if all.len() == before {
            Ok(())
        } else {
            self.write_state(SUGGESTIONS, &&all[all.len().saturating_sub(MAX_SUGGESTIONS)..])
        }
    }

    /// The caller holds the lock.
    pub fn forget_proposals(&self, is_unwanted: impl Fn(&serde_json::Value) -> bool) -> Result<()> {
        let mut all = self.suggestions();
        all.retain(|proposal| !is_unwanted(&serde_json::json!(proposal)));
        if self.exists(SUGGESTIONS) {
            self.write_state(SUGGESTIONS, &all)?;
        }
        crate::store::fs::disk::remove(&self.target(FINDINGS)?)
    }

    pub fn findings(&self) -> Findings {
        self.read_state(FINDINGS).unwrap_or_default()
    }

    pub fn keep_findings(&self, findings: &Findings) -> Result<()> {
        self.write_state(FINDINGS, findings)
    }

    pub fn settled(&self) -> BTreeSet<String> {
        self.read_state(SETTLED).unwrap_or_default()
    }
}
