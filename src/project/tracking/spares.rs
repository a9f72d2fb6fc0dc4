//! Making the spare copy of a task's changes, and bringing it back once the record in `.state/` is gone.

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::review::log::Event;
use crate::model::review::work::Work;
use crate::model::task::Task;
use crate::project::tracking::tidying::blobs_of;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::review_log;
use crate::store::git::trees::{Trees, pack, unpack};
use crate::store::local::checkout;
use crate::store::local::checkout::Checkout;
use crate::store::local::task_records::TaskRecords;
use crate::store::names::FOLDER;
use crate::store::spare_work::{Spare, SpareWork};
use crate::store::{Store, config};

pub fn keep(store: &Store, trees: &Trees, task: &TaskId, work: &Work) -> Result<()> {
    let titles = TaskRecords::of(store).titles(task);
    // What a session changes while it is on no task has no title, and lasts only for its turn.
    if titles.is_empty() {
        return Ok(());
    }
    let Some(spares) = SpareWork::open(store) else { return Ok(()) };
    // A purge does not reach the copy, and an agent's command may hold a secret.
    let results = TaskRecords::of(store).results(task).naming_only(&config::settings(store).check_commands);
    let versions = pack(trees, blobs_of(work))?;
    spares.keep(task, &Spare { root: store.root().to_owned(), titles, work: work.clone(), results }, &versions)
}

/// For those of the tasks that have no record here.
pub fn bring_back<'t>(store: &Store, tasks: impl IntoIterator<Item = &'t Task>) -> Result<()> {
    let Some(spares) = SpareWork::open(store) else { return Ok(()) };
    for task in tasks {
        if !spares.has_any_of(&task.id) || TaskRecords::of(store).work(task).is_some() {
            continue;
        }
        let Some(spare) = spares.of_task(&task.id).into_iter().find(|spare| is_for(store, task, spare)) else {
            continue;
        };
        let mut checkout = Checkout::lock(store)?;
        if checkout.work(&task.id).is_some() {
            continue;
        }
        unpack(&checkout::trees(store)?, &spares.pack(&task.id, &spare)?)?;
        TaskRecords::of(store).bring_back(task, spare.results)?;
        // The code is here now, whichever worktree wrote it.
        checkout.set_work(&task.id, &Work { worktree: None, ..spare.work })?;
        checkout.watch.uncounted.insert(task.id.clone());
        checkout.save()?;
    }
    Ok(())
}

/// A worktree that is still there answers for its own. Of one that is gone, only work that was handed over counts.
fn is_for(store: &Store, task: &Task, spare: &Spare) -> bool {
    let was_handed_over = || {
        let log = Folder::existing(task).map(|folder| review_log::read(store, &folder)).unwrap_or_default();
        let closing = log.0.into_iter().rfind(|record| record.event == Event::Closed);
        spare.work.tree.is_some() && closing.is_some_and(|closing| closing.signature.tree == spare.work.tree)
    };
    if spare.root == store.root() {
        return spare.titles.contains(&task.title) || was_handed_over();
    }
    !spare.root.join(FOLDER).exists() && was_handed_over()
}
