//! Lets a restored task or memory go back to where it was.

use crate::error::Result;
use crate::store::format::ledger::Placed;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

/// Where entries stood before they left a list, as far as this machine remembers.
pub(super) struct FormerPlaces(Vec<Placed>);

impl FormerPlaces {
    pub fn read(tx: &Transaction<'_>, wanted: List) -> Result<Self> {
        let changes = tx.store.journal()?.into_iter().flat_map(|operation| operation.changes).rev();
        let removed = |change| match change {
            Change::Remove { list, entry } if list == wanted => Some(entry),
            _ => None,
        };
        Ok(Self(changes.filter_map(removed).collect()))
    }

    /// Putting back the last to leave first gives each its old neighbours.
    pub fn recency(&self, id: &str) -> Option<usize> {
        self.0.iter().position(|entry| entry.id == id)
    }

    pub fn take(&mut self, id: &str) -> Option<Placed> {
        self.recency(id).map(|position| self.0.remove(position))
    }
}
