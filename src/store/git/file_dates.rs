//! When the files below a folder, and their lines, were last changed, and which of them git keeps to itself.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use chrono::DateTime;

use crate::model::time::Time;
use crate::store::git::checkout::Git;

/// What the commits say of one file.
#[derive(Clone, Copy)]
pub struct FileHistory {
    pub last_commit: Time,
    /// Whether its lines may be of different ages.
    pub has_versions: bool,
    /// Whether it has changed since.
    pub is_modified: bool,
}

fn time_of(seconds: &str) -> Option<Time> {
    DateTime::from_timestamp(seconds.trim().parse().ok()?, 0)
}

fn paths(folder: &Path, arguments: &[&str], scope: &str) -> HashSet<PathBuf> {
    let arguments = [&["--literal-pathspecs"], arguments, &["-z", "--", scope]].concat();
    let listed = Git::at(folder).output(&arguments).unwrap_or_default();
    listed.split_terminator('\0').map(|file| folder.join(file)).collect()
}

pub fn tracked_in(folder: &Path) -> HashSet<PathBuf> {
    paths(folder, &["ls-files"], ".")
}

/// A folder that is ignored as a whole stands for its files.
pub fn ignored_in(folder: &Path) -> HashSet<PathBuf> {
    paths(folder, &["ls-files", "--others", "--ignored", "--exclude-standard", "--directory"], ".")
}

/// Of the committed files at or below `scope`, which is named from `folder`.
pub fn histories(folder: &Path, scope: &str) -> HashMap<PathBuf, FileHistory> {
    // No path starts with a slash, so that marks a commit.
    let log = ["--literal-pathspecs", "log", "--format=/%ct", "--name-only", "--no-renames", "--relative", "-z", "--"];
    let listed = Git::at(folder).output(&[&log[..], &[scope]].concat()).unwrap_or_default();
    let modified = paths(folder, &["diff", "HEAD", "--name-only", "--no-renames", "--relative"], scope);
    let mut histories: HashMap<PathBuf, FileHistory> = HashMap::new();
    let mut commit = None;
    for field in listed.split_terminator('\0').map(|field| field.trim_start_matches('\n')) {
        if let Some(seconds) = field.strip_prefix('/') {
            commit = time_of(seconds);
        } else if let Some(last_commit) = commit {
            let file = folder.join(field);
            let is_modified = modified.contains(&file);
            let first = FileHistory { last_commit, has_versions: is_modified, is_modified };
            histories.entry(file).and_modify(|later| later.has_versions = true).or_insert(first);
        }
    }
    histories
}

/// Each line's last change. A blank line has none, since it comes and goes with its neighbours.
pub fn line_dates(folder: &Path, file: &Path) -> Vec<Option<Time>> {
    let blame = ["blame", "--line-porcelain", "--no-textconv", "-w", "-M", "--", &file.to_string_lossy()];
    let mut dates = Vec::new();
    let mut date = None;
    for line in Git::at(folder).output(&blame).unwrap_or_default().lines() {
        if let Some(seconds) = line.strip_prefix("committer-time ") {
            date = time_of(seconds);
        } else if line.starts_with('\t') {
            dates.push(if line.trim().is_empty() { None } else { date });
        }
    }
    dates
}
