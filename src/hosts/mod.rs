//! The programs that agents run in. Each one's names, protocol and files are known only in its own folder.

pub mod opencode;

use crate::project::Hosts;

/// Every host that `init` installs for and `doctor` looks after.
pub const ALL: Hosts = &[&opencode::setup::OpenCodeSetup];

/// The variables in which hosts name the session of an agent's shell.
pub const SESSION_VARIABLES: [&str; 1] = [opencode::SESSION_VARIABLE];

/// For a tool's name in the audit log, which every host writes to.
pub fn edits_files(tool: &str) -> bool {
    opencode::EDIT_TOOLS.contains(&tool)
}

pub fn runs_commands(tool: &str) -> bool {
    opencode::SHELL_TOOLS.contains(&tool)
}
