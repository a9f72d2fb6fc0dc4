//! Taking other tools' tasks in, as one step. The lists are read once, however many tasks come.

mod links;
mod matching;
mod numbering;
pub mod plan;

use crate::error::Result;
use crate::model::fields;
use crate::model::id;
use crate::model::id::TaskId;
use crate::model::task::backlog::Backlog;
use crate::model::task::imported::{ID_KEY, MARKS_KEY, SOURCE_KEY};
use crate::project::report::OperationReport;
use crate::project::request::TaskEdit;
use crate::project::task_import::matching::Marks;
use crate::project::task_import::numbering::Numbering;
use crate::project::task_import::plan::{Arrival, Relinked, TaskImport};
use crate::project::tasks::adding::{entry_pairs, insert_entry};
use crate::project::tasks::editing::write_edit;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::import::files::files_of;
use crate::store::backlog::import::foreign::ForeignTask;
use crate::store::backlog::template::NewFile;
use crate::store::backlog::{task_edit, tasks};
use crate::store::format::yaml;
use crate::store::names::ARCHIVED_TASKS;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::List;
use crate::store::{Store, numbers};

/// It is refused where the real import would be. Its ids lack the suffix that those may get.
pub(super) fn preview(store: &Store, foreign: &[ForeignTask]) -> Result<TaskImport> {
    for list in LISTS {
        task_edit::open(list.file(), &store.read_or_empty(list.file())?, Some(store))?;
    }
    let loaded = tasks::load(store);
    let highest = loaded.highest_number.max(numbers::taken_elsewhere(store).task);
    let mut numbering = Numbering { highest, imported: numbers::imported(store) };
    TaskImport::of(foreign, &loaded.backlog, &mut numbering, |number, _| TaskId::new(id::task(number)))
}

/// A task that a damaged one hides would be imported again.
const LISTS: [List; 2] = [List::Backlog, List::TaskArchive];

pub(super) fn import(tx: &mut Transaction<'_>, foreign: &[ForeignTask]) -> Result<OperationReport> {
    for list in LISTS {
        tx.ledger(list)?;
    }
    let loaded = tx.tasks();
    let backlog = &loaded.backlog;
    let highest = loaded.highest_number.max(tx.numbers_elsewhere().task);
    let mut numbering = Numbering { highest, imported: numbers::imported(tx.store) };
    let import = TaskImport::of(foreign, backlog, &mut numbering, |number, seed| tx.seeded_task_id(number, seed))?;
    // Folders before entries, so that a crash leaves no task without its text.
    for arrival in &import.new {
        let files =
            files_of(&foreign[arrival.index], &arrival.task.title, &arrival.left_out, &folder_of(arrival), tx.now);
        for NewFile { file, content } in files {
            tx.write(&file, Some(content))?;
        }
    }
    for arrival in &import.new {
        add_entry(tx, backlog, arrival, &foreign[arrival.index])?;
    }
    let ids = import.new.iter().map(|arrival| arrival.id.clone()).collect();
    let mut report = OperationReport::new(import.describe("Imported"), ids);
    for relinked in &import.relinked {
        add_links(tx, backlog, relinked, &mut report)?;
    }
    if !import.new.is_empty() {
        numbers::keep_imported(tx.store, tx.lock(), &numbering.imported)?;
    }
    Ok(OperationReport { imported: Some(import), ..report })
}

fn folder_of(arrival: &Arrival) -> Folder {
    if arrival.is_archived { Folder(format!("{ARCHIVED_TASKS}/{}", arrival.id)) } else { Folder::live(&arrival.id) }
}

fn add_entry(tx: &mut Transaction<'_>, backlog: &Backlog, arrival: &Arrival, foreign: &ForeignTask) -> Result<()> {
    // An archived task's `path` is the one that it has once it is restored.
    let mut pairs = entry_pairs(backlog, &arrival.id, &arrival.task, &Folder::live(&arrival.id));
    for (key, value) in &foreign.facts {
        pairs.push((key, yaml::word(&fields::flatten(value))));
    }
    pairs.push((ID_KEY, yaml::word(&foreign.origin.id)));
    pairs.push((SOURCE_KEY, yaml::word(&foreign.origin.source())));
    pairs.push((MARKS_KEY, yaml::quoted(&Marks::of(foreign).stored())));
    insert_entry(tx, if arrival.is_archived { List::TaskArchive } else { List::Backlog }, &arrival.id, &pairs)
}

fn add_links(
    tx: &mut Transaction<'_>,
    backlog: &Backlog,
    links: &Relinked,
    report: &mut OperationReport,
) -> Result<()> {
    let task = &backlog.tasks[backlog.find_unique(&links.id)?];
    let edit = TaskEdit { parent: links.parent.clone().map(Some), ..TaskEdit::default() };
    report.subjects.push(task.id.clone().into());
    write_edit(tx, backlog, task, &edit, &[&task.depends_on[..], &links.depends_on].concat(), report)
}
