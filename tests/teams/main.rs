//! Several clones and worktrees of one project, with real git.

mod collisions;
mod decisions;
mod histories;
mod merging;
mod numbers;
mod purging;
mod repositories;
#[path = "../cli/sandbox.rs"]
#[allow(dead_code, reason = "the command-line tests use the rest")]
mod sandbox;
mod team;
mod work;
