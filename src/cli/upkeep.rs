//! The commands about the project as a whole: `doctor`, `audit`, `undo` and `redo`.

use std::process::ExitCode;

use serde_json::json;

use super::output::{Output, note};
use crate::{
    error::{ErrorKind, Result},
    model::{
        audit::AuditEntry,
        fault::{Fault, FaultKind},
        query::Query,
        text::{count, one_line, truncate},
        time,
    },
    project::{Project, Request, find_audit},
};

const SUMMARY_COLUMNS: usize = 120;

pub fn doctor(project: &Project, fix: bool, output: Output) -> Result<ExitCode> {
    let mut faults = project.doctor();
    let (mut fixed, mut notes) = (Vec::new(), Vec::new());
    if fix && faults.iter().any(|fault| fault.fixable || fault.kind.is_damage()) {
        let done = project.perform(&Request::Repair)?;
        let before = std::mem::replace(&mut faults, project.doctor());
        fixed = before
            .into_iter()
            .filter(|old| !faults.iter().any(|left| left.file == old.file && left.message == old.message))
            .collect();
        notes = [vec![done.summary], done.warnings].concat();
    }
    let failing = faults.iter().filter(|fault| fault.kind != FaultKind::Lint).count();
    let has_plugin = project.store().has_plugin();
    let text = || {
        let describe = |fault: &Fault| {
            format!("{}{fault}\n    {}", if fault.kind == FaultKind::Lint { "warning: " } else { "" }, fault.hint)
        };
        let verdict =
            match (failing, faults.iter().filter(|fault| fault.fixable && fault.kind != FaultKind::Lint).count()) {
                (0, _) => "No faults.".to_owned(),
                (_, 0) => format!("{} for you to decide.", count(failing, "fault")),
                (_, fixable) => format!("{}; `meridian-tui doctor --fix` repairs {fixable}.", count(failing, "fault")),
            };
        let lines = fixed
            .iter()
            .map(|fault| format!("fixed: {fault}"))
            .chain(notes.iter().cloned())
            .chain(faults.iter().map(describe));
        lines.chain([verdict]).collect::<Vec<_>>().join("\n")
    };
    let printed = output.print(
        || json!({"ok": failing == 0, "faults": faults, "fixed": fixed, "notes": notes, "plugin": has_plugin}),
        text,
    );
    if printed.is_ok() && !has_plugin && !output.json {
        note("note: the OpenCode plugin is not installed; `meridian-tui init` adds it");
    }
    match printed {
        // The verdict stands even if the reader has gone, as in `doctor | head`.
        Err(error) if error.kind != ErrorKind::ClosedPipe => Err(error),
        _ => Ok(if failing == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}

pub fn audit(project: &Project, query: &str, limit: Option<usize>, output: Output) -> Result<()> {
    let parsed = Query::parse(query, project.now())?;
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
    let done = project.perform(request)?;
    done.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
    output.print(
        || json!({"id": done.subjects.first(), "ids": done.subjects, "summary": done.summary}),
        || done.summary.clone(),
    )
}
