//! Making one change of what several tasks did to a file, one after another or side by side.

use std::collections::BTreeMap;

use crate::model::review::changes::{Changes, Doubt, FileChange};
use crate::store::git::trees::Blobs;

#[derive(Default)]
pub struct Joined {
    pub changes: Changes,
    /// The files that two tasks changed in the same place, neither on top of the other.
    pub clashes: Vec<String>,
}

/// `sets` are oldest first, as far as that is known. `tree` is the code as it is now.
pub fn join_all(blobs: Blobs<'_>, sets: &[&Changes], tree: Option<&str>) -> Joined {
    let mut by_path: BTreeMap<&String, Vec<&FileChange>> = BTreeMap::new();
    for (path, change) in sets.iter().copied().flatten() {
        by_path.entry(path).or_default().push(change);
    }
    let mut joined = Joined::default();
    for (path, mut rest) in by_path {
        let mut total = rest.remove(0).clone();
        let mut has_clash = false;
        while !rest.is_empty() {
            let follows = rest.iter().position(|next| next.before == total.after);
            let precedes = rest.iter().position(|next| next.after == total.before);
            let next = rest.remove(follows.or(precedes).unwrap_or(0));
            total = join(blobs, &total, next).unwrap_or_else(|| {
                has_clash = true;
                let later = if is_present(blobs, tree, path, &total) { &total } else { next };
                FileChange { before: total.before.clone(), after: later.after.clone(), doubt: Some(Doubt::OtherEdit) }
            });
        }
        if has_clash {
            joined.clashes.push(path.clone());
        }
        if total.before != total.after {
            joined.changes.insert(path.clone(), total);
        }
    }
    joined
}

fn join(blobs: Blobs<'_>, one: &FileChange, other: &FileChange) -> Option<FileChange> {
    let doubt = one.doubt.or(other.doubt);
    for (first, second) in [(one, other), (other, one)] {
        if first.after == second.before {
            return Some(FileChange { before: first.before.clone(), after: second.after.clone(), doubt });
        }
    }
    for (first, second) in [(one, other), (other, one)] {
        let (from, to) = (second.before.as_ref(), second.after.as_ref());
        if let Some(after) = blobs.replay(from, to, first.after.as_ref()) {
            // The first version may hold the second change already, which would then drop out of the diff.
            let before = blobs.replay(to, from, first.before.as_ref()).unwrap_or_else(|| first.before.clone());
            return Some(FileChange { before, after, doubt });
        }
    }
    None
}

fn is_present(blobs: Blobs<'_>, tree: Option<&str>, path: &String, change: &FileChange) -> bool {
    let left = change.after.as_ref().map(|version| version.blob.clone());
    tree.is_some_and(|tree| blobs.in_tree(tree, &[path]).is_ok_and(|present| present == [left]))
}
