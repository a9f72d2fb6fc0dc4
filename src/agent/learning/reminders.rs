//! Reminding an agent of what it has left undone. Each reminder comes once, and names only what is really missing.

use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Session;
use crate::model::task::Task;
use crate::model::task::checks::Check;
use crate::model::task::results::Standing;
use crate::project::Project;

/// Fewer list items than this are a remark, not a plan.
const PLAN_STEPS: usize = 3;

fn is_list_item(line: &str) -> bool {
    if line.starts_with("* ") {
        return true;
    }
    let line = line.trim_start_matches([' ', '#', '*']);
    let after_digits = line.trim_start_matches(|character: char| character.is_ascii_digit());
    line.starts_with("- ") || (after_digits.len() < line.len() && after_digits.starts_with(['.', ')']))
}

fn is_plan(reply: &str) -> bool {
    reply.lines().filter(|line| is_list_item(line)).count() >= PLAN_STEPS
}

/// For the first prompt after the planner, if its plan is in no task.
pub fn about_loose_plan(request: &mut SessionRequest<'_>) -> Option<String> {
    if request.is_planner() {
        return None;
    }
    let has_loose_plan = std::mem::take(&mut request.lineage.current.has_loose_plan);
    if !has_loose_plan || !request.settings.task_prompt {
        return None;
    }
    let planner = request.host.planner?;
    Some(format!(
        "the plan from {planner} is not saved in any task. Before editing, ask whether to track it; if so, call task-manager with a title and that plan as planContent."
    ))
}

/// At most once for each message of the user.
pub fn before_stopping(request: &mut SessionRequest<'_>, reply: &str) -> Option<String> {
    let task = request.active_task();
    if request.is_planner() {
        let session = &mut request.lineage.current;
        session.has_loose_plan = task.is_none() && (session.has_loose_plan || is_plan(reply));
    }
    if request.lineage.is_child() || request.lineage.current.work.was_reminded || !request.settings.stop_reminder {
        return None;
    }
    let missing = left_undone(&request.view.project, &request.lineage.current, task.as_ref());
    if missing.is_empty() {
        return None;
    }
    request.lineage.current.work.was_reminded = true;
    Some(format!("Meridian, before you stop:\n- {}", missing.join("\n- ")))
}

fn left_undone(project: &Project, session: &Session, task: Option<&Task>) -> Vec<String> {
    let mut missing = Vec::new();
    if session.work.has_edited_code {
        missing.extend(missing_checks(project, session, task));
    }
    if session.work.has_unlogged_edits
        && let Some(task) = task
    {
        missing.push(format!(
            "The log of {} does not have your latest edits. Add what changed and what is next: task-manager with contextContent.",
            task.id
        ));
    }
    if session.work.has_unsaved_lesson {
        missing.push("You logged a MEMORY: note. Save it with memory_add or memory-curator.".to_owned());
    }
    missing
}

fn missing_checks(project: &Project, session: &Session, task: Option<&Task>) -> Vec<String> {
    let commands = project.settings().check_commands;
    let verdicts = project.checks().results().verdicts(&commands, project.tracking().last_code().as_deref());
    let standing = |check: Check| verdicts.get(&check).map_or(Standing::Outdated, |verdict| verdict.standing);
    let with = |checks: &[Check], wanted: Standing| -> Vec<Check> {
        checks.iter().copied().filter(|check| standing(*check) == wanted).collect()
    };
    let (expected, way) = if !commands.is_empty() {
        (commands.keys().copied().collect(), "Run `meridian-tui check`.")
    } else if with(&Check::ALL, Standing::Outdated) == Check::ALL {
        // With nothing run, there is no telling which checks the project has.
        (Check::ALL.to_vec(), "Run those that this project has.")
    } else {
        (likely_checks(project, session, task), "Run those that this project has.")
    };
    let reminders = [
        (with(&expected, Standing::Outdated), "Not run since your last edit", way),
        (with(&expected, Standing::Partial), "Run only in part since your last edit", way),
        (with(&Check::ALL, Standing::Failed), "Failed on the last run", "Fix that, or tell the user why it stays."),
    ];
    let mut missing = Vec::new();
    for (checks, state, way) in reminders {
        if !checks.is_empty() {
            missing.push(format!("{state}: {}. {way}", names(&checks)));
        }
    }
    missing
}

/// Tests always. Lint and build where the project is known to have them.
fn likely_checks(project: &Project, session: &Session, task: Option<&Task>) -> Vec<Check> {
    let brief = task.and_then(|task| project.files().brief(task));
    let named = brief.as_ref().map(Check::in_brief).unwrap_or_default();
    let mut checks = Check::ALL.to_vec();
    checks.retain(|check| *check == Check::Tests || named.contains(check) || session.known_checks.contains(check));
    checks
}

fn names(checks: &[Check]) -> String {
    let names: Vec<&str> = checks.iter().map(|check| check.name()).collect();
    names.join(", ")
}
