//! Creating and editing tasks.

pub mod briefs;
pub mod closing;
pub mod commits;
pub mod dependencies;
pub mod places;
pub mod writing;

use std::ops::Deref;

use crate::error::{Error, Result};
use crate::model::id::{TaskId, TaskRef};
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::{DEPENDENCY_KEYS, TaskKey};
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Place, Status, Task, log};
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::time::Time;
use crate::model::{id, text};
use crate::project::report::name_all;
use crate::project::tasks::briefs::{brief_fields, mirror};
use crate::project::tasks::dependencies::{
    check_start, dependency_edits, new_dependencies, own_dependency_key, usual_dependency_key,
};
use crate::project::tasks::writing::refuse_escape;
use crate::project::{OperationReport, Project, TaskEdit};
use crate::store::backlog::folders::Folder;
use crate::store::backlog::tasks::LoadedTasks;
use crate::store::backlog::template;
use crate::store::format::yaml;
use crate::store::format::yaml::patch::{Edit, Edits};
use crate::store::fs::disk;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

/// The positions of the tasks that the ids name, each once.
pub fn find_all(backlog: &Backlog, ids: &[impl Deref<Target = str>]) -> Result<Vec<usize>> {
    let mut positions = Vec::new();
    for id in ids {
        let position = backlog.find_unique(id)?;
        if !positions.contains(&position) {
            positions.push(position);
        }
    }
    Ok(positions)
}

pub fn refuse_archived(task: &Task) -> Result<()> {
    if task.place != Place::Archive {
        return Ok(());
    }
    Err(Error::new(format!("{} is archived", task.id))
        .hint(format!("restore it first: `meridian-tui task restore {}`", task.id)))
}

pub fn add(tx: &mut Transaction<'_>, new: &NewTask, force: bool) -> Result<(TaskId, OperationReport)> {
    let loaded = tx.tasks();
    let backlog = &loaded.backlog;
    let dependencies = find_all(backlog, &new.depends_on)?;
    let task = NewTask {
        title: text::accept_line("title", &new.title)?,
        kind: new.kind.as_deref().map(|kind| accept_kind(tx, backlog, kind)).transpose()?,
        depends_on: backlog.ids(&dependencies).into_iter().map(str::to_owned).collect(),
        ..new.clone()
    };
    let number = next_number(tx, &loaded);
    let id = tx.new_task_id(number);
    if task.status == Status::InProgress && !force {
        check_start(backlog, "the new task", &task.depends_on, &[])?;
    }

    let folder = Folder::live(&id);
    for (file, content) in tx.store.new_task_files(&folder, &task)? {
        tx.write(&file, Some(content), false)?;
    }
    add_entry(tx, backlog, &id, &task, &folder)?;
    let mut report = OperationReport::new(format!("Added {id}: {}", task.title), vec![id.clone()]);
    let dependencies = Edit::List { remove: Vec::new(), add: task.depends_on };
    if let Some(key) = brief_fields(tx, &folder).as_ref().and_then(own_dependency_key) {
        mirror(tx, &folder, &[(key.to_owned(), dependencies)], &mut report)?;
    }
    Ok((id, report))
}

/// One that a dependency names without a task would silently tie the new task to it.
fn next_number(tx: &mut Transaction<'_>, loaded: &LoadedTasks) -> u64 {
    let missing = loaded.backlog.missing.iter().flatten();
    let awaited: Vec<u64> = missing.filter_map(|id| id::parts(id)).map(|parts| parts.number).collect();
    let first = loaded.highest_number.max(tx.numbers_elsewhere().task) + 1;
    (first..u64::MAX).find(|number| !awaited.contains(number)).unwrap_or(first)
}

/// A type that has a template, or that the backlog already uses.
fn accept_kind(tx: &Transaction<'_>, backlog: &Backlog, kind: &str) -> Result<String> {
    let types = tx.store.task_types();
    let mut known = types.iter().chain(backlog.tasks.iter().filter_map(|task| task.kind.as_ref()));
    let found = known.find(|own| own.eq_ignore_ascii_case(kind.trim())).cloned();
    found.ok_or_else(|| Error::new(format!("\"{kind}\" is not a task type")).hint(format!("use {}", types.join(", "))))
}

fn add_entry(tx: &mut Transaction<'_>, backlog: &Backlog, id: &str, task: &NewTask, folder: &Folder) -> Result<()> {
    let mut pairs: Vec<(&str, String)> = Vec::new();
    for &key in TaskKey::ALL {
        let value = match key {
            TaskKey::Id => Some(yaml::word(id)),
            TaskKey::Title => Some(yaml::quoted(&task.title)),
            TaskKey::Priority => task.priority.word().map(yaml::word),
            TaskKey::Status => Some(yaml::word(task.status.as_str())),
            TaskKey::Type => task.kind.as_deref().map(yaml::word),
            TaskKey::Path => Some(yaml::quoted(&folder.entry_path())),
            TaskKey::DependsOn if task.depends_on.is_empty() => None,
            TaskKey::DependsOn => {
                let ids: Vec<String> = task.depends_on.iter().map(|id| yaml::word(id)).collect();
                Some(format!("[{}]", ids.join(", ")))
            }
            TaskKey::Tags => None,
        };
        let Some(value) = value else { continue };
        let name = if key == TaskKey::DependsOn { usual_dependency_key(backlog) } else { key.name() };
        pairs.push((name, value));
    }
    let newline = tx.ledger(List::Backlog)?.newline;
    let text = tx.checker(List::Backlog)?.compose(newline, &pairs)?;
    let entry = tx.ledger(List::Backlog)?.place_last(id, text);
    tx.apply(Change::Insert { list: List::Backlog, entry })
}

/// Gives a folder without an entry its entry, so that it can be changed like any other task.
pub fn ensure_entry(tx: &mut Transaction<'_>, backlog: &Backlog, task: &Task) -> Result<()> {
    if task.place != Place::FolderOnly {
        return Ok(());
    }
    add_entry(tx, backlog, &task.id, &task.as_new(), &Folder::of(task)?)
}

pub fn edit(tx: &mut Transaction<'_>, ids: &[TaskRef], edit: &TaskEdit, force: bool) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let positions = find_all(backlog, ids)?;
    let edit = TaskEdit {
        title: edit.title.as_deref().map(|title| text::accept_line("title", title)).transpose()?,
        kind: edit.kind.as_deref().map(|kind| accept_kind(tx, backlog, kind)).transpose()?,
        ..edit.clone()
    };
    let ids = backlog.task_ids(&positions);
    let mut report = OperationReport::new(String::new(), ids.clone());
    let mut dependencies = Vec::new();
    for &position in &positions {
        let task = &backlog.tasks[position];
        refuse_archived(task)?;
        if edit.status.as_ref().is_some_and(Status::is_closed) {
            refuse_escape(tx, task)?;
        }
        if edit.status == Some(Status::Done) && task.status != Status::Done {
            report.warnings.extend(closing::check(tx, task, edit.stops_at_failing_checks && !force)?);
        }
        dependencies = new_dependencies(backlog, position, &edit)?;
        if edit.status == Some(Status::InProgress) && task.status != Status::InProgress && !force {
            check_start(backlog, &task.id, &dependencies, &positions)?;
        }
        ensure_entry(tx, backlog, task)?;
        let mut edits = field_edits(task, &edit);
        // Opening the list parses all of it again.
        if edits.is_empty() && dependencies == task.depends_on {
            continue;
        }
        let place = tx.position(List::Backlog, &task.id)?;
        let before = tx.ledger(List::Backlog)?.entry(place).to_vec();
        let mut mirrored = edits.clone();
        if dependencies != task.depends_on {
            let record = tx.checker(List::Backlog)?.fields(&before);
            edits.extend(dependency_edits(&record, usual_dependency_key(backlog), &dependencies));
            let brief = task.folder.clone().and_then(|folder| brief_fields(tx, &Folder(folder)));
            mirrored.extend(brief.iter().flat_map(|brief| dependency_edits(brief, DEPENDENCY_KEYS[0], &dependencies)));
        }
        if edits.is_empty() {
            continue;
        }
        if let Some(title) = &edit.title {
            tx.store.note_new_title(task, title)?;
        }
        let after = tx.checker(List::Backlog)?.edit(&before, &edits)?;
        tx.apply(Change::Replace {
            list: List::Backlog,
            id: task.id.to_string(),
            before: before.into(),
            after: after.into(),
        })?;
        if let Some(folder) = task.folder.clone() {
            mirror(tx, &Folder(folder), &mirrored, &mut report)?;
        }
        if edit.status.as_ref().is_some_and(Status::is_closed) {
            commits::write_to_brief(tx, task, &mut report)?;
        }
    }
    let names = name_all(&ids, "task");
    let summary = match tx.changes.is_empty() {
        true => format!("Nothing to change in {names}"),
        false => format!("Set {names}: {}", describe(&edit, &dependencies)),
    };
    Ok(OperationReport { summary, ..report })
}

fn describe(edit: &TaskEdit, dependencies: &[String]) -> String {
    let TaskEdit { title, status, priority, kind, depends_on, stops_at_failing_checks: _ } = edit;
    let mut parts = Vec::new();
    if let Some(title) = title {
        parts.push(format!("title \"{title}\""));
    }
    if let Some(status) = status {
        parts.push(status.to_string());
    }
    if let Some(priority) = priority {
        parts.push(priority.word().unwrap_or("no priority").to_owned());
    }
    if let Some(kind) = kind {
        parts.push(kind.clone());
    }
    if !depends_on.is_empty() {
        let names = if dependencies.is_empty() { "nothing".to_owned() } else { name_all(dependencies, "task") };
        parts.push(format!("waits for {names}"));
    }
    parts.join(", ")
}

/// A value that already means the same, such as `completed` for `done`, is left as it is spelled.
fn field_edits(task: &Task, edit: &TaskEdit) -> Edits {
    // Dependencies can stand under several keys, and have edits of their own.
    let TaskEdit { title, status, priority, kind, depends_on: _, stops_at_failing_checks: _ } = edit;
    let mut edits = Edits::new();
    let mut set = |key: TaskKey, edit: Edit| edits.push((key.name().to_owned(), edit));
    if let Some(title) = title
        && *title != task.title
    {
        set(TaskKey::Title, Edit::Text(title.clone()));
    }
    if let Some(status) = status
        && *status != task.status
    {
        set(TaskKey::Status, Edit::Word(status.to_string()));
    }
    if let Some(priority) = priority
        && *priority != task.priority
    {
        set(TaskKey::Priority, priority.word().map_or(Edit::Remove, |word| Edit::Word(word.to_owned())));
    }
    if let Some(kind) = kind
        && task.kind.as_ref() != Some(kind)
    {
        set(TaskKey::Type, Edit::Word(kind.clone()));
    }
    edits
}

pub fn note(tx: &mut Transaction<'_>, id: &str, text: &str) -> Result<OperationReport> {
    let backlog = &tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let text = text::accept("note", text, MAX_TEXT_CHARS)?;
    append_to_log(tx, task, |log, now| log::note(log, &text, now))?;
    Ok(OperationReport::new(format!("Added a note to {}", task.id), vec![task.id.clone()]))
}

fn append_to_log(tx: &mut Transaction<'_>, task: &Task, entry: impl Fn(&[u8], Time) -> String) -> Result<()> {
    let file = Folder::of(task)?.log();
    if tx.read(&file)?.is_none() {
        tx.write(&file, Some(template::log_heading(&task.id)), false)?;
    }
    let log = tx.read(&file)?.unwrap_or_default();
    let text = entry(&log, tx.now).replace('\n', disk::newline(&log));
    tx.apply(Change::Append { file, text: text.into_bytes().into() })
}

impl Project {
    /// Adds a line to a task's log by the way. It is no operation: it has no audit line and no undo.
    pub fn note_activity(&self, task: &Task, text: &str) -> Result<()> {
        let mut tx = Transaction::begin(&self.store, &self.actor, self.clock)?;
        append_to_log(&mut tx, task, |log, now| log::activity(log, text, now))?;
        tx.commit()
    }
}
