//! `meridian-tui import`, where the source holds tasks.

use serde_json::{Value, json};

use crate::cli::output::{Output, table, warn_of_each};
use crate::error::{Error, Result};
use crate::model::text::truncate;
use crate::project::{Arrival, Project, Relinked, Request, TaskImport, TaskSource};

const TITLE_COLUMNS: usize = 60;

pub fn run(project: &Project, source: TaskSource, dry_run: bool, output: Output) -> Result<()> {
    let TaskSource { tasks, mut warnings } = source;
    if tasks.is_empty() && !warnings.is_empty() {
        warn_of_each(&warnings);
        return Err(Error::new("no task could be read").hint("the lines above say why"));
    }
    let (import, mut masked, remarks) = if dry_run {
        let (import, masked) = project.preview_task_import(tasks)?;
        (import, masked, Vec::new())
    } else {
        let report = project.perform(&Request::ImportTasks(tasks))?;
        (report.imported.unwrap_or_default(), report.masked, report.warnings)
    };
    masked.retain(|secret| import.new.iter().any(|arrival| Some(arrival.index) == secret.entry));
    warnings.extend(import.warnings.iter().cloned().chain(remarks));
    warn_of_each(&warnings);
    let ids: Vec<&str> = if dry_run { Vec::new() } else { import.new.iter().map(|new| new.id.as_str()).collect() };
    let mut object = json!({
        "id": ids.first(),
        "ids": ids,
        "memories": [],
        "tasks": import.new.iter().map(to_json).collect::<Value>(),
        "linked": import.relinked.iter().map(links_to_json).collect::<Value>(),
        "repeats": import.repeats,
        "warnings": warnings,
        "dry_run": dry_run,
    });
    if dry_run {
        output.would_mask(&masked, &mut object);
        return output.print(|| object, || preview_text(&import));
    }
    output.masked(&masked, &mut object);
    output.print(|| object, || import.describe("Imported"))
}

fn to_json(arrival: &Arrival) -> Value {
    let task = &arrival.task;
    json!({
        "id": arrival.id,
        "imported_id": arrival.origin.id,
        "imported_from": arrival.origin.source(),
        "title": task.title,
        "status": task.status.as_str(),
        "priority": task.priority.word(),
        "type": task.kind,
        "tags": task.tags,
        "parent": task.parent,
        "depends_on": task.depends_on,
        "archived": arrival.is_archived,
    })
}

fn links_to_json(links: &Relinked) -> Value {
    json!({"id": links.id, "parent": links.parent, "depends_on": links.depends_on})
}

fn preview_text(import: &TaskImport) -> String {
    let mut text = table(&import.new.iter().map(row).collect::<Vec<_>>());
    for Relinked { id, parent, depends_on } in &import.relinked {
        text.push_str(&format!(
            "{id} is here already, and gains: {}\n",
            links(parent.as_deref(), depends_on).join(", ")
        ));
    }
    text + &import.describe("Would import")
}

fn row(arrival: &Arrival) -> Vec<String> {
    let task = &arrival.task;
    let mut remarks = links(task.parent.as_deref(), &task.depends_on);
    if arrival.is_archived {
        remarks.push("archived".to_owned());
    }
    let title = truncate(&task.title, TITLE_COLUMNS);
    vec![
        arrival.origin.id.clone(),
        arrival.id.to_string(),
        task.status.to_string(),
        task.priority.word().unwrap_or_default().to_owned(),
        if remarks.is_empty() { title.into_owned() } else { format!("{title}  ({})", remarks.join(", ")) },
    ]
}

fn links(parent: Option<&str>, depends_on: &[String]) -> Vec<String> {
    let mut links = Vec::from_iter(parent.map(|parent| format!("part of {parent}")));
    if !depends_on.is_empty() {
        links.push(format!("waits for {}", depends_on.join(" ")));
    }
    links
}
