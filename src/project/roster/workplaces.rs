//! The repository's worktrees with their tasks. Another's are read only when they are asked for.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::model::activity::worktree::Worktree;
use crate::model::id::TaskId;
use crate::model::review::log::{Event, ReviewLog};
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::project::tasks::set::TaskSet;
use crate::project::worktrees::{Reading, worktree_at};
use crate::store::backlog::folders::Folder;
use crate::store::backlog::review_log;
use crate::store::local::live::Bridges;
use crate::store::{Store, discovery};

#[derive(Clone, Copy)]
pub struct Workplace<'a> {
    pub store: &'a Store,
    pub backlog: &'a Backlog,
}

impl<'a> Workplace<'a> {
    pub fn worktree(self) -> Worktree {
        worktree_at(self.store.root())
    }

    pub fn position(self, id: &TaskId) -> Option<usize> {
        self.backlog.position_of(id)
    }

    pub fn task(self, id: &TaskId) -> Option<&'a Task> {
        self.backlog.task_with(id)
    }

    pub fn review_log(self, task: &Task) -> ReviewLog {
        Folder::existing(task).map(|folder| review_log::read(self.store, &folder)).unwrap_or_default()
    }

    /// Whether the task is open because a person sent its work back.
    pub fn is_sent_back(self, id: &TaskId) -> bool {
        let Some(task) = self.task(id).filter(|task| !task.is_closed()) else { return false };
        self.review_log(task).instructions().iter().any(|record| record.event == Event::SentBack)
    }

    pub fn is_running(self, run: &str) -> bool {
        Bridges::of(self.store).live().iter().any(|bridge| bridge.name == run)
    }

    pub fn is(self, other: Self) -> bool {
        self.store.root() == other.store.root()
    }
}

struct Other {
    store: Store,
    tasks: OnceCell<TaskSet>,
}

impl Other {
    fn workplace(&self) -> Workplace<'_> {
        Workplace { store: &self.store, backlog: self.tasks.get_or_init(|| TaskSet::load(&self.store)).backlog() }
    }
}

pub struct Workplaces<'a> {
    pub here: Workplace<'a>,
    others: OnceCell<Vec<Other>>,
    known: &'a [Reading],
    /// What git has answered, by worktree and branch.
    unmerged: RefCell<HashMap<(PathBuf, String), bool>>,
}

impl<'a> Workplaces<'a> {
    pub fn around(store: &'a Store, backlog: &'a Backlog) -> Self {
        Self { here: Workplace { store, backlog }, others: OnceCell::new(), known: &[], unmerged: RefCell::default() }
    }

    /// Spares reading those worktrees' tasks again.
    pub fn knowing(self, known: &'a [Reading]) -> Self {
        Self { known, ..self }
    }

    fn others(&self) -> &[Other] {
        self.others.get_or_init(|| {
            let mut others = Vec::new();
            for store in discovery::other_worktrees(self.here.store) {
                let known = self.known.iter().find(|reading| reading.project.root() == store.root());
                let tasks = known.map_or_else(OnceCell::new, |reading| OnceCell::from(TaskSet::clone(&reading.tasks)));
                others.push(Other { store, tasks });
            }
            others
        })
    }

    /// Nothing for a worktree that has been removed.
    pub fn at(&self, root: &Path) -> Option<Workplace<'_>> {
        if root == self.here.store.root() {
            return Some(self.here);
        }
        self.others().iter().find(|other| other.store.root() == root).map(Other::workplace)
    }

    /// Whether `source` has been removed or has switched, and has left commits on its branch that `workplace` lacks.
    pub fn has_left_unmerged_branch(&self, source: &Worktree, workplace: Workplace<'_>) -> bool {
        let Some(branch) = &source.branch else { return false };
        if self.at(&source.root).is_some_and(|there| there.worktree() == *source) {
            return false;
        }
        *self.unmerged.borrow_mut().entry((workplace.store.root().to_owned(), branch.clone())).or_insert_with(|| {
            let range = format!("HEAD..refs/heads/{branch}");
            let commit = workplace.store.git().line(&["rev-list", "--max-count=1", &range, "--"]);
            commit.is_some_and(|commit| !commit.is_empty())
        })
    }

    /// This one first.
    pub fn all(&self) -> impl Iterator<Item = Workplace<'_>> {
        std::iter::once(self.here).chain(self.others().iter().map(Other::workplace))
    }
}
