//! Where a memory's link leads.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::id;
use crate::model::memory::Memories;
use crate::model::memory::link::{is_id, task_name};
use crate::model::task::backlog::Backlog;
use crate::project::Project;
use crate::store::Store;
use crate::store::transaction::Transaction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Task(usize),
    Memory(usize),
    Url,
    /// An id that names nothing.
    Dangling,
    /// A short id that could be several.
    Ambiguous,
    Path,
}

impl Link {
    pub fn resolve(link: &str, backlog: &Backlog, memories: &Memories) -> Self {
        if link.contains("://") {
            return Self::Url;
        }
        if is_id(link) && (is_ambiguous(link, backlog, memories)) {
            return Self::Ambiguous;
        }
        let memory =
            || memories.candidates(link).first().filter(|_| is_id(link)).map(|&position| Self::Memory(position));
        // A file in a task's folder ties a memory to that task, but following the link should open the file.
        let names_a_file = !is_id(link.trim_end_matches('/').rsplit('/').next().unwrap_or(link));
        let task = if names_a_file { None } else { linked_task(link, backlog) };
        task.map(Self::Task).or_else(memory).unwrap_or_else(|| {
            if id::has_prefix(link, id::TASK_PREFIX) || id::has_prefix(link, id::MEMORY_PREFIX) {
                Self::Dangling
            } else {
                Self::Path
            }
        })
    }
}

fn is_ambiguous(id: &str, backlog: &Backlog, memories: &Memories) -> bool {
    let names_several_tasks = backlog.candidates(id).len() > 1 && backlog.find(id).is_err();
    names_several_tasks || (memories.candidates(id).len() > 1 && memories.find(id).is_err())
}

/// The task that a link names, by its id or by its folder.
pub fn linked_task(link: &str, backlog: &Backlog) -> Option<usize> {
    backlog.find(task_name(link)?).ok()
}

/// The positions of the live memories that link to a task.
pub fn linked_memories(backlog: &Backlog, task: usize, memories: &Memories) -> Vec<usize> {
    let links_to_it = |link: &String| linked_task(link, backlog) == Some(task);
    let mut positions = memories.maybe_linking_to(&backlog.tasks[task]);
    positions.retain(|&position| memories.all[position].links.iter().any(links_to_it));
    positions
}

/// The links, with a short id among the new ones in full, since a merge may bring another with its number.
pub fn with_whole_ids(tx: &Transaction<'_>, links: &[String], old: &[String]) -> Result<Vec<String>> {
    let mut whole = Vec::new();
    for link in links {
        let named = if old.contains(link) { None } else { named_id(tx, link.trim())? };
        whole.push(named.filter(|id| id::without_random_suffix(id).is_some()).unwrap_or_else(|| link.clone()));
    }
    Ok(whole)
}

/// The id of the task or memory that a link names. An error lists them where it could be several.
fn named_id(tx: &Transaction<'_>, link: &str) -> Result<Option<String>> {
    if id::has_prefix(link, id::TASK_PREFIX) {
        let backlog = &tx.tasks().backlog;
        if !backlog.candidates(link).is_empty() {
            return Ok(Some(backlog.tasks[backlog.find(link)?].id.to_string()));
        }
    } else if id::has_prefix(link, id::MEMORY_PREFIX) {
        let memories = tx.store.load_memories().memories;
        if !memories.candidates(link).is_empty() {
            return Ok(Some(memories.find(link)?.id.to_string()));
        }
    }
    Ok(None)
}

/// A link as it is stored, for one that was typed in `directory`. Recall knows files by their path from the root.
pub fn stored_link(store: &Store, directory: &Path, link: &str) -> String {
    let typed = link.trim().trim_start_matches("file://");
    // A line or a section follows the last part of the path.
    let name = typed.rfind(['/', '\\']).unwrap_or(0);
    let (path, place) = typed.split_at(typed[name..].find([':', '#']).map_or(typed.len(), |start| name + start));
    let here = directory.join(path);
    let is_from_here = if typed.contains("://") || path.is_empty() {
        false
    } else if Path::new(path).is_absolute() || path.starts_with("../") {
        true
    } else if directory == store.root() {
        false
    } else {
        // A file that is yet to be written goes by its folder.
        let folder = Path::new(path).parent().unwrap_or(Path::new(""));
        here.exists() || (directory.join(folder).is_dir() && !store.root().join(folder).is_dir())
    };
    if !is_from_here {
        return link.to_owned();
    }
    match store.project_path(directory, path) {
        Some(relative) if !relative.is_empty() => {
            format!("{relative}{}{place}", if here.is_dir() { "/" } else { "" })
        }
        _ => link.to_owned(),
    }
}

impl Project {
    /// See [`stored_link`].
    pub fn links_typed_in(&self, directory: &Path, links: &[String]) -> Vec<String> {
        let directory = directory.canonicalize().unwrap_or_else(|_| directory.to_owned());
        links.iter().map(|link| stored_link(&self.store, &directory, link)).collect()
    }

    /// The file or folder that a link names, and the line in `src/auth.ts:12` or `src/auth.ts#L12`.
    pub fn linked_file(&self, link: &str) -> Result<(PathBuf, Option<usize>)> {
        let with_line = || {
            let (path, place) = link.split_once([':', '#'])?;
            let line = place.trim_start_matches('L').split(|character: char| !character.is_ascii_digit()).next()?;
            Some((self.store.linked_path(path)?, line.parse().ok()))
        };
        let found = self.store.linked_path(link).map(|path| (path, None)).or_else(with_line);
        found.ok_or_else(|| {
            Error::new(format!("{link} is not a file in this project")).hint("it may have moved; edit the link")
        })
    }
}
