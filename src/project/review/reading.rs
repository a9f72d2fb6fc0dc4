//! A task's changes, and the texts of the files among them.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::model::review::changes::{Changes, Mode, Scope, Version, fingerprint_of};
use crate::model::review::work::Work;
use crate::model::review::{ChangedFile, Contents, Review};
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::task::planned_files::PlannedFiles;
use crate::model::time::Time;
use crate::project::review::comments;
use crate::project::review::feature::Parts;
use crate::project::review::taking_back::tells_of_taking_back;
use crate::project::tasks::files::TaskFiles;
use crate::project::tracking::Tracking;
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::review_log;
use crate::store::git::trees::{Blobs, Comparison, Difference, Trees};
use crate::store::local::checkout;
use crate::store::local::checkout::Checkout;
use crate::store::local::task_records::{FilesRead, TaskRecords};

/// Of one side of a file that is shown as text.
const MAX_SHOWN_BYTES: u64 = 8 << 20;

/// A feature's are also those of its subtasks.
fn recorded_work(store: &Store, backlog: &Backlog, task: &Task) -> Result<Option<Work>> {
    match Parts::of(store, backlog, task) {
        Some(parts) => parts.join(),
        None => Ok(TaskRecords::of(store).work(task)),
    }
}

/// The task's changes after a fresh look, or why they are not known.
pub fn known_work(store: &Store, task: &Task, now: Time) -> Result<Work> {
    let tracking = Tracking::of(store, now);
    let backlog = &store.tasks_without_plans().backlog;
    let subtasks = backlog.find(&task.id).map(|position| backlog.tree.descendants(position)).unwrap_or_default();
    tracking.bring_back(subtasks.into_iter().map(|position| &backlog.tasks[position]).chain([task]));
    let looked = tracking.look();
    match recorded_work(store, backlog, task)? {
        Some(work) => Ok(work),
        None => {
            looked?;
            Err(Error::new("this machine has no record of an agent's work on it; records last 90 days"))
        }
    }
}

pub fn review_of(store: &Store, task: &Task, now: Time) -> Result<Review> {
    let records = TaskRecords::of(store);
    let work = match known_work(store, task, now) {
        Ok(work) => work,
        Err(error) => {
            let comments = records.review_draft(task).comments;
            let shown = fingerprint_of(&Changes::new());
            return Ok(Review { unknown: Some(error.to_string()), comments, shown, ..Review::default() });
        }
    };
    let folder = Folder::of(task)?;
    // A sweep would take away the trees that a comparison is made of.
    let _checkout = Checkout::lock(store)?;
    let lister = Lister {
        trees: checkout::trees(store)?,
        tree: checkout::last_tree(store),
        planned: TaskFiles::read(store, task).planned_files(),
        read: records.files_read(task),
    };
    let log = review_log::read(store, &folder);
    let draft = records.review_draft(task);
    let mut ever_touched: Vec<&String> = work.all_changes().flat_map(Changes::keys).collect();
    for comment in log.0.iter().flat_map(|record| &record.comments).chain(&draft.comments) {
        if tells_of_taking_back(comment) {
            ever_touched.push(&comment.place.path);
        }
    }
    let untouched = lister.planned.untouched(&ever_touched);
    let mut undone = lister.planned.untouched(&work.changes.keys().collect::<Vec<_>>());
    undone.retain(|name| !untouched.contains(name));
    let mut review = Review {
        untouched,
        undone,
        notes: work.notes(),
        comments: comments::in_diff(store, task, Some(&work)),
        shown: fingerprint_of(&work.changes),
        tree: work.tree.clone(),
        ..Review::default()
    };
    let since_review = work.since_review(&log).map(|changes| lister.list_since_review(changes, &work.changes));
    let is_hold_settled = task.is_closed() || draft.has_settled(&work);
    let past_hold = if is_hold_settled { Ok(Vec::new()) } else { lister.list(&work.past_hold) };
    match (lister.list(&work.changes), since_review.transpose(), past_hold) {
        (Ok(files), Ok(since_review), Ok(past_hold)) => {
            if files.is_empty() {
                review.unknown = work.gap.clone();
            }
            review.files = files;
            review.since_review = since_review;
            review.past_hold = past_hold;
        }
        (Err(error), _, _) | (_, Err(error), _) | (_, _, Err(error)) => review.unknown = Some(error.cause),
    }
    Ok(review)
}

struct Lister {
    trees: Trees,
    /// The code as it is now.
    tree: Option<String>,
    planned: PlannedFiles,
    read: FilesRead,
}

impl Lister {
    /// Putting a file back as it was is no change outside the plan.
    fn list_since_review(&self, changes: &Changes, all: &Changes) -> Result<Vec<ChangedFile>> {
        let mut files = self.list(changes)?;
        for file in &mut files {
            if !all.contains_key(&file.path) {
                file.is_restored = true;
                file.planned = None;
            }
        }
        Ok(files)
    }

    fn list(&self, changes: &Changes) -> Result<Vec<ChangedFile>> {
        let differences = Comparison::of(&self.trees, changes)?.files()?;
        let paths: Vec<&String> = differences.iter().map(|file| &file.path).collect();
        let present = self.tree.as_ref().map(|tree| Blobs::of(&self.trees).in_tree(tree, &paths)).transpose()?;
        let mut files = Vec::new();
        for (position, Difference { path, renamed_from, lines }) in differences.into_iter().enumerate() {
            let (Some(new), Some(old)) = (changes.get(&path), changes.get(renamed_from.as_ref().unwrap_or(&path)))
            else {
                continue;
            };
            let left =
                new.after.as_ref().filter(|version| version.mode != Mode::Submodule).map(|version| &version.blob);
            files.push(ChangedFile {
                before: old.before.clone(),
                after: new.after.clone(),
                planned: self.planned.includes_either(&path, renamed_from.as_ref()),
                doubt: new.doubt.or(old.doubt),
                // Git cannot be asked about a name with a line break, or one that is not UTF-8.
                changed_since: !path.contains(['\n', '\u{fffd}'])
                    && present.as_ref().is_some_and(|present| present[position].as_ref() != left),
                is_restored: false,
                is_read: self.read.get(&path) == Some(&new.after),
                path,
                renamed_from,
                lines,
            });
        }
        files.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(files)
    }
}

/// As `git diff` prints them.
pub fn patch_of(store: &Store, task: &Task, scope: Scope) -> Result<String> {
    let work = recorded_work(store, &store.tasks_without_plans().backlog, task)?.unwrap_or_default();
    let log = review_log::read(store, &Folder::of(task)?);
    let _checkout = Checkout::lock(store)?;
    Comparison::of(&checkout::trees(store)?, work.changes_in(scope, &log))?.patch()
}

/// In the order of `files`.
pub fn contents_of(store: &Store, files: &[ChangedFile]) -> Result<Vec<Contents>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let trees = checkout::trees(store)?;
    let blobs = Blobs::of(&trees);
    let versions = files.iter().flat_map(|file| file.before.iter().chain(&file.after));
    let hashes: Vec<String> = versions.map(|version| version.blob.clone()).collect();
    let mut sizes = HashMap::new();
    for (hash, size) in hashes.iter().zip(blobs.sizes(&hashes)?) {
        sizes.extend(size.map(|size| (hash, size)));
    }
    let size = |side: &Option<Version>| side.as_ref().map_or(Some(0), |version| sizes.get(&version.blob).copied());

    let mut known = Vec::new();
    let mut wanted = Vec::new();
    for file in files {
        let mut sides = file.before.iter().chain(&file.after);
        known.push(match (size(&file.before), size(&file.after)) {
            _ if sides.clone().any(|version| version.mode == Mode::Submodule) => Some(Contents::Submodule),
            (None, _) | (_, None) => Some(Contents::Gone),
            (Some(bytes_before), Some(bytes_after)) if bytes_before.max(bytes_after) > MAX_SHOWN_BYTES => {
                Some(Contents::TooLarge { bytes_before, bytes_after })
            }
            (Some(_), Some(_)) => {
                wanted.extend(sides.by_ref().map(|version| version.blob.clone()));
                None
            }
        });
    }
    let mut read = blobs.read_all(&wanted)?.into_iter();
    let mut next = |side: &Option<Version>| if side.is_some() { read.next().unwrap_or_default() } else { Vec::new() };
    let mut contents = Vec::new();
    for (file, known) in files.iter().zip(known) {
        contents.push(match known {
            Some(known) => known,
            None => as_contents(&next(&file.before), &next(&file.after)),
        });
    }
    Ok(contents)
}

/// By the bytes alone, since an attribute that calls a source file binary would hide its change.
fn as_contents(before: &[u8], after: &[u8]) -> Contents {
    if before.contains(&0) || after.contains(&0) {
        return Contents::Binary { bytes_before: before.len() as u64, bytes_after: after.len() as u64 };
    }
    Contents::Text { before: spelled_out(before), after: spelled_out(after) }
}

/// Bytes that are not UTF-8 come as `<E9>`, since one replacement sign for all would hide a change among them.
pub(super) fn spelled_out(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            text += &format!("<{byte:02X}>");
        }
    }
    text
}
