//! The tasks that a person has sent to a session, until one takes them up. A transaction adds them.

use crate::error::Result;
use crate::model::activity::presence::SentTask;
use crate::store::Store;
use crate::store::local::files::StateFile;

#[derive(Clone, Copy)]
pub struct SentTasks<'a> {
    store: &'a Store,
}

impl<'a> SentTasks<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn all(self) -> Vec<SentTask> {
        self.store.read_state(StateFile::SentTasks).unwrap_or_default()
    }

    /// Takes out the one whose position `choose` gives. Most calls find none, and those do not wait for the lock.
    pub fn take(self, choose: impl Fn(&[SentTask]) -> Option<usize>) -> Result<Option<SentTask>> {
        if choose(&self.all()).is_none() {
            return Ok(None);
        }
        let _lock = self.store.lock()?;
        let mut sent = self.all();
        let Some(position) = choose(&sent) else { return Ok(None) };
        let taken = sent.remove(position);
        self.store.write_state(StateFile::SentTasks, &sent)?;
        Ok(Some(taken))
    }
}
