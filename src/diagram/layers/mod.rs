//! Boxes in layers, with prerequisites above their dependants.

mod channel;
mod columns;
mod crossings;
mod stack;

use crate::diagram::cell::Line;
use crate::diagram::component::{Component, Edge, Link, split};
use crate::diagram::layers::channel::Channel;
use crate::diagram::layers::columns::{BOX_GAP, Columns, MAX_BOX_WIDTH, MIN_BOX_WIDTH, may_fit};
use crate::diagram::layers::crossings::reduce_crossings;
use crate::diagram::layers::stack::{Stack, layerings};
use crate::diagram::layout::{Diagram, Slot};
use crate::diagram::route::{Route, Routes};

const MAX_NODES: usize = 120;
const BOX_HEIGHT: usize = 4;
/// Nothing forces the grid of unconnected nodes to be narrow, so it leaves more room for titles.
const MIN_GRID_BOX_WIDTH: usize = 26;
const COMPONENT_GAP: usize = 4;

/// Lays out a graph as boxes, 4 rows high and 22 to 36 columns wide.
///
/// Returns `None` where lanes read better: when the boxes do not fit in `max_width`, or the graph
/// has over 120 nodes, a cycle, or edges too tangled to keep apart.
pub fn layers(nodes: usize, edges: &[Edge], max_width: usize) -> Option<Diagram> {
    if nodes > MAX_NODES || (nodes > 0 && max_width < MIN_BOX_WIDTH) {
        return None;
    }
    let (components, loose) = split(nodes, edges);
    if components.iter().any(|component| !component.back_links.is_empty()) {
        return None;
    }

    let mut bands: Vec<Block> = Vec::new();
    for component in &components {
        let block =
            layerings(component).into_iter().find_map(|layer_of| Block::layered(component, layer_of, max_width))?;
        match bands.last_mut() {
            Some(band) if band.width + COMPONENT_GAP + block.width <= max_width => {
                band.add(block, band.width + COMPONENT_GAP, 0);
            }
            _ => bands.push(block),
        }
    }
    if !loose.is_empty() {
        bands.push(Block::grid(&loose, max_width));
    }

    let width = bands.iter().map(|band| band.width).max().unwrap_or(0);
    let mut page = Block::default();
    for band in bands {
        let x = (width - band.width) / 2;
        // A blank row lies between two bands.
        let y = if page.height == 0 { 0 } else { page.height + 1 };
        page.add(band, x, y);
    }
    page.slots.sort_by_key(|&(position, _)| position);
    Some(Diagram {
        slots: page.slots.into_iter().map(|(_, slot)| slot).collect(),
        width,
        height: page.height,
        routes: Routes::new(page.routes, page.height),
        gutters: vec![width; page.height],
    })
}

/// A rectangle of boxes and edges that moves as one.
#[derive(Default)]
struct Block {
    /// With the position of each node.
    slots: Vec<(usize, Slot)>,
    routes: Vec<Route>,
    width: usize,
    height: usize,
}

impl Block {
    fn layered(component: &Component, layer_of: Vec<usize>, max_width: usize) -> Option<Self> {
        let mut stack = Stack::new(component, layer_of);
        if !may_fit(&stack, max_width) {
            return None;
        }
        reduce_crossings(&mut stack);
        let columns = Columns::new(&stack, max_width)?;
        let mut channels = Vec::with_capacity(stack.layers.len() - 1);
        let mut tops = vec![0];
        for layer in 0..stack.layers.len() - 1 {
            let channel = Channel::below(layer, &stack, &columns)?;
            tops.push(tops[layer] + BOX_HEIGHT + channel.height());
            channels.push(channel);
        }

        let slot = |node: usize| Slot {
            x: columns.left[node],
            y: tops[stack.layer_of[node]],
            width: columns.width(node),
            height: BOX_HEIGHT,
        };
        let mut routes = Vec::with_capacity(component.links.len());
        for link in &component.links {
            routes.push(route(link, &stack, &channels, &tops)?);
        }
        Some(Self {
            slots: component.positions.iter().enumerate().map(|(node, &position)| (position, slot(node))).collect(),
            routes,
            width: columns.total_width(),
            height: tops.last()? + BOX_HEIGHT,
        })
    }

    fn grid(positions: &[usize], max_width: usize) -> Self {
        let room = max_width.saturating_add(BOX_GAP);
        let across = (room / (MIN_GRID_BOX_WIDTH + BOX_GAP)).clamp(1, positions.len());
        let width = MAX_BOX_WIDTH.min(room / across - BOX_GAP);
        let slot = |index: usize| Slot {
            x: index % across * (width + BOX_GAP),
            y: index / across * BOX_HEIGHT,
            width,
            height: BOX_HEIGHT,
        };
        Self {
            slots: positions.iter().enumerate().map(|(index, &position)| (position, slot(index))).collect(),
            routes: Vec::new(),
            width: across * (width + BOX_GAP) - BOX_GAP,
            height: positions.len().div_ceil(across) * BOX_HEIGHT,
        }
    }

    fn add(&mut self, other: Self, x: usize, y: usize) {
        for (position, mut slot) in other.slots {
            slot.x += x;
            slot.y += y;
            self.slots.push((position, slot));
        }
        let routes = other.routes.into_iter().map(|route| route.shifted(x, y));
        self.routes.extend(routes);
        self.width = self.width.max(x + other.width);
        self.height = self.height.max(y + other.height);
    }
}

/// `tops` holds the first row of each layer.
fn route(link: &Link, stack: &Stack, channels: &[Channel], tops: &[usize]) -> Option<Route> {
    let first = stack.layer_of[link.from];
    let last = stack.layer_of[link.to];
    let mut points = Vec::new();
    for (layer, &[source, target]) in (first..).zip(stack.path(link).array_windows()) {
        points.extend(channels[layer].turns(source, target, tops[layer] + BOX_HEIGHT)?);
    }
    let &(start_x, _) = points.first()?;
    let &(end_x, _) = points.last()?;
    let start = (start_x, tops[first] + BOX_HEIGHT - 1);
    points.insert(0, start);
    points.push((end_x, tops[last]));
    let arrowhead = (end_x, tops[last] - 1);
    Some(Route::new(link.edge, Line::Solid, points).marked(start, '┬').marked(arrowhead, '▼'))
}
