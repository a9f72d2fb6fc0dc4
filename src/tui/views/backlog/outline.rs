//! The backlog as a tree. A feature stands whole under the heading of its most advanced open task.
//!
//! Nothing here recurses, so a chain of any length is safe.

use crate::model::task::Place;
use crate::model::task::backlog::Backlog;
use crate::tui::choices::{Folds, SortOrder};
use crate::tui::views::backlog::sort;
use crate::tui::views::backlog::standing::{HEADINGS, Standing};
use crate::tui::views::tasks::branch::{Branch, Fold};
use crate::tui::views::tasks::rows::task_row;
use crate::tui::widgets::list::Row;

/// What the tree is made from.
pub struct Wanted<'a> {
    pub backlog: &'a Backlog,
    pub standings: &'a [Standing],
    /// Their ancestors come with them.
    pub tasks: &'a [usize],
    /// Without one, `tasks` are search results, which keep their rank and have no headings.
    pub order: Option<SortOrder>,
    pub hides_closed: bool,
    pub folds: &'a Folds,
}

#[derive(Default)]
pub struct Outline {
    /// By position, for the tasks that have a row.
    branches: Vec<Option<Branch>>,
    /// By position: the foremost standing of a task and of those below it.
    standings: Vec<Option<Standing>>,
}

/// The backlog and the archive are two lists, and no branch leads from one to the other.
pub fn parent_in_list(backlog: &Backlog, task: usize) -> Option<usize> {
    let is_archived = |task: usize| backlog.tasks[task].place == Place::Archive;
    backlog.tree.parent(task).filter(|&parent| is_archived(parent) == is_archived(task))
}

impl Outline {
    pub fn new(wanted: &Wanted<'_>) -> (Self, Vec<Row>) {
        let backlog = wanted.backlog;
        let size = backlog.tasks.len();
        let mut outline = Self { branches: vec![None; size], standings: vec![None; size] };
        let mut tasks = outline.gather(wanted);
        if let Some(order) = wanted.order {
            tasks.sort_unstable();
            sort::apply(order, &mut tasks, backlog, |task| outline.standings[task]);
        }

        let mut children = vec![Vec::new(); size];
        let mut sections: [(usize, Vec<usize>); HEADINGS.len()] = Default::default();
        for task in tasks {
            let Some(standing) = outline.standings[task] else { continue };
            let siblings = if let Some(parent) = parent_in_list(backlog, task) {
                &mut children[parent]
            } else {
                let (count, roots) = &mut sections[if wanted.order.is_some() { standing.section() } else { 0 }];
                *count += 1;
                roots
            };
            if !(wanted.hides_closed && standing == Standing::Closed) {
                siblings.push(task);
            }
        }

        let mut rows = Vec::new();
        for (heading, (count, roots)) in HEADINGS.iter().zip(sections) {
            if wanted.order.is_some() && count > 0 {
                rows.push(Row::heading(*heading, count));
            }
            outline.add_rows(&mut rows, &roots, &children, wanted);
        }
        (outline, rows)
    }

    /// The wanted tasks and their ancestors, in the order in which they are first met.
    fn gather(&mut self, wanted: &Wanted<'_>) -> Vec<usize> {
        let mut met = Vec::new();
        for &task in wanted.tasks {
            let standing = wanted.standings[task];
            let mut above = Some(task);
            while let Some(current) = above {
                match self.standings[current] {
                    Some(known) if known <= standing => break,
                    Some(_) => {}
                    None => met.push(current),
                }
                self.standings[current] = Some(standing);
                above = parent_in_list(wanted.backlog, current);
            }
        }
        met
    }

    fn add_rows(&mut self, rows: &mut Vec<Row>, roots: &[usize], children: &[Vec<usize>], wanted: &Wanted<'_>) {
        let mut waiting: Vec<(usize, Branch)> = roots.iter().rev().map(|&root| (root, Branch::ROOT)).collect();
        while let Some((task, mut branch)) = waiting.pop() {
            if !children[task].is_empty() {
                branch.fold = if wanted.folds.has(wanted.backlog, task) { Fold::Closed } else { Fold::Open };
            }
            self.branches[task] = Some(branch);
            rows.push(task_row(wanted.backlog, task));
            if branch.fold == Fold::Open {
                for (from_last, &child) in children[task].iter().rev().enumerate() {
                    waiting.push((child, branch.below(from_last > 0)));
                }
            }
        }
    }

    pub fn branch(&self, task: usize) -> Option<Branch> {
        *self.branches.get(task)?
    }

    pub fn standing(&self, task: usize) -> Option<Standing> {
        *self.standings.get(task)?
    }

    pub fn can_fold(&self, task: usize) -> bool {
        self.branch(task).is_some_and(|branch| branch.fold != Fold::None)
    }
}
