//! `meridian-tui plan …`

use serde_json::{Value, json};
use similar::TextDiff;

use super::{
    args::PlanCommand,
    output::{Output, facts, note, table},
};
use crate::{
    error::{Error, Result},
    model::{
        plan::{self, Decision, Plan},
        text::{decode, one_line},
    },
    project::{PlanAction, Project, Request},
};

pub fn run(project: &Project, command: PlanCommand, output: Output) -> Result<()> {
    let (action, decision, shown) = match command {
        PlanCommand::Show(task) => return show(project, &task.id, output),
        PlanCommand::Diff(task) => return diff(project, &task.id, output),
        PlanCommand::Approve { decision, sha256 } => (PlanAction::Approve, decision, sha256),
        PlanCommand::Reject(decision) => (PlanAction::SendBack, decision, None),
        PlanCommand::Unfreeze(decision) => (PlanAction::Unfreeze, decision, None),
        PlanCommand::Revert(decision) => (PlanAction::Revert, decision, None),
    };
    let done = project.perform(&Request::DecidePlan { id: decision.task.id, action, note: decision.note, shown })?;
    output.change(&done, |id| read(project, id, output).map(|(id, plan)| to_json(&id, &plan)))
}

fn read(project: &Project, id: &str, output: Output) -> Result<(String, Plan)> {
    let tasks = project.tasks();
    let task = &tasks.backlog().tasks[tasks.backlog().find(id)?];
    let files = project.task_files(task);
    output.faults(&files.faults);
    Ok((task.id.clone(), files.plan))
}

fn to_json(id: &str, plan: &Plan) -> Value {
    let summary = plan.summary();
    json!({
        "id": id,
        "plan": summary.state.as_str(),
        "steps": summary.steps,
        "steps_done": summary.ticked,
        "sha256": plan::fingerprint(plan.under_review()),
        "text": decode(&plan.text),
        "proposal": plan.proposal.as_deref().map(decode),
        "decisions": plan.decisions,
    })
}

fn show(project: &Project, id: &str, output: Output) -> Result<()> {
    let (id, plan) = read(project, id, output)?;
    let text = || {
        let summary = plan.summary();
        let steps = if summary.steps > 0 { format!("{} of {}", summary.ticked, summary.steps) } else { String::new() };
        let hash =
            if plan::is_blank(plan.under_review()) { String::new() } else { plan::fingerprint(plan.under_review()) };
        let row = |record: &Decision| {
            let note = one_line(record.note.as_deref().unwrap_or_default());
            vec![record.timestamp.clone(), record.describe(), note]
        };
        let parts = [
            facts([
                ("task", id.clone()),
                ("plan", summary.state.as_str().to_owned()),
                ("steps", steps),
                ("sha256", hash),
            ]),
            table(&plan.decisions.iter().map(row).collect::<Vec<_>>()),
            decode(&plan.text),
            plan.proposal.as_deref().map(|text| format!("Proposed amendment:\n\n{}", decode(text))).unwrap_or_default(),
        ];
        parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    };
    output.print(|| to_json(&id, &plan), text)
}

fn diff(project: &Project, id: &str, output: Output) -> Result<()> {
    let (id, plan) = read(project, id, output)?;
    let (approved, current) = plan.comparison().ok_or_else(|| {
        Error::new(format!("the plan of {id} was never approved, so there is nothing to compare it with"))
            .hint(format!("`meridian-tui plan show {id}` prints it"))
    })?;
    let name = if plan.state() == plan::PlanState::Amended { "proposed" } else { "current" };
    let diff = TextDiff::from_lines(&approved, &current).unified_diff().header("approved", name).to_string();
    if diff.is_empty() && !output.json {
        note("No differences from the approved text.");
    }
    let json = || json!({"id": id, "plan": plan.state().as_str(), "sha256": plan::fingerprint(plan.under_review()), "diff": diff});
    output.print(json, || diff.clone())
}
