//! Meridian keeps a coding agent's memory, tasks and plans as plain files in `.meridian/`.
//!
//! Imports point down this list only:
//!
//! - `cli`, `tui`: the command line and the dashboard
//! - `agent`: what the OpenCode plugin decides
//! - `project`: every question and every change, with audit and undo
//! - `store`, `search`, `diagram`: files and lossless edits, words and meaning, graph geometry
//! - `model`: plain data and pure rules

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
