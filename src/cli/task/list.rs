//! `task list`, and a task as a row or as JSON.

use serde_json::{Value, json};

use crate::cli::output::Output;
use crate::error::Result;
use crate::model::plan::PlanState;
use crate::model::query::{Query, Searched};
use crate::model::review::log::Event;
use crate::model::roster::assignments::{Assignments, ClaimState};
use crate::model::task::backlog::Backlog;
use crate::model::task::next;
use crate::model::task::record::Record;
use crate::model::task::tree::indent;
use crate::model::task::{Place, Task};
use crate::model::text::one_line;
use crate::project::Project;

pub fn to_json(backlog: &Backlog, position: usize) -> Value {
    let task = &backlog.tasks[position];
    let known = |typed: &String| {
        backlog.candidates(typed).first().map_or(typed.clone(), |&other| backlog.tasks[other].id.to_string())
    };
    let Task { id, status, place, plan, last_review: _, line: _, folder: _, record } = task;
    let Record {
        title,
        priority,
        kind,
        tags,
        depends_on,
        parent,
        named_folder: _,
        fields: _,
        written_id: _,
        written_status: _,
        old_id: _,
        description: _,
        is_kept_by_merge: _,
        has_numeric_title: _,
    } = &**record;
    json!({
        "id": id,
        "title": title,
        "status": status.as_str(),
        "priority": priority.word(),
        "depends_on": depends_on.iter().map(known).collect::<Vec<_>>(),
        "parent": parent.as_ref().map(known),
        "children": backlog.ids(&children(backlog, position)),
        "progress": backlog.progress(position).map(|progress| json!({"done": progress.done, "total": progress.total})),
        "ready": backlog.is_ready(position),
        "plan": plan.state.as_str(),
        "review": task.review(),
        "type": kind,
        "tags": tags,
        "archived": *place == Place::Archive,
        "has_entry": *place != Place::FolderOnly,
    })
}

/// Those that were archived are listed only by a parent that was too.
fn children(backlog: &Backlog, position: usize) -> Vec<usize> {
    let is_archived = |task: usize| backlog.tasks[task].place == Place::Archive;
    backlog
        .tree
        .children(position)
        .iter()
        .copied()
        .filter(|&child| is_archived(position) || !is_archived(child))
        .collect()
}

/// What a row adds after the title.
pub(super) fn remarks(backlog: &Backlog, assignments: &Assignments, position: usize) -> String {
    let task = &backlog.tasks[position];
    let mut remarks = Vec::new();
    if let Some(whereabouts) = assignments.whereabouts.get(&task.id) {
        remarks.push(whereabouts.describe());
    } else if let Some(worktree) = assignments.plan_elsewhere(backlog, position) {
        remarks.push(format!("plan waits in {worktree}"));
    } else if next::can_be_built(backlog, position) {
        remarks.push("ready".to_owned());
    }
    if assignments.queued.contains(&task.id) {
        remarks.push("queued".to_owned());
    }
    remarks.extend(next::feature_remarks(backlog, position));
    let is_done_elsewhere = |part: &&usize| {
        assignments.whereabouts.get(&backlog.tasks[**part].id).is_some_and(|found| found.state == ClaimState::Finished)
    };
    let unmerged = backlog.tree.descendants(position).iter().filter(is_done_elsewhere).count();
    if unmerged > 0 {
        remarks.push(format!("{unmerged} more done in other worktrees"));
    }
    let blockers: Vec<&str> = next::awaited(backlog, position).into_iter().map(|id| backlog.shown(id)).collect();
    if !blockers.is_empty() && !task.is_closed() {
        remarks.push(format!("waits for {}", blockers.join(" ")));
    }
    if task.plan.state != PlanState::None {
        remarks.push(format!("plan {}", task.plan.state.as_str()));
    }
    match task.review() {
        Some(Event::Closed) => remarks.push("to accept".to_owned()),
        Some(event @ (Event::Accepted | Event::SentBack)) => remarks.push(event.label().to_owned()),
        Some(Event::Blocked | Event::Replied | Event::Withdrawn) | None => {}
    }
    match task.place {
        Place::FolderOnly => remarks.push("no backlog entry".to_owned()),
        Place::Archive => remarks.push("archived".to_owned()),
        Place::Backlog => {}
    }
    remarks.join(", ")
}

pub fn run(project: &Project, query: &str, ready: bool, archived: bool, output: Output) -> Result<()> {
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    output.faults(&tasks.damage());
    let typed = if ready { format!("is:ready {query}") } else { query.to_owned() };
    let query = Query::parse_for(Searched::Tasks(backlog), &typed, project.now())?;
    let found = tasks.find(&query, archived);
    let assignments = project.claims().assignments(backlog);
    // Scripts get the order of the file, and a search that of its matches.
    let rows = if output.json || !query.words.is_empty() {
        found.positions.iter().map(|&position| (position, 0)).collect()
    } else {
        backlog.tree.nest(&found.positions)
    };
    let row = |&(position, depth): &(usize, usize)| {
        let task = &backlog.tasks[position];
        let mut remarks = vec![remarks(backlog, &assignments, position)];
        if let Some(parent) = &task.parent
            && depth == 0
        {
            remarks.push(format!("part of {}", one_line(backlog.shown(parent))));
        }
        remarks.retain(|remark| !remark.is_empty());
        let mut title = indent(depth) + &task.title;
        for tag in &task.tags {
            title += &format!(" #{}", one_line(tag));
        }
        if !remarks.is_empty() {
            title += &format!("  ({})", remarks.join(", "));
        }
        vec![
            one_line(backlog.shown(&task.id)),
            task.status.to_string(),
            task.priority.word().unwrap_or_default().to_owned(),
            title,
        ]
    };
    let empty = match (typed.is_empty(), archived) {
        (false, _) => "No matches.",
        (true, true) => "No task is archived.",
        (true, false) if backlog.is_partial => "No task could be read.",
        (true, false) => "No tasks yet. Add one with `meridian-tui task add TITLE`.",
    };
    output.list(&rows, |&(position, _)| to_json(backlog, position), row, empty)
}
