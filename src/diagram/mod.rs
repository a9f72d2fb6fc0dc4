//! Geometry for [`charts`], and for the dependency graph: where nodes go and how edges run between them.
//!
//! [`layers`] draws boxes and gives up when they do not fit; [`lanes`] draws any graph. Either way, solid lines never
//! suggest an edge that the graph does not have. Nodes are positions here, and colours are the caller's.

mod cell;
pub mod charts;
mod component;
mod lanes;
mod layers;
mod layout;
mod route;
#[cfg(test)]
mod tests;

pub use crate::diagram::lanes::lanes;
pub use crate::diagram::layers::layers;
pub use crate::diagram::layout::{Diagram, Slot};
