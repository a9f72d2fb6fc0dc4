//! `meridian-tui task …`

mod list;
mod show;

use std::path::Path;

use crate::agent;
use crate::cli::args::task::{TaskCommand, TaskFields};
use crate::cli::input::long_text;
use crate::cli::output::Output;
pub use crate::cli::task::list::to_json;
use crate::cli::{queue, review};
use crate::error::Result;
use crate::model::activity::worktree::Site;
use crate::model::review::changes::Scope;
use crate::model::task::names_a_dependency;
use crate::model::task::quick_add::NewTask;
use crate::model::text::comma_list;
use crate::project::{ListEdit, Project, Request, Side, TaskEdit, WorkAction};

pub fn run(project: &Project, directory: &Path, command: TaskCommand, output: Output) -> Result<()> {
    let request = match command {
        TaskCommand::List { query, ready, archived } => {
            return list::run(project, &query.text(), ready, archived, output);
        }
        TaskCommand::Show(task) => return show::run(project, &task.id, output),
        TaskCommand::Next { all } => return queue::next(project, all, output),
        TaskCommand::Queue(arguments) => return queue::queue(project, arguments, output),
        TaskCommand::Add { line, fields } => {
            let typed = NewTask::parse(line.as_deref().unwrap_or_default())?;
            let task = NewTask {
                depends_on: [typed.depends_on, dependencies(&fields).unwrap_or_default()].concat(),
                parent: parent(&fields).unwrap_or(typed.parent),
                tags: [typed.tags, fields.tags].concat(),
                title: fields.title.unwrap_or(typed.title),
                status: fields.status.unwrap_or(typed.status),
                priority: fields.priority.unwrap_or(typed.priority),
                kind: fields.kind.or(typed.kind),
            };
            Request::AddTask { task, force: fields.force }
        }
        TaskCommand::Set { tasks, fields, untag } => {
            let depends_on = ListEdit { set: dependencies(&fields), ..ListEdit::default() };
            let parent = parent(&fields);
            let TaskFields { title, status, priority, kind, tags, force, .. } = fields;
            let tags = ListEdit { set: None, add: tags, remove: untag };
            Request::EditTasks {
                ids: tasks.ids,
                edit: TaskEdit {
                    title,
                    status,
                    priority,
                    kind,
                    depends_on,
                    parent,
                    tags,
                    stops_at_failing_checks: false,
                },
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
            let running = agent::worktrees::running(project);
            Request::SendTask { id, session: agent::recipient(&running, session.as_deref())? }
        }
        TaskCommand::Diff { task, stat, since_review } => {
            let scope = if since_review { Scope::SinceReview } else { Scope::Task };
            return review::diff(project, &task.id, stat, scope, output);
        }
        TaskCommand::Comment { task, mut place, text, removed } => {
            place.path = review::path_typed_in(project, directory, &place.path);
            place.removed = removed;
            Request::CommentOnCode { id: task.id, place, scope: Scope::Task, shown: None, text: long_text(text)? }
        }
        TaskCommand::Accept(decision) => review::decision(WorkAction::Accept, decision)?,
        TaskCommand::Reject(decision) => review::decision(WorkAction::SendBack, decision)?,
        TaskCommand::Revert { task, file: Some(file) } => Request::TakeBackFile {
            id: task.id,
            path: review::path_typed_in(project, directory, &file),
            scope: Scope::Task,
        },
        TaskCommand::Revert { task, file: None } => Request::SettleHold { id: task.id, keeps: false },
        TaskCommand::Keep(task) => Request::SettleHold { id: task.id, keeps: true },
        TaskCommand::Reply { task, text } => Request::ReplyToTask { id: task.id, text: long_text(text)? },
        TaskCommand::Archive(tasks) => Request::ArchiveTasks(tasks.ids),
        TaskCommand::Restore(tasks) => Request::RestoreTasks(tasks.ids),
    };
    output.change(&agent::worktrees::perform(project, &Site::Here, &request)?, |id| {
        let tasks = project.tasks();
        Ok(to_json(tasks.backlog(), tasks.backlog().find(id)?))
    })
}

fn dependencies(fields: &TaskFields) -> Option<Vec<String>> {
    let ids = fields.depends_on.as_ref()?.iter().flat_map(|ids| comma_list(ids));
    Some(ids.filter(|id| names_a_dependency(id)).collect())
}

fn parent(fields: &TaskFields) -> Option<Option<String>> {
    Some(Some(fields.parent.clone()?).filter(|id| names_a_dependency(id)))
}
