//! The commands around the plugin and git: `init`, `context` and `merge-driver`.

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use crate::agent::Block;
use crate::cli::output::{Output, note};
use crate::error::{Error, Result};
use crate::model::activity::audit::Actor;
use crate::model::fault::Fault;
use crate::model::id::MemoryId;
use crate::project::{FOLDER, InitOptions, Installed, Personal, Project, Three, merge_for_git};
use crate::{agent, hosts};

pub fn init(directory: &Path, actor: Actor, options: InitOptions<'_>, output: Output) -> Result<()> {
    let (project, installed) = Project::set_up(directory, actor, hosts::ALL, options)?;
    project.clone().used_by(Personal::of_this_user()).note_visit();
    if !project.root().join(FOLDER).exists() {
        let shared = project.files().path("");
        let advice = format!("link it here as {FOLDER} for an agent to use it too");
        note(&format!("note: this worktree uses {}, which git ignores; {advice}", shared.display()));
    }
    warn_with_hints(&project.installation().manual_steps());
    if let Some(fault) = project.tasks().damage().first() {
        note(&format!("warning: {fault}; `meridian-tui doctor --fix` repairs what it can"));
    }
    for manifest in &installed.checks.unreadable {
        note(&format!("note: {manifest} cannot be read, so no checks are proposed from it"));
    }
    for advice in project.imports().advice_on_other_stores() {
        note(&format!("hint: {advice}"));
    }
    for host in project.installation().other_hosts() {
        note(&format!(
            "hint: this project has settings for {}; `meridian-tui init --host {}` adds Meridian to them",
            host.name(),
            host.key()
        ));
    }
    let commands: Vec<String> = hosts::ALL
        .iter()
        .filter(|host| options.is_for(host.id()))
        .map(|host| format!("`{}`", host.id().command()))
        .collect();
    let sources = sources_worth_importing(&project);
    let json = || {
        let mut object = json!(installed);
        object["stores"] = json!(sources);
        object["root"] = project.root().to_string_lossy().into();
        object
    };
    output.print(json, || describe(&installed, &sources, project.root(), &commands.join(" or ")))
}

pub(super) fn warn_with_hints(faults: &[Fault]) {
    for fault in faults {
        note(&format!("warning: {fault}; {}", fault.hint));
    }
}

/// From the project's root.
fn sources_worth_importing(project: &Project) -> Vec<String> {
    let imports = project.imports();
    let mut names = Vec::new();
    for path in imports.usual_sources() {
        let name = path.strip_prefix(project.root()).unwrap_or(&path).display().to_string();
        match imports.has_news(&path) {
            Ok(false) => {}
            Ok(true) => names.push(name),
            Err(error) => note(&format!("warning: {name} cannot be imported: {}", error.cause)),
        }
    }
    names
}

fn describe(installed: &Installed, sources: &[String], root: &Path, start: &str) -> String {
    let backup = installed.backup.as_deref().unwrap_or_default();
    let moved = format!("Moved the earlier port's files to {backup}");
    let switched_off = format!("Switched off, with a backup in {backup}");
    let groups = [
        ("Created", &installed.created),
        ("Upgraded", &installed.upgraded),
        ("Added Meridian to", &installed.added_to),
        (&switched_off, &installed.switched_off),
        ("Removed", &installed.removed),
        ("Kept your own version of", &installed.kept),
        (&moved, &installed.moved),
    ];
    let mut lines = Vec::new();
    for (heading, files) in groups {
        if !files.is_empty() {
            lines.push(format!("{heading}:\n  {}", files.join("\n  ")));
        }
    }
    if installed.settings_changed {
        lines.push("Changed the settings in .meridian/config.yaml.".to_owned());
    }
    if !installed.checks.commands.is_empty() {
        let heading = if installed.checks.written {
            "Wrote these checks to .meridian/config.yaml, without running them"
        } else {
            "For `meridian-tui check` to run this project's checks, add to .meridian/config.yaml"
        };
        // Not indented, so that they can be pasted as they are.
        lines.push(format!("{heading}:\n\n{}\n", installed.checks.lines().join("\n")));
    }
    if installed.merge_driver {
        lines.push("Git merges .meridian/ with Meridian's merge driver in this clone.".to_owned());
    }
    for source in sources {
        lines.push(format!("Found memories in {source}; `meridian-tui import --dry-run` lists them."));
    }
    let is_unchanged = installed.created.is_empty() && installed.upgraded.is_empty() && installed.added_to.is_empty();
    let state = if is_unchanged { "is up to date" } else { "is ready" };
    lines.push(format!("{} {state}. Start {start} there, and `meridian-tui` beside it.", root.display()));
    lines.join("\n")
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
