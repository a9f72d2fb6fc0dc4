//! Everything that the OpenCode plugin decides: context, tools, guardrails and reminders.
//!
//! `bridge` reads the plugin's requests, and each becomes a method of [`Turn`].

mod approval;
mod audit;
mod bridge;
mod call;
mod commits;
mod context;
mod events;
mod gate;
mod guard;
mod hold;
mod lessons;
mod lifecycle;
pub mod overview;
mod panel;
mod presence;
mod recall;
mod records;
mod rewind;
mod session;
mod simulation;
mod step;
mod summary;
pub mod task_dispatch;
#[cfg(test)]
pub mod tests;
mod tools;
pub mod unheard_decisions;
mod upkeep;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use crate::agent::bridge::serve;
pub use crate::agent::context::{Block, current_block};
pub use crate::agent::overview::{Overview, waiting};
pub use crate::agent::presence::{recipient, running};
use crate::agent::session::Session;
pub use crate::agent::session::agent_of;
pub use crate::agent::simulation::Simulation;
use crate::error::Result;
use crate::model::activity::audit::{Actor, Via};
use crate::model::plan::Plan;
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::model::text::one_line;
use crate::project::{MemorySet, OperationReport, Project, Request, TaskSet};
use crate::store::fs::watch::Watcher;
use crate::store::local::live::SignOfLife;
use crate::store::{BACKLOG, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, Store, TASK_ARCHIVE, TASKS};

pub const PLAN_AGENT: &str = "meridian-plan";
const BUILD_AGENT: &str = "build";

/// What lasts as long as the bridge.
struct Host {
    project: Project,
    /// Where OpenCode was opened, which relative paths start from.
    directory: PathBuf,
    /// What a leading `~` in a path stands for, where OpenCode expands it.
    home: Option<PathBuf>,
    /// Tells a session that it has been resumed in another process.
    instance: String,
    sign_of_life: Option<SignOfLife>,
    program: Option<PathBuf>,
    /// What the plugin asked to be told of.
    events: Option<events::Subject>,
    inbox_count: Cached<usize>,
    tasks: Cached<TaskSet>,
    memories: Cached<MemorySet>,
    settings: Cached<Settings>,
    /// Calls that have begun, by session and call id.
    calls: HashMap<(String, String), records::Started>,
    /// What Meridian's own tools changed, by session and tool, until the call is audited.
    outcomes: HashMap<(String, String), OperationReport>,
    open_edits: Vec<rewind::OpenEdit>,
    /// Present while an undo in OpenCode can still be redone.
    undo_watcher: Option<Watcher>,
}

#[derive(Default)]
struct Cached<T>(Option<(u64, Rc<T>)>);

impl<T> Cached<T> {
    fn get(&mut self, stamp: u64, load: impl FnOnce() -> T) -> Rc<T> {
        self.0.take_if(|(own, _)| *own != stamp);
        Rc::clone(&self.0.get_or_insert_with(|| (stamp, Rc::new(load()))).1)
    }
}

/// One request of one session.
struct Turn<'a> {
    host: &'a mut Host,
    id: String,
    session: Session,
    /// Those that started this one, nearest first. A child works under their task and their hold.
    ancestors: Vec<(String, Session)>,
    settings: Settings,
    /// Whether the result of `plan_exit` is being written, which hands over by itself.
    is_answering: bool,
}

impl Turn<'_> {
    fn store(&self) -> &Store {
        self.host.project.store()
    }

    /// Their plan states may be out of date; [`Self::plan`] is not.
    fn tasks(&mut self) -> Rc<TaskSet> {
        let project = &self.host.project;
        self.host.tasks.get(project.store().stamp(&[BACKLOG, TASK_ARCHIVE, TASKS]), || project.tasks())
    }

    fn memories(&mut self) -> Rc<MemorySet> {
        let project = &self.host.project;
        self.host.memories.get(project.store().stamp(&[MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING]), || project.memories())
    }

    fn task(&mut self, id: &str) -> Option<Task> {
        let tasks = self.tasks();
        tasks.backlog().find(id).ok().map(|position| tasks.backlog().tasks[position].clone())
    }

    /// A task stops being active when it is closed, or when another has taken its id.
    fn active_task(&mut self) -> Option<Task> {
        let id = self.lineage().find_map(|session| session.task.clone())?;
        let task = self.open_task(&id)?;
        if self.store().has_records_of_another(&task) { None } else { Some(task) }
    }

    fn open_task(&mut self, id: &str) -> Option<Task> {
        self.task(id).filter(|task| !task.is_closed())
    }

    /// The ids of the tasks that it still waits for.
    fn blockers(&mut self, id: &str) -> Vec<String> {
        let tasks = self.tasks();
        let Ok(position) = tasks.backlog().find(id) else { return Vec::new() };
        tasks.backlog().blockers(position).map(str::to_owned).collect()
    }

    /// The path that OpenCode takes a tool's argument for.
    fn host_path(&self, path: &str) -> PathBuf {
        match (&self.host.home, Path::new(path).strip_prefix("~")) {
            (Some(home), Ok(rest)) => home.join(rest),
            _ => self.host.directory.join(path),
        }
    }

    /// Where a tool's argument leads, from the project's root. Nothing if that is outside.
    fn project_path(&self, path: &str) -> Option<String> {
        self.store().path_in_project(&call::without_dots(&self.host_path(path)))
    }

    fn plan(&self, task: &Task) -> Plan {
        self.host.project.plan(task)
    }

    fn is_child(&self) -> bool {
        self.session.parent.is_some()
    }

    /// The session that the person talks to, which answers for its children's work.
    fn root(&mut self) -> &mut Session {
        self.ancestors.last_mut().map_or(&mut self.session, |(_, session)| session)
    }

    fn actor(&self) -> Actor {
        Actor { agent: Some(self.session.agent.clone()), via: Via::Tool }
    }

    fn perform(&mut self, request: &Request) -> Result<OperationReport> {
        self.perform_as(self.actor(), request)
    }

    fn perform_as(&mut self, actor: Actor, request: &Request) -> Result<OperationReport> {
        // Two writes within one tick of the file system's clock can leave the same stamp.
        (self.host.tasks, self.host.memories) = Default::default();
        self.host.project.acting_as(actor).in_session(Some(self.id.clone())).perform(request)
    }
}

/// Up to `limit` characters, cut at a line where one is near, and then what is left out and `where_else` it is.
fn capped(text: &str, limit: usize, where_else: &str) -> String {
    let Some((end, _)) = text.char_indices().nth(limit) else { return text.to_owned() };
    let end = text[..end].rfind('\n').filter(|line| *line > end / 2).unwrap_or(end);
    format!("{}\n[{} more characters left out: {where_else}]", &text[..end], text[end..].chars().count())
}

/// Lines until `limit` characters are used, and how many did not fit. Those are never made, as there may be thousands.
fn fitting(lines: impl ExactSizeIterator<Item = String>, limit: usize) -> (Vec<String>, usize) {
    let (total, mut used) = (lines.len(), 0);
    let fits = |line: &String| {
        used += line.chars().count() + 1;
        used <= limit
    };
    let kept: Vec<String> = lines.take_while(fits).collect();
    let left_out = total - kept.len();
    (kept, left_out)
}

/// At most `limit` characters on one line.
fn clipped(text: &str, limit: usize) -> String {
    let line = one_line(text);
    line.char_indices().nth(limit).map_or(line.clone(), |_| line.chars().take(limit - 1).chain(['…']).collect())
}
