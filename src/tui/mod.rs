//! The dashboard.
//!
//! `app` turns an event into new state and a list of effects, `draw` paints that state, and `session` does the I/O.
//! `views` hold each view's rows, and `pages` the text of the detail pane.

mod action;
mod app;
mod commands;
mod draw;
mod input;
mod keymap;
mod layout;
mod overlay;
mod pages;
mod preferences;
mod session;
mod spans;
#[cfg(test)]
mod tests;
mod theme;
mod views;

pub use crate::tui::preferences::theme_files;
pub use crate::tui::session::{Options, run};
pub use crate::tui::views::View;
