//! A spare copy of each task's changes and results of checks, in the git folder that all worktrees share. `git clean -x` removes `.state/`, and
//! so does removing a worktree.
//!
//! Each copy is two files that only its own worktree writes: the record, and a pack of the files' versions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::plan::fingerprint;
use crate::model::review::work::Work;
use crate::model::task::results::Results;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::roster::SHARED_FOLDER;

#[derive(Serialize, Deserialize)]
pub struct Spare {
    /// The project's root in the worktree that made it.
    pub root: PathBuf,
    /// Each that the task had, since its id can go to another.
    pub titles: BTreeSet<String>,
    pub work: Work,
    pub results: Results,
}

pub struct SpareWork {
    folder: PathBuf,
    /// Without their endings.
    names: Vec<String>,
}

fn key(bytes: &[u8]) -> String {
    format!("{:.12}", fingerprint(bytes))
}

fn name_of(task: &TaskId, root: &Path) -> String {
    format!("{}-{}", key(task.as_bytes()), key(root.as_os_str().as_encoded_bytes()))
}

impl SpareWork {
    /// Nothing outside git.
    pub fn open(store: &Store) -> Option<Self> {
        let repository = store.git().repository().filter(|repository| repository.has_head())?;
        // Each project of a monorepo has its own.
        let place = store.root().strip_prefix(&repository.top).ok()?.as_os_str().as_encoded_bytes();
        let folder = repository.common.join(SHARED_FOLDER).join("changes").join(key(place));
        let files = disk::entries(&folder);
        let names = files.iter().filter_map(|file| file.name.strip_suffix(".json")).map(str::to_owned).collect();
        Some(Self { folder, names })
    }

    pub fn has_any_of(&self, task: &TaskId) -> bool {
        !self.names.is_empty() && self.names_of(task).next().is_some()
    }

    fn names_of(&self, task: &TaskId) -> impl Iterator<Item = &String> {
        let start = key(task.as_bytes());
        self.names.iter().filter(move |name| name.starts_with(&start))
    }

    pub fn keep(&self, task: &TaskId, spare: &Spare, pack: &[u8]) -> Result<()> {
        let name = name_of(task, &spare.root);
        disk::replace_quickly(&self.file(&name, "pack"), pack)?;
        disk::replace_quickly(&self.file(&name, "json"), &serde_json::to_vec(spare).unwrap_or_default())
    }

    /// One for each worktree that has changed files under this id.
    pub fn of_task(&self, task: &TaskId) -> Vec<Spare> {
        let mut spares = Vec::new();
        for name in self.names_of(task) {
            if let Ok(Some(record)) = disk::read(&self.file(name, "json")) {
                spares.extend(serde_json::from_slice(&record).ok());
            }
        }
        spares
    }

    pub fn pack(&self, task: &TaskId, spare: &Spare) -> Result<Vec<u8>> {
        disk::read_any_size(&self.file(&name_of(task, &spare.root), "pack"))
    }

    /// Removes those that have not changed for that long, but for those of `kept`.
    pub fn expire(&self, lifetime: Duration, kept: &[&TaskId]) -> Result<()> {
        let kept: Vec<String> = kept.iter().map(|task| key(task.as_bytes())).collect();
        for name in &self.names {
            let age = disk::modified(&self.file(name, "json")).and_then(|time| time.elapsed().ok());
            if age > Some(lifetime) && !kept.iter().any(|start| name.starts_with(start)) {
                disk::remove(&self.file(name, "json"))?;
                disk::remove(&self.file(name, "pack"))?;
            }
        }
        Ok(())
    }

    fn file(&self, name: &str, ending: &str) -> PathBuf {
        self.folder.join(name).with_extension(ending)
    }
}
