//! What can be edited in a person's editor, and the copy that they work on.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::model::id::{MemoryId, TaskId};
use crate::model::plan::PlanState;
use crate::model::task::Task;
use crate::model::{id, text};
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::fs::disk;
use crate::store::local::drafts;
use crate::store::memory::memory_file::load_memories;
use crate::store::names::{FOLDER, MANUAL};
use crate::store::setup::built_in::built_in_manual;
use crate::store::transaction::change;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Document {
    /// A file of `.meridian/`, and the task that it belongs to.
    File { file: String, task: Option<TaskId> },
    /// A memory's summary.
    Memory(MemoryId),
    /// Text that is stored nowhere yet.
    Scratch(String),
}

impl Document {
    fn of(task: &Task, file: fn(&Folder) -> String) -> Result<Self> {
        Ok(Self::File { file: file(&Folder::of(task)?), task: Some(task.id.clone()) })
    }

    pub fn brief(task: &Task) -> Result<Self> {
        Self::of(task, Folder::brief)
    }

    pub fn log(task: &Task) -> Result<Self> {
        Self::of(task, Folder::log)
    }

    /// The text under review. A frozen plan with nothing to review is refused.
    pub fn plan(task: &Task) -> Result<Self> {
        match task.plan.state {
            PlanState::Approved => Err(Error::new(format!("the plan of {} is frozen", task.id))
                .hint("unfreeze it, edit it, then approve it again")),
            PlanState::Amended => Self::of(task, Folder::proposal),
            PlanState::None
            | PlanState::Draft
            | PlanState::Submitted
            | PlanState::ChangesRequested
            | PlanState::Drifted
            | PlanState::Unreadable => Self::of(task, Folder::plan),
        }
    }

    /// A file as a fault names it, from the project's root.
    pub fn named(file: &str) -> Self {
        Self::File { file: file.strip_prefix(FOLDER).unwrap_or(file).trim_start_matches('/').to_owned(), task: None }
    }

    pub fn name(&self) -> String {
        match self {
            Self::File { file, .. } => file.rsplit('/').next().unwrap_or(file).to_owned(),
            Self::Memory(id) if id::is_file_name(id) => format!("{id}.md"),
            Self::Memory(_) | Self::Scratch(_) => "text.md".to_owned(),
        }
    }

    pub(super) fn read(&self, store: &Store) -> Result<Vec<u8>> {
        match self {
            // The agent gets the built-in manual where the project has none, so that is the text to start from.
            Self::File { file, .. } if file == MANUAL && !store.exists(file) => Ok(built_in_manual().to_vec()),
            Self::File { file, .. } => store.read_or_empty(file),
            Self::Memory(id) => {
                Ok(format!("{}\n", load_memories(store).memories.find_unique(id)?.summary).into_bytes())
            }
            Self::Scratch(text) => Ok(text.clone().into_bytes()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub document: Document,
    pub path: PathBuf,
    /// The original, as it was when the copy was made.
    pub(in crate::project) base: Vec<u8>,
    /// What is saved in place of the file's content, once its secrets have been masked.
    pub(in crate::project) masked: Option<Vec<u8>>,
}

impl Draft {
    pub(in crate::project) fn open(store: &Store, document: Document) -> Result<Self> {
        let base = document.read(store)?;
        let path = drafts::write(store, &document.name(), &base)?;
        Ok(Self { document, path, base, masked: None })
    }

    pub(in crate::project) fn with_conflicts(&self, store: &Store) -> Result<Self> {
        let base = self.document.read(store)?;
        let (Ok(merged) | Err(merged)) = change::merge(&self.base, &self.content()?, &base);
        disk::replace(&self.path, &merged)?;
        Ok(Self { base, ..self.clone() })
    }

    pub(in crate::project) fn content(&self) -> Result<Vec<u8>> {
        if let Some(masked) = &self.masked {
            return Ok(masked.clone());
        }
        disk::read(&self.path)?.ok_or_else(|| Error::new("the editor removed its file").hint("nothing was changed"))
    }

    pub fn text(&self) -> Result<String> {
        as_text(&self.content()?)
    }

    pub fn is_edited(&self) -> bool {
        self.content().is_ok_and(|content| content != self.base)
    }

    /// A draft that cannot be removed does no harm where it lies.
    pub fn discard(&self) {
        disk::remove(&self.path).ok();
    }
}

pub(super) fn as_text(content: &[u8]) -> Result<String> {
    let text =
        str::from_utf8(content).map_err(|_| Error::new("the edited text is not UTF-8").hint("save it as UTF-8"))?;
    Ok(text.trim_start_matches(text::BOM).to_owned())
}
