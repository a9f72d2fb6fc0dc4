//! Telling git to merge Meridian's files with `meridian-tui merge-driver`.
//!
//! The attributes are committed. The driver's command is in git's own configuration, which a clone does not copy.

use std::path::Path;

use crate::model::fault::{Fault, FaultKind};
use crate::model::text::decode;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::git::checkout::Git;
use crate::store::names::{ATTRIBUTES, LISTS};

const HEADING: &str = "# Merged by entry and field. In a new clone, run `meridian-tui init` to register the driver.";
const TASK_FILES: [&str; 5] = [
    "tasks/**/*.yaml",
    "tasks/**/*-context.md",
    "tasks/**/*-approvals.jsonl",
    "tasks/**/*-reviews.jsonl",
    "tasks/**/*-plan.md",
];
const ATTRIBUTE: &str = "merge=meridian";
const SETTING: &str = "merge.meridian.driver";

/// Git leaves our side without markers if the driver cannot start, so a missing or older binary gives way to git's merge.
fn command(program: &Path) -> Option<String> {
    let program = shlex::try_quote(&program.to_str()?.replace('%', "%%")).ok()?.into_owned();
    Some(format!(
        "for m in {program} meridian-tui; do \"$m\" merge-driver --help >/dev/null 2>&1 && exec \"$m\" merge-driver %O %A %B %P; done; \
         exec git merge-file -L ours -L base -L theirs %A %O %B"
    ))
}

/// The attributes with a line for each file that has none. A person's own choice for a file stays.
pub(in crate::store) fn completed_attributes(old: &[u8]) -> Option<Vec<u8>> {
    let text = decode(old);
    let newline = disk::newline(old);
    let mut lines = String::new();
    for pattern in LISTS.into_iter().chain(TASK_FILES) {
        let is_set = text.lines().any(|line| line.split_whitespace().next() == Some(pattern) && line.contains("merge"));
        if !is_set {
            lines.push_str(&format!("{pattern} {ATTRIBUTE}{newline}"));
        }
    }
    if lines.is_empty() {
        return None;
    }
    let opening = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    let heading = if text.contains(HEADING) { String::new() } else { format!("{HEADING}{newline}") };
    Some([old, format!("{opening}{heading}{lines}").as_bytes()].concat())
}

fn registered(git: Git<'_>) -> Option<String> {
    git.line(&["config", "--get", SETTING])
}

/// Says whether git has the driver now.
pub(in crate::store) fn register(git: Git<'_>, program: &Path) -> bool {
    let Some(command) = command(program) else { return false };
    if git.repository().is_none() {
        return false;
    }
    registered(git).as_ref() == Some(&command) || git.output(&["config", "--local", SETTING, &command]).is_some()
}

/// Says whether git had the driver, and has it no longer. Git then merges those files by their lines.
pub(in crate::store) fn unregister(git: Git<'_>) -> bool {
    git.repository().is_some() && git.output(&["config", "--local", "--unset-all", SETTING]).is_some()
}

/// That git lacks the driver, or fails altogether. A warning, since the files are sound and a CI job has to be able to
/// check them.
pub fn fault(store: &Store) -> Option<Fault> {
    let git = store.git();
    git.repository()?;
    if let Some(failure) = git.failure() {
        let hint = concat!(
            "`git status` says more. Until it works, no commits are listed, no moved files are found, ",
            "and `meridian-tui init` cannot register the merge driver"
        );
        return Some(Fault::new(FaultKind::Lint, ATTRIBUTES, None, failure.cause).hint(hint));
    }
    let is_wanted = decode(&store.read(ATTRIBUTES).ok()??).contains(ATTRIBUTE);
    if !is_wanted || registered(git).is_some() || !git.works_here() {
        return None;
    }
    let message = "this clone has not registered Meridian's git merge driver";
    Some(Fault::new(FaultKind::Lint, ATTRIBUTES, None, message).hint("`meridian-tui init` registers it"))
}

/// Whether it is the one that [`fault`] gives, or stands in its way.
pub fn is_about_git(fault: &Fault) -> bool {
    fault.file.ends_with(ATTRIBUTES)
}
