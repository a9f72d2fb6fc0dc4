//! A plan's state, derived from its text and its decision log.

mod code;
pub mod fingerprint;
mod steps;
mod wording;

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

use crate::model::activity::audit::{PERSON, Via};
use crate::model::fault::Fault;
pub use crate::model::plan::fingerprint::{comparable, fingerprint, is_blank};
pub use crate::model::plan::steps::{Step, keep_ticks};
pub use crate::model::plan::wording::same_wording;
use crate::model::text::squash;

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
    /// Approved at OpenCode's prompt, which may have answered by itself, and not confirmed since.
    pub is_unconfirmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", from = "String")]
pub enum Verdict {
    Submitted,
    Approved,
    ChangesRequested,
    Unfrozen,
    /// A proposal was turned down; the approval stands.
    AmendmentRejected,
    /// The approved text was put back; the record holds the text it replaced.
    Reverted,
    /// A person stood by an approval that came through OpenCode's prompt.
    Confirmed,
    /// Keeps a text that an agent's submission wrote over, and that no other record holds. It decides nothing.
    Replaced,
    /// Cancels the record that `undoes` names.
    Undone,
    /// Mistyped, or written by a later version. It counts as [`Damage`].
    Unknown,
}

impl From<String> for Verdict {
    fn from(word: String) -> Self {
        match squash(word.trim()).as_str() {
            "submitted" => Self::Submitted,
            "approved" => Self::Approved,
            "changesrequested" => Self::ChangesRequested,
            "unfrozen" => Self::Unfrozen,
            "amendmentrejected" => Self::AmendmentRejected,
            "reverted" => Self::Reverted,
            "confirmed" => Self::Confirmed,
            "replaced" => Self::Replaced,
            "undone" => Self::Undone,
            _ => Self::Unknown,
        }
    }
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Submitted => "submitted",
            Self::Approved => "approved",
            Self::ChangesRequested => "sent back",
            Self::Unfrozen => "unfrozen",
            Self::AmendmentRejected => "amendment rejected",
            Self::Reverted => "reverted",
            Self::Confirmed => "confirmed",
            Self::Replaced => "replaced",
            Self::Undone => "undone",
            Self::Unknown => "recorded",
        }
    }
}

/// A person's remark on one line of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comment {
    /// Counted from 1, in the text as it was then.
    pub line: usize,
    pub quote: String,
    pub text: String,
}

impl Comment {
    /// Where its line is now, which after an edit may be elsewhere or nowhere.
    pub fn line_in(&self, plan: &str) -> Option<usize> {
        let same = plan.lines().zip(1_usize..).filter(|(line, _)| line.trim() == self.quote);
        same.map(|(_, number)| number).min_by_key(|number| number.abs_diff(self.line))
    }
}

/// One line of `TASK-001-approvals.jsonl`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    #[serde(default)]
    pub id: String,
    #[serde(default)]
    pub timestamp: String,
    pub decision: Verdict,
    #[serde(default)]
    pub by: String,
    #[serde(default)]
    pub via: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
    #[serde(default)]
    pub sha256: String,
    #[serde(default)]
    pub text: String,
    /// The exact bytes, where `text` cannot hold them because they are not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
}

impl Decision {
    /// The transaction that records it fills in who, when and how.
    pub fn new(decision: Verdict, text: &[u8], note: Option<String>) -> Self {
        Self {
            id: String::new(),
            timestamp: String::new(),
            by: String::new(),
            via: String::new(),
            undoes: None,
            comments: Vec::new(),
            sha256: fingerprint(text),
            text: String::from_utf8_lossy(text).into_owned(),
            base64: str::from_utf8(text).is_err().then(|| BASE64.encode(text)),
            decision,
            note,
        }
    }

    /// Such as `approved by person at OpenCode's prompt`.
    pub fn describe(&self) -> String {
        let via = if self.via == Via::HostPrompt.as_str() { " at OpenCode's prompt" } else { "" };
        format!("{} by {}{via}", self.decision.label(), self.by)
    }

    /// Whether this is the text that was decided on, in whatever layout and with whatever ticks.
    pub fn is_about(&self, text: &[u8]) -> bool {
        if self.sha256 == fingerprint(text) {
            return true;
        }
        // A search and replace over the whole project changes the record's text along with the plan, but not its hash.
        let decided = self.bytes();
        self.sha256 == fingerprint(&decided) && same_wording(&decided, text)
    }

    pub fn has_remarks(&self) -> bool {
        self.note.is_some() || !self.comments.is_empty()
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.base64
            .as_ref()
            .and_then(|exact| BASE64.decode(exact).ok())
            .unwrap_or_else(|| self.text.clone().into_bytes())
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
        (!is_settled).then_some(&damage.fault)
    }

    pub fn state(&self) -> PlanState {
        if self.unreadable().is_some() {
            return PlanState::Unreadable;
        }
        match self.in_force().map(|record| (record.decision, record)) {
            Some((Verdict::Approved, approval)) if !approval.is_about(&self.text) => PlanState::Drifted,
            Some((Verdict::Approved, _)) if self.proposal.is_some() => PlanState::Amended,
            Some((Verdict::Approved, _)) => PlanState::Approved,
            _ if is_blank(&self.text) => PlanState::None,
            Some((Verdict::Submitted, _)) => PlanState::Submitted,
            Some((Verdict::ChangesRequested, _)) => PlanState::ChangesRequested,
            _ => PlanState::Draft,
        }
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
        let latest =
            || self.standing().find(|record| matches!(record.decision, Verdict::Approved | Verdict::Confirmed));
        let is_unconfirmed =
            state == PlanState::Approved && latest().is_some_and(|record| record.via == Via::HostPrompt.as_str());
        PlanSummary { state, ticked, steps: steps.len(), is_unconfirmed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_in_code_and_links_do_not_count() {
        let plan = Plan { text: b"- [x] a\n1. [ ] b\n```\n- [ ] c\n```\n- [x](url)\n".to_vec(), ..Plan::default() };
        assert_eq!(plan.summary(), PlanSummary { state: PlanState::Draft, ticked: 1, steps: 2, is_unconfirmed: false });
    }
}
