//! Clearing old snapshots away.

use std::collections::HashSet;

use crate::error::Result;
use crate::store::fs::disk;
use crate::store::git::trees::{Trees, records};

/// Removes every object that is not one of `kept`, nor part of one of `kept_trees`.
pub fn sweep(trees: &Trees, kept_trees: &[String], mut kept: HashSet<String>) -> Result<()> {
    for tree in kept_trees {
        kept.insert(tree.clone());
        // Another worktree's last snapshot can rest on objects that git has cleared away since.
        let Ok(listed) = trees.run(&["ls-tree", "-r", "-t", "-z", tree], &[]) else { continue };
        for record in records(&listed) {
            if let Some(hash) = String::from_utf8_lossy(record).split([' ', '\t']).nth(2) {
                kept.insert(hash.to_owned());
            }
        }
    }
    // Git files each object under the first two digits of its hash.
    for folder in disk::entries(&trees.objects).iter().filter(|folder| folder.name.len() == 2) {
        let path = trees.objects.join(&folder.name);
        for object in disk::entries(&path) {
            if !kept.contains(&format!("{}{}", folder.name, object.name)) {
                disk::remove(&path.join(object.name))?;
            }
        }
        disk::remove_if_empty(&path);
    }
    Ok(())
}
