//! `meridian-tui import`

use std::io;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cli::import_tasks;
use crate::cli::output::{Output, note, table, warn_of_each};
use crate::error::{Error, Result};
use crate::model::text::{one_line, truncate};
use crate::model::time;
use crate::project::{
    Foreign, Import, Project, Request, Source, holds_memories, read_piped_tasks, read_source, read_tasks,
    task_sources_in,
};

const HEADLINE_COLUMNS: usize = 80;

/// A relative `path` is from `directory`, as `-C` has it.
pub fn run(project: &Project, directory: &Path, path: Option<PathBuf>, dry_run: bool, output: Output) -> Result<()> {
    let mut offered = match path {
        Some(path) if path.as_os_str() == "-" => {
            return import_tasks::run(project, read_piped_tasks(&standard_input()?)?, dry_run, output);
        }
        Some(path) => {
            let path = if directory == Path::new(".") { path } else { directory.join(path) };
            if holds_memories(&path) {
                point_to_tasks(&path);
            } else if let Some(source) = read_tasks(&path)? {
                return import_tasks::run(project, source, dry_run, output);
            }
            memories_of(&path, read_source(&path)?)
        }
        None => read_usual_sources(project, directory)?,
    };
    let masked = project.mask_import(&mut offered)?;
    let mut foreign = offered.clone();
    warn_of_each(&project.imports().leave_out_purged(&mut foreign));
    let preview = project.imports().preview(&foreign);
    let masked = preview.masked_in_new(&offered, masked);
    let mut object = json!({
        "id": null,
        "ids": [],
        "memories": preview.new.iter().map(|entry| to_json(entry)).collect::<Value>(),
        "repeats": preview.repeats,
        "dry_run": dry_run,
    });
    if dry_run {
        output.would_mask(&masked, &mut object);
        return output.print(|| object, || preview_text(&preview));
    }
    let report = project.perform(&Request::Import(foreign.clone()))?;
    object["id"] = json!(report.subjects.first());
    object["ids"] = json!(report.subjects);
    output.masked(&masked, &mut object);
    output.print(|| object, || report.told())
}

fn standard_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|error| Error::io("read", "standard input".as_ref(), &error))?;
    Ok(bytes)
}

/// One import takes either memories or tasks.
fn point_to_tasks(folder: &Path) {
    for source in task_sources_in(folder) {
        note(&format!("hint: there are tasks in {}; give that path to import them", source.display()));
    }
}

fn read_usual_sources(project: &Project, directory: &Path) -> Result<Vec<Foreign>> {
    point_to_tasks(directory);
    let paths = project.imports().usual_sources();
    if paths.is_empty() {
        return Err(Error::new("there is no store in .opencode/memory or .agents/memory, and no MEMORY.md")
            .hint("give the path of one, or of a backlog; `-` reads standard input"));
    }
    let mut memories = Vec::new();
    for path in &paths {
        memories.extend(memories_of(path, project.imports().read_found(path)?));
    }
    Ok(memories)
}

/// Prints the source's warnings on the way.
fn memories_of(path: &Path, source: Source) -> Vec<Foreign> {
    for warning in &source.warnings {
        note(&format!("warning: {}: {warning}", path.display()));
    }
    if source.memories.is_empty() {
        note(&format!("warning: {} holds no memories or tasks", path.display()));
    }
    source.memories
}

fn to_json(entry: &Foreign) -> Value {
    json!({
        "imported_id": entry.id,
        "title": entry.title,
        "summary": entry.summary,
        "tags": entry.tags,
        "timestamp": entry.added.map(time::stamp),
        "archived": entry.is_archived,
    })
}

fn preview_text(preview: &Import<'_>) -> String {
    let rows: Vec<Vec<String>> = preview.new.iter().map(|entry| row(entry)).collect();
    let text = format!("{}\n{}", table(&rows).trim_end(), preview.describe("Would import"));
    text.trim_start_matches('\n').to_owned()
}

fn row(entry: &Foreign) -> Vec<String> {
    let day = entry.added.map(|added| time::local(added).date().to_string()).unwrap_or_default();
    let state = if entry.is_archived { "archived" } else { "" };
    let headline = truncate(&one_line(entry.title.as_ref().unwrap_or(&entry.summary)), HEADLINE_COLUMNS).into_owned();
    vec![one_line(entry.id.as_deref().unwrap_or_default()), day, state.to_owned(), headline]
}
