//! One task as an agent needs it to carry on: its objective, its plan and its latest notes.

use serde_json::Value;

use crate::agent::context::remarks::conditions;
use crate::agent::context::reviews::standing_instructions;
use crate::agent::guard::wording::{Approach, standstill, way_out};
use crate::agent::session::state::Session;
use crate::agent::text::{capped, clipped};
use crate::model::fields::Fields;
use crate::model::plan::{GoverningPlan, PlanState};
use crate::model::task::keys::TaskKey;
use crate::model::task::{Task, is_placeholder, log};
use crate::model::text::printable;
use crate::model::{fields, text};
use crate::project::{FOLDER, Folder, Project};

pub const CATCH_UP: &str =
    "Bring the active task's log up to date with anything it lacks (task-manager, contextContent), then carry on.";

// With the default guides and summary, these keep the block within its budget.
const NAME_CHARS: usize = 200;
const FEATURE_CHARS: usize = 60;
const STATUS_CHARS: usize = 30;
const OBJECTIVE_CHARS: usize = 400;
const WAY_OUT_CHARS: usize = 800;
const CONDITIONS_CHARS: usize = 1_500;
const REVIEW_CHARS: usize = 1_500;
const PLAN_CHARS: usize = 1_800;
const NOTES_CHARS: usize = 900;

#[derive(Default)]
pub struct TaskDescription {
    pub text: String,
    /// The files that have nothing to add to it, from the project's root.
    pub whole_files: Vec<String>,
}

pub fn describe_task(project: &Project, task: &Task, reader: &Session) -> TaskDescription {
    let mut whole_files = Vec::new();
    let files = project.task_files(task);
    let folder = Folder::of(task).unwrap_or(Folder(String::new()));
    let mut parts = vec![format!(
        "{} {} ({}), in {}",
        clipped(&task.id, NAME_CHARS),
        clipped(&task.title, NAME_CHARS),
        clipped(task.status.as_str(), STATUS_CHARS),
        folder.entry_path()
    )];
    if let Some(brief) = &files.brief
        && let Some(objective) = fields::text(brief, "objective")
        && !is_placeholder(&objective)
    {
        parts.push(format!("Objective: {}", clipped(&objective, OBJECTIVE_CHARS)));
        if objective.chars().count() <= OBJECTIVE_CHARS && !says_more_than_its_objective(brief) {
            whole_files.push(folder.brief());
        }
    }
    if let Some(fault) = files.faults.iter().find(|fault| fault.file.ends_with(&folder.brief())) {
        parts.push(format!("Its brief cannot be read: {}", clipped(&fault.to_string(), OBJECTIVE_CHARS)));
    }

    let (owner, plan) = match &files.inherited_plan {
        Some(GoverningPlan { owner, plan }) => (owner, plan),
        None => (task, &files.plan),
    };
    let plan_folder = Folder::of(owner).unwrap_or(Folder(String::new()));
    if owner.id != task.id {
        let feature = format!("{} {}", clipped(&owner.id, NAME_CHARS), clipped(&owner.title, FEATURE_CHARS));
        parts.push(format!("It is part of {feature}, and follows that plan. Build and tick only its own part."));
    } else if let Some(parent) = &task.parent {
        parts.push(format!("It is part of {}.", clipped(parent, NAME_CHARS)));
    }

    let state = plan.state();
    if state.holds_edits() && (owner.id == task.id || !owner.is_closed()) {
        let way_out = clipped(&way_out(owner, plan, Approach::of(reader)), WAY_OUT_CHARS);
        parts.push(format!("{}: {way_out}.", standstill(project.settings().hold_edits && reader.host.has_hooks())));
    }
    if let Some(conditions) = conditions(&owner.id, plan) {
        let where_else = format!("read {FOLDER}/{}", plan_folder.decisions());
        parts.push(format!("Conditions: {}", capped(&conditions, CONDITIONS_CHARS, &where_else)));
    }
    if let Some(instructions) = standing_instructions(task, &files.reviews, REVIEW_CHARS) {
        parts.push(format!("Review: {instructions}"));
    }
    if state != PlanState::None {
        let summary = plan.summary();
        let text = quoted(&text::decode(&plan.text), PLAN_CHARS, plan_folder.plan(), &mut whole_files);
        let progress = match summary.steps {
            0 => "no checkboxes to tick".to_owned(),
            steps => format!("{} of {steps} steps ticked", summary.ticked),
        };
        parts.push(format!("Plan ({}, {progress}):\n{text}", state.as_str()));
    }

    let notes: Vec<&str> =
        log::entries(&files.log).into_iter().rev().filter(|entry| !log::is_activity(entry)).collect();
    if !notes.is_empty() {
        let text = quoted(&notes.join("\n"), NOTES_CHARS, folder.log(), &mut whole_files);
        parts.push(format!("Notes, newest first:\n{text}"));
    }
    TaskDescription {
        text: parts.join("\n"),
        whole_files: whole_files.iter().map(|file| format!("{FOLDER}/{file}")).collect(),
    }
}

/// Beside the keys that it shares with the task's entry.
fn says_more_than_its_objective(brief: &Fields) -> bool {
    let is_shown = |key: &str| {
        fields::same_key(key, "objective") || TaskKey::ALL.iter().any(|shared| fields::same_key(key, shared.name()))
    };
    brief.iter().any(|(key, value)| !is_shown(key) && has_words(value))
}

fn has_words(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_words),
        Value::Object(keys) => keys.values().any(has_words),
        _ => fields::scalar(value).is_some_and(|text| !is_placeholder(&text)),
    }
}

/// A file's text set off as a quotation, so that its headings do not pass for the block's own.
fn quoted(text: &str, limit: usize, file: String, whole_files: &mut Vec<String>) -> String {
    let lines: Vec<String> =
        printable(text).lines().filter(|line| !line.trim().is_empty()).map(|line| format!("> {line}")).collect();
    let whole = lines.join("\n");
    let shown = capped(&whole, limit, &format!("read {FOLDER}/{file}"));
    if shown == whole {
        whole_files.push(file);
    }
    shown
}
