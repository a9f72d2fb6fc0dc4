//! Putting an edited draft in the place of its original.

use crate::error::{Error, ErrorKind, Result};
use crate::model::fault::Fault;
use crate::model::id::MemoryId;
use crate::model::memory::Memory;
use crate::model::task::keys::TaskKey;
use crate::model::text::decode;
use crate::model::{fields, plan};
use crate::project::drafts::document::{Document, Draft, as_text};
use crate::project::inbox::is_older;
use crate::project::memories::edits;
use crate::project::report::OperationReport;
use crate::project::request::MemoryEdit;
use crate::store::format::yaml;
use crate::store::memory::memory_file::load_memories;
use crate::store::transaction::{Transaction, change};

/// Without `overwrite`, changes made since the draft was opened are merged in.
pub fn save(tx: &mut Transaction<'_>, draft: &Draft, overwrite: bool) -> Result<OperationReport> {
    let name = draft.document.name();
    let staged = match &draft.document {
        Document::File { file, .. } => tx.read(file)?,
        Document::Memory(_) | Document::Scratch(_) => None,
    };
    let mut content = draft.content()?;
    let current = match staged {
        Some(staged) => staged,
        None => draft.document.read(tx.store)?,
    };
    let is_merged = !overwrite && current != draft.base;
    if is_merged {
        content = change::merge(&draft.base, &content, &current).map_err(|both| {
            Error::new(format!("{name} was changed in the same lines while you edited it:\n\n{}", overlaps(&both)))
                .kind(ErrorKind::ChangedMeanwhile)
        })?;
    }
    let mut report = match &draft.document {
        Document::File { file, task } => {
            let mut report = OperationReport::new(format!("Edited {name}"), Vec::from_iter(task.clone()));
            if file.ends_with(".yaml") {
                report.warnings = syntax_warnings(file, &content);
                if task.is_some() && changes_the_entrys_keys(&current, &content) {
                    let warning = "title, status and priority come from the backlog, so the task itself is unchanged";
                    report.warnings.push(warning.to_owned());
                }
            }
            tx.write(file, Some(content))?;
            report
        }
        Document::Memory(id) => save_memory(tx, id, &content)?,
        Document::Scratch(_) => OperationReport::default(),
    };
    if is_merged {
        report.summary.push_str(", merged with a change made meanwhile");
    }
    Ok(report)
}

fn save_memory(tx: &mut Transaction<'_>, id: &MemoryId, content: &[u8]) -> Result<OperationReport> {
    // A person who rewrites a memory has reviewed it.
    let needs_review = |memory: &Memory| memory.awaits_review() || is_older(memory);
    let reviewed = tx.actor.agent.is_none() && needs_review(load_memories(tx.store).memories.find(id)?);
    let edit = MemoryEdit { summary: Some(as_text(content)?), reviewed, ..MemoryEdit::default() };
    edits::edit(tx, &[id.into()], &edit)
}

fn syntax_warnings(file: &str, content: &[u8]) -> Vec<String> {
    if plan::is_blank(content) {
        return Vec::new();
    }
    match yaml::text(content).and_then(yaml::parse) {
        Ok(_) => Vec::new(),
        Err(error) => error.faults(file, content).iter().map(Fault::to_string).collect(),
    }
}

fn changes_the_entrys_keys(old_brief: &[u8], new_brief: &[u8]) -> bool {
    let Ok(old) = yaml::read_fields(old_brief) else { return false };
    let Ok(new) = yaml::read_fields(new_brief) else { return false };
    let differs = |key: &TaskKey| fields::text(&old, key.name()) != fields::text(&new, key.name());
    !old_brief.is_empty() && [TaskKey::Title, TaskKey::Status, TaskKey::Priority].iter().any(differs)
}

/// The conflicts in a merged text, without the lines between them.
fn overlaps(merged: &[u8]) -> String {
    let mut conflicts = Vec::new();
    for rest in decode(merged).split("<<<<<<< ").skip(1) {
        if let Some((both, _)) = rest.split_once(">>>>>>>") {
            conflicts.push(both.replacen("yours", "Mine:", 1).replacen("=======", "\nTheirs:", 1));
        }
    }
    conflicts.join("\n")
}
