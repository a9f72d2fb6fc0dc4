//! What reading one task list gives.

use std::sync::Arc;

use crate::model::fault::Fault;
use crate::model::task::record::Record;

#[derive(Clone, Debug)]
pub struct Entry {
    pub line: usize,
    pub record: Arc<Record>,
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub entries: Vec<Entry>,
    pub faults: Vec<Fault>,
    /// The whole file with its fixable faults mended.
    pub repaired: Option<String>,
    pub elsewhere: Vec<Elsewhere>,
}

/// What looks like tasks under another top-level key than `tasks`, such as `completed`.
#[derive(Clone, Debug)]
pub struct Elsewhere {
    pub key: String,
    pub line: Option<usize>,
    pub ids: Vec<String>,
}
