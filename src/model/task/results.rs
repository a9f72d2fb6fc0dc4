//! The runs of checks, and what they say about the code as it is now.
//!
//! A run speaks only for the snapshot that it ran on. Only a whole check can pass, and only the project's own command
//! outweighs the failure of another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::plan::fingerprint;
use crate::model::task::checks::Check;
use crate::model::text::one_line;
use crate::model::time::Time;

const MAX_RUNS: usize = 40;
const MAX_RUNS_OF_A_COMMAND: usize = 3;
const KEY_DIGITS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    /// The exit code was another command's, as after a pipe.
    Unclear,
}

impl Outcome {
    pub fn of_exit_code(code: Option<i64>) -> Self {
        if code == Some(0) { Self::Passed } else { Self::Failed }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub outcome: Outcome,
    /// Masked, and cut short.
    pub command: String,
    pub at: Time,
    /// Stands for the whole command. See [`command_key`].
    #[serde(default)]
    pub key: String,
    #[serde(default)]
    pub exit_code: Option<i64>,
    /// Absent outside git.
    #[serde(default)]
    pub tree: Option<String>,
    /// Outside git, it stands for the files as the run left them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing: Option<String>,
    /// What it is, by its spelling.
    #[serde(default)]
    pub checks: Vec<Check>,
    /// Those of which the spelling gives no reason to think that only a part ran.
    #[serde(default)]
    pub whole: Vec<Check>,
    /// For where no snapshot tells: an agent's call may have changed the code since.
    #[serde(default)]
    pub is_superseded: bool,
}

/// The same for a command however it is spaced.
pub fn command_key(command: &str) -> String {
    fingerprint(one_line(command).as_bytes())[..KEY_DIGITS].to_owned()
}

impl Run {
    /// `code` is a snapshot, or outside git a listing.
    pub fn is_current(&self, code: Option<&str>) -> bool {
        !self.is_superseded && self.tree.as_deref().or(self.listing.as_deref()) == code
    }

    /// Follows the check's name, for a run that Meridian itself has made.
    pub fn ending(&self) -> String {
        match self.exit_code {
            Some(0) => "passed".to_owned(),
            Some(code) => format!("failed with exit code {code}"),
            None => "was killed".to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Passed,
    Failed,
    Unclear,
    /// What passed was not the whole check.
    Partial,
    /// The code has changed since.
    Outdated,
}

/// What is known of one check, and the run that it rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    #[serde(rename = "outcome")]
    pub standing: Standing,
    pub command: String,
    pub at: Time,
    pub exit_code: Option<i64>,
    pub tree: Option<String>,
    /// How the run itself ended.
    #[serde(skip)]
    pub ended: Outcome,
}

impl Verdict {
    fn new(standing: Standing, run: &Run) -> Self {
        let Run { outcome, command, at, exit_code, tree, .. } = run.clone();
        Self { standing, command, at, exit_code, tree, ended: outcome }
    }

    /// Also where the code has changed since, as nothing has shown that this mended it.
    pub fn has_failed(&self) -> bool {
        self.ended == Outcome::Failed
    }

    /// Follows the check's name.
    pub fn word(&self) -> &'static str {
        match self.standing {
            Standing::Passed => "passed",
            Standing::Failed => "failed",
            Standing::Unclear => "unclear",
            Standing::Partial => "partly run",
            Standing::Outdated if self.has_failed() => "failed, now outdated",
            Standing::Outdated => "outdated",
        }
    }
}

/// Oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Results(Vec<Run>);

impl Results {
    /// It takes the place of the same command's run on the same code. One on other code stays, since that may come back.
    pub fn add(&mut self, run: Run) {
        self.0.retain(|earlier| earlier.key != run.key || earlier.tree != run.tree);
        let same_command: Vec<usize> = (0..self.0.len()).filter(|&position| self.0[position].key == run.key).collect();
        if same_command.len() >= MAX_RUNS_OF_A_COMMAND {
            self.0.remove(same_command[0]);
        }
        self.0.push(run);
        if self.0.len() > MAX_RUNS {
            // Many runs of single tests must not push out the whole check's.
            let least_telling = self.0.iter().position(|run| run.whole.is_empty() && !run.checks.is_empty());
            self.0.remove(least_telling.filter(|position| *position < MAX_RUNS).unwrap_or(0));
        }
    }

    /// With another task's runs too, each in its place in time.
    pub fn include(&mut self, other: Self) {
        self.0.extend(other.0);
        self.0.sort_by_key(|run| run.at);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Without the text of any command but the project's own.
    pub fn naming_only(mut self, commands: &BTreeMap<Check, String>) -> Self {
        for run in &mut self.0 {
            if !commands.values().any(|command| command_key(command) == run.key) {
                run.command = "another command".to_owned();
            }
        }
        self
    }

    pub fn supersede(&mut self) {
        for run in &mut self.0 {
            run.is_superseded = true;
        }
    }

    /// For a snapshot that differs from another only by what a check left behind.
    pub fn carry_over(&mut self, from: &str, to: &str) {
        self.0.retain(|run| run.tree.as_deref() != Some(to));
        for run in &mut self.0 {
            if run.tree.as_deref() == Some(from) {
                run.tree = Some(to.to_owned());
            }
        }
    }

    /// For each check that has run. `commands` are the project's own, and `tree` is the code as it is now.
    pub fn verdicts(&self, commands: &BTreeMap<Check, String>, tree: Option<&str>) -> BTreeMap<Check, Verdict> {
        let verdict =
            |check: Check| Some((check, self.verdict(check, commands.get(&check).map(String::as_str), tree)?));
        Check::ALL.into_iter().filter_map(verdict).collect()
    }

    fn verdict(&self, check: Check, named: Option<&str>, tree: Option<&str>) -> Option<Verdict> {
        let named = named.map(command_key);
        let is_named = |run: &Run| named.as_ref() == Some(&run.key);
        let is_whole = |run: &Run| if named.is_some() { is_named(run) } else { run.whole.contains(&check) };
        let runs = self.0.iter().rev().filter(|run| is_named(run) || run.checks.contains(&check));
        let (current, outdated): (Vec<&Run>, Vec<&Run>) = runs.partition(|run| run.is_current(tree));

        for run in &current {
            match run.outcome {
                Outcome::Failed => return Some(Verdict::new(Standing::Failed, run)),
                Outcome::Passed if is_named(run) => return Some(Verdict::new(Standing::Passed, run)),
                Outcome::Passed | Outcome::Unclear => {}
            }
        }
        if let Some(run) = current.iter().find(|run| run.outcome == Outcome::Passed && is_whole(run)) {
            return Some(Verdict::new(Standing::Passed, run));
        }
        // A failure stays in sight until that very command has passed, or the whole check has on other code.
        for (position, run) in outdated.iter().enumerate() {
            let mends = |later: &&Run| {
                let outweighs = is_whole(later) && (is_named(later) || later.tree != run.tree);
                let is_of_unknown_code = later.tree.is_none() && run.tree.is_some();
                later.outcome == Outcome::Passed && !is_of_unknown_code && (later.key == run.key || outweighs)
            };
            if run.outcome == Outcome::Failed && !current.iter().chain(&outdated[..position]).any(mends) {
                return Some(Verdict::new(Standing::Outdated, run));
            }
        }
        match current.first() {
            Some(run) if run.outcome == Outcome::Unclear => Some(Verdict::new(Standing::Unclear, run)),
            Some(run) => Some(Verdict::new(Standing::Partial, run)),
            None => {
                let last_whole = outdated.iter().find(|run| is_whole(run));
                Some(Verdict::new(Standing::Outdated, last_whole.or(outdated.first())?))
            }
        }
    }

    /// For a command that is a check of its own, as one in a brief is.
    pub fn verdict_of_command(&self, command: &str, tree: Option<&str>) -> Option<Verdict> {
        let key = command_key(command);
        let run = self.0.iter().filter(|run| run.key == key).max_by_key(|run| run.is_current(tree))?;
        let standing = match run.outcome {
            _ if !run.is_current(tree) => Standing::Outdated,
            Outcome::Passed => Standing::Passed,
            Outcome::Failed => Standing::Failed,
            Outcome::Unclear => Standing::Unclear,
        };
        Some(Verdict::new(standing, run))
    }
}

/// The steps of a command that has several lines stay apart on one.
pub fn on_one_line(command: &str) -> String {
    one_line(&command.trim().replace("\\\n", " ").replace('\n', "; "))
}

/// Whether a file's name is that of a cache, a report, a lock file or a build, as checks leave them behind.
pub fn is_usual_by_product(path: &str) -> bool {
    const FOLDERS: [&str; 9] =
        ["__pycache__", "target", "build", "dist", "out", "coverage", "htmlcov", "node_modules", "tmp"];
    const ENDINGS: [&str; 9] =
        [".lock", "-lock.json", ".log", ".xml", ".out", ".info", ".pyc", ".cache", ".tsbuildinfo"];
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_made =
        |folder: &str| FOLDERS.contains(&folder) || folder.ends_with("cache") || folder.ends_with(".egg-info");
    folders.split('/').any(is_made)
        || name.starts_with(".coverage")
        || name.ends_with("cache")
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
