//! The commands around the plugin and git: `context` and `merge-driver`.

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use crate::agent;
use crate::agent::Block;
use crate::cli::output::{Output, note};
use crate::error::{Error, Result};
use crate::model::fault::Fault;
use crate::model::id::MemoryId;
use crate::project::{Project, Three, merge_for_git};

pub(super) fn warn_with_hints(faults: &[Fault]) {
    for fault in faults {
        note(&format!("warning: {fault}; {}", fault.hint));
    }
}

pub fn context(project: &Project, task: Option<&str>, session: Option<&str>, output: Output) -> Result<()> {
    warn_with_hints(&project.config_faults());
    let block = match session {
        Some(session) => agent::current_block(project, session).ok_or_else(|| {
            Error::new(format!("session {session} has no context at the moment"))
                .hint("`meridian-tui sessions` lists those that are running")
        })?,
        None => {
            let tasks = project.tasks();
            let task = match task {
                Some(id) => Some(&tasks.backlog().tasks[tasks.backlog().find(id)?]),
                None => None,
            };
            Block::fresh(project, tasks.backlog(), &project.memories(), task)
        }
    };
    let json = || {
        let sections: Vec<_> =
            block.sections.iter().map(|section| json!({"name": section.name, "chars": section.chars})).collect();
        let memories: Vec<&MemoryId> = block.memories.iter().map(|(id, _)| id).collect();
        json!({"text": block.text, "chars": block.text.chars().count(), "sections": sections, "memories": memories})
    };
    output.print(json, || block.text.clone())
}

pub fn merge_driver(name: &str, paths: Three<&Path>) -> Result<ExitCode> {
    let merged = merge_for_git(name, paths)?;
    for text in &merged.notes {
        note(&format!("note: {name}: {text}"));
    }
    Ok(if merged.has_conflicts { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
