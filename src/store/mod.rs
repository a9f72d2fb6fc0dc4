//! The files of `.meridian/`: reading every dialect, and editing without touching another byte.
//!
//! Files are named by their path from `.meridian/`, with forward slashes.

pub mod activity;
pub mod backlog;
pub mod config;
pub mod format;
pub mod fs;
pub mod git;
pub mod local;
pub mod memory;
pub mod personal;
pub mod setup;
pub mod transaction;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::model::fault::{Fault, FaultKind};
use crate::store::fs::{disk, symlinks};
use crate::store::local::cache;
use crate::store::setup::install;

pub const FOLDER: &str = ".meridian";
pub const CONFIG: &str = "config.yaml";
pub const BACKLOG: &str = "task-backlog.yaml";
pub const TASK_ARCHIVE: &str = "task-backlog-archive.yaml";
pub const MEMORY: &str = "memory.jsonl";
pub const MEMORY_ARCHIVE: &str = "memory-archive.jsonl";
pub const MEMORY_PENDING: &str = "memory-pending.jsonl";
/// Every file that holds entries with ids.
pub const LISTS: [&str; 5] = [BACKLOG, TASK_ARCHIVE, MEMORY, MEMORY_PENDING, MEMORY_ARCHIVE];
pub const AUDIT: &str = "audit.jsonl";
pub const METRICS: &str = "metrics.jsonl";
pub const TASKS: &str = "tasks";
pub const ARCHIVED_TASKS: &str = "tasks/archive";
pub const STATE: &str = ".state";

#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    folder: PathBuf,
    caches: Arc<cache::Caches>,
    links: symlinks::Links,
    /// Whether, when it was opened, it had settings or a trace of `init`. A bare folder is a project too.
    was_set_up: bool,
}

impl Store {
    /// Looks from `start` upward, stopping at the root of a git repository.
    pub fn discover(start: &Path) -> Result<Self> {
        let start = start.canonicalize().map_err(|error| Error::io("open", start, &error))?;
        let depth = start.ancestors().position(|root| root.join(".git").exists()).map_or(usize::MAX, |top| top + 1);
        let roots = || start.ancestors().take(depth);
        for store in roots().map(Self::at) {
            store.refuse_sparse()?;
            if store.is_project() {
                return Ok(store);
            }
        }
        if let Some(store) = roots().find_map(Self::shared_with) {
            return Ok(store);
        }
        for store in roots().map(Self::at).filter(|store| store.folder.is_symlink()) {
            store.real(&store.folder)?;
        }
        Err(Error::new(format!("there is no {FOLDER} folder in {} or above it", start.display()))
            .hint(match Self::at(&start).project_below() {
                Some(folder) if !start.join(&folder).exists() => {
                    let folder = shlex::try_quote(&folder).unwrap_or_default();
                    format!("git tracks one below; in a sparse checkout, `git sparse-checkout add {folder}` brings it")
                }
                Some(folder) => {
                    format!("there is one below: `meridian-tui -C {}`", shlex::try_quote(&folder).unwrap_or_default())
                }
                None => {
                    "`meridian-tui init` starts one here, and `meridian-tui demo` opens a sample project".to_owned()
                }
            })
            .kind(ErrorKind::NoProject))
    }

    fn at(root: &Path) -> Self {
        let folder = root.join(FOLDER);
        let was_set_up = [CONFIG, install::BINARY].iter().any(|file| folder.join(file).exists());
        Self { root: root.to_owned(), folder, caches: Arc::default(), links: Default::default(), was_set_up }
    }

    /// An unrelated program keeps a database in a folder of the same name.
    fn is_project(&self) -> bool {
        let has_ours = [BACKLOG, MEMORY, TASKS].iter().any(|file| self.exists(file));
        self.folder.is_dir() && (has_ours || !self.exists("meridian.db"))
    }

    /// Checking out a branch without the project leaves its folder behind, with the files that git ignores.
    fn absence(&self) -> Option<Fault> {
        let cause = match self.was_set_up {
            _ if !self.exists("") => "the folder is gone",
            true if ![CONFIG, BACKLOG, MEMORY, TASKS].iter().any(|file| self.exists(file)) => "its files are gone",
            _ => return None,
        };
        let hint = "check out a branch that has the project, or start afresh with `meridian-tui init`";
        Some(Fault::new(FaultKind::Unreadable, "", None, cause).hint(hint))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(self.own_file(file).as_deref().unwrap_or(file))
    }

    pub fn exists(&self, file: &str) -> bool {
        self.path(file).exists()
    }

    pub fn read(&self, file: &str) -> Result<Option<Vec<u8>>> {
        disk::read(&self.source(file)?)
    }

    pub fn read_or_empty(&self, file: &str) -> Result<Vec<u8>> {
        Ok(self.read(file)?.unwrap_or_default())
    }
}
