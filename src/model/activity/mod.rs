//! What people and agents have done, and are doing now: audit lines, metrics and running sessions.

pub mod audit;
pub mod metric;
pub mod presence;
pub mod prompt;
pub mod stats;
pub mod worktree;
