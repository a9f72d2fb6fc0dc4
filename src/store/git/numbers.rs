//! The ids that are taken outside this folder's files: given out earlier, in other worktrees, or on local branches.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::id;
use crate::store::fs::disk;
use crate::store::git::objects::object_name;
use crate::store::git::worktrees::Repository;
use crate::store::{ARCHIVED_TASKS, LISTS, Store, TASKS};

/// By the commit at each branch's tip.
const BRANCH_NUMBERS: &str = ".state/branch-numbers.json";
const LAST_TASK_NUMBER: &str = ".state/last-task-number";
const LAST_MEMORY_NUMBER: &str = ".state/last-memory-number";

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

impl Store {
    /// Keeps the other worktrees from giving out an id until it is dropped. A sandbox may forbid writing there.
    pub fn lock_numbers(&self) -> Option<File> {
        let path = Repository::around(&self.root)?.common.join("meridian-ids.lock");
        let file = disk::open_lock(&path).or_else(|_| File::open(&path)).ok()?;
        file.lock().ok().map(|()| file)
    }

    /// Whether other clones may be giving out ids too. Where git cannot say, they may.
    pub fn has_remote(&self) -> bool {
        let is_repository =
            Repository::around(&self.root).is_some_and(|repository| repository.own.join("HEAD").exists());
        is_repository && self.git(&["remote"]).is_none_or(|names| !names.is_empty())
    }

    /// The highest that this checkout gave out. Git, or an undo, may have taken them out of the files since.
    fn given_numbers(&self) -> Numbers {
        let read = |file: &str| self.read_state::<u32>(file).map_or(0, u64::from);
        Numbers { task: read(LAST_TASK_NUMBER), memory: read(LAST_MEMORY_NUMBER) }
    }

    /// The caller holds the lock.
    pub fn keep_numbers(&self, numbers: Numbers) -> Result<()> {
        let given = self.given_numbers();
        if numbers.task > given.task {
            self.write_state(LAST_TASK_NUMBER, &numbers.task)?;
        }
        if numbers.memory > given.memory {
            self.write_state(LAST_MEMORY_NUMBER, &numbers.memory)?;
        }
        Ok(())
    }

    /// Those in this folder's files, and those that it gave out.
    pub fn own_numbers(&self) -> Numbers {
        let folders = [self.task_folders(TASKS), self.task_folders(ARCHIVED_TASKS)].concat();
        let task = id::highest(folders.iter().map(String::as_str), id::TASK_PREFIX);
        let lists = LISTS.iter().map(|file| Numbers::in_list(&self.read_or_empty(file).unwrap_or_default()));
        lists.fold(Numbers { task, memory: 0 }.max(self.given_numbers()), Numbers::max)
    }

    pub fn numbers_elsewhere(&self) -> Numbers {
        let on_branches = Repository::around(&self.root).and_then(|_| self.branch_numbers()).unwrap_or_default();
        let here = self.given_numbers().max(Numbers { task: self.highest_recorded_task(), memory: 0 });
        self.other_worktrees().iter().map(Self::own_numbers).fold(on_branches.max(here), Numbers::max)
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
