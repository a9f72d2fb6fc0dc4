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

impl Subgraph {
    pub fn of(backlog: &Backlog, scope: Scope) -> Self {
        let graph = &backlog.graph;
        let reach = scope.around.map(|(task, steps)| (graph.upstream(task), graph.downstream(task), steps));
        let is_shown = |position: usize| {
            let task = &backlog.tasks[position];
            let is_centre = scope.around.is_some_and(|(centre, _)| centre == position);
            let is_near = reach.as_ref().is_none_or(|(up, down, steps)| {
                [up[position], down[position]].iter().flatten().any(|distance| distance <= steps)
            });
            let is_live = |other: &usize| backlog.tasks[*other].place != Place::Archive;
            let matters = is_live(&position) || graph.unblocks[position].iter().any(is_live);
            is_centre || (is_near && matters && !(scope.hide_closed && task.is_closed()))
        };
        let shown: Vec<bool> = (0..backlog.tasks.len()).map(is_shown).collect();
        let mut tasks: Vec<usize> = (0..shown.len()).filter(|&task| shown[task]).collect();

        let pairs =
            tasks.iter().flat_map(|&task| graph.waits_for[task].iter().map(move |&dependency| (dependency, task)));
        let pairs: Vec<(usize, usize)> = pairs.filter(|&(dependency, _)| shown[dependency]).collect();
        let mut groups = UnionFind::new(backlog.tasks.len());
        for &(dependency, task) in &pairs {
            groups.union(dependency, task);
        }
        let mut has_open_work = vec![false; shown.len()];
        for &task in &tasks {
            has_open_work[groups.find_mut(task)] |= !backlog.tasks[task].is_closed();
        }
        tasks.sort_by_cached_key(|&task| !has_open_work[groups.find(task)]);

        let mut node = vec![0; shown.len()];
        tasks.iter().enumerate().for_each(|(own, &task)| node[task] = own);
        Self { edges: pairs.iter().map(|&(dependency, task)| (node[dependency], node[task])).collect(), tasks }
    }
}
