//! Where a person's request about a task's work belongs, when they have named no worktree.

use crate::error::{Error, Result};
use crate::model::activity::worktree::Site;
use crate::model::id::TaskRef;
use crate::project::worktrees::Elsewhere;
use crate::project::{Project, Request, WorkAction};

/// The worktree that is building the task or has built it, and so knows its changes.
pub fn site_of_work(project: &Project, id: &TaskRef) -> Site {
    if project.other_worktrees().is_empty() {
        return Site::Here;
    }
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let Ok(position) = backlog.find_unique(id) else { return Site::Here };
    let is_there = |site: &Site| project.at(site).is_ok_and(|other| other.tasks().backlog().find(id).is_ok());
    let building = Elsewhere::read(project, backlog).worktree_of(position).cloned();
    let worktree = building.or_else(|| project.worktree_that_built(&backlog.tasks[position]));
    worktree.map(Site::Other).filter(is_there).unwrap_or_default()
}

pub(super) fn site_for(project: &Project, request: &Request) -> Result<Site> {
    let (Request::DecideWork { id, .. }
    | Request::CommentOnCode { id, .. }
    | Request::TakeBackFile { id, .. }
    | Request::SettleHold { id, .. }
    | Request::ReplyToTask { id, .. }) = request
    else {
        return Ok(Site::Here);
    };
    let site = site_of_work(project, id);
    if site == Site::Here && matches!(request, Request::DecideWork { action: WorkAction::Accept, .. }) {
        refuse_unmerged_subtasks(project, id)?;
    }
    Ok(site)
}

/// The feature's diff has them, so "they are open" would only puzzle.
fn refuse_unmerged_subtasks(project: &Project, id: &TaskRef) -> Result<()> {
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let feature = backlog.find_unique(id)?;
    if backlog.tree.children(feature).is_empty() {
        return Ok(());
    }
    let elsewhere = Elsewhere::read(project, backlog);
    let subtasks = elsewhere.unmerged(backlog).filter(|&task| backlog.tree.is_under(task, feature));
    let mut branches: Vec<String> = subtasks.filter_map(|task| Some(elsewhere.worktree_of(task)?.name())).collect();
    branches.sort();
    branches.dedup();
    if branches.is_empty() {
        return Ok(());
    }
    let cause = format!("{} has subtasks that are done only in {}", backlog.tasks[feature].id, branches.join(" and "));
    Err(Error::new(cause).hint("commit them there and merge them here, then accept it"))
}

/// The worktree where a feature came together has only the earlier work of a subtask that was sent back since.
pub(super) fn refuse_reworked_subtasks(project: &Project, id: &TaskRef) -> Result<()> {
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let subtasks = backlog.tree.descendants(backlog.find_unique(id)?);
    if subtasks.is_empty() {
        return Ok(());
    }
    let elsewhere = Elsewhere::read(project, backlog);
    let furthest = elsewhere.apply(backlog);
    for subtask in subtasks {
        if backlog.tasks[subtask].is_closed()
            && !furthest.tasks[subtask].is_closed()
            && let Some(worktree) = elsewhere.worktree_of(subtask)
        {
            return Err(Error::new(format!("its subtask {} is open again in {worktree}", backlog.tasks[subtask].id))
                .hint("accept the feature once that is done and merged"));
        }
    }
    Ok(())
}
