//! The commands for watching over agents: `inbox` and `sessions`.

use serde_json::{Value, json};

use crate::agent;
use crate::cli::output::{Output, note, table};
use crate::error::Result;
use crate::model::activity::presence::Running;
use crate::model::text::{count, one_line, truncate};
use crate::model::time;
use crate::project::Project;
use crate::project::inbox::{Accept, Item};

const TITLE_COLUMNS: usize = 70;

/// The command that settles an item in the usual way.
fn command(item: &Item) -> String {
    match &item.resolutions.accept {
        Some(Accept::ApprovePlan(id) | Accept::ConfirmApproval(id)) => format!("plan approve {id}"),
        Some(Accept::CloseTask(id)) => format!("task set {id} --status done"),
        Some(Accept::KeepMemory(id)) => format!("memory review {id}"),
        Some(Accept::Proposal { id, .. }) => format!("memory accept {id}"),
        Some(Accept::Repair) => "doctor --fix".to_owned(),
        None => "doctor".to_owned(),
    }
}

fn to_json(item: &Item) -> Value {
    json!({"kind": item.kind.as_str(), "id": item.id, "title": item.title, "holds": item.holds, "later": item.is_later, "command": command(item), "proposal": item.proposal(), "loss": item.loss})
}

fn row(item: &Item) -> Vec<String> {
    let holds = item.holds.as_ref().map(|agent| format!(" ({agent} is held)")).unwrap_or_default();
    let loss = item.loss.as_ref().map(|loss| format!(" ({})", one_line(loss))).unwrap_or_default();
    let title = truncate(&one_line(&item.title), TITLE_COLUMNS).into_owned();
    vec![
        item.kind.as_str().replace('_', " "),
        one_line(&item.id),
        title + &holds + &loss + if item.is_later { " (later)" } else { "" },
    ]
}

pub fn inbox(project: &Project, everything: bool, output: Output) -> Result<()> {
    let (items, queued) = agent::waiting(project, everything);
    if queued > 0 && !output.json {
        note(&format!("note: {} more to come, as these are settled", count(queued, "proposal")));
    }
    output.list(&items, to_json, row, "Nothing needs you.")
}

pub fn all_inboxes(projects: &[Project], everything: bool, output: Output) -> Result<()> {
    let inboxes: Vec<(&Project, Vec<Item>)> = projects
        .iter()
        .map(|project| (project, agent::waiting(project, everything).0))
        .filter(|(_, items)| !items.is_empty())
        .collect();
    if inboxes.is_empty() && !output.json {
        note(&format!("Nothing needs you in {}.", count(projects.len(), "project")));
    }
    let with_project = |project: &Project, item: &Item| {
        let mut object = to_json(item);
        (object["project"], object["branch"]) =
            (project.root().to_string_lossy().into(), project.store().branch().into());
        object
    };
    let section = |(project, items): &(&Project, Vec<Item>)| {
        let rows: String =
            table(&items.iter().map(row).collect::<Vec<_>>()).lines().map(|line| format!("  {line}\n")).collect();
        format!("{}  {}\n{rows}\n", one_line(&project.label()), one_line(&project.root().to_string_lossy()))
    };
    output.print(
        || inboxes.iter().flat_map(|(project, items)| items.iter().map(|item| with_project(project, item))).collect(),
        || inboxes.iter().map(section).collect(),
    )
}

pub fn sessions(project: &Project, output: Output) -> Result<()> {
    let row = |session: &Running| {
        let task = session.held_by.as_ref().or(session.task.as_ref()).map(|id| one_line(id)).unwrap_or_default();
        let last = format!("{}, {}", session.last_action, time::ago(session.last_action_at, project.now()));
        vec![
            one_line(&session.id),
            session.agent.clone(),
            session.state().to_owned(),
            task,
            last,
            session.topic.clone(),
        ]
    };
    output.list(
        &agent::running(project, project.tasks().backlog()),
        |session| json!(session),
        row,
        "No session is running.",
    )
}
