//! Erasing memories from every place where Meridian may have copied them.
//!
//! Meridian's own records are scrubbed, and lose nothing else. What people and agents wrote, such as a plan or another
//! memory, is never changed: it is named.

pub mod leftovers;
pub mod marker;
mod records;
pub mod scrubber;
pub mod shape;
pub mod traces;
