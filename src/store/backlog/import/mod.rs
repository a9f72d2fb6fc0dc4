//! Reading other tools' tasks. Their files are never written to.

mod backlog_md;
mod beads;
pub mod files;
pub mod foreign;
mod github;
mod json;
mod sections;
mod task_master;

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::backlog::import::foreign::TaskSource;
use crate::store::memory::import::source::{read_text, text_of};

/// From a project's root.
const BEADS_FILES: [&str; 2] = [".beads/issues.jsonl", ".beads/beads.jsonl"];
const TASK_MASTER_FILES: [&str; 2] = [".taskmaster/tasks/tasks.json", "tasks/tasks.json"];
/// From the folder that holds the file. In a project's root, these would be another program's.
const BARE_FILES: [&str; 2] = ["issues.jsonl", "tasks.json"];

fn first_in(folder: &Path, names: [&str; 2]) -> Option<PathBuf> {
    names.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

/// The files and folders in which other tools keep the tasks of the project in `folder`.
pub fn task_sources_in(folder: &Path) -> Vec<PathBuf> {
    let found = [backlog_md::find_folder(folder), first_in(folder, BEADS_FILES), first_in(folder, TASK_MASTER_FILES)];
    found.into_iter().flatten().collect()
}

/// Nothing where the file or folder holds no tool's tasks.
pub fn read_tasks(path: &Path) -> Result<Option<TaskSource>> {
    let mut source = TaskSource::default();
    let is_known = if path.is_dir() { add_folder(&mut source, path)? } else { add_file(&mut source, path)? };
    Ok(is_known.then_some(source))
}

/// For one that nobody named, and that a clone may have made a link to anywhere.
pub fn read_found_tasks(store: &Store, path: &Path) -> Result<Option<TaskSource>> {
    store.links.check_found(path)?;
    read_tasks(path)
}

pub fn read_piped_tasks(bytes: &[u8]) -> Result<TaskSource> {
    const NAME: &str = "standard input";
    let text = text_of(NAME, bytes)?;
    let mut source = TaskSource::default();
    // `sqlite3 -json` prints nothing for an empty table.
    if text.trim().is_empty() {
        return Err(Error::new(format!("{NAME} is empty")).hint("the command before the pipe found nothing, or failed"));
    }
    if text.trim() == "[]" || json::read(&mut source, NAME, &text)? {
        return Ok(source);
    }
    Err(Error::new(format!("{NAME} holds no JSON from GitHub, beads or Task Master"))
        .hint(format!("give anything else by its path; for GitHub, pipe in: {}", github::COMMAND)))
}

fn add_folder(source: &mut TaskSource, folder: &Path) -> Result<bool> {
    let mut is_known = false;
    let mut paths = task_sources_in(folder);
    if paths.is_empty() {
        paths.extend(first_in(folder, BARE_FILES));
    }
    for path in paths {
        if path.is_dir() {
            backlog_md::read_folder(source, &path);
            is_known = true;
        } else {
            is_known |= add_file(source, &path)?;
        }
    }
    if !is_known && backlog_md::holds_tasks(folder) {
        backlog_md::read_files(source, &backlog_md::markdown_in(folder));
        return Ok(true);
    }
    if !is_known && (folder.ends_with(".beads") || folder.join(".beads").is_dir()) {
        return Err(Error::new(format!("beads has exported no issues in {}", folder.display()))
            .hint("run `bd export | meridian-tui import -`"));
    }
    Ok(is_known)
}

fn add_file(source: &mut TaskSource, file: &Path) -> Result<bool> {
    let text = read_text(file)?;
    if backlog_md::is_task(file, &text) {
        backlog_md::read_files(source, &[file.to_owned()]);
        return Ok(true);
    }
    let ending = file.extension().unwrap_or_default().to_ascii_lowercase();
    let may_be_json =
        ending == "json" || ending == "jsonl" || (ending != "md" && text.trim_start().starts_with(['[', '{']));
    Ok(may_be_json && json::read(source, &file.display().to_string(), &text)?)
}
