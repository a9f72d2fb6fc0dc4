//! What to do about an error or a fault, in words that each front end completes with its own keys, tools or commands.

use std::fmt;

use serde::{Serialize, Serializer};

/// Something that a person or an agent does differently in each front end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStep {
    ListTasks,
    ListMemories,
    /// Start a task although what it waits for is open.
    StartAnyway,
    ChangeDependencies,
    Repair,
}

impl NextStep {
    /// The command line's words, which also serve where a front end has none of its own.
    pub fn as_command(self) -> &'static str {
        match self {
            Self::ListTasks => "`meridian-tui task list`",
            Self::ListMemories => "`meridian-tui memory list`",
            Self::StartAnyway => "start it anyway with --force",
            Self::ChangeDependencies => "`meridian-tui task set ID --depends-on …`, or d in the dashboard",
            Self::Repair => "`meridian-tui doctor --fix`",
        }
    }
}

/// A piece of advice, which may name one [`NextStep`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remedy {
    before: String,
    step: Option<NextStep>,
    after: String,
}

impl Remedy {
    pub fn with_step(before: &str, step: NextStep, after: impl Into<String>) -> Self {
        Self { before: before.to_owned(), step: Some(step), after: after.into() }
    }

    pub fn worded<'a>(&self, words_for: impl FnOnce(NextStep) -> &'a str) -> String {
        let step = self.step.map(words_for).unwrap_or_default();
        format!("{}{step}{}", self.before, self.after)
    }
}

impl From<String> for Remedy {
    fn from(advice: String) -> Self {
        Self { before: advice, step: None, after: String::new() }
    }
}

impl From<&str> for Remedy {
    fn from(advice: &str) -> Self {
        Self::from(advice.to_owned())
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(NextStep::as_command))
    }
}

impl Serialize for Remedy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
