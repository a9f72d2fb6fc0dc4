//! What a key can ask for, and where a link can lead.
//!
//! An action is named after its key, and each view says what it means there: `Approve` keeps a memory in one view and
//! repairs a file in another.

use crate::model::id::{MemoryId, TaskId};
use crate::tui::choices::SortOrder;
use crate::tui::view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    Show(View),
    CycleView(isize),
    CycleTab(isize),
    ScrollDetail(isize),
    Open,
    Back,
    Follow,
    Return,
    ToPrerequisite,
    ToDependant,
    ToNext,

    Search,
    Filter,
    FilterByTag,
    ToggleFailed,
    ToggleLayout,
    ToggleClosed,
    ToggleArchived,
    Sort,
    /// What an item of the menu that `Sort` opens asks for. It has no key.
    SortBy(SortOrder),
    Group,
    Fold,
    FoldAll,
    Focus,
    Reach(isize),

    New,
    NewSubtask,
    Edit,
    Rename,
    Archive,
    Mark,
    MarkAll,
    Status,
    Priority,
    Dependencies,
    Parent,
    Type,
    Note,
    Reorder(isize),
    ShiftColumn(isize),
    Approve,
    KeepAll,
    SendBack,
    Unfreeze,
    Revert,
    Diff,
    Tags,
    Links,
    Pin,
    Merge,
    Purge,
    Send,
    Queue,
    PauseQueue,
    ClearQueue,
    Later,
    ToggleOlder,
    ToggleTdd,
    RunChecks,

    Comment,
    Range,
    Criteria,
    StepByChange(isize),
    StepByFile(isize),
    StepByMatch(isize),

    Undo,
    Redo,
    CopyId,
    CopyText,
    Palette,
    Projects,
    Help,
    News,
    SetUp,
    Problems,
    Repair,
    Theme,
    Reload,
    Suspend,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Vertical(isize),
    Horizontal(isize),
    Page(isize),
    Top,
    Bottom,
}

/// Held by id, because the files may be read again before it is followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Task(TaskId),
    /// Of the task with this id.
    Plan(TaskId),
    Memory(MemoryId),
    /// The audit rows about a task or memory.
    Activity(String),
    Commit(String),
    Path(String),
    Url(String),
}
