//! Comparing two snapshots or commits, and letting git count, pair and print a set of changes.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::model::review::LineCounts;
use crate::model::review::changes::{Changes, FileChange, Mode, Version};
use crate::store::git::process;
use crate::store::git::trees::{Trees, hash_in, is_ours, records};

/// The files that differ, without Meridian's own.
pub fn differences(trees: &Trees, from: &str, to: &str) -> Result<Changes> {
    let mut changes = Changes::new();
    if from == to {
        return Ok(changes);
    }
    let listed = trees.run(&["diff-tree", "-r", "-z", "--no-renames", "--end-of-options", from, to], &[])?;
    let mut records = records(&listed);
    while let (Some(details), Some(path)) = (records.next(), records.next()) {
        let details = String::from_utf8_lossy(details);
        let words: Vec<&str> = details.trim_start_matches(':').split(' ').collect();
        if let [old_mode, new_mode, old_blob, new_blob, _] = words[..]
            && !is_ours(path)
        {
            let change =
                FileChange { before: version(old_mode, old_blob), after: version(new_mode, new_blob), doubt: None };
            changes.insert(trees.path_from_root(path), change);
        }
    }
    Ok(changes)
}

fn version(mode: &str, blob: &str) -> Option<Version> {
    Some(Version { mode: Mode::from_octal(mode)?, blob: blob.to_owned() })
}

pub struct Difference {
    pub path: String,
    pub renamed_from: Option<String>,
    /// Absent for a binary file.
    pub lines: Option<LineCounts>,
}

/// Two trees that hold only the changed files. They last until the next sweep.
pub struct Comparison<'a> {
    trees: &'a Trees,
    before: String,
    after: String,
    /// The path of each file from the project's root, by the one from the repository's top.
    paths: HashMap<String, String>,
}

impl<'a> Comparison<'a> {
    pub fn of(trees: &'a Trees, changes: &Changes) -> Result<Self> {
        Ok(Self {
            trees,
            before: write_tree(trees, changes, |change| &change.before)?,
            after: write_tree(trees, changes, |change| &change.after)?,
            paths: changes.keys().map(|path| (trees.path_from_top(path), path.clone())).collect(),
        })
    }

    fn run(&self, flags: &[&str]) -> Result<Vec<u8>> {
        // `diff-tree` heeds none of the settings that change how a diff looks, and runs no converter.
        self.trees.run(&[&["diff-tree", "-r", "--find-renames"], flags, &[&self.before, &self.after]].concat(), &[])
    }

    pub fn files(&self) -> Result<Vec<Difference>> {
        let listed = self.run(&["--numstat", "-z"])?;
        let mut records = records(&listed).map(String::from_utf8_lossy);
        let from_root = |path: &str| self.paths.get(path).cloned().unwrap_or_else(|| path.to_owned());
        let mut files = Vec::new();
        while let Some(record) = records.next() {
            let [added, removed, path] = record.splitn(3, '\t').collect::<Vec<_>>()[..] else { continue };
            let lines = match (added.parse(), removed.parse()) {
                (Ok(added), Ok(removed)) => Some(LineCounts { added, removed }),
                _ => None,
            };
            if !path.is_empty() {
                files.push(Difference { path: from_root(path), renamed_from: None, lines });
            } else if let (Some(old), Some(new)) = (records.next(), records.next()) {
                files.push(Difference { path: from_root(&new), renamed_from: Some(from_root(&old)), lines });
            }
        }
        Ok(files)
    }

    /// As `git diff` prints it.
    pub fn patch(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(&["--patch"])?).into_owned())
    }
}

fn write_tree(trees: &Trees, changes: &Changes, side: impl Fn(&FileChange) -> &Option<Version>) -> Result<String> {
    let mut entries = String::new();
    for (path, change) in changes {
        if let Some(Version { mode, blob }) = side(change) {
            entries += &format!("{} {blob}\t{}\0", mode.octal(), trees.path_from_top(path));
        }
    }
    let folder = tempfile::tempdir_in(&trees.objects).map_err(|error| Error::io("write", &trees.objects, &error))?;
    let index = folder.path().join("index");
    process::run(trees.command(&index).args(["update-index", "-z", "--index-info"]), entries.as_bytes())?;
    Ok(hash_in(&process::run(trees.command(&index).args(["write-tree", "--missing-ok"]), &[])?))
}
