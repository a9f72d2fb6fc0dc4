//! Several clones and worktrees of one project, with real git.

mod histories;
mod merging;
mod numbers;
#[path = "../cli/sandbox.rs"]
#[allow(dead_code, reason = "the command-line tests use the rest")]
mod sandbox;
mod team;
