//! Reading and changing tasks.

pub(super) mod adding;
pub(super) mod briefs;
pub mod checks;
pub mod commits;
mod dependencies;
pub mod editing;
pub mod files;
pub mod notes;
pub(super) mod parents;
pub mod places;
pub mod sending;
pub mod set;
mod subtasks;
mod tags;
pub mod writing;
