//! Printing, as text or JSON, so that nothing from a file can steer the terminal.

use std::io;
use std::io::Write;
use std::process::ExitCode;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::error::{Error, ErrorKind, Result};
use crate::model::fault::Fault;
use crate::model::text;
use crate::model::text::printable;
use crate::project::{Masked, OperationReport};

const MAX_FAULTS_SHOWN: usize = 10;

#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub json: bool,
}

fn masked_json(masked: &Masked) -> Value {
    json!({"kind": masked.kind.as_str(), "field": masked.field, "line": masked.line, "excerpt": masked.excerpt})
}

impl Output {
    pub fn print(self, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) -> Result<()> {
        let text = if self.json { escaped(&json()) } else { printable(&text()).into_owned() };
        if text.is_empty() {
            return Ok(());
        }
        writeln!(io::stdout().lock(), "{}", text.trim_end_matches('\n')).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => error.into(),
            _ => Error::io("write to", "standard output".as_ref(), &error),
        })
    }

    /// `empty` goes to standard error, so that a pipe sees no lines where there are no items.
    pub fn list<T>(
        self,
        items: &[T],
        json: impl Fn(&T) -> Value,
        row: impl Fn(&T) -> Vec<String>,
        empty: &str,
    ) -> Result<()> {
        if items.is_empty() && !self.json {
            note(empty);
        }
        self.print(|| items.iter().map(json).collect(), || table(&items.iter().map(row).collect::<Vec<_>>()))
    }

    /// Prints what was done, or the main thing that changed with the ids of all of them.
    pub fn change(self, report: &OperationReport, changed: impl FnOnce(&str) -> Result<Value>) -> Result<()> {
        warn_of_each(&report.warnings);
        let mut object = match report.subjects.first() {
            Some(id) if self.json => changed(id)?,
            _ => json!({"id": null}),
        };
        object["ids"] = report.subject_names().into();
        self.masked(&report.masked, &mut object);
        self.print(|| object, || report.summary.clone())
    }

    /// Names the secrets on standard error, and adds them to the object that is about to be printed.
    pub fn masked(self, masked: &[Masked], object: &mut Value) {
        if masked.is_empty() {
            return;
        }
        note(&format!("warning: masked {}:\n{}", text::count(masked.len(), "secret"), Masked::list(masked)));
        note("hint: to store the text as written, a person can undo this and repeat it with --keep-secrets");
        object["masked"] = masked.iter().map(masked_json).collect();
    }

    pub(super) fn would_mask(self, masked: &[Masked], object: &mut Value) {
        if masked.is_empty() {
            return;
        }
        note(&format!("warning: would mask {}:\n{}", text::count(masked.len(), "secret"), Masked::list(masked)));
        object["masked"] = masked.iter().map(masked_json).collect();
    }

    pub fn faults(self, faults: &[Fault]) {
        let mut damage: Vec<&Fault> = Vec::new();
        for fault in faults {
            if fault.kind.is_damage() && damage.len() < MAX_FAULTS_SHOWN && !damage.contains(&fault) {
                damage.push(fault);
            }
        }
        warn_of_each(&damage);
        if !damage.is_empty() {
            note("hint: `meridian-tui doctor` lists every fault and what to do");
        }
    }

    pub fn failure(self, error: &Error) -> ExitCode {
        if error.kind == ErrorKind::ClosedPipe {
            return ExitCode::SUCCESS;
        }
        note(&format!("error: {}", error.cause));
        if let Some(hint) = &error.hint {
            note(&format!("hint: {hint}"));
        }
        ExitCode::FAILURE
    }
}

/// A line on standard error. If that is closed, there is nobody left to tell.
pub fn note(text: &str) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

pub(super) fn warn_of_each(warnings: &[impl std::fmt::Display]) {
    for warning in warnings {
        note(&format!("warning: {warning}"));
    }
}

/// JSON itself lets some control characters through.
fn escaped(value: &Value) -> String {
    let mut text = String::new();
    for character in format!("{value:#}").chars() {
        if character != '\n' && text::is_unsafe(character) {
            text.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            text.push(character);
        }
    }
    text
}

/// Aligns columns, and drops those that are empty throughout.
pub fn table(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (cell, width) in row.iter().zip(&mut widths) {
            *width = cell.width().max(*width);
        }
    }
    let mut table = String::new();
    for row in rows {
        let mut line = String::new();
        for (cell, &width) in row.iter().zip(&widths) {
            if width > 0 {
                line.push_str(cell);
                line.push_str(&" ".repeat(width - cell.width() + 2));
            }
        }
        table.push_str(line.trim_end());
        table.push('\n');
    }
    table
}

/// `label  value` lines, leaving out those without a value.
pub fn facts<Label: Into<String>>(pairs: impl IntoIterator<Item = (Label, String)>) -> String {
    let known = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    table(&known.map(|(label, value)| vec![label.into(), text::one_line(&value)]).collect::<Vec<_>>())
}
