//! What `doctor --fix` does about a merge: finishing one that git has stopped at, and parting entries with one id.
//!
//! It reads the files and the two sides of the merge that is under way, never the history. Nothing here runs for a
//! mere look at the project.

mod collisions;
mod duplicates;
mod renames;
mod stopped;

use std::collections::BTreeMap;

use crate::merge::archived;
use crate::store::LISTS;

/// What a repair has worked out, to be written and told.
#[derive(Debug, Default)]
pub struct Repair {
    /// New contents, or nothing for a file that goes.
    pub files: BTreeMap<String, Option<Vec<u8>>>,
    /// Old and new ids of what this checkout was working on.
    pub local_renames: Vec<(String, String)>,
    pub notes: Vec<String>,
}

impl Repair {
    /// Whether finishing a merge includes this file. Settings and guides are left to git and the person.
    pub fn covers(file: &str) -> bool {
        LISTS.contains(&file) || archived::split_task_file(file).is_some()
    }
}
