//! The task tools.

use crate::agent::tools::arguments::{PLAN, TASK_ID};
use crate::agent::tools::{Arguments, RESULT_CHARS, entry};
use crate::agent::{Turn, capped, clipped, context, gate, guard, summary};
use crate::error::{Error, ErrorKind, Result};
use crate::model::fields::Fields;
use crate::model::id::TaskRef;
use crate::model::memory::link::is_id;
use crate::model::plan::{Plan, PlanState};
use crate::model::query::{Query, Searched};
use crate::model::task::keys::DEPENDENCY_KEYS;
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Priority, Status, dependencies_under, is_placeholder};
use crate::model::text::{accept_line, decode, squash};
use crate::model::{fields, id, query};
use crate::project::{ListEdit, OperationReport, Request, TaskEdit, TaskText};
use crate::store::backlog::brief;
use crate::store::format::yaml;

const LIST_CHARS: usize = RESULT_CHARS - 300;
const LOST_CHARS: usize = 2_000;

/// What the arguments say of the entry. Named ones win over `backlogEntry`, and that over a new task's brief.
fn entry_edit(arguments: &mut Arguments<'_>, brief: &Fields, is_new: bool) -> Result<TaskEdit> {
    let entry = arguments.text("backlogEntry")?.map(|text| entry::parse(&text, is_new));
    let entry = arguments.usable("backlogEntry", entry)?.unwrap_or_default();
    let value = |key: &str| -> Result<Option<String>> {
        Ok(arguments.text(key)?.or_else(|| {
            [&entry, brief]
                .into_iter()
                .find_map(|record| fields::text(record, key).filter(|word| !is_placeholder(word)))
        }))
    };
    let (title, status, priority, kind) = (value("title")?, value("status")?, value("priority")?, value("type")?);
    let written = [&entry, brief]
        .into_iter()
        .flat_map(|record| DEPENDENCY_KEYS.iter().flat_map(|key| dependencies_under(record, key)));
    Ok(TaskEdit {
        title: arguments.usable("title", title.map(|title| accept_line("title", &title).map(|_| title)))?,
        status: arguments.usable("status", status.map(|word| Status::parse(&word)))?,
        priority: arguments.usable("priority", priority.map(|word| Priority::parse(&word)))?,
        kind,
        depends_on: ListEdit {
            set: arguments.list("dependsOn")?,
            add: arguments.list("blockedBy")?.into_iter().flatten().chain(written).collect(),
            remove: Vec::new(),
        },
        stops_at_failing_checks: false,
    })
}

/// A line's words, without what makes it a heading, a list item or a step.
fn without_marks(line: &str) -> &str {
    let line = line.trim_start_matches(['#', ' ']).trim_start_matches("- ").trim_start_matches("* ");
    line.trim_start_matches("[ ] ").trim_start_matches("[x] ").trim()
}

fn new_task(edit: &TaskEdit, text: &TaskText) -> Result<NewTask> {
    let heading = text.plan.as_deref().and_then(|plan| plan.lines().find_map(|line| line.strip_prefix("# ")));
    let prose = text
        .brief
        .as_deref()
        .filter(|brief| !brief::looks_like_yaml(brief))
        .and_then(|brief| brief.trim().lines().next());
    let opening = text.plan.as_deref().and_then(|plan| plan.lines().find(|line| line.contains(char::is_alphabetic)));
    let title =
        edit.title.clone().or_else(|| heading.or(prose).or(opening).map(|line| clipped(without_marks(line), 100)));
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

fn is_task_id(text: &str) -> bool {
    let has_prefix = id::split(text).is_some_and(|(prefix, ..)| prefix.eq_ignore_ascii_case(id::TASK_PREFIX));
    text.parse::<u32>().is_ok() || (has_prefix && is_id(text) && !text.contains(' '))
}

/// All that a call asks for beside its plan, an argument at a time. The status is last, as it depends on the rest.
fn other_parts(edit: &TaskEdit, text: &TaskText) -> Vec<(&'static str, TaskEdit, TaskText)> {
    // The title and the priority are saved with the plan.
    let TaskEdit { title: _, priority: _, status, kind, depends_on, stops_at_failing_checks: _ } = edit;
    let (no_edit, no_text) = (TaskEdit::default, TaskText::default);
    let mut parts = vec![
        ("type", TaskEdit { kind: kind.clone(), ..no_edit() }, no_text()),
        ("the dependencies", TaskEdit { depends_on: depends_on.clone(), ..no_edit() }, no_text()),
        ("taskBrief", no_edit(), TaskText { brief: text.brief.clone(), ..no_text() }),
        ("contextContent", no_edit(), TaskText { note: text.note.clone(), ..no_text() }),
        ("status", TaskEdit { status: status.clone(), ..no_edit() }, no_text()),
    ];
    parts.retain(|(_, edit, text)| *edit != no_edit() || *text != no_text());
    parts
}

fn request(id: Option<&str>, edit: &TaskEdit, text: &TaskText, force: bool) -> Result<Request> {
    Ok(match id {
        Some(id) => Request::UpdateTask { id: id.into(), edit: edit.clone(), text: text.clone(), force },
        None => Request::CreateTask { task: new_task(edit, text)?, text: text.clone(), force },
    })
}

/// The lines of a waiting amendment that neither the plan nor its new amendment has. A person may have written them.
fn lost_lines(before: &Plan, after: &Plan) -> Option<String> {
    let kept = decode(&after.text) + &decode(after.under_review());
    let amendment = decode(before.proposal.as_ref()?);
    let lines = amendment.lines().map(without_marks);
    let lost: Vec<&str> = lines.filter(|line| !kept.contains(line)).collect();
    (!lost.is_empty()).then(|| capped(&lost.join("\n"), LOST_CHARS, "see the decision log"))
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
    /// The task that a call names outright, or else the active one if nothing in the call names a new one.
    fn task_named(&mut self, arguments: &Arguments<'_>) -> Result<Option<String>> {
        if let Some(id) = arguments.text(TASK_ID)? {
            return Ok(Some(id));
        }
        // `id` is no argument, and is as often a guess at a new task's as the id of one that exists.
        if let Ok(Some(guess)) = arguments.text("id") {
            let active = self.active_task().map(|task| task.id);
            let is_active = self.task(&guess).is_some_and(|task| Some(task.id) == active);
            if !is_active {
                return Ok(None);
            }
        }
        for name in ["taskBrief", "title", "backlogEntry"] {
            if arguments.text(name)?.is_some() {
                return Ok(None);
            }
        }
        Ok(self.active_task().map(|task| task.id.to_string()))
    }

    /// Where a call with a plan is refused as a whole, this saves the plan and then whatever else it can.
    fn save(
        &mut self,
        tool: &str,
        id: Option<&str>,
        (edit, text): (&TaskEdit, &TaskText),
        arguments: &mut Arguments<'_>,
    ) -> Result<OperationReport> {
        let force = arguments.flag("force")?;
        let whole = self.change(tool, &request(id, edit, text, force)?);
        let parts = other_parts(edit, text);
        if whole.is_ok() || text.plan.is_none() || parts.is_empty() {
            return whole;
        }
        let title = if id.is_some() { edit.title.clone() } else { Some(new_task(edit, text)?.title) };
        let entry = TaskEdit { title, priority: edit.priority.clone(), ..TaskEdit::default() };
        let plan = TaskText { plan: text.plan.clone(), ..TaskText::default() };
        let mut report = self.change(tool, &request(id, &entry, &plan, force)?)?;
        let id = report.task().cloned().unwrap_or_default();
        for (name, edit, text) in parts {
            match self.perform(&request(Some(&id), &edit, &text, force)?) {
                Ok(more) => {
                    report.warnings.extend(more.warnings);
                    report.masked.extend(more.masked);
                }
                Err(error) => arguments.ignore(name, &error),
            }
        }
        self.note_outcome(tool, &report);
        Ok(report)
    }

    pub(super) fn write_task(&mut self, tool: &str, arguments: &mut Arguments<'_>) -> Result<String> {
        let text = TaskText {
            brief: arguments.text("taskBrief")?,
            plan: arguments.text(PLAN)?,
            note: arguments.text("contextContent")?,
        };
        let (before, id) = (self.active_task(), self.task_named(arguments)?);
        let brief = match (&id, &text.brief) {
            (None, Some(brief)) => yaml::read_fields(brief::dedented(brief).as_bytes()).unwrap_or_default(),
            _ => Fields::new(),
        };
        let edit = entry_edit(arguments, &brief, id.is_none())?;
        let namesakes = if id.is_some() { Vec::new() } else { self.open_tasks_titled(&new_task(&edit, &text)?.title) };
        let id = id.or_else(|| self.task_meant(&namesakes, &text).map(|id| id.to_string()));
        let old_plan = id.as_ref().and_then(|id| self.task(id)).map(|task| self.plan(&task)).unwrap_or_default();
        let mut report = self.save(tool, id.as_deref(), (&edit, &text), arguments).map_err(|error| {
            // The missing task may also be one that it is to wait for.
            let is_about_task_id = id.as_ref().is_some_and(|id| self.task(id).is_none());
            if error.kind == ErrorKind::NoSuchTask && is_about_task_id {
                error.hint("leave taskId out to create a task, or call task-list for the ids")
            } else {
                error
            }
        })?;
        let task = self
            .task(&report.task().cloned().unwrap_or_default())
            .ok_or_else(|| Error::new("the task was saved, but is gone again"))?;

        if id.is_none() {
            self.session.created_tasks.insert(task.id.clone());
            self.has_read(gate::task_documents(&task))?;
            if let Some(other) = namesakes.last() {
                report
                    .warnings
                    .push(format!("{} has the same title and is unchanged (taskId updates a task)", other.id));
            }
        }
        if !task.is_closed() && (text.plan.is_some() || edit.status == Some(Status::InProgress)) {
            self.activate(&task.id)?;
        }
        if let Some(note) = &text.note {
            self.logged(note);
            self.root().work.turn_log.logs.extend(note.contains("MEMORY:").then(|| task.id.clone()));
        }
        let is_only_a_note = edit == TaskEdit::default() && text.brief.is_none() && text.plan.is_none();
        if let Some(active) = self.active_task().or(before).filter(|_| report.changed && !is_only_a_note) {
            self.note_activity(&active, &report.summary)?;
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
        let mut answer = format!("{}.{} {next}", report.told(), if is_active { " It is the active task." } else { "" });
        if let Some(lines) = lost_lines(&old_plan, &plan) {
            answer += "\nYours leaves out these lines of the amendment that was waiting. Any that you did not write are the user's, so put those back:\n";
            answer += &lines;
        }
        Ok(answer)
    }

    pub(super) fn archive_task(&mut self, tool: &str, arguments: &Arguments<'_>) -> Result<String> {
        let report = self.change(tool, &Request::ArchiveTasks(vec![TaskRef::new(arguments.needed("taskId")?)]))?;
        if let Some(active) = self.active_task() {
            self.note_activity(&active, &report.summary)?;
        }
        Ok(format!("{}. The user can restore it.", report.told()))
    }

    pub(super) fn list_tasks(&mut self, arguments: &Arguments<'_>) -> Result<String> {
        let tasks = self.host.project.tasks();
        let backlog = tasks.backlog();
        let positions = match arguments.text("query")? {
            Some(id) if is_task_id(id.trim()) => {
                let position = backlog.find(&id)?;
                return Ok(format!(
                    "{}\n{}",
                    summary::task_line(backlog, position),
                    context::active_task(&self.host.project, &backlog.tasks[position])
                ));
            }
            Some(query) => {
                tasks
                    .find(
                        &Query::parse_for(Searched::Tasks(backlog), &as_filter(&query), self.host.project.now())?,
                        false,
                    )
                    .positions
            }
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
