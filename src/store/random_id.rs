//! Ids for operations, decisions and bridges.

use std::hash::{BuildHasher, RandomState};

/// Unique across machines, because decision logs are merged by git.
pub fn random_id() -> String {
    format!("{:012x}", RandomState::new().hash_one(()) >> 16)
}
