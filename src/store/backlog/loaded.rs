//! The tasks as they were read at one moment.

use crate::model::fault::Fault;
use crate::model::task::backlog::Backlog;

#[derive(Debug, Default)]
pub struct LoadedTasks {
    pub backlog: Backlog,
    /// What could not be read. Faults of meaning, such as cycles, are the doctor's.
    pub faults: Vec<Fault>,
    pub highest_number: u64,
    /// Of the lists and the folders' names, where those are all that it was made from.
    pub(super) key: Option<u64>,
}
