//! The beginning and the end of a call that can write.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::time::Time;
use crate::project::tracking::blame::in_seconds;
use crate::project::tracking::looking::look;
use crate::project::tracking::loose::loose_changes;
use crate::project::tracking::{ignored, tidying};
use crate::store::Store;
use crate::store::fs::stamp::changed_at;
use crate::store::git::trees::Blobs;
use crate::store::local::checkout;
use crate::store::local::checkout::{Checkout, OpenWriter, PastCommand, RecentCommand, Writer, WriterReach};

const MAX_PAST_COMMANDS: usize = 300;
const LEFT_RUNNING: &str = "the agent started a command in the background, which was not followed beyond its turn";

/// What a call has been seen to do.
#[derive(Default)]
pub struct Written {
    pub paths: BTreeSet<String>,
    /// The task whose hold those changes got round.
    pub held_by: Option<TaskId>,
    /// Whether its changes count for no task at all.
    pub is_for_no_task: bool,
    /// Whether any file changed while it ran, whoever did that.
    pub has_code_moved: bool,
}

impl From<OpenWriter> for Written {
    fn from(open: OpenWriter) -> Self {
        Self {
            is_for_no_task: open.writer.tasks.is_empty(),
            paths: open.changed,
            held_by: open.writer.held_by,
            has_code_moved: open.has_code_moved,
        }
    }
}

/// How a call stands when it is reported to have ended.
#[derive(Clone, Copy)]
pub struct Aftermath {
    pub is_still_held: bool,
    pub goes_on: bool,
    /// As when a person refuses it at a prompt, and edits meanwhile.
    pub may_not_have_run: bool,
    /// Then an ignored file that it wrote, such as a test's database, is of no interest.
    pub only_checks: bool,
}

#[derive(Clone, Copy)]
pub struct Calls<'a> {
    pub(super) store: &'a Store,
    pub(super) now: Time,
}

impl Calls<'_> {
    /// `mentioned` are files that the call may be about, from the project's root.
    pub fn begin(self, writer: Writer, mentioned: &[String]) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        // Once the call has written such a file, its time no longer tells of the edit before.
        let looked_at = checkout.watch.looked_at;
        let has_changed = |path: &String| {
            let path = self.store.root().join(path);
            path.is_file() && changed_at(&path) >= looked_at
        };
        let must_look = checkout::last_tree(self.store).is_none() || mentioned.iter().any(has_changed);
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
    pub fn end(self, session: &str, call: &str, aftermath: Aftermath) -> Result<Option<Written>> {
        let mut checkout = Checkout::lock(self.store)?;
        let is_it = |open: &OpenWriter| open.writer.session == session && open.writer.call == call;
        let Some(open) = checkout.watch.writers.iter_mut().find(|open| is_it(open)) else { return Ok(None) };
        if !aftermath.is_still_held {
            open.writer.held_by = None;
        }
        if aftermath.may_not_have_run {
            open.writer.reach = WriterReach::Unwatched;
        }
        let run = open.writer.run.clone();
        let looked = look(&mut checkout, Some(&run));
        let Some(open) = checkout.watch.writers.extract_if(.., |open| is_it(open)).last() else { return Ok(None) };
        if open.writer.reach == WriterReach::Anything {
            let ended = checkout.disk_time()?;
            if !aftermath.only_checks {
                let tasks = open.writer.tasks.iter().chain(&open.writer.held_by).cloned().collect();
                checkout.watch.recent_commands.push(RecentCommand { tasks, times: open.since..=ended });
            }
            let seconds = in_seconds(open.since)..=in_seconds(ended);
            let commands = &mut checkout.watch.commands;
            commands.push(PastCommand { tasks: open.writer.tasks.clone(), seconds });
            commands.drain(..commands.len().saturating_sub(MAX_PAST_COMMANDS));
        }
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
    /// running. What those change later cannot be told from a person's edits, which the task's record then says.
    pub fn end_turn(self, session: &str, run: &str) -> Result<Vec<Written>> {
        let mut checkout = Checkout::lock(self.store)?;
        let is_its = |open: &OpenWriter| open.writer.session == session;
        if checkout.watch.writers.iter().any(is_its) {
            look(&mut checkout, Some(run)).ok();
        }
        let ended: Vec<OpenWriter> = checkout.watch.writers.extract_if(.., |open| is_its(open)).collect();
        for open in ended.iter().filter(|open| open.is_left_running()) {
            for task in open.writer.tasks.iter().chain(&open.writer.held_by) {
                if let Some(mut work) = checkout.work(task) {
                    work.gap.get_or_insert_with(|| LEFT_RUNNING.to_owned());
                    checkout.set_work(task, &work)?;
                    checkout.watch.uncounted.insert(task.clone());
                }
            }
        }
        // Where git fails, the look has put that on record.
        ignored::note_written(&mut checkout).ok();
        let written = ended.into_iter().map(Written::from).collect();
        checkout.forget_work(&loose_changes(session))?;
        checkout.save()?;
        tidying::tidy(&mut checkout, self.now)?;
        Ok(written)
    }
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
            work.untracked.insert(path.clone());
            checkout.set_work(task, &work)?;
        }
    }
    Ok(())
}
