//! What `doctor --fix` does about a merge: finishing one that git has stopped at, and separating entries with one id.
//!
//! It reads the files and the two sides of the merge that is under way, never the history. Nothing here runs for a
//! mere look at the project.

mod collisions;
pub mod duplicates;
pub mod git_stop;
pub mod outcome;
mod renames;
pub mod stopped;
