//! The ids that are taken in the repository's other worktrees and local branches.

use std::{collections::BTreeMap, fs::File, sync::LazyLock};

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::{objects::object_name, worktrees::Repository};
use crate::{
    model::id,
    store::{ARCHIVED_TASKS, LISTS, Store, TASKS, disk},
};

/// By the commit at each branch's tip.
const BRANCH_NUMBERS: &str = ".state/branch-numbers.json";

/// The highest of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Numbers {
    pub task: u64,
    pub memory: u64,
}

impl Numbers {
    /// Without parsing, so that a file in the middle of a merge counts too.
    pub fn in_list(bytes: &[u8]) -> Self {
        static ID: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?i-u)\bid["']? *: *["']?((?:task|mem)[-_ ]?\d+)"#).expect("it is valid"));
        let ids: Vec<&str> =
            ID.captures_iter(bytes).filter_map(|found| str::from_utf8(found.get(1)?.as_bytes()).ok()).collect();
        Self { task: id::highest(ids.iter().copied(), id::TASK_PREFIX), memory: id::highest(ids, id::MEMORY_PREFIX) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { task: self.task.max(other.task), memory: self.memory.max(other.memory) }
    }
}

impl Store {
    /// Keeps the other worktrees from giving out an id until it is dropped. A sandbox may forbid writing there.
    pub(in crate::store) fn lock_numbers(&self) -> Option<File> {
        let path = Repository::around(&self.root)?.common.join("meridian-ids.lock");
        let file = disk::open_lock(&path).or_else(|_| File::open(&path)).ok()?;
        file.lock().ok().map(|()| file)
    }

    /// Those in this folder's files, and of tasks that were undone.
    pub(in crate::store) fn own_numbers(&self) -> Numbers {
        let folders = [self.task_folders(TASKS), self.task_folders(ARCHIVED_TASKS)].concat();
        let task = id::highest(folders.iter().map(String::as_str), id::TASK_PREFIX).max(self.last_task_number());
        let lists = LISTS.iter().map(|file| Numbers::in_list(&self.read_or_empty(file).unwrap_or_default()));
        lists.fold(Numbers { task, memory: 0 }, Numbers::max)
    }

    pub fn numbers_elsewhere(&self) -> Numbers {
        let on_branches = Repository::around(&self.root).and_then(|_| self.branch_numbers()).unwrap_or_default();
        let undone = Numbers { task: self.last_task_number(), memory: 0 };
        self.other_worktrees().iter().map(Self::own_numbers).fold(on_branches.max(undone), Numbers::max)
    }

    fn branch_numbers(&self) -> Option<Numbers> {
        let tips = self.git(&["for-each-ref", "--format=%(objectname)", "refs/heads"])?;
        let mut known: BTreeMap<String, Numbers> = self.read_state(BRANCH_NUMBERS).unwrap_or_default();
        known.retain(|tip, _| tips.contains(tip.as_str()));
        let new: Vec<&str> = tips.lines().filter(|tip| !known.contains_key(*tip)).collect();
        if !new.is_empty() {
            let names: Vec<String> = new.iter().flat_map(|tip| LISTS.map(|file| object_name(tip, file))).collect();
            let lists = self.objects(&names, |list| Numbers::in_list(&list))?;
            let highest =
                lists.chunks(LISTS.len()).map(|own| own.iter().copied().fold(Numbers::default(), Numbers::max));
            known.extend(new.into_iter().map(str::to_owned).zip(highest));
            self.write_state(BRANCH_NUMBERS, &known).ok();
        }
        known.into_values().reduce(Numbers::max)
    }
}
