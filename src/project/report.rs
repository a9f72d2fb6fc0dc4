//! What an operation did, for the front end that asked for it.

use crate::model::text;
use crate::project::masking::Masked;
use crate::store::local::journal::Direction;

#[derive(Clone, Debug, Default)]
pub struct OperationReport {
    pub summary: String,
    /// The ids of the tasks or memories concerned, the main one first.
    pub subjects: Vec<String>,
    pub warnings: Vec<String>,
    /// The secrets that were not stored. Whoever shows the outcome tells the writer of them.
    pub masked: Vec<Masked>,
    /// False where everything already was as asked.
    pub changed: bool,
    pub undoable: bool,
    /// Whether it takes effect only once a person has kept it.
    pub is_pending: bool,
    /// A memory that says nearly what the new one does.
    pub similar: Option<String>,
    /// Its id in the journal, if it is an agent's and can be taken back.
    pub operation: Option<String>,
    /// The old and new ids of what this checkout was working on.
    pub(super) renumbered: Vec<(String, String)>,
    pub(super) reverses: Option<(Direction, String)>,
}

impl OperationReport {
    /// The summary with its warnings.
    pub fn told(&self) -> String {
        [std::slice::from_ref(&self.summary), &self.warnings].concat().join("; ")
    }

    pub(super) fn new(summary: String, subjects: Vec<String>) -> Self {
        Self { summary, subjects, ..Self::default() }
    }
}

/// A few ids by name, more by number.
pub(super) fn name_all(ids: &[String], noun: &str) -> String {
    if ids.len() <= 3 { ids.join(", ") } else { text::count(ids.len(), noun) }
}
