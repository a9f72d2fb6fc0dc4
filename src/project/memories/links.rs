//! Where a memory's link leads.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::id;
use crate::model::memory::Memories;
use crate::model::memory::link::{is_id, task_name};
use crate::model::task::backlog::Backlog;
use crate::store::Store;
use crate::store::fs::paths;
use crate::store::fs::paths::path_in_project;
use crate::store::memory::memory_file::load_memories;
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
        if is_id(link) && is_ambiguous(link, backlog, memories) {
            return Self::Ambiguous;
        }
        // A file in a task's folder ties a memory to that task, but following the link should open the file.
        let names_a_file = !is_id(link.trim_end_matches('/').rsplit('/').next().unwrap_or(link));
        if !names_a_file && let Some(task) = linked_task(link, backlog) {
            return Self::Task(task);
        }
        if is_id(link)
            && let Some(&memory) = memories.candidates(link).first()
        {
            return Self::Memory(memory);
        }
        if id::has_prefix(link, id::TASK_PREFIX) || id::has_prefix(link, id::MEMORY_PREFIX) {
            Self::Dangling
        } else {
            Self::Path
        }
    }
}

fn is_ambiguous(id: &str, backlog: &Backlog, memories: &Memories) -> bool {
    let names_several_tasks = backlog.candidates(id).len() > 1 && backlog.find(id).is_err();
    names_several_tasks || (memories.candidates(id).len() > 1 && memories.find(id).is_err())
}

/// The task that a link names, by its id or by its folder.
pub(super) fn linked_task(link: &str, backlog: &Backlog) -> Option<usize> {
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
pub(super) fn with_whole_ids(tx: &Transaction<'_>, links: &[String], old: &[String]) -> Result<Vec<String>> {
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
        let memories = load_memories(tx.store).memories;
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
    match path_in_project(store, &here) {
        Some(relative) if !relative.is_empty() => {
            format!("{relative}{}{place}", if here.is_dir() { "/" } else { "" })
        }
        _ => link.to_owned(),
    }
}

pub fn linked_file(store: &Store, link: &str) -> Result<(PathBuf, Option<usize>)> {
    if let Some(path) = paths::linked_path(store, link) {
        return Ok((path, None));
    }
    if let Some((file, place)) = link.split_once([':', '#'])
        && let Some(path) = paths::linked_path(store, file)
    {
        let digits: String = place.trim_start_matches('L').chars().take_while(char::is_ascii_digit).collect();
        return Ok((path, digits.parse().ok()));
    }
    Err(Error::new(format!("{link} is not a file in this project")).hint("it may have moved; edit the link"))
}
