//! The files that a new task starts with.

use crate::error::{Error, Result};
use crate::model::id;
use crate::model::task::TYPES;
use crate::model::task::keys::TaskKey;
use crate::model::task::log::is_dated_heading;
use crate::model::task::quick_add::NewTask;
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml::patch::Edit;
use crate::store::fs::disk;
use crate::store::setup::install;
use crate::store::{Store, TASKS};

const PLACEHOLDER_ID: &str = "TASK-###";

impl Store {
    /// The built-in types, then those that the project has a template for.
    pub fn task_types(&self) -> Vec<String> {
        let own = disk::list(&self.path(&format!("{TASKS}/templates"))).into_iter();
        let own = own.filter(|(name, is_folder)| *is_folder && !TYPES.contains(&name.as_str())).map(|(name, _)| name);
        TYPES.map(str::to_owned).into_iter().chain(own).collect()
    }

    /// From the project's template for the type, else its default template, else the built-in one.
    pub fn new_task_files(&self, folder: &Folder, task: &NewTask) -> Result<Vec<(String, Vec<u8>)>> {
        let kind = task.kind.as_deref().unwrap_or(TYPES[0]);
        let typed = Folder(format!("{TASKS}/templates/{kind}"));
        let default = Folder::live("TASK-000-template");
        let order = if task.kind.is_some() { [&typed, &default] } else { [&default, &typed] };
        let usable = order.into_iter().filter(|template| id::is_file_name(kind) || **template == default);
        let sources =
            usable.map(|template| self.files_in(template)).find(|files| !files.is_empty()).unwrap_or_default();

        let template = |endings: &[&str]| -> Result<Option<(&str, Vec<u8>)>> {
            let Some(source) = sources.iter().find(|file| endings.iter().any(|ending| file.ends_with(ending))) else {
                return Ok(None);
            };
            let text = String::from_utf8_lossy(&self.read_or_empty(source)?).replace(PLACEHOLDER_ID, folder.name());
            Ok(Some((source, text.into_bytes())))
        };
        let built_in = install::built_in(&format!(
            "{TASKS}/templates/{}/TASK-000.yaml",
            if TYPES.contains(&kind) { kind } else { TYPES[0] }
        ));
        let (source, blank_brief) = template(&[".yaml", ".yml"])?.unwrap_or(("", built_in.into()));
        let brief = brief::mirror(&blank_brief, &brief_edits(folder.name(), task, Some(kind))).ok_or_else(|| {
            Error::new(format!("the template .meridian/{source} is not valid YAML"))
                .hint("correct it, or remove its folder to use the built-in one")
        })?;
        let plan = template(&["plan.md"])?.map(|(_, text)| text).unwrap_or_default();
        let log = template(&["context.md"])?.map(|(_, text)| without_examples(&text));
        Ok(vec![
            (folder.brief(), brief),
            (folder.plan(), plan),
            (folder.log(), log.unwrap_or_else(|| log_heading(folder.name()))),
        ])
    }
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
            TaskKey::DependsOn | TaskKey::Path | TaskKey::Tags => None,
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
