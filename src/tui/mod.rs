//! The dashboard. An event changes state and lists effects, drawing only reads, and only `runtime` does I/O.
//!
//! Each folder uses only those below it:
//!
//! - `runtime`: the terminal, the threads, and the effects.
//! - `app`: sends each event to whatever owns it, and draws the frame around a view.
//! - `review`: a plan or a task's changes read line by line, and the decisions on them.
//! - `views`: a folder for each view, with its state, commands, rows and detail.
//! - `state`: what the views read, and what they can ask for.
//! - `widgets`: text, lists and painting, which know of no view and hold no data of a project.

mod action;
mod app;
mod choices;
mod commands;
mod keymap;
mod preferences;
mod review;
mod runtime;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod views;
mod widgets;

pub use crate::tui::preferences::theme_files;
pub use crate::tui::runtime::{Options, run};
pub use crate::tui::view::View;
