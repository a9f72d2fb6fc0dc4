//! `doctor --fix`: the repairs that can go only one way.

use crate::error::Result;
use crate::model::task::Place;
use crate::model::{fault, text};
use crate::project::doctor::merging;
use crate::project::tasks::briefs::mirror;
use crate::project::tasks::ensure_entry;
use crate::project::{OperationReport, doctor};
use crate::store::backlog::folders::Folder;
use crate::store::backlog::{task_edit, task_list};
use crate::store::format::yaml;
use crate::store::memory::memory_file;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};
use crate::store::{BACKLOG, FOLDER, MEMORY, STATE, TASK_ARCHIVE, TASKS};

pub fn repair(tx: &mut Transaction<'_>) -> Result<OperationReport> {
    let (mut report, backup) = (OperationReport::default(), tx.store.new_backup_folder(tx.now));
    tx.store.sweep_task_folders();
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
        count => format!("Repaired {}; the backup is in {FOLDER}/{backup}", text::count(count, "file")),
    };
    Ok(report)
}

/// Each stage reads the files as the one before has written them.
fn repair_in_stages(tx: &mut Transaction<'_>, backup: &str, report: &mut OperationReport) -> Result<()> {
    let write = |tx: &mut Transaction<'_>| tx.store.back_up(backup, tx.changed_files()).and_then(|()| tx.commit());
    // First, so that neither a backup nor the undo step gets a copy.
    if tx.store.erase_purged_again()? {
        report.changed = true;
        report.warnings.push("A purged memory had come back, and is erased again".to_owned());
    }
    let renamed = merging::finish_merge(tx, report)?;
    write(tx)?;
    report.renumbered.extend(renamed.iter().cloned());
    tx.store.follow_renumbering(&renamed)?;
    if let Some(remaining) = tx.store.follow_purges()? {
        report.changed = true;
        report.warnings.extend(remaining.iter().map(|file| format!("Some of the purged text may still be in {file}")));
    }
    merging::merge_marked_files(tx)?;
    write(tx)?;
    repair_syntax(tx)?;
    write(tx)?;
    merging::remove_resurrected(tx)?;
    write(tx)?;
    merging::part_duplicates(tx, report)?;
    write(tx)?;
    // A backlog that is still damaged is no authority on anything.
    if tx.ledger(List::Backlog).is_ok() {
        repair_entries(tx, report)?;
    }
    write(tx)
}

fn repair_syntax(tx: &mut Transaction<'_>) -> Result<()> {
    // Inside a conflict a copy is the other side's only line, and dropping it could lose the memory.
    let memory = tx.read(MEMORY)?.filter(|bytes| fault::conflicts(MEMORY, bytes).is_empty());
    if let Some(bytes) = &memory {
        tx.write(MEMORY, Some(memory_file::repaired(bytes)), true)?;
    }
    for (file, folders) in [(BACKLOG, tx.store.task_folders(TASKS)), (TASK_ARCHIVE, Vec::new())] {
        let Some(bytes) = tx.read(file)? else { continue };
        let mended = task_list::read(file, &bytes, &folders, Some(tx.store)).repaired.map_or(bytes, String::into_bytes);
        tx.write(file, Some(task_edit::without_copies(file, &mended).unwrap_or(mended)), true)?;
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
                    let entry = tx.ledger(List::TaskArchive)?.leaving(place, false);
                    tx.apply(Change::Remove { list: List::TaskArchive, entry })?;
                }
            }
            Place::Backlog => {
                let Some(folder) = task.folder.clone().map(Folder) else { continue };
                let brief = tx.read(&folder.brief()).ok().flatten().and_then(|bytes| yaml::read_fields(&bytes).ok());
                let edits: Vec<_> = doctor::stale_fields(task, &brief.unwrap_or_default())
                    .into_iter()
                    .map(doctor::Stale::into_edit)
                    .collect();
                if !edits.is_empty() {
                    mirror(tx, &folder, &edits, report)?;
                }
            }
        }
    }
    Ok(())
}
