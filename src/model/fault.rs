//! Something wrong in the files, with where it is and what to do.

use std::fmt;

use serde::Serialize;

use crate::error::{Error, NextStep, Remedy};

/// The hint for something that was not found, and may only be out of sight.
pub const PARTLY_READ: &str = "a file could not be read in full; `meridian-tui doctor` says why";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Unreadable,
    ConflictMarker,
    DuplicateId,
    Cycle,
    MissingDependency,
    FolderWithoutEntry,
    StaleBrief,
    Installation,
    DriftedPlan,
    /// Sound files, in which a merge has tied something to the wrong entry or lost it.
    Merge,
    /// Valid, but probably not what was meant. It does not fail `doctor`.
    Lint,
}

impl FaultKind {
    /// Whether what is shown may be incomplete, or changes may be refused.
    pub fn is_damage(self) -> bool {
        matches!(self, Self::Unreadable | Self::ConflictMarker | Self::DuplicateId)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    pub kind: FaultKind,
    /// From the project's root.
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
    pub hint: Remedy,
    /// Whether `doctor --fix` repairs it.
    pub fixable: bool,
}

impl Fault {
    /// `file` is given from `.meridian/`.
    pub fn new(kind: FaultKind, file: &str, line: Option<usize>, message: impl Into<String>) -> Self {
        let hint = match kind {
            FaultKind::ConflictMarker => "finish the merge: keep one side or both, and delete the markers".into(),
            FaultKind::DuplicateId => "give one of them another id in an editor, and update what refers to it".into(),
            FaultKind::Cycle | FaultKind::MissingDependency => {
                Remedy::with_step("change what it waits for: ", NextStep::ChangeDependencies, "")
            }
            _ => "correct it in an editor".into(),
        };
        Self {
            kind,
            file: if file.is_empty() { ".meridian".to_owned() } else { format!(".meridian/{file}") },
            line,
            message: message.into(),
            hint,
            fixable: false,
        }
    }

    /// In a file that is named from the project's root.
    pub fn in_root(kind: FaultKind, file: &str, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), ..Self::new(kind, "", None, message) }
    }

    pub fn from_error(file: &str, error: Error) -> Self {
        let fault = Self::new(FaultKind::Unreadable, file, None, "");
        Self { message: error.cause_after_naming(&fault.file), hint: error.hint.unwrap_or_default(), ..fault }
    }

    pub fn hint(self, hint: impl Into<Remedy>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// `repair` completes the sentence "`doctor --fix` …".
    pub fn fixed_by(self, repair: &str) -> Self {
        Self { fixable: true, hint: Remedy::with_step("", NextStep::Repair, format!(" {repair}")), ..self }
    }

    /// Whether it fails `doctor` and waits in the inbox, which a mere warning does not.
    pub fn counts(&self) -> bool {
        self.kind != FaultKind::Lint
    }

    pub fn location(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.location(), self.message)
    }
}

pub fn hide_entries(faults: &[Fault]) -> bool {
    faults.iter().any(|fault| fault.kind == FaultKind::Unreadable && !fault.fixable)
}

pub fn is_conflict_marker(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    let labelled = |mark: &&[u8; 7]| line.strip_prefix(&mark[..]).is_some_and(|rest| matches!(rest, [] | [b' ', ..]));
    line == b"=======" || [b"<<<<<<<", b">>>>>>>", b"|||||||"].iter().any(labelled)
}

/// One fault for each conflict, at the line where it opens.
pub fn conflicts(file: &str, text: &[u8]) -> Vec<Fault> {
    if memchr::memmem::find(text, b"<<<<<<<").is_none() {
        return Vec::new();
    }
    let mut faults = Vec::new();
    for (line, number) in text.split(|&byte| byte == b'\n').zip(1..) {
        if line.starts_with(b"<") && is_conflict_marker(line) {
            faults.push(Fault::new(FaultKind::ConflictMarker, file, Some(number), "git conflict markers"));
        }
    }
    faults
}
