//! A repository's folders and worktrees. They are read from git's files, to spare a process.

use std::path::{Path, PathBuf};

use crate::store::fs::disk;
use crate::store::git::process;

/// The path that one of git's one-line files names.
fn pointer(file: &Path) -> Option<PathBuf> {
    let text = String::from_utf8(disk::read(file).ok()??).ok()?;
    file.parent()?.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
}

pub struct Repository {
    pub top: PathBuf,
    /// This worktree's git folder, and the one that all of them share.
    pub git_folder: PathBuf,
    pub common: PathBuf,
}

impl Repository {
    /// Codex's sandbox puts an empty, read-only `.git` into the folder that it works in.
    pub fn begins_at(folder: &Path) -> bool {
        let git = folder.join(".git");
        git.metadata().is_ok_and(|it| !it.is_dir() || !it.permissions().readonly() || git.join("HEAD").exists())
    }

    pub fn around(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().find(|folder| Self::begins_at(folder))?.to_owned();
        let git_folder = pointer(&top.join(".git")).unwrap_or_else(|| top.join(".git"));
        let common = pointer(&git_folder.join("commondir")).unwrap_or_else(|| git_folder.clone());
        Some(Self { top, git_folder, common })
    }

    /// Otherwise `.git` is only a stray folder.
    pub fn has_head(&self) -> bool {
        self.git_folder.join("HEAD").exists()
    }

    /// Whether a merge, rebase or cherry-pick waits to be finished in this worktree.
    pub fn has_stopped(&self) -> bool {
        let marks = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply"];
        marks.iter().any(|mark| self.git_folder.join(mark).exists())
    }

    /// Nothing if this is the main worktree itself.
    pub fn place_in_main_worktree(&self, folder: &Path) -> Option<PathBuf> {
        if self.git_folder == self.common {
            return None;
        }
        Some(self.place_in(&self.main_top()?, folder))
    }

    /// The place of `folder` in each of the other worktrees, the main one first.
    pub(super) fn places_in_other_worktrees(&self, folder: &Path) -> Vec<PathBuf> {
        let mut tops = Vec::from_iter(self.main_top());
        let worktrees = self.common.join("worktrees");
        for worktree in disk::entries(&worktrees) {
            if let Some(git_file) = pointer(&worktrees.join(worktree.name).join("gitdir"))
                && let Some(top) = git_file.parent()
            {
                tops.push(top.to_owned());
            }
        }
        tops.iter().filter(|top| **top != self.top).map(|top| self.place_in(top, folder)).collect()
    }

    /// Nothing for a bare repository. A submodule keeps its git folder elsewhere, and a setting there names its top.
    fn main_top(&self) -> Option<PathBuf> {
        if self.git_folder == self.common {
            return Some(self.top.clone());
        }
        if self.common.ends_with(".git") {
            return self.common.parent().map(Path::to_owned);
        }
        let mut git = process::command(&self.top);
        git.args(["config", "--file"]).arg(self.common.join("config")).args(["--get", "core.worktree"]);
        let setting = String::from_utf8(process::run(&mut git, &[]).ok()?).ok()?;
        self.common.join(setting.trim_end_matches('\n')).canonicalize().ok()
    }

    /// The place of `folder` in the worktree that starts at `top`.
    fn place_in(&self, top: &Path, folder: &Path) -> PathBuf {
        top.iter().chain(folder.strip_prefix(&self.top).unwrap_or(Path::new(""))).collect()
    }
}
