//! The commands for watching over agents: `inbox` and `sessions`.

use serde_json::{Value, json};

use crate::agent;
use crate::cli::disputes;
use crate::cli::output::{Output, note, table};
use crate::error::{Error, Result};
use crate::model::activity::presence::Running;
use crate::model::activity::worktree::{Site, Worktree};
use crate::model::text::{count, one_line, printable, truncate};
use crate::model::time;
use crate::project::inbox::{About, Accept, Answer, Bulk, Item, Kind};
use crate::project::{Project, Request};

const TITLE_COLUMNS: usize = 70;

/// The command that settles an item in the usual way, in the worktree that has it.
fn command(item: &Item) -> String {
    match item.site.root() {
        Some(root) => {
            let folder = root.to_string_lossy();
            format!("-C {} {}", shlex::try_quote(&folder).unwrap_or_default(), command_there(item))
        }
        None => command_there(item),
    }
}

fn command_there(item: &Item) -> String {
    match &item.resolutions.accept {
        Some(Accept::ApprovePlan(id) | Accept::ConfirmApproval(id)) => format!("plan approve {id}"),
        Some(Accept::CloseTask(id)) => format!("task set {id} --status done"),
        Some(Accept::Work(id)) => format!("task accept {id}"),
        Some(Accept::Reply(id)) => format!("task reply {id} TEXT"),
        Some(Accept::TakeBackChanges(id)) => format!("task revert {id}"),
        Some(Accept::KeepMemory(id) | Accept::KeepReplacement(id)) => format!("memory review {id}"),
        Some(Accept::KeepNewer(dispute)) => format!("memory settle {} --keep newer", dispute.id),
        Some(Accept::ConfirmMemory(id)) => format!("memory confirm {id}"),
        Some(Accept::Proposal { id, .. }) => format!("memory accept {id}"),
        Some(Accept::Repair) => "doctor --fix".to_owned(),
        Some(Accept::ResumeQueue) => "task queue --resume".to_owned(),
        None => match item.about {
            About::Queue => "task queue".to_owned(),
            About::Fault(_) | About::Proposal(_) => "doctor".to_owned(),
            About::Task(_) => format!("task show {}", item.id),
            About::Memory(_) => format!("memory show {}", item.id),
            About::Dispute(_) => "memory disputes".to_owned(),
            About::Prompt(_) => "sessions".to_owned(),
        },
    }
}

/// `here` is the worktree whose inbox it is in.
fn to_json(item: &Item, here: &Worktree) -> Value {
    let worktree = item.worktree().unwrap_or(here);
    json!({
        "kind": item.kind.as_str(),
        "id": item.id,
        "title": item.title,
        "holds": item.holds,
        "later": item.is_later,
        "command": command(item),
        "proposal": item.proposal(),
        "dispute": if let About::Dispute(dispute) = &item.about { Some(disputes::to_json(dispute)) } else { None },
        "loss": item.loss,
        "concerns": item.concerns.iter().map(|concern| &concern.text).collect::<Vec<_>>(),
        "text": item.text,
        "prompt": if let About::Prompt(prompt) = &item.about { Some(prompt) } else { None },
        "worktree": worktree.root.to_string_lossy(),
        "branch": worktree.branch,
    })
}

fn row(item: &Item) -> Vec<String> {
    let mut title = one_line(&item.title);
    // The queue's says what to do, and is no use in part.
    if item.about != About::Queue {
        title = truncate(&title, TITLE_COLUMNS).into_owned();
    }
    if let About::Dispute(dispute) = &item.about {
        let [older, newer] = &dispute.memories;
        let said = truncate(&one_line(&dispute.disagreement.sides[0].statement), TITLE_COLUMNS).into_owned();
        title = format!("Which is true? {}: \"{said}\" or {}: \"{title}\"", one_line(older), one_line(newer));
    }
    if let About::Prompt(prompt) = &item.about {
        title.push_str(&format!(" ({} asks; answer in {})", one_line(&prompt.agent), prompt.host.name()));
    } else if let Some(agent) = &item.holds {
        title.push_str(&format!(" ({agent} is held)"));
    }
    if let Some(loss) = &item.loss {
        title.push_str(&format!(" ({})", one_line(loss)));
    }
    if !item.concerns.is_empty() {
        let concerns: Vec<&str> = item.concerns.iter().map(|concern| concern.text.as_str()).collect();
        title.push_str(&format!(" ({})", one_line(&concerns.join("; "))));
    } else if let Some(text) = &item.text {
        title = format!("{}: {}", title.trim_end_matches('.'), truncate(&one_line(text), 3 * TITLE_COLUMNS));
    }
    if item.is_later {
        title.push_str(" (later)");
    }
    if let Some(worktree) = item.worktree() {
        title.insert_str(0, &format!("@{} ", worktree.name()));
    }
    if item.site != Site::Here && item.resolutions.accept.is_some() {
        title.push_str(&format!(" → meridian-tui {}", printable(&command(item))));
    }
    vec![item.kind.as_str().replace('_', " "), one_line(&item.id), title]
}

pub fn inbox(project: &Project, everything: bool, output: Output) -> Result<()> {
    let (items, queued) = agent::waiting(project, everything);
    if queued > 0 && !output.json {
        note(&format!("note: {queued} more to come, as these are settled"));
    }
    let here = project.worktree();
    output.list(&items, |item| to_json(item, &here), row, "Nothing needs you.")
}

/// For the memories that wait in this worktree's inbox.
pub(super) fn keeping_all(project: &Project) -> Result<Request> {
    let (items, _) = agent::waiting_here(project, false);
    let new: Vec<&Item> = items.iter().filter(|item| matches!(item.kind, Kind::Pending | Kind::Unreviewed)).collect();
    let bulk = Bulk::of(&new, Answer::Keep);
    let left = bulk.as_ref().map_or(new.len(), |bulk| bulk.left);
    if left > 0 {
        note(&format!("note: leaving {}, to be kept by id", count(left, "replacement")));
    }
    let bulk = bulk.ok_or_else(|| Error::new("no new memory waits").hint("`meridian-tui inbox` shows what does"))?;
    Ok(bulk.request())
}

struct ProjectInbox<'a> {
    project: &'a Project,
    items: Vec<Item>,
}

impl ProjectInbox<'_> {
    fn objects(&self) -> Vec<Value> {
        let here = self.project.worktree();
        let mut objects: Vec<Value> = self.items.iter().map(|item| to_json(item, &here)).collect();
        for object in &mut objects {
            object["project"] = self.project.root().to_string_lossy().into();
        }
        objects
    }

    fn section(&self) -> String {
        let rows: Vec<Vec<String>> = self.items.iter().map(row).collect();
        let indented: String = table(&rows).lines().map(|line| format!("  {line}\n")).collect();
        let root = self.project.root().to_string_lossy();
        format!("{}  {}\n{indented}\n", one_line(&self.project.label()), one_line(&root))
    }
}

pub(super) fn all_inboxes(projects: &[Project], everything: bool, output: Output) -> Result<()> {
    let mut inboxes = Vec::new();
    for project in projects {
        let (items, _) = agent::waiting_here(project, everything);
        if !items.is_empty() {
            inboxes.push(ProjectInbox { project, items });
        }
    }
    if inboxes.is_empty() && !output.json {
        note(&format!("Nothing needs you in {}.", count(projects.len(), "project")));
    }
    output.print(
        || inboxes.iter().flat_map(ProjectInbox::objects).collect(),
        || inboxes.iter().map(ProjectInbox::section).collect(),
    )
}

pub fn sessions(project: &Project, output: Output) -> Result<()> {
    let running = agent::worktrees::running(project);
    let names_branches = running.iter().any(|session| session.worktree.root != project.root());
    let row = |session: &Running| {
        let task = session.held_by.as_ref().or(session.task.as_ref()).map(|id| one_line(id)).unwrap_or_default();
        let (activity, at) = match session.asking.first() {
            Some(prompt) => (truncate(&one_line(&prompt.title()), TITLE_COLUMNS).into_owned(), prompt.asked_at),
            None => (session.last_action.clone(), session.last_action_at),
        };
        let last = format!("{activity}, {}", time::ago(at, project.now()));
        let mut cells = vec![
            one_line(&session.id),
            session.agent.clone(),
            session.state().to_owned(),
            task,
            last,
            session.topic.clone(),
        ];
        if names_branches {
            cells.insert(1, format!("@{}", session.worktree.name()));
        }
        cells
    };
    output.list(&running, |session| json!(session), row, "No session is running.")
}
