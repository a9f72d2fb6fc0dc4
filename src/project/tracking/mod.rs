//! Following what changes in the working tree, and whose doing it is.
//!
//! Each look takes a snapshot and shares out what differs from the last one among the calls that were under way. There
//! is one look for each call that can write, at its end: a file's time tells whether it changed before the call began.

mod blame;
mod calls;
mod ignored;
mod looking;
mod loose;
mod outside_git;
mod own_changes;
mod recording;
mod spares;
mod tidying;

use std::time::{Duration, SystemTime};

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::review::changes::{Changes, FileChange};
use crate::model::review::work::{Round, Work};
use crate::model::task::Task;
use crate::model::task::results::is_usual_by_product;
use crate::model::time::Time;
pub use crate::project::tracking::calls::{Aftermath, Calls, Written};
use crate::project::tracking::looking::look;
use crate::project::tracking::loose::LooseChanges;
pub(super) use crate::project::tracking::tidying::blobs_of;
use crate::store::Store;
use crate::store::config;
use crate::store::git::trees::differences;
use crate::store::local::checkout;
use crate::store::local::checkout::{Checkout, OpenWriter, Writer, WriterReach};
use crate::store::local::live::Bridges;
use crate::store::local::task_records::TaskRecords;

/// Undo can reach back over this many reviews.
const MAX_ROUNDS: usize = 4;
/// How long a host may take to rewrite the files and report that.
const REWIND_TIME: Duration = Duration::from_secs(10);
const STATE_REMOVED: &str = "the latest snapshots were removed with .meridian/.state/, as by `git clean`";
const BEGAN_EARLIER: &str = "work on it began before its changes were followed";

/// Outside git, and where git fails, each method gives an error that says why.
#[derive(Clone, Copy)]
pub struct Tracking<'a> {
    store: &'a Store,
    now: Time,
}

impl<'a> Tracking<'a> {
    pub(super) fn of(store: &'a Store, now: Time) -> Self {
        Self { store, now }
    }

    /// As of the last look.
    pub fn last_tree(self) -> Option<String> {
        checkout::last_tree(self.store)
    }

    /// What a check's result has to speak for, as of the last look.
    pub fn last_code(self) -> Option<String> {
        checkout::last_code(self.store)
    }

    /// What stands in for a look where the project is in no repository. Nothing where it is in one.
    pub fn list_outside_git(self) -> Option<String> {
        if self.store.git().repository().is_some() {
            return None;
        }
        outside_git::look(self.store).ok()
    }

    /// Gives the snapshot of the code as it is now.
    pub fn look(self) -> Result<String> {
        self.list_outside_git();
        let mut checkout = Checkout::lock(self.store)?;
        let tree = look(&mut checkout, None)?;
        tidying::tidy(&mut checkout, self.now)?;
        Ok(tree)
    }

    /// Comes before anything is said of these tasks' checks, unless none has a result or a change here. Where it fails,
    /// no result counts as current.
    pub fn look_for<'t>(self, tasks: impl IntoIterator<Item = &'t Task>) {
        let tasks: Vec<&Task> = tasks.into_iter().collect();
        self.bring_back(tasks.iter().copied());
        let recorded = TaskRecords::of(self.store).tasks_with_evidence();
        if tasks.iter().any(|task| recorded.has(task)) {
            self.look().ok();
        }
    }

    /// Restores the changes of those tasks whose record went with `.state/` or with a worktree.
    pub fn bring_back<'t>(self, tasks: impl IntoIterator<Item = &'t Task>) {
        // Without them, the changes are said not to be known.
        spares::bring_back(self.store, tasks).ok();
    }

    /// For an onlooker. In the middle of a pull, a look would put what it brings down to the agent.
    pub fn look_unless_busy(self) -> Result<()> {
        if self.list_outside_git().is_some() {
            return Ok(());
        }
        let live = Bridges::of(self.store).live();
        let is_at_work = |open: &OpenWriter| {
            open.writer.reach == WriterReach::Anything && live.iter().any(|run| run.name == open.writer.run)
        };
        if !Checkout::lock(self.store)?.watch.writers.iter().any(is_at_work) {
            self.look()?;
        }
        Ok(())
    }

    pub fn calls(self) -> Calls<'a> {
        Calls { store: self.store, now: self.now }
    }

    pub fn loose_changes(self, session: &'a str) -> LooseChanges<'a> {
        LooseChanges { store: self.store, session }
    }

    /// For when a session takes the task up. What has changed until then is not the task's.
    pub fn take_up(self, task: &Task, run: &str) -> Result<()> {
        let has_earlier_edits = !TaskRecords::of(self.store).evidence(task).files.is_empty();
        self.follow(task, run, if has_earlier_edits { Some(BEGAN_EARLIER) } else { None })
    }

    /// For a new turn of a session that is on the task. What has changed while it was idle is not the task's.
    pub fn go_on_with(self, task: &Task, run: &str) -> Result<()> {
        self.follow(task, run, Some(BEGAN_EARLIER))
    }

    /// For a task whose session finds that `.state/` has been removed.
    pub fn start_again(self, task: &Task, run: &str, is_in_turn: bool) -> Result<()> {
        self.follow(task, run, Some(STATE_REMOVED))?;
        // The spare copy is from the end of the last turn.
        if is_in_turn { self.note_gap(&task.id, STATE_REMOVED) } else { Ok(()) }
    }

    /// For tasks that have new results of checks.
    pub(super) fn renew_spares(self, tasks: &[Task]) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        checkout.watch.uncounted.extend(tasks.iter().map(|task| task.id.clone()));
        tidying::tidy(&mut checkout, self.now)
    }

    /// For work that no snapshot here shows.
    pub fn note_gap(self, task: &TaskId, why: &str) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        let work = Work { gap: Some(why.to_owned()), ..checkout.work(task).unwrap_or_default() };
        checkout.set_work(task, &work)?;
        checkout.watch.uncounted.insert(task.clone());
        checkout.save()
    }

    /// `gap` is what may be missing, if nothing is on record yet.
    fn follow(self, task: &Task, run: &str, gap: Option<&str>) -> Result<()> {
        self.bring_back([task]);
        let mut checkout = Checkout::lock(self.store)?;
        let looked = look(&mut checkout, Some(run));
        if checkout.work(&task.id).is_none() {
            let gap = looked.err().map(|error| error.to_string()).or(gap.map(str::to_owned));
            let check_commands = config::settings(self.store).check_commands;
            checkout.set_work(&task.id, &Work { gap, check_commands, ..Work::default() })?;
        }
        Ok(())
    }

    /// Whether two snapshots differ only by files that checks make, such as a report or a cache. It is asked about a
    /// check's run, so such a file that is new counts as one from now on.
    pub(super) fn differ_by_products(self, before: &str, after: &str) -> Result<bool> {
        let mut checkout = Checkout::lock(self.store)?;
        let changes = differences(&checkout::trees(self.store)?, before, after)?;
        let by_products = &mut checkout.watch.by_products;
        let is_by_product = |(path, change): (&String, &FileChange)| {
            by_products.contains(path) || (change.before.is_none() && is_usual_by_product(path))
        };
        if !changes.iter().all(is_by_product) {
            return Ok(false);
        }
        by_products.extend(changes.into_keys());
        checkout.save()?;
        Ok(true)
    }

    /// For a host that has just put the files of an earlier turn back, or those of a later one.
    pub fn notice_rewind(self, task: &TaskId) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        let since = checkout.disk_time()? - REWIND_TIME;
        look_as(&mut checkout, task, WriterReach::Anything, since)?;
        tidying::tidy(&mut checkout, self.now)
    }

    /// From here on, the task's changes are also kept as those since this review.
    pub(super) fn begin_round(self, task: &TaskId, review: &str) -> Result<()> {
        let checkout = Checkout::lock(self.store)?;
        let Some(mut work) = checkout.work(task) else { return Ok(()) };
        work.rounds.push(Round { review: review.to_owned(), changes: Changes::new(), tally: None });
        work.rounds.drain(..work.rounds.len().saturating_sub(MAX_ROUNDS));
        checkout.set_work(task, &work)
    }

    /// Counts what `write` does to these files among the task's changes.
    pub(super) fn write_for(self, task: &TaskId, paths: Vec<String>, write: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        look(&mut checkout, None)?;
        let since = checkout.disk_time()?;
        write()?;
        // The files are written, so a failure from here on must not read as a refusal.
        look_as(&mut checkout, task, WriterReach::Files(paths), since).ok();
        tidying::tidy(&mut checkout, self.now).ok();
        Ok(())
    }
}

/// For changes that are the task's, and that no call has made.
fn look_as(checkout: &mut Checkout<'_>, task: &TaskId, reach: WriterReach, since: SystemTime) -> Result<()> {
    let writer = Writer { tasks: vec![task.clone()], reach, ..Writer::default() };
    checkout.watch.writers.push(OpenWriter::new(writer, since));
    let looked = look(checkout, Some(""));
    checkout.watch.writers.pop();
    checkout.save().and(looked.map(drop))
}
