//! Commits and comments that have to do with a task.

use std::process::Command;

use chrono::DateTime;

use crate::error::{Error, Result};
use crate::model::id;
use crate::model::task::code;
use crate::model::task::code::{Commit, Mention};
use crate::model::text::{MAX_LINE_CHARS, one_line, truncate};
use crate::store::fs::disk;
use crate::store::git::worktrees::Repository;
use crate::store::{ARCHIVED_TASKS, FOLDER, Store, TASKS};

const MAX_LISTED: usize = 100;
/// How far back a commit is looked for that a rebase may have rewritten.
const MAX_SEARCHED: usize = 5000;
const MAX_STEPS: &str = "--max-count=50";
const REFLOG: &str = "logs/HEAD";
const MAKERS: [&str; 3] = ["commit", "cherry-pick", "revert"];

/// The end of the reflog at one moment.
pub enum Bookmark {
    /// Of its file, which spares most commands a run of git.
    Length(u64),
    /// Where git keeps it in tables.
    Steps(Vec<[String; 3]>),
}

/// What is found by the task's number, to be checked more closely afterwards.
fn pattern(task: &str) -> Option<String> {
    id::parts(task).map(|parts| format!("{}-0*{}", regex::escape(&parts.prefix), parts.number))
}

impl Store {
    /// Each with its whole message.
    fn commits(&self, arguments: &[&str]) -> Vec<(Commit, String)> {
        let commit = |[hash, at, author, subject, message]: [String; 5]| {
            let at = DateTime::from_timestamp(at.parse().ok()?, 0)?;
            Some((Commit { hash, at, author: one_line(&author), subject: one_line(&subject) }, message))
        };
        self.log(["%H", "%at", "%an", "%s", "%B"], &[arguments, &["--"]].concat())
            .into_iter()
            .filter_map(commit)
            .collect()
    }

    pub fn is_in_git(&self) -> bool {
        self.git(&["rev-parse", "--git-dir"]).is_some()
    }

    fn steps(&self) -> Vec<[String; 3]> {
        self.log(["%H", "%gs", "%gD"], &["--walk-reflogs", "--date=unix", MAX_STEPS, "HEAD", "--"])
    }

    pub fn bookmark(&self) -> Option<Bookmark> {
        let repository = Repository::around(&self.root)?;
        Some(match repository.common.join("reftable").is_dir() {
            true => Bookmark::Steps(self.steps()),
            false => Bookmark::Length(disk::size(&repository.own.join(REFLOG)).ok()?.unwrap_or(0)),
        })
    }

    /// Those made in this worktree since, oldest first. What a pull or a checkout brought is not among them.
    pub fn commits_since(&self, bookmark: &Bookmark) -> Vec<Commit> {
        let new: Vec<_> = match bookmark {
            Bookmark::Length(length) => {
                let added =
                    Repository::around(&self.root).and_then(|own| disk::read_from(&own.own.join(REFLOG), *length).ok());
                let count = added.unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count();
                (count > 0).then(|| self.steps()).into_iter().flatten().take(count).collect()
            }
            Bookmark::Steps(then) => {
                let now = self.steps();
                now[..(0..now.len()).take_while(|&count| !then.starts_with(&now[count..])).count()].to_vec()
            }
        };
        let is_made = |why: &str| {
            MAKERS.iter().any(|maker| why.starts_with(maker))
                || (why.starts_with("merge") && why.contains("Merge made by"))
        };
        self.commits_by_hash(
            &new.iter().rev().filter(|[_, why, _]| is_made(why)).map(|[hash, ..]| hash.as_str()).collect::<Vec<_>>(),
        )
    }

    /// Leaves out those that this clone does not have.
    pub fn commits_by_hash(&self, hashes: &[&str]) -> Vec<Commit> {
        let hashes: Vec<&str> = hashes.iter().copied().filter(|hash| code::is_hash(hash)).collect();
        let found = (!hashes.is_empty())
            .then(|| self.commits(&[&["--no-walk=unsorted", "--ignore-missing"], &hashes[..]].concat()));
        found.into_iter().flatten().map(|(commit, _)| commit).collect()
    }

    /// The commits as the branches have them now: rewritten after a rebase, and gone after an amend or a reset.
    pub fn current_forms(&self, commits: &[Commit]) -> Vec<Commit> {
        let limit = format!("--max-count={MAX_SEARCHED}");
        let history =
            if commits.is_empty() { Vec::new() } else { self.commits(&[&limit, "--branches", "--remotes", "HEAD"]) };
        let mut current: Vec<Commit> = Vec::new();
        for old in commits {
            let mut known = history.iter().map(|(commit, _)| commit);
            let form = known
                .clone()
                .find(|own| own.hash == old.hash)
                .or_else(|| known.find(|own| (own.at, &own.subject) == (old.at, &old.subject)));
            let is_out_of_sight = history.is_empty() || history.len() == MAX_SEARCHED;
            current.extend(form.or(is_out_of_sight.then_some(old)).filter(|form| !current.contains(form)).cloned());
        }
        current
    }

    /// `namesakes` have the same number. A short form means the task that the commit's author had, where that is one.
    pub fn commits_naming(&self, task: &str, namesakes: &[&str]) -> Vec<Commit> {
        let Some(search) = pattern(task).map(|pattern| format!("--grep={pattern}([^0-9]|$)")) else {
            return Vec::new();
        };
        let found = self.commits(&[&format!("--max-count={MAX_LISTED}"), "-i", "-E", &search, "--branches", "HEAD"]);
        let has_suffix = id::without_random_suffix(task).is_some();
        let mut commits = Vec::new();
        for (commit, message) in found {
            let is_named_in_full = has_suffix && message.to_lowercase().contains(&task.to_lowercase());
            let may_mean_it =
                || !self.commit_has_any(&commit.hash, namesakes) || self.commit_has_any(&commit.hash, &[task]);
            if code::naming(&message, task).is_some() && (is_named_in_full || may_mean_it()) {
                commits.push(commit);
            }
        }
        commits
    }

    /// Whether the commit has the folder of one of these tasks.
    fn commit_has_any(&self, hash: &str, tasks: &[&str]) -> bool {
        tasks.iter().any(|task| {
            let [live, archived] = [TASKS, ARCHIVED_TASKS].map(|folder| format!("{FOLDER}/{folder}/{task}"));
            self.git(&["ls-tree", "-d", hash, "--", &live, &archived]).is_some_and(|listed| !listed.is_empty())
        })
    }

    /// Whether a commit changes anything in a folder of `.meridian/`.
    pub fn commit_touches(&self, hash: &str, folder: &str) -> bool {
        let changed =
            self.git(&["show", "--format=", "--name-only", "--no-renames", hash, "--", &format!("{FOLDER}/{folder}")]);
        changed.is_some_and(|names| !names.trim().is_empty())
    }

    /// In the files that git does not ignore, committed or not.
    pub fn comments_naming(&self, task: &str) -> Vec<Mention> {
        const FLAGS: [&str; 9] =
            ["grep", "--untracked", "--no-full-name", "--no-column", "-I", "-inzE", "--no-color", "--no-heading", "-e"];
        let search = |pattern: String| {
            self.git(&[&FLAGS[..], &[&pattern, "--", ".", &format!(":!{FOLDER}"), ":!*.md"]].concat())
        };
        let mention = |found: &str| {
            let [path, line, text] = found.splitn(3, '\0').collect::<Vec<_>>().try_into().ok()?;
            let shown = truncate(&one_line(text), MAX_LINE_CHARS).into_owned();
            code::is_named_in_a_comment(text, task).then_some(Mention {
                path: path.to_owned(),
                line: line.parse().ok()?,
                text: shown,
            })
        };
        pattern(task).and_then(search).unwrap_or_default().lines().filter_map(mention).take(MAX_LISTED).collect()
    }

    /// Hands the terminal to git's pager.
    pub fn page_commit(&self, hash: &str) -> Result<()> {
        let mut git = Command::new("git");
        git.args(["--paginate", "show", "--stat", "--patch", "--end-of-options", hash, "--"]).current_dir(&self.root);
        // Git's own default makes `less` leave at once after a short commit.
        git.env("LESS", std::env::var_os("LESS").unwrap_or("R".into()));
        git.status().map(drop).map_err(|error| Error::new(format!("cannot start git: {error}")).hint("install it"))
    }
}
