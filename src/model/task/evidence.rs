//! What speaks for a task being done: what was promised, beside what was edited and run.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::plan::Plan;
use crate::model::task::checks::{Check, exit_code_is_its_own, is_narrower};
use crate::model::task::code::Commit;
use crate::model::task::{Status, is_placeholder};
use crate::model::text::{decode, one_line};
use crate::model::time::Time;

/// No check says anything about these, so editing one does not outdate a result.
const PROSE_ENDINGS: [&str; 4] = [".md", ".txt", ".rst", ".adoc"];
/// Without a folder or backticks, only these tell a file's name from `e.g.` or `user.email`.
const CODE_ENDINGS: &str =
    "c cc cpp cs css go h html java js json jsx kt lock md mjs php py rb rs sh sql swift toml ts tsx vue yaml yml";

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
        match success {
            _ if !exit_code_is_its_own(command) => Self::Unclear,
            true => Self::Passed,
            false => Self::Failed,
        }
    }

    pub fn as_str(self) -> &'static str {
        ["passed", "failed", "unclear"][self as usize]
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
        (!failed.is_empty()).then(|| format!("{} failed on the last run", failed.join(", ")))
    }

    pub fn has_passed(&self) -> bool {
        self.with(Some(Outcome::Passed)).any(|check| check == Check::Tests) && self.failure().is_none()
    }

    /// Tests are always expected, and the others where the brief names them. Work by hand leaves no trace to judge.
    pub fn omission(&self, brief: &Fields) -> Option<String> {
        let named = Check::in_brief(brief);
        let missing = self.with(None).filter(|check| *check == Check::Tests || named.contains(check));
        let missing: Vec<&str> = missing.map(Check::label).collect();
        (!missing.is_empty() && !self.files.iter().all(|path| is_prose(path)))
            .then(|| format!("{} did not run since the last edit", missing.join(", ")))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Point {
    pub text: String,
    pub done: bool,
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
        let approval = plan.last_approval().filter(|_| plan.state().is_frozen());
        let named = approval.map(|record| named_files(&decode(&record.bytes())));
        let touched = evidence_log.files.iter().map(|path| File {
            path: path.clone(),
            planned: named.as_ref().map(|names| names.iter().any(|name| covers(name, path))),
            touched: true,
        });
        let untouched = named.iter().flatten().filter(|name| !evidence_log.files.iter().any(|path| covers(name, path)));
        let untouched = untouched.map(|name| File { path: name.clone(), planned: Some(true), touched: false });
        Self {
            criteria: brief.map(criteria).unwrap_or_default(),
            steps: plan.steps().into_iter().map(|step| Point { text: step.words, done: step.is_ticked }).collect(),
            checks: evidence_log.runs.clone(),
            files: touched.chain(untouched).collect(),
        }
    }
}

/// The brief's own, then those of its requirements, which are met when the requirement is.
fn criteria(brief: &Fields) -> Vec<Point> {
    let requirements = fields::get(brief, "requirements").and_then(Value::as_array).into_iter().flatten();
    let own = points(brief, false);
    let is_met =
        |record: &Fields| fields::text(record, "status").is_some_and(|word| Status::read(&word) == Status::Done);
    own.into_iter()
        .chain(requirements.filter_map(Value::as_object).flat_map(|record| points(record, is_met(record))))
        .collect()
}

fn points(record: &Fields, done: bool) -> Vec<Point> {
    let texts: Vec<String> = match fields::get(record, "acceptance_criteria") {
        Some(Value::Array(items)) => items.iter().map(fields::flatten).collect(),
        other => other.map(fields::flatten).into_iter().collect(),
    };
    let point = |text: &String| {
        let ticked = ["[x] ", "[X] "].iter().find_map(|mark| text.strip_prefix(mark));
        Point { text: one_line(ticked.unwrap_or(text.trim_start_matches("[ ] "))), done: done || ticked.is_some() }
    };
    texts.iter().filter(|text| !text.is_empty() && !is_placeholder(text)).map(point).collect()
}

/// The paths, folders and patterns in a plan's text.
fn named_files(plan: &str) -> Vec<String> {
    let mut names = Vec::new();
    for word in plan.replace('\\', "/").split(|mark: char| mark.is_whitespace() || "`\"',;|<>".contains(mark)) {
        let word = word.rsplit("](").next().unwrap_or(word).trim_start_matches("**").trim_start_matches(['(', '@']);
        let name = word.split([':', '#']).next().unwrap_or(word).trim_end_matches(['.', ')', '!', '?']);
        let name = name.trim_start_matches("./").trim_end_matches('*').trim_end_matches("**/");
        let ending = name.rsplit('/').next().and_then(|file| file.rsplit_once('.')).map(|(_, ending)| ending);
        let is_path = match (name.contains('/'), ending) {
            // A leading slash is a route far more often than a file.
            _ if name.starts_with('/') || word.contains("://") || name.starts_with(".meridian/") => false,
            (true, None) => name.ends_with('/'),
            (true, Some(ending)) => ending.starts_with(char::is_alphabetic),
            (false, ending) => ending.is_some_and(|ending| CODE_ENDINGS.split(' ').any(|own| own == ending)),
        };
        if is_path && !names.iter().any(|own| own == name) {
            names.push(name.to_owned());
        }
    }
    names
}

/// Plans often leave out the first folders of a path.
fn covers(name: &str, path: &str) -> bool {
    let (name, path) = (format!("/{name}"), format!("/{path}"));
    match name.split_once('*').zip(name.rsplit_once('*')) {
        Some(((start, _), (_, end))) => path.contains(start) && path.ends_with(end),
        None => path.ends_with(&name) || (name.ends_with('/') && path.contains(&name)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_from_prose() {
        let plan = "Edit `src/a.ts:12`, **lib/b.rs** and (./c.py). See [docs](docs/auth.md#x), e.g. user.email and/or\n\
            POST /v1/login.json, 1/2.5, https://example.com/a.html, tests under test/auth/ and src\\win.cs, `db/**/*.sql`";
        assert_eq!(
            named_files(plan),
            ["src/a.ts", "lib/b.rs", "c.py", "docs/auth.md", "test/auth/", "src/win.cs", "db/**/*.sql"]
        );
    }

    #[test]
    fn a_name_covers_its_file_folder_or_pattern() {
        for (name, inside, outside) in [
            ("a.ts", "src/a.ts", "src/data.ts"),
            ("test/auth/", "api/test/auth/x.ts", "test/author.ts"),
            ("db/**/*.sql", "db/up/1.sql", "db/up/1.ts"),
        ] {
            assert!(covers(name, inside) && !covers(name, outside), "{name}");
        }
    }
}
