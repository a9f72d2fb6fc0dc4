//! The reading gate: after a start or a compaction, edits wait until the required files have been read.
//!
//! It never leaves an agent stuck. A person can lift it by deleting the flag file, and enough refusals lift it too.

use crate::agent::session::lineage::Lineage;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Gate;
use crate::agent::tool_use::FileRead;
use crate::agent::view::{ProjectView, governing_plan};
use crate::error::Result;
use crate::model::plan;
use crate::model::task::backlog::Backlog;
use crate::model::task::{Task, log};
use crate::model::text::decode;
use crate::project::{FOLDER, Folder, Project};

pub const MAX_REFUSALS: usize = 3;
const ENOUGH_LINES: u64 = 100;

/// A task's brief, plan and log, from `.meridian/`.
fn task_documents(task: &Task) -> Vec<String> {
    let Ok(folder) = Folder::of(task) else { return Vec::new() };
    vec![folder.brief(), folder.plan(), folder.log()]
}

/// Those of the task's documents in which somebody has said something, from the project's root.
pub fn written_documents(project: &Project, task: &Task) -> Vec<String> {
    let Ok(folder) = Folder::of(task) else { return Vec::new() };
    let mut paths = Vec::new();
    for file in task_documents(task) {
        let content = project.files().read(&file).ok().flatten().unwrap_or_default();
        let has_no_notes = file == folder.log() && log::entries(&decode(&content)).into_iter().all(log::is_activity);
        let is_unfilled = file == folder.brief() && project.files().is_from_template(task, &content);
        if !plan::is_blank(&content) && !has_no_notes && !is_unfilled {
            paths.push(format!("{FOLDER}/{file}"));
        }
    }
    paths
}

/// What has to be read before the first edit, from the project's root.
pub fn required_reading(project: &Project, backlog: &Backlog, task: Option<&Task>) -> Vec<String> {
    let mut paths = project.guides().relevant_docs();
    let Some(task) = task else { return paths };
    let mut documents = written_documents(project, task);
    if task.parent.is_some() {
        let governing = governing_plan(project, backlog, task);
        if let Ok(folder) = Folder::of(&governing.owner)
            && !plan::is_blank(&governing.plan.text)
        {
            documents.push(format!("{FOLDER}/{}", folder.plan()));
        }
    }
    for path in documents {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

/// For a scripted agent, whose reads would only fill the audit log.
pub fn skip_required_reading(request: &mut SessionRequest<'_>) -> Result<()> {
    let paths = required_reading(&request.view.project, request.view.tasks().backlog(), request.active_task().as_ref());
    ReadingGate::of(request).count_as_read(paths)
}

/// What an edit meets at the gate. `unread` lists the files.
pub enum Passage {
    Open,
    Refused { unread: String },
    RefusedForTheLastTime { unread: String },
}

pub struct ReadingGate<'a> {
    view: &'a ProjectView,
    lineage: &'a mut Lineage,
    is_enabled: bool,
}

impl<'a> ReadingGate<'a> {
    pub fn of(request: &'a mut SessionRequest<'_>) -> Self {
        let is_enabled = request.settings.review_gate && request.host.id.has_hooks();
        Self { view: request.view, lineage: &mut request.lineage, is_enabled }
    }

    fn state(&mut self) -> &mut Gate {
        &mut self.lineage.current.gate
    }

    fn is_shut(&self) -> bool {
        self.is_enabled && !self.lineage.is_child() && !self.lineage.current.gate.is_open
    }

    pub fn unread(&self) -> Vec<String> {
        if !self.is_shut() {
            return Vec::new();
        }
        let mut paths = required_reading(
            &self.view.project,
            self.view.tasks().backlog(),
            self.lineage.active_task(self.view).as_ref(),
        );
        paths.retain(|path| !self.lineage.current.gate.read.contains(path));
        paths
    }

    /// Everything has to be read again.
    pub fn close(&mut self) -> Result<()> {
        *self.state() = Gate::default();
        self.update_flag()
    }

    /// Keeps the flag file in step with what is unread, and notices a person deleting it.
    pub fn update_flag(&mut self) -> Result<()> {
        let flag = self.view.project.review_flag();
        let is_listed = flag.lists(&self.lineage.current.id);
        if self.state().is_flagged && !is_listed {
            self.state().is_open = true;
        }
        let has_unread = !self.unread().is_empty();
        self.state().is_flagged = has_unread;
        if has_unread && !is_listed {
            flag.add(&self.lineage.current.id)?;
        } else if !has_unread && is_listed {
            flag.remove(&self.lineage.current.id)?;
        }
        Ok(())
    }

    /// The model is about to write another message, whose refusals count anew.
    pub fn note_new_message(&mut self) {
        self.state().has_refused_this_message = false;
    }

    /// For every call that succeeded, with what it read if that lies in the project.
    pub fn note_call(&mut self, read: Option<(&FileRead, &str)>) -> Result<()> {
        let mut paths = Vec::new();
        if self.is_shut()
            && let Some((read, path)) = read
            && self.is_more_than_a_glance(read, path)
        {
            paths.push(path.to_owned());
        }
        self.count_as_read(paths)
    }

    /// A file has been read if a prompt, a command or a call's output has its lines.
    pub fn note_text(&mut self, seen: &str) -> Result<()> {
        let mut paths = self.unread();
        paths.retain(|path| {
            let Some(text) = self.view.project.files().text_in_project(path) else { return false };
            text.lines().take(ENOUGH_LINES as usize).all(|line| seen.contains(line.trim()))
        });
        self.count_as_read(paths)
    }

    fn is_more_than_a_glance(&self, read: &FileRead, path: &str) -> bool {
        let is_enough = |max_lines: u64| {
            max_lines >= ENOUGH_LINES
                || self.view.project.files().count_lines(path).is_some_and(|lines| lines <= max_lines)
        };
        read.is_from_top && read.max_lines.is_none_or(is_enough)
    }

    /// A session need not read what it wrote, but it must read what `others_wrote` in the same file before.
    pub fn note_written(&mut self, task: &Task, others_wrote: &[String]) -> Result<()> {
        let mut paths = written_documents(&self.view.project, task);
        paths.retain(|path| !others_wrote.contains(path));
        self.count_as_read(paths)
    }

    pub fn count_as_read(&mut self, paths: Vec<String>) -> Result<()> {
        if !self.is_shut() {
            return Ok(());
        }
        self.state().read.extend(paths);
        if self.state().is_flagged { self.update_flag() } else { Ok(()) }
    }

    pub fn try_to_pass(&mut self) -> Result<Passage> {
        if !self.is_shut() {
            return Ok(Passage::Open);
        }
        self.update_flag()?;
        let unread = self.unread().join(", ");
        let gate = self.state();
        if unread.is_empty() {
            *gate = Gate { is_open: true, ..Gate::default() };
            return Ok(Passage::Open);
        }
        if !gate.has_refused_this_message {
            gate.has_refused_this_message = true;
            gate.refusals += 1;
        }
        if gate.refusals < MAX_REFUSALS {
            return Ok(Passage::Refused { unread });
        }
        gate.is_open = true;
        self.update_flag()?;
        Ok(Passage::RefusedForTheLastTime { unread })
    }
}
