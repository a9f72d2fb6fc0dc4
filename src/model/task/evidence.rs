//! What speaks for a task being done, and what against: what was promised, beside what changed and what ran.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::plan::Plan;
use crate::model::review::work::Work;
use crate::model::secrets;
use crate::model::task::checks::Check;
use crate::model::task::code::Commit;
use crate::model::task::criteria::{Point, criteria};
use crate::model::task::is_placeholder;
use crate::model::task::planned_files::PlannedFiles;
use crate::model::task::results::{Results, Run, Standing, Verdict, command_key};
use crate::model::text::{count, one_line, some_of};

/// Work on these alone calls for no check that the project does not name.
const PROSE_ENDINGS: [&str; 3] = [".md", ".rst", ".adoc"];

pub fn is_prose(path: &str) -> bool {
    PROSE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// What agents did for one task on this machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredLog")]
pub struct EvidenceLog {
    /// What edit tools have written, which outside git is all that is known.
    pub files: BTreeSet<String>,
    pub results: Results,
    /// Oldest first.
    pub commits: Vec<Commit>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredLog {
    files: BTreeSet<String>,
    results: Results,
    commits: Vec<Commit>,
    /// Version 0.1.0 kept one run for each check.
    runs: BTreeMap<Check, Run>,
}

impl From<StoredLog> for EvidenceLog {
    fn from(StoredLog { files, mut results, commits, runs }: StoredLog) -> Self {
        for (check, run) in runs {
            let mut checks = Check::in_command(&run.command);
            if !checks.contains(&check) {
                checks.push(check);
            }
            let whole = checks.iter().copied().filter(|check| check.is_whole_in(&run.command)).collect();
            results.add(Run { key: command_key(&run.command), checks, whole, ..run });
        }
        Self { files, results, commits }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct File {
    pub path: String,
    /// Absent where no approved plan names any file.
    pub planned: Option<bool>,
    /// Unless the changes are known, false says only that no edit tool did.
    pub touched: bool,
}

/// One of a brief's validation commands that is not among the project's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BriefCheck {
    pub command: String,
    pub result: Option<Verdict>,
}

/// Something that speaks against accepting the work, in a few words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Concern {
    pub text: String,
    pub is_failure: bool,
}

/// What evidence is gathered from.
pub struct Sources<'a> {
    pub brief: Option<&'a Fields>,
    /// Its own, since a subtask does not answer for its feature's steps.
    pub plan: &'a Plan,
    pub planned: &'a PlannedFiles,
    pub log: &'a EvidenceLog,
    pub work: Option<&'a Work>,
    pub check_commands: &'a BTreeMap<Check, String>,
    /// The code as it was last seen.
    pub tree: Option<&'a str>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Evidence {
    pub criteria: Vec<Point>,
    pub steps: Vec<Point>,
    pub checks: BTreeMap<Check, Verdict>,
    /// Those that the work calls for.
    pub not_run: Vec<Check>,
    pub brief_checks: Vec<BriefCheck>,
    pub files: Vec<File>,
    /// Whether git has told of all its changes.
    pub changes_known: bool,
    /// The commands that the settings named when the work began, and no longer do.
    #[serde(skip)]
    replaced_checks: Vec<(Check, String)>,
    #[serde(skip)]
    left_out: BTreeSet<String>,
    #[serde(skip)]
    untracked: BTreeSet<String>,
}

pub fn brief_commands(brief: &Fields) -> Vec<String> {
    let Some(Value::Object(validation)) = fields::get(brief, "validation") else { return Vec::new() };
    let mut commands = fields::list(validation, "commands");
    commands.retain(|command| !is_placeholder(command));
    commands
}

impl Evidence {
    pub fn gather(sources: &Sources<'_>) -> Self {
        let Sources { brief, plan, planned, log, work, check_commands, tree } = *sources;
        let changes_known = work.is_some_and(|work| work.gap.is_none());
        let mut touched: BTreeSet<&String> = work.iter().flat_map(|work| work.changes.keys()).collect();
        if !changes_known {
            touched.extend(&log.files);
        }
        let touched = Vec::from_iter(touched);
        let renamed = work.and_then(|work| work.tally.clone()).unwrap_or_default().renamed;
        let former_paths: BTreeSet<&String> = renamed.values().collect();
        let mut files = Vec::new();
        for &path in touched.iter().filter(|path| !former_paths.contains(**path)) {
            files.push(File {
                path: path.clone(),
                planned: planned.includes_either(path, renamed.get(path)),
                touched: true,
            });
        }
        for path in planned.untouched(&touched) {
            files.push(File { path, planned: Some(true), touched: false });
        }

        let has_code = touched.iter().any(|path| !is_prose(path));
        let checks = log.results.verdicts(check_commands, tree);
        let mut not_run: Vec<Check> = check_commands.keys().copied().collect();
        if not_run.is_empty() && has_code {
            not_run.push(Check::Tests);
        }
        not_run.retain(|check| !checks.contains_key(check));
        let mut replaced_checks = Vec::from_iter(work.map(|work| work.check_commands.clone()).unwrap_or_default());
        replaced_checks.retain(|(check, command)| check_commands.get(check) != Some(command));
        let mut brief_checks = Vec::new();
        for command in brief.map(brief_commands).unwrap_or_default() {
            if !check_commands.values().any(|named| command_key(named) == command_key(&command)) {
                brief_checks.push(BriefCheck { result: log.results.verdict_of_command(&command, tree), command });
            }
        }
        Self {
            criteria: brief.map(criteria).unwrap_or_default(),
            steps: plan.steps().into_iter().map(|step| Point { text: step.words, done: step.is_ticked }).collect(),
            changes_known,
            left_out: work.map(|work| work.left_out.clone()).unwrap_or_default(),
            untracked: work.map(|work| work.untracked.clone()).unwrap_or_default(),
            checks,
            not_run,
            brief_checks,
            replaced_checks,
            files,
        }
    }

    pub fn has_touched_any(&self) -> bool {
        self.files.iter().any(|file| file.touched)
    }

    /// The tests have passed on the code as it is, and nothing else has failed.
    pub fn has_passed(&self) -> bool {
        self.checks.get(&Check::Tests).is_some_and(|tests| tests.standing == Standing::Passed)
            && !self.check_concerns().iter().any(|concern| concern.is_failure)
    }

    /// Each check that has not passed on the code as it is, failures first.
    pub fn check_concerns(&self) -> Vec<Concern> {
        let mut concerns = Vec::new();
        let mut add = |name: &str, verdict: Option<&Verdict>| match verdict {
            Some(verdict) if verdict.standing == Standing::Passed => {}
            Some(verdict) => {
                concerns.push(Concern { text: format!("{name} {}", verdict.word()), is_failure: verdict.has_failed() })
            }
            None => concerns.push(Concern { text: format!("{name} not run"), is_failure: false }),
        };
        for (check, verdict) in &self.checks {
            add(check.label(), Some(verdict));
        }
        if !self.not_run.is_empty() {
            add(&self.not_run.iter().map(|check| check.label()).collect::<Vec<_>>().join(", "), None);
        }
        for BriefCheck { command, result } in &self.brief_checks {
            // One that the brief and a check share is told of once.
            if result.is_none() || !self.checks.values().any(|verdict| verdict.command == one_line(command)) {
                add(&format!("`{}`", one_line(&secrets::mask(command))), result.as_ref());
            }
        }
        concerns.sort_by_key(|concern| !concern.is_failure);
        concerns
    }

    pub fn unticked_steps(&self) -> Option<String> {
        let open = self.steps.iter().filter(|step| !step.done).count();
        if open == 0 { None } else { Some(format!("{open} of {} not ticked", count(self.steps.len(), "step"))) }
    }

    /// All that a person should know before accepting the work.
    pub fn concerns(&self) -> Vec<Concern> {
        let mut texts = Vec::from_iter(self.unticked_steps());
        for (check, command) in &self.replaced_checks {
            texts.push(format!("{} was `{}` when the work began", check.setting(), one_line(&secrets::mask(command))));
        }
        let unplanned = self.files.iter().filter(|file| file.planned == Some(false));
        let unplanned: Vec<&String> = unplanned.map(|file| &file.path).collect();
        if !unplanned.is_empty() {
            texts.push(format!("{} not in the plan: {}", count(unplanned.len(), "file"), some_of(unplanned)));
        }
        if !self.left_out.is_empty() {
            texts.push(format!("also changed by the agent, outside the task: {}", some_of(&self.left_out)));
        }
        if !self.untracked.is_empty() {
            texts.push(format!("also changed, but not tracked by git: {}", some_of(&self.untracked)));
        }
        if !self.changes_known {
            texts.push(if self.has_touched_any() { "changes may be missing" } else { "changes not known" }.to_owned());
        } else if !self.has_touched_any() && self.untracked.is_empty() {
            texts.push("no file changed".to_owned());
        }
        let mut concerns = self.check_concerns();
        concerns.extend(texts.into_iter().map(|text| Concern { text, is_failure: false }));
        concerns
    }
}
