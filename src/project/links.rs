//! Where a memory's link leads.

use std::path::PathBuf;

use super::Project;
use crate::{
    error::{Error, Result},
    model::{
        backlog::Backlog,
        id,
        link::{is_id, task_name},
        memory::Memories,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Task(usize),
    Memory(usize),
    Url,
    /// An id that names nothing.
    Dangling,
    Path,
}

impl Link {
    pub fn resolve(link: &str, backlog: &Backlog, memories: &Memories) -> Self {
        if link.contains("://") {
            return Self::Url;
        }
        let memory =
            || memories.candidates(link).first().filter(|_| is_id(link)).map(|&position| Self::Memory(position));
        // A file in a task's folder ties a memory to that task, but following the link should open the file.
        let task = linked_task(link, backlog).filter(|_| std::path::Path::new(link).extension().is_none());
        task.map(Self::Task).or_else(memory).unwrap_or_else(|| {
            if id::has_prefix(link, id::TASK_PREFIX) || id::has_prefix(link, id::MEMORY_PREFIX) {
                Self::Dangling
            } else {
                Self::Path
            }
        })
    }
}

/// The task that a link names, by its id or by its folder.
pub(super) fn linked_task(link: &str, backlog: &Backlog) -> Option<usize> {
    backlog.candidates(task_name(link)?).first().copied()
}

/// The positions of the live memories that link to a task.
pub fn linked_memories(backlog: &Backlog, task: usize, memories: &Memories) -> Vec<usize> {
    let links_to_it = |link: &String| linked_task(link, backlog) == Some(task);
    let mut positions = memories.maybe_linking_to(&backlog.tasks[task]);
    positions.retain(|&position| memories.all[position].links.iter().any(links_to_it));
    positions
}

impl Project {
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
