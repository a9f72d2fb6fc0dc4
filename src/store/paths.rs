//! Where a path that an agent names really leads.

use std::path::{Component, Path, PathBuf};

use super::{FOLDER, Store, disk};

impl Store {
    /// The path from the project's root, with forward slashes and links followed. Nothing if it lies outside.
    pub fn project_path(&self, directory: &Path, path: &str) -> Option<String> {
        let mut real = PathBuf::new();
        for part in directory.join(path).components() {
            match part {
                Component::ParentDir => _ = real.pop(),
                Component::CurDir => {}
                other => real.push(other),
            }
            if real.is_symlink() {
                real = real.canonicalize().unwrap_or(real);
            }
        }
        // The root is canonical, which on Windows gives it a prefix that no agent writes.
        let real =
            real.ancestors().find_map(|part| Some(part.canonicalize().ok()?.join(real.strip_prefix(part).ok()?)))?;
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
