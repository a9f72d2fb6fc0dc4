//! Walks over the dependency graph. Nodes are positions in the backlog.

use std::collections::VecDeque;
use std::sync::OnceLock;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

#[derive(Debug, Default)]
pub struct Graph {
    pub waits_for: Vec<Vec<usize>>,
    pub unblocks: Vec<Vec<usize>>,
    /// Most commands need none.
    groups: OnceLock<Groups>,
}

/// Strongly connected groups.
#[derive(Debug)]
struct Groups {
    /// Each after those it waits for.
    members: Vec<Vec<usize>>,
    of_task: Vec<usize>,
}

impl Groups {
    fn of(waits_for: &[Vec<usize>]) -> Self {
        let mut directed = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = waits_for.iter().map(|_| directed.add_node(())).collect();
        for (task, dependencies) in waits_for.iter().enumerate() {
            for &dependency in dependencies {
                directed.add_edge(nodes[task], nodes[dependency], ());
            }
        }
        let members: Vec<Vec<usize>> =
            kosaraju_scc(&directed).iter().map(|group| group.iter().map(|node| node.index()).collect()).collect();
        let mut of_task = vec![0; waits_for.len()];
        for (number, group) in members.iter().enumerate() {
            for &node in group {
                of_task[node] = number;
            }
        }
        Self { members, of_task }
    }
}

impl Graph {
    pub fn new(waits_for: Vec<Vec<usize>>) -> Self {
        let mut unblocks = vec![Vec::new(); waits_for.len()];
        for (task, dependencies) in waits_for.iter().enumerate() {
            for &dependency in dependencies {
                unblocks[dependency].push(task);
            }
        }
        Self { waits_for, unblocks, groups: OnceLock::new() }
    }

    fn groups(&self) -> &Groups {
        self.groups.get_or_init(|| Groups::of(&self.waits_for))
    }

    pub fn has_edges(&self, task: usize) -> bool {
        !self.waits_for[task].is_empty() || !self.unblocks[task].is_empty()
    }

    pub fn is_cycle_edge(&self, dependency: usize, task: usize) -> bool {
        self.groups().of_task[dependency] == self.groups().of_task[task]
    }

    pub fn in_cycle(&self, task: usize) -> bool {
        self.waits_for[task].iter().any(|&dependency| self.is_cycle_edge(dependency, task))
    }

    /// One way round each group of tasks that wait for each other, starting and ending at its first task.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let mut cycles: Vec<Vec<usize>> =
            self.groups().members.iter().filter_map(|group| self.way_round(group)).collect();
        cycles.sort();
        cycles
    }

    fn way_round(&self, group: &[usize]) -> Option<Vec<usize>> {
        let first = *group.iter().min()?;
        let next = *self.waits_for[first].iter().find(|&&dependency| self.is_cycle_edge(dependency, first))?;
        let mut way = self.path(next, first)?;
        way.insert(0, first);
        Some(way)
    }

    /// The shortest chain by which `from` waits for `to`, both included.
    pub fn path(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let steps = distances(&self.unblocks, &[to]);
        let mut path = vec![from];
        for left in (0..steps[from]?).rev() {
            let next = self.waits_for[*path.last()?].iter().find(|&&next| steps[next] == Some(left))?;
            path.push(*next);
        }
        Some(path)
    }

    /// For each task, how many steps before `task` it lies, if `task` waits for it at all.
    pub fn upstream(&self, task: usize) -> Vec<Option<usize>> {
        self.upstream_of_any(&[task])
    }

    pub fn downstream(&self, task: usize) -> Vec<Option<usize>> {
        self.downstream_of_any(&[task])
    }

    pub fn upstream_of_any(&self, tasks: &[usize]) -> Vec<Option<usize>> {
        distances(&self.waits_for, tasks)
    }

    pub fn downstream_of_any(&self, tasks: &[usize]) -> Vec<Option<usize>> {
        distances(&self.unblocks, tasks)
    }

    /// The longest chain of two or more counted tasks, first to last. Edges within a cycle are left out.
    pub fn longest_chain(&self, counts: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut length = vec![0_usize; self.waits_for.len()];
        let longest_before = |length: &[usize], task: usize| {
            let before = self.waits_for[task].iter().rev().copied();
            before
                .filter(|&other| length[other] > 0 && !self.is_cycle_edge(other, task))
                .max_by_key(|&other| length[other])
        };
        for &task in self.groups().members.iter().flatten().filter(|&&task| counts(task)) {
            length[task] = 1 + longest_before(&length, task).map_or(0, |other| length[other]);
        }
        let mut next = (0..length.len()).rev().filter(|&task| length[task] > 1).max_by_key(|&task| length[task]);
        let mut chain = Vec::new();
        while let Some(task) = next {
            chain.push(task);
            next = longest_before(&length, task);
        }
        chain.reverse();
        chain
    }
}

fn distances(edges: &[Vec<usize>], starts: &[usize]) -> Vec<Option<usize>> {
    let mut steps = vec![None; edges.len()];
    let mut queue = VecDeque::new();
    for &start in starts {
        steps[start] = Some(0);
        queue.push_back((start, 0));
    }
    while let Some((node, distance)) = queue.pop_front() {
        for &next in &edges[node] {
            if steps[next].is_none() {
                steps[next] = Some(distance + 1);
                queue.push_back((next, distance + 1));
            }
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_chain_skips_what_does_not_count() {
        let graph = Graph::new(vec![vec![], vec![0], vec![1], vec![0], vec![2, 3]]);
        assert_eq!(graph.longest_chain(|_| true), [0, 1, 2, 4]);
        assert_eq!(graph.longest_chain(|task| task != 1), [0, 3, 4]);
        assert!(graph.longest_chain(|task| task == 4).is_empty());
    }

    #[test]
    fn cycles_come_with_their_path() {
        let graph = Graph::new(vec![vec![2], vec![0], vec![1], vec![3], vec![0]]);
        assert_eq!(graph.cycles(), [vec![0, 2, 1, 0], vec![3, 3]]);
        assert_eq!([0, 3, 4].map(|task| graph.in_cycle(task)), [true, true, false]);
        assert_eq!(graph.longest_chain(|_| true), [0, 4]);
    }
}
