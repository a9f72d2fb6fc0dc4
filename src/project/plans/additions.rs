//! Tasks that an agent puts under a plan which is approved already.
//!
//! The approval does not cover them, so each gets a short plan of its own, which waits for a person like any other.
//! The feature's next approval covers them, and takes those plans away again.

use crate::error::Result;
use crate::model::fields;
use crate::model::id::TaskId;
use crate::model::plan::is_blank;
use crate::model::task::backlog::Backlog;
use crate::model::task::{Task, is_placeholder};
use crate::model::text::{decode, truncate};
use crate::project::files::Files;
use crate::project::opening::Project;
use crate::project::plans::reading::{governing_plan, own_plan};
use crate::project::plans::submitting::submit_as;
use crate::project::tasks::briefs::brief_fields;
use crate::store::backlog::folders::Folder;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::Change;

const OBJECTIVE_COLUMNS: usize = 2_000;

/// For tasks that have just been added or moved, each before its own subtasks. Gives a warning for each that now waits.
pub fn put_to_a_person(tx: &mut Transaction<'_>, before: Option<&Backlog>, ids: &[TaskId]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    if tx.actor.agent.is_none() {
        return Ok(warnings);
    }
    let backlog = &tx.tasks().backlog;
    for id in ids {
        let position = backlog.find_unique(id)?;
        let task = &backlog.tasks[position];
        let governing = governing_plan(tx.store, backlog, task);
        let feature = &governing.owner;
        if feature.id == *id || !governing.plan.state().is_frozen() || governing.was_approved_with(id) {
            continue;
        }
        let was_under_it = before.is_some_and(|before| {
            before.find(id).is_ok_and(|old| governing_plan(tx.store, before, &before.tasks[old]).owner.id == feature.id)
        });
        let lineage = backlog.tree.lineage(position).map(|above| &backlog.tasks[above]);
        if was_under_it || lineage.take_while(|above| above.id != feature.id).any(|above| is_submitted_in(tx, above)) {
            continue;
        }
        submit_short_plan(tx, task, feature)?;
        warnings.push(format!("{id} was not approved with the plan of {}, so it waits for the user", feature.id));
    }
    Ok(warnings)
}

/// For an approval of the feature: its additions follow its plan from now on. Gives their ids.
pub(super) fn take_in(tx: &mut Transaction<'_>, backlog: &Backlog, feature: usize) -> Result<Vec<TaskId>> {
    let mut ids = Vec::new();
    let mut to_visit = backlog.tree.children(feature).to_vec();
    while let Some(position) = to_visit.pop() {
        let task = &backlog.tasks[position];
        let plan = own_plan(tx.store, task);
        if plan.is_addition()
            && !task.is_closed()
            && let Some(record) = plan.standing().next()
        {
            let folder = Folder::of(task)?;
            let follows = plan.standing().nth(1).map(|earlier| earlier.id.clone());
            tx.apply(Change::Undecide { file: folder.decisions(), record: record.clone(), follows })?;
            tx.write(&folder.plan(), Some(Vec::new()))?;
            ids.push(task.id.clone());
        } else if plan.state().was_put_to_a_person() {
            continue;
        }
        to_visit.extend(backlog.tree.children(position));
    }
    Ok(ids)
}

/// The files do not show that yet.
fn is_submitted_in(tx: &Transaction<'_>, task: &Task) -> bool {
    let Ok(folder) = Folder::of(task) else { return false };
    tx.changes.iter().any(|change| matches!(change, Change::Decide { file, .. } if *file == folder.decisions()))
}

fn submit_short_plan(tx: &mut Transaction<'_>, task: &Task, feature: &Task) -> Result<()> {
    let mut parts = vec![
        format!("# {}", task.title),
        format!("An agent added this to {} ({}) after that plan was approved.", feature.id, feature.title),
    ];
    if let Some(brief) = brief_fields(tx, &Folder::of(task)?)
        && let Some(objective) = fields::text(&brief, "objective")
        && !is_placeholder(&objective)
    {
        parts.push(truncate(&objective, OBJECTIVE_COLUMNS).into_owned());
    }
    let draft = own_plan(tx.store, task).text;
    // That makes it a plan in its own right, which the feature's approval does not show.
    let has_draft = !is_blank(&draft) && !Files::of(tx.store).is_from_template(task, &draft);
    if has_draft {
        parts.push(decode(&draft));
    }
    submit_as(tx, task, &parts.join("\n\n"), !has_draft)?;
    Ok(())
}

impl Project {
    /// For tasks that an agent has given a parent by editing the backlog. It is no operation.
    pub fn note_subtasks_found(&self, ids: &[TaskId]) -> Result<()> {
        let mut tx = self.begin()?;
        put_to_a_person(&mut tx, None, ids)?;
        tx.commit()
    }
}
