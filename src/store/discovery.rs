//! Finding a project's folder: from a directory upward, and in the repository's other worktrees.

use std::collections::HashSet;
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::store::Store;
use crate::store::git::checkout::Git;
use crate::store::git::repository::Repository;
use crate::store::names::{BACKLOG, CONFIG, FOLDER, MEMORY};

/// Looks from `start` upward, stopping at the root of a git repository.
pub fn discover(start: &Path) -> Result<Store> {
    let start = start.canonicalize().map_err(|error| Error::io("open", start, &error))?;
    let mut roots = Vec::new();
    for root in start.ancestors() {
        let store = Store::at(root);
        refuse_sparse(&store)?;
        if store.is_project() {
            return Ok(store);
        }
        roots.push(root);
        if Repository::begins_at(root) {
            break;
        }
    }
    for root in &roots {
        if let Some(store) = shared_with(root) {
            return Ok(store);
        }
    }
    for root in &roots {
        let store = Store::at(root);
        if store.folder.is_symlink() {
            store.links.real(&store.folder)?;
        }
    }
    let cause = format!("there is no {FOLDER} folder in {} or above it", start.display());
    Err(Error::new(cause).hint(way_to_a_project(&start)).kind(ErrorKind::NoProject))
}

fn way_to_a_project(start: &Path) -> String {
    let Some(folder) = project_below(start) else {
        return "`meridian-tui init` starts one here, and `meridian-tui demo` opens a sample project".to_owned();
    };
    let quoted = shlex::try_quote(&folder).unwrap_or_default();
    if start.join(&folder).exists() {
        format!("there is one below: `meridian-tui -C {quoted}`")
    } else {
        format!("git tracks one below; in a sparse checkout, `git sparse-checkout add {quoted}` brings it")
    }
}

/// A folder of a monorepo, from `start`, that git knows to hold a project.
fn project_below(start: &Path) -> Option<String> {
    let backlog = format!("/{FOLDER}/{BACKLOG}");
    let listed = Git::at(start).output(&["ls-files", "-z", "--", &format!("*{backlog}")])?;
    let first = listed.split('\0').next()?;
    Some(first.strip_suffix(&backlog)?.to_owned())
}

/// Where git ignores `.meridian/`, no checkout brings it, so a linked worktree uses the main one's.
fn shared_with(root: &Path) -> Option<Store> {
    let main = Store::at(&Repository::around(root)?.place_in_main_worktree(root)?);
    if !main.is_project() {
        return None;
    }
    main.git().output(&["check-ignore", "--quiet", FOLDER])?;
    Some(main.used_from(root))
}

/// The same project in the repository's other worktrees.
pub fn other_worktrees(store: &Store) -> Vec<Store> {
    store.git().other_checkouts().iter().map(|root| Store::at(root)).filter(Store::is_project).collect()
}

/// Those of them that have a folder of their own. Of several that share one, it is the first.
pub fn other_folders(store: &Store) -> Vec<Store> {
    let mut others = other_worktrees(store);
    if !others.is_empty() {
        let mut seen = HashSet::from([store.folder.canonicalize().ok()]);
        others.retain(|other| seen.insert(other.folder.canonicalize().ok()));
    }
    others
}

/// Starting a project afresh where a sparse checkout leaves one out would replace it.
fn refuse_sparse(store: &Store) -> Result<()> {
    let Some(repository) = store.git().repository() else { return Ok(()) };
    if !repository.git_folder.join("info/sparse-checkout").exists() || !has_skipped_files(store) {
        return Ok(());
    }
    let within = store.root.strip_prefix(&repository.top).unwrap_or(Path::new(""));
    let folder = within.join(FOLDER).to_string_lossy().into_owned();
    let quoted = shlex::try_quote(&folder).unwrap_or_default();
    let hint = format!("widen the checkout: run `git sparse-checkout add {quoted}` in {}", repository.top.display());
    Err(Error::new(format!("git tracks {folder}, but this sparse checkout leaves it out")).hint(hint))
}

fn has_skipped_files(store: &Store) -> bool {
    let absent = [BACKLOG, MEMORY, CONFIG].into_iter().filter(|file| !store.exists(file));
    let absent: Vec<String> = absent.map(|file| format!("{FOLDER}/{file}")).collect();
    if absent.is_empty() {
        return false;
    }
    let mut arguments = vec!["ls-files", "-t", "--"];
    arguments.extend(absent.iter().map(String::as_str));
    let listed = store.git().output(&arguments).unwrap_or_default();
    // `S` marks a file that git skips in the worktree.
    listed.lines().any(|line| line.starts_with("S "))
}
