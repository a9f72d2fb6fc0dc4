//! The tools that change tasks. A plan that an agent sends is saved whatever else in its call is wrong.

use crate::agent::calls::edits::log_activity;
use crate::agent::calls::handing_over;
use crate::agent::context::next_work::{after_subtask, how_to_build};
use crate::agent::guard::gate::{ReadingGate, written_documents};
use crate::agent::guard::hold::Hold;
use crate::agent::guard::wording::{standstill, way_out};
use crate::agent::session::request::SessionRequest;
use crate::agent::session::switching;
use crate::agent::text::capped;
use crate::agent::tools::arguments::Mistakes;
use crate::agent::tools::catalog::{ArchiveTask, WriteTask};
use crate::agent::tools::change::CallChange;
use crate::agent::tools::{entry, subtasks, which_task};
use crate::agent::view::ProjectView;
use crate::error::{Error, ErrorKind, Result};
use crate::model::id::TaskRef;
use crate::model::plan::{Plan, PlanState};
use crate::model::review::log::Event;
use crate::model::task::backlog::Backlog;
use crate::model::task::{Status, Task};
use crate::model::text::decode;
use crate::project::Folder;
use crate::project::{OperationReport, Request, TaskEdit, TaskText};

const LOST_CHARS: usize = 2_000;

/// What a call of `task-manager` asks for, or a part of that.
#[derive(Default, PartialEq)]
struct TaskWrite {
    /// Absent for a new task.
    target: Option<TaskRef>,
    edit: TaskEdit,
    text: TaskText,
    force: bool,
}

impl TaskWrite {
    fn as_request(&self) -> Result<Request> {
        let text = self.text.clone();
        Ok(match &self.target {
            Some(id) => Request::UpdateTask { id: id.clone(), edit: self.edit.clone(), text, force: self.force },
            None => Request::CreateTask { task: entry::new_task(&self.edit, &text)?, text, force: self.force },
        })
    }

    fn starts_work(&self) -> bool {
        self.edit.status == Some(Status::InProgress)
    }

    fn is_only_a_note(&self) -> bool {
        self.edit == TaskEdit::default()
            && self.text.brief.is_none()
            && self.text.plan.is_none()
            && self.text.subtasks.is_empty()
    }

    /// The plan, with the values that have been checked already.
    fn plan_part(&self) -> Result<Self> {
        let title = match self.target {
            Some(_) => self.edit.title.clone(),
            None => Some(entry::new_task(&self.edit, &self.text)?.title),
        };
        Ok(Self {
            target: self.target.clone(),
            edit: TaskEdit { title, priority: self.edit.priority.clone(), ..TaskEdit::default() },
            text: TaskText { plan: self.text.plan.clone(), ..TaskText::default() },
            force: self.force,
        })
    }

    /// All the rest, an argument at a time and each with its name. The status is last, as it depends on the others.
    fn other_parts(&self) -> Vec<(&'static str, Self)> {
        // Neither is taken apart with `..`, so that a new key has to be given to one part or the other.
        let TaskEdit { title: _, priority: _, status, kind, depends_on, parent, tags, stops_at_failing_checks: _ } =
            &self.edit;
        let TaskText { plan: _, brief, note, subtasks } = &self.text;
        let with_edit = |edit| Self { edit, ..Self::default() };
        let with_text = |text| Self { text, ..Self::default() };
        let mut parts = vec![
            ("type", with_edit(TaskEdit { kind: kind.clone(), ..TaskEdit::default() })),
            ("the dependencies", with_edit(TaskEdit { depends_on: depends_on.clone(), ..TaskEdit::default() })),
            ("parent", with_edit(TaskEdit { parent: parent.clone(), ..TaskEdit::default() })),
            ("tags", with_edit(TaskEdit { tags: tags.clone(), ..TaskEdit::default() })),
            ("subtasks", with_text(TaskText { subtasks: subtasks.clone(), ..TaskText::default() })),
            ("taskBrief", with_text(TaskText { brief: brief.clone(), ..TaskText::default() })),
            ("contextContent", with_text(TaskText { note: note.clone(), ..TaskText::default() })),
            ("status", with_edit(TaskEdit { status: status.clone(), ..TaskEdit::default() })),
        ];
        parts.retain(|(_, part)| *part != Self::default());
        parts
    }
}

pub fn write(
    request: &mut SessionRequest<'_>,
    change: &mut CallChange,
    arguments: &WriteTask,
    mistakes: &mut Mistakes,
) -> Result<String> {
    let view = request.view;
    let active_before = request.active_task();
    let text = TaskText {
        brief: arguments.task_brief.clone(),
        plan: arguments.plan_content.clone(),
        note: arguments.context_content.clone(),
        subtasks: mistakes.usable("subtasks", arguments.subtasks.as_ref().map(subtasks::parse))?.unwrap_or_default(),
    };
    let mut target = which_task::named(request, arguments, mistakes);
    let mut namesakes = Vec::new();
    let edit = if target.is_some() {
        entry::for_existing_task(arguments, mistakes)?
    } else {
        let edit = entry::for_new_task(arguments, mistakes)?;
        namesakes = which_task::open_namesakes(view.tasks().backlog(), &entry::new_task(&edit, &text)?);
        target = which_task::meant_by_title(&view.project, &request.lineage.current, &namesakes, &text);
        edit
    };
    let write = TaskWrite { target, edit, text, force: arguments.force };
    let old_task = write.target.as_ref().and_then(|id| view.task(id));
    let old_plan = old_task.as_ref().map(|task| view.project.plan(task)).unwrap_or_default();
    let old_documents = old_task.map(|task| written_documents(&view.project, &task)).unwrap_or_default();
    let old_tasks = view.tasks();

    let mut report = save(request, change, &write, mistakes).map_err(|error| with_hint_on_id(view, &write, error))?;
    let Some(task) = report.task().and_then(|id| view.task(id)) else {
        return Err(Error::new("the task was saved, but is gone again"));
    };
    if write.target.is_none()
        && let Some(other) = namesakes.last()
    {
        report.warnings.push(format!("{} has the same title and is unchanged (taskId updates a task)", other.id));
    }
    note_written(request, &write, &task, old_documents, old_tasks.backlog())?;
    note_in_session(request, &write, &task)?;
    if report.changed
        && !write.is_only_a_note()
        && let Some(active) = request.active_task().or(active_before)
    {
        log_activity(&view.project, &active, &report.summary)?;
    }

    let plan = view.project.plan(&task);
    let mut answer = format!("{}. ", report.told());
    if request.lineage.current.task.as_ref() == Some(&task.id) && !task.is_closed() {
        answer += "It is the active task. ";
    }
    answer += &next_step(request, &write, &task);
    if let Some(lines) = lost_lines(&old_plan, &plan) {
        answer += "\nYours leaves out these lines of the amendment that was waiting. Any that you did not write are the user's, so put those back:\n";
        answer += &lines;
    }
    Ok(answer)
}

/// Where a call with a plan is refused as a whole, this saves the plan and then whatever else it can.
fn save(
    request: &SessionRequest<'_>,
    change: &mut CallChange,
    write: &TaskWrite,
    mistakes: &mut Mistakes,
) -> Result<OperationReport> {
    let whole = change.make(request, &write.as_request()?);
    if whole.is_ok() || write.text.plan.is_none() {
        return whole;
    }
    let parts = write.other_parts();
    if parts.is_empty() {
        return whole;
    }
    let mut report = change.make(request, &write.plan_part()?.as_request()?)?;
    let target = report.task().map(TaskRef::from);
    for (name, part) in parts {
        let part = TaskWrite { target: target.clone(), force: write.force, ..part };
        match request.perform(&part.as_request()?) {
            Ok(more) => {
                if !part.text.subtasks.is_empty() {
                    report.warnings.push(more.summary);
                    report.subjects.extend(more.subjects.into_iter().skip(1));
                }
                report.warnings.extend(more.warnings);
                report.masked.extend(more.masked);
            }
            Err(error) => mistakes.ignore(name, &error),
        }
    }
    change.report = Some(report.clone());
    Ok(report)
}

fn with_hint_on_id(view: &ProjectView, write: &TaskWrite, error: Error) -> Error {
    // The missing task may also be one that it is to wait for.
    if error.kind == ErrorKind::NoSuchTask && write.target.as_ref().is_some_and(|id| view.task(id).is_none()) {
        return error.hint("leave taskId out to create a task, or call task-list for the ids");
    }
    error
}

/// Of the task and of its new subtasks. `old_documents` are those of the task that had something in them before.
fn note_written(
    request: &mut SessionRequest<'_>,
    write: &TaskWrite,
    task: &Task,
    mut old_documents: Vec<String>,
    old_backlog: &Backlog,
) -> Result<()> {
    let view = request.view;
    // A plan is replaced as a whole, unless the new text only waits beside it.
    if write.text.plan.is_some()
        && view.project.plan(task).proposal.is_none()
        && let Ok(folder) = Folder::of(task)
    {
        old_documents.retain(|path| !path.ends_with(&folder.plan()));
    }
    ReadingGate::of(request).note_written(task, &old_documents)?;
    if write.text.subtasks.is_empty() {
        return Ok(());
    }
    let tasks = view.tasks();
    let backlog = tasks.backlog();
    for &position in backlog.tree.children(backlog.find(&task.id)?) {
        let subtask = &backlog.tasks[position];
        if old_backlog.find(&subtask.id).is_err() {
            ReadingGate::of(request).note_written(subtask, &[])?;
        }
    }
    Ok(())
}

fn note_in_session(request: &mut SessionRequest<'_>, write: &TaskWrite, task: &Task) -> Result<()> {
    if write.target.is_none() {
        request.lineage.current.created_tasks.insert(task.id.clone());
        // What it changes from here on is no longer an afterthought to the task that it closed.
        request.lineage.root_mut().work.closed_task = None;
    }
    if !task.is_closed() && (write.text.plan.is_some() || write.starts_work()) {
        switching::activate(request, &task.id)?;
    }
    if write.edit.status.is_some() {
        handing_over::note(request, task)?;
    }
    if let Some(note) = &write.text.note {
        let work = &mut request.lineage.root_mut().work;
        work.note_logged(note);
        if note.contains("MEMORY:") {
            work.turn_log.note_marked_lesson(task.id.clone());
        }
    }
    Ok(())
}

fn next_step(request: &mut SessionRequest<'_>, write: &TaskWrite, task: &Task) -> String {
    let view = request.view;
    let what_next = || {
        if request.lineage.root().work.queued_task.is_some() || view.project.dispatcher().is_queued(&task.id) {
            return "End your turn; the user's queue chooses what comes next.".to_owned();
        }
        after_subtask(view, &request.lineage.current, &task.id)
            .unwrap_or_else(|| "task-list shows what is ready next.".to_owned())
    };
    if task.awaits_acceptance() {
        return format!("The user will review its changes and checks. {}", what_next());
    }
    if task.review() == Some(Event::Blocked) && write.edit.status.is_some() {
        return "The user sees its latest note in their inbox, so that should say what you need. You are told when they reply.".to_owned();
    }
    if task.is_closed() {
        return what_next();
    }
    let governing = view.governing_plan(task);
    let state = governing.plan.state();
    let hold = Hold::of(request);
    if write.text.plan.is_some() && state == PlanState::Submitted {
        let wait = if hold.is_enabled() { "Code edits are held" } else { "Do not edit code" };
        return format!("{wait} until the plan is approved. {}.", request.approach().to_ask());
    }
    if write.text.plan.is_some() && state == PlanState::Amended {
        return format!(
            "Keep to the approved plan until the user accepts the amendment. {}.",
            request.approach().to_ask()
        );
    }
    if governing.holds_edits() {
        let is_held = hold.holding_plan().is_some_and(|holding| holding.task.id == governing.owner.id);
        return format!("{}: {}.", standstill(is_held), way_out(&governing.owner, &governing.plan, request.approach()));
    }
    if write.starts_work() && view.has_open_subtasks(&task.id) {
        return how_to_build(view, &request.lineage.current, &task.id);
    }
    if write.starts_work() {
        let unread = ReadingGate::of(request).unread();
        if !unread.is_empty() {
            return format!("Before editing, read {}.", unread.join(", "));
        }
    }
    if write.target.is_none() && task.status == Status::Todo {
        return "To start on it, submit a plan or set in_progress.".to_owned();
    }
    "Carry on.".to_owned()
}

/// The lines of a waiting amendment that neither the plan nor its new amendment has. A person may have written them.
fn lost_lines(before: &Plan, after: &Plan) -> Option<String> {
    let amendment = decode(before.proposal.as_ref()?);
    let kept = decode(&after.text) + &decode(after.under_review());
    let lost: Vec<&str> = amendment.lines().map(entry::without_marks).filter(|line| !kept.contains(line)).collect();
    if lost.is_empty() {
        return None;
    }
    Some(capped(&lost.join("\n"), LOST_CHARS, "see the decision log"))
}

pub fn archive(request: &SessionRequest<'_>, change: &mut CallChange, arguments: ArchiveTask) -> Result<String> {
    let report = change.make(request, &Request::ArchiveTasks(vec![arguments.task_id]))?;
    if let Some(active) = request.active_task() {
        log_activity(&request.view.project, &active, &report.summary)?;
    }
    Ok(format!("{}. The user can restore it.", report.told()))
}
