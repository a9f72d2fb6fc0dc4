//! Noticing the changes that the system does not report, as on network drives.

use std::collections::HashMap;
use std::path::Path;

use crate::store::Store;
use crate::store::fs::stamp::{Stamp, cache_key};
use crate::store::names::TASKS;

/// While the system seems to report everything, so that an idle dashboard stays idle in a large project.
const FOLDERS_PER_ROUND: usize = 50;

struct StampedFolder {
    name: String,
    stamp: u64,
}

/// The stamp of each file and task folder, as it was when a change to it was last reported.
pub(super) struct Poll {
    store: Store,
    files: HashMap<String, u64>,
    /// Sorted by name.
    folders: Vec<StampedFolder>,
    next_folder: usize,
    /// Whether the system has failed to report a change.
    is_deaf: bool,
}

impl Poll {
    pub fn new(store: Store, files: &[&str]) -> Self {
        let files = files.iter().map(|&file| (file.to_owned(), store.stamp(&[file]))).collect();
        Self { store, files, folders: Vec::new(), next_folder: 0, is_deaf: false }
    }

    /// Takes note of files that are about to be read again.
    pub fn note(&mut self, changed: &[String]) {
        for (place, stamp) in &mut self.files {
            if changed.iter().any(|file| Path::new(file).starts_with(place)) {
                *stamp = self.store.stamp(&[place]);
            }
        }
        let is_in_tasks = |file: &str| file.rsplit_once('/').is_some_and(|(parent, _)| parent == TASKS);
        if changed.iter().any(|file| file == TASKS || is_in_tasks(file)) {
            self.list_folders();
        }
        for file in changed {
            let folder = file.split('/').take(2).collect::<Vec<_>>().join("/");
            if let Some(position) = self.position_of(&folder) {
                self.folders[position].stamp = folder_stamp(&self.store, &folder);
            }
        }
    }

    /// What has changed since it was noted, among the files and this round's folders.
    pub fn look(&mut self) -> Vec<String> {
        let mut changed = Vec::new();
        for (file, stamp) in &self.files {
            if self.store.stamp(&[file]) != *stamp {
                changed.push(file.clone());
            }
        }
        let count = if self.is_deaf { self.folders.len() } else { self.folders.len().min(FOLDERS_PER_ROUND) };
        for _ in 0..count {
            self.next_folder = (self.next_folder + 1) % self.folders.len();
            let folder = &self.folders[self.next_folder];
            if folder_stamp(&self.store, &folder.name) != folder.stamp {
                changed.push(folder.name.clone());
            }
        }
        changed
    }

    /// Of what [`Self::look`] gave a moment ago, that which the system has still not reported. It is noted now.
    pub fn confirm(&mut self, mut changed: Vec<String>) -> Vec<String> {
        changed.retain(|place| match self.position_of(place) {
            Some(position) => folder_stamp(&self.store, place) != self.folders[position].stamp,
            None => self.files.get(place).is_some_and(|stamp| self.store.stamp(&[place]) != *stamp),
        });
        if changed.iter().any(|place| !self.store.path(place).is_symlink()) {
            self.is_deaf = true;
        }
        self.note(&changed);
        changed
    }

    /// Takes note of the folders that are new. The first call looks into all, which is slow in a large project.
    pub(super) fn list_folders(&mut self) {
        let mut known: HashMap<String, u64> =
            self.folders.drain(..).map(|folder| (folder.name, folder.stamp)).collect();
        for entry in self.store.list(TASKS) {
            if entry.is_folder {
                let name = format!("{TASKS}/{}", entry.name);
                let stamp = known.remove(&name).unwrap_or_else(|| folder_stamp(&self.store, &name));
                self.folders.push(StampedFolder { name, stamp });
            }
        }
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.folders.binary_search_by(|folder| folder.name.as_str().cmp(name)).ok()
    }
}

/// Changes with any file in the folder. Linked files are looked at elsewhere, and `archive/` holds only folders.
fn folder_stamp(store: &Store, folder: &str) -> u64 {
    let mut stamps = Vec::new();
    if let Ok(entries) = std::fs::read_dir(store.path(folder)) {
        for entry in entries.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_file()) {
                stamps.push(cache_key((entry.file_name(), Stamp::of(&entry.path()))));
            }
        }
    }
    stamps.sort_unstable();
    cache_key(stamps)
}
