//! Which task a call of `task-manager` is about. Only `taskId` can name another session's task or replace a text.

use serde_json::Value;

use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Session;
use crate::agent::tools::arguments::Mistakes;
use crate::agent::tools::catalog::WriteTask;
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::id::TaskRef;
use crate::model::plan::{Plan, PlanState, is_blank, same_wording};
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::TaskKey;
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Task, is_placeholder};
use crate::project::{Project, TaskFiles, TaskText, brief, yaml};

/// The task that a call names outright, or else the active one if nothing in the call names a new one.
pub fn named(request: &SessionRequest<'_>, arguments: &WriteTask, mistakes: &Mistakes) -> Option<TaskRef> {
    if arguments.task_id.is_some() {
        return arguments.task_id.clone();
    }
    if arguments.task_brief.is_some() || arguments.title.is_some() || arguments.backlog_entry.is_some() {
        return None;
    }
    let active = request.active_task()?;
    // `id` is no argument, and is as often a guess at a new task's as the id of one that exists.
    if let Some(guess) = mistakes.unknown_text("id")
        && request.view.task(&guess).is_none_or(|task| task.id != active.id)
    {
        return None;
    }
    // A plan that was asked for again, or that comes with subtasks, is the feature's.
    let governing = request.view.governing_plan(&active);
    let is_for_feature = governing.holds_edits() || (arguments.subtasks.is_some() && !governing.owner.is_closed());
    if arguments.plan_content.is_some() && is_for_feature {
        return Some(TaskRef::from(&governing.owner.id));
    }
    Some(TaskRef::from(&active.id))
}

/// Two features can each have a subtask with one title.
pub fn open_namesakes(backlog: &Backlog, new: &NewTask) -> Vec<Task> {
    let parent = new.parent.as_ref().map(|typed| backlog.find(typed).ok());
    let mut namesakes = Vec::new();
    for (position, task) in backlog.tasks.iter().enumerate() {
        if !task.is_closed()
            && task.title.eq_ignore_ascii_case(new.title.trim())
            && parent.is_none_or(|parent| parent == backlog.tree.parent(position))
        {
            namesakes.push(task.clone());
        }
    }
    namesakes
}

/// A model that forgets the id of its task gives the title again, which is no reason for a second task.
pub fn meant_by_title(project: &Project, session: &Session, namesakes: &[Task], text: &TaskText) -> Option<TaskRef> {
    for task in namesakes.iter().rev() {
        let is_the_sessions = session.is_on(&task.id) || session.created_tasks.contains(&task.id);
        if is_the_sessions && !would_replace_unasked(project, task, text) {
            return Some(TaskRef::from(&task.id));
        }
    }
    None
}

fn would_replace_unasked(project: &Project, task: &Task, text: &TaskText) -> bool {
    let files = project.task_files(task);
    if let Some(plan) = &text.plan {
        // The person asked for a new version.
        if files.plan.state() == PlanState::ChangesRequested {
            return false;
        }
        if replaces_plan(project, task, &files.plan, plan) {
            return true;
        }
    }
    text.brief.as_ref().is_some_and(|brief| replaces_brief(project, task, &files, brief))
}

fn replaces_plan(project: &Project, task: &Task, plan: &Plan, new: &str) -> bool {
    // Beside an approved plan, another one is only a proposal.
    if plan.state() == PlanState::Approved {
        return false;
    }
    let old = plan.under_review();
    !is_blank(old) && !same_wording(old, new.as_bytes()) && !project.files().is_from_template(task, old)
}

fn replaces_brief(project: &Project, task: &Task, files: &TaskFiles, new: &str) -> bool {
    if project.files().is_from_template(task, files.brief_text.as_bytes()) {
        return false;
    }
    let Some(old) = &files.brief else { return true };
    keys_of(new).iter().any(|(key, value)| {
        let written = fields::get(old, key).map(fields::flatten).unwrap_or_default();
        let is_filled = !written.is_empty() && !is_placeholder(&written);
        is_filled && !is_set_from_backlog(key) && written != fields::flatten(value)
    })
}

/// Whether the backlog's value replaces whatever a brief is sent with.
fn is_set_from_backlog(key: &str) -> bool {
    TaskKey::of(key).is_some_and(|key| key.is_in_brief() && key != TaskKey::DependsOn)
}

/// The keys that a brief sets, as YAML or as prose.
fn keys_of(text: &str) -> Fields {
    let text = brief::dedented(text);
    match yaml::read_fields(text.as_bytes()) {
        Ok(keys) if brief::looks_like_yaml(&text) => keys,
        _ => Fields::from_iter([("objective".to_owned(), Value::from(text))]),
    }
}
