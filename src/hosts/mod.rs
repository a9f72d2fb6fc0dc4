//! The programs that agents run in. Each one's names, protocol and files are known only in its own folder.

pub mod claude_code;
pub mod codex;
pub mod hooks;
pub mod mcp;
pub mod opencode;
mod patch;
mod paths;

use crate::hosts::hooks::HookedHost;
use crate::project::Hosts;

/// Every host that `init` can install for and `doctor` looks after.
pub const ALL: Hosts = &[&opencode::setup::OpenCodeSetup, &claude_code::ClaudeCodeSetup, &codex::CodexSetup];
/// Those that `meridian-tui hook` serves.
pub const HOOKED: [&dyn HookedHost; 2] = [&claude_code::ClaudeCode, &codex::Codex];

/// The variables in which hosts name the session of an agent's shell.
pub const SESSION_VARIABLES: [&str; 3] =
    [opencode::SESSION_VARIABLE, claude_code::SESSION_VARIABLE, codex::SESSION_VARIABLE];

/// For a tool's name in the audit log, which every host writes to.
pub fn edits_files(tool: &str) -> bool {
    opencode::EDIT_TOOLS.contains(&tool) || claude_code::EDIT_TOOLS.contains(&tool) || tool == codex::PATCH_TOOL
}

pub fn runs_commands(tool: &str) -> bool {
    opencode::SHELL_TOOLS.contains(&tool) || claude_code::SHELL_TOOLS.contains(&tool) || tool == codex::SHELL_TOOL
}
