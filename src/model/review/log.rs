//! The lines of `TASK-001-reviews.jsonl`: each time that an agent handed the task to a person, and what they answered.

use serde::{Deserialize, Serialize};

use crate::model::review::comment::{CodeComment, Signature};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// An agent set the task to done.
    Closed,
    Accepted,
    SentBack,
    /// An agent set the task to blocked.
    Blocked,
    Replied,
    /// The status changed otherwise, so that nothing waits for an answer.
    Withdrawn,
}

impl Event {
    pub fn label(self) -> &'static str {
        match self {
            Self::Closed => "closed",
            Self::Accepted => "accepted",
            Self::SentBack => "sent back",
            Self::Blocked => "blocked",
            Self::Replied => "replied",
            Self::Withdrawn => "withdrawn",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    #[serde(default)]
    pub id: String,
    pub event: Event,
    #[serde(flatten)]
    pub signature: Signature,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<CodeComment>,
    /// What spoke against the work when a person decided, such as a check that failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub concerns: Vec<String>,
}

impl Record {
    /// Such as `sent back by person`.
    pub fn describe(&self) -> String {
        let Signature { by, name, .. } = &self.signature;
        format!("{} by {}", self.event.label(), name.as_ref().unwrap_or(by))
    }
}

/// Oldest first.
#[derive(Clone, Debug, Default)]
pub struct ReviewLog(pub Vec<Record>);

impl ReviewLog {
    pub fn last_event(&self) -> Option<Event> {
        self.0.last().map(|record| record.event)
    }

    /// Unless the work has been accepted since.
    pub fn last_sending_back(&self) -> Option<&Record> {
        let decision = self.0.iter().rfind(|record| matches!(record.event, Event::SentBack | Event::Accepted))?;
        if decision.event == Event::SentBack { Some(decision) } else { None }
    }

    /// What a person has told whoever works on the task since it was last closed, oldest first.
    pub fn instructions(&self) -> Vec<&Record> {
        let closing = self.0.iter().rposition(|record| matches!(record.event, Event::Closed | Event::Accepted));
        let since = &self.0[closing.map_or(0, |closing| closing + 1)..];
        since.iter().filter(|record| matches!(record.event, Event::SentBack | Event::Replied)).collect()
    }
}
