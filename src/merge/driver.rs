//! `meridian-tui merge-driver`: git hands it three versions of one file, and nothing of the commits that they are from.

use std::path::Path;

use crate::error::Result;
use crate::merge::alone::{Context, Merged, merge_alone};
use crate::merge::three::{Numbering, Three};
use crate::model::text::decode;
use crate::store::fs::disk;
use crate::store::git::checkout::Git;
use crate::store::git::objects;
use crate::store::git::objects::object_name;
use crate::store::names::FOLDER;

/// Leaves the outcome in ours.
pub fn merge_for_git(name: &str, paths: Three<&Path>) -> Result<Merged> {
    let contents = paths.map(|path| disk::read_from(path, 0)).transpose()?;
    // Git runs the driver at the repository's top, and names the file from there.
    let file = std::path::absolute(name)?;
    let root = file.ancestors().find(|folder| folder.ends_with(FOLDER)).and_then(Path::parent);
    let git = Git::at(root.unwrap_or(Path::new(".")));
    let context = Context {
        numbering: Numbering::of(git),
        file_beside: &|file, content, other| file_beside(git, file, content, other),
    };
    let merged = merge_alone(name, contents.as_ref().map(Vec::as_slice), &context);
    disk::replace_quickly(&std::path::absolute(paths.ours)?, &merged.content)?;
    Ok(merged)
}

/// `other` as the commit has it whose `file` is exactly `content`. Nothing if no such commit is at hand.
fn file_beside(git: Git<'_>, file: &str, content: &[u8], other: &str) -> Option<Vec<u8>> {
    for commit in commits_in_play(git) {
        let names = [object_name(&commit, file), object_name(&commit, other)];
        let [candidate, beside] = objects::digests(git, &names, |content| content)?.try_into().ok()?;
        // An emptied list is like every other, and like a missing one.
        if candidate == content && !beside.is_empty() {
            return Some(beside);
        }
    }
    None
}

/// The likeliest first.
fn commits_in_play(git: Git<'_>) -> Vec<String> {
    let mut commits = vec!["HEAD".to_owned()];
    // `git merge` names each commit that it merges in a variable of this form.
    for (name, _) in std::env::vars_os() {
        if let Some(commit) = name.to_string_lossy().strip_prefix("GITHEAD_") {
            commits.push(commit.to_owned());
        }
    }
    if let Some(commit) = commit_being_rebased(git) {
        commits.push(commit);
    }
    let tips = git.output(&["for-each-ref", "--format=%(objectname)", "refs/stash", "refs/heads"]);
    commits.extend(tips.unwrap_or_default().lines().map(str::to_owned));
    commits
}

/// A rebase lists a step as done just before it takes it.
fn commit_being_rebased(git: Git<'_>) -> Option<String> {
    let done = disk::read(&git.repository()?.git_folder.join("rebase-merge/done")).ok()??;
    Some(decode(&done).lines().last()?.split(' ').nth(1)?.to_owned())
}
