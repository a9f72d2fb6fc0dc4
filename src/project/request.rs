//! Every change that can be asked of a project.

use crate::model::id::{MemoryRef, TaskRef};
use crate::model::memory::dispute::{Dispute, Verdict};
use crate::model::plan::Comment;
use crate::model::review::changes::{Scope, Version};
use crate::model::review::comment::Place;
use crate::model::settings::SettingsEdit;
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Priority, Status};
use crate::project::drafts::document::{Document, Draft};
use crate::store::backlog::import::foreign::ForeignTask;
use crate::store::local::operation::{Direction, OperationName};
use crate::store::memory::import::source::Foreign;

/// A request with several ids is one step: all of them change, or none.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    AddTask {
        task: NewTask,
        force: bool,
    },
    EditTasks {
        ids: Vec<TaskRef>,
        edit: TaskEdit,
        force: bool,
    },
    /// As the two above, with the task's files in the same step.
    CreateTask {
        task: NewTask,
        text: TaskText,
        force: bool,
    },
    UpdateTask {
        id: TaskRef,
        edit: TaskEdit,
        text: TaskText,
        force: bool,
    },
    MoveTask {
        id: TaskRef,
        side: Side,
        other: TaskRef,
    },
    AddNote {
        id: TaskRef,
        text: String,
    },
    ArchiveTasks(Vec<TaskRef>),
    RestoreTasks(Vec<TaskRef>),
    /// `shown` is the fingerprint of the text that the person read.
    DecidePlan {
        id: TaskRef,
        action: PlanAction,
        note: Option<String>,
        shown: Option<String>,
    },
    /// Kept until the next decision, which takes it along. Without text, it removes the comment on that line.
    CommentOnPlan {
        id: TaskRef,
        comment: Comment,
    },
    /// `shown` stands for the changes that the person read.
    DecideWork {
        id: TaskRef,
        action: WorkAction,
        note: Option<String>,
        shown: Option<String>,
    },
    /// Kept until the next decision on the work. Without text, it removes the comment at that place.
    CommentOnCode {
        id: TaskRef,
        place: Place,
        /// The changes whose lines `place` counts.
        scope: Scope,
        /// The version of the file that was on screen, which the agent may have changed since.
        shown: Option<Version>,
        text: String,
    },
    TakeBackFile {
        id: TaskRef,
        path: String,
        scope: Scope,
    },
    /// For the changes that got round the task's hold.
    SettleHold {
        id: TaskRef,
        keeps: bool,
    },
    /// Answers a task that is blocked, and sets it in progress.
    ReplyToTask {
        id: TaskRef,
        text: String,
    },
    /// Without a session it waits for the next, and without an id it takes back the task that does.
    SendTask {
        id: Option<TaskRef>,
        session: Option<String>,
    },
    EditQueue(QueueEdit),
    /// Puts an inbox item off, or brings it back.
    Postpone {
        key: String,
        name: String,
        is_later: bool,
    },
    Configure(SettingsEdit),
    AddMemory(NewMemory),
    EditMemories {
        ids: Vec<MemoryRef>,
        edit: MemoryEdit,
    },
    ArchiveMemories {
        ids: Vec<MemoryRef>,
        reason: Option<String>,
    },
    RestoreMemories(Vec<MemoryRef>),
    MergeMemories {
        ids: Vec<MemoryRef>,
        summary: Option<String>,
    },
    PurgeMemories(Vec<MemoryRef>),
    /// Asks an agent whether they still hold. Without ids it sends the stale ones, and without a session to the next.
    VerifyMemories {
        ids: Vec<MemoryRef>,
        session: Option<String>,
    },
    /// `summary` rewords the memory that a proposal would add or merge.
    Accept {
        id: String,
        summary: Option<String>,
    },
    Dismiss(String),
    SettleDispute {
        dispute: Dispute,
        verdict: Verdict,
    },
    /// Answers to inbox items.
    Several(Vec<Request>),
    Import(Vec<Foreign>),
    ImportTasks(Vec<ForeignTask>),
    /// Without `overwrite`, changes made since the draft was opened are merged in.
    SaveDraft {
        draft: Draft,
        overwrite: bool,
    },
    /// With `skip`, the step is dropped from the history and the files stay as they are.
    Reverse {
        direction: Direction,
        skip: bool,
    },
    /// Reverses an agent's operation, by its id, as a step of the person's own.
    TakeBack(String),
    /// Reverses an agent's operation, because the person undid or redid its turn in the host.
    Rewind {
        operation: String,
        direction: Direction,
    },
    Repair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// A feature's id stands for its open subtasks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QueueEdit {
    /// At the end. Those that are queued already stay where they are.
    Add(Vec<TaskRef>),
    /// Adds or moves them, to just before another or else to the front.
    Put {
        ids: Vec<TaskRef>,
        before: Option<TaskRef>,
    },
    Remove(Vec<TaskRef>),
    Pause,
    Resume,
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanAction {
    Approve,
    SendBack,
    Unfreeze,
    Revert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkAction {
    Accept,
    SendBack,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListEdit {
    /// Replaces the whole list, before `add` and `remove` apply.
    pub set: Option<Vec<String>>,
    pub add: Vec<String>,
    pub remove: Vec<String>,
}

impl ListEdit {
    /// The edit that turns what a person saw into what they left, sparing what others added meanwhile.
    pub fn between(seen: &[String], left: &[String]) -> Self {
        let only_in =
            |list: &[String], other: &[String]| list.iter().filter(|item| !other.contains(item)).cloned().collect();
        Self { set: None, add: only_in(left, seen), remove: only_in(seen, left) }
    }

    pub fn apply(&self, old: &[String], same: impl Fn(&str, &str) -> bool) -> Vec<String> {
        let mut list: Vec<String> = Vec::new();
        for item in self.set.as_deref().unwrap_or(old).iter().chain(&self.add) {
            if !list.iter().chain(&self.remove).any(|other| same(other, item)) {
                list.push(old.iter().find(|spelled| same(spelled, item)).unwrap_or(item).clone());
            }
        }
        list
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TaskEdit {
    pub title: Option<String>,
    pub status: Option<Status>,
    pub priority: Option<Priority>,
    pub kind: Option<String>,
    pub depends_on: ListEdit,
    /// `Some(None)` takes the task out of its feature.
    pub parent: Option<Option<String>>,
    pub tags: ListEdit,
    /// For a caller that can ask first. Otherwise closing a task whose checks fail only warns.
    pub stops_at_failing_checks: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NewMemory {
    pub summary: String,
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub links: Vec<String>,
    pub is_correction: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryEdit {
    pub summary: Option<String>,
    /// An empty title removes it.
    pub title: Option<String>,
    pub tags: ListEdit,
    pub links: ListEdit,
    pub pinned: Option<bool>,
    pub reviewed: bool,
    /// It is still true of the code as that is now.
    pub confirmed: bool,
    /// Other spellings of a tag, and the one to give them.
    pub respell: Option<(Vec<String>, String)>,
    /// Memories to archive, because this one takes their place.
    pub supersedes: Vec<MemoryRef>,
}

impl MemoryEdit {
    /// Whoever says so has read it too.
    pub fn still_true() -> Self {
        Self { confirmed: true, reviewed: true, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TaskText {
    pub brief: Option<String>,
    /// It is submitted, or proposed where the plan is frozen.
    pub plan: Option<String>,
    pub note: Option<String>,
    pub subtasks: Vec<Subtask>,
}

/// A child that is created along with its parent's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subtask {
    pub task: NewTask,
    pub brief: Option<String>,
    /// The places in the same list of those that it waits for.
    pub after: Vec<usize>,
}

impl Request {
    pub fn settling(dispute: &Dispute, verdict: Verdict) -> Self {
        Self::SettleDispute { dispute: dispute.clone(), verdict }
    }

    pub fn all_of(requests: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(requests).map_or_else(Self::Several, |[only]| only)
    }

    /// In the journal and the audit log.
    pub(super) fn name(&self) -> OperationName {
        match self {
            Self::AddTask { .. } | Self::CreateTask { .. } => OperationName::AddTask,
            Self::EditTasks { .. } | Self::UpdateTask { .. } => OperationName::EditTask,
            Self::MoveTask { .. } => OperationName::MoveTask,
            Self::AddNote { .. } => OperationName::AddNote,
            Self::ArchiveTasks(_) => OperationName::ArchiveTask,
            Self::RestoreTasks(_) => OperationName::RestoreTask,
            Self::DecidePlan { action, .. } => match action {
                PlanAction::Approve => OperationName::ApprovePlan,
                PlanAction::SendBack => OperationName::SendPlanBack,
                PlanAction::Unfreeze => OperationName::UnfreezePlan,
                PlanAction::Revert => OperationName::RevertPlan,
            },
            Self::CommentOnPlan { .. } => OperationName::CommentOnPlan,
            Self::DecideWork { action: WorkAction::Accept, .. } => OperationName::AcceptWork,
            Self::DecideWork { action: WorkAction::SendBack, .. } => OperationName::SendWorkBack,
            Self::CommentOnCode { .. } => OperationName::CommentOnCode,
            Self::TakeBackFile { .. } | Self::SettleHold { keeps: false, .. } => OperationName::TakeBackCode,
            Self::SettleHold { keeps: true, .. } => OperationName::KeepCode,
            Self::ReplyToTask { .. } => OperationName::ReplyToTask,
            Self::SendTask { .. } => OperationName::SendTask,
            Self::EditQueue(_) => OperationName::EditQueue,
            Self::Postpone { .. } => OperationName::Postpone,
            Self::Configure(_) => OperationName::Configure,
            Self::AddMemory(_) => OperationName::AddMemory,
            Self::EditMemories { edit, .. } => match edit.pinned {
                Some(true) => OperationName::PinMemory,
                Some(false) => OperationName::UnpinMemory,
                None if edit.confirmed => OperationName::ConfirmMemory,
                None if edit.reviewed => OperationName::ReviewMemory,
                None => OperationName::EditMemory,
            },
            Self::ArchiveMemories { .. } => OperationName::ArchiveMemory,
            Self::RestoreMemories(_) => OperationName::RestoreMemory,
            Self::MergeMemories { .. } => OperationName::MergeMemories,
            Self::PurgeMemories(_) => OperationName::PurgeMemory,
            Self::VerifyMemories { .. } => OperationName::VerifyMemories,
            Self::Accept { .. } => OperationName::AcceptProposal,
            Self::Dismiss(_) => OperationName::DismissProposal,
            Self::SettleDispute { .. } => OperationName::SettleDispute,
            Self::Several(_) => OperationName::SettleSeveral,
            Self::Import(_) => OperationName::ImportMemories,
            Self::ImportTasks(_) => OperationName::ImportTasks,
            Self::SaveDraft { draft, .. } => match draft.document {
                Document::Memory(_) => OperationName::EditMemory,
                Document::File { .. } | Document::Scratch(_) => OperationName::EditFile,
            },
            Self::Reverse { direction, .. } | Self::Rewind { direction, .. } => match direction {
                Direction::Undo => OperationName::Undo,
                Direction::Redo => OperationName::Redo,
            },
            Self::TakeBack(_) => OperationName::TakeBack,
            Self::Repair => OperationName::Repair,
        }
    }

    /// These are a person's say over an agent, so an agent may not use them.
    pub(super) fn needs_a_person(&self) -> bool {
        match self {
            Self::DecidePlan { action, .. } => *action != PlanAction::Revert,
            Self::EditMemories { edit, .. } => edit.reviewed || edit.confirmed,
            Self::PurgeMemories(_)
            | Self::VerifyMemories { .. }
            | Self::Reverse { .. }
            | Self::Accept { .. }
            | Self::Dismiss(_)
            | Self::SettleDispute { .. }
            | Self::Several(_)
            | Self::Import(_)
            | Self::ImportTasks(_)
            | Self::TakeBack(_)
            | Self::CommentOnPlan { .. }
            | Self::DecideWork { .. }
            | Self::CommentOnCode { .. }
            | Self::TakeBackFile { .. }
            | Self::SettleHold { .. }
            | Self::ReplyToTask { .. }
            | Self::SendTask { .. }
            | Self::EditQueue(_)
            | Self::Postpone { .. }
            | Self::Configure(_) => true,
            Self::AddTask { .. }
            | Self::EditTasks { .. }
            | Self::CreateTask { .. }
            | Self::UpdateTask { .. }
            | Self::MoveTask { .. }
            | Self::AddNote { .. }
            | Self::ArchiveTasks(_)
            | Self::RestoreTasks(_)
            | Self::AddMemory(_)
            | Self::ArchiveMemories { .. }
            | Self::RestoreMemories(_)
            | Self::MergeMemories { .. }
            | Self::SaveDraft { .. }
            | Self::Rewind { .. }
            | Self::Repair => false,
        }
    }

    /// These change nothing that an agent is given, so its context can stay as it is.
    pub(super) fn is_private(&self) -> bool {
        if let Self::Several(requests) = self {
            return requests.iter().all(Self::is_private);
        }
        matches!(
            self,
            Self::Dismiss(_)
                | Self::CommentOnPlan { .. }
                | Self::CommentOnCode { .. }
                | Self::TakeBackFile { .. }
                | Self::Postpone { .. }
                | Self::SendTask { .. }
                | Self::VerifyMemories { .. }
                | Self::EditQueue(_)
        )
    }
}
