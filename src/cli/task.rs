//! `meridian-tui task …`

use serde_json::{Value, json};

use crate::agent;
use crate::cli::args::{TaskCommand, TaskFields};
use crate::cli::long_text;
use crate::cli::output::{Output, facts};
use crate::error::Result;
use crate::model::fields;
use crate::model::plan::PlanState;
use crate::model::query::{Query, Searched};
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Place, Task, names_a_dependency};
use crate::model::text::{comma_list, one_line};
use crate::project::{FOLDER, ListEdit, Project, Request, Side, TaskEdit, linked_memories};

pub fn run(project: &Project, command: TaskCommand, output: Output) -> Result<()> {
    let request = match command {
        TaskCommand::List { query, ready, archived } => return list(project, &query.text(), ready, archived, output),
        TaskCommand::Show(task) => return show(project, &task.id, output),
        TaskCommand::Add { line, fields } => {
            let typed = NewTask::parse(line.as_deref().unwrap_or_default())?;
            let task = NewTask {
                depends_on: [typed.depends_on, dependencies(&fields).unwrap_or_default()].concat(),
                title: fields.title.unwrap_or(typed.title),
                status: fields.status.unwrap_or(typed.status),
                priority: fields.priority.unwrap_or(typed.priority),
                kind: fields.kind.or(typed.kind),
            };
            Request::AddTask { task, force: fields.force }
        }
        TaskCommand::Set { tasks, fields } => {
            let depends_on = ListEdit { set: dependencies(&fields), ..ListEdit::default() };
            let TaskFields { title, status, priority, kind, force, .. } = fields;
            Request::EditTasks {
                ids: tasks.ids,
                edit: TaskEdit { title, status, priority, kind, depends_on, stops_at_failing_checks: false },
                force,
            }
        }
        TaskCommand::Move { task, before: Some(other), .. } => {
            Request::MoveTask { id: task.id, side: Side::Before, other }
        }
        TaskCommand::Move { task, after, .. } => {
            Request::MoveTask { id: task.id, side: Side::After, other: after.unwrap_or_default() }
        }
        TaskCommand::Note { task, text } => Request::AddNote { id: task.id, text: long_text(text)? },
        TaskCommand::Send { cancel: true, .. } => Request::SendTask { id: None, session: None },
        TaskCommand::Send { id, session, .. } => {
            let running = agent::running(project, project.tasks().backlog());
            Request::SendTask { id, session: agent::recipient(&running, session.as_deref())? }
        }
        TaskCommand::Archive(tasks) => Request::ArchiveTasks(tasks.ids),
        TaskCommand::Restore(tasks) => Request::RestoreTasks(tasks.ids),
    };
    output.change(&project.perform(&request)?, |id| {
        let tasks = project.tasks();
        Ok(to_json(tasks.backlog(), tasks.backlog().find(id)?))
    })
}

fn dependencies(fields: &TaskFields) -> Option<Vec<String>> {
    let ids = fields.depends_on.as_ref()?.iter().flat_map(|ids| comma_list(ids));
    Some(ids.filter(|id| names_a_dependency(id)).collect())
}

pub fn to_json(backlog: &Backlog, position: usize) -> Value {
    let task = &backlog.tasks[position];
    let known = |typed: &String| {
        backlog.candidates(typed).first().map_or(typed.clone(), |&other| backlog.tasks[other].id.to_string())
    };
    let Task {
        id,
        title,
        status,
        priority,
        kind,
        tags,
        depends_on,
        place,
        plan,
        line: _,
        folder: _,
        named_folder: _,
        fields: _,
    } = task;
    json!({
        "id": id,
        "title": title,
        "status": status.as_str(),
        "priority": priority.word(),
        "depends_on": depends_on.iter().map(known).collect::<Vec<_>>(),
        "ready": backlog.is_ready(position),
        "plan": plan.state.as_str(),
        "type": kind,
        "tags": tags,
        "archived": *place == Place::Archive,
        "has_entry": *place != Place::FolderOnly,
    })
}

/// What a row adds after the title.
fn remarks(backlog: &Backlog, position: usize) -> String {
    let task = &backlog.tasks[position];
    let blockers: Vec<&str> = backlog.blockers(position).map(|id| backlog.shown(id)).collect();
    let remarks = [
        (backlog.stage(position) == Stage::Ready).then(|| "ready".to_owned()),
        (!blockers.is_empty() && !task.is_closed()).then(|| format!("waits for {}", blockers.join(" "))),
        (task.plan.state != PlanState::None).then(|| format!("plan {}", task.plan.state.as_str())),
        (task.place == Place::FolderOnly).then(|| "no backlog entry".to_owned()),
        (task.place == Place::Archive).then(|| "archived".to_owned()),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn list(project: &Project, query: &str, ready: bool, archived: bool, output: Output) -> Result<()> {
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    output.faults(&tasks.damage());
    let query = if ready { format!("is:ready {query}") } else { query.to_owned() };
    let found = tasks.find(&Query::parse_for(Searched::Tasks(backlog), &query, project.now())?, archived);
    let row = |&position: &usize| {
        let task = &backlog.tasks[position];
        let title = match remarks(backlog, position) {
            none if none.is_empty() => task.title.clone(),
            remarks => format!("{}  ({remarks})", task.title),
        };
        vec![
            one_line(backlog.shown(&task.id)),
            task.status.to_string(),
            task.priority.word().unwrap_or_default().to_owned(),
            title,
        ]
    };
    let empty = match (query.is_empty(), archived) {
        (false, _) => "No matches.",
        (true, true) => "No task is archived.",
        (true, false) if backlog.is_partial => "No task could be read.",
        (true, false) => "No tasks yet. Add one with `meridian-tui task add TITLE`.",
    };
    output.list(&found.positions, |&position| to_json(backlog, position), row, empty)
}

fn show(project: &Project, id: &str, output: Output) -> Result<()> {
    let (tasks, memories) = (project.tasks(), project.memories());
    let backlog = tasks.backlog();
    let position = backlog.find(id)?;
    let task = &backlog.tasks[position];
    let files = project.task_files(task);
    output.faults(&[tasks.damage(), files.faults.clone()].concat());
    let linked = linked_memories(backlog, position, memories.memories());
    let linked: Vec<&str> = linked.iter().map(|&memory| memories.memories().all[memory].id.as_str()).collect();
    let unblocks = backlog.ids(&backlog.graph.unblocks[position]);
    let folder = task.folder.as_ref().map(|folder| format!("{FOLDER}/{folder}"));
    let (evidence, code) = (files.evidence(), project.code_of(task));
    let json = || {
        let mut object = to_json(backlog, position);
        object["waits_for"] = backlog.blockers(position).collect();
        object["unblocks"] = unblocks.clone().into();
        object["memories"] = linked.clone().into();
        object["folder"] = folder.clone().into();
        object["entry"] = json!(task.fields);
        object["brief"] = files.brief.clone().into();
        object["log"] = files.log.clone().into();
        object["evidence"] = json!(evidence);
        object["commits"] = json!(code.commits);
        object["mentions"] = json!(code.mentions);
        object
    };
    let text = || {
        let steps =
            if task.plan.steps > 0 { format!("{} of {}", task.plan.ticked, task.plan.steps) } else { String::new() };
        let checks = evidence.checks.iter().map(|(check, run)| format!("{} {}", check.label(), run.outcome.as_str()));
        let unplanned = evidence.files.iter().filter(|file| file.planned == Some(false)).map(|file| file.path.as_str());
        let own = [
            ("status", task.status.to_string()),
            ("state", remarks(backlog, position)),
            ("priority", task.priority.word().unwrap_or_default().to_owned()),
            ("type", task.kind.clone().unwrap_or_default()),
            ("tags", task.tags.join(", ")),
            ("steps", steps),
            ("checks", checks.collect::<Vec<_>>().join(", ")),
            ("unplanned", unplanned.collect::<Vec<_>>().join(", ")),
            ("depends on", task.depends_on.join(", ")),
            ("unblocks", unblocks.join(", ")),
            ("memories", linked.join(", ")),
            ("folder", folder.clone().unwrap_or_default()),
        ];
        let others = task.other_fields().map(|(key, value)| (key.as_str(), fields::flatten(value)));
        let commits =
            code.commits.iter().map(|commit| ("commit", format!("{} {}", commit.short_hash(), commit.subject)));
        let mentions = code.mentions.iter().map(|own| ("comment", format!("{}:{} {}", own.path, own.line, own.text)));
        let parts = [
            format!("{}  {}", task.id, task.title),
            facts(own.into_iter().chain(others).chain(commits).chain(mentions)),
            files.brief_text.clone(),
            files.log.clone(),
        ];
        parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    };
    output.print(json, text)
}
