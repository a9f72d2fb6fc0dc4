//! Chooses the row of each node.

use std::cmp::Reverse;

use crate::diagram::component::{Component, inverse, post_order};

/// A topological order, with the extent of each node's trunk.
pub struct Rows {
    /// By row.
    pub nodes: Vec<usize>,
    /// By node.
    pub row: Vec<usize>,
    /// By node: the row of its last dependant, or its own if it has none.
    pub trunk_end: Vec<usize>,
}

impl Rows {
    /// Following dependants suits graphs that fan out, gathering prerequisites those that fan in.
    /// Both are cheap, so this tries each and keeps the one with less trunk to draw.
    pub fn of(component: &Component) -> Self {
        let fanning_out = Self::new(component, follow_dependants(component));
        let fanning_in = Self::new(component, gather_prerequisites(component));
        std::cmp::min_by_key(fanning_out, fanning_in, Self::trunk_length)
    }

    fn new(component: &Component, nodes: Vec<usize>) -> Self {
        let row = inverse(&nodes);
        let mut trunk_end = row.clone();
        for link in &component.links {
            trunk_end[link.from] = trunk_end[link.from].max(row[link.to]);
        }
        Self { nodes, row, trunk_end }
    }

    fn trunk_length(&self) -> usize {
        let trunks = self.row.iter().zip(&self.trunk_end);
        trunks.map(|(start, end)| end - start).sum()
    }
}

/// Depth first from the top. Short branches go first, so that the longest inherits the lane, and
/// a further root waits until just before it is needed.
fn follow_dependants(component: &Component) -> Vec<usize> {
    let nodes = component.node_count();
    let heights = component.heights();
    let is_root = |node: usize| component.prerequisites[node].is_empty();
    // By node: how many of its prerequisites, roots aside, have no row yet.
    let mut waits_for = Vec::with_capacity(nodes);
    for prerequisites in &component.prerequisites {
        waits_for.push(prerequisites.iter().filter(|&&other| !is_root(other)).count());
    }

    let mut stack: Vec<usize> = (0..nodes).filter(|&node| is_root(node)).collect();
    stack.sort_by_key(|&root| (heights[root], Reverse(root)));
    let mut placed = vec![false; nodes];
    let mut stacked = vec![false; nodes];
    let mut order = Vec::with_capacity(nodes);
    while let Some(next) = stack.pop() {
        for &node in component.prerequisites[next].iter().chain([&next]) {
            if placed[node] {
                continue;
            }
            placed[node] = true;
            order.push(node);
            let unblocked = stack.len();
            for &dependant in &component.dependants[node] {
                if !is_root(node) {
                    waits_for[dependant] -= 1;
                }
                if waits_for[dependant] == 0 && !stacked[dependant] {
                    stacked[dependant] = true;
                    stack.push(dependant);
                }
            }
            stack[unblocked..].sort_by_key(|&node| Reverse((heights[node], node)));
        }
    }
    order
}

/// Depth first from the bottom. The longest chain into a node goes first, so that short ones hold
/// their lanes only briefly.
fn gather_prerequisites(component: &Component) -> Vec<usize> {
    let depths = component.depths();
    let mut prerequisites = component.prerequisites.clone();
    for others in &mut prerequisites {
        others.sort_by_key(|&node| (Reverse(depths[node]), node));
    }
    let mut leaves: Vec<usize> =
        (0..component.node_count()).filter(|&node| component.dependants[node].is_empty()).collect();
    leaves.sort_by_key(|&leaf| depths[leaf]);
    post_order(&prerequisites, leaves)
}
