//! `meridian-tui audit`, `undo` and `redo`

use serde_json::json;

use crate::cli::output::{Output, note};
use crate::error::Result;
use crate::model::activity::audit::AuditEntry;
use crate::model::query::{Query, Searched};
use crate::model::text::{count, one_line, truncate};
use crate::model::time;
use crate::project::{Project, Request, find_audit};

const SUMMARY_COLUMNS: usize = 120;

pub fn audit(project: &Project, query: &str, limit: Option<usize>, output: Output) -> Result<()> {
    let parsed = Query::parse_for(Searched::Audit, query, project.now())?;
    let (mut matching, mut unreadable, limit) = (Vec::new(), 0, limit.unwrap_or(usize::MAX));
    for stretch in project.store().audit_backwards()? {
        let stretch = stretch?;
        matching.extend(
            find_audit(&stretch.entries, &parsed)
                .positions
                .into_iter()
                .map(|position| stretch.entries[position].clone()),
        );
        unreadable += stretch.unreadable;
        if matching.len() >= limit {
            break;
        }
    }
    if unreadable > 0 {
        note(&format!("warning: skipped {}; `meridian-tui doctor` shows where", count(unreadable, "unreadable line")));
    }
    matching.sort_by_key(|entry| std::cmp::Reverse(entry.time));
    let entries: Vec<&AuditEntry> = matching.iter().take(limit).collect();
    let row = |entry: &&AuditEntry| {
        vec![
            entry.time.map(time::short).unwrap_or_default(),
            entry.agent.clone(),
            entry.tool.clone(),
            if entry.success { "" } else { "failed" }.to_owned(),
            entry.tasks.first().map(|id| one_line(id)).unwrap_or_default(),
            truncate(&entry.summary, SUMMARY_COLUMNS).into_owned(),
        ]
    };
    output.list(
        &entries,
        |entry| entry.fields().into(),
        row,
        if query.is_empty() { "Nothing has been recorded yet." } else { "No matches." },
    )
}

pub fn reverse(project: &Project, request: &Request, output: Output) -> Result<()> {
    let report = project.perform(request)?;
    report.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
    output.print(
        || json!({"id": report.subjects.first(), "ids": report.subjects, "summary": report.summary}),
        || report.summary.clone(),
    )
}
