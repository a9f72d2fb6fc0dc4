//! The project's checks: which commands they are, who may run them, and the record of each run.

use std::path::Path;
use std::process::Command;

use crate::error::{Error, Result};
use crate::model::secrets;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::task::checks::Check;
use crate::model::task::evidence::brief_commands;
use crate::model::task::results::{Outcome, Results, Run, command_key, on_one_line};
use crate::model::text::{MAX_LINE_CHARS, truncate};
use crate::project::opening::Project;

/// Debian's `sh` has no `pipefail`.
const BASH: &str = "/bin/bash";

/// A command that the settings or a brief name as a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedCheck {
    /// Absent for a brief's.
    pub check: Option<Check>,
    pub command: String,
    /// Whether a person has let it run on this machine.
    pub is_allowed: bool,
}

impl NamedCheck {
    pub fn label(&self) -> &'static str {
        self.check.map_or("brief", Check::label)
    }
}

/// A check that is about to run, and the code that it runs on.
pub struct Started {
    tree: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Checks<'a> {
    project: &'a Project,
}

impl<'a> Checks<'a> {
    pub(super) fn of(project: &'a Project) -> Self {
        Self { project }
    }

    /// Those that a run is recorded for: the one that was chosen, else all that are under way.
    pub fn tasks_for(self, chosen: Option<Task>) -> Vec<Task> {
        match chosen {
            Some(task) => vec![task],
            None => self.project.tasks().backlog().tasks.iter().filter(|task| task.is_under_way()).cloned().collect(),
        }
    }

    /// The project's own, then those of the tasks' briefs.
    pub fn commands(self, tasks: &[Task]) -> Vec<(Option<Check>, String)> {
        let projects = self.project.settings().check_commands;
        let mut commands: Vec<_> = projects.into_iter().map(|(check, command)| (Some(check), command)).collect();
        for brief in tasks.iter().filter_map(|task| self.project.files().brief(task)) {
            commands.extend(brief_commands(&brief).into_iter().map(|command| (None, command)));
        }
        commands
    }

    /// Each command once. An error says that there are none.
    pub fn named(self, tasks: &[Task]) -> Result<Vec<NamedCheck>> {
        let mut named: Vec<NamedCheck> = Vec::new();
        for (check, command) in self.commands(tasks) {
            if !named.iter().any(|earlier| command_key(&earlier.command) == command_key(&command)) {
                named.push(NamedCheck {
                    is_allowed: self.project.check_records().is_allowed(&command),
                    check,
                    command,
                });
            }
        }
        if named.is_empty() {
            let hint = match self.project.actor.agent {
                Some(_) => "run its tests, linter and build yourself, each alone and without a pipe",
                None => {
                    "set test_command, lint_command or build_command in .meridian/config.yaml; `meridian-tui init` proposes them"
                }
            };
            return Err(Error::new("this project names no checks").hint(hint));
        }
        Ok(named)
    }

    pub fn allow(self, command: &str) -> Result<()> {
        if let Some(agent) = &self.project.actor.agent {
            return Err(Error::new(format!("allowing a command is for a person, and this is the agent {agent}"))
                .hint("leave out --allow, and run that command in your own shell"));
        }
        self.project.check_records().allow(command)
    }

    /// In the project's root. As in CI, a line or a pipe's command that fails makes the whole fail.
    pub fn process(self, named: &NamedCheck) -> Command {
        let (shell, flags): (&str, &[&str]) = if cfg!(windows) {
            ("cmd", &["/C"])
        } else if Path::new(BASH).exists() {
            (BASH, &["-e", "-o", "pipefail", "-c"])
        } else {
            ("sh", &["-e", "-c"])
        };
        let mut process = Command::new(shell);
        process.args(flags).arg(&named.command).current_dir(self.project.root());
        process
    }

    pub fn start(self) -> Started {
        Started { tree: self.project.tracking().look().ok() }
    }

    /// Records how a check that was started has ended. Without an exit code, a signal ended it.
    pub fn finish(self, started: Started, named: &NamedCheck, exit_code: Option<i32>, tasks: &[Task]) -> Result<Run> {
        let exit_code = exit_code.map(i64::from);
        let run = self.run_of(&named.command, Outcome::of_exit_code(exit_code), exit_code);
        let after = self.project.tracking().look().ok();
        let tree = self.record(started.tree, after, std::slice::from_ref(&run), tasks)?;
        Ok(Run { tree, ..run })
    }

    /// A run of `command` as it is spelled, in the project's root.
    pub fn run_of(self, command: &str, outcome: Outcome, exit_code: Option<i64>) -> Run {
        let checks = Check::in_command(command);
        Run {
            command: truncate(&on_one_line(&secrets::mask(command)), MAX_LINE_CHARS).into_owned(),
            key: command_key(command),
            whole: checks.iter().copied().filter(|check| check.is_whole_in(command)).collect(),
            at: self.project.now(),
            tree: None,
            listing: None,
            is_superseded: false,
            checks,
            outcome,
            exit_code,
        }
    }

    /// For the tasks and for the project. Gives the snapshot that the runs speak for: the one from before them, unless
    /// that differs from the one after only by what checks leave behind.
    pub fn record(
        self,
        before: Option<String>,
        after: Option<String>,
        runs: &[Run],
        tasks: &[Task],
    ) -> Result<Option<String>> {
        let mut carried = None;
        if let (Some(before), Some(after)) = (&before, &after)
            && before != after
            && self.project.tracking().differ_by_products(before, after).unwrap_or(false)
        {
            carried = Some((before, after));
        }
        let listing = self.project.tracking().list_outside_git();
        self.update(tasks, |results| {
            for run in runs {
                results.add(Run { tree: before.clone(), listing: listing.clone(), ..run.clone() });
            }
            if let Some((before, after)) = carried {
                results.carry_over(before, after);
            }
        })?;
        self.project.tracking().renew_spares(tasks).ok();
        Ok(if carried.is_some() { after } else { before })
    }

    /// For where no snapshot tells whether the code has changed.
    pub fn supersede(self, tasks: &[Task]) -> Result<()> {
        self.update(tasks, Results::supersede)
    }

    /// Whether a task that is under way has a result that a change to the code would outdate.
    pub fn has_results_for(self, backlog: &Backlog) -> bool {
        let records = self.project.task_records();
        let recorded = records.tasks_with_evidence();
        let mut under_way = backlog.tasks.iter().filter(|task| task.is_under_way() && recorded.has(task));
        under_way.any(|task| !records.evidence(task).results.is_empty())
    }

    /// Whatever task they ran for.
    pub fn results(self) -> Results {
        self.project.check_records().results()
    }

    fn update(self, tasks: &[Task], update: impl Fn(&mut Results)) -> Result<()> {
        for task in tasks {
            self.project.task_records().update_evidence(task, |evidence| update(&mut evidence.results))?;
        }
        self.project.check_records().update_results(update)
    }
}
