//! One look at the working tree.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::review::changes::{Changes, Doubt, FileChange, Version};
use crate::model::review::work::Work;
use crate::project::tracking::BEGAN_EARLIER;
use crate::project::tracking::blame::{Blame, blame, is_during_work, was_under_way};
use crate::project::tracking::loose::loose_changes;
use crate::project::tracking::own_changes::{OwnChanges, own_changes};
use crate::project::tracking::recording;
use crate::project::worktrees::worktree_at;
use crate::store::fs::disk;
use crate::store::fs::stamp::changed_at;
use crate::store::git::incoming::Position;
use crate::store::git::trees::{Blobs, Taken, differences, take};
use crate::store::local::checkout;
use crate::store::local::checkout::{Checkout, WriterReach};
use crate::store::local::live::Bridges;

/// A formatter or a generator can change thousands.
const MAX_OTHERS_FILES: usize = 200;

/// Gives the new snapshot. `run` is the host's run that asks, which is alive whether or not it gives a sign of it.
pub fn look(checkout: &mut Checkout<'_>, run: Option<&str>) -> Result<String> {
    let live = Bridges::of(checkout.store()).live();
    let has_died = |name: &str| run != Some(name) && !live.iter().any(|bridge| bridge.name == name);
    for open in checkout.watch.writers.iter_mut().filter(|open| has_died(&open.writer.run)) {
        open.writer.reach = WriterReach::Unwatched;
    }

    let began = checkout.disk_time()?;
    let mut works = Works::default();
    let outcome = take_and_share_out(checkout, &mut works);
    if let Err(error) = &outcome {
        works.note_gap(checkout, &error.to_string());
    }
    for (task, work) in works.0 {
        checkout.set_work(&task, &work)?;
        checkout.watch.uncounted.insert(task);
    }
    checkout.watch.looked_at = Some(began);
    checkout.watch.writers.retain(|open| !has_died(&open.writer.run));
    checkout.set_tree(outcome.as_deref().ok())?;
    checkout.save()?;
    outcome
}

fn take_and_share_out(checkout: &mut Checkout<'_>, works: &mut Works) -> Result<String> {
    let store = checkout.store();
    let trees = checkout::trees(store)?;
    let Taken { tree, left_out } = take(&trees)?;
    let was_left_out = std::mem::replace(&mut checkout.watch.left_out, left_out.clone());
    let was_at = std::mem::replace(&mut checkout.watch.position, Position::now(store.git()));
    let Some(last_tree) = checkout::last_tree(store) else {
        works.note_gap(checkout, "the snapshot from before one of its calls was lost");
        return Ok(tree);
    };
    if checkout.watch.writers.is_empty() {
        return Ok(tree);
    }
    let movements = match (&was_at, &checkout.watch.position) {
        (Some(then), Some(now)) => then.movements_until(now, store.git(), |at| is_during_work(&checkout.watch, at)),
        _ => Vec::new(),
    };

    let mut made = own_changes(&trees, differences(&trees, &last_tree, &tree)?, &movements)?;
    let mut unseen = take_out_formerly_ignored(checkout, &mut made.changes);
    unseen.extend(left_out.difference(&was_left_out).cloned());
    for (path, change) in &made.changes {
        if is_ignored_now(checkout, path, change) {
            made.retractions.insert(path.clone());
        }
    }
    share_out(checkout, works, Blobs::of(&trees), made, &tree);
    for path in &unseen {
        let Blame { writers, .. } = blame(&checkout.watch, path, changed_at(&store.root().join(path)));
        for task in tasks_of(checkout, &writers) {
            works.of(checkout, &task).unseen.insert(path.clone());
        }
    }
    Ok(tree)
}

fn share_out(checkout: &mut Checkout<'_>, works: &mut Works, blobs: Blobs<'_>, made: OwnChanges, tree: &str) {
    let worktree = worktree_at(checkout.store().root());
    for (path, change) in made.changes {
        let file = checkout.store().root().join(&path);
        let at = if is_ignored_now(checkout, &path, &change) { None } else { changed_at(&file) };
        for open in &mut checkout.watch.writers {
            open.has_code_moved |= was_under_way(open, checkout.watch.looked_at, at);
        }
        let Blame { writers, doubt } = blame(&checkout.watch, &path, at);
        if writers.is_empty() {
            works.note_others_change(checkout, &path);
            continue;
        }
        let is_retraction = made.retractions.contains(&path);
        let tasks = tasks_of(checkout, &writers);
        let mut is_commands = false;
        let mut change = FileChange { doubt: doubt.or(change.doubt), ..change };
        let mut holds = BTreeSet::new();
        for &position in &writers {
            let open = &mut checkout.watch.writers[position];
            open.changed.insert(path.clone());
            is_commands |= open.writer.reach == WriterReach::Anything;
            holds.extend(open.writer.held_by.clone());
            if open.writer.tasks.len() > 1 {
                change.doubt = change.doubt.or(Some(Doubt::OtherTask));
            }
        }
        for task in tasks {
            let work = works.of(checkout, &task);
            if is_retraction && !work.changes.contains_key(&path) {
                continue;
            }
            recording::add_to_work(blobs, work, &path, &change);
            if holds.contains(&task) {
                recording::add(blobs, &mut work.past_hold, &path, &change);
            }
            work.tree = Some(tree.to_owned());
            work.worktree = Some(worktree.clone());
            work.has_command_changes |= is_commands;
        }
    }
}

/// A file that was there all along, such as `.env`, is not the work of whoever stops ignoring it.
fn take_out_formerly_ignored(checkout: &Checkout<'_>, changes: &mut Changes) -> Vec<String> {
    let store = checkout.store();
    let looked_at = checkout.watch.looked_at;
    let excludes = store.git().repository().map(|repository| repository.common.join("info/exclude"));
    let has_other_rules = changes.keys().any(|path| path.ends_with(".gitignore"))
        || excludes.is_some_and(|file| disk::modified(&file) > looked_at);
    if !has_other_rules {
        return Vec::new();
    }
    let deleted = changes.values().filter(|change| change.after.is_none());
    let moved: Vec<Option<Version>> = deleted.map(|change| change.before.clone()).collect();
    let was_there = |path: &String, change: &mut FileChange| {
        let file = store.root().join(path);
        let made_at = file.symlink_metadata().and_then(|metadata| metadata.created()).ok().or(changed_at(&file));
        change.before.is_none() && made_at < looked_at && !moved.contains(&change.after)
    };
    changes.extract_if(.., was_there).map(|(path, _)| path).collect()
}

/// It has left the snapshots, and is still there.
fn is_ignored_now(checkout: &Checkout<'_>, path: &str, change: &FileChange) -> bool {
    change.after.is_none() && checkout.store().root().join(path).is_file()
}

/// What gets round a task's hold is that task's too.
fn tasks_of(checkout: &Checkout<'_>, writers: &[usize]) -> BTreeSet<TaskId> {
    let mut tasks = BTreeSet::new();
    for &position in writers {
        let writer = &checkout.watch.writers[position].writer;
        tasks.extend(writer.tasks.iter().chain(&writer.held_by).cloned());
        if writer.is_loose {
            tasks.insert(loose_changes(&writer.root_session));
        }
    }
    tasks
}

/// The records that a look has changed, each read once and written once.
#[derive(Default)]
struct Works(BTreeMap<TaskId, Work>);

impl Works {
    fn of(&mut self, checkout: &Checkout<'_>, task: &TaskId) -> &mut Work {
        self.0.entry(task.clone()).or_insert_with(|| {
            let mut work =
                checkout.work(task).unwrap_or_else(|| Work { gap: Some(BEGAN_EARLIER.to_owned()), ..Work::default() });
            // A new change past the hold must not bring back those that a person has dealt with.
            let is_held =
                checkout.watch.writers.iter().any(|open| open.is_writing && open.writer.held_by.as_ref() == Some(task));
            if is_held && checkout.review_draft(task).has_settled(&work) {
                work.past_hold.clear();
            }
            work
        })
    }

    fn note_gap(&mut self, checkout: &Checkout<'_>, cause: &str) {
        let begun: Vec<usize> =
            (0..checkout.watch.writers.len()).filter(|&position| checkout.watch.writers[position].is_writing).collect();
        for task in tasks_of(checkout, &begun) {
            self.of(checkout, &task).gap = Some(cause.to_owned());
        }
    }

    fn note_others_change(&mut self, checkout: &Checkout<'_>, path: &str) {
        let all: Vec<usize> = (0..checkout.watch.writers.len()).collect();
        for task in tasks_of(checkout, &all) {
            let files = &mut self.of(checkout, &task).changed_by_others;
            if files.len() < MAX_OTHERS_FILES {
                files.insert(path.to_owned());
            }
        }
    }
}
