//! `meridian-tui check`

use std::io::{IsTerminal, Read, Write};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::{io, thread};

use serde_json::json;

use crate::agent;
use crate::cli::output::{Output, note};
use crate::cli::setup::warn_with_hints;
use crate::error::{Error, Result};
use crate::model::id::TaskRef;
use crate::model::task::Task;
use crate::model::task::results::{Outcome, Run, on_one_line};
use crate::project::{NamedCheck, Project};

struct Ended {
    named: NamedCheck,
    /// Absent for a brief's command that nobody has allowed.
    run: Option<Run>,
}

pub fn run(project: &Project, id: Option<&TaskRef>, allow: bool, output: Output) -> Result<ExitCode> {
    warn_with_hints(&project.config_faults());
    let tasks = chosen_tasks(project, id)?;
    // A person who names no task has asked for no brief's commands.
    let is_about_tasks = id.is_some() || project.session().is_some();
    let mut all = Vec::new();
    for named in project.checks().named(if is_about_tasks { &tasks } else { &[] })? {
        let is_own = named.check.is_some();
        if allow || (is_own && project.actor().agent.is_none()) {
            project.checks().allow(&named.command)?;
        }
        let run =
            if is_own || named.is_allowed || allow { Some(run_one(project, &named, &tasks, output)?) } else { None };
        all.push(Ended { named, run });
    }

    let tree = project.tracking().last_tree();
    let runs = || all.iter().filter_map(|ended| ended.run.as_ref());
    let has_passed = runs().next().is_some() && runs().all(|run| run.outcome == Outcome::Passed);
    let ids: Vec<&str> = tasks.iter().map(|task| task.id.as_str()).collect();
    let json = || {
        let to_json = |Ended { named, run }: &Ended| {
            json!({
                "check": named.label(),
                "command": named.command,
                "outcome": run.as_ref().map_or(json!("not_allowed"), |run| json!(run.outcome)),
                "exit_code": run.as_ref().and_then(|run| run.exit_code),
                "tree": run.as_ref().and_then(|run| run.tree.as_ref()),
            })
        };
        json!({"ok": has_passed, "ids": ids, "checks": all.iter().map(to_json).collect::<Vec<_>>()})
    };
    // The exit status is the checks', whether or not anyone still reads.
    output.print(json, || all.iter().map(|ended| describe(ended, tree.as_deref()) + "\n").collect()).ok();
    if all.iter().any(|ended| ended.run.is_none()) {
        let way = match (&project.actor().agent, ids.first()) {
            (None, Some(id)) => format!("`meridian-tui check {id} --allow` does"),
            (Some(_), _) | (_, None) => "run them in your own shell instead".to_owned(),
        };
        note(&format!("hint: a brief's commands run here once a person has allowed them; {way}"));
    }
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Without an id, an agent's own tasks, and for a person all that are under way.
fn chosen_tasks(project: &Project, id: Option<&TaskRef>) -> Result<Vec<Task>> {
    if let (None, Some(session)) = (id, project.session()) {
        return Ok(agent::tasks_of_session(project, session));
    }
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let position = id.map(|id| backlog.find_unique(id)).transpose()?;
    Ok(project.checks().tasks_for(position.map(|position| backlog.tasks[position].clone())))
}

fn run_one(project: &Project, named: &NamedCheck, tasks: &[Task], output: Output) -> Result<Run> {
    note(&format!("{}: {}", named.label(), on_one_line(&named.command)));
    let checks = project.checks();
    let started = checks.start();
    let status = pass_through(checks.process(named), output)
        .map_err(|error| Error::new(format!("cannot start a shell: {error}")))?;
    checks.finish(started, named, status.code(), tasks)
}

/// A reader that stops early, as `head` does, must not make the check fail. A terminal is left to the check itself.
fn pass_through(mut process: Command, output: Output) -> io::Result<ExitStatus> {
    if output.json || !io::stdout().is_terminal() {
        process.stdout(Stdio::piped());
    }
    if !io::stderr().is_terminal() {
        process.stderr(Stdio::piped());
    }
    let mut child = process.spawn()?;
    thread::scope(|scope| {
        if let Some(errors) = child.stderr.take() {
            scope.spawn(|| copy_all(errors, io::stderr()));
        }
        match child.stdout.take() {
            Some(printed) if output.json => copy_all(printed, io::stderr()),
            Some(printed) => copy_all(printed, io::stdout()),
            None => {}
        }
    });
    child.wait()
}

fn copy_all(mut from: impl Read, mut to: impl Write) {
    if io::copy(&mut from, &mut to).and_then(|_| to.flush()).is_err() {
        io::copy(&mut from, &mut io::sink()).ok();
    }
}

fn describe(Ended { named, run }: &Ended, tree: Option<&str>) -> String {
    let (label, command) = (named.label(), on_one_line(&named.command));
    let Some(run) = run else { return format!("– {label} not run, as nobody has allowed it: {command}") };
    let sign = if run.outcome == Outcome::Passed { '✓' } else { '✗' };
    let is_outdated = run.exit_code.is_some() && !run.is_current(tree);
    let outdated = if is_outdated { ", but the code has changed since it began" } else { "" };
    format!("{sign} {label} {}{outdated}: {command}", run.ending())
}
