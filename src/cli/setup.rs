//! The commands around the plugin and git: `init`, `context` and `merge-driver`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use crate::agent;
use crate::agent::Block;
use crate::cli::output::{Output, note};
use crate::error::{Error, Result};
use crate::merge::Three;
use crate::model::activity::audit::Actor;
use crate::model::id::MemoryId;
use crate::project::{Project, Source};
use crate::store::FOLDER;
use crate::store::git::driver;
use crate::store::personal::Personal;

pub fn init(directory: &Path, actor: Actor, project_type: Option<&str>, tdd: bool, output: Output) -> Result<()> {
    let (project, installed) = Project::init(directory, actor, project_type, tdd)?;
    project.clone().used_by(Personal::of_this_user()).note_visit();
    if !project.root().join(FOLDER).exists() {
        let shared = project.store().path("");
        note(&format!(
            "note: this worktree uses {}, which git ignores; link it here as {FOLDER} for an agent to use it too",
            shared.display()
        ));
    }
    for fault in [project.store().sidebar_fault(), project.store().driver_fault()].into_iter().flatten() {
        note(&format!("warning: {fault}; {}", fault.hint));
    }
    if let Some(fault) = project.tasks().damage().first() {
        note(&format!("warning: {fault}; `meridian-tui doctor --fix` repairs what it can"));
    }
    let mut stores = Vec::new();
    for path in project.store().foreign_stores() {
        let name = project.store().relative(&path).display().to_string();
        match Source::read_found(project.store(), &path) {
            Ok(source) if project.preview_import(&source.memories).new.is_empty() => {}
            Ok(_) => stores.push(name),
            Err(error) => note(&format!("warning: {name} cannot be imported: {}", error.cause)),
        }
    }
    let text = || {
        let found: String = stores
            .iter()
            .map(|store| format!("Found memories in {store}; `meridian-tui import --dry-run` lists them.\n"))
            .collect();
        let moved = format!("Moved the earlier port's files to {}", installed.backup.as_deref().unwrap_or_default());
        let groups = [
            ("Created", &installed.created),
            ("Upgraded", &installed.upgraded),
            ("Removed", &installed.removed),
            ("Kept your own version of", &installed.kept),
            (&moved, &installed.moved),
        ];
        let groups = groups
            .into_iter()
            .filter(|(_, files)| !files.is_empty())
            .map(|(what, files)| format!("{what}:\n  {}\n", files.join("\n  ")));
        let settings = if installed.settings_changed { "Changed the settings in .meridian/config.yaml.\n" } else { "" };
        let driver = if installed.merge_driver {
            "Git merges .meridian/ with Meridian's merge driver in this clone.\n"
        } else {
            ""
        };
        let state =
            if installed.created.is_empty() && installed.upgraded.is_empty() { "is up to date" } else { "is ready" };
        format!(
            "{}{settings}{driver}{found}{} {state}. Start `opencode` there, and `meridian-tui` beside it.",
            groups.collect::<String>(),
            project.root().display()
        )
    };
    let json = || {
        let mut object = json!(installed);
        object["stores"] = json!(stores);
        object["root"] = project.root().to_string_lossy().into();
        object
    };
    output.print(json, text)
}

pub fn context(project: &Project, task: Option<&str>, session: Option<&str>, output: Output) -> Result<()> {
    project.config_faults().iter().for_each(|fault| note(&format!("warning: {fault}; {}", fault.hint)));
    let block = match session {
        Some(session) => agent::current_block(project, session).ok_or_else(|| {
            Error::new(format!("session {session} has no context at the moment"))
                .hint("`meridian-tui sessions` lists those that are running")
        })?,
        None => {
            let tasks = project.tasks();
            let task =
                task.map(|id| tasks.backlog().find(id)).transpose()?.map(|position| &tasks.backlog().tasks[position]);
            Block::fresh(project, tasks.backlog(), project.memories().memories(), task)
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

pub fn merge_driver(name: &str, [base, ours, theirs]: [PathBuf; 3]) -> Result<ExitCode> {
    let merged = driver::merge_files(name, Three { base: &base, ours: &ours, theirs: &theirs })?;
    for text in &merged.notes {
        note(&format!("note: {name}: {text}"));
    }
    Ok(if merged.has_conflicts { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
