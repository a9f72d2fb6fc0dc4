//! The one error type: a cause, and the step that gets past it.

mod remedy;

use std::path::Path;
use std::{fmt, io};

pub use crate::error::remedy::{NextStep, Remedy};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Only the failures that a caller can answer in a special way have a kind of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Other,
    NoProject,
    /// What was typed for a task names none.
    NoSuchTask,
    /// A task was started before what it waits for; forcing overrides it.
    OpenDependencies,
    /// A task was closed while its checks fail; forcing overrides it.
    FailingChecks,
    /// The text that a person decided on, or edited, is no longer the text on disk.
    ChangedMeanwhile,
    /// The step to undo or redo no longer applies; skipping it reaches the one before.
    StepBlocked,
    /// Another program wrote a file before anything of ours landed, so trying again is safe.
    Raced,
    /// The text seems to hold a secret, and the caller wanted to be asked.
    HoldsSecret,
    ClosedPipe,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub cause: String,
    pub hint: Option<Remedy>,
    /// The file that `cause` begins with, from the project's root.
    file: Option<String>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Other, cause: cause.into(), hint: None, file: None }
    }

    /// `predicate` completes a sentence about the file, such as "is not UTF-8 text".
    pub fn about_file(file: String, predicate: &str) -> Self {
        Self { file: Some(file.clone()), ..Self::new(format!("{file} {predicate}")) }
    }

    /// The cause, for a place that has just named `file`.
    pub fn cause_after_naming(&self, file: &str) -> String {
        if self.file.as_deref() == Some(file) { format!("it{}", &self.cause[file.len()..]) } else { self.cause.clone() }
    }

    /// Puts words before the cause.
    pub fn introduced_by(self, words: &str) -> Self {
        Self { cause: format!("{words} {}", self.cause), file: None, ..self }
    }

    pub fn hint(self, hint: impl Into<Remedy>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// The cause and the remedy, with a front end's own words for the next step.
    pub fn worded<'a>(&self, words_for: impl FnOnce(NextStep) -> &'a str) -> String {
        match &self.hint {
            Some(hint) => format!("{}; {}", self.cause, hint.worded(words_for)),
            None => self.cause.clone(),
        }
    }

    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let hint = match error.kind() {
            io::ErrorKind::PermissionDenied => "check its permissions, then try again",
            io::ErrorKind::ReadOnlyFilesystem => "mount it for writing, or work in a copy",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some disk space, then try again",
            io::ErrorKind::FileTooLarge => "raise the system's limit on the size of a file, then try again",
            _ => "check the path, then try again",
        };
        Self::new(format!("cannot {action} {}: {error}", path.display())).hint(hint)
    }
}

/// For the terminal and the standard streams; failures on files go through [`Error::io`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let closed = error.kind() == io::ErrorKind::BrokenPipe;
        Self::new(error.to_string()).kind(if closed { ErrorKind::ClosedPipe } else { ErrorKind::Other })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(NextStep::as_command))
    }
}

impl std::error::Error for Error {}
