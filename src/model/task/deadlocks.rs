//! Tasks that wait for each other through a mix of parents and dependencies, so that none of them can ever finish.

use std::collections::HashSet;

use crate::model::task::backlog::Backlog;
use crate::model::task::graph::Graph;

/// Each task is two events here, since a child starts after its parent may start and finishes before that finishes.
pub struct Deadlocks {
    events: Graph,
}

fn start(task: usize) -> usize {
    2 * task
}

fn finish(task: usize) -> usize {
    2 * task + 1
}

/// What each event waits for, as if the tasks in `detached` had no parent.
fn events(backlog: &Backlog, detached: &HashSet<usize>) -> Vec<Vec<usize>> {
    let mut waits_for = Vec::with_capacity(2 * backlog.tasks.len());
    for (task, dependencies) in backlog.graph.waits_for.iter().enumerate() {
        waits_for.push(dependencies.iter().copied().map(finish).collect());
        waits_for.push(vec![start(task)]);
    }
    for task in 0..backlog.tasks.len() {
        if let Some(parent) = backlog.tree.parent(task)
            && !detached.contains(&task)
        {
            waits_for[start(task)].push(start(parent));
            waits_for[finish(parent)].push(finish(task));
        }
    }
    waits_for
}

/// For each task, whether putting `children` under it would make a cycle.
pub fn impossible_parents(backlog: &Backlog, children: &[usize]) -> Vec<bool> {
    let mut waits_for = events(backlog, &children.iter().copied().collect());
    // One more task stands for the new parent, so that two walks answer for every candidate.
    let parent = backlog.tasks.len();
    waits_for.push(Vec::new());
    waits_for.push(children.iter().copied().map(finish).collect());
    for &child in children {
        waits_for[start(child)].push(start(parent));
    }
    let graph = Graph::new(waits_for);
    let after_start = graph.downstream(start(parent));
    let before_finish = graph.upstream(finish(parent));
    (0..parent).map(|task| after_start[start(task)].is_some() || before_finish[finish(task)].is_some()).collect()
}

impl Deadlocks {
    pub fn of(backlog: &Backlog) -> Self {
        Self { events: Graph::new(events(backlog, &HashSet::new())) }
    }

    /// For each task, whether it cannot finish before this one has started, and so cannot be its dependency.
    pub fn finishing_after(&self, task: usize) -> Vec<bool> {
        let steps = self.events.downstream(start(task));
        (0..steps.len() / 2).map(|other| steps[finish(other)].is_some()).collect()
    }

    /// One way round, which starts and ends at the task.
    pub fn around(&self, task: usize) -> Option<Vec<usize>> {
        for event in [start(task), finish(task)] {
            for &next in &self.events.waits_for[event] {
                if self.events.is_cycle_edge(next, event) {
                    let mut way = vec![task];
                    way.extend(self.events.path(next, event)?.iter().map(|event| event / 2));
                    way.dedup();
                    return Some(way);
                }
            }
        }
        None
    }
}
