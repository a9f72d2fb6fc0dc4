//! The commits that a stopped rebase or cherry-pick has yet to apply.
//!
//! They know a task by the id that it had, and git would apply them without complaint to whichever task has that id
//! now. So git's list of them is pointed at copies that use the new id. The commits themselves stay, for an abort.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};
use crate::model::text::decode;
use crate::store::fs::disk;
use crate::store::git::checkout::Git;
use crate::store::git::objects;
use crate::store::git::objects::{Contents, Tree};
use crate::store::git::process::{command_that_may_fetch, run};
use crate::store::git::repository::Repository;
use crate::store::names::FOLDER;

const TODO_LISTS: [&str; 2] = ["rebase-merge/git-rebase-todo", "sequencer/todo"];

/// How the files of a commit are to change.
pub trait Rewrite {
    /// Whether to rewrite the file even in a commit that does not change it.
    fn always_takes(&self, file: &str) -> bool;
    fn rewritten(&self, files: &Contents) -> Contents;
}

struct Copier<'a> {
    git: Git<'a>,
    rewrite: &'a dyn Rewrite,
    /// An index of its own, in git's folder.
    index: &'a Path,
    /// The way from the repository's top to the project.
    prefix: String,
}

/// Gives how many commits it replaced.
pub fn rewrite_pending_picks(git: Git<'_>, rewrite: &dyn Rewrite) -> Result<usize> {
    let Some(Repository { git_folder, .. }) = git.repository() else { return Ok(0) };
    if disk::read(&git_folder.join("rebase-apply/next"))? != disk::read(&git_folder.join("rebase-apply/last"))? {
        return Err(Error::new("this rebase has patches left that would go to the other task with that id")
            .hint("run `git rebase --abort`, and rebase again with `--merge`"));
    }
    let index = git_folder.join("meridian-index");
    let prefix = git.output(&["rev-parse", "--show-prefix"]).unwrap_or_default().trim_end_matches('\n').to_owned();
    let copier = Copier { git, rewrite, index: &index, prefix };
    let mut count = 0;
    for name in TODO_LISTS {
        let replaced = copier.replace_in(&git_folder.join(name));
        disk::remove(&index)?;
        count += replaced?;
    }
    Ok(count)
}

impl Copier<'_> {
    fn replace_in(&self, todo_list: &Path) -> Result<usize> {
        static PICK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^\s*(?:pick|reword|edit|squash|fixup|[presf])(?: -[cC])? +([0-9a-f]{4,})\b")
                .expect("it is valid")
        });
        let old = decode(&disk::read(todo_list)?.unwrap_or_default());
        let mut new = String::new();
        let mut copied_to = 0;
        let mut count = 0;
        for hash in PICK.captures_iter(&old).filter_map(|pick| pick.get(1)) {
            if let Some(copy) = self.copy_of(hash.as_str())? {
                new.push_str(&old[copied_to..hash.start()]);
                new.push_str(&copy);
                copied_to = hash.end();
                count += 1;
            }
        }
        if count > 0 {
            new.push_str(&old[copied_to..]);
            disk::replace(todo_list, new.as_bytes())?;
        }
        Ok(count)
    }

    /// A commit that makes the same change to the rewritten files. Nothing if it changes none of the project's.
    fn copy_of(&self, commit: &str) -> Result<Option<String>> {
        let Some(parent) = self.git.revision(&format!("{commit}^")) else { return Ok(None) };
        let before = objects::tree(self.git, &parent)?;
        let after = objects::tree(self.git, commit)?;
        if before == after {
            return Ok(None);
        }
        let mut files = BTreeSet::new();
        for file in before.keys().chain(after.keys()) {
            if before.get(file) != after.get(file) || self.rewrite.always_takes(file) {
                files.insert(file.clone());
            }
        }
        let parents_copy = self.write_commit(&parent, &self.write_tree(&parent, before, &files)?, None)?;
        self.write_commit(commit, &self.write_tree(commit, after, &files)?, Some(&parents_copy)).map(Some)
    }

    fn write_tree(&self, commit: &str, mut tree: Tree, files: &BTreeSet<String>) -> Result<String> {
        tree.retain(|file, _| files.contains(file));
        let old = objects::contents(self.git, &tree)?;
        let new = self.rewrite.rewritten(&old);
        let mut changes = String::new();
        for (file, hash) in tree.iter().filter(|(file, _)| !new.contains_key(*file)) {
            // Mode 0 takes a file out.
            changes.push_str(&format!("0 {hash}\t{}{FOLDER}/{file}\0", self.prefix));
        }
        for (file, content) in new.iter().filter(|(file, content)| old.get(*file) != Some(content)) {
            let hash = self.run_with_index(&["hash-object", "-w", "--stdin"], content)?;
            changes.push_str(&format!("100644 {hash}\t{}{FOLDER}/{file}\0", self.prefix));
        }
        self.run_with_index(&["read-tree", commit], &[])?;
        self.run_with_index(&["update-index", "-z", "--index-info"], changes.as_bytes())?;
        self.run_with_index(&["write-tree"], &[])
    }

    /// With the author, the dates and the message of `original`.
    fn write_commit(&self, original: &str, tree: &str, parent: Option<&str>) -> Result<String> {
        let old = run(command_that_may_fetch(self.git.root).args(["cat-file", "commit", original]), &[])?;
        let mut new = format!("tree {tree}\n").into_bytes();
        if let Some(parent) = parent {
            new.extend(format!("parent {parent}\n").bytes());
        }
        let lines = old.split_inclusive(|&byte| byte == b'\n');
        new.extend(lines.skip_while(|line| line.starts_with(b"tree ") || line.starts_with(b"parent ")).flatten());
        self.run_with_index(&["hash-object", "-t", "commit", "-w", "--stdin"], &new)
    }

    fn run_with_index(&self, arguments: &[&str], input: &[u8]) -> Result<String> {
        let mut git = command_that_may_fetch(self.git.root);
        let output = run(git.env("GIT_INDEX_FILE", self.index).args(arguments), input)?;
        Ok(decode(&output).trim().to_owned())
    }
}
