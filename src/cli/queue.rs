//! `meridian-tui task next` and `task queue`.

use serde_json::{Value, json};

use crate::agent;
use crate::cli::args::queue::QueueArgs;
use crate::cli::output::{Output, note, table, warn_of_each};
use crate::cli::task;
use crate::error::Result;
use crate::model::roster::assignments::{QueueState, QueueStatus, Row};
use crate::model::task::next;
use crate::model::text::one_line;
use crate::project::{Project, QueueEdit, Request};

pub fn next(project: &Project, all: bool, output: Output) -> Result<()> {
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    output.faults(&tasks.damage());
    let assignments = project.claims().assignments(backlog);
    let mut order = next::order(backlog, &assignments);
    let to_json = |&position: &usize| {
        let mut object = task::to_json(backlog, position);
        object["reason"] = next::reason(backlog, &assignments, position).into();
        object
    };
    if !all && output.json {
        return output.print(|| order.first().map_or(Value::Null, to_json), String::new);
    }
    if !all {
        order.truncate(1);
    }
    let row = |&position: &usize| {
        let task = &backlog.tasks[position];
        let reason = one_line(&next::reason(backlog, &assignments, position));
        vec![one_line(backlog.shown(&task.id)), format!("{}  ({reason})", task.title)]
    };
    output.list(
        &order,
        to_json,
        row,
        "No task can be built now. `meridian-tui task list is:open` says what each waits for.",
    )
}

fn edit_of(QueueArgs { ids, first, before, remove, pause, resume, clear }: QueueArgs) -> Option<QueueEdit> {
    if pause {
        Some(QueueEdit::Pause)
    } else if resume {
        Some(QueueEdit::Resume)
    } else if clear {
        Some(QueueEdit::Clear)
    } else if remove {
        Some(QueueEdit::Remove(ids))
    } else if first || before.is_some() {
        Some(QueueEdit::Put { ids, before })
    } else if ids.is_empty() {
        None
    } else {
        Some(QueueEdit::Add(ids))
    }
}

pub fn queue(project: &Project, arguments: QueueArgs, output: Output) -> Result<()> {
    let report = edit_of(arguments).map(|edit| project.perform(&Request::EditQueue(edit))).transpose()?;
    let status = agent::queue_status(project, project.tasks().backlog(), &[]);
    let Some(report) = report else {
        if status.rows.is_empty() && !output.json {
            note("Nothing is queued. Queue a task or a feature with `meridian-tui task queue ID`.");
        }
        return output.print(|| to_json(&status), || to_text(&status));
    };
    warn_of_each(&report.warnings);
    if let Some(reason) = status.reason()
        && !output.json
    {
        note(&format!("note: {}", one_line(&reason)));
    }
    output.print(|| to_json(&status), || report.summary.clone())
}

fn to_json(status: &QueueStatus) -> Value {
    let row = |row: &Row| json!({"id": row.task, "title": row.title, "state": row.state.word(), "detail": row.state.detail()});
    json!({
        "state": <&str>::from(status.state()),
        "reason": status.reason(),
        "tasks": status.rows.iter().map(row).collect::<Vec<_>>(),
    })
}

fn to_text(status: &QueueStatus) -> String {
    if status.state() == QueueState::Empty {
        return String::new();
    }
    let mut text = format!("{} of {} done, {}", status.done(), status.rows.len(), <&str>::from(status.state()));
    if let Some(reason) = status.reason() {
        text += &format!(": {}", one_line(&reason));
    }
    if let Some(stop) = status.stops.first() {
        text += &format!("\n{}", stop.way_on());
    }
    let mut rows = Vec::new();
    for row in &status.rows {
        let detail = row.state.detail().map(|detail| format!("  ({})", one_line(&detail))).unwrap_or_default();
        rows.push(vec![one_line(&row.task), row.state.word().to_owned(), format!("{}{detail}", row.title)]);
    }
    format!("{text}\n\n{}", table(&rows))
}
