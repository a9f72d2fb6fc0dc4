//! Reading and changing memories.

pub mod changes;
pub mod code;
pub mod disputes;
pub mod edits;
mod findings;
mod import_repeats;
pub(super) mod importing;
pub mod lines;
pub mod links;
pub mod lists;
pub mod meaning;
pub mod pending;
pub mod proposals;
pub mod purge;
pub mod recall;
pub(super) mod saved_index;
pub mod set;
mod similar_memories;
pub mod upkeep;
