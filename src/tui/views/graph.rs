//! The graph view: which tasks show, where they are, and what lies next to the selected one.

use std::collections::HashSet;

use crate::diagram;
use crate::diagram::{Diagram, Slot};
use crate::model::id::TaskId;
use crate::model::task::backlog::Backlog;
use crate::model::task::subgraph::{Scope, Subgraph};
use crate::project::Found;
use crate::tui::views::backlog::task_row;
use crate::tui::views::{Row, keep_in_view, key_of};

/// Columns that lanes leave for the cursor, the id and 35 characters of a title with its ellipsis.
const ROW_TEXT_COLUMNS: usize = 43;
const MAX_GUTTER: usize = 40;
const DEFAULT_REACH: usize = 2;

pub struct GraphView {
    pub hides_closed: bool,
    pub prefers_lanes: bool,
    /// The id of the task whose neighbourhood shows.
    pub focus: Option<TaskId>,
    pub reach: usize,
    pub subgraph: Subgraph,
    pub diagram: Diagram,
    pub is_boxes: bool,
    pub width: usize,
    /// The first line in view.
    pub scroll: usize,
    pub critical_path: Vec<usize>,
    /// The tasks that match the search, if there is one. The others dim, so that the edges stay.
    pub matches: Option<HashSet<usize>>,
    pub best_match: Option<usize>,
    /// Each task's node, if it shows.
    nodes: Vec<Option<usize>>,
    /// The blank line above the tasks that have no edge, which come last.
    pub line_above_loose_tasks: Option<usize>,
    rows: Vec<Row>,
    /// Stands for the switches that `rows` were laid out with.
    shape: Option<u64>,
}

impl Default for GraphView {
    fn default() -> Self {
        Self {
            hides_closed: false,
            prefers_lanes: false,
            focus: None,
            reach: DEFAULT_REACH,
            subgraph: Subgraph::default(),
            diagram: diagram::lanes(0, &[], 0),
            is_boxes: false,
            width: 0,
            scroll: 0,
            critical_path: Vec::new(),
            matches: None,
            best_match: None,
            nodes: Vec::new(),
            line_above_loose_tasks: None,
            rows: Vec::new(),
            shape: None,
        }
    }
}

impl GraphView {
    /// The tasks in reading order. A search only dims them, and needs no new layout.
    pub fn rows(&mut self, backlog: &Backlog, width: usize) -> Vec<Row> {
        let shape = Some(key_of((width, self.hides_closed, self.prefers_lanes, &self.focus, self.reach)));
        if std::mem::replace(&mut self.shape, shape) != shape {
            self.rows = self.lay_out(backlog, width);
        }
        self.rows.clone()
    }

    /// For when the tasks have changed.
    pub fn forget_layout(&mut self) {
        self.shape = None;
    }

    fn lay_out(&mut self, backlog: &Backlog, width: usize) -> Vec<Row> {
        let centre = self.focus.as_ref().and_then(|id| backlog.find(id).ok());
        self.focus = self.focus.take().filter(|_| centre.is_some());
        self.subgraph = Subgraph::of(
            backlog,
            Scope { hide_closed: self.hides_closed, around: centre.map(|task| (task, self.reach)) },
        );
        let (count, edges) = (self.subgraph.tasks.len(), &self.subgraph.edges);
        let boxes = if self.prefers_lanes { None } else { diagram::layers(count, edges, width.saturating_sub(2)) };
        self.is_boxes = boxes.is_some();
        self.diagram = boxes.unwrap_or_else(|| {
            diagram::lanes(count, edges, width.saturating_sub(ROW_TEXT_COLUMNS).clamp(6, MAX_GUTTER))
        });
        (self.width, self.line_above_loose_tasks) = (width, self.find_loose_tasks());
        self.critical_path = backlog.critical_path();
        self.nodes = vec![None; backlog.tasks.len()];
        self.subgraph.tasks.iter().enumerate().for_each(|(node, &task)| self.nodes[task] = Some(node));
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&node| (self.diagram.slots[node].y, self.diagram.slots[node].x));
        order.into_iter().map(|node| task_row(backlog, self.subgraph.tasks[node])).collect()
    }

    pub fn set_matches(&mut self, found: &Found, is_searching: bool) {
        self.matches = is_searching.then(|| found.positions.iter().copied().collect());
        self.best_match = found.positions.iter().copied().find(|&task| self.slot(task).is_some());
    }

    pub fn slot(&self, task: usize) -> Option<Slot> {
        Some(self.diagram.slots[(*self.nodes.get(task)?)?])
    }

    fn find_loose_tasks(&self) -> Option<usize> {
        let mut is_joined = vec![false; self.diagram.slots.len()];
        self.subgraph.edges.iter().for_each(|&(from, to)| (is_joined[from], is_joined[to]) = (true, true));
        let loose = self.diagram.slots.iter().enumerate().filter(|(node, _)| !is_joined[*node]);
        loose.map(|(_, slot)| slot.y).min()?.checked_sub(1).filter(|_| !self.is_boxes)
    }

    /// Columns to the left of the diagram.
    pub fn margin(&self) -> usize {
        if self.is_boxes { self.width.saturating_sub(self.diagram.width) / 2 } else { 2 }
    }

    pub fn task_at(&self, x: usize, y: usize) -> Option<usize> {
        let covers = |slot: &Slot| {
            (slot.y..slot.y + slot.height).contains(&y)
                && (!self.is_boxes || (slot.x..slot.x + slot.width).contains(&x.wrapping_sub(self.margin())))
        };
        self.diagram.slots.iter().position(covers).map(|node| self.subgraph.tasks[node])
    }

    /// The box reached by an arrow key: along an edge where there is one, else the nearest that way.
    pub fn neighbour(&self, backlog: &Backlog, task: usize, across: isize, down: isize) -> Option<usize> {
        let from = self.slot(task)?;
        let middle = |slot: Slot| slot.x + slot.width / 2;
        let nearest = |tasks: &[usize]| {
            let placed = tasks.iter().filter_map(|&other| Some((other, self.slot(other)?)));
            let that_way = placed.filter(|(_, slot)| {
                slot.y.cmp(&from.y) == down.cmp(&0) && (down != 0 || slot.x.cmp(&from.x) == across.cmp(&0))
            });
            that_way
                .min_by_key(|(_, slot)| (slot.y.abs_diff(from.y), middle(*slot).abs_diff(middle(from))))
                .map(|(other, _)| other)
        };
        let along_edges = match down {
            0 => None,
            ..0 => nearest(&backlog.graph.waits_for[task]),
            1.. => nearest(&backlog.graph.unblocks[task]),
        };
        along_edges.or_else(|| nearest(&self.subgraph.tasks))
    }

    pub fn settle(&mut self, selected: Option<usize>, height: usize) {
        let Some(slot) = selected.and_then(|task| self.slot(task)) else { return };
        if slot.y + height / 2 < self.scroll || slot.y > self.scroll + height + height / 2 {
            self.scroll = slot.y.saturating_sub(height / 2);
        }
        // Room for the boxes on either side, so that a move along an edge shows where the next one leads.
        let margin = (height.saturating_sub(slot.height) / 2).min(if self.is_boxes { 7 } else { 3 });
        self.scroll = keep_in_view(
            self.scroll,
            slot.y.saturating_sub(margin)..slot.y + slot.height + margin,
            height,
            self.diagram.height,
        );
    }
}
