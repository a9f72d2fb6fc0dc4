//! Why a text is not YAML that can be read.

use crate::model::fault::{Fault, FaultKind, conflicts};

#[derive(Debug)]
pub struct Malformed {
    pub line: Option<usize>,
    pub cause: String,
}

impl Malformed {
    /// The faults of a file that did not parse: its conflicts if it has any, since they are the real cause.
    pub fn faults(&self, file: &str, bytes: &[u8]) -> Vec<Fault> {
        let conflicts = conflicts(file, bytes);
        if !conflicts.is_empty() {
            return conflicts;
        }
        vec![Fault::new(FaultKind::Unreadable, file, self.line, &self.cause)]
    }
}
