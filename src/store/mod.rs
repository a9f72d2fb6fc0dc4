//! The files of `.meridian/`: reading every dialect, and editing without touching another byte.
//!
//! [`Store`] is only the folder: its paths, its guarded reads and write targets, and its lock. Each kind of file has a
//! small type or a few functions of its own, which take a `Store`. Files are named by their path from `.meridian/`,
//! with forward slashes.

pub mod activity;
pub mod backlog;
pub mod config;
pub mod discovery;
pub mod format;
pub mod fs;
pub mod git;
pub mod guides;
pub mod held_sessions;
pub mod local;
pub mod memory;
pub mod names;
pub mod numbers;
pub mod personal;
pub mod random_id;
pub mod roster;
pub mod setup;
pub mod spare_work;
pub mod transaction;

use std::fs::File;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::model::fault::{Fault, FaultKind};
use crate::store::backlog::loaded::LoadedTasks;
use crate::store::fs::disk;
use crate::store::fs::disk::Listed;
use crate::store::fs::links::Links;
use crate::store::fs::stamp::{Stamp, cache_key};
use crate::store::git::checkout::Git;
use crate::store::local::cache::Caches;
use crate::store::local::files::StateFile;
use crate::store::local::foreign;
use crate::store::names::{BACKLOG, CONFIG, FOLDER, IGNORE, MEMORY, STATE, TASKS};

#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    folder: PathBuf,
    caches: Arc<Caches>,
    links: Arc<Links>,
    /// Whether, when it was opened, it had settings or a trace of `init`. A bare folder is a project too.
    was_set_up: bool,
}

/// The project's one lock. A function that takes it may read, change and write a file without a race.
///
/// The system releases it with the file, also when its holder is killed.
pub struct Lock {
    _file: File,
}

impl Store {
    /// The folder in `root`, whether or not it exists.
    pub fn at(root: &Path) -> Self {
        let folder = root.join(FOLDER);
        let was_set_up = folder.join(CONFIG).exists() || folder.join(StateFile::Binary.path()).exists();
        Self {
            root: root.to_owned(),
            links: Arc::new(Links::new(root, &folder)),
            folder,
            caches: Arc::default(),
            was_set_up,
        }
    }

    /// The same folder, serving another worktree.
    fn used_from(self, root: &Path) -> Self {
        Self { root: root.to_owned(), links: Arc::new(Links::new(root, &self.folder)), ..self }
    }

    /// An unrelated program keeps a database in a folder of the same name.
    fn is_project(&self) -> bool {
        let has_our_files = [BACKLOG, MEMORY, TASKS].iter().any(|file| self.exists(file));
        self.folder.is_dir() && (has_our_files || !self.exists("meridian.db"))
    }

    /// Checking out a branch without the project leaves its folder behind, with the files that git ignores.
    fn absence(&self) -> Option<Fault> {
        let cause = if !self.exists("") {
            "the folder is gone"
        } else if self.was_set_up && ![CONFIG, BACKLOG, MEMORY, TASKS].iter().any(|file| self.exists(file)) {
            "its files are gone"
        } else {
            return None;
        };
        let hint = "check out a branch that has the project, or start afresh with `meridian-tui init`";
        Some(Fault::new(FaultKind::Unreadable, "", None, cause).hint(hint))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where git ignores `.meridian/`, worktrees have one backlog, and still their own code.
    pub fn shares_files_with(&self, other: &Self) -> bool {
        self.path("").canonicalize().ok() == other.path("").canonicalize().ok()
    }

    pub fn git(&self) -> Git<'_> {
        Git::at(&self.root)
    }

    /// A path as a person would type it from the project's root.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// Unguarded, and so only for looking at a file from outside. Content goes through `source` and `target`.
    pub fn path(&self, file: impl AsRef<str>) -> PathBuf {
        let file = file.as_ref();
        self.folder.join(self.machines_file(file).as_deref().unwrap_or(file))
    }

    /// Where a file is really read from, unless a link leads somewhere forbidden.
    pub fn source(&self, file: impl AsRef<str>) -> Result<PathBuf> {
        self.links.source(&self.machines_file(file.as_ref())?)
    }

    /// Where a write to a file really lands, unless a link leads somewhere forbidden.
    pub fn target(&self, file: impl AsRef<str>) -> Result<PathBuf> {
        self.links.target(&self.machines_file(file.as_ref())?)
    }

    /// A file of the code, from the project's root, unless a link leads out of the project.
    pub fn found_file(&self, path: &str) -> Result<PathBuf> {
        if path.starts_with("../") {
            return Err(Error::new(format!("{path} lies outside the project")).hint("name one of its files"));
        }
        self.links.target_in_root(path)
    }

    fn machines_file(&self, file: &str) -> Result<String> {
        foreign::machines_file(&self.folder, self.links.tracked(), file)
    }

    /// What lies in `.state/` and is not this machine's.
    pub fn state_faults(&self) -> Vec<Fault> {
        foreign::faults(&self.folder, self.links.tracked())
    }

    /// As the lists are now. Their plans may be missing or out of date.
    pub fn tasks_without_plans(&self) -> Arc<LoadedTasks> {
        backlog::tasks::without_plans(self, self.caches.latest_tasks(), |file| self.read_or_empty(file))
    }

    /// For whoever has a task from the last reading, and asks what it is part of. It spares reading the lists again.
    pub fn tasks_last_read(&self) -> Arc<LoadedTasks> {
        self.caches.latest_tasks().unwrap_or_else(|| self.tasks_without_plans())
    }

    pub fn exists(&self, file: impl AsRef<str>) -> bool {
        self.path(file).exists()
    }

    pub fn list(&self, folder: impl AsRef<str>) -> Vec<Listed> {
        disk::entries(&self.path(folder))
    }

    /// What lies directly in a folder, by its path from `.meridian/`.
    fn files_in(&self, folder: impl AsRef<str>) -> Vec<String> {
        let folder = folder.as_ref();
        self.list(folder).into_iter().map(|entry| format!("{folder}/{}", entry.name)).collect()
    }

    pub fn read(&self, file: impl AsRef<str>) -> Result<Option<Vec<u8>>> {
        disk::read(&self.source(file)?)
    }

    pub fn read_or_empty(&self, file: impl AsRef<str>) -> Result<Vec<u8>> {
        Ok(self.read(file)?.unwrap_or_default())
    }

    pub fn remove(&self, file: impl AsRef<str>) -> Result<()> {
        disk::remove(&self.target(file)?)
    }

    /// Changes whenever one of the files does.
    pub fn stamp(&self, files: &[impl AsRef<str>]) -> u64 {
        cache_key(self.stamps(files))
    }

    /// See [`Stamp::key`].
    pub fn settled_stamp(&self, about: impl Hash, files: &[impl AsRef<str>]) -> Option<u64> {
        Stamp::key(about, &self.stamps(files))
    }

    fn stamps(&self, files: &[impl AsRef<str>]) -> Vec<Stamp> {
        files.iter().map(|file| Stamp::of(&self.path(file))).collect()
    }

    fn create_state(&self) -> Result<()> {
        let state = self.target(STATE)?;
        std::fs::create_dir_all(&state).map_err(|error| Error::io("create", &state, &error))?;
        let ignore = state.join(IGNORE);
        if ignore.symlink_metadata().is_err() {
            disk::replace(&ignore, b"*\n")?;
        }
        Ok(())
    }

    /// A JSON file of `.state/`. One that cannot be read counts as absent.
    fn read_state<T: DeserializeOwned>(&self, file: impl AsRef<str>) -> Option<T> {
        serde_json::from_slice(&self.read(file).ok()??).ok()
    }

    /// Does not wait for the disk.
    fn write_state(&self, file: impl AsRef<str>, value: &impl Serialize) -> Result<()> {
        self.create_state()?;
        disk::replace_quickly(&self.target(file)?, &serde_json::to_vec(value).unwrap_or_default())
    }

    fn lock_path(&self, file: StateFile) -> Result<PathBuf> {
        self.create_state()?;
        self.source(file)
    }

    /// Nothing while anyone holds it, this process included.
    pub fn try_lock(&self) -> Option<Lock> {
        let file = disk::open_lock(&self.lock_path(StateFile::Lock).ok()?).ok()?;
        file.try_lock().ok()?;
        Some(Lock { _file: file })
    }

    /// Waits for it. It is not re-entrant: a holder that asks again waits for ever.
    pub fn lock(&self) -> Result<Lock> {
        let path = self.lock_path(StateFile::Lock)?;
        let failure = |error| Error::io("lock", &path, &error);
        let file = disk::open_lock(&path).map_err(failure)?;
        file.lock().map_err(failure)?;
        Ok(Lock { _file: file })
    }
}
