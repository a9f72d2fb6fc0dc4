//! Single files and paths, for judging what an agent reads and edits with its own tools.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::model::fields::Fields;
use crate::model::plan::Plan;
use crate::model::task::Task;
use crate::model::text::decode;
use crate::store::Store;
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan;
use crate::store::backlog::template::new_task_files;
use crate::store::fs::{disk, paths};

/// A `file` is named from `.meridian/`.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    store: &'a Store,
}

impl<'a> Files<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    pub fn read(self, file: &str) -> Result<Option<Vec<u8>>> {
        self.store.read(file)
    }

    pub fn path(self, file: &str) -> PathBuf {
        self.store.path(file)
    }

    /// The path from the project's root, with forward slashes and links followed. Nothing if it lies outside.
    pub fn path_in_project(self, path: &Path) -> Option<String> {
        paths::path_in_project(self.store, path)
    }

    /// Whether the path lies in this project's folder in another of the repository's worktrees.
    pub fn is_in_other_worktree(self, path: &Path) -> bool {
        paths::is_in_other_worktree(self.store, path)
    }

    /// From that project's root. Nothing where the path is this worktree's, even if this one lies within that.
    pub fn other_worktree_path(self, path: &Path) -> Option<String> {
        paths::other_worktree_path(self.store, path)
    }

    /// `path` is from the project's root.
    pub fn text_in_project(self, path: &str) -> Option<String> {
        Some(decode(&disk::read(&self.store.root().join(path)).ok()??))
    }

    /// Likewise.
    pub fn count_lines(self, path: &str) -> Option<u64> {
        let content = disk::read(&self.store.root().join(path)).ok()??;
        Some(content.trim_ascii_end().split(|&byte| byte == b'\n').count() as u64)
    }

    pub fn plan(self, folder: &Folder) -> Result<Plan> {
        read_plan(self.store, folder)
    }

    pub fn brief(self, task: &Task) -> Option<Fields> {
        brief::read(self.store, &Folder::of(task).ok()?)
    }

    /// Whether a file of the task still is as it was made, so that nobody wrote what it holds.
    pub fn is_from_template(self, task: &Task, content: &[u8]) -> bool {
        let files = Folder::of(task).and_then(|folder| new_task_files(self.store, &folder, &task.as_new()));
        files.unwrap_or_default().iter().any(|new| new.content == content)
    }
}
