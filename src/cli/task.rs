//! `meridian-tui task …`

use std::path::Path;

use serde_json::{Value, json};

use crate::agent;
use crate::cli::args::task::{TaskCommand, TaskFields};
use crate::cli::input::long_text;
use crate::cli::output::{Output, facts};
use crate::cli::{plan, queue, review};
use crate::error::Result;
use crate::model::activity::worktree::Site;
use crate::model::fields;
use crate::model::id::TaskRef;
use crate::model::plan::PlanState;
use crate::model::query::{Query, Searched};
use crate::model::review::changes::Scope;
use crate::model::review::log::Event;
use crate::model::roster::assignments::Assignments;
use crate::model::task::backlog::Backlog;
use crate::model::task::code::Code;
use crate::model::task::evidence::Evidence;
use crate::model::task::next;
use crate::model::task::quick_add::NewTask;
use crate::model::task::tree::indent;
use crate::model::task::{Place, Task, names_a_dependency};
use crate::model::text::{comma_list, one_line};
use crate::project::{FOLDER, ListEdit, Project, Request, Side, TaskEdit, TaskFiles, WorkAction, linked_memories};

pub fn run(project: &Project, directory: &Path, command: TaskCommand, output: Output) -> Result<()> {
    let request = match command {
        TaskCommand::List { query, ready, archived } => return list(project, &query.text(), ready, archived, output),
        TaskCommand::Show(task) => return show(project, &task.id, output),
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
        parent,
        place,
        plan,
        last_review: _,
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
fn remarks(backlog: &Backlog, assignments: &Assignments, position: usize) -> String {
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

fn list(project: &Project, query: &str, ready: bool, archived: bool, output: Output) -> Result<()> {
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

fn show(project: &Project, id: &TaskRef, output: Output) -> Result<()> {
    let tasks = project.tasks();
    let set = project.memories();
    let backlog = tasks.backlog();
    let position = backlog.find(id)?;
    let task = &backlog.tasks[position];
    project.tracking().look_for([task]);
    let files = project.task_files(task);
    output.faults(&[tasks.damage(), files.faults.clone()].concat());
    let linked = linked_memories(backlog, position, set.memories());
    let details = Details {
        backlog,
        position,
        memories: linked.iter().map(|&memory| set.memories().all[memory].id.as_str()).collect(),
        unblocks: backlog.ids(&backlog.graph.unblocks[position]),
        folder: task.folder.as_ref().map(|folder| format!("{FOLDER}/{folder}")),
        evidence: files.evidence(),
        code: project.code_of(task),
        assignments: project.claims().assignments(backlog),
        files,
    };
    output.print(|| details.to_json(), || details.to_text())
}

/// All that `task show` says of one task.
struct Details<'a> {
    backlog: &'a Backlog,
    position: usize,
    memories: Vec<&'a str>,
    unblocks: Vec<&'a str>,
    /// From the project's root.
    folder: Option<String>,
    files: TaskFiles,
    evidence: Evidence,
    code: Code,
    assignments: Assignments,
}

impl Details<'_> {
    fn task(&self) -> &Task {
        &self.backlog.tasks[self.position]
    }

    fn to_json(&self) -> Value {
        let mut object = to_json(self.backlog, self.position);
        object["waits_for"] = self.backlog.blockers(self.position).collect();
        object["plan_owner"] = json!(self.backlog.tasks[self.backlog.plan_owner(self.position)].id);
        object["claim"] = json!(self.assignments.whereabouts.get(&self.task().id));
        object["unblocks"] = json!(self.unblocks);
        object["memories"] = json!(self.memories);
        object["folder"] = json!(self.folder);
        object["entry"] = json!(self.task().fields);
        object["brief"] = json!(self.files.brief);
        object["log"] = json!(self.files.log);
        object["evidence"] = json!(self.evidence);
        object["reviews"] = json!(self.files.reviews.0);
        object["commits"] = json!(self.code.commits);
        object["mentions"] = json!(self.code.mentions);
        object
    }

    fn to_text(&self) -> String {
        let heading = format!("{}  {}", self.task().id, self.task().title);
        let subtasks = plan::subtask_list(self.backlog, self.position, &self.files.plan);
        let parts = [&heading, &self.facts(), &subtasks, &self.files.brief_text, &self.files.log];
        let parts: Vec<&str> = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
        parts.join("\n\n")
    }

    fn parent(&self, typed: &str) -> String {
        match self.backlog.find(typed) {
            Ok(parent) => format!("{} {}", self.backlog.tasks[parent].id, self.backlog.tasks[parent].title),
            Err(error) => format!("{typed} ({})", error.cause),
        }
    }

    fn facts(&self) -> String {
        let task = self.task();
        let Task {
            id: _,
            title: _,
            status,
            priority,
            kind,
            tags,
            depends_on,
            parent,
            plan,
            last_review: _,
            place: _,
            line: _,
            folder: _,
            named_folder: _,
            fields: _,
        } = task;
        let steps = if plan.steps > 0 { format!("{} of {}", plan.ticked, plan.steps) } else { String::new() };
        let checks = self.evidence.checks.iter().map(|(check, run)| format!("{} {}", check.label(), run.word()));
        let unplanned =
            self.evidence.files.iter().filter(|file| file.planned == Some(false)).map(|file| file.path.as_str());
        let mut pairs = vec![
            ("status", status.to_string()),
            ("state", remarks(self.backlog, &self.assignments, self.position)),
            ("priority", priority.word().unwrap_or_default().to_owned()),
            ("type", kind.clone().unwrap_or_default()),
            ("tags", tags.join(", ")),
            ("steps", steps),
            ("checks", checks.collect::<Vec<_>>().join(", ")),
            ("changes", self.files.work.as_ref().map(|work| work.size()).unwrap_or_default()),
            ("unplanned", unplanned.collect::<Vec<_>>().join(", ")),
            ("part of", parent.as_deref().map(|typed| self.parent(typed)).unwrap_or_default()),
            ("depends on", depends_on.join(", ")),
            ("unblocks", self.unblocks.join(", ")),
            ("memories", self.memories.join(", ")),
            ("folder", self.folder.clone().unwrap_or_default()),
        ];
        for (key, value) in task.other_fields() {
            pairs.push((key, fields::flatten(value)));
        }
        for record in &self.files.reviews.0 {
            let note = record.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
            pairs.push(("review", format!("{} {}{note}", record.signature.timestamp, record.describe())));
            pairs.extend(
                record.comments.iter().map(|comment| ("review", format!("{}: {}", comment.place, comment.text))),
            );
        }
        for commit in &self.code.commits {
            pairs.push(("commit", format!("{} {}", commit.short_hash(), commit.subject)));
        }
        for mention in &self.code.mentions {
            pairs.push(("comment", format!("{}:{} {}", mention.path, mention.line, mention.text)));
        }
        facts(pairs)
    }
}
