//! `meridian-tui plan …`

use serde_json::{Value, json};
use similar::TextDiff;

use crate::agent::worktrees;
use crate::cli::args::plan::PlanCommand;
use crate::cli::input::long_text;
use crate::cli::output::{Output, facts, note, table};
use crate::cli::task;
use crate::error::{Error, Result};
use crate::model::activity::worktree::Site;
use crate::model::id::{TaskId, TaskRef};
use crate::model::plan;
use crate::model::plan::{Comment, GoverningPlan, Plan};
use crate::model::task::backlog::Backlog;
use crate::model::text::{count, decode, one_line};
use crate::project::{OperationReport, PlanAction, Project, Request, TaskFiles};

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
    let request = Request::DecidePlan { id: decision.task.id, action, note: decision.note, shown };
    let report = worktrees::perform(project, &Site::Here, &request)?;
    print_change(project, &report, output)
}

fn print_change(project: &Project, report: &OperationReport, output: Output) -> Result<()> {
    output.change(report, |id| {
        let (id, files) = read(project, id, output)?;
        Ok(to_json(project.tasks().backlog(), &id, &files))
    })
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
    print_change(project, &report, output)
}

fn read(project: &Project, id: &str, output: Output) -> Result<(TaskId, TaskFiles)> {
    let tasks = project.tasks();
    let task = &tasks.backlog().tasks[tasks.backlog().find(id)?];
    let mut files = project.task_files(task);
    if let Some(error) = files.plan_error.take() {
        return Err(error);
    }
    output.faults(&files.faults);
    Ok((task.id.clone(), files))
}

fn to_json(backlog: &Backlog, id: &str, TaskFiles { plan, comments, .. }: &TaskFiles) -> Value {
    let summary = plan.summary();
    json!({
        "id": id,
        "plan": summary.state.as_str(),
        "steps": summary.steps,
        "steps_done": summary.ticked,
        "sha256": plan::review_fingerprint(backlog, id, plan),
        "text": decode(&plan.text),
        "proposal": plan.proposal.as_deref().map(decode),
        "decisions": plan.decisions,
        "comments": comments,
    })
}

fn show(project: &Project, id: &TaskRef, output: Output) -> Result<()> {
    let (id, files) = read(project, id, output)?;
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let position = backlog.find(&id)?;
    let json = || {
        let mut object = to_json(backlog, &id, &files);
        object["plan_owner"] = json!(backlog.tasks[backlog.plan_owner(position)].id);
        object["subtasks"] = subtasks_json(backlog, position);
        object
    };
    output.print(json, || to_text(backlog, position, &files))
}

fn subtasks_json(backlog: &Backlog, position: usize) -> Value {
    plan::subtasks_of(backlog, position).into_iter().map(|subtask| task::to_json(backlog, subtask)).collect()
}

/// Empty for a task without any.
pub fn subtask_list(backlog: &Backlog, position: usize, plan: &Plan) -> String {
    let lines = plan::subtask_lines(backlog, position, plan);
    if lines.is_empty() { String::new() } else { format!("Subtasks:\n{}", lines.join("\n")) }
}

fn to_text(backlog: &Backlog, position: usize, files: &TaskFiles) -> String {
    let id = &backlog.tasks[position].id;
    let plan = &files.plan;
    let summary = plan.summary();
    let mut pairs = vec![("task", id.to_string()), ("plan", summary.state.as_str().to_owned())];
    if let Some(GoverningPlan { owner, plan }) = &files.inherited_plan {
        pairs.push(("follows", format!("the plan of {}, which is {}", owner.id, plan.state().as_str())));
    }
    if summary.steps > 0 {
        pairs.push(("steps", format!("{} of {}", summary.ticked, summary.steps)));
    }
    if !plan::is_blank(plan.under_review()) {
        pairs.push(("sha256", plan::review_fingerprint(backlog, id, plan)));
    }
    let mut parts = vec![facts(pairs), decisions_table(files), decode(&plan.text)];
    if let Some(proposal) = &plan.proposal {
        parts.push(format!("Proposed amendment:\n\n{}", decode(proposal)));
    }
    parts.push(subtask_list(backlog, position, plan));
    let parts: Vec<&str> = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect();
    parts.join("\n\n")
}

fn decisions_table(files: &TaskFiles) -> String {
    let comment_row = |when: &str, comment: &Comment| {
        vec![when.to_owned(), format!("  line {}", comment.line), one_line(&comment.text)]
    };
    let mut rows = Vec::new();
    for record in &files.plan.decisions {
        let note = one_line(record.note.as_deref().unwrap_or_default());
        rows.push(vec![record.timestamp.clone(), record.describe(), note]);
        rows.extend(record.comments.iter().map(|comment| comment_row("", comment)));
    }
    rows.extend(files.comments.iter().map(|comment| comment_row("not sent yet", comment)));
    table(&rows)
}

fn diff(project: &Project, id: &TaskRef, output: Output) -> Result<()> {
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
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let position = backlog.find(&id)?;
    let json = || {
        json!({
            "id": id,
            "plan": plan.state().as_str(),
            "sha256": plan::review_fingerprint(backlog, &id, &plan),
            "diff": diff,
            "subtasks": subtasks_json(backlog, position),
        })
    };
    output.print(json, || diff.clone() + &subtask_list(backlog, position, &plan))
}
