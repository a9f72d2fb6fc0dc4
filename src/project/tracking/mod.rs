//! Following what changes in the working tree, and whose doing it is.
//!
//! Each look takes a snapshot and shares out what differs from the last one among the calls that were under way. There
//! is one look for each call that can write, at its end: a file's time tells whether it changed before the call began.

mod blame;
mod looking;
mod own_changes;
mod recording;
mod tidying;

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::review::work::{Round, Work};
use crate::model::task::Task;
use crate::model::time::Time;
use crate::project::tracking::looking::look;
use crate::store::Store;
use crate::store::config;
use crate::store::fs::stamp::changed_at;
use crate::store::git::trees::{Blobs, differences};
use crate::store::local::checkout;
use crate::store::local::checkout::{Checkout, OpenWriter, Writer, WriterReach};
use crate::store::local::live::Bridges;
use crate::store::local::task_records::TaskRecords;

/// Undo can reach back over this many reviews.
const MAX_ROUNDS: usize = 4;
/// How long a host may take to rewrite the files and report that.
const REWIND_TIME: Duration = Duration::from_secs(10);
const NEVER_STARTED: &str = "the agent never started the task, so these are those of the turn in which it closed it";
const BEGAN_EARLIER: &str = "work on it began before its changes were followed";

/// What a call has been seen to do.
#[derive(Default)]
pub struct Written {
    pub paths: BTreeSet<String>,
    /// The task whose hold those changes got round.
    pub held_by: Option<TaskId>,
    /// Whether any file changed while it ran, whoever did that.
    pub has_code_moved: bool,
}

impl From<OpenWriter> for Written {
    fn from(open: OpenWriter) -> Self {
        Self { paths: open.changed, held_by: open.writer.held_by, has_code_moved: open.has_code_moved }
    }
}

/// How a call stands when it is reported to have ended.
#[derive(Clone, Copy)]
pub struct Aftermath {
    pub is_still_held: bool,
    pub goes_on: bool,
}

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

    /// Gives the snapshot of the code as it is now.
    pub fn look(self) -> Result<String> {
        let mut checkout = Checkout::lock(self.store)?;
        let tree = look(&mut checkout, None)?;
        tidying::tidy(&mut checkout, self.now)?;
        Ok(tree)
    }

    /// Comes before anything is said of these tasks' checks, unless none has a result or a change here. Where it fails,
    /// no result counts as current.
    pub fn look_for<'t>(self, tasks: impl IntoIterator<Item = &'t Task>) {
        let recorded = TaskRecords::of(self.store).tasks_with_evidence();
        if tasks.into_iter().any(|task| recorded.has(task)) {
            self.look().ok();
        }
    }

    /// For an onlooker. In the middle of a pull, a look would put what it brings down to the agent.
    pub fn look_unless_busy(self) -> Result<()> {
        let live = Bridges::of(self.store).live();
        let is_at_work = |open: &OpenWriter| {
            open.writer.reach == WriterReach::Anything && live.iter().any(|run| run.name == open.writer.run)
        };
        if !Checkout::lock(self.store)?.watch.writers.iter().any(is_at_work) {
            self.look()?;
        }
        Ok(())
    }

    /// For when a session takes the task up, or gets a message. What has changed until then is not the task's.
    pub fn follow(self, task: &Task, run: &str) -> Result<()> {
        let has_earlier_edits = !TaskRecords::of(self.store).evidence(task).files.is_empty();
        let mut checkout = Checkout::lock(self.store)?;
        look(&mut checkout, Some(run))?;
        if checkout.work(&task.id).is_none() {
            let gap = if has_earlier_edits { Some(BEGAN_EARLIER.to_owned()) } else { None };
            checkout.set_work(
                &task.id,
                &Work { gap, check_commands: config::settings(self.store).check_commands, ..Work::default() },
            )?;
        }
        Ok(())
    }

    /// `mentioned` are files that the call may be about, from the project's root.
    pub fn begin_call(self, writer: Writer, mentioned: &[String]) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        // Once the call has written such a file, its time no longer tells of the edit before.
        let looked_at = checkout.watch.looked_at;
        let has_changed = |path: &String| {
            let path = self.store.root().join(path);
            path.is_file() && changed_at(&path) >= looked_at
        };
        let must_look = self.last_tree().is_none() || mentioned.iter().any(has_changed);
        let run = writer.run.clone();
        let since = checkout.disk_time()?;
        checkout.watch.writers.push(OpenWriter { is_writing: !must_look, ..OpenWriter::new(writer, since) });
        if must_look {
            // Its failure is on record, and the call's end reports it.
            look(&mut checkout, Some(&run)).ok();
            if let Some(open) = checkout.watch.writers.last_mut() {
                open.is_writing = true;
            }
        }
        checkout.save()
    }

    /// Nothing if the call's beginning is not known.
    pub fn end_call(self, session: &str, call: &str, aftermath: Aftermath) -> Result<Option<Written>> {
        let mut checkout = Checkout::lock(self.store)?;
        let is_it = |open: &OpenWriter| open.writer.session == session && open.writer.call == call;
        let Some(open) = checkout.watch.writers.iter_mut().find(|open| is_it(open)) else { return Ok(None) };
        if !aftermath.is_still_held {
            open.writer.held_by = None;
        }
        let run = open.writer.run.clone();
        let looked = look(&mut checkout, Some(&run));
        let Some(open) = checkout.watch.writers.extract_if(.., |open| is_it(open)).last() else { return Ok(None) };
        checkout.watch.writers.retain(|other| other.is_writing || other.writer.session != session);
        let writer = Writer { call: String::new(), reach: WriterReach::Unwatched, ..open.writer.clone() };
        checkout
            .watch
            .writers
            .push(OpenWriter { is_writing: aftermath.goes_on, ..OpenWriter::new(writer, open.since) });
        checkout.save()?;
        note_unseen(&checkout, &open, &looked?)?;
        Ok(Some(open.into()))
    }

    /// Ends the session's calls whose end was not reported, and stops putting changes down to commands that it left
    /// running.
    pub fn end_turn(self, session: &str, run: &str) -> Result<Vec<Written>> {
        let mut checkout = Checkout::lock(self.store)?;
        let is_its = |open: &OpenWriter| open.writer.session == session;
        if checkout.watch.writers.iter().any(is_its) {
            look(&mut checkout, Some(run)).ok();
        }
        let ended = checkout.watch.writers.extract_if(.., |open| is_its(open));
        let written = ended.map(Written::from).collect();
        checkout.forget_work(&loose_changes(session))?;
        checkout.save()?;
        tidying::tidy(&mut checkout, self.now)?;
        Ok(written)
    }

    /// Whether two snapshots differ only by files that checks make, such as a report or a cache. It is asked about a
    /// check's run, so a file that is new counts as one from now on.
    pub(super) fn differ_by_products(self, before: &str, after: &str) -> Result<bool> {
        let mut checkout = Checkout::lock(self.store)?;
        let changes = differences(&checkout::trees(self.store)?, before, after)?;
        let by_products = &mut checkout.watch.by_products;
        if !changes.iter().all(|(path, change)| change.before.is_none() || by_products.contains(path)) {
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

    /// Gives a task that was closed without having been started the changes that the session has made in this turn.
    pub fn adopt_loose_changes(self, session: &str, task: &Task) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        if checkout.work(&task.id).is_some() {
            return Ok(());
        }
        let Some(work) = checkout.work(&loose_changes(session)) else { return Ok(()) };
        checkout.set_work(&task.id, &Work { gap: Some(NEVER_STARTED.to_owned()), ..work })?;
        checkout.watch.uncounted.insert(task.id.clone());
        checkout.save()
    }

    /// From here on, the task's changes are also kept as those since this review.
    pub(super) fn begin_round(self, task: &TaskId, review: &str) -> Result<()> {
        let checkout = Checkout::lock(self.store)?;
        let Some(mut work) = checkout.work(task) else { return Ok(()) };
        work.rounds.push(Round { review: review.to_owned(), changes: Default::default() });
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

/// What stands for a task while a session has none.
pub fn loose_changes(session: &str) -> TaskId {
    TaskId::new(format!("turn-{session}"))
}

/// For changes that are the task's, and that no call has made.
fn look_as(checkout: &mut Checkout<'_>, task: &TaskId, reach: WriterReach, since: SystemTime) -> Result<()> {
    let writer = Writer { tasks: vec![task.clone()], reach, ..Writer::default() };
    checkout.watch.writers.push(OpenWriter::new(writer, since));
    let looked = look(checkout, Some(""));
    checkout.watch.writers.pop();
    checkout.save().and(looked.map(drop))
}

/// An edit tool says which file it wrote, also one that no snapshot holds.
fn note_unseen(checkout: &Checkout<'_>, open: &OpenWriter, tree: &str) -> Result<()> {
    let WriterReach::Files(named) = &open.writer.reach else { return Ok(()) };
    let was_written = |path: &&String| {
        let file = checkout.store().root().join(path);
        !open.changed.contains(*path) && file.is_file() && changed_at(&file) >= Some(open.since)
    };
    let written: Vec<&String> = named.iter().filter(was_written).collect();
    let blobs = Blobs::of(&checkout::trees(checkout.store())?).in_tree(tree, &written)?;
    for (path, blob) in written.into_iter().zip(blobs) {
        if blob.is_some() {
            continue;
        }
        for task in &open.writer.tasks {
            let mut work = checkout.work(task).unwrap_or_default();
            work.unseen.insert(path.clone());
            checkout.set_work(task, &work)?;
        }
    }
    Ok(())
}
