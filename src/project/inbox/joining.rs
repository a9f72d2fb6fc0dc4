//! One inbox for the repository. Git copies plans, closed work and memories between worktrees, and each shows once.

use std::collections::{HashMap, HashSet};

use crate::model::activity::worktree::Site;
use crate::project::inbox::{About, Inbox, Item, Kind, TaskNeed, copies, task_items};
use crate::project::worktrees::Reading;

/// An item, and the site that it was found in.
struct Found<'a> {
    item: Item,
    source: &'a Reading,
}

impl Found<'_> {
    /// Of the copies of an item, the one that ranks highest shows: where an agent waits, else where the diff is.
    fn rank(&self) -> (bool, bool) {
        let has_changes = match (self.item.kind.task_need(), &self.item.about) {
            (Some(TaskNeed::WorkDecision | TaskNeed::Answer), About::Task(position)) => {
                let work = self.source.project.task_records().work(&self.source.tasks.backlog().tasks[*position]);
                work.is_some_and(|work| !work.changes.is_empty())
            }
            _ => false,
        };
        (self.item.holds.is_some(), has_changes)
    }

    /// Whether settling the one settles the other, given that both have the same key.
    fn is_one_with(&self, other: &Self) -> bool {
        let both_hold = self.item.holds.is_some() && other.item.holds.is_some();
        // Only a decision on a plan goes to every agent that waits for it.
        self.item.kind != Kind::HoldBypassed && (self.item.kind.is_plan() || !both_hold)
    }
}

impl Inbox {
    /// Adds the other sites' items to this one's, which was made from `here`.
    pub fn join(mut self, here: &Reading, others: &[(&Reading, &Self)]) -> Self {
        if others.is_empty() {
            return self;
        }
        let mut found: Vec<Found<'_>> = self.items.drain(..).map(|item| Found { item, source: here }).collect();
        let damage_here: HashSet<String> = damage(here).into_iter().map(|item| item.key).collect();
        for &(source, inbox) in others {
            // Upkeep finds the same in each copy of the memories.
            let theirs = inbox.items.iter().filter(|item| !matches!(item.kind, Kind::Upkeep | Kind::Dispute)).cloned();
            for item in theirs.chain(damage(source).into_iter().filter(|item| !damage_here.contains(&item.key))) {
                let is_later = inbox.later.contains_key(&item.key);
                found.push(Found { item: Item { site: source.site.clone(), is_later, ..item }, source });
            }
        }
        found.sort_by_cached_key(|Found { item, source }| match item.about {
            About::Task(task) => Some(task_items::rank(source.tasks.backlog(), task)),
            About::Memory(_)
            | About::Fault(_)
            | About::Proposal(_)
            | About::Dispute(_)
            | About::Prompt(_)
            | About::Queue => None,
        });
        let readings: Vec<&Reading> = [here].into_iter().chain(others.iter().map(|(source, _)| *source)).collect();
        for copies in grouped(found) {
            let lacks_it = |reading: &&&Reading| copies.iter().all(|copy| copy.source.site != reading.site);
            let without: Vec<&Reading> = readings.iter().filter(lacks_it).copied().collect();
            let mut shown: Option<Found<'_>> = None;
            for copy in copies {
                let is_behind = |other: &&Reading| copies::is_behind(&copy.item, copy.source, other);
                if copy.item.holds.is_none() && without.iter().any(is_behind) {
                    continue;
                }
                if shown.as_ref().is_none_or(|best| copy.rank() > best.rank()) {
                    shown = Some(copy);
                }
            }
            self.items.extend(shown.map(|found| found.item));
        }
        self
    }
}

/// The copies of each item, in the order of their first.
fn grouped(found: Vec<Found<'_>>) -> Vec<Vec<Found<'_>>> {
    let mut groups: Vec<Vec<Found<'_>>> = Vec::new();
    let mut by_key: HashMap<String, usize> = HashMap::new();
    for copy in found {
        let is_another_copy = |known: &Found<'_>| known.item.site != copy.item.site && known.is_one_with(&copy);
        match by_key.get(&copy.item.key) {
            Some(&group) if groups[group].iter().all(is_another_copy) => groups[group].push(copy),
            Some(_) | None => {
                by_key.insert(copy.item.key.clone(), groups.len());
                groups.push(vec![copy]);
            }
        }
    }
    groups
}

/// The broken lines that may hide what waits there. A branch that simply lacks the project has none.
fn damage(source: &Reading) -> Vec<Item> {
    let mut faults = source.tasks.damage();
    faults.extend(source.memories.faults().iter().filter(|fault| fault.kind.is_damage()).cloned());
    faults.retain(|fault| source.site == Site::Here || fault.line.is_some());
    faults.iter().map(Item::of_fault).collect()
}
