//! Taking a snapshot: every file that git tracks or would offer to add, but none of Meridian's.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::store::fs::disk;
use crate::store::git::checkout::Git;
use crate::store::git::process;
use crate::store::git::trees::{Trees, hash_in, is_ours, records, submodules};

/// Each would be copied while an agent waits.
const MAX_NEW_FILES: usize = 10_000;
const MAX_NEW_FILE_BYTES: u64 = 10 << 20;

pub struct Taken {
    pub tree: String,
    /// Files that are too large or cannot be read, and repositories inside this one.
    pub left_out: BTreeSet<String>,
}

/// Only for the holder of the lock on the snapshots.
pub fn take(trees: &Trees) -> Result<Taken> {
    // Only a git that was killed can have left it.
    disk::remove(&trees.index.with_extension("index.lock"))?;
    if trees.index.exists()
        && let Ok(taken) = update(trees)
    {
        return Ok(taken);
    }
    let taken = start_index(trees).and_then(|()| update(trees));
    if taken.is_err() {
        disk::remove(&trees.index)?;
    }
    taken
}

/// The user's index knows the hash of each file that has not changed, which spares reading them.
fn start_index(trees: &Trees) -> Result<()> {
    let project = trees.prefix.join("/");
    if !project.is_empty() && Git::at(&trees.top).output(&["check-ignore", "--quiet", "--", &project]).is_some() {
        return Err(Error::new("git ignores the project's folder").hint("give it a repository of its own"));
    }
    disk::remove(&trees.index)?;
    let users = trees.git_folder.join("index");
    let Some(written_at) = disk::modified(&users) else { return Ok(()) };
    // Git trusts an entry only if the index is younger than the file, so the copy keeps its time.
    fs::copy(&users, &trees.index)
        .and_then(|_| File::options().append(true).open(&trees.index)?.set_modified(written_at))
        .map_err(|error| Error::io("copy", &users, &error))?;

    let listed = trees.run(&["ls-files", "-v", "-z"], &[])?;
    let mut ours = Vec::new();
    let mut assumed_unchanged = Vec::new();
    let mut skipped = Vec::new();
    for record in records(&listed) {
        let [tag, b' ', path @ ..] = record else { continue };
        if is_ours(path) {
            ours.push(path);
        } else if tag.is_ascii_lowercase() {
            assumed_unchanged.push(path);
        } else if *tag == b'S' && trees.top.join(as_path(path)).exists() {
            skipped.push(path);
        }
    }
    update_index(trees, &["--force-remove"], &ours)?;
    // People hide their own changes to a file with these two marks, which would hide an agent's too.
    update_index(trees, &["--no-skip-worktree"], &skipped)?;
    update_index(trees, &["--no-assume-unchanged"], &assumed_unchanged)
}

fn update(trees: &Trees) -> Result<Taken> {
    let status = status(trees)?;
    let mut changed = Vec::new();
    let mut deleted = Vec::new();
    let mut new_files = 0;
    let mut left_out = BTreeSet::new();
    for record in records(&status) {
        // The first letter compares the index with the last commit, which is of no interest.
        let [_, in_folder, b' ', path @ ..] = record else { continue };
        if *in_folder == b' ' || is_ours(path) {
            continue;
        }
        let is_new = *in_folder == b'?';
        if *in_folder == b'D' {
            deleted.push(path);
        } else if can_hold(&trees.top.join(as_path(path)), is_new) {
            new_files += usize::from(is_new);
            changed.push(path);
        } else {
            left_out.insert(trees.path_from_root(path));
        }
    }
    if new_files > MAX_NEW_FILES {
        return Err(Error::new(format!(
            "{new_files} files are neither tracked nor ignored; the limit is {MAX_NEW_FILES}"
        ))
        .hint("commit them, or name them in .gitignore"));
    }
    update_index(trees, &["--force-remove"], &deleted)?;
    update_index(trees, &["--add", "--remove", "--replace"], &changed)?;
    if changed.iter().any(|path| path.ends_with(b".gitignore")) {
        drop_ignored(trees)?;
    }
    submodules::mark_changed(trees)?;
    Ok(Taken { tree: hash_in(&trees.run(&["write-tree", "--missing-ok"], &[])?), left_out })
}

fn status(trees: &Trees) -> Result<Vec<u8>> {
    let mut arguments = vec!["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty"];
    // A repository that holds nothing of the project, as one in a home folder does, is not searched beyond it.
    let project = trees.prefix.join("/");
    if !project.is_empty() && Git::at(&trees.top).revision(&format!("HEAD:{project}")).is_none() {
        arguments.extend(["--", &project]);
    }
    trees.run(&arguments, &[])
}

fn can_hold(path: &Path, is_new: bool) -> bool {
    let Ok(metadata) = path.symlink_metadata() else { return true };
    if metadata.is_symlink() {
        return true;
    }
    if metadata.is_dir() {
        // A submodule, or else a repository that git knows nothing of.
        return !is_new;
    }
    metadata.is_file() && (!is_new || metadata.len() <= MAX_NEW_FILE_BYTES) && File::open(path).is_ok()
}

/// From the project's root. A folder that is ignored as a whole is not searched, since it can be huge.
pub fn ignored_files(trees: &Trees) -> Result<Vec<String>> {
    let project = if trees.prefix.is_empty() { ".".to_owned() } else { trees.prefix.join("/") };
    let listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", &project];
    let listed = trees.run(&listing, &[])?;
    let files = records(&listed).filter(|path| !path.ends_with(b"/") && !is_ours(path));
    Ok(files.map(|path| trees.path_from_root(path)).collect())
}

/// A file that was untracked, and is ignored now, would otherwise stay in every later snapshot.
fn drop_ignored(trees: &Trees) -> Result<()> {
    const LISTING: [&str; 5] = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
    let ignored = trees.run(&LISTING, &[])?;
    let tracked = process::run(process::command(&trees.top).args(LISTING), &[])?;
    let tracked: HashSet<&[u8]> = records(&tracked).collect();
    let untracked: Vec<&[u8]> = records(&ignored).filter(|path| !tracked.contains(path)).collect();
    update_index(trees, &["--force-remove"], &untracked)
}

fn update_index(trees: &Trees, flags: &[&str], paths: &[&[u8]]) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let mut input = paths.join(&0);
    input.push(0);
    trees.run(&[&["update-index"], flags, &["-z", "--stdin"]].concat(), &input)?;
    Ok(())
}

#[cfg(unix)]
pub(super) fn as_path(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub(super) fn as_path(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
