//! What Meridian asks of git. Where there is no git or no repository, every question has an empty answer.
//!
//! No question uses the network, also in a partial clone, where git would fetch whatever it lacks.

pub mod checkout;
pub mod commits;
pub mod driver;
pub mod file_dates;
pub mod history;
pub mod incoming;
pub mod moves;
pub mod objects;
pub mod pending_picks;
mod process;
pub mod repository;
pub mod snapshots;
pub mod trees;
pub mod working_files;
