//! The plans that bear on a task, as the files have them now.

use crate::model::plan::{GoverningPlan, Plan};
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan;

/// One that cannot be read counts as none.
pub fn own_plan(store: &Store, task: &Task) -> Plan {
    Folder::of(task).and_then(|folder| read_plan(store, &folder)).unwrap_or_default()
}

pub fn governing_plan(store: &Store, backlog: &Backlog, task: &Task) -> GoverningPlan {
    GoverningPlan::of(backlog, task, |task| own_plan(store, task))
}
