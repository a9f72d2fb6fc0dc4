//! The tasks as they were read at one moment.

use serde::{Deserialize, Serialize};

use crate::model::fault::Fault;
use crate::model::plan::PlanSummary;
use crate::model::review::log::Event;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;

#[derive(Debug, Default)]
pub struct LoadedTasks {
    pub backlog: Backlog,
    /// What could not be read. Faults of meaning, such as cycles, are the doctor's.
    pub faults: Vec<Fault>,
    pub highest_number: u64,
    /// Of the lists and the folders' names, where those are all that it was made from.
    pub(super) key: Option<u64>,
}

impl LoadedTasks {
    /// With tasks that are not the files' own, so that no cache takes them for those.
    pub fn with_backlog(&self, backlog: Backlog) -> Self {
        Self { backlog, faults: self.faults.clone(), highest_number: self.highest_number, key: None }
    }
}

/// What a task takes from the files in its folder.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FolderSummary {
    pub(super) plan: PlanSummary,
    pub(super) last_review: Option<Event>,
}

impl FolderSummary {
    pub(super) fn of(task: &Task) -> Self {
        Self { plan: task.plan, last_review: task.last_review }
    }

    pub(super) fn give_to(self, task: &mut Task) {
        task.plan = self.plan;
        task.last_review = self.last_review;
    }
}

/// Which of the files that its summary is read from a task's folder has.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PresentFiles {
    pub(super) plan: bool,
    pub(super) decisions: bool,
    pub(super) reviews: bool,
}

impl PresentFiles {
    pub(super) const MAYBE_ALL: Self = Self { plan: true, decisions: true, reviews: true };
}
