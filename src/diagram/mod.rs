//! Geometry for [`charts`], and for the dependency graph: where nodes go and how edges run between them.
//!
//! [`layers`] draws boxes and gives up when they do not fit; [`lanes`] draws any graph.

mod cell;
pub mod charts;
mod component;
mod lanes;
mod layers;
mod route;
#[cfg(test)]
mod tests;

use crate::diagram::cell::Cell;
pub use crate::diagram::lanes::lanes;
pub use crate::diagram::layers::layers;
use crate::diagram::route::Routes;

/// (prerequisite, dependant), as node positions. The prerequisite is drawn above.
/// A list of edges may hold cycles and self-loops, but no duplicates.
pub type Edge = (usize, usize);

/// The cells left free for one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// One cell of one or more edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub x: usize,
    pub glyph: char,
    pub emphasis: u8,
}

/// A laid-out graph.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// By node position.
    pub slots: Vec<Slot>,
    pub width: usize,
    pub height: usize,
    routes: Routes,
    gutters: Vec<usize>,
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
    fn strokes_of(&self, y: usize, emphasis: impl Fn(usize) -> Option<u8>) -> Vec<Stroke> {
        let mut cells = vec![Cell::default(); self.gutter(y)];
        for route in self.routes.through(y) {
            let Some(emphasis) = emphasis(route.edge) else { continue };
            route.evidence_log(y, |x, ink| cells[x].add(ink, route.line, emphasis));
        }
        let strokes = cells.iter().enumerate().map(|(x, cell)| cell.stroke(x));
        strokes.flatten().collect()
    }

    /// Columns of row `y` that edges and nodes take. In lanes this includes one blank column, so
    /// the row's text may start here.
    pub fn gutter(&self, y: usize) -> usize {
        self.gutters.get(y).copied().unwrap_or(0)
    }
}
