//! What follows from a command that ran the tests, the linter or the build.

use crate::agent::calls::redaction::redacted_text;
use crate::agent::guard::hold::Hold;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Session;
use crate::error::Result;
use crate::model::task::checks::Check;
use crate::model::task::evidence::{Outcome, Run};

/// Records the checks in a command, and suggests closing the task when its tests pass.
pub fn note(request: &mut SessionRequest<'_>, command: &str, outcome: Outcome) -> Result<Option<String>> {
    let checks = Check::in_command(command);
    if checks.is_empty() {
        return Ok(None);
    }
    let project = &request.view.project;
    if let Some(task) = request.active_task() {
        let run = Run { outcome, command: redacted_text(command), at: project.now() };
        project.task_records().update_evidence(&task, |evidence| {
            for check in &checks {
                evidence.ran(*check, &run);
            }
        })?;
    }
    for check in &checks {
        note_in_session(request.lineage.root_mut(), *check, outcome);
    }
    let tests_passed = outcome == Outcome::Passed && checks.contains(&Check::Tests);
    Ok(if tests_passed { suggest_closing(request) } else { None })
}

fn note_in_session(session: &mut Session, check: Check, outcome: Outcome) {
    session.known_checks.insert(check);
    let Some(results) = &mut session.work.checks else { return };
    let has_not_failed = match outcome {
        Outcome::Passed => true,
        Outcome::Failed => false,
        Outcome::Unclear => !results.contains(&(check, false)),
    };
    results.retain(|(earlier, _)| *earlier != check);
    results.push((check, has_not_failed));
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
    let task = request.active_task().filter(|task| project.task_records().evidence(task).has_passed())?;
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
