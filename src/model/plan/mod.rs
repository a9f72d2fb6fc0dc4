//! A plan's state, derived from its text and its decision log.

mod code;
mod decision;
mod fingerprint;
mod governing;
mod steps;
mod subtasks;
mod wording;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::model::activity::audit::PERSON;
use crate::model::fault::Fault;
use crate::model::host::HostId;
pub use crate::model::plan::decision::{Comment, Decision, Verdict};
pub use crate::model::plan::fingerprint::{comparable, fingerprint, is_blank};
pub use crate::model::plan::governing::GoverningPlan;
pub use crate::model::plan::steps::{Step, keep_ticks, steps};
pub use crate::model::plan::subtasks::{review_fingerprint, subtask_lines, subtasks_of};
pub use crate::model::plan::wording::same_wording;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlanState {
    #[default]
    None,
    Draft,
    Submitted,
    ChangesRequested,
    Approved,
    Amended,
    Drifted,
    /// The decision log is damaged where it may have held the last decision.
    Unreadable,
}

impl PlanState {
    pub const ALL: [Self; 8] = [
        Self::None,
        Self::Draft,
        Self::Submitted,
        Self::ChangesRequested,
        Self::Approved,
        Self::Amended,
        Self::Drifted,
        Self::Unreadable,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Draft => "draft",
            Self::Submitted => "submitted",
            Self::ChangesRequested => "changes_requested",
            Self::Approved => "approved",
            Self::Amended => "amended",
            Self::Drifted => "drifted",
            Self::Unreadable => "unreadable",
        }
    }

    /// A draft is not, since a template or an agent can write one that nobody has seen.
    pub fn was_put_to_a_person(self) -> bool {
        !matches!(self, Self::None | Self::Draft)
    }

    pub fn is_frozen(self) -> bool {
        matches!(self, Self::Approved | Self::Amended | Self::Drifted)
    }

    /// Whether an agent's code edits for the task have to wait.
    pub fn holds_edits(self) -> bool {
        matches!(self, Self::Submitted | Self::ChangesRequested | Self::Drifted | Self::Unreadable)
    }

    pub fn needs_a_person(self) -> bool {
        matches!(self, Self::Submitted | Self::Amended | Self::Drifted | Self::Unreadable)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanSummary {
    pub state: PlanState,
    pub ticked: usize,
    pub steps: usize,
    /// Approved at this host's prompt, which may have answered by itself, and not confirmed since.
    pub unconfirmed_in: Option<HostId>,
    /// See [`Plan::is_addition`].
    pub is_addition: bool,
}

impl PlanSummary {
    pub fn is_unconfirmed(self) -> bool {
        self.unconfirmed_in.is_some()
    }
}

/// The last part of a decision log that could not be read.
#[derive(Clone, Debug)]
pub struct Damage {
    pub fault: Fault,
    /// How many records come before it. A decision after it settles whatever it held.
    pub position: usize,
}

/// Plans are bytes, because real ones are not always UTF-8 and a revert must give back what was there.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub text: Vec<u8>,
    pub proposal: Option<Vec<u8>>,
    pub decisions: Vec<Decision>,
    pub damage: Option<Damage>,
}

impl Plan {
    /// The decisions that were not undone, newest first.
    pub fn standing(&self) -> impl Iterator<Item = &Decision> {
        let undone: HashSet<&str> = self.decisions.iter().filter_map(|record| record.undoes.as_deref()).collect();
        let records = self.decisions.iter().rev();
        records.filter(move |record| {
            !matches!(record.decision, Verdict::Undone | Verdict::Replaced) && !undone.contains(record.id.as_str())
        })
    }

    /// Newest first. A bare confirmation changes nothing for an agent, so it is passed over.
    pub fn persons_decisions(&self) -> impl Iterator<Item = &Decision> {
        self.standing()
            .filter(|record| record.by == PERSON && (record.decision != Verdict::Confirmed || record.has_remarks()))
    }

    pub fn persons_decision(&self) -> Option<&Decision> {
        self.persons_decisions().next()
    }

    /// Unless an approval has followed it, after which the agent's texts are proposals.
    pub fn last_submission(&self) -> Option<&Decision> {
        let earlier = self.standing().skip(1);
        earlier
            .take_while(|record| record.decision != Verdict::Approved)
            .find(|record| record.decision == Verdict::Submitted)
    }

    pub fn in_force(&self) -> Option<&Decision> {
        self.standing().find(|record| {
            matches!(
                record.decision,
                Verdict::Submitted | Verdict::Approved | Verdict::ChangesRequested | Verdict::Unfrozen
            )
        })
    }

    pub fn last_approval(&self) -> Option<&Decision> {
        self.standing().find(|record| record.decision == Verdict::Approved)
    }

    /// Why the decision in force is not known, if it is not.
    pub fn unreadable(&self) -> Option<&Fault> {
        let damage = self.damage.as_ref()?;
        let later = &self.decisions[damage.position..];
        let is_settled = self.in_force().is_some_and(|record| later.contains(record));
        if is_settled { None } else { Some(&damage.fault) }
    }

    pub fn state(&self) -> PlanState {
        if self.unreadable().is_some() {
            return PlanState::Unreadable;
        }
        let in_force = self.in_force();
        if let Some(approval) = in_force.filter(|record| record.decision == Verdict::Approved) {
            if !approval.is_about(&self.text) {
                return PlanState::Drifted;
            }
            return if self.proposal.is_some() { PlanState::Amended } else { PlanState::Approved };
        }
        if is_blank(&self.text) {
            return PlanState::None;
        }
        match in_force.map(|record| record.decision) {
            Some(Verdict::Submitted) => PlanState::Submitted,
            Some(Verdict::ChangesRequested) => PlanState::ChangesRequested,
            _ => PlanState::Draft,
        }
    }

    /// Whether it waits, and says no more than that an agent added the task to an approved feature.
    pub fn is_addition(&self) -> bool {
        self.in_force().is_some_and(|record| record.addition && record.is_about(&self.text))
            && self.state() == PlanState::Submitted
    }

    /// The text that a decision made now would be about.
    pub fn under_review(&self) -> &[u8] {
        match &self.proposal {
            Some(proposal) if self.state() == PlanState::Amended => proposal,
            _ => &self.text,
        }
    }

    /// The last approved text and the text under review, which are equal where only the layout differs.
    pub fn comparison(&self) -> Option<(String, String)> {
        Some((comparable(&self.text_of(self.last_approval()?)), comparable(self.under_review())))
    }

    /// A record's text, in today's layout if it still says the same.
    fn text_of(&self, record: &Decision) -> Vec<u8> {
        let current = self.under_review();
        if record.is_about(current) { current.to_vec() } else { record.bytes() }
    }

    /// The text that a person last decided on, which they must have seen.
    pub fn last_seen(&self) -> Option<Vec<u8>> {
        let was_read = |record: &&Decision| {
            matches!(record.decision, Verdict::Approved | Verdict::ChangesRequested | Verdict::AmendmentRejected)
        };
        self.standing().find(was_read).map(|record| self.text_of(record))
    }

    pub fn steps(&self) -> Vec<Step> {
        steps::steps(&self.text)
    }

    pub fn summary(&self) -> PlanSummary {
        let state = self.state();
        let steps = self.steps();
        let ticked = steps.iter().filter(|step| step.is_ticked).count();
        let mut unconfirmed_in = None;
        if state == PlanState::Approved {
            let latest =
                self.standing().find(|record| matches!(record.decision, Verdict::Approved | Verdict::Confirmed));
            unconfirmed_in = latest.and_then(Decision::prompted_by).filter(|host| host.unattended_command().is_some());
        }
        PlanSummary { state, ticked, steps: steps.len(), unconfirmed_in, is_addition: self.is_addition() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_in_code_and_links_do_not_count() {
        let plan = Plan { text: b"- [x] a\n1. [ ] b\n```\n- [ ] c\n```\n- [x](url)\n".to_vec(), ..Plan::default() };
        assert_eq!(
            plan.summary(),
            PlanSummary { state: PlanState::Draft, ticked: 1, steps: 2, ..PlanSummary::default() }
        );
    }
}
