//! `meridian-tui import`

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cli::output::{Output, note, table};
use crate::error::{Error, Result};
use crate::model::text::{one_line, truncate};
use crate::model::time;
use crate::project::{Project, Request, Source};

const HEADLINE_COLUMNS: usize = 80;

/// A relative `path` is from `directory`, as `-C` has it.
pub fn run(project: &Project, directory: &Path, path: Option<PathBuf>, dry_run: bool, output: Output) -> Result<()> {
    let is_named = path.is_some();
    let paths = path.map_or_else(|| project.store().foreign_stores(), |path| vec![directory.join(path)]);
    if paths.is_empty() {
        return Err(Error::new("there is no store in .opencode/memory or .agents/memory, and no MEMORY.md")
            .hint("give the path of one"));
    }
    let mut foreign = Vec::new();
    for path in &paths {
        let source = if is_named { Source::read(path)? } else { Source::read_found(project.store(), path)? };
        source.warnings.iter().for_each(|warning| note(&format!("warning: {}: {warning}", path.display())));
        if source.memories.is_empty() {
            note(&format!("warning: {} holds no memories", path.display()));
        }
        foreign.extend(source.memories);
    }
    let (offered, masked) = project.mask_import(foreign)?;
    let mut foreign = offered.clone();
    for warning in project.leave_out_purged(&mut foreign) {
        note(&format!("warning: {warning}"));
    }
    let preview = project.preview_import(&foreign);
    let (summary, ids) = match dry_run {
        true => (preview.describe("Would import"), Vec::new()),
        false => {
            let report = project.perform(&Request::Import(foreign.clone()))?;
            (report.told(), report.subjects)
        }
    };
    let mut object = {
        let memories = preview.new.iter().map(|own| {
            json!({"imported_id": own.id, "title": own.title, "summary": own.summary, "tags": own.tags, "timestamp": own.added.map(time::stamp), "archived": own.is_archived})
        });
        json!({"id": ids.first(), "ids": ids, "memories": memories.collect::<Value>(), "repeats": preview.repeats, "dry_run": dry_run})
    };
    let masked = preview.masked_in_new(&offered, masked);
    if dry_run {
        output.would_mask(&masked, &mut object);
    } else {
        output.masked(&masked, &mut object);
    }
    let text = || {
        let rows = preview.new.iter().filter(|_| dry_run).map(|own| {
            let headline =
                truncate(&one_line(own.title.as_ref().unwrap_or(&own.summary)), HEADLINE_COLUMNS).into_owned();
            let day = own.added.map(|added| time::local(added).date().to_string());
            vec![
                one_line(own.id.as_deref().unwrap_or_default()),
                day.unwrap_or_default(),
                if own.is_archived { "archived" } else { "" }.to_owned(),
                headline,
            ]
        });
        format!("{}\n{summary}", table(&rows.collect::<Vec<_>>()).trim_end()).trim_start_matches('\n').to_owned()
    };
    output.print(|| object, text)
}
