//! A host's own prompt, at which a session has stopped until a person answers it there.

use serde::{Deserialize, Serialize};

use crate::model::host::HostId;
use crate::model::time::Time;

/// Its texts are masked, clipped and on one line each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenPrompt {
    /// The host's.
    pub id: String,
    pub host: HostId,
    /// The session that asks, which may be a subagent's, and its agent.
    pub session: String,
    pub agent: String,
    pub asked_at: Time,
    #[serde(flatten)]
    pub content: PromptContent,
}

/// A purge takes `questions` and `subjects` out of a stored one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PromptContent {
    Question {
        #[serde(default)]
        questions: Vec<Question>,
    },
    Permission {
        /// What the host calls it.
        permission: String,
        /// The command, paths or addresses that it is asked for.
        #[serde(default)]
        subjects: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub options: Vec<QuestionOption>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuestionOption {
    pub label: String,
    pub description: String,
}

impl OpenPrompt {
    /// On one line.
    pub fn title(&self) -> String {
        match &self.content {
            PromptContent::Question { questions } => match &questions[..] {
                [] => "A question".to_owned(),
                [only] => only.text.clone(),
                [first, others @ ..] => format!("{} (and {} more)", first.text, others.len()),
            },
            PromptContent::Permission { permission, subjects } if subjects.is_empty() => format!("Allow {permission}"),
            PromptContent::Permission { permission, subjects } => {
                format!("Allow {permission}: {}", subjects.join(", "))
            }
        }
    }
}
