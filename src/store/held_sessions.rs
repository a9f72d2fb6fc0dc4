//! A copy of what holds each held session, in the worktree's git folder, since `git clean -x` removes `.state/`.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::model::plan::fingerprint;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::roster::SHARED_FOLDER;

#[derive(Clone, Copy)]
pub struct HeldSessions<'a> {
    store: &'a Store,
}

impl<'a> HeldSessions<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn read<T: DeserializeOwned>(self, session: &str) -> Option<T> {
        serde_json::from_slice(&disk::read(&self.path(session)?).ok()??).ok()
    }

    /// With nothing, the copy goes.
    pub fn keep(self, session: &str, held: Option<&impl Serialize>) -> Result<()> {
        let Some(path) = self.path(session) else { return Ok(()) };
        match held {
            Some(held) => disk::replace_quickly(&path, &serde_json::to_vec(held).unwrap_or_default()),
            None => disk::remove(&path),
        }
    }

    fn path(self, session: &str) -> Option<PathBuf> {
        let repository = self.store.git().repository().filter(|repository| repository.has_head())?;
        // A monorepo has several projects.
        let name = fingerprint(format!("{} {session}", self.store.root().display()).as_bytes());
        Some(repository.git_folder.join(SHARED_FOLDER).join(format!("held-{name:.16}.json")))
    }
}
