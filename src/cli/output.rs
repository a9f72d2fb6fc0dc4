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
        if !text.is_empty() {
            writeln!(io::stdout().lock(), "{}", text.trim_end_matches('\n')).map_err(|error| match error.kind() {
                io::ErrorKind::BrokenPipe => error.into(),
                _ => Error::io("write to", "standard output".as_ref(), &error),
            })?;
        }
        Ok(())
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
        report.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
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

    pub fn would_mask(self, masked: &[Masked], object: &mut Value) {
        if masked.is_empty() {
            return;
        }
        note(&format!("warning: would mask {}:\n{}", text::count(masked.len(), "secret"), Masked::list(masked)));
        object["masked"] = masked.iter().map(masked_json).collect();
    }

    pub fn faults(self, faults: &[Fault]) {
        let is_new = |(place, fault): &(usize, &Fault)| fault.kind.is_damage() && !faults[..*place].contains(fault);
        let damage: Vec<_> = faults.iter().enumerate().filter(is_new).take(MAX_FAULTS_SHOWN).collect();
        damage.iter().for_each(|(_, fault)| note(&format!("warning: {fault}")));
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

/// JSON itself lets some control characters through.
fn escaped(value: &Value) -> String {
    let mut text = String::new();
    for character in format!("{value:#}").chars() {
        match character {
            unsafe_one if unsafe_one != '\n' && text::is_unsafe(unsafe_one) => {
                text.push_str(&format!("\\u{:04x}", u32::from(unsafe_one)))
            }
            plain => text.push(plain),
        }
    }
    text
}

/// Aligns columns, and drops those that are empty throughout.
pub fn table(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).filter(|(_, width)| **width > 0);
        let padded: String =
            cells.map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width() + 2))).collect();
        format!("{}\n", padded.trim_end())
    };
    rows.iter().map(line).collect()
}

/// `label  value` lines, leaving out those without a value.
pub fn facts<Label: Into<String>>(pairs: impl IntoIterator<Item = (Label, String)>) -> String {
    let known = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    table(&known.map(|(label, value)| vec![label.into(), text::one_line(&value)]).collect::<Vec<_>>())
}
