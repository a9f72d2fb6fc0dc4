//! A graph once it is laid out: the cells of each node, and those of the edges a row at a time.

use crate::diagram::cell::{Cell, Stroke};
use crate::diagram::route::Routes;

/// The cells left free for one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// A laid-out graph.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// By node position.
    pub slots: Vec<Slot>,
    pub width: usize,
    pub height: usize,
    pub(super) routes: Routes,
    pub(super) gutters: Vec<usize>,
}

impl Diagram {
    /// The edge cells of row `y`, left to right.
    ///
    /// `emphasis` rates an edge by its position in `edges` (0 = plain). A cell reports the highest
    /// among the edges that it shows. Glyphs never depend on it, so highlighting hides no edge.
    pub fn strokes(&self, y: usize, emphasis: impl Fn(usize) -> u8) -> Vec<Stroke> {
        self.strokes_of(y, |edge| Some(emphasis(edge)))
    }

    /// Draws only the edges that are given an emphasis.
    pub(super) fn strokes_of(&self, y: usize, emphasis: impl Fn(usize) -> Option<u8>) -> Vec<Stroke> {
        let mut cells = vec![Cell::default(); self.gutter(y)];
        self.routes.visit_row(y, |route| {
            if let Some(emphasis) = emphasis(route.edge) {
                route.trace(y, |x, ink| cells[x].add(ink, route.line, emphasis));
            }
        });
        cells.iter().enumerate().filter_map(|(x, cell)| cell.stroke(x)).collect()
    }

    /// Columns of row `y` that edges and nodes take. In lanes this includes one blank column, so
    /// the row's text may start here.
    pub fn gutter(&self, y: usize) -> usize {
        self.gutters.get(y).copied().unwrap_or(0)
    }
}
