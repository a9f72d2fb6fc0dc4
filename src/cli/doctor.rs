//! `meridian-tui doctor`

use std::process::ExitCode;

use serde_json::json;

use crate::cli::output::{Output, note};
use crate::error::{ErrorKind, Result};
use crate::model::fault::Fault;
use crate::model::text::count;
use crate::project::{Project, Request};

pub fn run(project: &Project, fix: bool, output: Output) -> Result<ExitCode> {
    let mut faults = project.doctor();
    let (mut fixed, mut notes) = (Vec::new(), Vec::new());
    if fix && faults.iter().any(|fault| fault.fixable || fault.kind.is_damage()) {
        let report = project.perform(&Request::Repair)?;
        let before = std::mem::replace(&mut faults, project.doctor());
        fixed = before
            .into_iter()
            .filter(|old| !faults.iter().any(|left| left.file == old.file && left.message == old.message))
            .collect();
        notes = [vec![report.summary], report.warnings].concat();
    }
    let failing = faults.iter().filter(|fault| fault.counts()).count();
    let has_plugin = project.store().has_plugin();
    let text = || {
        let describe =
            |fault: &Fault| format!("{}{fault}\n    {}", if fault.counts() { "" } else { "warning: " }, fault.hint);
        let verdict = match (failing, faults.iter().filter(|fault| fault.fixable && fault.counts()).count()) {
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
