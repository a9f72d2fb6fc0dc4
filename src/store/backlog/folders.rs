//! A task's folder, and the names of the files in it.

use crate::error::{Error, Result};
use crate::model::fault::Fault;
use crate::model::id;
use crate::model::task::Task;
use crate::store::fs::disk;
use crate::store::local::saved_caches;
use crate::store::names::{ARCHIVED_TASKS, DECISIONS_ENDING, FOLDER, LOG_ENDING, REVIEWS_ENDING, TASKS};
use crate::store::{Lock, Store};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder(pub String);

impl Folder {
    /// The task's folder, or where it will be once something is written to it.
    pub fn of(task: &Task) -> Result<Self> {
        match &task.folder {
            Some(folder) => Ok(Self(folder.clone())),
            None if id::is_file_name(&task.id) => Ok(Self::live(&task.id)),
            None => Err(Error::new(format!("the id {} cannot name a folder", task.id))
                .hint("give the task an id of letters, digits and dashes")),
        }
    }

    /// Nothing for a task that has none yet.
    pub fn existing(task: &Task) -> Option<Self> {
        task.folder.clone().map(Self)
    }

    pub fn live(name: &str) -> Self {
        Self(format!("{TASKS}/{name}"))
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or(&self.0)
    }

    fn file(&self, ending: &str) -> String {
        format!("{}/{}{ending}", self.0, self.name())
    }

    pub fn brief(&self) -> String {
        self.file(".yaml")
    }

    pub fn plan(&self) -> String {
        self.file("-plan.md")
    }

    pub fn proposal(&self) -> String {
        self.file("-plan.proposed.md")
    }

    pub fn decisions(&self) -> String {
        self.file(DECISIONS_ENDING)
    }

    pub fn reviews(&self) -> String {
        self.file(REVIEWS_ENDING)
    }

    pub fn log(&self) -> String {
        self.file(LOG_ENDING)
    }

    /// As the `path` of a backlog entry has it.
    pub fn entry_path(&self) -> String {
        format!("{FOLDER}/{}/", self.0)
    }
}

/// The names of the task folders in `parent`, leaving out templates and the archive.
pub fn names_in(store: &Store, parent: &str) -> Vec<String> {
    // A folder's stamp changes whenever a name in it does.
    let key = store.settled_stamp(parent, &[parent]);
    let cache = format!("names-in-{}", parent.replace('/', "-"));
    if let Some(key) = key
        && let Some((saved_key, names)) = saved_caches::read::<(u64, Vec<String>)>(store, &cache)
        && saved_key == key
    {
        return names;
    }
    let entries = store.list(parent);
    let has_links = entries.iter().any(|entry| entry.is_link);
    let folders = entries.into_iter().filter(|entry| entry.is_folder && names_a_task(&entry.name));
    let names: Vec<String> = folders.map(|entry| entry.name).collect();
    // Where a link leads can change without that.
    if let Some(key) = key
        && names.len() >= saved_caches::WORTH_SAVING
        && !has_links
    {
        saved_caches::write(store, &cache, &(key, &names)).ok();
    }
    names
}

fn names_a_task(name: &str) -> bool {
    id::is_file_name(name) && id::split(name).is_some_and(|(.., suffix)| !suffix.eq_ignore_ascii_case("-template"))
}

/// The live ones, then the archived.
pub fn all(store: &Store) -> Vec<Folder> {
    let mut folders = Vec::new();
    for parent in [TASKS, ARCHIVED_TASKS] {
        folders.extend(names_in(store, parent).iter().map(|name| Folder(format!("{parent}/{name}"))));
    }
    folders
}

/// At any depth. A link to a folder counts as a file.
pub fn files_below(store: &Store, folder: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in store.list(folder) {
        let path = format!("{folder}/{}", entry.name);
        if entry.is_folder && !store.path(&path).is_symlink() {
            files.extend(files_below(store, &path));
        } else {
            files.push(path);
        }
    }
    files
}

/// Removes what killed writers have left in them.
pub fn sweep(store: &Store, _lock: &Lock) {
    for folder in all(store) {
        if let Ok(path) = store.source(&folder.0) {
            disk::sweep(&path);
        }
    }
}

/// A broken link is no folder, so nothing else would notice one that stands for a task's.
pub fn broken_links(store: &Store) -> Vec<Fault> {
    let mut faults = Vec::new();
    for parent in [TASKS, ARCHIVED_TASKS] {
        for entry in store.list(parent).iter().filter(|entry| !entry.is_folder) {
            let file = format!("{parent}/{}", entry.name);
            if let Err(error) = store.source(&file) {
                faults.push(Fault::from_error(&file, error));
            }
        }
    }
    faults
}
