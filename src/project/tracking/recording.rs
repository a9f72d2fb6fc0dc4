//! Adding a change to those that a task has made.

use crate::model::review::changes::{Changes, Doubt, FileChange};
use crate::model::review::work::Work;
use crate::store::git::trees::Blobs;

pub fn add_to_work(blobs: Blobs<'_>, work: &mut Work, path: &str, change: &FileChange) {
    add(blobs, &mut work.changes, path, change);
    work.tally = None;
    for round in &mut work.rounds {
        add(blobs, &mut round.changes, path, change);
        round.tally = None;
    }
}

/// Whatever else has changed the file since the task last did is made in its first version too, and so drops out.
pub fn add(blobs: Blobs<'_>, changes: &mut Changes, path: &str, change: &FileChange) {
    // After a rebase that was given up, the file is as the task left it.
    if changes.get(path).is_some_and(|earlier| earlier.after == change.after) {
        return;
    }
    let mut total = change.clone();
    if let Some(earlier) = changes.remove(path) {
        total.doubt = change.doubt.or(earlier.doubt);
        total.before = match blobs.replay(earlier.after.as_ref(), change.before.as_ref(), earlier.before.as_ref()) {
            Some(before) => before,
            None => {
                total.doubt = total.doubt.or(Some(Doubt::OtherEdit));
                earlier.before
            }
        };
    }
    if total.before != total.after {
        changes.insert(path.to_owned(), total);
    }
}
