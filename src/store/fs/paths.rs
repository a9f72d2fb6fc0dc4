//! Where a path that an agent names really leads.

use std::path::{Component, Path, PathBuf};

use crate::store::Store;
use crate::store::git::repository::Repository;
use crate::store::names::FOLDER;

/// Where the system takes the path, whose end need not exist yet.
fn with_links_followed(path: &Path) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => {
                real.pop();
            }
            Component::CurDir => {}
            other => real.push(other),
        }
        if let Ok(target) = real.read_link() {
            // Writing to a link whose target is missing creates the target.
            real = real.canonicalize().unwrap_or_else(|_| real.with_file_name("").join(target));
        }
    }
    // The root is canonical, which on Windows gives it a prefix that no agent writes.
    for existing in real.ancestors() {
        if let Ok(canonical) = existing.canonicalize() {
            return Some(canonical.join(real.strip_prefix(existing).ok()?));
        }
    }
    None
}

/// Whether the path lies in this project's folder in another of the repository's worktrees.
pub fn is_in_other_worktree(store: &Store, path: &Path) -> bool {
    let Some(real) = with_links_followed(path) else { return false };
    store.git().other_checkouts().iter().any(|root| real.starts_with(root))
}

pub fn other_worktree_path(store: &Store, path: &Path) -> Option<String> {
    let real = with_links_followed(path)?;
    // Finding the other worktrees costs more.
    if Repository::around(&real)?.top == store.git().repository()?.top {
        return None;
    }
    let others = store.git().other_checkouts();
    let relative =
        others.iter().filter_map(|root| real.strip_prefix(root).ok()).min_by_key(|rest| rest.as_os_str().len())?;
    Some(relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

/// The path from the project's root, with forward slashes and links followed. Nothing if it lies outside.
pub fn path_in_project(store: &Store, path: &Path) -> Option<String> {
    let real = with_links_followed(path)?;
    let relative = if let Ok(folder) = store.folder.canonicalize()
        && let Ok(inside) = real.strip_prefix(folder)
    {
        Path::new(FOLDER).join(inside)
    } else {
        real.strip_prefix(&store.root).ok()?.to_owned()
    };
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

/// The file or folder that a memory's link names, if it exists inside the project.
pub fn linked_path(store: &Store, link: &str) -> Option<PathBuf> {
    let path = store.root.join(link).canonicalize().ok()?;
    let is_inside = path.starts_with(&store.root) || path.starts_with(store.folder.canonicalize().ok()?);
    if is_inside { Some(path) } else { None }
}
