//! Long text is edited on a copy, so that changes made to the original meanwhile are merged, not lost.

use std::path::PathBuf;

use crate::error::{Error, ErrorKind, Result};
use crate::model::id::{MemoryId, TaskId};
use crate::model::memory::Memory;
use crate::model::plan::PlanState;
use crate::model::task::Task;
use crate::model::{fields, id, plan, text};
use crate::project::memories::edits;
use crate::project::{MemoryEdit, OperationReport, Project, inbox};
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;
use crate::store::fs::disk;
use crate::store::setup::install;
use crate::store::setup::install::MANUAL;
use crate::store::transaction::{Transaction, change};
use crate::store::{FOLDER, Store};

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
            _ => Self::of(task, Folder::plan),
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
            _ => "text.md".to_owned(),
        }
    }

    fn read(&self, store: &Store) -> Result<Vec<u8>> {
        match self {
            // The agent gets the built-in manual where the project has none, so that is the text to start from.
            Self::File { file, .. } if file == MANUAL && !store.exists(file) => Ok(install::built_in(MANUAL).to_vec()),
            Self::File { file, .. } => store.read_or_empty(file),
            Self::Memory(id) => {
                Ok(format!("{}\n", store.load_memories().memories.find_unique(id)?.summary).into_bytes())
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
    pub(super) base: Vec<u8>,
    /// What is saved in place of the file's content, once its secrets have been masked.
    pub(super) masked: Option<Vec<u8>>,
}

impl Draft {
    pub(super) fn content(&self) -> Result<Vec<u8>> {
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

impl Project {
    pub fn open_draft(&self, document: Document) -> Result<Draft> {
        let base = document.read(&self.store)?;
        Ok(Draft { path: self.store.write_draft(&document.name(), &base)?, base, document, masked: None })
    }

    /// The same draft, now holding both sets of changes with conflict markers where they overlap.
    pub fn reopen_with_conflicts(&self, draft: &Draft) -> Result<Draft> {
        let base = draft.document.read(&self.store)?;
        let (Ok(merged) | Err(merged)) = change::merge(&draft.base, &draft.content()?, &base);
        disk::replace(&draft.path, &merged)?;
        Ok(Draft { base, ..draft.clone() })
    }

    pub fn draft_location(&self, draft: &Draft) -> String {
        self.store.relative(&draft.path).display().to_string()
    }
}

fn as_text(content: &[u8]) -> Result<String> {
    let text =
        str::from_utf8(content).map_err(|_| Error::new("the edited text is not UTF-8").hint("save it as UTF-8"))?;
    Ok(text.trim_start_matches(text::BOM).to_owned())
}

pub(super) fn save(tx: &mut Transaction<'_>, draft: &Draft, overwrite: bool) -> Result<OperationReport> {
    let name = draft.document.name();
    let staged = if let Document::File { file, .. } = &draft.document { tx.read(file)? } else { None };
    let (edited, current) = (draft.content()?, staged.map_or_else(|| draft.document.read(tx.store), Ok)?);
    let is_merged = !overwrite && current != draft.base;
    let content = match is_merged {
        true => change::merge(&draft.base, &edited, &current).map_err(|both| {
            Error::new(format!("{name} was changed in the same lines while you edited it:\n\n{}", overlaps(&both)))
                .kind(ErrorKind::ChangedMeanwhile)
        })?,
        false => edited,
    };
    let mut report = match &draft.document {
        Document::File { file, task } => {
            let mut report = OperationReport::new(format!("Edited {name}"), Vec::from_iter(task.clone()));
            if file.ends_with(".yaml") && !plan::is_blank(&content) {
                let malformed = yaml::text(&content).and_then(yaml::parse).err();
                report.warnings.extend(
                    malformed.iter().flat_map(|error| error.faults(file, &content)).map(|fault| fault.to_string()),
                );
            }
            let entry_keys = |bytes: &[u8]| {
                yaml::read_fields(bytes)
                    .ok()
                    .map(|brief| ["title", "status", "priority"].map(|key| fields::text(&brief, key)))
            };
            if task.is_some()
                && !current.is_empty()
                && entry_keys(&current).zip(entry_keys(&content)).is_some_and(|(old, new)| old != new)
                && file.ends_with(".yaml")
            {
                report.warnings.push(
                    "title, status and priority come from the backlog, so the task itself is unchanged".to_owned(),
                );
            }
            tx.write(file, Some(content), false).map(|()| report)?
        }
        Document::Memory(id) => {
            // Whoever rewrites a memory has reviewed it.
            let needs_review = |memory: &Memory| memory.awaits_review() || inbox::is_older(memory);
            let reviewed = tx.actor.agent.is_none() && needs_review(tx.store.load_memories().memories.find(id)?);
            let edit = MemoryEdit { summary: Some(as_text(&content)?), reviewed, ..MemoryEdit::default() };
            edits::edit(tx, &[id.into()], &edit)?
        }
        Document::Scratch(_) => OperationReport::default(),
    };
    if is_merged {
        report.summary.push_str(", merged with a change made meanwhile");
    }
    Ok(report)
}

/// The conflicts in a merged text, without the lines between them.
fn overlaps(merged: &[u8]) -> String {
    let merged = text::decode(merged);
    let conflicts = merged.split("<<<<<<< ").skip(1).filter_map(|rest| Some(rest.split_once(">>>>>>>")?.0));
    conflicts
        .map(|both| both.replacen("yours", "Mine:", 1).replacen("=======", "\nTheirs:", 1))
        .collect::<Vec<_>>()
        .join("\n")
}
