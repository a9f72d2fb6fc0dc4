//! Tasks that wait for each other through a mix of parents and dependencies, so that none of them can ever finish.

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

impl Deadlocks {
    pub fn of(backlog: &Backlog) -> Self {
        let mut waits_for = Vec::with_capacity(2 * backlog.tasks.len());
        for (task, dependencies) in backlog.graph.waits_for.iter().enumerate() {
            let mut before_start: Vec<usize> = dependencies.iter().copied().map(finish).collect();
            before_start.extend(backlog.tree.parent(task).map(start));
            let mut before_finish = vec![start(task)];
            before_finish.extend(backlog.tree.children(task).iter().copied().map(finish));
            waits_for.push(before_start);
            waits_for.push(before_finish);
        }
        Self { events: Graph::new(waits_for) }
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
