//! The task tools.

use super::{Arguments, RESULT_CHARS, entry};
use crate::{
    agent::{Turn, clipped, context, gate, guard, summary},
    error::{Error, Result},
    model::{
        fields::{self, Fields},
        id,
        plan::PlanState,
        query::{self, Query},
        quick_add::NewTask,
        task::{DEPENDENCY_KEYS, Priority, Status, dependencies_under, is_placeholder},
        text::squash,
    },
    project::{ListEdit, Request, TaskEdit, TaskText},
    store::{brief, yaml},
};

const LIST_CHARS: usize = RESULT_CHARS - 300;

/// What the arguments say of the entry. Named ones win over `backlogEntry`, and that over a new task's brief.
fn entry_edit(arguments: &Arguments<'_>, brief: &Fields, is_new: bool) -> Result<TaskEdit> {
    let entry =
        arguments.text("backlogEntry")?.map(|text| entry::parse(&text, is_new)).transpose()?.unwrap_or_default();
    let value = |key: &str| -> Result<Option<String>> {
        Ok(arguments.text(key)?.or_else(|| {
            [&entry, brief]
                .into_iter()
                .find_map(|record| fields::text(record, key).filter(|word| !is_placeholder(word)))
        }))
    };
    let written = [&entry, brief]
        .into_iter()
        .flat_map(|record| DEPENDENCY_KEYS.iter().flat_map(|key| dependencies_under(record, key)));
    Ok(TaskEdit {
        title: value("title")?,
        status: value("status")?.map(|word| Status::parse(&word)).transpose()?,
        priority: value("priority")?.map(|word| Priority::parse(&word)).transpose()?,
        kind: value("type")?,
        depends_on: ListEdit {
            set: arguments.list("dependsOn")?,
            add: arguments.list("blockedBy")?.into_iter().flatten().chain(written).collect(),
            remove: Vec::new(),
        },
        stops_at_failing_checks: false,
    })
}

fn new_task(edit: &TaskEdit, text: &TaskText) -> Result<NewTask> {
    let heading = text.plan.as_deref().and_then(|plan| plan.lines().find_map(|line| line.strip_prefix("# ")));
    let prose = text
        .brief
        .as_deref()
        .filter(|brief| !brief::looks_like_yaml(brief))
        .and_then(|brief| brief.trim().lines().next());
    let title = edit.title.clone().or_else(|| heading.or(prose).map(|line| clipped(line.trim_start_matches('#'), 100)));
    Ok(NewTask {
        title: title.ok_or_else(|| {
            Error::new("a new task needs a title").hint("give title, or taskId to update a task that exists")
        })?,
        status: edit.status.clone().unwrap_or(Status::Todo),
        priority: edit.priority.clone().unwrap_or(Priority::Unset),
        kind: edit.kind.clone(),
        depends_on: edit.depends_on.apply(&[], |left, right| left == right),
    })
}

/// Models ask for `ready` or `todo` rather than `is:ready` or `status:todo`.
fn as_filter(query: &str) -> String {
    match query.trim().to_lowercase().as_str() {
        "all" | "*" => String::new(),
        flag @ ("ready" | "open" | "waiting" | "closed") => format!("is:{flag}"),
        word if Status::KNOWN.iter().any(|status| squash(status.as_str()) == squash(word)) => {
            query::term("status", word)
        }
        _ => format!("{query} "),
    }
}

impl Turn<'_> {
    /// A model that forgets the id of its task gives the title again, which is no reason for a second task.
    fn open_task_titled(&mut self, title: &str) -> Option<String> {
        let tasks = self.tasks();
        let mut open = tasks.backlog().tasks.iter().filter(|task| !task.is_closed());
        open.find(|task| task.title.eq_ignore_ascii_case(title.trim())).map(|task| task.id.clone())
    }

    pub(super) fn write_task(&mut self, tool: &str, arguments: &Arguments<'_>) -> Result<String> {
        let text = TaskText {
            brief: arguments.text("taskBrief")?,
            plan: arguments.text("planContent")?,
            note: arguments.text("contextContent")?,
        };
        let (before, force) = (self.active_task(), arguments.flag("force")?);
        // With nothing to name a new task by, a note or a status is about the active one.
        let names_a_task =
            text.brief.is_some() || arguments.text("title")?.is_some() || arguments.text("backlogEntry")?.is_some();
        let id =
            arguments.text("taskId")?.or_else(|| before.as_ref().filter(|_| !names_a_task).map(|task| task.id.clone()));
        let brief = text
            .brief
            .as_deref()
            .filter(|_| id.is_none())
            .and_then(|brief| yaml::read_fields(brief::dedented(brief).as_bytes()).ok());
        let edit = entry_edit(arguments, &brief.unwrap_or_default(), id.is_none())?;
        let id = id.or_else(|| self.open_task_titled(&new_task(&edit, &text).ok()?.title));
        let request = match id.clone() {
            Some(id) => Request::UpdateTask { id, edit: edit.clone(), text: text.clone(), force },
            None => Request::CreateTask { task: new_task(&edit, &text)?, text: text.clone(), force },
        };
        let done = self.change(tool, &request).map_err(|error| {
            match error.cause.starts_with("there is no task") && id.as_ref().is_some_and(|id| error.cause.ends_with(id))
            {
                true => error.hint("leave taskId out to create a task, or call task-list for the ids"),
                false => error,
            }
        })?;
        let task =
            self.task(&done.subjects.join("")).ok_or_else(|| Error::new("the task was saved, but is gone again"))?;

        if id.is_none() {
            self.has_read(gate::task_documents(&task))?;
        }
        if !task.is_closed() && (text.plan.is_some() || edit.status == Some(Status::InProgress)) {
            self.activate(&task.id)?;
        }
        if let Some(note) = &text.note {
            self.logged(note);
            self.root().work.story.logs.extend(note.contains("MEMORY:").then(|| task.id.clone()));
        }
        let is_only_a_note = edit == TaskEdit::default() && text.brief.is_none() && text.plan.is_none();
        if let Some(active) = self.active_task().or(before).filter(|_| done.changed && !is_only_a_note) {
            self.note_activity(&active, &done.summary)?;
        }
        let plan = self.plan(&task);
        let next = match plan.state() {
            _ if task.is_closed() => "task-list shows what is ready next.".to_owned(),
            PlanState::Submitted if text.plan.is_some() => {
                let wait = if self.settings.hold_edits { "Code edits are held" } else { "Do not edit code" };
                format!(
                    "{wait} until the plan is approved. Ask for approval next: call plan_exit, or tell the user to approve it in the dashboard."
                )
            }
            PlanState::Amended if text.plan.is_some() => {
                "Keep to the approved plan until the user accepts the amendment. Ask for approval next: call plan_exit."
                    .to_owned()
            }
            state if state.holds_edits() => {
                let is_held = self.hold().is_some_and(|(holder, _)| holder.id == task.id);
                format!("{}: {}.", guard::standstill(is_held), guard::way_out(&task, &plan))
            }
            _ => match self.unread() {
                unread if !unread.is_empty() && edit.status == Some(Status::InProgress) => {
                    format!("Before editing, read {}.", unread.join(", "))
                }
                _ if id.is_none() && task.status == Status::Todo => {
                    "To start on it, submit a plan or set in_progress.".to_owned()
                }
                _ => "Carry on.".to_owned(),
            },
        };
        let is_active = self.session.task.as_ref() == Some(&task.id) && !task.is_closed();
        Ok(format!("{}.{} {next}", done.told(), if is_active { " It is the active task." } else { "" }))
    }

    pub(super) fn archive_task(&mut self, tool: &str, arguments: &Arguments<'_>) -> Result<String> {
        let done = self.change(tool, &Request::ArchiveTasks(vec![arguments.needed("taskId")?]))?;
        if let Some(active) = self.active_task() {
            self.note_activity(&active, &done.summary)?;
        }
        Ok(format!("{}. The user can restore it.", done.told()))
    }

    pub(super) fn list_tasks(&mut self, arguments: &Arguments<'_>) -> Result<String> {
        let tasks = self.host.project.tasks();
        let backlog = tasks.backlog();
        let positions = match arguments.text("query")? {
            Some(id) if id::has_prefix(id.trim(), id::TASK_PREFIX) || id.trim().parse::<u32>().is_ok() => {
                let position = backlog.find(&id)?;
                return Ok(format!(
                    "{}\n{}",
                    summary::task_line(backlog, position),
                    context::active_task(&self.host.project, &backlog.tasks[position])
                ));
            }
            Some(query) => tasks.find(&Query::parse(&as_filter(&query), self.host.project.now())?, false).positions,
            None => summary::open_tasks(backlog),
        };
        let damage = tasks
            .damage()
            .first()
            .map(|fault| format!("The list may be incomplete: {fault}. Tell the user.\n"))
            .unwrap_or_default();
        let active =
            self.active_task().map_or("No task is active.".to_owned(), |task| format!("{} is active.", task.id));
        Ok(match positions.is_empty() {
            true => match summary::open_tasks(backlog).len() {
                0 => format!("{damage}No such tasks, and none is open. task-manager creates one."),
                open => format!("{damage}No matches. Leave the query out to see the {open} that are open."),
            },
            false => format!(
                "{damage}{}\n{active} Set a ready task in_progress to start it.",
                summary::task_lines(backlog, &positions, LIST_CHARS)
            ),
        })
    }
}
