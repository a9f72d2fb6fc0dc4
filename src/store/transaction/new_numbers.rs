//! The ids that one transaction gives out.

use std::fs::File;

use crate::model::id;
use crate::store::numbers::Numbers;
use crate::store::{Store, numbers};

#[derive(Default)]
pub(super) struct NewNumbers {
    /// Absent until it is asked for.
    elsewhere: Option<Numbers>,
    /// Held from choosing an id until it is written.
    repository_lock: Option<File>,
    has_remote: Option<bool>,
    pub highest_given: Numbers,
}

impl NewNumbers {
    /// With those that this transaction has given out.
    pub fn taken_elsewhere(&mut self, store: &Store) -> Numbers {
        if let Some(known) = self.elsewhere {
            return known.max(self.highest_given);
        }
        self.repository_lock = numbers::lock_across_worktrees(store);
        *self.elsewhere.insert(numbers::taken_elsewhere(store))
    }

    /// Only other clones make a suffix necessary.
    pub(super) fn give_out(&mut self, store: &Store, plain_id: String, seed: u64) -> String {
        self.highest_given = self.highest_given.max(Numbers::of(&[&plain_id]));
        let has_remote = *self.has_remote.get_or_insert_with(|| store.git().has_remote());
        if has_remote { id::with_seeded_suffix(&plain_id, seed) } else { plain_id }
    }
}
