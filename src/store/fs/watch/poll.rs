//! Noticing the changes that the system does not report, as on network drives.

use std::collections::HashMap;

use crate::store::fs::disk;
use crate::store::fs::stamp::Stamp;
use crate::store::local::cache::key_of;
use crate::store::local::marks;
use crate::store::local::usage::USAGE;
use crate::store::setup::install::{MANUAL, RELEVANT_DOCS};
use crate::store::{AUDIT, CONFIG, LISTS, METRICS, Store, TASKS};

/// While the system seems to report everything, so that an idle dashboard stays idle in a large project.
const FOLDERS_PER_ROUND: usize = 50;

/// The stamp of each file and task folder, as it was when a change to it was last reported.
pub struct Poll {
    store: Store,
    files: HashMap<String, u64>,
    folders: Vec<(String, u64)>,
    next_folder: usize,
    /// Whether the system has failed to report a change.
    is_deaf: bool,
}

impl Poll {
    pub fn new(store: Store) -> Self {
        let others = [CONFIG, AUDIT, METRICS, TASKS, USAGE, MANUAL, RELEVANT_DOCS, "CODE_GUIDE.md"];
        let files = LISTS.into_iter().chain(others).chain(marks::SHOWN);
        let files = files.map(|file| (file.to_owned(), store.stamp(&[file]))).collect();
        Self { store, files, folders: Vec::new(), next_folder: 0, is_deaf: false }
    }

    /// Takes note of files that are about to be read again.
    pub fn note(&mut self, files: &[String]) {
        let holds_one = |place: &str| files.iter().any(|file| std::path::Path::new(file).starts_with(place));
        for (file, stamp) in &mut self.files {
            if holds_one(file) {
                *stamp = self.store.stamp(&[file]);
            }
        }
        if files.iter().any(|file| file == TASKS || file.rsplit_once('/').is_some_and(|(parent, _)| parent == TASKS)) {
            self.list_folders();
        }
        for file in files {
            let folder = file.splitn(3, '/').take(2).collect::<Vec<_>>().join("/");
            if let Ok(position) = self.folders.binary_search_by(|(name, _)| name.cmp(&folder)) {
                self.folders[position].1 = folder_stamp(&self.store, &folder);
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
            let (folder, stamp) = &self.folders[self.next_folder];
            if folder_stamp(&self.store, folder) != *stamp {
                changed.push(folder.clone());
            }
        }
        changed
    }

    /// Of what [`Self::look`] gave a moment ago, that which the system has still not reported. It is noted now.
    pub fn confirm(&mut self, mut changed: Vec<String>) -> Vec<String> {
        changed.retain(|place| match self.folders.binary_search_by(|(name, _)| name.cmp(place)) {
            Ok(position) => folder_stamp(&self.store, place) != self.folders[position].1,
            Err(_) => self.files.get(place).is_some_and(|stamp| self.store.stamp(&[place]) != *stamp),
        });
        self.is_deaf |= changed.iter().any(|place| !self.store.path(place).is_symlink());
        self.note(&changed);
        changed
    }

    /// Takes note of the folders that are new. The first call looks into all, which is slow in a large project.
    pub fn list_folders(&mut self) {
        let mut known: HashMap<String, u64> = self.folders.drain(..).collect();
        for (name, is_folder) in disk::list(&self.store.path(TASKS)) {
            if is_folder {
                let folder = format!("{TASKS}/{name}");
                let stamp = known.remove(&folder).unwrap_or_else(|| folder_stamp(&self.store, &folder));
                self.folders.push((folder, stamp));
            }
        }
    }
}

/// Changes with any file in the folder. Linked files are looked at elsewhere, and `archive/` holds only folders.
fn folder_stamp(store: &Store, folder: &str) -> u64 {
    let mut stamps = Vec::new();
    for entry in std::fs::read_dir(store.path(folder)).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_file()) {
            stamps.push(key_of((entry.file_name(), Stamp::of(&entry.path()))));
        }
    }
    stamps.sort_unstable();
    key_of(stamps)
}
