//! A feature's changes: its own and its subtasks', from whichever of the repository's worktrees each was built in.

use crate::error::Result;
use crate::model::review::changes::Changes;
use crate::model::review::log::{Event, ReviewLog};
use crate::model::review::work::{Round, Work};
use crate::model::task::backlog::Backlog;
use crate::model::task::evidence::EvidenceLog;
use crate::model::task::{Status, Task};
use crate::model::text::some_of;
use crate::project::review::joining::join_all;
use crate::project::tracking::blobs_of;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::review_log;
use crate::store::git::trees::{Blobs, Trees, pack, unpack};
use crate::store::local::checkout;
use crate::store::local::checkout::Checkout;
use crate::store::local::task_records::TaskRecords;
use crate::store::{Store, discovery};

/// What one worktree has seen of one task.
struct Part<'a> {
    task: &'a Task,
    /// Absent for this worktree.
    elsewhere: Option<Store>,
    work: Work,
}

pub struct Parts<'a> {
    store: &'a Store,
    feature: &'a Task,
    parts: Vec<Part<'a>>,
    /// The subtasks that have checks or edits on record here.
    with_evidence: Vec<&'a Task>,
    /// Why changes may be missing.
    gaps: Vec<String>,
    notes: Vec<String>,
}

impl<'a> Parts<'a> {
    /// Nothing for a task without subtasks. It runs no git.
    pub fn of(store: &'a Store, backlog: &'a Backlog, feature: &'a Task) -> Option<Self> {
        let position = backlog.find(&feature.id).ok()?;
        let subtasks = backlog.tree.descendants(position);
        if subtasks.is_empty() {
            return None;
        }
        let mut others = discovery::other_worktrees(store);
        others.retain(|other| !other.shares_files_with(store));
        let recorded_here = TaskRecords::of(store).tasks_with_evidence();
        let recorded_there: Vec<_> = others.iter().map(|other| TaskRecords::of(other).tasks_with_evidence()).collect();

        let mut found =
            Self { store, feature, parts: Vec::new(), with_evidence: Vec::new(), gaps: Vec::new(), notes: Vec::new() };
        let mut unseen = Vec::new();
        for member in subtasks.into_iter().chain([position]) {
            let task = &backlog.tasks[member];
            let mut attempts = Vec::new();
            if recorded_here.has(task) {
                attempts.extend(TaskRecords::of(store).work(task).map(|work| Part { task, elsewhere: None, work }));
                if member != position {
                    found.with_evidence.push(task);
                }
            }
            for (other, recorded) in others.iter().zip(&recorded_there) {
                if recorded.has(task)
                    && let Some(work) = TaskRecords::of(other).work(task).filter(|work| !work.changes.is_empty())
                {
                    attempts.push(Part { task, elsewhere: Some(other.clone()), work });
                }
            }
            let is_started = matches!(task.status, Status::InProgress | Status::Blocked | Status::Done);
            if attempts.is_empty() && is_started && backlog.tree.children(member).is_empty() {
                unseen.push(task.id.to_string());
            }
            found.add_attempts(attempts);
        }
        if !unseen.is_empty() {
            found.gaps.push(format!(
                "no worktree on this machine has a record of {}, whose commits `meridian-tui task show` lists",
                some_of(&unseen)
            ));
        }
        Some(found)
    }

    /// Of a task that was given up in one worktree and finished in another, only the finished work counts.
    fn add_attempts(&mut self, mut attempts: Vec<Part<'a>>) {
        if attempts.len() > 1 && attempts.iter().any(|part| self.was_handed_over(part)) {
            let given_up: Vec<Part<'_>> = attempts.extract_if(.., |part| !self.was_handed_over(part)).collect();
            for part in given_up.iter().filter(|part| !part.work.changes.is_empty()) {
                self.notes.push(format!(
                    "Left out: an unfinished attempt at {} in {}, which changed {}.",
                    part.task.id,
                    self.store_of(part).root().display(),
                    some_of(part.work.changes.keys())
                ));
            }
        }
        self.parts.append(&mut attempts);
    }

    fn store_of<'b>(&'b self, part: &'b Part<'_>) -> &'b Store {
        part.elsewhere.as_ref().unwrap_or(self.store)
    }

    fn log_of(&self, part: &Part<'_>) -> ReviewLog {
        Folder::of(part.task).map(|folder| review_log::read(self.store_of(part), &folder)).unwrap_or_default()
    }

    fn was_handed_over(&self, part: &Part<'_>) -> bool {
        let log = self.log_of(part);
        part.work.tree.is_some()
            && log.0.iter().any(|record| record.event == Event::Closed && record.signature.tree == part.work.tree)
    }

    pub fn subtasks_at_work(&self) -> impl Iterator<Item = &Task> {
        self.parts.iter().map(|part| part.task).filter(|task| task.id != self.feature.id)
    }

    /// A check speaks for the code that it ran on, whichever task and worktree it was run for.
    pub fn add_evidence_to(&self, log: &mut EvidenceLog) {
        for subtask in &self.with_evidence {
            let EvidenceLog { files, results, commits: _ } = TaskRecords::of(self.store).evidence(subtask);
            log.files.extend(files);
            log.results.include(results);
        }
        for part in &self.parts {
            if let Some(other) = &part.elsewhere {
                log.results.include(TaskRecords::of(other).evidence(part.task).results);
            }
        }
    }

    /// Which files were changed, without what they became. Nothing where no worktree has a record.
    pub fn outline(&self) -> Option<Work> {
        let mut work = self.without_changes()?;
        for part in &self.parts {
            work.changes.extend(part.work.changes.clone());
        }
        Some(work)
    }

    fn without_changes(&self) -> Option<Work> {
        let first = self.parts.first()?;
        let mut all = Work { check_commands: first.work.check_commands.clone(), ..Work::default() };
        let mut gaps = self.gaps.clone();
        all.assembly.clone_from(&self.notes);
        for Part { task, elsewhere, work } in &self.parts {
            all.has_command_changes |= work.has_command_changes;
            all.changed_by_others.extend(work.changed_by_others.iter().cloned());
            all.left_out.extend(work.left_out.iter().cloned());
            all.unseen.extend(work.unseen.iter().cloned());
            all.untracked.extend(work.untracked.iter().cloned());
            gaps.extend(work.gap.as_ref().map(|gap| format!("for {}, {gap}", task.id)));
            if let Some(other) = elsewhere {
                all.assembly.push(format!("The changes of {} are from {}.", task.id, other.root().display()));
            } else if task.id == self.feature.id {
                all.past_hold.clone_from(&work.past_hold);
            }
        }
        if !gaps.is_empty() {
            all.gap = Some(gaps.join("; "));
        }
        Some(all)
    }

    /// All of them as one set of changes, whose versions this worktree's snapshots then hold.
    pub fn join(mut self) -> Result<Option<Work>> {
        if self.parts.is_empty() {
            return Ok(None);
        }
        let _checkout = Checkout::lock(self.store)?;
        let trees = checkout::trees(self.store)?;
        let mut parts = std::mem::take(&mut self.parts);
        parts.sort_by_cached_key(|part| {
            let closed = self.log_of(part).0.into_iter().find(|record| record.event == Event::Closed);
            (closed.is_none(), closed.map(|record| record.signature.timestamp))
        });
        for mut part in parts {
            if let Some(other) = &part.elsewhere
                && fetch_versions(other, &trees, &part.work).is_err()
            {
                let place = other.root().display();
                self.gaps.push(format!("those of {} cannot be read from {place}, where it was built", part.task.id));
                part = Part { work: Work::default(), elsewhere: None, ..part };
            }
            self.parts.push(part);
        }
        let Some(mut work) = self.without_changes() else { return Ok(None) };
        work.tree = checkout::last_tree(self.store);
        let blobs = Blobs::of(&trees);
        let sets: Vec<&Changes> = self.parts.iter().map(|part| &part.work.changes).collect();
        let joined = join_all(blobs, &sets, work.tree.as_deref());
        work.changes = joined.changes;
        for path in joined.clashes {
            let authors = self.parts.iter().filter(|part| part.work.changes.contains_key(&path));
            let ids: Vec<String> = authors.map(|part| part.task.id.to_string()).collect();
            work.assembly.push(format!(
                "{} changed {path} in ways that overlap, so some of that may not show. Read the diff of each.",
                some_of(&ids)
            ));
        }
        if let Some(review) = review_log::read(self.store, &Folder::of(self.feature)?).last_sending_back() {
            let sets: Vec<&Changes> = self.parts.iter().map(|part| changes_since(&part.work, &review.id)).collect();
            let changes = join_all(blobs, &sets, work.tree.as_deref()).changes;
            work.rounds.push(Round { review: review.id.clone(), changes, tally: None });
        }
        Ok(Some(work))
    }
}

/// Work that knows nothing of the review began after it, or elsewhere, so all of it may be new.
fn changes_since<'a>(work: &'a Work, review: &str) -> &'a Changes {
    work.rounds.iter().find(|round| round.review == review).map_or(&work.changes, |round| &round.changes)
}

fn fetch_versions(other: &Store, trees: &Trees, work: &Work) -> Result<()> {
    let needed = Vec::from_iter(blobs_of(work));
    let sizes = Blobs::of(trees).sizes(&needed)?;
    let lacking: Vec<String> =
        needed.into_iter().zip(sizes).filter(|(_, size)| size.is_none()).map(|(blob, _)| blob).collect();
    if lacking.is_empty() { Ok(()) } else { unpack(trees, &pack(&checkout::trees(other)?, lacking)?) }
}
