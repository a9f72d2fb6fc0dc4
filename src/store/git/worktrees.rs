//! The repository's folders, and the same project in its other worktrees. Read from git's files, to spare a process.

use std::path::{Path, PathBuf};

use crate::store::fs::disk;
use crate::store::git::{command, run};
use crate::store::{BACKLOG, FOLDER, Store};

pub struct Repository {
    pub top: PathBuf,
    /// This worktree's git folder, and the one that all of them share.
    pub own: PathBuf,
    pub common: PathBuf,
}

impl Repository {
    pub fn around(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().find(|folder| folder.join(".git").exists())?.to_owned();
        let own = pointer(&top.join(".git")).unwrap_or_else(|| top.join(".git"));
        Some(Self { common: pointer(&own.join("commondir")).unwrap_or_else(|| own.clone()), own, top })
    }

    /// Nothing for a bare repository. A submodule keeps its git folder elsewhere, and a setting there names its top.
    fn main_top(&self) -> Option<PathBuf> {
        if self.own == self.common {
            return Some(self.top.clone());
        }
        if self.common.ends_with(".git") {
            return self.common.parent().map(Path::to_owned);
        }
        let mut git = command(&self.top);
        git.args(["config", "--file"]).arg(self.common.join("config")).args(["--get", "core.worktree"]);
        let setting = String::from_utf8(run(&mut git, &[]).ok()?).ok()?;
        self.common.join(setting.trim_end_matches('\n')).canonicalize().ok()
    }

    /// The place of `folder` in the worktree that starts at `top`.
    fn counterpart(&self, folder: &Path, top: &Path) -> PathBuf {
        top.iter().chain(folder.strip_prefix(&self.top).unwrap_or(Path::new(""))).collect()
    }

    /// The place of `folder` in each of the other worktrees, the main one first.
    fn counterparts(&self, folder: &Path) -> Vec<PathBuf> {
        let mut tops = Vec::from_iter(self.main_top());
        for (name, _) in disk::list(&self.common.join("worktrees")) {
            let git_file = pointer(&self.common.join("worktrees").join(name).join("gitdir"));
            tops.extend(git_file.as_deref().and_then(Path::parent).map(Path::to_owned));
        }
        tops.iter().filter(|top| **top != self.top).map(|top| self.counterpart(folder, top)).collect()
    }
}

impl Store {
    /// This project's root in each of the repository's other worktrees, whether or not it is set up there.
    pub fn other_checkouts(&self) -> Vec<PathBuf> {
        Repository::around(&self.root).map(|repository| repository.counterparts(&self.root)).unwrap_or_default()
    }

    pub fn other_worktrees(&self) -> Vec<Self> {
        self.other_checkouts().iter().map(|root| Self::at(root)).filter(Self::is_project).collect()
    }

    /// Where git ignores `.meridian/`, no checkout brings it, so a linked worktree uses the main one's.
    pub fn shared_with(root: &Path) -> Option<Self> {
        let repository = Repository::around(root).filter(|own| own.own != own.common)?;
        let main = Self::at(&repository.counterpart(root, &repository.main_top()?));
        main.is_project().then(|| main.git(&["check-ignore", "--quiet", FOLDER]))??;
        Some(Self { root: root.to_owned(), ..main })
    }

    /// A folder of a monorepo, from this one, that git knows to hold a project.
    pub fn project_below(&self) -> Option<String> {
        let backlog = format!("/{FOLDER}/{BACKLOG}");
        Some(
            self.git(&["ls-files", "-z", "--", &format!("*{backlog}")])?
                .split('\0')
                .next()?
                .strip_suffix(&backlog)?
                .to_owned(),
        )
    }

    /// Nothing on a detached head.
    pub fn branch(&self) -> Option<String> {
        let head = disk::read(&Repository::around(&self.root)?.own.join("HEAD")).ok()??;
        let name = String::from_utf8_lossy(&head).trim().strip_prefix("ref: refs/heads/")?.to_owned();
        // A repository that keeps its references in tables has only a stand-in there.
        if name == ".invalid" {
            self.git(&["symbolic-ref", "--short", "HEAD"]).map(|name| name.trim().to_owned())
        } else {
            Some(name)
        }
    }
}

/// The path that one of git's one-line files names.
fn pointer(file: &Path) -> Option<PathBuf> {
    let text = String::from_utf8(disk::read(file).ok()??).ok()?;
    file.parent()?.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
}
