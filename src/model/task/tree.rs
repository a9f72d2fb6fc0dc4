//! Which tasks are part of which. Nodes are positions in the backlog.
//!
//! It is always a forest, whatever the files say, so no walk over it needs a guard.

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
    fn a_cycle_is_cut_once_and_hides_no_task() {
        let tree = Tree::new(vec![Some(2), Some(0), Some(1), Some(3), Some(1)]);
        assert_eq!(tree.cut, [0, 3]);
        assert_eq!(tree.descendants(0), [1, 2, 4]);
        assert_eq!(tree.ancestors(4).collect::<Vec<_>>(), [1, 0]);
    }
}
