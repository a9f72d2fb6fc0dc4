//! What differs from one host to the next.

use crate::model::host::HostId;

/// What the program that an agent runs in calls its things.
pub struct Host {
    pub id: HostId,
    /// The agent that plans, and cannot change code.
    pub planner: Option<&'static str>,
    /// The agent that builds an approved plan. A session has it until the host names another.
    pub builder: &'static str,
    /// The tool that reads a file. Without one, files are read through the shell.
    pub read_tool: Option<&'static str>,
    /// Whether a call's end may still be reported after that of its turn.
    pub reports_late: bool,
}
