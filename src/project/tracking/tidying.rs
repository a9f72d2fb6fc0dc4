//! What no tool call should wait for: counting changed lines, copying their files, and clearing old snapshots away.

use std::collections::HashSet;
use std::time::Duration;

use chrono::TimeDelta;

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::review::LineCounts;
use crate::model::review::changes::{Changes, Mode};
use crate::model::review::work::{Tally, Work};
use crate::model::time::Time;
use crate::project::tasks::set::TaskSet;
use crate::project::tracking::spares;
use crate::store::git::trees::{Comparison, Trees, keep_copies, sweep};
use crate::store::local::checkout;
use crate::store::local::checkout::Checkout;
use crate::store::spare_work::SpareWork;

const SWEEP_EVERY: TimeDelta = TimeDelta::hours(1);
/// Of the changes of a task that is no longer under way.
const LIFETIME: Duration = Duration::from_secs(90 * 86_400);

pub fn tidy(checkout: &mut Checkout<'_>, now: Time) -> Result<()> {
    let is_sweep_due = checkout.watch.swept_at.is_none_or(|at| (now - at).abs() >= SWEEP_EVERY);
    if checkout.watch.uncounted.is_empty() && !is_sweep_due {
        return Ok(());
    }
    let trees = checkout::trees(checkout.store())?;
    for task in std::mem::take(&mut checkout.watch.uncounted) {
        let Some(mut work) = checkout.work(&task) else { continue };
        work.tally = tally(&trees, &work.changes);
        for round in &mut work.rounds {
            round.tally = tally(&trees, &round.changes);
        }
        checkout.set_work(&task, &work)?;
        // It fails where git lacks a version, which the task's diff then says.
        keep_copies(&trees, &blobs_of(&work)).ok();
        // A host's sandbox may let nothing be written to the git folder.
        spares::keep(checkout.store(), &trees, &task, &work).ok();
    }
    if is_sweep_due {
        // The first look leaves nothing to clear away.
        if checkout.watch.swept_at.is_some() {
            clear_away(checkout, &trees)?;
        }
        checkout.watch.swept_at = Some(now);
    }
    checkout.save()
}

fn tally(trees: &Trees, changes: &Changes) -> Option<Tally> {
    let files = Comparison::of(trees, changes).and_then(|comparison| comparison.files()).ok()?;
    Some(Tally {
        lines: LineCounts::total(files.iter().filter_map(|file| file.lines)),
        renamed: files.into_iter().filter_map(|file| Some((file.path, file.renamed_from?))).collect(),
    })
}

/// Keeps the latest snapshot, and both versions of each file that a task has changed.
fn clear_away(checkout: &Checkout<'_>, trees: &Trees) -> Result<()> {
    let tasks = TaskSet::load(checkout.store());
    let unfinished = tasks.backlog().tasks.iter().filter(|task| !task.is_closed() || task.awaits_acceptance());
    let unfinished: Vec<&TaskId> = unfinished.map(|task| &task.id).collect();
    let mut blobs = HashSet::new();
    for work in checkout.expire_work(LIFETIME, &unfinished)? {
        blobs.extend(blobs_of(&work));
    }
    if let Some(spares) = SpareWork::open(checkout.store()) {
        spares.expire(LIFETIME, &unfinished).ok();
    }
    sweep(trees, &checkout.all_trees(), blobs)
}

pub fn blobs_of(work: &Work) -> HashSet<String> {
    let changes = work.all_changes().flat_map(|changes| changes.values());
    let versions = changes.flat_map(|change| change.before.iter().chain(&change.after));
    versions.filter(|version| version.mode != Mode::Submodule).map(|version| version.blob.clone()).collect()
}
