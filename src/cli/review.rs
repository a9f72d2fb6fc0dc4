//! `meridian-tui task diff`, and the requests of the commands that review work.

use std::path::Path;

use serde_json::{Value, json};

use crate::agent::worktrees::site_of_work;
use crate::cli::args::task::WorkDecision;
use crate::cli::input::long_text;
use crate::cli::output::{Output, note, table};
use crate::error::{Error, Result};
use crate::model::id::TaskRef;
use crate::model::review::changes::Scope;
use crate::model::review::{ChangedFile, LineCounts, Review};
use crate::model::text::{count, one_line};
use crate::project::{Project, Request, WorkAction};

pub fn decision(action: WorkAction, WorkDecision { task, note, sha256 }: WorkDecision) -> Result<Request> {
    Ok(Request::DecideWork { id: task.id, action, note: note.map(long_text).transpose()?, shown: sha256 })
}

/// From the project's root. A path that names no file from `directory` is taken as the diff lists it.
pub fn path_typed_in(project: &Project, directory: &Path, typed: &str) -> String {
    let found = directory.join(typed).canonicalize().ok().and_then(|path| project.files().path_in_project(&path));
    found.unwrap_or_else(|| typed.trim_start_matches("./").to_owned())
}

pub fn diff(project: &Project, id: &TaskRef, only_files: bool, scope: Scope, output: Output) -> Result<()> {
    let project = &project.at(&site_of_work(project, id))?;
    let tasks = project.tasks();
    let task = &tasks.backlog().tasks[tasks.backlog().find(id)?];
    let review = project.review_of(task)?;
    if let Some(cause) = &review.unknown {
        return Err(Error::new(format!("the changes of {} are not known: {cause}", task.id)));
    }
    if scope == Scope::SinceReview && review.since_review.is_none() {
        return Err(Error::new(format!(
            "{} has not been sent back on this machine, or has been accepted since",
            task.id
        ))
        .hint("leave out --since-review"));
    }
    let files = review.files_in(scope);
    let patch = if only_files { None } else { Some(project.patch_of(task, scope)?) };
    if !output.json {
        print_notes(&review, files, only_files);
    }
    let json = || {
        json!({
            "id": task.id,
            "sha256": review.shown,
            "tree": review.tree,
            "files": files.iter().map(to_json).collect::<Vec<_>>(),
            "untouched": review.untouched,
            "undone": review.undone,
            "notes": review.notes,
            "comments": review.comments,
            "diff": patch,
        })
    };
    output.print(json, || patch.clone().unwrap_or_else(|| file_list(&review, files)))
}

fn to_json(file: &ChangedFile) -> Value {
    json!({
        "path": file.path,
        "status": file.status(),
        "renamed_from": file.renamed_from,
        "added": file.lines.map(|lines| lines.added),
        "removed": file.lines.map(|lines| lines.removed),
        "planned": file.planned,
        "doubt": file.doubt,
        "changed_since": file.changed_since,
    })
}

fn flags(file: &ChangedFile) -> Vec<&'static str> {
    let mut flags = Vec::new();
    if file.planned == Some(false) {
        flags.push("not in the plan");
    }
    if file.is_restored {
        flags.push("restored");
    }
    flags.extend(file.doubt.map(|doubt| doubt.describe()));
    if file.changed_since {
        flags.push("changed since");
    }
    flags
}

/// On standard error, so that the diff can be piped.
fn print_notes(review: &Review, files: &[ChangedFile], are_files_listed: bool) {
    if files.is_empty() {
        note("No file changed.");
    }
    for file in files {
        if !are_files_listed && !flags(file).is_empty() {
            note(&format!("note: {}: {}", one_line(&file.path), flags(file).join("; ")));
        }
    }
    for text in &review.notes {
        note(&format!("note: {text}"));
    }
}

fn file_list(review: &Review, files: &[ChangedFile]) -> String {
    let mut rows = Vec::new();
    for file in files {
        let name = match &file.renamed_from {
            Some(old) => format!("{old} → {}", file.path),
            None => file.path.clone(),
        };
        let lines = file.lines.map_or("binary".to_owned(), |lines| lines.to_string());
        rows.push(vec![file.status().to_owned(), one_line(&name), lines, flags(file).join("; ")]);
    }
    for path in &review.untouched {
        rows.push(vec!["planned".to_owned(), one_line(path), String::new(), "not changed".to_owned()]);
    }
    for path in &review.undone {
        rows.push(vec!["planned".to_owned(), one_line(path), String::new(), "change undone".to_owned()]);
    }
    let total = LineCounts::total(files.iter().filter_map(|file| file.lines));
    format!("{}{}, {total}", table(&rows), count(files.len(), "file"))
}
