//! `meridian-tui import`

use std::io;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cli::import_tasks;
use crate::cli::output::{Output, note, table, warn_of_each};
use crate::error::{Error, Result};
use crate::model::text::{count, one_line, truncate};
use crate::model::time;
use crate::project::{
    Foreign, Import, Project, Request, Source, holds_memories, read_piped_memories, read_piped_tasks, read_source,
    read_tasks, task_sources_in,
};

const HEADLINE_COLUMNS: usize = 80;

#[derive(Clone, Copy)]
pub struct Options {
    pub dry_run: bool,
    pub personal: bool,
}

/// A relative `path` is from `directory`, as `-C` has it.
pub fn run(project: &Project, directory: &Path, path: Option<PathBuf>, options: Options, output: Output) -> Result<()> {
    let sources = match path {
        Some(path) if path.as_os_str() == "-" => {
            let input = standard_input()?;
            let Some(source) = read_piped_memories(&input) else {
                return import_tasks::run(project, read_piped_tasks(&input)?, options.dry_run, output);
            };
            vec![("standard input".to_owned(), source)]
        }
        Some(path) => {
            let path = if directory == Path::new(".") { path } else { directory.join(path) };
            if holds_memories(&path) {
                point_to_tasks(&path);
            } else if let Some(source) = read_tasks(&path)? {
                return import_tasks::run(project, source, options.dry_run, output);
            }
            vec![(path.display().to_string(), read_source(&path)?)]
        }
        None => read_usual_sources(project, directory)?,
    };
    import_memories(project, joined(sources, options), options.dry_run, output)
}

/// Each comes with its name, for its warnings. What stays in `personal` is left out.
fn joined(sources: Vec<(String, Source)>, options: Options) -> Source {
    let mut all = Source::default();
    for (name, Source { memories, personal, mut warnings }) in sources {
        if memories.is_empty() && personal.is_empty() && warnings.is_empty() {
            warnings.push("it holds no memories or tasks".to_owned());
        }
        all.memories.extend(memories);
        if options.personal {
            all.memories.extend(personal);
        } else if !personal.is_empty() {
            let number = count(personal.len(), "personal memory");
            warnings.push(format!("left out {number}, since memories are committed; --personal takes them too"));
            all.personal.extend(personal);
        }
        all.warnings.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
    }
    all
}

fn import_memories(project: &Project, source: Source, dry_run: bool, output: Output) -> Result<()> {
    let Source { memories: mut offered, personal, mut warnings } = source;
    let masked = project.mask_import(&mut offered)?;
    let mut foreign = offered.clone();
    warnings.extend(project.imports().leave_out_purged(&mut foreign));
    warn_of_each(&warnings);
    let preview = project.imports().preview(&foreign);
    let masked = preview.masked_in_new(&offered, masked);
    let mut object = json!({
        "id": null,
        "ids": [],
        "memories": preview.new.iter().map(|entry| to_json(entry)).collect::<Value>(),
        "repeats": preview.repeats,
        "personal_left_out": personal.len(),
        "warnings": warnings,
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

fn read_usual_sources(project: &Project, directory: &Path) -> Result<Vec<(String, Source)>> {
    point_to_tasks(directory);
    let imports = project.imports();
    for advice in imports.advice_on_other_stores() {
        note(&format!("hint: {advice}"));
    }
    let mut sources = Vec::new();
    for path in imports.usual_sources() {
        let name = path.strip_prefix(project.root()).unwrap_or(&path).display().to_string();
        sources.push((name, imports.read_found(&path)?));
    }
    if sources.is_empty() {
        return Err(Error::new("there are no notes or decision records in the usual places, and no MEMORY.md")
            .hint("give the path of a file or folder of them, or of a backlog; `-` reads standard input"));
    }
    Ok(sources)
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
