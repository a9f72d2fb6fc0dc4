//! Commits and comments that have to do with a task.

use std::process::Command;

use chrono::DateTime;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::id;
use crate::model::id::TaskId;
use crate::model::task::code;
use crate::model::task::code::{Commit, Mention};
use crate::model::text::{MAX_LINE_CHARS, one_line, truncate};
use crate::store::fs::disk;
use crate::store::git::checkout::Git;
use crate::store::git::process;
use crate::store::names::{ARCHIVED_TASKS, FOLDER, TASKS};

const MAX_LISTED: usize = 100;
/// How far back a commit is looked for that a rebase may have rewritten.
const MAX_SEARCHED: usize = 5000;
/// How much of the reflog a bookmark holds, where it has to.
const BOOKMARK_STEPS: usize = 50;
const REFLOG: &str = "logs/HEAD";
const MAKERS: [&str; 3] = ["commit", "cherry-pick", "revert"];

/// One entry of the reflog: the hash, why and when.
pub(super) type ReflogStep = [String; 3];

fn makes_a_commit(why: &str) -> bool {
    MAKERS.iter().any(|maker| why.starts_with(maker)) || (why.starts_with("merge") && why.contains("Merge made by"))
}

/// The end of the reflog at one moment.
#[derive(Debug, Serialize, Deserialize)]
pub enum Bookmark {
    /// Of its file, which spares most commands a run of git.
    Length(u64),
    /// Where git keeps it in tables.
    Steps(Vec<ReflogStep>),
}

struct Logged {
    commit: Commit,
    message: String,
}

#[derive(Clone, Copy)]
pub struct Commits<'a> {
    git: Git<'a>,
}

impl<'a> Commits<'a> {
    pub fn of(git: Git<'a>) -> Self {
        Self { git }
    }

    pub fn bookmark(self) -> Option<Bookmark> {
        let repository = self.git.repository()?;
        if repository.common.join("reftable").is_dir() {
            return Some(Bookmark::Steps(self.reflog(BOOKMARK_STEPS)));
        }
        let length = disk::size(&repository.git_folder.join(REFLOG)).ok()?;
        Some(Bookmark::Length(length.unwrap_or(0)))
    }

    /// Those made in this worktree since, oldest first. What a pull or a checkout brought is not among them.
    pub fn since(self, bookmark: &Bookmark) -> Vec<Commit> {
        let steps = self.steps_since(bookmark);
        let made = steps.iter().rev().filter(|[_, why, _]| makes_a_commit(why));
        self.by_hash(made.map(|[hash, _, _]| hash.as_str()))
    }

    /// Whether git has put other files in the working tree since, as a pull or a checkout does.
    pub fn has_brought_files_since(self, bookmark: &Bookmark) -> bool {
        self.git.repository().is_some_and(|repository| repository.has_stopped())
            || self.steps_since(bookmark).iter().any(|[_, why, _]| !why.starts_with("commit"))
    }

    /// Newest first.
    pub(super) fn steps_since(self, bookmark: &Bookmark) -> Vec<ReflogStep> {
        match bookmark {
            Bookmark::Length(length) => {
                let Some(repository) = self.git.repository() else { return Vec::new() };
                let added = disk::read_from(&repository.git_folder.join(REFLOG), *length).unwrap_or_default();
                let count = added.iter().filter(|&&byte| byte == b'\n').count();
                if count == 0 { Vec::new() } else { self.reflog(count) }
            }
            Bookmark::Steps(then) => {
                let mut steps = self.reflog(BOOKMARK_STEPS);
                if let Some(count) = (0..steps.len()).find(|&count| then.starts_with(&steps[count..])) {
                    steps.truncate(count);
                }
                steps
            }
        }
    }

    /// Its latest steps, newest first.
    pub(super) fn reflog(self, count: usize) -> Vec<ReflogStep> {
        let count = format!("--max-count={count}");
        self.git.log(["%H", "%gs", "%gD"], &["--walk-reflogs", "--date=unix", &count, "HEAD", "--"])
    }

    fn log(self, arguments: &[&str]) -> Vec<Logged> {
        let mut logged = Vec::new();
        let listed = self.git.log(["%H", "%at", "%an", "%s", "%B"], &[arguments, &["--"]].concat());
        for [hash, seconds, author, subject, message] in listed {
            let Ok(seconds) = seconds.parse() else { continue };
            let Some(at) = DateTime::from_timestamp(seconds, 0) else { continue };
            let commit = Commit { hash, at, author: one_line(&author), subject: one_line(&subject) };
            logged.push(Logged { commit, message });
        }
        logged
    }

    /// Leaves out those that this clone does not have.
    pub fn by_hash<'h>(self, hashes: impl Iterator<Item = &'h str>) -> Vec<Commit> {
        let hashes: Vec<&str> = hashes.filter(|hash| code::is_hash(hash)).collect();
        if hashes.is_empty() {
            return Vec::new();
        }
        let found = self.log(&[&["--no-walk=unsorted", "--ignore-missing"], &hashes[..]].concat());
        found.into_iter().map(|logged| logged.commit).collect()
    }

    /// The commits as the branches have them now: rewritten after a rebase, and gone after an amend or a reset.
    pub fn current_forms(self, commits: &[Commit]) -> Vec<Commit> {
        if commits.is_empty() {
            return Vec::new();
        }
        let history = self.log(&[&format!("--max-count={MAX_SEARCHED}"), "--branches", "--remotes", "HEAD"]);
        let history: Vec<Commit> = history.into_iter().map(|logged| logged.commit).collect();
        let may_be_out_of_sight = history.is_empty() || history.len() == MAX_SEARCHED;
        let mut current = Vec::new();
        for old in commits {
            let same = history.iter().find(|known| known.hash == old.hash);
            let rewritten = || history.iter().find(|known| known.at == old.at && known.subject == old.subject);
            let form = match same.or_else(rewritten) {
                Some(form) => form,
                None if may_be_out_of_sight => old,
                None => continue,
            };
            if !current.contains(form) {
                current.push(form.clone());
            }
        }
        current
    }

    /// `namesakes` have the same number. A short form means the task that the commit's author had, where that is one.
    pub fn naming(self, task: &TaskId, namesakes: &[&str]) -> Vec<Commit> {
        let Some(pattern) = pattern(task) else { return Vec::new() };
        let search = format!("--grep={pattern}([^0-9]|$)");
        let found = self.log(&[&format!("--max-count={MAX_LISTED}"), "-i", "-E", &search, "--branches", "HEAD"]);
        let has_suffix = id::without_random_suffix(task).is_some();
        let mut commits = Vec::new();
        for Logged { commit, message } in found {
            let is_named_in_full = has_suffix && message.to_lowercase().contains(&task.to_lowercase());
            let may_mean_it = || {
                !namesakes.iter().any(|namesake| self.has_folder_of(&commit.hash, namesake))
                    || self.has_folder_of(&commit.hash, task)
            };
            if code::naming(&message, task).is_some() && (is_named_in_full || may_mean_it()) {
                commits.push(commit);
            }
        }
        commits
    }

    fn has_folder_of(self, hash: &str, task: &str) -> bool {
        let live = format!("{FOLDER}/{TASKS}/{task}");
        let archived = format!("{FOLDER}/{ARCHIVED_TASKS}/{task}");
        self.git.output(&["ls-tree", "-d", hash, "--", &live, &archived]).is_some_and(|listed| !listed.is_empty())
    }

    /// Whether a commit changes anything in a folder of `.meridian/`.
    pub fn touches(self, hash: &str, folder: &str) -> bool {
        let path = format!("{FOLDER}/{folder}");
        let changed = self.git.line(&["show", "--format=", "--name-only", "--no-renames", hash, "--", &path]);
        changed.is_some_and(|names| !names.is_empty())
    }

    /// Hands the terminal to git's pager.
    pub fn page(self, hash: &str) -> Result<()> {
        let mut git = Command::new("git");
        git.args(["--paginate", "show", "--stat", "--patch", "--end-of-options", hash, "--"])
            .current_dir(self.git.root);
        // Git's own default makes `less` leave at once after a short commit.
        git.env("LESS", std::env::var_os("LESS").unwrap_or("R".into()));
        git.status().map_err(process::cannot_start)?;
        Ok(())
    }
}

/// What is found by the task's number, to be checked more closely afterwards.
fn pattern(task: &str) -> Option<String> {
    id::parts(task).map(|parts| format!("{}-0*{}", regex::escape(&parts.prefix), parts.number))
}

/// In the files that git does not ignore, committed or not.
pub fn comments_naming(git: Git<'_>, task: &TaskId) -> Vec<Mention> {
    const FLAGS: [&str; 9] =
        ["grep", "--untracked", "--no-full-name", "--no-column", "-I", "-inzE", "--no-color", "--no-heading", "-e"];
    let Some(pattern) = pattern(task) else { return Vec::new() };
    let found = git.output(&[&FLAGS[..], &[&pattern, "--", ".", &format!(":!{FOLDER}"), ":!*.md"]].concat());
    found.unwrap_or_default().lines().filter_map(|line| mention(line, task)).take(MAX_LISTED).collect()
}

fn mention(found: &str, task: &str) -> Option<Mention> {
    let (path, rest) = found.split_once('\0')?;
    let (line, text) = rest.split_once('\0')?;
    if !code::is_named_in_a_comment(text, task) {
        return None;
    }
    let text = truncate(&one_line(text), MAX_LINE_CHARS).into_owned();
    Some(Mention { path: path.to_owned(), line: line.parse().ok()?, text })
}
