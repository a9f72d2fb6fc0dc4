//! The same project in the repository's other worktrees.

use crate::model::activity::worktree::Worktree;
use crate::project::opening::Project;

impl Project {
    /// The one that it was opened in.
    pub fn worktree(&self) -> Worktree {
        Worktree { root: self.root().to_owned(), branch: self.git().branch() }
    }
}
