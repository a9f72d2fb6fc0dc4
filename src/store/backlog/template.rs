//! The files that a new task starts with.

use crate::error::{Error, Result};
use crate::model::id;
use crate::model::task::TYPES;
use crate::model::task::keys::TaskKey;
use crate::model::task::log::is_dated_heading;
use crate::model::task::quick_add::NewTask;
use crate::store::Store;
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml::patch::Edit;
use crate::store::fs::disk;
use crate::store::names::TASKS;
use crate::store::setup::built_in::built_in;

const PLACEHOLDER_ID: &str = "TASK-###";

/// The built-in types, then those that the project has a template for.
pub fn task_types(store: &Store) -> Vec<String> {
    let mut types = Vec::from(TYPES.map(str::to_owned));
    for entry in store.list(format!("{TASKS}/templates")) {
        if entry.is_folder && !TYPES.contains(&entry.name.as_str()) {
            types.push(entry.name);
        }
    }
    types
}

pub struct NewFile {
    pub file: String,
    pub content: Vec<u8>,
}

/// From the project's template for the type, else its default template, else the built-in one.
pub fn new_task_files(store: &Store, folder: &Folder, task: &NewTask) -> Result<Vec<NewFile>> {
    let kind = task.kind.as_deref().unwrap_or(TYPES[0]);
    let templates = template_files(store, task);
    let find = |endings: &[&str]| templates.iter().find(|file| endings.iter().any(|ending| file.ends_with(ending)));
    let filled_in = |template: &String| -> Result<Vec<u8>> {
        let text = store.read_or_empty(template)?;
        Ok(String::from_utf8_lossy(&text).replace(PLACEHOLDER_ID, folder.name()).into_bytes())
    };

    let brief_template = find(&[".yaml", ".yml"]);
    let blank_brief = match brief_template {
        Some(template) => filled_in(template)?,
        None => built_in_brief(kind).to_vec(),
    };
    let brief = brief::mirror(&blank_brief, &brief_edits(folder.name(), task, Some(kind))).ok_or_else(|| {
        let source = brief_template.map_or("", String::as_str);
        Error::new(format!("the template .meridian/{source} is not valid YAML"))
            .hint("correct it, or remove its folder to use the built-in one")
    })?;
    let plan = match find(&["plan.md"]) {
        Some(template) => filled_in(template)?,
        None => Vec::new(),
    };
    let log = match find(&["context.md"]) {
        Some(template) => without_examples(&filled_in(template)?),
        None => log_heading(folder.name()),
    };
    Ok(vec![
        NewFile { file: folder.brief(), content: brief },
        NewFile { file: folder.plan(), content: plan },
        NewFile { file: folder.log(), content: log },
    ])
}

/// Those of the first of the project's templates that has any.
fn template_files(store: &Store, task: &NewTask) -> Vec<String> {
    let typed = |kind: &str| format!("{TASKS}/templates/{kind}");
    let default = format!("{TASKS}/TASK-000-template");
    let folders = match task.kind.as_deref() {
        Some(kind) if id::is_file_name(kind) => vec![typed(kind), default],
        Some(_) => vec![default],
        None => vec![default, typed(TYPES[0])],
    };
    folders.iter().map(|folder| store.files_in(folder)).find(|files| !files.is_empty()).unwrap_or_default()
}

fn built_in_brief(kind: &str) -> &'static [u8] {
    let kind = if TYPES.contains(&kind) { kind } else { TYPES[0] };
    built_in(&format!("{TASKS}/templates/{kind}/TASK-000.yaml"))
}

pub fn log_heading(id: &str) -> Vec<u8> {
    format!("# Log for {id}\n").into_bytes()
}

/// What makes a brief agree with its task.
pub fn brief_edits(id: &str, task: &NewTask, kind: Option<&str>) -> Vec<(String, Edit)> {
    let mut edits = Vec::new();
    for key in TaskKey::ALL {
        let edit = match key {
            TaskKey::Id => Some(Edit::Word(id.to_owned())),
            TaskKey::Title => Some(Edit::Text(task.title.clone())),
            TaskKey::Priority => Some(task.priority.word().map_or(Edit::Null, |word| Edit::Word(word.to_owned()))),
            TaskKey::Status => Some(Edit::Word(task.status.to_string())),
            TaskKey::Type => kind.map(|kind| Edit::Word(kind.to_owned())),
            // Dependencies go under whichever of their keys the brief has.
            TaskKey::DependsOn | TaskKey::Path | TaskKey::Parent | TaskKey::Tags => None,
        };
        if let Some(edit) = edit {
            edits.push((key.name().to_owned(), edit));
        }
    }
    edits
}

/// Templates carry dated example entries, which would read as things that happened to the new task.
fn without_examples(log: &[u8]) -> Vec<u8> {
    let kept: Vec<&[u8]> =
        log.split_inclusive(|&byte| byte == b'\n').take_while(|line| !is_dated_heading(line)).collect();
    [kept.concat().trim_ascii_end(), disk::newline(log).as_bytes()].concat()
}
