//! OpenCode: the bridge to its plugin, the names of its tools, and the plugin's installation.
//!
//! This only translates. Every rule is in `agent`.

mod approval;
mod bridge;
mod events;
mod names;
mod panel;
mod prompts;
mod protocol;
mod serving;
pub mod setup;
mod simulation;
#[cfg(test)]
pub mod tests;
mod tool_use;
mod undo;

pub(super) use crate::hosts::opencode::names::{EDIT_TOOLS, SESSION_VARIABLE, SHELL_TOOLS};
pub use crate::hosts::opencode::serving::serve;
pub use crate::hosts::opencode::simulation::Simulation;
