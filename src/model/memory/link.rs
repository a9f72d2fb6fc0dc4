//! What a memory's links name, and which memories link to a file or a task.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::OnceLock;

use crate::model::id;
use crate::model::memory::entry::Memory;
use crate::model::task::Task;

/// A bare number could be anything, so only a link with a prefix is taken for an id. `TASK-5.10` has no extension.
pub fn is_id(link: &str) -> bool {
    let has_extension = link.split('.').skip(1).any(|part| !part.starts_with(|mark: char| mark.is_ascii_digit()));
    link.starts_with(char::is_alphabetic) && !link.contains('/') && !has_extension
}

/// The path in a link such as `./src/auth.ts:12`, and what follows it.
pub fn linked_path(link: &str) -> (&str, &str) {
    let link = link.trim_start_matches("./");
    link.split_at(link.find([':', '#']).unwrap_or(link.len()))
}

/// The id or the folder by which a link may name a task.
pub fn task_name(link: &str) -> Option<&str> {
    let name = match link.strip_prefix(".meridian/tasks/") {
        Some(rest) => rest.trim_start_matches("archive/").split('/').next().unwrap_or(rest),
        None => link,
    };
    is_id(name).then_some(name)
}

/// Positions in one list of memories. Each half is built when it is first needed.
#[derive(Debug, Default)]
pub struct Backlinks {
    by_path: OnceLock<HashMap<String, Vec<usize>>>,
    by_task_number: OnceLock<HashMap<Option<u64>, Vec<usize>>>,
}

fn group<Key: Eq + Hash>(memories: &[Memory], keys: impl Fn(&Memory) -> Vec<Key>) -> HashMap<Key, Vec<usize>> {
    let mut groups: HashMap<Key, Vec<usize>> = HashMap::new();
    for (position, memory) in memories.iter().enumerate() {
        for key in keys(memory) {
            groups.entry(key).or_default().push(position);
        }
    }
    groups
}

fn each_once<'a>(groups: impl Iterator<Item = &'a Vec<usize>>) -> Vec<usize> {
    let mut positions: Vec<usize> = groups.flatten().copied().collect();
    positions.sort_unstable();
    positions.dedup();
    positions
}

impl Backlinks {
    /// Those that link to the file, or to a folder above it.
    pub fn to_path(&self, memories: &[Memory], path: &str) -> Vec<usize> {
        let paths = |memory: &Memory| memory.links.iter().map(|link| linked_path(link).0.to_owned()).collect();
        let by_path = self.by_path.get_or_init(|| group(memories, paths));
        let folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
        each_once(folders.chain([path]).filter_map(|linked| by_path.get(linked)))
    }

    /// Those that may link to the task: every way to write its name keeps its number.
    pub fn to_number_of(&self, memories: &[Memory], task: &Task) -> Vec<usize> {
        let by_number = self.by_task_number.get_or_init(|| group(memories, |memory| memory.linked_numbers.clone()));
        let mut names = vec![task.id.as_str()];
        if let Some(folder) = &task.named_folder {
            names.push(folder);
        }
        each_once(names.into_iter().filter_map(|name| by_number.get(&id::number(name))))
    }
}
