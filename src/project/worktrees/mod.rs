//! The same project in the repository's other worktrees: reading it there, changing it there, and noticing its changes.

mod built;
mod elsewhere;
mod steps;
mod watching;

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::model::activity::worktree::{Site, Worktree};
use crate::project::memories::set::MemorySet;
use crate::project::opening::Project;
use crate::project::tasks::set::TaskSet;
pub(in crate::project) use crate::project::worktrees::built::{files_as_built, worktree_that_built};
pub use crate::project::worktrees::elsewhere::Elsewhere;
pub use crate::project::worktrees::steps::Step;
pub use crate::project::worktrees::watching::{OtherPanels, RepositoryWatcher};
use crate::store::git::checkout::Git;

/// One site's tasks and memories, read at one moment.
#[derive(Clone)]
pub struct Reading {
    pub site: Site,
    pub project: Project,
    pub tasks: Arc<TaskSet>,
    pub memories: Arc<MemorySet>,
}

impl Reading {
    pub fn here(project: &Project) -> Self {
        Self::of(Site::Here, project.clone())
    }

    /// For one of [`Project::other_sites`].
    pub fn elsewhere(project: Project) -> Self {
        Self::of(Site::Other(project.worktree()), project)
    }

    fn of(site: Site, project: Project) -> Self {
        Self { site, tasks: Arc::new(project.tasks()), memories: Arc::new(project.memories()), project }
    }
}

/// With the branch that it is on now.
pub fn worktree_at(root: &Path) -> Worktree {
    Worktree { root: root.to_owned(), branch: Git::at(root).branch() }
}

pub fn worktree_is_gone(worktree: &Worktree) -> Error {
    Error::new(format!("the worktree of {} is gone", worktree.name()))
        .hint("`git worktree list` shows those that are left")
}

impl Project {
    /// The one that it was opened in.
    pub fn worktree(&self) -> Worktree {
        worktree_at(self.root())
    }

    /// Whether this is the worktree that outlasts the others.
    pub fn is_in_main_worktree(&self) -> bool {
        self.git().repository().is_some_and(|repository| repository.git_folder == repository.common)
    }

    /// The project as it is in that site's files, with the same actor.
    pub fn at(&self, site: &Site) -> Result<Self> {
        let Site::Other(worktree) = site else { return Ok(self.clone()) };
        let found = self.other_worktrees().into_iter().find(|other| other.root() == worktree.root);
        found.ok_or_else(|| worktree_is_gone(worktree))
    }
}
