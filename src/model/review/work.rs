//! What this machine has seen of the changes for one task.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::review::LineCounts;
use crate::model::review::changes::{Changes, Scope};
use crate::model::review::log::ReviewLog;
use crate::model::task::checks::Check;
use crate::model::text::{count, some_of};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub changes: Changes,
    /// Oldest first. Undoing a review brings the round before it back.
    pub rounds: Vec<Round>,
    /// Those that were made while the task's plan held edits.
    pub past_hold: Changes,
    /// The snapshot after the last of them.
    pub tree: Option<String>,
    /// Absent until they have been counted since.
    pub lines: Option<LineCounts>,
    /// Whether a command made any. Nothing tells its changes from those of a person at the same moment.
    pub has_command_changes: bool,
    /// What someone else changed between the agent's calls.
    pub changed_by_others: BTreeSet<String>,
    /// What was written, and is in no snapshot.
    pub unseen: BTreeSet<String>,
    /// The project's checks when the work began. The settings are in no snapshot.
    pub check_commands: BTreeMap<Check, String>,
    /// Why changes may be missing.
    pub gap: Option<String>,
}

/// The changes since the work was sent back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The id of that record.
    pub review: String,
    pub changes: Changes,
}

impl Work {
    pub fn since_review(&self, log: &ReviewLog) -> Option<&Changes> {
        let review = log.last_sending_back()?;
        self.rounds.iter().find(|round| round.review == review.id).map(|round| &round.changes)
    }

    pub fn changes_in(&self, scope: Scope, log: &ReviewLog) -> &Changes {
        match scope {
            Scope::SinceReview => self.since_review(log).unwrap_or(&self.changes),
            Scope::Task => &self.changes,
        }
    }

    pub fn all_changes(&self) -> impl Iterator<Item = &Changes> {
        [&self.changes, &self.past_hold].into_iter().chain(self.rounds.iter().map(|round| &round.changes))
    }

    /// Such as `3 files, +40 −2`.
    pub fn size(&self) -> String {
        let files = count(self.changes.len(), "file");
        match self.lines {
            Some(lines) if !self.changes.is_empty() => format!("{files}, {lines}"),
            Some(_) | None => files,
        }
    }

    /// What could not be seen, or not be told apart, beyond each file's own doubt.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(gap) = &self.gap {
            notes.push(format!("Changes may be missing: {gap}."));
        }
        if !self.unseen.is_empty() {
            let files = some_of(&self.unseen);
            notes.push(format!("Not shown, being ignored, too large or in another repository: {files}."));
        }
        if !self.changed_by_others.is_empty() {
            let files = some_of(&self.changed_by_others);
            notes.push(format!("Someone else worked in this folder meanwhile. Their edits to {files} are left out."));
        }
        if self.has_command_changes {
            notes.push("An edit by hand during one of the agent's commands would count as the agent's.".to_owned());
        }
        notes
    }
}
