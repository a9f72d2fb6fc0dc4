//! Creating and editing tasks.

use super::{Done, TaskEdit, operation::name_all};
use crate::{
    error::{Error, ErrorKind, Result},
    model::{
        backlog::Backlog,
        fields::{self, Fields},
        id,
        quick_add::NewTask,
        task::{DEPENDENCY_KEYS, Place, Priority, Status, Task, dependencies_under},
        text::{self, MAX_TEXT_CHARS},
        time,
    },
    store::{
        FOLDER, brief,
        change::{Change, List},
        disk,
        folders::Folder,
        template,
        transaction::Transaction,
        yaml,
        yaml_patch::{Edit, Edits},
    },
};

/// The positions of the tasks that the ids name, each once.
pub(super) fn find_all(backlog: &Backlog, ids: &[String]) -> Result<Vec<usize>> {
    let mut positions = Vec::new();
    for id in ids {
        let position = backlog.find_unique(id)?;
        if !positions.contains(&position) {
            positions.push(position);
        }
    }
    Ok(positions)
}

pub(super) fn refuse_archived(task: &Task) -> Result<()> {
    if task.place != Place::Archive {
        return Ok(());
    }
    Err(Error::new(format!("{} is archived", task.id))
        .hint(format!("restore it first: `meridian-tui task restore {}`", task.id)))
}

pub(super) fn add(tx: &mut Transaction<'_>, new: &NewTask, force: bool) -> Result<Done> {
    let loaded = tx.tasks();
    let backlog = &loaded.backlog;
    let dependencies = find_all(backlog, &new.depends_on)?;
    let task = NewTask {
        title: text::accept_line("title", &new.title)?,
        kind: new.kind.as_deref().map(|kind| accept_kind(tx, backlog, kind)).transpose()?,
        depends_on: backlog.ids(&dependencies).into_iter().map(str::to_owned).collect(),
        ..new.clone()
    };
    // A number that a dependency names without a task would silently tie the new task to it.
    let awaited: Vec<u64> =
        backlog.missing.iter().flatten().filter_map(|id| id::parts(id)).map(|parts| parts.number).collect();
    let first_free = loaded.highest_number.max(tx.store.last_task_number()) + 1;
    let number = (first_free..).find(|number| !awaited.contains(number)).unwrap_or(first_free);
    let id = id::task(number);
    if task.status == Status::InProgress && !force {
        check_start(backlog, "the new task", &task.depends_on, &[])?;
    }

    let folder = Folder::live(&id);
    for (file, content) in tx.store.new_task_files(&folder, &task)? {
        tx.write(&file, Some(content), false)?;
    }
    add_entry(tx, backlog, &id, &task, &folder)?;
    let mut done = Done::new(format!("Added {id}: {}", task.title), vec![id]);
    let dependencies = Edit::List { remove: Vec::new(), add: task.depends_on };
    if let Some(key) = brief_fields(tx, &folder).as_ref().and_then(own_dependency_key) {
        mirror(tx, &folder, &[(key.to_owned(), dependencies)], &mut done)?;
    }
    Ok(done)
}

/// A type that has a template, or that the backlog already uses.
fn accept_kind(tx: &Transaction<'_>, backlog: &Backlog, kind: &str) -> Result<String> {
    let types = tx.store.task_types();
    let mut known = types.iter().chain(backlog.tasks.iter().filter_map(|task| task.kind.as_ref()));
    let found = known.find(|own| own.eq_ignore_ascii_case(kind.trim())).cloned();
    found.ok_or_else(|| Error::new(format!("\"{kind}\" is not a task type")).hint(format!("use {}", types.join(", "))))
}

fn add_entry(tx: &mut Transaction<'_>, backlog: &Backlog, id: &str, task: &NewTask, folder: &Folder) -> Result<()> {
    let dependencies: Vec<String> = task.depends_on.iter().map(|id| yaml::word(id)).collect();
    let pairs = [
        ("id", Some(yaml::word(id))),
        ("title", Some(yaml::quoted(&task.title))),
        ("priority", task.priority.word().map(yaml::word)),
        ("status", Some(yaml::word(task.status.as_str()))),
        ("type", task.kind.as_deref().map(yaml::word)),
        ("path", Some(yaml::quoted(&folder.entry_path()))),
        (usual_dependency_key(backlog), (!dependencies.is_empty()).then(|| format!("[{}]", dependencies.join(", ")))),
    ];
    let pairs: Vec<(&str, String)> = pairs.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    let newline = tx.ledger(List::Backlog)?.newline;
    let text = tx.checker(List::Backlog)?.compose(newline, &pairs)?;
    let entry = tx.ledger(List::Backlog)?.place_last(id, text);
    tx.apply(Change::Insert { list: List::Backlog, entry })
}

/// Gives a folder without an entry its entry, so that it can be changed like any other task.
pub(super) fn ensure_entry(tx: &mut Transaction<'_>, backlog: &Backlog, task: &Task) -> Result<()> {
    if task.place != Place::FolderOnly {
        return Ok(());
    }
    let Task { title, status, priority, kind, depends_on, .. } = task.clone();
    add_entry(tx, backlog, &task.id, &NewTask { title, status, priority, kind, depends_on }, &Folder::of(task)?)
}

fn own_dependency_key(record: &Fields) -> Option<&str> {
    DEPENDENCY_KEYS.iter().find_map(|key| fields::spelling(record, key))
}

fn usual_dependency_key(backlog: &Backlog) -> &str {
    let listed = || backlog.tasks.iter().filter(|task| task.place == Place::Backlog);
    let used: Vec<&str> = listed().filter_map(|task| own_dependency_key(&task.fields)).collect();
    let uses = |key: &&&str| used.iter().filter(|own| fields::same_key(own, key)).count();
    let commonest = DEPENDENCY_KEYS.iter().rev().max_by_key(uses).copied().unwrap_or_default();
    used.into_iter().find(|own| fields::same_key(own, commonest)).unwrap_or(DEPENDENCY_KEYS[0])
}

/// `reopening` are started by the same request, and so do not count as finished.
fn check_start(backlog: &Backlog, name: &str, dependencies: &[String], reopening: &[usize]) -> Result<()> {
    let describe = |dependency: &String| match backlog.candidates(dependency)[..] {
        [] => Some(format!("{dependency} (no such task)")),
        ref positions => {
            let open = positions
                .iter()
                .find(|position| !backlog.tasks[**position].is_closed() || reopening.contains(position));
            open.map(|&position| format!("{} ({})", backlog.tasks[position].id, backlog.tasks[position].title))
        }
    };
    let open: Vec<String> = dependencies.iter().filter_map(describe).collect();
    if open.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!("{name} waits for {}", open.join(", ")))
        .hint("finish what it waits for, or start it anyway with --force")
        .kind(ErrorKind::OpenDependencies))
}

pub(super) fn edit(tx: &mut Transaction<'_>, ids: &[String], edit: &TaskEdit, force: bool) -> Result<Done> {
    let backlog = tx.tasks().backlog;
    let positions = find_all(&backlog, ids)?;
    let edit = TaskEdit {
        title: edit.title.as_deref().map(|title| text::accept_line("title", title)).transpose()?,
        kind: edit.kind.as_deref().map(|kind| accept_kind(tx, &backlog, kind)).transpose()?,
        ..edit.clone()
    };
    let ids: Vec<String> = backlog.ids(&positions).into_iter().map(str::to_owned).collect();
    let mut done = Done::new(String::new(), ids.clone());
    let mut dependencies = Vec::new();
    for &position in &positions {
        let task = &backlog.tasks[position];
        refuse_archived(task)?;
        dependencies = new_dependencies(&backlog, position, &edit)?;
        if edit.status == Some(Status::InProgress) && task.status != Status::InProgress && !force {
            check_start(&backlog, &task.id, &dependencies, &positions)?;
        }
        ensure_entry(tx, &backlog, task)?;
        let mut edits = field_edits(task, &edit);
        let place = tx.position(List::Backlog, &task.id)?;
        let before = tx.ledger(List::Backlog)?.entry(place).to_vec();
        let mut mirrored = edits.clone();
        if dependencies != task.depends_on {
            let record = tx.checker(List::Backlog)?.fields(&before);
            edits.extend(dependency_edits(&record, usual_dependency_key(&backlog), &dependencies));
            let brief = task.folder.clone().and_then(|folder| brief_fields(tx, &Folder(folder)));
            mirrored.extend(brief.iter().flat_map(|brief| dependency_edits(brief, DEPENDENCY_KEYS[0], &dependencies)));
        }
        if edits.is_empty() {
            continue;
        }
        let after = tx.checker(List::Backlog)?.edit(&before, &edits)?;
        tx.apply(Change::Replace {
            list: List::Backlog,
            id: task.id.clone(),
            before: before.into(),
            after: after.into(),
        })?;
        if let Some(folder) = task.folder.clone() {
            mirror(tx, &Folder(folder), &mirrored, &mut done)?;
        }
    }
    let names = name_all(&ids, "task");
    let summary = match tx.changes.is_empty() {
        true => format!("Nothing to change in {names}"),
        false => format!("Set {names}: {}", describe(&edit, &dependencies)),
    };
    Ok(Done { summary, ..done })
}

fn describe(edit: &TaskEdit, dependencies: &[String]) -> String {
    let waits_for = || {
        format!(
            "waits for {}",
            if dependencies.is_empty() { "nothing".to_owned() } else { name_all(dependencies, "task") }
        )
    };
    let parts = [
        edit.title.as_ref().map(|title| format!("title \"{title}\"")),
        edit.status.as_ref().map(Status::to_string),
        edit.priority.as_ref().map(|priority| priority.word().unwrap_or("no priority").to_owned()),
        edit.kind.clone(),
        (!edit.depends_on.is_empty()).then(waits_for),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A value that already means the same, such as `completed` for `done`, is left as it is spelled.
fn field_edits(task: &Task, edit: &TaskEdit) -> Edits {
    let priority = |priority: &Priority| priority.word().map_or(Edit::Remove, |word| Edit::Word(word.to_owned()));
    let edits = [
        ("title", edit.title.clone().filter(|title| *title != task.title).map(Edit::Text)),
        (
            "status",
            edit.status.as_ref().filter(|status| **status != task.status).map(|status| Edit::Word(status.to_string())),
        ),
        ("priority", edit.priority.as_ref().filter(|new| **new != task.priority).map(priority)),
        ("type", edit.kind.clone().filter(|kind| Some(kind) != task.kind.as_ref()).map(Edit::Word)),
    ];
    edits.into_iter().filter_map(|(key, edit)| Some((key.to_owned(), edit?))).collect()
}

/// Those that stay keep their spelling and order; new ones must exist and must not close a cycle.
fn new_dependencies(backlog: &Backlog, position: usize, edit: &TaskEdit) -> Result<Vec<String>> {
    let old = &backlog.tasks[position].depends_on;
    if edit.depends_on.is_empty() {
        return Ok(old.clone());
    }
    let same = |left: &str, right: &str| match (backlog.candidates(left), backlog.candidates(right)) {
        (none, _) if none.is_empty() => left.eq_ignore_ascii_case(right),
        (left, right) => left == right,
    };
    let wanted = edit.depends_on.apply(old, same);
    let mut dependencies: Vec<String> = old.iter().filter(|id| wanted.contains(id)).cloned().collect();
    for typed in wanted.iter().filter(|id| !old.contains(id)) {
        let dependency = backlog.find_unique(typed)?;
        backlog.check_dependency(position, dependency)?;
        dependencies.push(backlog.tasks[dependency].id.clone());
    }
    Ok(dependencies)
}

/// Removes from whichever key holds an id, and adds under the record's own key, else under `usual_key`.
fn dependency_edits(record: &Fields, usual_key: &str, wanted: &[String]) -> Edits {
    let has = |list: &[String], id: &String| list.iter().any(|own| own.eq_ignore_ascii_case(id));
    let present: Vec<String> = DEPENDENCY_KEYS.iter().flat_map(|key| dependencies_under(record, key)).collect();
    let home = own_dependency_key(record).unwrap_or(usual_key);
    let edit = |key: &&str| {
        let is_home = fields::same_key(key, home);
        let remove: Vec<String> = dependencies_under(record, key).into_iter().filter(|id| !has(wanted, id)).collect();
        let add: Vec<String> = wanted.iter().filter(|id| is_home && !has(&present, id)).cloned().collect();
        let key = if is_home { home } else { key }.to_owned();
        (!remove.is_empty() || !add.is_empty()).then_some((key, Edit::List { remove, add }))
    };
    DEPENDENCY_KEYS.iter().filter_map(edit).collect()
}

fn brief_fields(tx: &mut Transaction<'_>, folder: &Folder) -> Option<Fields> {
    yaml::read_fields(&tx.read(&folder.brief()).ok()??).ok()
}

/// The backlog is the source of truth, so a brief that cannot follow only earns a warning.
pub(super) fn mirror(
    tx: &mut Transaction<'_>,
    folder: &Folder,
    edits: &[(String, Edit)],
    done: &mut Done,
) -> Result<()> {
    let file = folder.brief();
    match tx.read(&file).map(|brief| brief.map(|bytes| brief::mirror(&bytes, edits))) {
        Ok(None) => {}
        Ok(Some(Some(mirrored))) => tx.write(&file, Some(mirrored), true)?,
        _ => done.warnings.push(format!("{FOLDER}/{file} could not be read or edited safely, and was left as it is")),
    }
    Ok(())
}

pub(super) fn note(tx: &mut Transaction<'_>, id: &str, text: &str) -> Result<Done> {
    let backlog = tx.tasks().backlog;
    let task = &backlog.tasks[backlog.find_unique(id)?];
    let text = text::accept("note", text, MAX_TEXT_CHARS)?;
    let file = Folder::of(task)?.log();
    if tx.read(&file)?.is_none() {
        tx.write(&file, Some(template::log_heading(&task.id)), false)?;
    }
    let log = tx.read(&file)?.unwrap_or_default();
    let gap = match log.last() {
        None => "",
        Some(b'\n') => "\n",
        Some(_) => "\n\n",
    };
    let entry = format!("{gap}## {}\n{text}\n", time::stamp(tx.now)).replace('\n', disk::newline(&log));
    tx.apply(Change::Append { file, text: entry.into_bytes().into() })?;
    Ok(Done::new(format!("Added a note to {}", task.id), vec![task.id.clone()]))
}
