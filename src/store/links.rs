//! Symbolic links. They are followed, but not out of the project, since a cloned repository can bring any.

use std::{
    collections::HashMap,
    fs,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::Store;
use crate::error::{Error, Result};

/// The files that have been read through a link, by where it led.
#[derive(Clone, Debug, Default)]
pub struct Links(Arc<Mutex<HashMap<PathBuf, PathBuf>>>);

impl Links {
    pub fn known(&self) -> MutexGuard<'_, HashMap<PathBuf, PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_plain(file: &str) -> bool {
    Path::new(file).components().all(|part| matches!(part, Component::Normal(_)))
}

impl Store {
    /// Where `file` is really read from. As [`Self::target`], but quicker where no link is on the way.
    pub(super) fn source(&self, file: &str) -> Result<PathBuf> {
        let path = self.path(file);
        if is_plain(file) && !path.ancestors().take_while(|part| *part != self.folder).any(Path::is_symlink) {
            return Ok(path);
        }
        self.target(file).inspect(|target| _ = self.links.known().insert(target.clone(), file.into()))
    }

    /// Where a write to `file` really lands.
    pub(super) fn target(&self, file: &str) -> Result<PathBuf> {
        self.target_in(&self.folder, file)
    }

    pub(super) fn target_in_root(&self, file: &str) -> Result<PathBuf> {
        self.target_in(&self.root, file)
    }

    fn target_in(&self, parent: &Path, file: &str) -> Result<PathBuf> {
        let path = parent.join(file);
        let folder = self.real(&self.folder)?;
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&self.folder);
        let mut target = self.real(existing)?;
        target.extend(path.strip_prefix(existing).into_iter().flat_map(Path::components));
        // Git runs what its own folder holds.
        let is_own = |inner: &Path| !inner.iter().any(|part| part.eq_ignore_ascii_case(".git"));
        if is_plain(file) && (target.starts_with(&folder) || target.strip_prefix(&self.root).is_ok_and(is_own)) {
            return Ok(target);
        }
        let name = self.relative(&path).display();
        Err(Error::new(format!("{name} leads outside the project, to {}", target.display()))
            .hint("replace the link with the file itself"))
    }

    fn real(&self, path: &Path) -> Result<PathBuf> {
        path.canonicalize().map_err(|error| match fs::read_link(path) {
            Ok(end) => {
                let name = self.relative(path).display();
                Error::new(format!("{name} is a broken link to {}", end.display()))
                    .hint("restore what it points to, or remove the link")
            }
            Err(_) => Error::io("open", path, &error),
        })
    }

    /// The file or folder that a memory's link names, if it exists inside the project.
    pub fn linked_path(&self, link: &str) -> Option<PathBuf> {
        let path = self.root.join(link).canonicalize().ok()?;
        let is_inside = path.starts_with(&self.root) || path.starts_with(self.folder.canonicalize().ok()?);
        is_inside.then_some(path)
    }
}
