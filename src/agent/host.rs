//! The words that differ from one host to the next.

use crate::model::host::HostId;

/// What the program that an agent runs in calls itself and its things.
pub struct Host {
    pub id: HostId,
    pub name: &'static str,
    /// The agent that plans, and cannot change code.
    pub planner: &'static str,
    /// The agent that builds an approved plan. A session has it until the host names another.
    pub builder: &'static str,
    /// The tool that reads a file.
    pub read_tool: &'static str,
}
