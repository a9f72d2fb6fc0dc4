//! `meridian-tui plan …`

use serde_json::{Value, json};
use similar::TextDiff;

use crate::cli::args::PlanCommand;
use crate::cli::long_text;
use crate::cli::output::{Output, facts, note, table};
use crate::error::{Error, Result};
use crate::model::id::{TaskId, TaskRef};
use crate::model::plan;
use crate::model::plan::{Comment, Decision};
use crate::model::text::{count, decode, one_line};
use crate::project::{PlanAction, Project, Request, TaskFiles};

pub fn run(project: &Project, command: PlanCommand, output: Output) -> Result<()> {
    let (action, decision, shown) = match command {
        PlanCommand::Show(task) => return show(project, &task.id, output),
        PlanCommand::Diff(task) => return diff(project, &task.id, output),
        PlanCommand::Comment { task, line, text } => return comment(project, task.id, line, text, output),
        PlanCommand::Approve { decision, sha256 } => (PlanAction::Approve, decision, sha256),
        PlanCommand::Reject(decision) => (PlanAction::SendBack, decision, None),
        PlanCommand::Unfreeze(decision) => (PlanAction::Unfreeze, decision, None),
        PlanCommand::Revert(decision) => (PlanAction::Revert, decision, None),
    };
    let report = project.perform(&Request::DecidePlan { id: decision.task.id, action, note: decision.note, shown })?;
    output.change(&report, |id| read(project, id, output).map(|(id, files)| to_json(&id, &files)))
}

fn comment(project: &Project, id: TaskRef, line: usize, text: String, output: Output) -> Result<()> {
    let (id, files) = read(project, &id, output)?;
    let plan = decode(files.plan.under_review());
    let quote = line.checked_sub(1).and_then(|line| plan.lines().nth(line)).ok_or_else(|| {
        Error::new(format!("the plan of {id} has no line {line}"))
            .hint(format!("it has {}", count(plan.lines().count(), "line")))
    })?;
    let comment = Comment { line, quote: quote.trim().to_owned(), text: long_text(text)? };
    let report = project.perform(&Request::CommentOnPlan { id: (&id).into(), comment })?;
    output.change(&report, |id| read(project, id, output).map(|(id, files)| to_json(&id, &files)))
}

fn read(project: &Project, id: &str, output: Output) -> Result<(TaskId, TaskFiles)> {
    let tasks = project.tasks();
    let task = &tasks.backlog().tasks[tasks.backlog().find(id)?];
    let mut files = project.task_files(task);
    files.plan_error.take().map_or(Ok(()), Err)?;
    output.faults(&files.faults);
    Ok((task.id.clone(), files))
}

fn to_json(id: &str, TaskFiles { plan, comments, .. }: &TaskFiles) -> Value {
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
    "comments": comments,
    })
}

fn show(project: &Project, id: &str, output: Output) -> Result<()> {
    let (id, files) = read(project, id, output)?;
    let plan = &files.plan;
    let text = || {
        let summary = plan.summary();
        let steps = if summary.steps > 0 { format!("{} of {}", summary.ticked, summary.steps) } else { String::new() };
        let hash =
            if plan::is_blank(plan.under_review()) { String::new() } else { plan::fingerprint(plan.under_review()) };
        let row = |record: &Decision| {
            let note = one_line(record.note.as_deref().unwrap_or_default());
            let comments = record
                .comments
                .iter()
                .map(|comment| vec![String::new(), format!("  line {}", comment.line), one_line(&comment.text)]);
            [vec![record.timestamp.clone(), record.describe(), note]].into_iter().chain(comments).collect::<Vec<_>>()
        };
        let unsent = files.comments.iter().map(|comment| {
            vec!["not sent yet".to_owned(), format!("  line {}", comment.line), one_line(&comment.text)]
        });
        let parts = [
            facts([
                ("task", id.to_string()),
                ("plan", summary.state.as_str().to_owned()),
                ("steps", steps),
                ("sha256", hash),
            ]),
            table(&plan.decisions.iter().flat_map(row).chain(unsent).collect::<Vec<_>>()),
            decode(&plan.text),
            plan.proposal.as_deref().map(|text| format!("Proposed amendment:\n\n{}", decode(text))).unwrap_or_default(),
        ];
        parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    };
    output.print(|| to_json(&id, &files), text)
}

fn diff(project: &Project, id: &str, output: Output) -> Result<()> {
    let (id, TaskFiles { plan, .. }) = read(project, id, output)?;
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
