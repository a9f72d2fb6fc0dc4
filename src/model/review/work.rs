//! What this machine has seen of the changes for one task.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::activity::worktree::Worktree;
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
    /// Where that one was made, since worktrees can share this record.
    pub worktree: Option<Worktree>,
    /// Absent until they have been counted since.
    pub tally: Option<Tally>,
    /// Whether a command made any. Nothing tells its changes from those of a person at the same moment.
    pub has_command_changes: bool,
    /// What someone else changed between the agent's calls.
    pub changed_by_others: BTreeSet<String>,
    /// What the agent changed around the task, while it was on none.
    pub left_out: BTreeSet<String>,
    /// What has turned up, and is in no snapshot or was in none before.
    pub unseen: BTreeSet<String>,
    /// What the agent was seen to write, though git does not track it.
    pub untracked: BTreeSet<String>,
    /// The project's checks when the work began. The settings are in no snapshot.
    pub check_commands: BTreeMap<Check, String>,
    /// Why changes may be missing.
    pub gap: Option<String>,
    /// Of a feature: sentences on how its subtasks' changes were put together.
    #[serde(skip)]
    pub assembly: Vec<String>,
}

/// The changes since the work was sent back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The id of that record.
    pub review: String,
    pub changes: Changes,
    #[serde(default)]
    pub tally: Option<Tally>,
}

/// What git makes of a set of changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub lines: LineCounts,
    /// The former path of each file that was renamed.
    pub renamed: BTreeMap<String, String>,
}

/// Such as `3 files, +40 −2`.
fn size(changes: &Changes, tally: Option<&Tally>) -> String {
    match tally {
        Some(tally) if !changes.is_empty() => {
            format!("{}, {}", count(changes.len().saturating_sub(tally.renamed.len()), "file"), tally.lines)
        }
        Some(_) | None => count(changes.len(), "file"),
    }
}

impl Work {
    fn round(&self, log: &ReviewLog) -> Option<&Round> {
        let review = log.last_sending_back()?;
        self.rounds.iter().find(|round| round.review == review.id)
    }

    pub fn since_review(&self, log: &ReviewLog) -> Option<&Changes> {
        Some(&self.round(log)?.changes)
    }

    pub fn changes_in(&self, scope: Scope, log: &ReviewLog) -> &Changes {
        match scope {
            Scope::SinceReview => self.since_review(log).unwrap_or(&self.changes),
            Scope::Task => &self.changes,
            Scope::PastHold => &self.past_hold,
        }
    }

    pub fn all_changes(&self) -> impl Iterator<Item = &Changes> {
        [&self.changes, &self.past_hold].into_iter().chain(self.rounds.iter().map(|round| &round.changes))
    }

    pub fn size(&self) -> String {
        size(&self.changes, self.tally.as_ref())
    }

    pub fn size_since_review(&self, log: &ReviewLog) -> Option<String> {
        self.round(log).map(|round| size(&round.changes, round.tally.as_ref()))
    }

    /// What could not be seen, or not be told apart, beyond each file's own doubt.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(gap) = &self.gap {
            notes.push(format!("Changes may be missing: {gap}."));
        }
        notes.extend_from_slice(&self.assembly);
        if !self.left_out.is_empty() {
            notes.push(format!(
                "Left out, as the agent changed them while it was on no task: {}.",
                some_of(&self.left_out)
            ));
        }
        if !self.untracked.is_empty() {
            notes
                .push(format!("Also changed, but not tracked by git, and so not shown: {}.", some_of(&self.untracked)));
        }
        if !self.unseen.is_empty() {
            let files = some_of(&self.unseen);
            notes
                .push(format!("Not shown, as they are or were ignored, too large, or in another repository: {files}."));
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
