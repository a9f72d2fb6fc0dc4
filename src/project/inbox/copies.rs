//! Whether an item is only a copy that another worktree has moved on from.
//!
//! That is read from the logs that git carries along, and never from a clock: the other has all that this one has,
//! and more.

use crate::model::activity::worktree::Site;
use crate::model::memory::Memory;
use crate::model::plan::Decision;
use crate::model::task::{Place, Task};
use crate::project::inbox::{About, Item, Kind, TaskNeed};
use crate::project::worktrees::Reading;

/// For an item of `source` that `other` does not have.
pub fn is_behind(item: &Item, source: &Reading, other: &Reading) -> bool {
    match item.about {
        About::Task(position) => {
            let task = &source.tasks.backlog().tasks[position];
            let Some(theirs) = other.tasks.backlog().task_with(&task.id) else {
                return false;
            };
            match item.kind.task_need() {
                Some(TaskNeed::PlanDecision) => is_plan_behind(item.kind, (task, source), (theirs, other)),
                Some(TaskNeed::WorkDecision | TaskNeed::Answer) => {
                    is_review_behind(item.kind, (task, source), (theirs, other))
                }
                Some(TaskNeed::HoldDecision) | None => false,
            }
        }
        // Code that has changed only in another worktree makes it stale here once it is merged.
        About::Memory(_) if item.kind == Kind::Stale => other.site == Site::Here,
        About::Memory(position) => is_memory_behind(&source.memories.memories().all[position], source, other),
        About::Fault(_) | About::Proposal(_) | About::Dispute(_) | About::Prompt(_) | About::Queue => false,
    }
}

fn is_plan_behind(kind: Kind, (task, source): (&Task, &Reading), (theirs, other): (&Task, &Reading)) -> bool {
    let plan = source.project.plan(task);
    let their_plan = other.project.plan(theirs);
    let Some(last) = plan.standing().next() else { return false };
    let their_log: Vec<&Decision> = their_plan.standing().collect();
    let Some(newer) = their_log.iter().position(|record| *record == last) else { return false };
    // An approval that nobody gave matters also for a closed task.
    let is_put_away = theirs.place == Place::Archive || (theirs.is_closed() && !matches!(kind, Kind::Unconfirmed(_)));
    if other.site == Site::Here && is_put_away {
        return true;
    }
    // A text that was edited since its last record is its own, unless the other has seen that very text.
    newer > 0 && their_log[..=newer].iter().any(|record| record.is_about(plan.under_review()))
}

fn is_review_behind(kind: Kind, (task, source): (&Task, &Reading), (theirs, other): (&Task, &Reading)) -> bool {
    let log = source.project.review_log(task).0;
    let their_log = other.project.review_log(theirs).0;
    if !log.iter().all(|record| their_log.contains(record)) {
        return false;
    }
    // Archiving it, or closing it by hand, leaves no record.
    let is_settled_here =
        other.site == Site::Here && (kind != Kind::Finished || theirs.is_closed() || theirs.place == Place::Archive);
    // Work that is being done again there says nothing of work that only looks finished in this one.
    let has_moved_on = their_log.len() > log.len() && (kind != Kind::Finished || theirs.is_closed());
    is_settled_here || has_moved_on
}

fn is_memory_behind(memory: &Memory, source: &Reading, other: &Reading) -> bool {
    let theirs = other.memories.memories();
    let their_versions: Vec<&Memory> = theirs.versions(&memory.id).collect();
    if their_versions.iter().any(|version| version.is_purged()) {
        return true;
    }
    let known = source.memories.memories().versions(&memory.id).count();
    let says_the_same = |version: &Memory| {
        (&version.summary, &version.title, &version.tags, &version.links)
            == (&memory.summary, &memory.title, &memory.tags, &memory.links)
    };
    let is_replaced = their_versions.iter().skip(known).any(|version| says_the_same(version));
    let is_kept = |current: &Memory| {
        let has_come_further = current.is_reviewed() || (memory.is_pending() && current.is_live());
        their_versions.len() >= known && has_come_further && says_the_same(current)
    };
    is_replaced || theirs.find(&memory.id).is_ok_and(is_kept)
}
