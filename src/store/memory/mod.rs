//! The files of memories, and what other tools keep in their place.

pub mod import;
pub mod memory_file;
pub mod purge;
pub mod tombstones;
