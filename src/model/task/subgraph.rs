//! The part of the dependency graph that gets drawn.

use petgraph::unionfind::UnionFind;

use crate::model::task::Place;
use crate::model::task::backlog::Backlog;

#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    pub hide_closed: bool,
    /// A task, and how many steps from it to include.
    pub around: Option<(usize, usize)>,
}

#[derive(Debug, Default)]
pub struct Subgraph {
    /// Positions in the backlog. Groups with open work come first.
    pub tasks: Vec<usize>,
    /// (prerequisite, dependant), as positions in `tasks`.
    pub edges: Vec<(usize, usize)>,
}

impl Scope {
    /// For each task of the backlog, whether it is drawn.
    fn shown(self, backlog: &Backlog) -> Vec<bool> {
        let graph = &backlog.graph;
        let is_live = |position: usize| backlog.tasks[position].place != Place::Archive;
        let mut shown = Vec::with_capacity(backlog.tasks.len());
        for (position, task) in backlog.tasks.iter().enumerate() {
            let matters = is_live(position) || graph.unblocks[position].iter().any(|&other| is_live(other));
            shown.push(matters && !(self.hide_closed && task.is_closed()));
        }
        if let Some((centre, steps)) = self.around {
            let upstream = graph.upstream(centre);
            let downstream = graph.downstream(centre);
            let is_near = |distance: Option<usize>| distance.is_some_and(|distance| distance <= steps);
            for (position, is_shown) in shown.iter_mut().enumerate() {
                *is_shown &= is_near(upstream[position]) || is_near(downstream[position]);
            }
            shown[centre] = true;
        }
        shown
    }
}

impl Subgraph {
    pub fn of(backlog: &Backlog, scope: Scope) -> Self {
        let shown = scope.shown(backlog);
        let mut tasks: Vec<usize> = (0..shown.len()).filter(|&task| shown[task]).collect();

        let mut pairs = Vec::new();
        let mut groups = UnionFind::new(backlog.tasks.len());
        for &task in &tasks {
            for &dependency in &backlog.graph.waits_for[task] {
                if shown[dependency] {
                    pairs.push((dependency, task));
                    groups.union(dependency, task);
                }
            }
        }
        let mut has_open_work = vec![false; shown.len()];
        for &task in &tasks {
            has_open_work[groups.find_mut(task)] |= !backlog.tasks[task].is_closed();
        }
        tasks.sort_by_cached_key(|&task| !has_open_work[groups.find(task)]);

        let mut node_of = vec![0; shown.len()];
        for (node, &task) in tasks.iter().enumerate() {
            node_of[task] = node;
        }
        let edges = pairs.iter().map(|&(dependency, task)| (node_of[dependency], node_of[task])).collect();
        Self { tasks, edges }
    }
}
