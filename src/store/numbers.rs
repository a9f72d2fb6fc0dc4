//! The ids that are taken outside this folder's files: given out earlier, in other worktrees, or on local branches.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::id;
use crate::store::backlog::folders;
use crate::store::discovery::other_worktrees;
use crate::store::fs::disk;
use crate::store::git::objects;
use crate::store::git::objects::object_name;
use crate::store::local::files::StateFile;
use crate::store::local::task_records::TaskRecords;
use crate::store::names::{ARCHIVED_TASKS, LISTS, TASKS};
use crate::store::{Lock, Store};

/// The highest of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Numbers {
    pub task: u64,
    pub memory: u64,
}

impl Numbers {
    /// Without parsing, so that a file in the middle of a merge counts too.
    fn in_list(bytes: &[u8]) -> Self {
        static ID: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?i-u)\bid["']? *: *["']?((?:task|mem)[-_ ]?\d+)"#).expect("it is valid"));
        let found = ID.captures_iter(bytes).filter_map(|found| found.get(1));
        let ids: Vec<&str> = found.filter_map(|id| str::from_utf8(id.as_bytes()).ok()).collect();
        Self::of(&ids)
    }

    pub fn of(ids: &[impl AsRef<str>]) -> Self {
        let highest = |prefix: &str| id::highest(ids.iter().map(AsRef::as_ref), prefix);
        Self { task: highest(id::TASK_PREFIX), memory: highest(id::MEMORY_PREFIX) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { task: self.task.max(other.task), memory: self.memory.max(other.memory) }
    }
}

/// Keeps the other worktrees from giving out an id until it is dropped. A sandbox may forbid writing there.
pub(super) fn lock_across_worktrees(store: &Store) -> Option<File> {
    let path = store.git().repository()?.common.join("meridian-ids.lock");
    let file = disk::open_lock(&path).or_else(|_| File::open(&path)).ok()?;
    file.lock().ok()?;
    Some(file)
}

/// The highest that this checkout gave out. Git, or an undo, may have taken them out of the files since.
fn given(store: &Store) -> Numbers {
    let read = |file| store.read_state::<u32>(file).map_or(0, u64::from);
    Numbers { task: read(StateFile::LastTaskNumber), memory: read(StateFile::LastMemoryNumber) }
}

pub fn keep_taken(store: &Store, _lock: &Lock, numbers: Numbers) -> Result<()> {
    let known = given(store);
    if numbers.task > known.task {
        store.write_state(StateFile::LastTaskNumber, &numbers.task)?;
    }
    if numbers.memory > known.memory {
        store.write_state(StateFile::LastMemoryNumber, &numbers.memory)?;
    }
    Ok(())
}

/// For each number that an import gave out in this checkout, the fingerprint of the task that got it.
pub type ImportedNumbers = BTreeMap<u64, u64>;

pub fn imported(store: &Store) -> ImportedNumbers {
    store.read_state(StateFile::ImportedNumbers).unwrap_or_default()
}

/// An undo leaves them, as it leaves the highest number.
pub fn keep_imported(store: &Store, _lock: &Lock, numbers: &ImportedNumbers) -> Result<()> {
    store.write_state(StateFile::ImportedNumbers, numbers)
}

pub fn taken_elsewhere(store: &Store) -> Numbers {
    let mut highest = on_branches(store).unwrap_or_default().max(given(store));
    highest.task = highest.task.max(TaskRecords::of(store).highest_task());
    for worktree in other_worktrees(store) {
        highest = highest.max(in_files(&worktree)).max(given(&worktree));
    }
    highest
}

fn in_files(store: &Store) -> Numbers {
    let names = [folders::names_in(store, TASKS), folders::names_in(store, ARCHIVED_TASKS)].concat();
    let mut highest = Numbers { task: id::highest(names.iter().map(String::as_str), id::TASK_PREFIX), memory: 0 };
    for file in LISTS {
        highest = highest.max(Numbers::in_list(&store.read_or_empty(file).unwrap_or_default()));
    }
    highest
}

fn on_branches(store: &Store) -> Option<Numbers> {
    let git = store.git();
    git.repository()?;
    let tips = git.output(&["for-each-ref", "--format=%(objectname)", "refs/heads"])?;
    let mut by_tip: BTreeMap<String, Numbers> = store.read_state(StateFile::BranchNumbers).unwrap_or_default();
    by_tip.retain(|tip, _| tips.contains(tip.as_str()));
    let new_tips: Vec<&str> = tips.lines().filter(|tip| !by_tip.contains_key(*tip)).collect();
    if !new_tips.is_empty() {
        let names: Vec<String> = new_tips.iter().flat_map(|tip| LISTS.map(|file| object_name(tip, file))).collect();
        let by_list = objects::digests(git, &names, |list| Numbers::in_list(&list))?;
        for (tip, lists) in new_tips.into_iter().zip(by_list.chunks(LISTS.len())) {
            by_tip.insert(tip.to_owned(), lists.iter().copied().fold(Numbers::default(), Numbers::max));
        }
        store.write_state(StateFile::BranchNumbers, &by_tip).ok();
    }
    by_tip.into_values().reduce(Numbers::max)
}
