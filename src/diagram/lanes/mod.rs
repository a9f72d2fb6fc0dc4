//! One node a row, like a commit graph.
//!
//! A node's trunk runs straight down from its marker and serves all its dependants. A solid
//! horizontal line always leads into the marker of its row.

mod assign;
mod order;

use crate::diagram::cell::Line;
use crate::diagram::component::{Component, Edge, Link, split};
use crate::diagram::lanes::assign::Assignment;
use crate::diagram::lanes::order::Rows;
use crate::diagram::layout::{Diagram, Slot};
use crate::diagram::route::{Route, Routes};

/// A line or marker, and the space to its right.
const LANE_WIDTH: usize = 2;
/// Titles break their alignment only to gain this many columns over this many rows.
const WASTED_COLUMNS: usize = 8;
const WASTED_ROWS: usize = 12;

/// Lays out any graph with one 1×1 slot a row.
///
/// Edges that do not fit in `max_gutter` columns share a dotted overflow column. That takes six
/// columns; with fewer, a component that does not fit has no edges drawn. Markers always get one.
pub fn lanes(nodes: usize, edges: &[Edge], max_gutter: usize) -> Diagram {
    let (components, loose) = split(nodes, edges);
    let mut page = Page {
        slots: vec![Slot::default(); nodes],
        routes: Vec::with_capacity(edges.len()),
        gutters: Vec::with_capacity(nodes),
        max_gutter,
    };
    for component in &components {
        page.add_component(component);
    }
    if !loose.is_empty() {
        page.add_list(loose);
    }
    let height = page.gutters.len();
    Diagram {
        slots: page.slots,
        width: page.gutters.iter().copied().max().unwrap_or(0),
        height,
        routes: Routes::new(page.routes, height),
        gutters: page.gutters,
    }
}

struct Page {
    slots: Vec<Slot>,
    routes: Vec<Route>,
    gutters: Vec<usize>,
    max_gutter: usize,
}

impl Page {
    fn add_list(&mut self, positions: impl IntoIterator<Item = usize>) {
        let top = self.start_block();
        for (row, position) in positions.into_iter().enumerate() {
            self.slots[position] = marker(0, top + row);
            self.gutters.push(self.max_gutter.clamp(1, LANE_WIDTH));
        }
    }

    fn add_component(&mut self, component: &Component) {
        let rows = Rows::of(component);
        let lanes = self.max_gutter / LANE_WIDTH;
        let overflow_lane = lanes.saturating_sub(1);
        let Some(assignment) =
            Assignment::whole(component, &rows, lanes).or_else(|| Assignment::folding(component, &rows, overflow_lane))
        else {
            self.add_list(rows.nodes.iter().map(|&node| component.positions[node]));
            return;
        };

        let top = self.start_block();
        for (node, &position) in component.positions.iter().enumerate() {
            self.slots[position] = marker(assignment.lane[node] * LANE_WIDTH, top + rows.row[node]);
        }
        let routes = route_edges(component, &rows, &assignment, overflow_lane);
        let mut gutters = columns_needed(&routes, &assignment, lanes);
        for link in &component.back_links {
            // Keeps the mark of a self-loop, which sits in a marker's space, clear of the title.
            let gutter = &mut gutters[rows.row[link.to]];
            *gutter = (*gutter).max(lanes.min(assignment.lane[link.to] + 2) * LANE_WIDTH);
        }
        align(&mut gutters);
        self.gutters.extend(gutters);
        self.routes.extend(routes.into_iter().map(|route| route.shifted(0, top)));
    }

    /// Leaves a blank row after what came before, and returns the next row.
    fn start_block(&mut self) -> usize {
        if !self.gutters.is_empty() {
            self.gutters.push(0);
        }
        self.gutters.len()
    }
}

fn marker(x: usize, y: usize) -> Slot {
    Slot { x, y, width: 1, height: 1 }
}

fn route_edges(component: &Component, rows: &Rows, assignment: &Assignment, overflow_lane: usize) -> Vec<Route> {
    let point = |node: usize| (assignment.lane[node] * LANE_WIDTH, rows.row[node]);
    let via = |link: &Link, lane: usize, line: Line| {
        let (from_x, from_y) = point(link.from);
        let (to_x, to_y) = point(link.to);
        let x = lane * LANE_WIDTH;
        Route::new(link.edge, line, vec![(from_x, from_y), (x, from_y), (x, to_y), (to_x, to_y)])
    };

    let mut routes = Vec::with_capacity(component.links.len() + component.back_links.len());
    for link in &component.links {
        if assignment.folded[link.from] {
            routes.push(via(link, overflow_lane, Line::Folded));
        } else {
            routes.push(via(link, assignment.lane[link.from], Line::Solid));
        }
    }
    for (link, &lane) in component.back_links.iter().zip(&assignment.back_lane) {
        let (x, y) = point(link.to);
        let beside_marker = (x + 1, y);
        if link.from == link.to {
            routes.push(Route::new(link.edge, Line::Back, vec![(x, y)]).marked(beside_marker, '↺'));
            continue;
        }
        let route = match lane {
            Some(lane) => via(link, lane, Line::Back),
            None => via(link, overflow_lane, Line::Folded),
        };
        routes.push(route.marked(beside_marker, '◂'));
    }
    routes
}

/// By row. A row that a folded edge passes needs all the `lanes`.
fn columns_needed(routes: &[Route], assignment: &Assignment, lanes: usize) -> Vec<usize> {
    // By row: the end of the furthest folded edge that starts there.
    let mut reach = vec![0; assignment.lanes_taken.len()];
    for route in routes.iter().filter(|route| route.line == Line::Folded) {
        let (first, last) = route.first_and_last_row();
        reach[first] = reach[first].max(last + 1);
    }
    let mut folded_until = 0;
    let mut columns = Vec::with_capacity(reach.len());
    for (row, &taken) in assignment.lanes_taken.iter().enumerate() {
        folded_until = folded_until.max(reach[row]);
        let needed = if row < folded_until { lanes } else { taken };
        columns.push(needed * LANE_WIDTH);
    }
    columns
}

/// Widens every gutter to the widest, except that a long, much narrower stretch aligns by itself.
fn align(gutters: &mut [usize]) {
    let widest = gutters.iter().copied().max().unwrap_or(0);
    let is_narrow = |gutter: usize| gutter + WASTED_COLUMNS <= widest;
    for stretch in gutters.chunk_by_mut(|&upper, &lower| is_narrow(upper) == is_narrow(lower)) {
        let widest_here = stretch.iter().copied().max().unwrap_or(0);
        let stands_alone = is_narrow(widest_here) && stretch.len() >= WASTED_ROWS;
        stretch.fill(if stands_alone { widest_here } else { widest });
    }
}
