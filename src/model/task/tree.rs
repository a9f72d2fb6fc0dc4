//! Which tasks are part of which. Nodes are positions in the backlog.
//!
//! It is always a forest, whatever the files say, so no walk over it needs a guard.

use std::collections::HashMap;

const MAX_INDENTS: usize = 8;

#[derive(Debug, Default)]
pub struct Tree {
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    /// The tasks that are at the top only because their parent would have closed a cycle.
    pub cut: Vec<usize>,
}

impl Tree {
    pub fn new(mut parents: Vec<Option<usize>>) -> Self {
        let cut = cut_cycles(&mut parents);
        let mut children = vec![Vec::new(); parents.len()];
        for (child, parent) in parents.iter().enumerate() {
            if let Some(parent) = parent {
                children[*parent].push(child);
            }
        }
        Self { parents, children, cut }
    }

    pub fn is_flat(&self) -> bool {
        self.parents.iter().all(Option::is_none)
    }

    pub fn parent(&self, task: usize) -> Option<usize> {
        self.parents[task]
    }

    /// In the order of the backlog.
    pub fn children(&self, task: usize) -> &[usize] {
        &self.children[task]
    }

    /// Nearest first.
    pub fn ancestors(&self, task: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(task), |&ancestor| self.parent(ancestor))
    }

    /// The task, then its ancestors.
    pub fn lineage(&self, task: usize) -> impl Iterator<Item = usize> {
        std::iter::once(task).chain(self.ancestors(task))
    }

    /// Each before its own children.
    pub fn descendants(&self, task: usize) -> Vec<usize> {
        let mut found = Vec::new();
        let mut to_visit: Vec<usize> = self.children(task).iter().rev().copied().collect();
        while let Some(next) = to_visit.pop() {
            found.push(next);
            to_visit.extend(self.children(next).iter().rev());
        }
        found
    }

    pub fn is_under(&self, task: usize, feature: usize) -> bool {
        self.ancestors(task).any(|ancestor| ancestor == feature)
    }

    /// Puts each task below its nearest ancestor in the list, and gives its depth there. Otherwise the order stays.
    pub fn nest(&self, tasks: &[usize]) -> Vec<(usize, usize)> {
        let mut below: HashMap<usize, Vec<usize>> = tasks.iter().map(|&task| (task, Vec::new())).collect();
        let mut to_visit = Vec::new();
        for &task in tasks.iter().rev() {
            match self.ancestors(task).find(|ancestor| below.contains_key(ancestor)) {
                Some(ancestor) => below.entry(ancestor).or_default().push(task),
                None => to_visit.push((task, 0)),
            }
        }
        let mut nested = Vec::with_capacity(tasks.len());
        while let Some((task, depth)) = to_visit.pop() {
            nested.push((task, depth));
            to_visit.extend(below[&task].iter().map(|&child| (child, depth + 1)));
        }
        nested
    }
}

/// What goes before a task at that depth of a list. It is bounded, so that a long chain leaves room for its titles.
pub fn indent(depth: usize) -> String {
    "  ".repeat(depth.min(MAX_INDENTS))
}

fn cut_cycles(parents: &mut [Option<usize>]) -> Vec<usize> {
    let mut cut = Vec::new();
    let mut reached_from = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(task) = next {
            if reached_from[task] == Some(start) {
                parents[task] = None;
                cut.push(task);
            }
            if reached_from[task].is_some() {
                break;
            }
            reached_from[task] = Some(start);
            next = parents[task];
        }
    }
    cut
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_whose_parent_is_not_listed_moves_up() {
        let tree = Tree::new(vec![None, Some(0), Some(1), None, Some(0)]);
        assert_eq!(tree.nest(&[4, 3, 2, 0]), [(3, 0), (0, 0), (4, 1), (2, 1)]);
    }

    #[test]
    fn a_cycle_is_cut_once_and_hides_no_task() {
        let tree = Tree::new(vec![Some(2), Some(0), Some(1), Some(3), Some(1)]);
        assert_eq!(tree.cut, [0, 3]);
        assert_eq!(tree.descendants(0), [1, 2, 4]);
        assert_eq!(tree.ancestors(4).collect::<Vec<_>>(), [1, 0]);
    }
}
