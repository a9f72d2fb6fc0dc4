//! Meridian keeps a coding agent's memory, tasks and plans as plain files in `.meridian/`.
//!
//! `docs/architecture.md` is the map of the code, and `tests/it/layers.rs` checks that imports point down it.

mod agent;
mod cli;
mod diagram;
mod error;
#[cfg(test)]
mod fuzz;
mod hosts;
mod merge;
mod model;
mod project;
mod search;
mod store;
#[cfg(test)]
mod testing;
mod tui;

pub use crate::cli::run;
