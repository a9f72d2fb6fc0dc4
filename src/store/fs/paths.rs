//! Where a path that an agent names really leads.

use std::path::{Component, Path, PathBuf};

use crate::store::fs::disk;
use crate::store::{FOLDER, Store};

/// Where the system takes the path, whose end need not exist yet.
fn with_links_followed(path: &Path) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            Component::CurDir => {}
            other => real.push(other),
        }
        if let Ok(target) = real.read_link() {
            // Writing to a link whose target is missing creates the target.
            real = real.canonicalize().unwrap_or_else(|_| real.with_file_name("").join(target));
        }
    }
    // The root is canonical, which on Windows gives it a prefix that no agent writes.
    real.ancestors().find_map(|part| Some(part.canonicalize().ok()?.join(real.strip_prefix(part).ok()?)))
}

impl Store {
    pub fn project_path(&self, directory: &Path, path: &str) -> Option<String> {
        self.path_in_project(&directory.join(path))
    }

    /// Whether the path lies in this project's folder in another of the repository's worktrees.
    pub fn is_in_other_worktree(&self, path: &Path) -> bool {
        let Some(real) = with_links_followed(path) else { return false };
        self.other_checkouts().iter().any(|root| real.starts_with(root))
    }

    /// The path from the project's root, with forward slashes and links followed. Nothing if it lies outside.
    pub fn path_in_project(&self, path: &Path) -> Option<String> {
        let real = with_links_followed(path)?;
        let in_folder = self
            .folder
            .canonicalize()
            .ok()
            .and_then(|folder| Some(Path::new(FOLDER).join(real.strip_prefix(folder).ok()?)));
        let relative = in_folder.or_else(|| Some(real.strip_prefix(&self.root).ok()?.to_owned()))?;
        Some(relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    pub fn count_lines(&self, path: &str) -> Option<u64> {
        Some(disk::read(&self.root.join(path)).ok()??.trim_ascii_end().split(|&byte| byte == b'\n').count() as u64)
    }

    pub fn is_project_file(&self, path: &str) -> bool {
        self.root.join(path).is_file()
    }
}
