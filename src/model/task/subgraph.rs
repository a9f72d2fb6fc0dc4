//! The part of the dependency graph that gets drawn.
//!
//! A feature waits for its subtasks, and they wait for what it depends on. So edges lead from its prerequisites to its
//! first subtasks, and from its last subtasks to it.

use petgraph::unionfind::UnionFind;

use crate::model::task::Place;
use crate::model::task::backlog::Backlog;
use crate::model::task::graph::Graph;
use crate::model::task::tree::Tree;

#[derive(Clone, Copy, Debug, Default)]
pub struct Scope<'a> {
    pub hide_closed: bool,
    /// A task, and how many steps from it and from its subtasks to include.
    pub around: Option<(usize, usize)>,
    /// The features that are drawn as one task, with the edges of all their subtasks.
    pub folded: &'a [usize],
}

#[derive(Debug, Default)]
pub struct Subgraph {
    /// Positions in the backlog. Groups with open work come first.
    pub tasks: Vec<usize>,
    /// (prerequisite, dependant), as positions in `tasks`.
    pub edges: Vec<(usize, usize)>,
    /// The edges that a drawing of the whole backlog would have, by positions in the backlog.
    pub graph: Graph,
    /// For each task of the backlog, itself or the outermost folded feature that it is part of.
    pub drawn_as: Vec<usize>,
}

impl Scope<'_> {
    fn drawn_as(self, backlog: &Backlog) -> Vec<usize> {
        let tree = &backlog.tree;
        let mut is_folded = vec![false; backlog.tasks.len()];
        for &feature in self.folded {
            is_folded[feature] = true;
        }
        // The task in focus is always in sight.
        if let Some((centre, _)) = self.around {
            for ancestor in tree.ancestors(centre) {
                is_folded[ancestor] = false;
            }
        }
        let mut drawn_as: Vec<usize> = (0..backlog.tasks.len()).collect();
        for (task, parent) in with_parents(tree, backlog.tasks.len()) {
            if is_folded[drawn_as[parent]] {
                drawn_as[task] = drawn_as[parent];
            }
        }
        drawn_as
    }

    /// For each task of the backlog, whether it is drawn.
    fn shown(self, backlog: &Backlog, graph: &Graph, drawn_as: &[usize]) -> Vec<bool> {
        let is_live = |position: usize| backlog.tasks[position].place != Place::Archive;
        let mut shown = vec![false; backlog.tasks.len()];
        for (position, task) in backlog.tasks.iter().enumerate() {
            let matters = is_live(position) || backlog.graph.unblocks[position].iter().any(|&other| is_live(other));
            shown[drawn_as[position]] |= matters && !(self.hide_closed && task.is_closed());
        }
        if let Some((centre, steps)) = self.around {
            let mut feature = backlog.tree.descendants(centre);
            feature.push(centre);
            let upstream = graph.upstream_of_any(&feature);
            let downstream = graph.downstream_of_any(&feature);
            let is_near = |distance: Option<usize>| distance.is_some_and(|distance| distance <= steps);
            for (position, is_shown) in shown.iter_mut().enumerate() {
                *is_shown &= is_near(upstream[position]) || is_near(downstream[position]);
            }
            shown[centre] = true;
        }
        shown
    }
}

/// Every subtask with its parent, each before its own subtasks.
fn with_parents(tree: &Tree, size: usize) -> Vec<(usize, usize)> {
    let tops = (0..size).filter(|&task| tree.parent(task).is_none());
    tops.flat_map(|top| tree.descendants(top)).filter_map(|task| Some((task, tree.parent(task)?))).collect()
}

fn drawn_graph(backlog: &Backlog, drawn_as: &[usize]) -> Graph {
    let tree = &backlog.tree;
    let mut waits_for = vec![Vec::new(); drawn_as.len()];
    for (task, dependencies) in backlog.graph.waits_for.iter().enumerate() {
        for &dependency in dependencies {
            // An edge within a fold goes with it. One from a task to itself is a fault, and stays in sight.
            if drawn_as[dependency] != drawn_as[task] || (dependency == task && drawn_as[task] == task) {
                waits_for[drawn_as[task]].push(drawn_as[dependency]);
            }
        }
    }
    let mut leads_to_sibling = vec![false; drawn_as.len()];
    let mut follows_sibling = vec![false; drawn_as.len()];
    for (task, dependencies) in waits_for.iter().enumerate() {
        for &dependency in dependencies.iter().filter(|&&other| tree.parent(other) == tree.parent(task)) {
            leads_to_sibling[dependency] = true;
            follows_sibling[task] = true;
        }
    }
    let mut subtasks = with_parents(tree, drawn_as.len());
    subtasks.retain(|&(task, _)| drawn_as[task] == task);
    for &(task, parent) in subtasks.iter().filter(|(task, _)| !follows_sibling[*task]) {
        let inherited = waits_for[parent].clone();
        waits_for[task].extend(inherited);
    }
    for &(task, parent) in subtasks.iter().filter(|(task, _)| !leads_to_sibling[*task]) {
        waits_for[parent].push(task);
    }
    for dependencies in &mut waits_for {
        dependencies.sort_unstable();
        dependencies.dedup();
    }
    Graph::new(waits_for)
}

impl Subgraph {
    pub fn of(backlog: &Backlog, scope: Scope<'_>) -> Self {
        let drawn_as = scope.drawn_as(backlog);
        let graph = drawn_graph(backlog, &drawn_as);
        let shown = scope.shown(backlog, &graph, &drawn_as);
        let mut tasks: Vec<usize> = (0..shown.len()).filter(|&task| shown[task]).collect();

        let mut pairs = Vec::new();
        let mut groups = UnionFind::new(backlog.tasks.len());
        for &task in &tasks {
            for &dependency in &graph.waits_for[task] {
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
        Self { tasks, edges, graph, drawn_as }
    }

    /// Whether the task stands for its subtasks too.
    pub fn is_folded(&self, backlog: &Backlog, task: usize) -> bool {
        backlog.tree.children(task).first().is_some_and(|&child| self.drawn_as[child] == task)
    }

    /// The backlog's critical path, through the tasks that stand for its steps.
    pub fn critical_path(&self, backlog: &Backlog) -> Vec<usize> {
        let mut path: Vec<usize> = backlog.critical_path().into_iter().map(|task| self.drawn_as[task]).collect();
        path.dedup();
        path
    }
}
