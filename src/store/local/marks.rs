//! What agents have changed that the person has not seen, when the person last looked, and how they left the lists.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::time::Time;
use crate::store::local::files::StateFile;
use crate::store::{Lock, Store};

const KEPT_SUMMARIES: usize = 3;

/// What agents did to one task or memory since a person looked at it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unseen {
    pub at: Time,
    /// The latest few, oldest first.
    pub summaries: Vec<String>,
}

/// By id.
pub type Unread = BTreeMap<String, Unseen>;

#[derive(Clone, Copy)]
pub struct Marks<'a> {
    store: &'a Store,
}

impl<'a> Marks<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn unread(self) -> Unread {
        self.store.read_state(StateFile::Unread).unwrap_or_default()
    }

    pub fn mark_unread(self, _lock: &Lock, ids: &[String], summary: &str, at: Time) -> Result<()> {
        let mut unread = self.unread();
        for id in ids {
            let mut summaries = unread.remove(id).map(|unseen| unseen.summaries).unwrap_or_default();
            summaries.retain(|earlier| earlier != summary);
            summaries.push(summary.to_owned());
            summaries.drain(..summaries.len().saturating_sub(KEPT_SUMMARIES));
            unread.insert(id.clone(), Unseen { at, summaries });
        }
        self.store.write_state(StateFile::Unread, &unread)
    }

    pub fn mark_read(self, _lock: &Lock, is_read: impl Fn(&String, &Unseen) -> bool) -> Result<()> {
        let mut unread = self.unread();
        let before = unread.len();
        unread.retain(|id, unseen| !is_read(id, unseen));
        if unread.len() == before {
            return Ok(());
        }
        self.store.write_state(StateFile::Unread, &unread)
    }

    pub fn last_look(self) -> Option<Time> {
        self.store.read_state(StateFile::LastLook)
    }

    /// Their shape is the dashboard's own business.
    pub fn choices<T: DeserializeOwned + Default>(self) -> T {
        self.store.read_state(StateFile::Choices).unwrap_or_default()
    }

    pub fn keep_choices(self, choices: &impl Serialize) -> Result<()> {
        self.store.write_state(StateFile::Choices, choices)
    }

    pub fn keep_last_look(self, time: Time) -> Result<()> {
        self.store.write_state(StateFile::LastLook, &time)
    }
}
