//! What git itself has done to the working tree between two moments, by its reflog.

use serde::{Deserialize, Serialize};

use crate::store::fs::disk;
use crate::store::git::checkout::Git;
use crate::store::git::commits::{Bookmark, Commits};

/// How the reflog begins a step that adds work done here.
const OWN_WORK: [&str; 5] = ["commit", "cherry-pick", "revert", "am", "rebase (continue)"];
/// How far back a merged commit is looked for among those that were made here.
const MAX_OWN_STEPS: usize = 500;
const END_OF_MERGE: &str = "commit (merge)";

/// Where the checkout stood at one moment.
#[derive(Debug, Serialize, Deserialize)]
pub struct Position {
    bookmark: Bookmark,
    /// What a merge that has stopped has brought into the folder, which no step tells of.
    merging: Option<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Commit,
    Reset,
    /// A pull, merge, rebase or checkout.
    Arrival,
    /// What had arrived goes again, as a rebase is given up.
    Departure,
}

/// From one commit's files to another's.
#[derive(Debug)]
pub struct Movement {
    pub cause: Cause,
    pub from: String,
    pub to: String,
}

impl Position {
    pub fn now(git: Git<'_>) -> Option<Self> {
        Some(Self { bookmark: Commits::of(git).bookmark()?, merging: stopped_merge(git) })
    }

    /// Oldest first. Steps with one cause that follow each other count as one. `is_during_work` says whether one of the
    /// task's commands ran at a time, in seconds since 1970.
    pub fn movements_until(&self, now: &Self, git: Git<'_>, is_during_work: impl Fn(u64) -> bool) -> Vec<Movement> {
        let commits = Commits::of(git);
        let count = commits.steps_since(&self.bookmark).len();
        let steps = if count == 0 { Vec::new() } else { commits.reflog(count + 1) };
        let mut movements: Vec<Movement> = Vec::new();
        let mut merging = self.merging.clone();
        for pair in steps.windows(2).rev() {
            let ([to, why, _], [from, ..]) = (&pair[0], &pair[1]);
            if why.contains("(abort)")
                && let Some(base) = git.line(&["merge-base", from, to])
            {
                movements.push(Movement { cause: Cause::Departure, from: from.clone(), to: base.clone() });
                movements.push(Movement { cause: Cause::Reset, from: base, to: to.clone() });
                continue;
            }
            let cause = if why.starts_with(END_OF_MERGE) {
                // What it brings arrived when it stopped, if that was seen.
                if merging.take().is_some() { Cause::Commit } else { Cause::Arrival }
            } else if OWN_WORK.iter().any(|verb| why.starts_with(verb))
                || (why.starts_with("merge") && is_work_from_elsewhere(git, from, to, &is_during_work))
            {
                Cause::Commit
            } else if why.starts_with("reset") {
                Cause::Reset
            } else {
                Cause::Arrival
            };
            match movements.last_mut() {
                Some(last) if last.cause == cause => last.to.clone_from(to),
                Some(_) | None => movements.push(Movement { cause, from: from.clone(), to: to.clone() }),
            }
        }
        if merging != now.merging {
            if let Some((base, theirs)) = merging {
                movements.insert(0, Movement { cause: Cause::Arrival, from: theirs, to: base });
            }
            if let Some((base, theirs)) = now.merging.clone() {
                movements.push(Movement { cause: Cause::Arrival, from: base, to: theirs });
            }
        }
        movements
    }
}

/// Whether all that a merge brings was committed during the task's commands, in another worktree.
fn is_work_from_elsewhere(git: Git<'_>, from: &str, to: &str, is_during_work: impl Fn(u64) -> bool) -> bool {
    let range = format!("{from}..{to}");
    let merged = git.log(["%H", "%ct"], &["--no-merges", &range, "--"]);
    let unpublished = git.log(["%H"], &["--no-merges", &range, "--not", "--remotes", "--"]);
    let made_here = Commits::of(git).reflog(MAX_OWN_STEPS);
    let is_made_here = |hash: &String| made_here.iter().any(|[step, why, _]| step == hash && why.starts_with("commit"));
    merged.len() == unpublished.len()
        && merged.iter().all(|[hash, seconds]| seconds.parse().is_ok_and(&is_during_work) && !is_made_here(hash))
}

/// The common ancestor, and the commit that is being merged.
fn stopped_merge(git: Git<'_>) -> Option<(String, String)> {
    disk::size(&git.repository()?.git_folder.join("MERGE_HEAD")).ok()??;
    Some((git.line(&["merge-base", "HEAD", "MERGE_HEAD"])?, git.revision("MERGE_HEAD")?))
}
