//! What speaks for a task being done: what was promised, beside what was edited and run.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::fields::Fields;
use crate::model::plan::Plan;
use crate::model::task::checks::{Check, exit_code_is_its_own, is_narrower};
use crate::model::task::code::Commit;
use crate::model::task::criteria::{Point, criteria};
use crate::model::task::planned_files::{covers, forbidden_files, is_planned, named_files};
use crate::model::text::decode;
use crate::model::time::Time;

/// No check says anything about these, so editing one does not outdate a result.
const PROSE_ENDINGS: [&str; 4] = [".md", ".txt", ".rst", ".adoc"];

pub fn is_prose(path: &str) -> bool {
    PROSE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    /// The exit code was another command's, as after a pipe.
    Unclear,
}

impl Outcome {
    pub fn of(command: &str, success: bool) -> Self {
        if !exit_code_is_its_own(command) {
            return Self::Unclear;
        }
        if success { Self::Passed } else { Self::Failed }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unclear => "unclear",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub outcome: Outcome,
    pub command: String,
    pub at: Time,
}

/// What agents did for one task on this machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EvidenceLog {
    pub files: BTreeSet<String>,
    /// The last run of each check since code was last edited.
    pub runs: BTreeMap<Check, Run>,
    /// Oldest first.
    pub commits: Vec<Commit>,
}

impl EvidenceLog {
    pub fn edited(&mut self, path: &str) {
        self.files.insert(path.to_owned());
        if !is_prose(path) {
            self.runs.clear();
        }
    }

    /// A part that passes says nothing for the whole that failed.
    pub fn ran(&mut self, check: Check, run: &Run) {
        let stands = |last: &Run| {
            last.outcome == Outcome::Failed
                && (run.outcome == Outcome::Unclear || is_narrower(&run.command, &last.command))
        };
        if !self.runs.get(&check).is_some_and(stands) {
            self.runs.insert(check, run.clone());
        }
    }

    fn with(&self, outcome: Option<Outcome>) -> impl Iterator<Item = Check> {
        Check::ALL.into_iter().filter(move |check| self.runs.get(check).map(|run| run.outcome) == outcome)
    }

    /// Such as `tests, lint failed on the last run`.
    pub fn failure(&self) -> Option<String> {
        let failed: Vec<&str> = self.with(Some(Outcome::Failed)).map(Check::label).collect();
        if failed.is_empty() {
            return None;
        }
        Some(format!("{} failed on the last run", failed.join(", ")))
    }

    pub fn has_passed(&self) -> bool {
        self.with(Some(Outcome::Passed)).any(|check| check == Check::Tests) && self.failure().is_none()
    }

    /// Tests are always expected, and the others where the brief names them. Work by hand leaves no trace to judge.
    pub fn omission(&self, brief: &Fields) -> Option<String> {
        let named = Check::in_brief(brief);
        let missing = self.with(None).filter(|check| *check == Check::Tests || named.contains(check));
        let missing: Vec<&str> = missing.map(Check::label).collect();
        if missing.is_empty() || self.files.iter().all(|path| is_prose(path)) {
            return None;
        }
        Some(format!("{} did not run since the last edit", missing.join(", ")))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct File {
    pub path: String,
    /// Absent where there is no approved plan to compare with.
    pub planned: Option<bool>,
    pub touched: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Evidence {
    pub criteria: Vec<Point>,
    pub steps: Vec<Point>,
    pub checks: BTreeMap<Check, Run>,
    pub files: Vec<File>,
}

impl Evidence {
    pub fn gather(brief: Option<&Fields>, plan: &Plan, evidence_log: &EvidenceLog) -> Self {
        let approval = if plan.state().is_frozen() { plan.last_approval() } else { None };
        let named = approval.map(|record| named_files(&decode(&record.bytes())));
        let forbidden = approval.map(|record| forbidden_files(&decode(&record.bytes()))).unwrap_or_default();
        let mut files = Vec::new();
        for path in &evidence_log.files {
            let planned = named.as_ref().map(|names| is_planned(path, names, &forbidden));
            files.push(File { path: path.clone(), planned, touched: true });
        }
        for name in named.unwrap_or_default() {
            if !evidence_log.files.iter().any(|path| covers(&name, path)) {
                files.push(File { path: name, planned: Some(true), touched: false });
            }
        }
        Self {
            criteria: brief.map(criteria).unwrap_or_default(),
            steps: plan.steps().into_iter().map(|step| Point { text: step.words, done: step.is_ticked }).collect(),
            checks: evidence_log.runs.clone(),
            files,
        }
    }
}
