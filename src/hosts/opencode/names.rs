//! What OpenCode calls its agents, its tools and its variables. Where versions 1 and 2 differ, both names are here.

use crate::agent::Host;
use crate::model::host::HostId;

pub const OPENCODE: Host = Host {
    id: HostId::OpenCode,
    planner: Some("meridian-plan"),
    builder: "build",
    read_tool: Some("read"),
    reports_late: true,
};

/// The tools that change files.
pub const EDIT_TOOLS: [&str; 4] = ["edit", "write", "patch", "apply_patch"];
/// The tools that run commands.
pub const SHELL_TOOLS: [&str; 2] = ["bash", "shell"];
/// OpenCode 2 sets this in an agent's shell.
pub const SESSION_VARIABLE: &str = "OPENCODE_SESSION_ID";
