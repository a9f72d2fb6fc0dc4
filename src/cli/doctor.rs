//! `meridian-tui doctor`

use std::process::ExitCode;

use serde_json::json;

use crate::cli::output::{Output, note};
use crate::error::{ErrorKind, Result};
use crate::model::fault::Fault;
use crate::model::text::count;
use crate::project::{Project, Request};

#[derive(Default)]
struct Examination {
    faults: Vec<Fault>,
    fixed: Vec<Fault>,
    /// What the repair said.
    notes: Vec<String>,
}

impl Examination {
    fn repair(self, project: &Project) -> Result<Self> {
        let report = project.perform(&Request::Repair)?;
        let faults = project.doctor();
        let mut fixed = self.faults;
        fixed.retain(|old| !faults.iter().any(|left| left.file == old.file && left.message == old.message));
        Ok(Self { faults, fixed, notes: [vec![report.summary], report.warnings].concat() })
    }

    fn failing(&self) -> usize {
        self.faults.iter().filter(|fault| fault.counts()).count()
    }

    fn verdict(&self) -> String {
        let fixable = self.faults.iter().filter(|fault| fault.fixable && fault.counts()).count();
        match (self.failing(), fixable) {
            (0, _) => "No faults.".to_owned(),
            (failing, 0) => format!("{} for you to decide.", count(failing, "fault")),
            (failing, _) => format!("{}; `meridian-tui doctor --fix` repairs {fixable}.", count(failing, "fault")),
        }
    }

    fn to_text(&self) -> String {
        let mut lines: Vec<String> = self.fixed.iter().map(|fault| format!("fixed: {fault}")).collect();
        lines.extend_from_slice(&self.notes);
        for fault in &self.faults {
            let label = if fault.counts() { "" } else { "warning: " };
            lines.push(format!("{label}{fault}\n    {}", fault.hint));
        }
        lines.push(self.verdict());
        lines.join("\n")
    }
}

pub fn run(project: &Project, fix: bool, output: Output) -> Result<ExitCode> {
    let mut examination = Examination { faults: project.doctor(), ..Examination::default() };
    if fix && examination.faults.iter().any(|fault| fault.fixable || fault.kind.is_damage()) {
        examination = examination.repair(project)?;
    }
    let is_sound = examination.failing() == 0;
    let has_plugin = project.installation().has_plugin();
    let Examination { faults, fixed, notes } = &examination;
    let json = || json!({"ok": is_sound, "faults": faults, "fixed": fixed, "notes": notes, "plugin": has_plugin});
    match output.print(json, || examination.to_text()) {
        Ok(()) if !has_plugin && !output.json => note(
            "note: the OpenCode plugin is not installed; `meridian-tui init` adds it, and `--host` sets up another host",
        ),
        Ok(()) => {}
        // The verdict stands even if the reader has gone, as in `doctor | head`.
        Err(error) if error.kind == ErrorKind::ClosedPipe => {}
        Err(error) => return Err(error),
    }
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
