//! Telling that any file of a folder has changed, where there is no git to ask.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use crate::store::fs::disk;

/// Each is asked about while someone waits.
const MAX_FILES: usize = 50_000;

/// Stands for the names, sizes and times of the files below `root`. `is_left_out` gets each path from there, a folder's
/// with a slash at its end. Nothing past the limit.
pub fn fingerprint(root: &Path, is_left_out: impl Fn(&str) -> bool) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    let mut files = 0;
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for entry in disk::entries(&root.join(&folder)) {
            let is_folder = entry.is_folder && !entry.is_link;
            let path = format!("{folder}{}{}", entry.name, if is_folder { "/" } else { "" });
            if is_left_out(&path) {
                continue;
            }
            if is_folder {
                folders.push(path);
            } else if let Ok(metadata) = root.join(&path).metadata() {
                (path, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
                files += 1;
            }
        }
        if files > MAX_FILES {
            return None;
        }
    }
    Some(hasher.finish())
}
