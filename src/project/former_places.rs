//! Lets a restored task or memory go back to where it was.

use crate::error::Result;
use crate::store::Store;
use crate::store::format::ledger::Placed;
use crate::store::local::journal::Journal;
use crate::store::transaction::change::{Change, List};

/// Where entries stood before they left a list, as far as this machine remembers. The latest is first.
pub(super) struct FormerPlaces(Vec<Placed>);

impl FormerPlaces {
    pub fn read(store: &Store, wanted: List) -> Result<Self> {
        let mut places = Vec::new();
        for change in Journal::of(store).operations()?.into_iter().flat_map(|operation| operation.changes) {
            if let Change::Remove { list, entry } = change
                && list == wanted
            {
                places.push(entry);
            }
        }
        places.reverse();
        Ok(Self(places))
    }

    /// Putting back the last to leave first gives each its old neighbours.
    pub(super) fn recency(&self, id: &str) -> Option<usize> {
        self.0.iter().position(|entry| entry.id == id)
    }

    pub fn take(&mut self, id: &str) -> Option<Placed> {
        self.recency(id).map(|position| self.0.remove(position))
    }
}
