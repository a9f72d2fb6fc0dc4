//! Plain questions to git about the checkout that a project lies in.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::store::fs::disk;
use crate::store::git::process;
use crate::store::git::repository::Repository;

#[derive(Clone, Copy)]
pub struct Git<'a> {
    /// The project's, which is where git runs.
    pub(super) root: &'a Path,
}

impl<'a> Git<'a> {
    pub fn at(root: &'a Path) -> Self {
        Self { root }
    }

    pub fn repository(self) -> Option<Repository> {
        Repository::around(self.root)
    }

    /// What git prints, if it succeeds.
    pub fn output(self, arguments: &[&str]) -> Option<String> {
        let output = process::command(self.root).args(arguments).output().ok()?;
        if !output.status.success() {
            return None;
        }
        Some(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// As [`Self::output`], for an answer of one line.
    pub fn line(self, arguments: &[&str]) -> Option<String> {
        Some(self.output(arguments)?.trim().to_owned())
    }

    /// The hash that a name stands for.
    pub fn revision(self, name: &str) -> Option<String> {
        self.line(&["rev-parse", "--quiet", "--verify", name])
    }

    /// The fields of each commit that `git log` lists, by their placeholders.
    pub(super) fn log<const N: usize>(self, placeholders: [&str; N], arguments: &[&str]) -> Vec<[String; N]> {
        let format = format!("--format={}", placeholders.join("%x1f"));
        let listed = self.output(&[&["log", "-z", &format], arguments].concat()).unwrap_or_default();
        let mut commits = Vec::new();
        for record in listed.split_terminator('\0') {
            let fields: Vec<String> = record.splitn(N, '\x1f').map(str::to_owned).collect();
            if let Ok(fields) = fields.try_into() {
                commits.push(fields);
            }
        }
        commits
    }

    /// Whether git is installed, and finds a repository here.
    pub fn works_here(self) -> bool {
        self.output(&["rev-parse", "--git-dir"]).is_some()
    }

    /// Why git, although it is installed, cannot read the repository that the project lies in.
    pub(super) fn failure(self) -> Option<Error> {
        if !self.repository()?.has_head() {
            return None;
        }
        // It reads the last commit, and passes where there is none yet.
        let probe = ["rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"];
        let failure = process::run(process::command(self.root).args(probe), &[]).err()?;
        self.output(&["--version"])?;
        Some(failure)
    }

    /// Nothing on a detached head.
    pub fn branch(self) -> Option<String> {
        let head = disk::read(&self.repository()?.git_folder.join("HEAD")).ok()??;
        let name = String::from_utf8_lossy(&head).trim().strip_prefix("ref: refs/heads/")?.to_owned();
        // A repository that keeps its references in tables has only a stand-in there.
        if name == ".invalid" { self.line(&["symbolic-ref", "--short", "HEAD"]) } else { Some(name) }
    }

    /// Whether other clones may be giving out ids too. Where git cannot say, they may.
    pub fn has_remote(self) -> bool {
        self.repository().is_some_and(|repository| repository.has_head())
            && self.output(&["remote"]).is_none_or(|names| !names.is_empty())
    }

    /// A repository on its own gives out each number once, on whatever branch.
    pub fn meets_other_clones(self) -> bool {
        let has_fetched = self.repository().is_some_and(|repository| {
            repository.git_folder.join("FETCH_HEAD").exists() || repository.common.join("FETCH_HEAD").exists()
        });
        has_fetched || self.has_remote()
    }

    /// This project's root in each of the repository's other worktrees, whether or not it is set up there.
    pub fn other_checkouts(self) -> Vec<PathBuf> {
        match self.repository() {
            Some(repository) => repository.places_in_other_worktrees(self.root),
            None => Vec::new(),
        }
    }
}
