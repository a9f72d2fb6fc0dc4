//! What a repair has worked out, to be written and told.

use std::collections::BTreeMap;

use crate::merge::archived::TaskFile;
use crate::store::local::operation::Renumbering;
use crate::store::names::LISTS;

#[derive(Debug, Default)]
pub struct Repair {
    /// New contents, or nothing for a file that goes.
    pub files: BTreeMap<String, Option<Vec<u8>>>,
    /// Of what this checkout was working on.
    pub local_renames: Vec<Renumbering>,
    pub notes: Vec<String>,
}

impl Repair {
    /// Whether finishing a merge includes this file. Settings and guides are left to git and the person.
    pub fn covers(file: &str) -> bool {
        LISTS.contains(&file) || TaskFile::of(file).is_some()
    }
}
