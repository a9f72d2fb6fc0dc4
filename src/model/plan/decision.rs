//! A line of a plan's decision log. Each holds the whole text that it is about, so no approval rests on a file that can change.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

use crate::model::activity::audit::Via;
use crate::model::host::HostId;
use crate::model::id::TaskId;
use crate::model::plan::fingerprint::fingerprint;
use crate::model::plan::wording::same_wording;
use crate::model::text::squash;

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
    /// A person stood by an approval that came through a host's prompt.
    Confirmed,
    /// Keeps a text that an agent's submission wrote over, and that no other record holds. It decides nothing.
    Replaced,
    /// Cancels the record that `undoes` names.
    Undone,
    /// Mistyped, or written by a later version. It counts as damage.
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
    /// Of an approval: the tasks that were part of this one then, at any depth.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<TaskId>,
    /// Of a submission: Meridian wrote the text, for a task that an agent added to an approved feature.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub addition: bool,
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
            subtasks: Vec::new(),
            addition: false,
            sha256: fingerprint(text),
            text: String::from_utf8_lossy(text).into_owned(),
            base64: str::from_utf8(text).is_err().then(|| BASE64.encode(text)),
            decision,
            note,
        }
    }

    /// The host at whose prompt it was made. A host can answer its own prompt, so nobody may have read the text.
    pub fn prompted_by(&self) -> Option<HostId> {
        HostId::ALL.iter().copied().find(|&host| self.via == Via::HostPrompt(host).name())
    }

    /// Such as `approved by person at OpenCode's prompt`.
    pub fn describe(&self) -> String {
        let verdict = self.decision.label();
        match self.prompted_by() {
            Some(host) => format!("{verdict} by {} at {}'s prompt", self.by, host.name()),
            None => format!("{verdict} by {}", self.by),
        }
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
