//! One line of the journal: who did what, and the changes whose inverses take it back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::model::id;
use crate::model::id::{EntryId, MemoryId, TaskId};
use crate::model::time::Time;
use crate::store::transaction::change::Change;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Undo => "undo",
            Self::Redo => "redo",
        }
    }
}

/// What the journal and the audit log call an operation. The spellings are a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Display, EnumString, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum OperationName {
    #[strum(serialize = "task.add")]
    AddTask,
    #[strum(serialize = "task.set")]
    EditTask,
    #[strum(serialize = "task.move")]
    MoveTask,
    #[strum(serialize = "task.note")]
    AddNote,
    #[strum(serialize = "task.archive")]
    ArchiveTask,
    #[strum(serialize = "task.restore")]
    RestoreTask,
    #[strum(serialize = "task.import")]
    ImportTasks,
    #[strum(serialize = "task.send")]
    SendTask,
    #[strum(serialize = "task.queue")]
    EditQueue,
    #[strum(serialize = "task.accept")]
    AcceptWork,
    #[strum(serialize = "task.reject")]
    SendWorkBack,
    #[strum(serialize = "task.comment")]
    CommentOnCode,
    #[strum(serialize = "task.reply")]
    ReplyToTask,
    #[strum(serialize = "task.revert")]
    TakeBackCode,
    #[strum(serialize = "task.keep")]
    KeepCode,
    #[strum(serialize = "plan.approve")]
    ApprovePlan,
    #[strum(serialize = "plan.reject")]
    SendPlanBack,
    #[strum(serialize = "plan.unfreeze")]
    UnfreezePlan,
    #[strum(serialize = "plan.revert")]
    RevertPlan,
    #[strum(serialize = "plan.comment")]
    CommentOnPlan,
    #[strum(serialize = "memory.add")]
    AddMemory,
    #[strum(serialize = "memory.edit")]
    EditMemory,
    #[strum(serialize = "memory.pin")]
    PinMemory,
    #[strum(serialize = "memory.unpin")]
    UnpinMemory,
    #[strum(serialize = "memory.review")]
    ReviewMemory,
    #[strum(serialize = "memory.confirm")]
    ConfirmMemory,
    #[strum(serialize = "memory.verify")]
    VerifyMemories,
    #[strum(serialize = "memory.archive")]
    ArchiveMemory,
    #[strum(serialize = "memory.restore")]
    RestoreMemory,
    #[strum(serialize = "memory.merge")]
    MergeMemories,
    #[strum(serialize = "memory.purge")]
    PurgeMemory,
    #[strum(serialize = "memory.accept")]
    AcceptProposal,
    #[strum(serialize = "memory.dismiss")]
    DismissProposal,
    #[strum(serialize = "memory.settle")]
    SettleDispute,
    #[strum(serialize = "memory.import")]
    ImportMemories,
    #[strum(serialize = "inbox.later")]
    Postpone,
    #[strum(serialize = "inbox.settle")]
    SettleSeveral,
    #[strum(serialize = "config.set")]
    Configure,
    #[strum(serialize = "file.edit")]
    EditFile,
    #[strum(serialize = "undo")]
    Undo,
    #[strum(serialize = "redo")]
    Redo,
    #[strum(serialize = "undo.agent")]
    TakeBack,
    #[strum(serialize = "doctor.fix")]
    Repair,
    /// Another version's, which is written back as it was read.
    #[strum(default)]
    Unknown(String),
}

/// What an operation of some name can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only the tasks that it names as its subjects.
    Tasks,
    Memories,
    Anything,
}

impl OperationName {
    pub fn reach(&self) -> Reach {
        match self {
            Self::AddTask
            | Self::EditTask
            | Self::MoveTask
            | Self::AddNote
            | Self::ArchiveTask
            | Self::RestoreTask
            | Self::ImportTasks
            | Self::SendTask
            | Self::EditQueue
            | Self::AcceptWork
            | Self::SendWorkBack
            | Self::CommentOnCode
            | Self::ReplyToTask
            | Self::TakeBackCode
            | Self::KeepCode
            | Self::ApprovePlan
            | Self::SendPlanBack
            | Self::UnfreezePlan
            | Self::RevertPlan
            | Self::CommentOnPlan => Reach::Tasks,
            Self::AddMemory
            | Self::EditMemory
            | Self::PinMemory
            | Self::UnpinMemory
            | Self::ReviewMemory
            | Self::ConfirmMemory
            | Self::VerifyMemories
            | Self::ArchiveMemory
            | Self::RestoreMemory
            | Self::MergeMemories
            | Self::PurgeMemory
            | Self::AcceptProposal
            | Self::DismissProposal
            | Self::SettleDispute
            | Self::ImportMemories => Reach::Memories,
            Self::Postpone
            | Self::SettleSeveral
            | Self::Configure
            | Self::EditFile
            | Self::Undo
            | Self::Redo
            | Self::TakeBack
            | Self::Repair
            | Self::Unknown(_) => Reach::Anything,
        }
    }
}

impl From<String> for OperationName {
    fn from(name: String) -> Self {
        name.parse().unwrap_or(Self::Unknown(name))
    }
}

impl From<OperationName> for String {
    fn from(name: OperationName) -> Self {
        name.to_string()
    }
}

/// The session that made a change, and exactly when, by which a host's undo finds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub session: String,
    pub at: Time,
}

/// A task or memory that has been given another id. It is stored as a pair.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct Renumbering {
    pub old: String,
    pub new: String,
}

impl From<(String, String)> for Renumbering {
    fn from((old, new): (String, String)) -> Self {
        Self { old, new }
    }
}

impl From<Renumbering> for (String, String) {
    fn from(renumbering: Renumbering) -> Self {
        (renumbering.old, renumbering.new)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operation {
    pub id: String,
    pub timestamp: String,
    /// Absent when a person did it.
    pub agent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    pub name: OperationName,
    /// What was done. An undo or redo repeats the summary of the operation that it is about.
    pub summary: String,
    /// The tasks or memories that it changed.
    pub subjects: Vec<String>,
    /// With the id of the operation that it reverses.
    pub reverses: Option<(Direction, String)>,
    /// Empty where a step was skipped rather than reversed.
    pub changes: Vec<Change>,
    /// The changes of id that this machine's own state followed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub renumbered: Vec<Renumbering>,
    /// For a step that reached into other worktrees, and has no changes of its own: the operations that it stands for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<StepPart>,
}

/// An operation in the journal of the project at `root`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepPart {
    pub root: PathBuf,
    pub operation: String,
}

impl Operation {
    /// The journal keeps ids as plain text, so the operation's name and each id's prefix say what it names.
    pub fn subject_ids(&self) -> Vec<EntryId> {
        let is_about_memories = self.name.reach() == Reach::Memories;
        let mut ids = Vec::new();
        for subject in &self.subjects {
            if is_about_memories || id::has_prefix(subject, id::MEMORY_PREFIX) {
                ids.push(EntryId::Memory(MemoryId::new(subject)));
            } else {
                ids.push(EntryId::Task(TaskId::new(subject)));
            }
        }
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_stored_as_it_was_read() {
        for (stored, name) in
            [("task.send", OperationName::SendTask), ("task.split", OperationName::Unknown("task.split".into()))]
        {
            assert_eq!(serde_json::from_value::<OperationName>(stored.into()).unwrap(), name);
            assert_eq!(serde_json::to_value(name).unwrap(), stored);
        }
    }
}
