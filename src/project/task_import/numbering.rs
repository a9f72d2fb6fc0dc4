//! Which number each imported task gets. None is ever given to two different tasks.

use std::collections::{HashMap, HashSet};

use crate::model::id;
use crate::model::task::backlog::Backlog;
use crate::project::task_import::matching::fingerprint;
use crate::project::tasks::adding::awaited_numbers;
use crate::store::backlog::import::foreign::ForeignTask;
use crate::store::numbers::ImportedNumbers;

/// A higher one is a date or a hash, and no count of tasks.
const HIGHEST_KEPT_NUMBER: u64 = 999_999;

pub(super) struct Numbering {
    /// No number up to this one is free.
    pub highest: u64,
    pub imported: ImportedNumbers,
}

impl Numbering {
    /// A task keeps its source's number where that is free, so that `12` goes on meaning what it meant. The others come
    /// after.
    pub fn give_out(&mut self, backlog: &Backlog, tasks: &[&ForeignTask]) -> Vec<u64> {
        let mut kept = self.given_before(backlog, tasks);
        let mut taken: HashSet<u64> = kept.iter().flatten().copied().chain(awaited_numbers(backlog)).collect();
        let mut by_claim: Vec<usize> = (0..tasks.len()).filter(|&place| kept[place].is_none()).collect();
        by_claim.sort_by_key(|&place| tasks[place].is_archived);
        for place in by_claim {
            if let Some(number) = tasks[place].number.map(u64::from)
                && (self.highest + 1..=HIGHEST_KEPT_NUMBER).contains(&number)
                && taken.insert(number)
            {
                kept[place] = Some(number);
            }
        }
        let last = kept.iter().flatten().copied().fold(self.highest, u64::max);
        let mut free = (last + 1..).filter(|number| !taken.contains(number));
        let numbers: Vec<u64> = kept.into_iter().filter_map(|number| number.or_else(|| free.next())).collect();
        self.imported.extend(numbers.iter().zip(tasks).map(|(&number, task)| (number, fingerprint(task))));
        numbers
    }

    /// The numbers that these same tasks had here, in an import that was undone or is on another branch.
    fn given_before(&self, backlog: &Backlog, tasks: &[&ForeignTask]) -> Vec<Option<u64>> {
        let in_use: HashSet<u64> = backlog.tasks.iter().filter_map(|task| id::number(&task.id)).collect();
        let mut by_task: HashMap<u64, Vec<u64>> = HashMap::new();
        for (&number, &task) in self.imported.iter().rev() {
            if !in_use.contains(&number) {
                by_task.entry(task).or_default().push(number);
            }
        }
        tasks.iter().map(|task| by_task.get_mut(&fingerprint(task))?.pop()).collect()
    }
}
