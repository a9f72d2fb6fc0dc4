//! What happens to the dashboard, and what it asks the session to do.

use std::sync::Arc;

use super::Tone;
use crate::{
    error::Result,
    model::{fault::Fault, task::Task},
    project::{AuditLines, Document, Done, Draft, MemorySet, Request, TaskFiles, TaskSet},
};

/// The parts of the project that were read again.
#[derive(Default)]
pub struct Loaded {
    /// With the types that a task can be given.
    pub tasks: Option<(Arc<TaskSet>, Vec<String>)>,
    pub memories: Option<Arc<MemorySet>>,
    pub audit: Option<Result<AuditLines>>,
}

pub enum Event {
    Terminal(crossterm::event::Event),
    Loaded(Loaded),
    Examined(Vec<Fault>),
    TaskFiles(Box<TaskFiles>),
    Performed {
        request: Box<Request>,
        outcome: Result<Done>,
        loaded: Loaded,
    },
    /// The open prompt's text is back from the editor.
    Edited(String),
    /// A draft is back from the editor, with changes.
    Drafted(Draft),
    Notice(Tone, String),
}

#[derive(Debug)]
pub enum Effect {
    Perform(Box<Request>),
    ReadTask(Box<Task>),
    Reload,
    Edit(EditJob),
    /// Says where a draft that is not being saved can be found.
    LeaveDraft(Draft),
    Copy(String),
    SaveTheme(String),
    Suspend,
    Quit,
}

#[derive(Debug)]
pub enum EditJob {
    /// With the line to open at.
    Document(Document, Option<usize>),
    /// A draft whose original changed in the same lines.
    Conflict(Draft),
    /// A file of the project, as a memory links to it.
    Link(String),
}
