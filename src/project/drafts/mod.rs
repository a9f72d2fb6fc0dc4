//! Long text is edited on a copy, so that changes made to the original meanwhile are merged, not lost.

pub mod document;
pub mod saving;
