//! Noticing the commits that an agent's command makes. Its output is not trusted for that; git's reflog is.

use crate::agent::Turn;
use crate::agent::call::Call;
use crate::error::Result;
use crate::model::secrets;
use crate::model::task::checks::Check;
use crate::store::git::commits::Bookmark;

/// Any script or alias may. Checks and looking around do not, and those are when a person commits meanwhile.
fn may_commit(command: &str) -> bool {
    const LOOKING: [&str; 8] = ["status", "diff", "log", "show", "branch", "grep", "blame", "ls-files"];
    let is_harmless = |step: &str| match step.split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["cd" | "sleep" | "head" | "tail" | "grep" | "1", ..] => true,
        ["git", verb, ..] => LOOKING.contains(&verb),
        _ => !Check::in_command(step).is_empty(),
    };
    !command.split(['&', '|', ';', '\n']).all(is_harmless)
}

impl Turn<'_> {
    pub(super) fn bookmark_before(&self, call: &Call) -> Option<Bookmark> {
        call.command().filter(|command| may_commit(command)).and_then(|_| self.store().bookmark())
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
        self.store().update_evidence_log(&task, |evidence_log| evidence_log.commits.extend(commits.iter().cloned()))
    }
}
