//! Tasks that an agent puts under a plan which is approved already.
//!
//! The approval does not cover them, so each gets a short plan of its own, which waits for a person like any other.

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
use crate::project::plans::submitting::submit;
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
        let plan = plan_for(tx, task, feature)?;
        submit(tx, task, &plan)?;
        warnings.push(format!(
            "{id} was not approved with the plan of {}, so it waits for an approval of its own",
            feature.id
        ));
    }
    Ok(warnings)
}

/// The files do not show that yet.
fn is_submitted_in(tx: &Transaction<'_>, task: &Task) -> bool {
    let Ok(folder) = Folder::of(task) else { return false };
    tx.changes.iter().any(|change| matches!(change, Change::Decide { file, .. } if *file == folder.decisions()))
}

fn plan_for(tx: &mut Transaction<'_>, task: &Task, feature: &Task) -> Result<String> {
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
    if !is_blank(&draft) && !Files::of(tx.store).is_from_template(task, &draft) {
        parts.push(decode(&draft));
    }
    Ok(parts.join("\n\n"))
}

impl Project {
    /// For tasks that an agent has given a parent by editing the backlog. It is no operation.
    pub fn note_subtasks_found(&self, ids: &[TaskId]) -> Result<()> {
        let mut tx = self.begin()?;
        put_to_a_person(&mut tx, None, ids)?;
        tx.commit()
    }
}
