//! The tool that lists tasks, or shows one.

use crate::agent::context::active_task::describe_task;
use crate::agent::context::summary;
use crate::agent::guard::gate::ReadingGate;
use crate::agent::session::request::SessionRequest;
use crate::agent::tools::catalog::ListTasks;
use crate::agent::tools::reply::BODY_CHARS;
use crate::error::Result;
use crate::model::memory::link::is_id;
use crate::model::plan::subtasks_of;
use crate::model::query::{Query, Searched};
use crate::model::task::{Status, Task, next};
use crate::model::text::squash;
use crate::model::{id, query};

/// Leaves room for the task's plan and notes.
const FAMILY_CHARS: usize = 1_500;

pub fn list(request: &mut SessionRequest<'_>, arguments: ListTasks) -> Result<String> {
    let project = &request.view.project;
    // Read afresh, for the states of their plans.
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let assignments = &project.claims().assignments(backlog);
    let finds = |query: &Query| !tasks.find(query, false).positions.is_empty();
    // A number that names no task may be a status code or a port.
    let is_in_a_title = |number: &str| {
        let has_it = |task: &Task| task.title.split(|c: char| !c.is_alphanumeric()).any(|word| word == number);
        backlog.candidates(number).is_empty() && backlog.tasks.iter().any(has_it)
    };
    let positions = match arguments.query {
        Some(typed) if is_task_id(typed.trim()) && !is_in_a_title(typed.trim()) => {
            let position = backlog.find(&typed)?;
            let description = describe_task(project, &backlog.tasks[position], &request.lineage.current);
            let mut family = vec![position];
            family.extend(subtasks_of(backlog, position));
            let lines = summary::task_lines(backlog, assignments, &family, FAMILY_CHARS);
            ReadingGate::of(request).count_as_read(description.whole_files)?;
            return Ok(format!("{lines}\n{}", description.text));
        }
        Some(words) => {
            let filter = as_filter(&words);
            let query = Query::parse_text(Searched::Tasks(backlog), &filter, project.now(), finds)?;
            let mut positions = tasks.find(&query, false).positions;
            // An agent that asks for these means to build one.
            if filter.split_whitespace().any(|term| term.eq_ignore_ascii_case("is:ready")) {
                let matches = std::mem::replace(&mut positions, next::order(backlog, assignments));
                positions.retain(|position| matches.contains(position));
            }
            positions
        }
        None => summary::open_tasks(backlog, assignments),
    };
    let damage = match tasks.damage().first() {
        Some(fault) => format!("The list may be incomplete: {fault}. Tell the user.\n"),
        None => String::new(),
    };
    if positions.is_empty() {
        return Ok(match summary::open_tasks(backlog, assignments).len() {
            0 => format!("{damage}No such tasks, and none is open. task-manager creates one."),
            open => format!("{damage}No matches. Leave the query out to see the {open} that are open."),
        });
    }
    let active = match request.active_task() {
        Some(task) => format!("{} is active.", task.id),
        None => "No task is active.".to_owned(),
    };
    let next = summary::next_line(backlog, assignments).map(|line| line + " ").unwrap_or_default();
    let lines = summary::task_lines(backlog, assignments, &positions, BODY_CHARS - next.chars().count());
    Ok(format!("{damage}{lines}\n{active} {next}Set a ready task in_progress to start it."))
}

fn is_task_id(text: &str) -> bool {
    let has_prefix = id::split(text).is_some_and(|(prefix, ..)| prefix.eq_ignore_ascii_case(id::TASK_PREFIX));
    text.parse::<u32>().is_ok() || (has_prefix && is_id(text) && !text.contains(' '))
}

/// Models ask for `ready` or `todo` rather than `is:ready` or `status:todo`.
fn as_filter(query: &str) -> String {
    match query.trim().to_lowercase().as_str() {
        "all" | "*" => String::new(),
        flag @ ("ready" | "open" | "waiting" | "closed") => format!("is:{flag}"),
        word if Status::KNOWN.iter().any(|status| squash(status.as_str()) == squash(word)) => {
            query::term("status", word)
        }
        _ => query.to_owned(),
    }
}
