//! A change to the memories that Meridian or an agent puts to a person. Nothing happens until they accept it.

use serde::{Deserialize, Serialize};

use crate::model::id::MemoryId;
use crate::model::memory::entry::Memory;
use crate::model::plan::fingerprint;
use crate::model::{fields, time};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProposedChange {
    Add {
        summary: String,
        links: Vec<String>,
        is_correction: bool,
    },
    /// Older, then newer.
    Merge([MemoryId; 2]),
    /// Without `to`, the link goes.
    Relink {
        id: MemoryId,
        from: String,
        to: Option<String>,
    },
    Archive(MemoryId),
    /// This version of it is still true.
    Confirm {
        id: MemoryId,
        version: String,
    },
    Respell {
        tags: Vec<String>,
        to: String,
    },
}

impl ProposedChange {
    pub fn memories(&self) -> &[MemoryId] {
        match self {
            Self::Merge(ids) => ids,
            Self::Relink { id, .. } | Self::Archive(id) | Self::Confirm { id, .. } => std::slice::from_ref(id),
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
            Self::Confirm { .. } => "still true",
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
    #[serde(rename = "deed")]
    pub change: ProposedChange,
}

impl Proposal {
    pub fn new(finding: &str, title: String, reason: String, change: ProposedChange) -> Self {
        Self { id: format!("s-{:.8}", fingerprint(finding.as_bytes())), title, reason, evidence: Vec::new(), change }
    }
}

/// On a pending replacement: the [`version_of`] each memory that it supersedes, as it was proposed.
pub const BASED_ON: &str = "based_on";

/// Differs after any change that a replacement would drop, also one that was made by hand.
pub fn version_of(memory: &Memory) -> String {
    let content = serde_json::json!([memory.title, memory.summary, memory.tags, memory.links, memory.pinned]);
    format!("{:.16}", fingerprint(content.to_string().as_bytes()))
}

pub fn based_on(replacement: &Memory) -> Vec<String> {
    fields::list(&replacement.fields, BASED_ON)
}

/// Whether `old` has changed since its pending replacement was proposed.
pub fn has_changed_since(old: &Memory, replacement: &Memory) -> bool {
    let versions = based_on(replacement);
    if versions.is_empty() {
        return fields::text(&old.fields, "updated_at").and_then(|text| time::parse(&text)) > replacement.time;
    }
    !versions.contains(&version_of(old))
}
