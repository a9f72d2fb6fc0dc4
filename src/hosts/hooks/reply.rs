//! What a hook says on standard output. Codex drops a whole reply that has a key which it does not know.

use serde_json::{Value, json};

use crate::hosts::hooks::payload::Event;

#[derive(Debug, PartialEq)]
pub enum Reply {
    Nothing,
    /// For the model.
    Context(String),
    /// Of a call that is about to be made.
    Refuse(String),
    /// The turn is to go on with this, instead of ending.
    GoOn(String),
    /// For the person.
    Warn(String),
    /// Answers the host's prompt with yes, for the call with these arguments.
    Allow(Value),
    Deny(String),
    /// Printed as it is.
    Plain(String),
    /// Starts a turn with this text. The process has to say so with its exit status.
    Wake(String),
}

impl Reply {
    pub fn context(text: Option<String>) -> Self {
        text.map_or(Self::Nothing, Self::Context)
    }

    pub fn joined(texts: &[String]) -> Self {
        if texts.is_empty() { Self::Nothing } else { Self::Context(texts.join("\n\n")) }
    }

    pub fn output(self, event: Event) -> String {
        let specific = |mut output: Value| {
            output["hookEventName"] = <&str>::from(event).into();
            json!({"hookSpecificOutput": output})
        };
        let reply = match self {
            Self::Nothing | Self::Wake(_) => return String::new(),
            Self::Plain(text) => return text,
            Self::Context(text) => specific(json!({"additionalContext": text})),
            Self::Refuse(text) => specific(json!({"permissionDecision": "deny", "permissionDecisionReason": text})),
            Self::GoOn(text) => json!({"decision": "block", "reason": text}),
            Self::Warn(text) => json!({"systemMessage": text}),
            Self::Allow(input) => specific(json!({"decision": {"behavior": "allow", "updatedInput": input}})),
            Self::Deny(text) => specific(json!({"decision": {"behavior": "deny", "message": text}})),
        };
        reply.to_string()
    }
}
