//! What a session changes in one turn while it is on no open task, and a task that it then turns to.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::review::changes::Doubt;
use crate::model::review::work::Work;
use crate::project::tracking::recording;
use crate::store::Store;
use crate::store::git::trees::Blobs;
use crate::store::local::checkout;
use crate::store::local::checkout::Checkout;

const NEVER_STARTED: &str = "the agent never started the task, so only the turn in which it closed it counts";

/// They are kept as a task's are, under this id.
pub(super) fn loose_changes(session: &str) -> TaskId {
    TaskId::new(format!("turn-{session}"))
}

#[derive(Clone, Copy)]
pub struct LooseChanges<'a> {
    pub(super) store: &'a Store,
    pub(super) session: &'a str,
}

impl LooseChanges<'_> {
    /// Calls that were sent together with the one that starts the task, and are still under way, are the task's.
    pub fn turn_open_calls_to(self, task: &TaskId) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        for open in &mut checkout.watch.writers {
            if open.writer.is_loose && open.writer.root_session == self.session {
                open.writer.is_loose = false;
                open.writer.tasks = vec![task.clone()];
            }
        }
        checkout.save()
    }

    /// Gives the task those that `is_its` picks. `closed` is a task that may have been given them too.
    pub fn give_to(self, task: &TaskId, closed: Option<&TaskId>, is_its: impl Fn(&String) -> bool) -> Result<()> {
        let mut checkout = Checkout::lock(self.store)?;
        let Some(mut loose) = checkout.work(&loose_changes(self.session)) else { return Ok(()) };
        let trees = checkout::trees(self.store)?;
        let mut work = work_of(&checkout, task);
        let closed = closed.filter(|closed| *closed != task);
        let mut closed_work = closed.and_then(|closed| checkout.work(closed));
        for (path, mut change) in loose.changes.extract_if(.., |path, _| is_its(path)) {
            if let Some(shared) = closed_work.as_mut().and_then(|work| work.changes.get_mut(&path)) {
                shared.doubt = Some(Doubt::OtherTask);
                change.doubt = shared.doubt;
            }
            recording::add_to_work(Blobs::of(&trees), &mut work, &path, &change);
            work.tree.clone_from(&loose.tree);
            work.worktree.clone_from(&loose.worktree);
            work.has_command_changes |= loose.has_command_changes;
        }
        if let (Some(closed), Some(closed_work)) = (closed, &closed_work) {
            checkout.set_work(closed, closed_work)?;
        }
        checkout.set_work(task, &work)?;
        checkout.forget_work(&loose_changes(self.session))?;
        checkout.watch.uncounted.insert(task.clone());
        checkout.save()
    }

    /// For changes that may belong to the task, and do not count for it.
    pub fn mention_to(self, task: &TaskId, paths: &BTreeSet<String>) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let checkout = Checkout::lock(self.store)?;
        let mut work = work_of(&checkout, task);
        work.left_out.extend(paths.iter().cloned());
        checkout.set_work(task, &work)
    }
}

fn work_of(checkout: &Checkout<'_>, task: &TaskId) -> Work {
    checkout.work(task).unwrap_or_else(|| Work { gap: Some(NEVER_STARTED.to_owned()), ..Work::default() })
}
