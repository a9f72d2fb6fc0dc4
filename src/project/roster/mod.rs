//! Several agents on one backlog: whose each task is, and the queue that hands them out.
//!
//! Each worktree has its own backlog, so a task starts only where the files show that it can.

mod claims;
mod dispatching;
mod obstacles;
mod presence_of_code;
pub(super) mod queueing;
mod status;
mod stops;
mod workplaces;

pub use crate::project::roster::claims::Claims;
pub use crate::project::roster::dispatching::{Dispatch, Dispatcher, TurnEnd};
pub use crate::project::roster::status::Worker;
