//! Noticing the commits that an agent's command makes. Its output is not trusted for that; git's reflog is.

use super::{Turn, call::Call};
use crate::{error::Result, model::secrets, store::git::commits::Bookmark};

/// Any other word after `git` may be an alias.
fn may_commit(command: &str) -> bool {
    const HARMLESS: [&str; 9] = ["status", "diff", "log", "show", "add", "branch", "grep", "blame", "ls-files"];
    let words: Vec<&str> = command.split(|mark: char| mark.is_whitespace() || ";&|()".contains(mark)).collect();
    command.contains("commit") || words.windows(2).any(|pair| pair[0].ends_with("git") && !HARMLESS.contains(&pair[1]))
}

impl Turn<'_> {
    /// Only for a command that may commit, so that a person's own commit during a long test run is not the agent's.
    pub(super) fn bookmark_before(&self, call: &Call) -> Option<Bookmark> {
        call.command().filter(|command| may_commit(command)).map(|_| self.store().bookmark())
    }

    pub(super) fn record_commits(&mut self, bookmark: &Bookmark) -> Result<()> {
        let mut commits = self.store().commits_since(bookmark);
        let last = (!commits.is_empty()).then(|| self.root().task.clone()).flatten();
        let Some(task) = self.active_task().or_else(|| self.task(&last?)) else { return Ok(()) };
        // Agents often close the task first. The commit that carries that change is still the task's.
        let closes_it =
            |hash: &str| task.folder.as_ref().is_some_and(|folder| self.store().commit_touches(hash, folder));
        commits.retain(|commit| !task.is_closed() || closes_it(&commit.hash));
        commits.iter_mut().for_each(|commit| commit.subject = secrets::mask(&commit.subject));
        self.store().update_trace(&task.id, |trace| trace.commits.extend(commits.iter().cloned()))
    }
}
