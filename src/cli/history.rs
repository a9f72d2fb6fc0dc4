//! `meridian-tui audit`, `undo` and `redo`

use std::cmp::Reverse;

use serde_json::json;

use crate::agent::worktrees;
use crate::cli::output::{Output, note, warn_of_each};
use crate::error::Result;
use crate::model::activity::audit::{AuditEntry, AuditOutcome};
use crate::model::activity::worktree::Site;
use crate::model::query::{Query, Searched};
use crate::model::text::{count, one_line, truncate};
use crate::model::time;
use crate::project::{Project, Request, find_audit};

const SUMMARY_COLUMNS: usize = 120;

pub fn audit(project: &Project, query: &str, limit: Option<usize>, output: Output) -> Result<()> {
    let parsed = Query::parse_for(Searched::Audit, query, project.now())?;
    let limit = limit.unwrap_or(usize::MAX);
    let mut matching = Vec::new();
    let mut unreadable = 0;
    for stretch in project.audit_log().backwards()? {
        let stretch = stretch?;
        for position in find_audit(&stretch.entries, &parsed).positions {
            matching.push(stretch.entries[position].clone());
        }
        unreadable += stretch.unreadable;
        if matching.len() >= limit {
            break;
        }
    }
    if unreadable > 0 {
        note(&format!("warning: skipped {}; `meridian-tui doctor` shows where", count(unreadable, "unreadable line")));
    }
    matching.sort_by_key(|entry| Reverse(entry.time));
    matching.truncate(limit);
    let empty = if query.is_empty() { "Nothing has been recorded yet." } else { "No matches." };
    output.list(&matching, |entry| entry.fields().into(), row, empty)
}

fn row(entry: &AuditEntry) -> Vec<String> {
    let outcome = match entry.outcome {
        AuditOutcome::Succeeded => "",
        AuditOutcome::Failed => "failed",
        AuditOutcome::Started => "started",
        AuditOutcome::Unknown => "not known",
    };
    vec![
        entry.time.map(time::short).unwrap_or_default(),
        entry.agent.clone(),
        entry.tool.clone(),
        outcome.to_owned(),
        entry.tasks.first().map(|id| one_line(id)).unwrap_or_default(),
        truncate(&entry.summary, SUMMARY_COLUMNS).into_owned(),
    ]
}

pub fn reverse(project: &Project, request: &Request, output: Output) -> Result<()> {
    let report = worktrees::perform(project, &Site::Here, request)?;
    warn_of_each(&report.warnings);
    output.print(
        || json!({"id": report.subjects.first(), "ids": report.subjects, "summary": report.summary}),
        || report.summary.clone(),
    )
}
