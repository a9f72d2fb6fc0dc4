//! A change to the memories that Meridian or an agent puts to a person. Nothing happens until they accept it.

use serde::{Deserialize, Serialize};

use super::plan::fingerprint;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Add {
        summary: String,
        links: Vec<String>,
        is_correction: bool,
    },
    /// Older, then newer.
    Merge([String; 2]),
    /// Without `to`, the link goes.
    Relink {
        id: String,
        from: String,
        to: Option<String>,
    },
    Archive(String),
    Respell {
        tags: Vec<String>,
        to: String,
    },
}

impl Deed {
    pub fn memories(&self) -> &[String] {
        match self {
            Self::Merge(ids) => ids,
            Self::Relink { id, .. } | Self::Archive(id) => std::slice::from_ref(id),
            Self::Add { .. } | Self::Respell { .. } => &[],
        }
    }

    pub fn verb(&self) -> &'static str {
        match self {
            Self::Add { .. } => "save",
            Self::Merge(_) => "merge",
            Self::Relink { to: Some(_), .. } => "relink",
            Self::Relink { .. } => "unlink",
            Self::Archive(_) => "archive",
            Self::Respell { .. } => "respell",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    /// The same whenever the same thing is found, which is what keeps it dismissed.
    pub id: String,
    pub title: String,
    pub reason: String,
    pub evidence: Vec<String>,
    pub deed: Deed,
}

impl Proposal {
    pub fn new(finding: &str, title: String, reason: String, deed: Deed) -> Self {
        Self { id: format!("s-{:.8}", fingerprint(finding.as_bytes())), title, reason, evidence: Vec::new(), deed }
    }
}
