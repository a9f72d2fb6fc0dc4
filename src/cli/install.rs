//! `meridian-tui init` and `uninstall`.

use std::path::Path;

use serde_json::json;

use crate::cli::output::{Output, note};
use crate::cli::setup::warn_with_hints;
use crate::error::Result;
use crate::hosts;
use crate::model::activity::audit::Actor;
use crate::model::host::HostId;
use crate::project::{CONFIG, FOLDER, FirstStep, InitOptions, Installed, Personal, Project, Uninstalled};

/// More of Meridian's own files than this are counted, not named.
const MOST_NAMED: usize = 4;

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
    let steps = project.first_steps();
    let mut stores = Vec::new();
    for step in &steps {
        match step {
            FirstStep::Unreadable { .. } => note(&format!("warning: {}", step.finding())),
            FirstStep::ImportMemories { source, .. } => stores.push(source),
            _ => {}
        }
    }
    let advised: Vec<(String, String)> =
        steps.iter().filter_map(|step| Some((step.finding(), advice(step)?))).collect();
    let json = || {
        let mut object = json!(installed);
        object["stores"] = json!(stores);
        object["steps"] = advised.iter().map(|(found, next)| json!({"found": found, "next": next})).collect();
        object["skipped_sections"] = json!(project.settings().skipped_sections);
        object["root"] = project.root().to_string_lossy().into();
        object
    };
    output.print(json, || {
        let parts =
            [changes(&installed), findings(&project, &installed, &advised), next(&project, &installed, options)];
        let parts: Vec<String> = parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n")).collect();
        parts.join("\n\n")
    })
}

/// Nothing for a step that is said in another way.
fn advice(step: &FirstStep) -> Option<String> {
    Some(match step {
        FirstStep::AddHost { host, .. } => format!("`meridian-tui init --host {}` adds Meridian to it", host.key()),
        FirstStep::NameChecks => format!("put yours in {FOLDER}/{CONFIG}, as in `test_command: make test`"),
        FirstStep::ImportTasks { source, .. } | FirstStep::ImportMemories { source, .. } => {
            format!("`meridian-tui import {}` brings them in", shlex::try_quote(source).unwrap_or_default())
        }
        FirstStep::Reword(_) => "reword that, or agents may keep their tasks in two places".to_owned(),
        FirstStep::AddChecks(_) | FirstStep::Unreadable { .. } => return None,
    })
}

fn changes(installed: &Installed) -> Vec<String> {
    let backup = installed.backup.as_deref().unwrap_or_default();
    let mut lines = Vec::new();
    lines.extend(counted("Created", &installed.created));
    lines.extend(counted("Upgraded", &installed.upgraded));
    lines.extend(counted("Removed", &installed.removed));
    lines.extend(named("Added Meridian to", &installed.added_to));
    lines.extend(named(&format!("Switched off, with a backup in {backup}"), &installed.switched_off));
    lines.extend(named(&format!("Moved the earlier port's files to {backup}"), &installed.moved));
    lines.extend(named("Kept your own version of", &installed.kept));
    lines.extend(named("Kept what you edited, though this version no longer loads it", &installed.left_unused));
    lines.extend(named("Left deleted (`meridian-tui init --restore` brings these back)", &installed.left_deleted));
    if installed.settings_changed {
        lines.push(format!("Changed the settings in {FOLDER}/{CONFIG}."));
    }
    if installed.merge_driver {
        lines.push(format!("Git merges {FOLDER}/ with Meridian's merge driver in this clone."));
    }
    lines
}

fn findings(project: &Project, installed: &Installed, advised: &[(String, String)]) -> Vec<String> {
    let mut lines = Vec::new();
    if installed.checks.written {
        let commands: Vec<String> = project.settings().check_commands.values().map(|it| format!("`{it}`")).collect();
        lines.push(format!("- checks: {}; written to {FOLDER}/{CONFIG}, not run", commands.join(", ")));
    }
    let skipped = project.settings().skipped_sections;
    if installed.created.contains(&format!("{FOLDER}/{CONFIG}")) && !skipped.is_empty() {
        lines.push(format!(
            "- no use for the guide's {}; you can switch them on in the Context view",
            skipped.join(", ")
        ));
    }
    lines.extend(advised.iter().map(|(found, next)| format!("- {found}; {next}")));
    if !installed.checks.written && !installed.checks.commands.is_empty() {
        // Not indented, so that they can be pasted as they are.
        let pasted = installed.checks.lines().join("\n");
        lines.push(format!(
            "- checks, which `meridian-tui check` runs once you add these to {FOLDER}/{CONFIG}:\n\n{pasted}"
        ));
    }
    if !lines.is_empty() {
        lines.insert(0, "Found:".to_owned());
    }
    lines
}

fn next(project: &Project, installed: &Installed, options: InitOptions<'_>) -> Vec<String> {
    let hosts: Vec<HostId> = hosts::ALL.iter().map(|host| host.id()).filter(|host| options.is_for(*host)).collect();
    let commands: Vec<String> = hosts.iter().map(|host| format!("`{}`", host.command())).collect();
    let is_unchanged = installed.created.is_empty() && installed.upgraded.is_empty() && installed.added_to.is_empty();
    let state = if is_unchanged { "is up to date" } else { "is ready" };
    let root = project.root().display();
    let mut lines =
        vec![format!("{root} {state}. Start {} there, and `meridian-tui` beside it.", commands.join(" or "))];
    if let Some(host) = hosts.first()
        && project.tasks().backlog().tasks.is_empty()
    {
        lines.push(format!("For a first plan in {}, {}.", host.name(), host.way_to_a_plan()));
    }
    lines
}

pub fn uninstall(project: &Project, hosts: &[HostId], output: Output) -> Result<()> {
    let uninstalled = project.uninstall(hosts)?;
    output.print(|| json!(uninstalled), || describe_removal(&uninstalled))
}

fn describe_removal(Uninstalled { removed, taken_out_of, kept, merge_driver }: &Uninstalled) -> String {
    let mut lines = Vec::new();
    lines.extend(counted("Removed", removed));
    lines.extend(named("Took Meridian out of", taken_out_of));
    if *merge_driver {
        lines.push("Removed the merge driver from this clone's git settings.".to_owned());
    }
    if lines.is_empty() {
        lines.push("There was nothing of Meridian's to remove.".to_owned());
    } else {
        lines.push("An agent's program that is running keeps Meridian until you restart it.".to_owned());
    }
    lines.extend(named("Kept what you wrote or changed; look there if Meridian still loads", kept));
    lines.push(format!("Kept {FOLDER}/, with your tasks, plans and memories. `meridian-tui init` installs again."));
    lines.join("\n")
}

fn named(heading: &str, files: &[String]) -> Option<String> {
    if files.is_empty() { None } else { Some(format!("{heading}:\n  {}", files.join("\n  "))) }
}

/// By their folders in the project's root.
fn counted(verb: &str, files: &[String]) -> Option<String> {
    if files.len() <= MOST_NAMED {
        return named(verb, files);
    }
    let top = |file: &String| file.split_inclusive('/').next().unwrap_or_default().to_owned();
    let mut sorted = files.to_vec();
    sorted.sort();
    let mut parts = Vec::new();
    for group in sorted.chunk_by(|left, right| top(left) == top(right)) {
        parts.push(match group {
            [only] => only.clone(),
            _ => format!("{} files in {}", group.len(), top(&group[0])),
        });
    }
    Some(format!("{verb} {}.", parts.join(", ")))
}
