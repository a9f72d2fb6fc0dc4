//! Writing a file of the code, which only taking a change back does.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::fs::disk::Replacement;
use crate::store::transaction::change::{Change, CodeFile};

/// Never through a link, and never outside the project.
fn place(store: &Store, path: &str) -> Result<PathBuf> {
    let place = store.root.join(path);
    if path.starts_with("../") || store.links.target_in_root(path)? != store.links.real(&store.root)?.join(path) {
        return Err(Error::new(format!("{path} is a link, or lies behind one or outside the project"))
            .hint("put it back with git"));
    }
    Ok(place)
}

pub fn read(store: &Store, path: &str) -> Result<Option<CodeFile>> {
    let place = place(store, path)?;
    let Some(content) = disk::read(&place)? else { return Ok(None) };
    Ok(Some(CodeFile { content: content.into(), is_executable: place.metadata().is_ok_and(is_executable) }))
}

pub(super) struct CodeWrite<'a> {
    root: &'a Path,
    place: PathBuf,
    /// With whether it is to be executable. Absent where the file goes.
    replacement: Option<(Replacement, bool)>,
}

pub(super) fn prepare<'a>(store: &'a Store, changes: &[Change]) -> Result<Vec<CodeWrite<'a>>> {
    let mut writes = Vec::new();
    for change in changes {
        let Change::Code { path, after, .. } = change else { continue };
        let place = place(store, path)?;
        let replacement = match after {
            Some(file) => Some((Replacement::prepare(&place, &file.content)?, file.is_executable)),
            None => None,
        };
        writes.push(CodeWrite { root: &store.root, place, replacement });
    }
    Ok(writes)
}

impl CodeWrite<'_> {
    pub(super) fn make(self) -> Result<()> {
        let Some((replacement, is_to_be_executable)) = self.replacement else {
            disk::remove(&self.place)?;
            disk::prune(&self.place, self.root);
            return Ok(());
        };
        replacement.install()?;
        set_executable(&self.place, is_to_be_executable).map_err(|error| Error::io("write", &self.place, &error))
    }
}

#[cfg(unix)]
fn is_executable(metadata: Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: Metadata) -> bool {
    false
}

/// For whoever may read it, as git does.
#[cfg(unix)]
fn set_executable(path: &Path, is_wanted: bool) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let metadata = path.metadata()?;
    let mode = metadata.permissions().mode();
    if is_executable(metadata) == is_wanted {
        return Ok(());
    }
    let mode = if is_wanted { mode | ((mode & 0o444) >> 2) } else { mode & !0o111 };
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_executable(_: &Path, _: bool) -> std::io::Result<()> {
    Ok(())
}
