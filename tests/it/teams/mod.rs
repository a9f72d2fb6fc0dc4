//! Several clones and worktrees of one project, with real git.

mod collisions;
mod decisions;
mod features;
mod histories;
mod importing;
mod merging;
mod numbers;
mod purging;
mod repositories;
mod work;
