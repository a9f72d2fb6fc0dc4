//! OpenCode: the bridge to its plugin, the names of its tools, and the plugin's installation.

pub mod setup;

#[cfg(test)]
pub use crate::agent::tests;
pub use crate::agent::{Simulation, serve};

/// Its names for the tools that change files, and for those that run commands.
pub const EDIT_TOOLS: [&str; 4] = ["edit", "write", "patch", "apply_patch"];
pub const SHELL_TOOLS: [&str; 2] = ["bash", "shell"];
/// OpenCode 2 sets this in an agent's shell.
pub const SESSION_VARIABLE: &str = "OPENCODE_SESSION_ID";
