//! `doctor --fix`: the repairs that can go only one way.

use crate::error::Result;
use crate::model::fault::conflicts;
use crate::model::id::TaskRef;
use crate::model::task::Place;
use crate::model::text;
use crate::project::doctor::task_folders::stale_fields;
use crate::project::doctor::tree::has_lost_its_parent;
use crate::project::doctor::{imports, merging};
use crate::project::report::OperationReport;
use crate::project::tasks::adding::ensure_entry;
use crate::project::tasks::briefs::{brief_fields, mirror};
use crate::project::tasks::places;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::{folders, task_edit, task_list};
use crate::store::format::yaml::patch::Edit;
use crate::store::local::backups::Backup;
use crate::store::local::renumbering;
use crate::store::memory::memory_file;
use crate::store::memory::purge::leftovers::follow_purges;
use crate::store::memory::tombstones::erase_purged_again;
use crate::store::names::{BACKLOG, MEMORY, STATE, TASK_ARCHIVE, TASKS};
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

pub fn repair(tx: &mut Transaction<'_>) -> Result<OperationReport> {
    let mut report = OperationReport::default();
    let backup = Backup::new(tx.store, tx.now);
    folders::sweep(tx.store, tx.lock());
    if let Err(error) = repair_in_stages(tx, &backup, &mut report) {
        tx.abandon();
        if tx.changes.is_empty() {
            return Err(error);
        }
        // The stages that are on disk have to reach the journal, or they could not be undone.
        report.warnings.push(format!("the repair stopped early: {error}"));
    }
    report.summary = match tx.changed_files().filter(|file| !file.starts_with(STATE)).count() {
        0 if report.changed || !tx.changes.is_empty() => "Repaired".to_owned(),
        0 => "Nothing that can be repaired automatically".to_owned(),
        count => format!("Repaired {}; the backup is in {}", text::count(count, "file"), backup.location()),
    };
    Ok(report)
}

/// Each stage reads the files as the one before has written them.
fn repair_in_stages(tx: &mut Transaction<'_>, backup: &Backup<'_>, report: &mut OperationReport) -> Result<()> {
    // First, so that neither a backup nor the undo step gets a copy.
    if erase_purged_again(tx.store, tx.lock())? {
        report.changed = true;
        report.warnings.push("A purged memory had come back, and is erased again".to_owned());
    }
    let renumberings = merging::finish_stopped_merge(tx, report)?;
    commit_stage(tx, backup)?;
    report.renumbered.extend_from_slice(&renumberings);
    renumbering::follow(tx.store, tx.lock(), &renumberings)?;
    if let Some(remaining) = follow_purges(tx.store, tx.lock())? {
        report.changed = true;
        report.warnings.extend(remaining.iter().map(|file| format!("Some of the purged text may still be in {file}")));
    }
    merging::merge_marked_files(tx)?;
    commit_stage(tx, backup)?;
    repair_syntax(tx)?;
    commit_stage(tx, backup)?;
    merging::remove_resurrected(tx)?;
    commit_stage(tx, backup)?;
    merging::separate_duplicate_ids(tx, report)?;
    commit_stage(tx, backup)?;
    // A backlog that is still damaged is no authority on anything.
    if tx.ledger(List::Backlog).is_ok() {
        repair_entries(tx, report)?;
        commit_stage(tx, backup)?;
        imports::join(tx, report)?;
        commit_stage(tx, backup)?;
        restore_parents(tx, report)?;
    }
    commit_stage(tx, backup)
}

fn commit_stage(tx: &mut Transaction<'_>, backup: &Backup<'_>) -> Result<()> {
    for file in tx.changed_files() {
        backup.copy(file)?;
    }
    tx.commit()
}

fn repair_syntax(tx: &mut Transaction<'_>) -> Result<()> {
    // Inside a conflict a copy is the other side's only line, and dropping it could lose the memory.
    if let Some(bytes) = tx.read(MEMORY)?
        && conflicts(MEMORY, &bytes).is_empty()
    {
        tx.write_mergeable(MEMORY, Some(memory_file::repaired(&bytes)))?;
    }
    repair_list(tx, BACKLOG, &folders::names_in(tx.store, TASKS))?;
    repair_list(tx, TASK_ARCHIVE, &[])
}

fn repair_list(tx: &mut Transaction<'_>, file: &'static str, folders: &[String]) -> Result<()> {
    let Some(bytes) = tx.read(file)? else { return Ok(()) };
    let mended = task_list::read(file, &bytes, folders, Some(tx.store)).repaired.map_or(bytes, String::into_bytes);
    tx.write_mergeable(file, Some(task_edit::without_copies(file, &mended).unwrap_or(mended)))
}

fn restore_parents(tx: &mut Transaction<'_>, report: &mut OperationReport) -> Result<()> {
    let backlog = &tx.tasks().backlog;
    let lost = backlog.live().filter(|&position| has_lost_its_parent(backlog, position));
    let parents = lost.filter_map(|position| backlog.tree.parent(position));
    let ids: Vec<TaskRef> = parents.map(|parent| TaskRef::from(&backlog.tasks[parent].id)).collect();
    if !ids.is_empty() {
        report.warnings.push(places::restore(tx, &ids)?.summary);
    }
    Ok(())
}

fn repair_entries(tx: &mut Transaction<'_>, report: &mut OperationReport) -> Result<()> {
    let backlog = &tx.tasks().backlog;
    for (position, task) in backlog.tasks.iter().enumerate().filter(|(position, _)| !backlog.is_duplicate(*position)) {
        match task.place {
            Place::FolderOnly => ensure_entry(tx, backlog, task)?,
            Place::Archive => {
                let is_copy = backlog
                    .find(&task.id)
                    .is_ok_and(|live| live != position && backlog.tasks[live].fields == task.fields);
                if is_copy && let Ok(place) = tx.position(List::TaskArchive, &task.id) {
                    let entry = tx.ledger(List::TaskArchive)?.leaving(place);
                    tx.apply(Change::Remove { list: List::TaskArchive, entry })?;
                }
            }
            Place::Backlog => {
                let Some(folder) = Folder::existing(task) else { continue };
                let stale = stale_fields(task, &brief_fields(tx, &folder).unwrap_or_default());
                let edits: Vec<_> =
                    stale.into_iter().map(|field| (field.key.to_owned(), Edit::Word(field.right))).collect();
                if !edits.is_empty() {
                    mirror(tx, &folder, &edits, report)?;
                }
            }
        }
    }
    Ok(())
}
