//! What an operation did, for the front end that asked for it.

use std::ops::Deref;

use crate::model::id::{EntryId, MemoryId, TaskId};
use crate::model::text;
use crate::project::masking::Masked;
use crate::project::task_import::plan::TaskImport;
use crate::store::local::operation::{Direction, Renumbering};

#[derive(Clone, Debug, Default)]
pub struct OperationReport {
    pub summary: String,
    /// The ids of the tasks or memories concerned, the main one first.
    pub subjects: Vec<EntryId>,
    pub warnings: Vec<String>,
    /// Those among the warnings that are about a memory's links.
    pub link_warnings: Vec<String>,
    /// The secrets that were not stored. Whoever shows the outcome tells the writer of them.
    pub masked: Vec<Masked>,
    /// False where everything already was as asked.
    pub changed: bool,
    pub undoable: bool,
    /// Whether it takes effect only once a person has kept it.
    pub is_pending: bool,
    /// A memory that says nearly what the new one does.
    pub similar: Option<MemoryId>,
    /// Its id in the journal, if it is an agent's and can be taken back.
    pub operation: Option<String>,
    /// What an import of tasks came to.
    pub imported: Option<TaskImport>,
    /// Of what this checkout was working on.
    pub(super) renumbered: Vec<Renumbering>,
    pub(super) reverses: Option<(Direction, String)>,
}

impl OperationReport {
    pub(super) fn warn_of_links(&mut self, warnings: Vec<String>) {
        self.warnings.extend(warnings.clone());
        self.link_warnings = warnings;
    }

    /// The summary with its warnings.
    pub fn told(&self) -> String {
        [std::slice::from_ref(&self.summary), &self.warnings].concat().join("; ")
    }

    /// The task that it was mainly about.
    pub fn task(&self) -> Option<&TaskId> {
        match self.subjects.first()? {
            EntryId::Task(id) => Some(id),
            EntryId::Memory(_) => None,
        }
    }

    /// The memory that it was mainly about.
    pub fn memory(&self) -> Option<&MemoryId> {
        match self.subjects.first()? {
            EntryId::Memory(id) => Some(id),
            EntryId::Task(_) => None,
        }
    }

    pub fn concerns(&self, id: &str) -> bool {
        self.subjects.iter().any(|subject| subject.as_str() == id)
    }

    /// The subjects as the logs store them.
    pub fn subject_names(&self) -> Vec<String> {
        self.subjects.iter().map(EntryId::to_string).collect()
    }

    /// For a change to no task or memory in particular.
    pub(super) fn general(summary: String) -> Self {
        Self { summary, ..Self::default() }
    }

    pub(super) fn new(summary: String, subjects: Vec<impl Into<EntryId>>) -> Self {
        Self { summary, subjects: subjects.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// A few ids by name, more by number.
pub(super) fn name_all(ids: &[impl Deref<Target = str>], noun: &str) -> String {
    if ids.len() > 3 {
        return text::count(ids.len(), noun);
    }
    let names: Vec<&str> = ids.iter().map(|id| &**id).collect();
    names.join(", ")
}
