//! What the roster comes to at one moment, as seen from one worktree.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::activity::worktree::Worktree;
use crate::model::id::TaskId;
use crate::model::roster::queue::Stop;
use crate::model::task::backlog::Backlog;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assignments {
    /// The tasks that are open here, and that a session has or had.
    pub whereabouts: BTreeMap<TaskId, Whereabouts>,
    /// The tasks whose plan waits in another worktree, and has not been approved here.
    pub plans_elsewhere: BTreeMap<TaskId, Worktree>,
    /// Those that have yet to run, in their order.
    pub queued: Vec<TaskId>,
}

impl Assignments {
    /// Where the plan of the task, or of a feature above it, waits.
    pub fn plan_elsewhere(&self, backlog: &Backlog, task: usize) -> Option<&Worktree> {
        backlog.tree.lineage(task).find_map(|above| self.plans_elsewhere.get(&backlog.tasks[above].id))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Whereabouts {
    pub state: ClaimState,
    pub session: String,
    #[serde(flatten)]
    pub worktree: Worktree,
    /// Whether that is another than the one that it is seen from.
    #[serde(skip)]
    pub is_elsewhere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimState {
    /// A live session has it.
    Claimed,
    /// Its session ended with the task under way.
    Left,
    /// It was closed in a worktree that this one has not merged.
    Finished,
}

impl Whereabouts {
    pub fn describe(&self) -> String {
        match self.state {
            ClaimState::Claimed => format!("claimed in {}", self.worktree),
            ClaimState::Left => format!("left unfinished in {}", self.worktree),
            ClaimState::Finished => format!("done in {}", self.worktree),
        }
    }
}

/// Why a task cannot start in some worktree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Merge {
        lacks: Lack,
        from: Worktree,
        into: Worktree,
    },
    GitHasStopped(Worktree),
    PlanWaits(TaskId),
    /// The task has this status, or else that feature above it.
    Status {
        feature: Option<TaskId>,
        status: String,
    },
    /// Since it was queued, the task or a feature above it has got this status in another worktree.
    CalledOff {
        task: TaskId,
        status: String,
        worktree: Worktree,
    },
    /// Its code and the person's comments are there.
    SentBack(Worktree),
    WaitsFor(String),
    Taken(Whereabouts),
    Gone,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lack {
    Task,
    Approval(TaskId),
    Code(TaskId),
    /// It is on a branch that its worktree has left.
    CommittedCode(TaskId),
}

impl Obstacle {
    pub fn describe(&self) -> String {
        match self {
            Self::Merge { lacks, from, into } => {
                let what = match lacks {
                    Lack::Task => "the task".to_owned(),
                    Lack::Approval(owner) => format!("the approval of {owner}"),
                    Lack::Code(task) => format!("the code of {task}"),
                    Lack::CommittedCode(task) => return format!("needs the code of {task}: merge {from} into {into}"),
                };
                format!("needs {what}: commit it in {from}, and merge that into {into}")
            }
            Self::GitHasStopped(worktree) => format!("waits for the merge or rebase in {worktree} to be finished"),
            Self::PlanWaits(owner) => format!("waits for a decision on the plan of {owner}"),
            Self::Status { feature: None, status } => format!("is {status}"),
            Self::Status { feature: Some(feature), status } => format!("waits while {feature} is {status}"),
            Self::CalledOff { task, status, worktree } => format!("waits while {task} is {status} in {worktree}"),
            Self::SentBack(worktree) => format!("was sent back, and waits for the agent in {worktree}"),
            Self::WaitsFor(task) => format!("waits for {task}"),
            Self::Taken(whereabouts) => format!("is {}", whereabouts.describe()),
            Self::Gone => "is in no worktree's backlog".to_owned(),
        }
    }
}

/// Why the queue may not prompt a session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hindrance {
    /// The person has gone on to another session of its host.
    Left,
    Asking,
    /// A message would make its undo final.
    Undone,
    Held,
    Planning,
    UnqueuedTask(TaskId),
}

impl Hindrance {
    pub fn describe(&self) -> String {
        match self {
            Self::Left => "is not the session that you used last; send it any message".to_owned(),
            Self::Asking => "waits for your answer".to_owned(),
            Self::Undone => "waits after /undo; send it any message, or /redo".to_owned(),
            Self::Held => "is held until its plan is approved".to_owned(),
            Self::Planning => "is planning; switch it to build, and send it any message".to_owned(),
            Self::UnqueuedTask(task) => format!("has {task} open; queue or close that, or send it a queued task"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueueStatus {
    pub rows: Vec<Row>,
    pub is_paused: bool,
    pub stops: Vec<Stop>,
    /// Why nothing can go on, although nothing has stopped. It goes on by itself once that changes.
    pub stall: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub task: TaskId,
    pub title: String,
    pub state: RowState,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowState {
    /// Where an agent closed it, if one did.
    Done(Option<Worktree>),
    Working(Worktree),
    Stopped(Stop),
    Ready,
    Waiting(Obstacle),
}

impl RowState {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Done(_) => "done",
            Self::Working(_) => "working",
            Self::Stopped(_) => "stopped",
            Self::Ready => "ready",
            Self::Waiting(_) => "waiting",
        }
    }

    pub fn detail(&self) -> Option<String> {
        match self {
            Self::Done(Some(worktree)) | Self::Working(worktree) => Some(format!("in {worktree}")),
            Self::Stopped(stop) => Some(stop.describe()),
            Self::Waiting(obstacle) => Some(obstacle.describe()),
            Self::Done(None) | Self::Ready => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum QueueState {
    Empty,
    Running,
    Waiting,
    Stopped,
    Paused,
    Finished,
}

impl QueueStatus {
    pub fn done(&self) -> usize {
        self.rows.iter().filter(|row| matches!(row.state, RowState::Done(_))).count()
    }

    pub fn state(&self) -> QueueState {
        if self.rows.is_empty() {
            QueueState::Empty
        } else if self.done() == self.rows.len() {
            QueueState::Finished
        } else if self.is_paused {
            QueueState::Paused
        } else if !self.stops.is_empty() {
            QueueState::Stopped
        } else if self.stall.is_some() {
            QueueState::Waiting
        } else {
            QueueState::Running
        }
    }

    /// Why it is not running.
    pub fn reason(&self) -> Option<String> {
        self.stops.first().map(Stop::describe).or_else(|| self.stall.clone())
    }
}
