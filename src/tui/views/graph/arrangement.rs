//! Which tasks the graph shows, and where each one is. Making one is the slow part, so it is kept between keys.

use crate::diagram;
use crate::diagram::{Diagram, Slot};
use crate::model::id::TaskId;
use crate::model::task::backlog::Backlog;
use crate::model::task::subgraph::{Scope, Subgraph};
use crate::tui::choices::Folds;
use crate::tui::views::tasks::rows::task_row;
use crate::tui::widgets::area::keep_in_view;
use crate::tui::widgets::list::Row;

/// Columns that lanes leave for the cursor, the id and 35 characters of a title with its ellipsis.
const ROW_TEXT_COLUMNS: usize = 43;
const MIN_GUTTER: usize = 6;
const MAX_GUTTER: usize = 40;
pub const DEFAULT_REACH: usize = 2;

#[derive(Clone, PartialEq, Eq)]
pub struct Switches {
    pub hides_closed: bool,
    pub prefers_lanes: bool,
    /// The task whose neighbourhood shows, and how many edges that reaches.
    pub focus: Option<TaskId>,
    pub reach: usize,
    pub folds: Folds,
}

impl Default for Switches {
    fn default() -> Self {
        Self { hides_closed: false, prefers_lanes: false, focus: None, reach: DEFAULT_REACH, folds: Folds::default() }
    }
}

pub struct Arrangement {
    pub subgraph: Subgraph,
    pub diagram: Diagram,
    pub is_boxes: bool,
    pub width: usize,
    pub critical_path: Vec<usize>,
    /// The blank line above the tasks that have no edge, which come last in lanes.
    pub line_above_loose_tasks: Option<usize>,
    /// The tasks in reading order.
    pub rows: Vec<Row>,
    /// Each task's node, if it shows.
    nodes: Vec<Option<usize>>,
}

impl Default for Arrangement {
    fn default() -> Self {
        Self {
            subgraph: Subgraph::default(),
            diagram: diagram::lanes(0, &[], 0),
            is_boxes: false,
            width: 0,
            critical_path: Vec::new(),
            line_above_loose_tasks: None,
            rows: Vec::new(),
            nodes: Vec::new(),
        }
    }
}

impl Arrangement {
    /// Boxes if they are wanted and fit, else lanes.
    pub fn new(backlog: &Backlog, switches: &Switches, width: usize) -> Self {
        let centre = switches.focus.as_ref().and_then(|id| backlog.find(id).ok());
        let folded: Vec<usize> = (0..backlog.tasks.len()).filter(|&task| switches.folds.has(backlog, task)).collect();
        let around = centre.map(|task| (task, switches.reach));
        let scope = Scope { hide_closed: switches.hides_closed, around, folded: &folded };
        let subgraph = Subgraph::of(backlog, scope);
        let node_count = subgraph.tasks.len();

        let boxes = if switches.prefers_lanes {
            None
        } else {
            diagram::layers(node_count, &subgraph.edges, width.saturating_sub(2))
        };
        let is_boxes = boxes.is_some();
        let gutter = width.saturating_sub(ROW_TEXT_COLUMNS).clamp(MIN_GUTTER, MAX_GUTTER);
        let diagram = boxes.unwrap_or_else(|| diagram::lanes(node_count, &subgraph.edges, gutter));

        let mut nodes = vec![None; backlog.tasks.len()];
        for (node, &task) in subgraph.tasks.iter().enumerate() {
            nodes[task] = Some(node);
        }
        let mut reading_order: Vec<usize> = (0..node_count).collect();
        reading_order.sort_by_key(|&node| (diagram.slots[node].y, diagram.slots[node].x));
        Self {
            rows: reading_order.into_iter().map(|node| task_row(backlog, subgraph.tasks[node])).collect(),
            line_above_loose_tasks: if is_boxes { None } else { line_above_loose_tasks(&subgraph, &diagram) },
            critical_path: subgraph.critical_path(backlog),
            subgraph,
            diagram,
            is_boxes,
            width,
            nodes,
        }
    }

    pub fn slot(&self, task: usize) -> Option<Slot> {
        let node = self.nodes.get(task).copied().flatten()?;
        Some(self.diagram.slots[node])
    }

    /// Columns to the left of the diagram.
    pub fn margin(&self) -> usize {
        if self.is_boxes { self.width.saturating_sub(self.diagram.width) / 2 } else { 2 }
    }

    /// `x` is a column of the list's area, and `y` a line of the diagram.
    pub fn task_at(&self, x: usize, y: usize) -> Option<usize> {
        let margin = self.margin();
        let covers = |slot: &Slot| {
            let is_in_line = (slot.y..slot.y + slot.height).contains(&y);
            is_in_line && (!self.is_boxes || (margin + slot.x..margin + slot.x + slot.width).contains(&x))
        };
        let node = self.diagram.slots.iter().position(covers)?;
        Some(self.subgraph.tasks[node])
    }

    /// The box reached by an arrow key: along an edge where there is one, else the nearest that way.
    pub fn neighbour(&self, task: usize, across: isize, down: isize) -> Option<usize> {
        let from = self.slot(task)?;
        let joined: &[usize] = match down {
            0 => &[],
            ..0 => &self.subgraph.graph.waits_for[task],
            1.. => &self.subgraph.graph.unblocks[task],
        };
        self.nearest(joined, from, across, down).or_else(|| self.nearest(&self.subgraph.tasks, from, across, down))
    }

    fn nearest(&self, tasks: &[usize], from: Slot, across: isize, down: isize) -> Option<usize> {
        let middle = |slot: Slot| slot.x + slot.width / 2;
        let distance = |task: usize| {
            let slot = self.slot(task)?;
            let is_that_way =
                slot.y.cmp(&from.y) == down.cmp(&0) && (down != 0 || slot.x.cmp(&from.x) == across.cmp(&0));
            if is_that_way { Some((slot.y.abs_diff(from.y), middle(slot).abs_diff(middle(from)))) } else { None }
        };
        let candidates = tasks.iter().filter_map(|&task| Some((task, distance(task)?)));
        candidates.min_by_key(|(_, distance)| *distance).map(|(task, _)| task)
    }

    /// The first line to show, so that the task is in view. A long jump puts it in the middle.
    pub fn scroll_to(&self, task: usize, mut scroll: usize, height: usize) -> usize {
        let Some(slot) = self.slot(task) else { return scroll };
        if slot.y + height / 2 < scroll || slot.y > scroll + height + height / 2 {
            scroll = slot.y.saturating_sub(height / 2);
        }
        // Room for the boxes on either side, so that a move along an edge shows where the next one leads.
        let margin = (height.saturating_sub(slot.height) / 2).min(if self.is_boxes { 7 } else { 3 });
        let wanted = slot.y.saturating_sub(margin)..slot.y + slot.height + margin;
        keep_in_view(scroll, wanted, height, self.diagram.height)
    }
}

fn line_above_loose_tasks(subgraph: &Subgraph, diagram: &Diagram) -> Option<usize> {
    let mut is_joined = vec![false; diagram.slots.len()];
    for &(from, to) in &subgraph.edges {
        is_joined[from] = true;
        is_joined[to] = true;
    }
    let loose = (0..is_joined.len()).filter(|&node| !is_joined[node]);
    let first_line = loose.map(|node| diagram.slots[node].y).min()?;
    first_line.checked_sub(1)
}
