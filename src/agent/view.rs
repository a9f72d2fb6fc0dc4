//! The project as an agent's requests see it. Its `Snapshot` decides what has to be read again.

use std::cell::RefCell;
use std::sync::Arc;

use crate::agent::tool_use::ToolPath;
use crate::error::Result;
use crate::model::activity::audit::Actor;
use crate::model::id::TaskId;
use crate::model::plan::{GoverningPlan, Plan};
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::task::next;
use crate::project::{FOLDER, InboxCount, MemorySet, OperationReport, Project, Request, Snapshot, TaskSet};

pub struct ProjectView {
    pub project: Project,
    /// Borrowed only within one method, so that looking at the project needs no exclusive access.
    snapshot: RefCell<Snapshot>,
}

impl ProjectView {
    pub fn new(project: Project) -> Self {
        Self { snapshot: RefCell::new(Snapshot::new(project.clone())), project }
    }

    /// Their plan states may be out of date; [`Project::plan`] is not.
    pub fn tasks(&self) -> Arc<TaskSet> {
        self.snapshot.borrow_mut().tasks()
    }

    pub fn memories(&self) -> Arc<MemorySet> {
        self.snapshot.borrow_mut().memories()
    }

    pub fn settings(&self) -> Settings {
        self.snapshot.borrow_mut().settings()
    }

    pub fn inbox_count(&self) -> InboxCount {
        self.snapshot.borrow_mut().inbox_count()
    }

    /// Goes with a change that is not made through [`Self::perform`].
    pub fn forget(&self) {
        self.snapshot.borrow_mut().forget();
    }

    pub fn perform(&self, actor: Actor, session: &str, request: &Request) -> Result<OperationReport> {
        self.forget();
        self.project.acting_as(actor).in_session(Some(session.to_owned())).perform(request)
    }

    /// By its id, or by what someone typed for it.
    pub fn task(&self, id: &str) -> Option<Task> {
        find_task(self.tasks().backlog(), id).cloned()
    }

    pub fn open_task(&self, id: &TaskId) -> Option<Task> {
        find_open_task(self.tasks().backlog(), id).cloned()
    }

    pub fn plan_of_open_task(&self, id: &TaskId) -> Option<Plan> {
        Some(self.project.plan(&self.open_task(id)?))
    }

    pub fn governing_plan(&self, task: &Task) -> GoverningPlan {
        governing_plan(&self.project, self.tasks().backlog(), task)
    }

    /// The features that it is part of, nearest first.
    pub fn ancestors(&self, id: &TaskId) -> Vec<TaskId> {
        let tasks = self.tasks();
        let backlog = tasks.backlog();
        let Ok(position) = backlog.find(id) else { return Vec::new() };
        backlog.tree.ancestors(position).map(|feature| backlog.tasks[feature].id.clone()).collect()
    }

    pub fn has_open_subtasks(&self, id: &TaskId) -> bool {
        let tasks = self.tasks();
        tasks.backlog().find(id).is_ok_and(|position| !next::open_subtasks(tasks.backlog(), position).is_empty())
    }

    /// The task whose folder holds a file, which is named from `.meridian/`.
    pub fn task_with_file(&self, file: &str) -> Option<TaskId> {
        let (folder, _) = file.rsplit_once('/')?;
        let tasks = self.tasks();
        let task = tasks.backlog().tasks.iter().find(|task| task.folder.as_deref() == Some(folder))?;
        Some(task.id.clone())
    }

    /// The ids of the tasks that it still waits for.
    pub fn blockers(&self, id: &TaskId) -> Vec<String> {
        let tasks = self.tasks();
        let Ok(position) = tasks.backlog().find(id) else { return Vec::new() };
        tasks.backlog().blockers(position).map(str::to_owned).collect()
    }

    pub fn is_blocked(&self, id: &TaskId) -> bool {
        !self.blockers(id).is_empty()
    }

    /// Where a tool's argument leads, from the project's root. Nothing if that is outside.
    pub fn project_path(&self, path: &ToolPath) -> Option<String> {
        self.project.files().path_in_project(&path.resolved)
    }
}

pub fn governing_plan(project: &Project, backlog: &Backlog, task: &Task) -> GoverningPlan {
    GoverningPlan::of(backlog, task, |task| project.plan(task))
}

pub fn find_task<'a>(backlog: &'a Backlog, id: &str) -> Option<&'a Task> {
    Some(&backlog.tasks[backlog.find(id).ok()?])
}

pub fn find_open_task<'a>(backlog: &'a Backlog, id: &TaskId) -> Option<&'a Task> {
    find_task(backlog, id).filter(|task| !task.is_closed())
}

/// The path from `.meridian/`, for a path from the project's root that lies in it.
pub fn in_folder(path: &str) -> Option<&str> {
    let (first, rest) = path.split_once('/')?;
    first.eq_ignore_ascii_case(FOLDER).then_some(rest)
}
