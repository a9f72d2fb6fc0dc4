//! Giving a task its number, its folder and its entry.

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::TaskKey;
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Place, Status, Task};
use crate::model::{id, text};
use crate::project::plans::additions;
use crate::project::report::OperationReport;
use crate::project::request::ListEdit;
use crate::project::review::handing_over;
use crate::project::tasks::briefs::{brief_fields, mirror};
use crate::project::tasks::checks::{accept_kind, find_all};
use crate::project::tasks::dependencies::{check_start, dependency_key_of, usual_dependency_key};
use crate::project::tasks::parents::{accept_parent, notes_on_parents, refuse_new_deadlock};
use crate::project::tasks::tags;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::loaded::LoadedTasks;
use crate::store::backlog::template::{NewFile, new_task_files};
use crate::store::format::yaml;
use crate::store::format::yaml::patch::Edit;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

pub struct Added {
    pub id: TaskId,
    pub report: OperationReport,
}

/// With `force`, it may start although what it waits for is open.
pub fn add(tx: &mut Transaction<'_>, new: &NewTask, force: bool) -> Result<Added> {
    let mut added = add_without_plan(tx, new, force)?;
    if new.parent.is_some() {
        added.report.warnings.extend(additions::put_to_a_person(tx, None, std::slice::from_ref(&added.id))?);
    }
    Ok(added)
}

/// For a caller that may yet give it a plan, and so sees to [`additions`] itself.
pub(super) fn add_without_plan(tx: &mut Transaction<'_>, new: &NewTask, force: bool) -> Result<Added> {
    let loaded = tx.tasks();
    let backlog = &loaded.backlog;
    let dependencies = find_all(backlog, &new.depends_on)?;
    let task = NewTask {
        title: text::accept_line("title", &new.title)?,
        kind: new.kind.as_deref().map(|kind| accept_kind(tx.store, backlog, kind)).transpose()?,
        depends_on: backlog.ids(&dependencies).into_iter().map(str::to_owned).collect(),
        status: new.status.clone(),
        priority: new.priority.clone(),
        parent: new.parent.as_deref().map(|typed| accept_parent(backlog, typed, &[])).transpose()?,
        tags: tags::edited(&[], &ListEdit { add: new.tags.clone(), ..ListEdit::default() })?,
    };
    let number = next_number(tx, &loaded);
    let id = tx.new_task_id(number);
    if task.status == Status::InProgress && !force {
        check_start(backlog, "the new task", &task.depends_on, task.parent.as_deref(), &[])?;
    }

    let folder = Folder::live(&id);
    for NewFile { file, content } in new_task_files(tx.store, &folder, &task)? {
        tx.write(&file, Some(content))?;
    }
    add_entry(tx, backlog, &id, &task, &folder)?;
    if task.parent.is_some() && !task.depends_on.is_empty() {
        refuse_new_deadlock(backlog, &tx.tasks().backlog, std::slice::from_ref(&id))?;
    }
    if tx.actor.agent.is_some() && matches!(task.status, Status::Done | Status::Blocked) {
        let backlog = &tx.tasks().backlog;
        handing_over::note_status(tx, &backlog.tasks[backlog.find_unique(&id)?], &task.status)?;
    }
    let mut report = OperationReport::new(format!("Added {id}: {}", task.title), vec![id.clone()]);
    if task.parent.is_some() && !task.status.is_closed() {
        report.warnings.extend(notes_on_parents(&tx.tasks().backlog, std::slice::from_ref(&id)));
    }
    if let Some(key) = brief_fields(tx, &folder).as_ref().and_then(dependency_key_of) {
        let dependencies = Edit::List { remove: Vec::new(), add: task.depends_on };
        mirror(tx, &folder, &[(key.to_owned(), dependencies)], &mut report)?;
    }
    Ok(Added { id, report })
}

/// One that a dependency or a parent names without a task would silently tie a new task to it.
pub fn awaited_numbers(backlog: &Backlog) -> Vec<u64> {
    let parents = backlog.tasks.iter().filter_map(|task| task.parent.as_ref());
    let missing_parents = parents.filter(|id| backlog.candidates(id).is_empty());
    backlog.missing.iter().flatten().chain(missing_parents).filter_map(|id| id::number(id)).collect()
}

fn next_number(tx: &mut Transaction<'_>, loaded: &LoadedTasks) -> u64 {
    let awaited = awaited_numbers(&loaded.backlog);
    let first = loaded.highest_number.max(tx.numbers_elsewhere().task) + 1;
    (first..u64::MAX).find(|number| !awaited.contains(number)).unwrap_or(first)
}

fn add_entry(tx: &mut Transaction<'_>, backlog: &Backlog, id: &TaskId, task: &NewTask, folder: &Folder) -> Result<()> {
    insert_entry(tx, List::Backlog, id, &entry_pairs(backlog, id, task, folder))
}

/// The keys of a new entry, with their values as YAML.
pub fn entry_pairs<'a>(backlog: &'a Backlog, id: &TaskId, task: &NewTask, folder: &Folder) -> Vec<(&'a str, String)> {
    let mut pairs: Vec<(&str, String)> = Vec::new();
    for &key in TaskKey::ALL {
        let value = match key {
            TaskKey::Id => Some(yaml::word(id)),
            TaskKey::Title => Some(yaml::quoted(&task.title)),
            TaskKey::Priority => task.priority.word().map(yaml::word),
            TaskKey::Status => Some(yaml::word(task.status.as_str())),
            TaskKey::Type => task.kind.as_deref().map(yaml::word),
            TaskKey::Path => Some(yaml::quoted(&folder.entry_path())),
            TaskKey::Parent => task.parent.as_deref().map(yaml::word),
            TaskKey::DependsOn => flow_list(&task.depends_on),
            TaskKey::Tags => flow_list(&task.tags),
        };
        let Some(value) = value else { continue };
        let name = if key == TaskKey::DependsOn { usual_dependency_key(backlog) } else { key.name() };
        pairs.push((name, value));
    }
    pairs
}

pub fn insert_entry(tx: &mut Transaction<'_>, list: List, id: &TaskId, pairs: &[(&str, String)]) -> Result<()> {
    let newline = tx.ledger(list)?.newline;
    let text = tx.checker(list)?.compose(newline, pairs)?;
    let entry = tx.ledger(list)?.place_last(id, text);
    tx.apply(Change::Insert { list, entry })
}

fn flow_list(items: &[String]) -> Option<String> {
    if items.is_empty() {
        return None;
    }
    let words: Vec<String> = items.iter().map(|item| yaml::word(item)).collect();
    Some(format!("[{}]", words.join(", ")))
}

/// Gives a folder without an entry its entry, so that it can be changed like any other task.
pub fn ensure_entry(tx: &mut Transaction<'_>, backlog: &Backlog, task: &Task) -> Result<()> {
    if task.place != Place::FolderOnly {
        return Ok(());
    }
    add_entry(tx, backlog, &task.id, &task.as_new(), &Folder::of(task)?)
}
