//! Which worktree built a task. Git carries the code and the logs, but the record of the changes stays there.

use crate::model::activity::worktree::Worktree;
use crate::model::review::log::Event;
use crate::model::review::work::Work;
use crate::model::task::Task;
use crate::project::opening::Project;
use crate::project::tasks::files::TaskFiles;
use crate::project::worktrees::worktree_at;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::review_log;
use crate::store::local::task_records::TaskRecords;
use crate::store::{Store, discovery};

fn work_in(store: &Store, task: &Task) -> Option<Work> {
    TaskRecords::of(store).work(task).filter(|work| work.all_changes().any(|changes| !changes.is_empty()))
}

/// Another worktree that shares this one's folder, or one whose closed work has been merged here.
fn builder(store: &Store, task: &Task) -> Option<Store> {
    if let Some(work) = work_in(store, task) {
        let root = work.worktree?.root;
        return discovery::other_worktrees(store)
            .into_iter()
            .find(|other| other.root() == root && store.shares_files_with(other));
    }
    if !task.is_closed() || task.last_review.is_none() {
        return None;
    }
    let folder = Folder::existing(task)?;
    let closing = review_log::read(store, &folder).0.into_iter().rfind(|record| record.event == Event::Closed)?;
    let mut others = discovery::other_folders(store);
    others.retain(|other| work_in(other, task).is_some() && review_log::read(other, &folder).0.contains(&closing));
    // One may have an attempt that it gave up, and the closing only through a merge.
    others.into_iter().max_by_key(|other| work_in(other, task).is_some_and(|work| work.tree == closing.signature.tree))
}

/// This worktree's files, with the changes and the checks that the worktree which built the task has seen.
pub(in crate::project) fn files_as_built(store: &Store, task: &Task) -> TaskFiles {
    let files = TaskFiles::read(store, task);
    let Some(builder) = builder(store, task) else { return files };
    let TaskFiles { evidence_log, mut work, code_comments, code, .. } = TaskFiles::read(&builder, task);
    if let Some(work) = &mut work {
        work.worktree = Some(worktree_at(builder.root()));
    }
    TaskFiles { evidence_log, work, code_comments, code, ..files }
}

/// Nothing where that is this one, or not known.
pub(in crate::project) fn worktree_that_built(store: &Store, task: &Task) -> Option<Worktree> {
    Some(worktree_at(builder(store, task)?.root()))
}

impl Project {
    pub fn worktree_that_built(&self, task: &Task) -> Option<Worktree> {
        worktree_that_built(&self.store, task)
    }

    pub fn task_files_as_built(&self, task: &Task) -> TaskFiles {
        files_as_built(&self.store, task)
    }

    /// The other worktrees whose `.meridian/` is a link to this one's, or the other way round.
    pub fn worktrees_sharing_files(&self) -> Vec<Self> {
        let mut others = self.other_worktrees();
        others.retain(|other| self.store.shares_files_with(&other.store));
        others
    }
}
