//! Adding a change to those that a task has made.

use crate::model::review::changes::{Changes, Doubt, FileChange};
use crate::store::git::trees::Blobs;

/// Whatever else has changed the file since the task last did is made in its first version too, and so drops out.
pub fn add(blobs: Blobs<'_>, changes: &mut Changes, path: &str, change: &FileChange) {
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
