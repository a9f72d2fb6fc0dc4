//! What follows from a command that ran the tests, the linter or the build.

use std::path::PathBuf;

use crate::agent::calls::background::BackgroundCommand;
use crate::agent::calls::commits::may_commit;
use crate::agent::calls::redaction::redacted_text;
use crate::agent::guard::hold::Hold;
use crate::agent::session::request::SessionRequest;
use crate::agent::tool_use::{CallEnd, ShellCommand};
use crate::error::Result;
use crate::model::task::Task;
use crate::model::task::checks::{Check, exit_code_is_its_own};
use crate::model::task::results::{Outcome, Run, command_key};
use crate::project::Written;

/// It records its own results. Its name only says when to look at them.
const OUR_COMMAND: &str = "meridian-tui check";

/// The code around a call, where git tells.
pub(super) struct Around<'a> {
    /// As it was last seen before the call.
    pub before: Option<String>,
    pub written: Option<&'a Written>,
}

fn steps(command: &str) -> Vec<&str> {
    command.split(['&', '|', ';', '\n']).map(|step| step.trim().trim_end_matches("2>").trim_end()).collect()
}

/// A hint only, so anything that is not known to be harmless may.
fn may_change_code(step: &str) -> bool {
    match step.split_whitespace().collect::<Vec<_>>()[..] {
        _ if step.contains('>') && Check::in_command(step).is_empty() => true,
        ["echo" | "true" | "wc", ..] | ["git", "add" | "commit" | "push" | "tag", ..] => false,
        _ => may_commit(step),
    }
}

/// What such a command writes is a by-product.
pub(super) fn only_checks(command: &ShellCommand) -> bool {
    steps(&command.text).iter().all(|step| step.contains(OUR_COMMAND) || !may_change_code(step))
}

/// Outside git nothing shows what a command does, so any that could change the code outdates the results.
pub(super) fn before_command(request: &SessionRequest<'_>, command: &ShellCommand) -> Result<()> {
    let project = &request.view.project;
    if steps(&command.text).iter().any(|step| may_change_code(step)) && project.tracking().last_tree().is_none() {
        project.checks().supersede(&request.lineage.tasks_at_work(request.view))?;
    }
    Ok(())
}

/// Records the checks in a command. Gives advice on one whose result was hidden, or on closing the task.
pub(super) fn note(
    request: &mut SessionRequest<'_>,
    command: &ShellCommand,
    end: &CallEnd,
    around: Around<'_>,
) -> Result<Option<String>> {
    if command.text.contains(OUR_COMMAND) {
        return Ok(suggest_closing(request));
    }
    let outcome = match end.exit_code {
        // It was refused, and never ran.
        None if end.error.is_some() => return Ok(None),
        Some(_) if exit_code_is_its_own(&command.text) => Outcome::of_exit_code(end.exit_code),
        Some(_) | None => Outcome::Unclear,
    };
    let mut runs = runs_in(request, command, outcome, end.exit_code);
    if runs.is_empty() {
        return Ok(None);
    }
    let project = &request.view.project;
    let after = project.tracking().last_tree();
    let has_code_moved = around.written.is_some_and(|written| written.has_code_moved);
    let steps = steps(&command.text);
    let is_check = |step: &&str| !runs_in_text(request, step, outcome, None).is_empty();
    let is_other_work = |step: &&str| !is_check(step) && may_change_code(step);
    // Where no step is a check, the whole is one that the project names.
    let (earlier, later) = steps.iter().position(is_check).map(|first| steps.split_at(first)).unwrap_or_default();
    let ran_on = if later.iter().any(is_other_work) {
        // Nothing shows the code that it ran on, even if all is as before, as after `git stash` and `git stash pop`.
        for run in &mut runs {
            run.is_superseded = true;
        }
        None
    } else if has_code_moved && !earlier.iter().any(is_other_work) {
        around.before
    } else {
        after.clone()
    };
    project.checks().record(ran_on, after, &runs, &request.lineage.tasks_at_work(request.view))?;
    request.lineage.root_mut().known_checks.extend(runs.iter().flat_map(|run| &run.checks));
    Ok(match outcome {
        Outcome::Passed => suggest_closing(request),
        Outcome::Unclear if end.exit_code.is_some() => advise_against_pipes(request),
        Outcome::Unclear | Outcome::Failed => None,
    })
}

/// For a command that has ended in the background. It counts for the code and the tasks that it began with.
pub(super) fn note_late(
    request: &mut SessionRequest<'_>,
    command: &ShellCommand,
    end: &CallEnd,
    start: BackgroundCommand,
) -> Result<()> {
    let is_clear = end.exit_code.is_some() && exit_code_is_its_own(&command.text);
    let outcome = if is_clear { Outcome::of_exit_code(end.exit_code) } else { Outcome::Unclear };
    let mut runs = runs_in(request, command, outcome, end.exit_code);
    if runs.is_empty() || command.text.contains(OUR_COMMAND) {
        return Ok(());
    }
    let project = &request.view.project;
    project.tracking().look_unless_busy().ok();
    let was_alone = start.was_alone && !may_commit(&command.text);
    // What something else has added meanwhile must not pass for the check's by-products.
    let after = if was_alone { project.tracking().last_tree() } else { start.tree.clone() };
    for run in &mut runs {
        run.is_superseded = !was_alone && start.tree.is_none();
    }
    let tasks: Vec<Task> = start.tasks.iter().filter_map(|id| request.view.task(id)).collect();
    project.checks().record(start.tree, after, &runs, &tasks)?;
    request.lineage.root_mut().known_checks.extend(runs.iter().flat_map(|run| &run.checks));
    Ok(())
}

/// A command that runs in another folder is another command, and at most a part of the project's check.
fn runs_in(request: &SessionRequest<'_>, command: &ShellCommand, outcome: Outcome, exit_code: Option<i64>) -> Vec<Run> {
    let (directory, text) = without_leading_cd(command);
    let text = text.trim().trim_end_matches("2>&1").trim_end();
    let project = &request.view.project;
    let directory = directory.canonicalize().unwrap_or(directory);
    if project.root().canonicalize().is_ok_and(|root| root == directory) {
        return runs_in_text(request, text, outcome, exit_code);
    }
    let place = directory.strip_prefix(project.root()).unwrap_or(&directory).to_string_lossy();
    let place = shlex::try_quote(&place).unwrap_or_default();
    runs_in_text(request, &format!("cd {place} && {text}"), outcome, exit_code)
}

fn without_leading_cd(command: &ShellCommand) -> (PathBuf, &str) {
    if let Some((first, rest)) = command.text.split_once("&&")
        && let Some([program, folder]) = shlex::split(first).as_deref()
        && program == "cd"
    {
        return (command.directory.join(folder), rest);
    }
    (command.directory.clone(), &command.text)
}

fn runs_in_text(request: &SessionRequest<'_>, text: &str, outcome: Outcome, exit_code: Option<i64>) -> Vec<Run> {
    let checks = request.view.project.checks();
    let named = checks.commands(&request.lineage.tasks_at_work(request.view));
    let is_named = |text: &str| named.iter().any(|(_, command)| command_key(command) == command_key(text));
    let mut runs = Vec::new();
    if is_named(text) || !Check::in_command(text).is_empty() {
        runs.push(Run { command: redacted_text(text), ..checks.run_of(text, outcome, exit_code) });
    }
    // In a chain that passed, each link did, as long as none changed what the next one sees.
    if outcome == Outcome::Passed && !is_named(text) {
        for step in text.split("&&").map(str::trim) {
            if is_named(step) {
                runs.push(checks.run_of(step, outcome, exit_code));
            } else if ["cd ", "export ", "source ", ". ", "pushd "].iter().any(|word| step.starts_with(word)) {
                break;
            }
        }
    }
    runs
}

fn advise_against_pipes(request: &mut SessionRequest<'_>) -> Option<String> {
    if std::mem::replace(&mut request.lineage.root_mut().work.was_told_of_pipes, true) {
        return None;
    }
    let way = if request.settings.check_commands.is_empty() {
        "Run it again alone, with no pipe or `;`."
    } else {
        "Run `meridian-tui check`, which records each result even through a pipe."
    };
    Some(format!("that exit code is the last command's, so the check's result is not known. {way}"))
}

fn suggest_closing(request: &mut SessionRequest<'_>) -> Option<String> {
    if !request.settings.close_suggestion
        || request.lineage.is_child()
        || request.lineage.current.work.was_told_to_close
        || Hold::of(request).waiting_plan().is_some()
    {
        return None;
    }
    let project = &request.view.project;
    let task = request.active_task().filter(|task| project.task_files(task).evidence().has_passed())?;
    request.lineage.current.work.was_told_to_close = true;
    let plan = project.plan(&task).summary();
    let steps = if plan.ticked < plan.steps {
        format!(" Its plan has {} of {} steps ticked.", plan.ticked, plan.steps)
    } else {
        String::new()
    };
    Some(format!(
        "the tests pass.{steps} If {} now meets the definition of done, close it: task-manager with status done.",
        task.id
    ))
}
