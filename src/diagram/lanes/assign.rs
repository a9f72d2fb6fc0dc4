//! Chooses the lane of each node and back edge.

use std::collections::BTreeSet;

use crate::diagram::component::Component;
use crate::diagram::lanes::order::Rows;

pub struct Assignment {
    /// By node: the lane of its marker and, unless that is folded, of its trunk.
    pub lane: Vec<usize>,
    /// By node: whether its trunk runs in the overflow lane.
    pub folded: Vec<bool>,
    /// By back link: its lane, or `None` if it is folded or a self-loop.
    pub back_lane: Vec<Option<usize>>,
    /// By row: the lanes it takes, not counting the overflow lane.
    pub lanes_taken: Vec<usize>,
}

impl Assignment {
    /// Gives every edge a lane, or returns `None` if that takes more than `lanes`.
    pub fn whole(component: &Component, rows: &Rows, lanes: usize) -> Option<Self> {
        let assignment = Self::new(component, rows, lanes, vec![false; rows.nodes.len()])?;
        for (link, lane) in component.back_links.iter().zip(&assignment.back_lane) {
            if lane.is_none() && link.from != link.to {
                return None;
            }
        }
        Some(assignment)
    }

    /// Folds what does not fit in `lanes`. Returns `None` only if there are fewer than two.
    pub fn folding(component: &Component, rows: &Rows, lanes: usize) -> Option<Self> {
        // A row may need one lane for its own marker and one to stay clear of the marker above.
        let folded = fold_longest_trunks(rows, lanes.checked_sub(2)?);
        Self::new(component, rows, lanes, folded)
    }

    fn new(component: &Component, rows: &Rows, lanes: usize, folded: Vec<bool>) -> Option<Self> {
        let mut assignment = Self {
            lane: vec![0; rows.nodes.len()],
            folded,
            back_lane: vec![None; component.back_links.len()],
            lanes_taken: Vec::with_capacity(rows.nodes.len()),
        };
        // By lane: the first row in which it is free.
        let mut free_from = Vec::new();
        for (row, &node) in rows.nodes.iter().enumerate() {
            while free_from.last().is_some_and(|&first_free| first_free <= row) {
                free_from.pop();
            }
            let candidates = lanes.min(free_from.len() + 2);
            let free = (0..candidates).filter(|&lane| free_from.get(lane).is_none_or(|&first_free| first_free <= row));
            let lane = assignment.choose_lane(component, rows, node, free)?;

            free_from.resize(free_from.len().max(lane + 1), 0);
            let last_row = if assignment.folded[node] { row } else { rows.trunk_end[node] };
            free_from[lane] = last_row + 1;
            assignment.lane[node] = lane;
            assignment.lanes_taken.push(free_from.len());
        }
        assignment.place_back_links(component, rows, lanes);
        Some(assignment)
    }

    /// There is no cell to draw in between a marker and the one below it. So that such a pair can
    /// still be read, it is an edge exactly when no solid line enters the lower one from the side.
    fn choose_lane(
        &self,
        component: &Component,
        rows: &Rows,
        node: usize,
        mut free: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let row = rows.row[node];
        let above = row.checked_sub(1).map(|row| rows.nodes[row]);
        let trunks = component.prerequisites[node].iter().copied().filter(|&other| !self.folded[other]);
        let trunk_lanes = trunks.clone().map(|other| self.lane[other]);
        let Some(leftmost) = trunk_lanes.clone().min() else {
            let lane_above = above.map(|other| self.lane[other]);
            return free.find(|&lane| Some(lane) != lane_above);
        };
        let rightmost = trunk_lanes.max()?;

        let is_join = leftmost != rightmost;
        let can_pass_on_lane = |other: usize| rows.trunk_end[other] == row && !(is_join && Some(other) == above);
        let inherited = trunks.filter(|&other| can_pass_on_lane(other)).map(|other| self.lane[other]).min();
        let detour = |lane: usize| lane.abs_diff(lane.clamp(leftmost, rightmost));
        if !component.dependants[node].is_empty() {
            // Leaning left stops a long graph from drifting to the right.
            inherited.or_else(|| free.min_by_key(|&lane| (lane > rightmost, detour(lane))))
        } else if is_join && inherited.is_some() {
            inherited
        } else {
            // A leaf hangs off its trunk, as in a file tree, so even a lone edge shows as a line.
            let beside = free.min_by_key(|&lane| (detour(lane), lane < leftmost));
            beside.or(inherited)
        }
    }

    /// A back edge runs to the right of all that it passes. Short ones go first, so that they nest.
    fn place_back_links(&mut self, component: &Component, rows: &Rows, lanes: usize) {
        let mut spans = Vec::new();
        for (index, link) in component.back_links.iter().enumerate() {
            if link.from != link.to {
                spans.push((index, rows.row[link.to]..rows.row[link.from] + 1));
            }
        }
        spans.sort_by_key(|(_, span)| span.len());
        for (index, span) in spans {
            let passed = &mut self.lanes_taken[span];
            if passed.iter().any(|&taken| taken >= lanes) {
                continue;
            }
            let lane = passed.iter().copied().max().unwrap_or(0);
            passed.fill(lane + 1);
            self.back_lane[index] = Some(lane);
        }
    }
}

/// By node: whether to fold its trunk so that at most `room` trunks pass any row. Folding those
/// that reach furthest keeps the most, and keeps the short ones, which the eye can follow.
fn fold_longest_trunks(rows: &Rows, room: usize) -> Vec<bool> {
    let mut folded = vec![false; rows.nodes.len()];
    let mut passing = BTreeSet::new();
    for (row, &node) in rows.nodes.iter().enumerate() {
        while passing.first().is_some_and(|&(end, _)| end <= row) {
            passing.pop_first();
        }
        if passing.len() > room
            && let Some((_, furthest)) = passing.pop_last()
        {
            folded[furthest] = true;
        }
        passing.insert((rows.trunk_end[node], node));
    }
    folded
}
