//! Noticing the commits that an agent's command makes. Its output is not trusted for that; git's reflog is.

use crate::agent::session::lineage::Lineage;
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::secrets;
use crate::model::task::checks::Check;
use crate::project::Bookmark;

const LOOKING: [&str; 8] = ["status", "diff", "log", "show", "branch", "grep", "blame", "ls-files"];

/// Any script or alias may. Checks and looking around do not, and those are when a person commits meanwhile.
pub fn may_commit(command: &str) -> bool {
    !command.split(['&', '|', ';', '\n']).all(is_harmless)
}

/// The reflog does not show all that do, such as `git stash pop`.
pub fn may_bring_files(command: &str) -> bool {
    let words: Vec<&str> = command.split(|mark: char| mark.is_whitespace() || "&|;()".contains(mark)).collect();
    let leaves_files = |verb: &str| LOOKING.contains(&verb) || ["add", "commit", "push"].contains(&verb);
    words.windows(2).any(|pair| pair[0] == "git" && !leaves_files(pair[1]))
}

fn is_harmless(step: &str) -> bool {
    let words: Vec<&str> = step.split_whitespace().collect();
    match words[..] {
        // `1` is what splitting leaves of `2>&1`.
        [] | ["cd" | "sleep" | "head" | "tail" | "grep" | "ls" | "cat" | "pwd" | "1", ..] => true,
        ["git", verb, ..] => LOOKING.contains(&verb),
        _ => !Check::in_command(step).is_empty(),
    }
}

/// Adds the commits since the bookmark to the evidence of the session's task.
pub fn record(view: &ProjectView, lineage: &Lineage, bookmark: &Bookmark) -> Result<()> {
    let project = &view.project;
    let mut commits = project.commits().since(bookmark);
    let mut task = lineage.active_task(view);
    if task.is_none()
        && !commits.is_empty()
        && let Some(last) = &lineage.root().task
    {
        task = view.task(last);
    }
    let Some(task) = task else { return Ok(()) };
    // Agents often close the task first. The commit that carries that change is still the task's.
    if task.is_closed() {
        let folder = task.folder.as_deref();
        commits.retain(|commit| folder.is_some_and(|folder| project.commits().touches(&commit.hash, folder)));
    }
    for commit in &mut commits {
        commit.subject = secrets::mask(&commit.subject);
    }
    project.task_records().update_evidence(&task, |evidence| evidence.commits.extend_from_slice(&commits))
}
