//! Changes to files, each as the two versions that git holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::plan::fingerprint;

/// A file as a tree of git's has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub mode: Mode,
    pub blob: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    File,
    Executable,
    Link,
    Submodule,
}

impl Mode {
    /// Nothing for the mode of a side that does not exist.
    pub fn from_octal(digits: &str) -> Option<Self> {
        match digits {
            "000000" => None,
            "100755" => Some(Self::Executable),
            "120000" => Some(Self::Link),
            "160000" => Some(Self::Submodule),
            _ => Some(Self::File),
        }
    }

    pub fn octal(self) -> &'static str {
        match self {
            Self::File => "100644",
            Self::Executable => "100755",
            Self::Link => "120000",
            Self::Submodule => "160000",
        }
    }

    pub fn is_regular(self) -> bool {
        matches!(self, Self::File | Self::Executable)
    }
}

/// Why a change may not be the task's alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    OtherSession,
    OtherTask,
    OtherEdit,
    Pull,
    /// It changed during a call that names other files, or while a command went on unwatched.
    Unwatched,
}

impl Doubt {
    /// Follows the file's name.
    pub fn describe(self) -> &'static str {
        match self {
            Self::OtherSession => "changed while another session's command ran too",
            Self::OtherTask => "changed while the session was on several tasks",
            Self::OtherEdit => "holds another edit that cannot be told from the task's",
            Self::Pull => "holds lines from a pull or merge that cannot be told from the task's",
            Self::Unwatched => "changed while the agent worked, perhaps by someone else",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileChange {
    pub before: Option<Version>,
    pub after: Option<Version>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
}

/// By path from the project's root.
pub type Changes = BTreeMap<String, FileChange>;

pub fn fingerprint_of(changes: &Changes) -> String {
    fingerprint(&serde_json::to_vec(changes).unwrap_or_default())
}

/// Which of a task's changes are meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Task,
    /// Since it was last sent back.
    SinceReview,
    /// While its plan held edits.
    PastHold,
}
