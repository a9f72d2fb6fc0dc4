//! Keeping the objects that are needed, and clearing the others away.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::store::fs::disk;
use crate::store::git::process;
use crate::store::git::trees::{Trees, records};

/// Copies those that only the repository holds, which `git gc` removes once their commit is amended or squashed.
pub fn keep_copies(trees: &Trees, blobs: &HashSet<String>) -> Result<()> {
    let borrowed: Vec<&String> = blobs.iter().filter(|blob| !object_file(&trees.objects, blob).exists()).collect();
    if borrowed.is_empty() {
        return Ok(());
    }
    let pack = pack(trees, &borrowed)?;
    // Git writes no object that it can borrow, so they are unpacked where it sees none.
    let apart = tempfile::tempdir_in(&trees.objects)?;
    let mut unpack = trees.command(&trees.index);
    process::run(unpack.env("GIT_OBJECT_DIRECTORY", apart.path()).args(["unpack-objects", "-q"]), &pack)?;
    for blob in borrowed {
        fs::create_dir_all(trees.objects.join(&blob[..2]))?;
        fs::rename(object_file(apart.path(), blob), object_file(&trees.objects, blob))?;
    }
    Ok(())
}

/// The objects as one file, which other snapshots can take in.
pub fn pack(trees: &Trees, blobs: impl IntoIterator<Item = impl Display>) -> Result<Vec<u8>> {
    let list: String = blobs.into_iter().map(|blob| format!("{blob}\n")).collect();
    trees.run(&["pack-objects", "--quiet", "--stdout", "--window=0"], list.as_bytes())
}

pub fn unpack(trees: &Trees, pack: &[u8]) -> Result<()> {
    trees.run(&["unpack-objects", "-q"], pack).map(drop)
}

/// Git files each object under the first two digits of its hash.
fn object_file(objects: &Path, hash: &str) -> PathBuf {
    objects.join(&hash[..2]).join(&hash[2..])
}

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
