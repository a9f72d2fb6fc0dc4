//! The files of `.meridian/`: reading every dialect, and editing without touching another byte.
//!
//! Files are named by their path from `.meridian/`, with forward slashes.

pub mod audit_log;
pub mod authorship;
pub mod brief;
pub mod cache;
pub mod change;
pub mod config;
pub mod demo;
pub mod desk;
pub mod disk;
#[cfg(feature = "semantic")]
mod download;
mod earlier_port;
pub mod folders;
pub mod git;
pub mod import;
pub mod install;
mod installation;
pub mod journal;
pub mod json_line;
pub mod ledger;
pub mod live;
pub mod memory_file;
pub mod merge;
mod metrics;
#[cfg(feature = "semantic")]
pub mod model_files;
mod outline;
mod paths;
pub mod personal;
pub mod proposals;
pub mod purge;
mod salvage;
pub mod schedule;
pub mod sessions;
pub mod stamp;
mod state;
pub mod task_edit;
pub mod task_list;
mod task_parts;
pub mod tasks;
pub mod template;
pub mod transaction;
pub mod untangle;
pub mod usage;
mod vectors;
pub mod watch;
pub mod yaml;
mod yaml_limits;
pub mod yaml_patch;

use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use crate::error::{Error, ErrorKind, Result};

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
}

impl Store {
    /// Looks from `start` upward, stopping at the root of a git repository.
    pub fn discover(start: &Path) -> Result<Self> {
        let start = start.canonicalize().map_err(|error| Error::io("open", start, &error))?;
        let depth = start.ancestors().position(|root| root.join(".git").exists()).map_or(usize::MAX, |top| top + 1);
        let roots = || start.ancestors().take(depth);
        if let Some(store) =
            roots().map(Self::at).find(Self::is_project).or_else(|| roots().find_map(Self::shared_with))
        {
            return Ok(store);
        }
        Err(Error::new(format!("there is no {FOLDER} folder in {} or above it", start.display()))
            .hint(match Self::at(&start).project_below() {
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
        Self { root: root.to_owned(), folder: root.join(FOLDER), caches: Arc::default() }
    }

    /// An unrelated program keeps a database in a folder of the same name.
    fn is_project(&self) -> bool {
        let has_ours = [BACKLOG, MEMORY, TASKS].iter().any(|file| self.exists(file));
        self.folder.is_dir() && (has_ours || !self.exists("meridian.db"))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub fn exists(&self, file: &str) -> bool {
        self.path(file).exists()
    }

    pub fn read(&self, file: &str) -> Result<Option<Vec<u8>>> {
        disk::read(&self.path(file))
    }

    pub fn read_or_empty(&self, file: &str) -> Result<Vec<u8>> {
        Ok(self.read(file)?.unwrap_or_default())
    }

    /// Where a write to `file` really lands. A symbolic link is followed, but not out of the project.
    fn target(&self, file: &str) -> Result<PathBuf> {
        self.target_in(&self.folder, file)
    }

    fn target_in_root(&self, file: &str) -> Result<PathBuf> {
        self.target_in(&self.root, file)
    }

    fn target_in(&self, parent: &Path, file: &str) -> Result<PathBuf> {
        let path = parent.join(file);
        let real = |path: &Path| path.canonicalize().map_err(|error| Error::io("open", path, &error));
        let folder = real(&self.folder)?;
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&self.folder);
        let mut target = real(existing)?;
        target.extend(path.strip_prefix(existing).into_iter().flat_map(Path::components));
        let is_plain = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        if is_plain && (target.starts_with(&folder) || target.starts_with(&self.root)) {
            return Ok(target);
        }
        Err(Error::new(format!(
            "{} leads outside the project, to {}",
            self.relative(&path).display(),
            target.display()
        ))
        .hint("replace the link with the file itself"))
    }

    /// The file or folder that a link names, if it exists inside the project.
    pub fn linked_path(&self, link: &str) -> Option<PathBuf> {
        let path = self.root.join(link).canonicalize().ok()?;
        let is_inside = path.starts_with(&self.root) || path.starts_with(self.folder.canonicalize().ok()?);
        is_inside.then_some(path)
    }
}
