//! The worktrees of a repository, and which one's files something belongs to.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};

use crate::model::text::one_line;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worktree {
    /// The project's root in it.
    #[serde(rename = "worktree", serialize_with = "as_text")]
    pub root: PathBuf,
    /// Absent outside git, and on a detached head.
    pub branch: Option<String>,
}

/// JSON cannot hold a path that is not UTF-8.
fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

impl Worktree {
    /// Its branch, or else its folder.
    pub fn name(&self) -> String {
        match &self.branch {
            Some(branch) => one_line(branch),
            None => one_line(&self.root.file_name().unwrap_or_default().to_string_lossy()),
        }
    }
}

impl fmt::Display for Worktree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name())
    }
}

/// Whose `.meridian/` holds an item or a session, or takes a request. Worktrees that share a folder are one site.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Site {
    /// The project that was opened.
    #[default]
    Here,
    Other(Worktree),
}

impl Site {
    pub fn other(&self) -> Option<&Worktree> {
        match self {
            Self::Here => None,
            Self::Other(worktree) => Some(worktree),
        }
    }

    /// What tells it from other sites, also once its branch has changed.
    pub fn root(&self) -> Option<&Path> {
        Some(&self.other()?.root)
    }
}
