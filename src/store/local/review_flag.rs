//! The file that a person deletes to let an agent edit without reading first.
//!
//! It lists the sessions that wait, so that one passing the gate does not open it for another.

use crate::error::Result;
use crate::model::text::decode;
use crate::store::fs::disk;
use crate::store::names::REVIEW_FLAG;
use crate::store::{Lock, Store};

const HEADING: &str = "Delete this file to let the agent edit without reading first.\n";
const WAITING: &str = "waiting: ";

#[derive(Clone, Copy)]
pub struct ReviewFlag<'a> {
    store: &'a Store,
}

impl<'a> ReviewFlag<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn lists(self, session: &str) -> bool {
        self.sessions().iter().any(|listed| listed == session)
    }

    pub fn add(self, session: &str) -> Result<()> {
        let lock = self.store.lock()?;
        let mut sessions = self.sessions();
        sessions.retain(|listed| listed != session);
        sessions.push(session.to_owned());
        self.write(&lock, &sessions)
    }

    pub fn remove(self, session: &str) -> Result<()> {
        let lock = self.store.lock()?;
        let mut sessions = self.sessions();
        sessions.retain(|listed| listed != session);
        self.write(&lock, &sessions)
    }

    pub(super) fn sessions(self) -> Vec<String> {
        let text = decode(&self.store.read_or_empty(REVIEW_FLAG).unwrap_or_default());
        text.lines().filter_map(|line| line.strip_prefix(WAITING)).map(|session| session.trim().to_owned()).collect()
    }

    fn write(self, _lock: &Lock, sessions: &[String]) -> Result<()> {
        if sessions.is_empty() {
            return self.store.remove(REVIEW_FLAG);
        }
        let lines: String = sessions.iter().map(|session| format!("{WAITING}{session}\n")).collect();
        disk::replace_quickly(&self.store.target(REVIEW_FLAG)?, format!("{HEADING}{lines}").as_bytes())
    }
}
