//! The sidebar and the task picker inside OpenCode. Every text in them is safe to print.

use crate::agent::{Glance, HostRun, clipped, open_tasks, task_facts};
use crate::error::Result;
use crate::hosts::opencode::protocol::{Panel, PanelLine, Picker, PickerOption, Tone};
use crate::model::activity::audit::{Actor, Via};
use crate::model::host::HostId;
use crate::model::id::TaskRef;
use crate::model::plan::{GoverningPlan, Plan, PlanState};
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::text::{count, printable};
use crate::project::{Project, Request};

const TITLE_CHARS: usize = 70;
const MAX_OPTIONS: usize = 500;

pub fn panel(run: &HostRun, session: Option<&str>) -> Panel {
    let glance = Glance::read(run, session);
    let mut lines = Vec::new();
    match &glance.active_task {
        Some(task) => {
            lines.push(line(&label(task), Tone::Normal));
            lines.push(plan_line(
                &GoverningPlan::of(glance.tasks.backlog(), task, |task| run.project().plan(task)).plan,
            ));
        }
        None => lines.push(line("No active task", Tone::Muted)),
    }
    if let Some(next) = &glance.next_task {
        lines.push(line(&format!("Next: {next}"), Tone::Muted));
    }
    lines.push(match glance.waiting {
        0 => line("Inbox empty", Tone::Muted),
        waiting => line(&format!("Inbox: {}", count(waiting, "item")), Tone::Warning),
    });
    Panel { title: "Meridian", lines, picker: picker(run.project(), glance.tasks.backlog()) }
}

/// Queues the task that the person picked for the session, or without one for the next. Gives the text of a toast.
pub fn choose(project: &Project, task: TaskRef, session: Option<String>) -> Result<String> {
    let person = project.acting_as(Actor { agent: None, via: Via::HostPicker(HostId::OpenCode) });
    let report = person.perform(&Request::SendTask { id: Some(task), session })?;
    Ok(printable(&report.told()).into_owned())
}

fn line(text: &str, tone: Tone) -> PanelLine {
    PanelLine { text: printable(text).into_owned(), tone }
}

fn label(task: &Task) -> String {
    format!("{} {}", task.id, clipped(&task.title, TITLE_CHARS))
}

fn plan_line(plan: &Plan) -> PanelLine {
    let plan = plan.summary();
    let steps = if plan.steps > 0 { format!(", {} of {} steps", plan.ticked, plan.steps) } else { String::new() };
    match plan.state {
        PlanState::None => line("No plan", Tone::Muted),
        PlanState::Draft => line(&format!("Plan in draft{steps}"), Tone::Muted),
        PlanState::Approved => line(&format!("Plan approved{steps}"), Tone::Success),
        PlanState::ChangesRequested => line("Plan sent back", Tone::Warning),
        PlanState::Drifted => line("Plan drifted", Tone::Error),
        PlanState::Submitted | PlanState::Amended | PlanState::Unreadable => {
            line(&format!("Plan {}, waits for you", plan.state.as_str()), Tone::Warning)
        }
    }
}

fn picker(project: &Project, backlog: &Backlog) -> Picker {
    let assignments = project.claims().assignments(backlog);
    let mut options = Vec::new();
    for position in open_tasks(backlog, &assignments).into_iter().take(MAX_OPTIONS) {
        let task = &backlog.tasks[position];
        options.push(PickerOption {
            title: printable(&label(task)).into_owned(),
            value: task.id.to_string(),
            description: printable(&task_facts(backlog, &assignments, position)).into_owned(),
        });
    }
    Picker { title: "Work on a task", command: "Meridian: work on a task", empty: "No task is open", options }
}
