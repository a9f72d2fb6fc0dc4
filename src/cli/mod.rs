//! The command line: parses arguments, calls the project, prints the answer.

mod args;
mod check;
mod disputes;
mod doctor;
mod embed;
mod graph;
mod history;
mod import;
mod import_tasks;
mod input;
mod install;
mod invocation;
mod manual;
mod memory;
mod output;
mod plan;
mod queue;
mod review;
mod serving;
mod setup;
mod stats;
mod supervise;
mod task;
mod upkeep;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::cli::args::{Cli, Command, DashboardArgs};
use crate::cli::invocation::Invocation;
use crate::cli::output::Output;
use crate::error::Result;
use crate::model::activity::audit::Via;
use crate::project::{Direction, InitOptions, Masking, Request, Three};
use crate::tui;

const WRONG_USAGE: u8 = 2;

/// Runs `meridian-tui` with the arguments of this process.
pub fn run() -> ExitCode {
    // Only the report for a panic is at stake, so a second installation is no error.
    color_eyre::config::HookBuilder::new().display_env_section(false).install().ok();
    let cli = match Cli::try_parse_from(std::env::args_os().flat_map(shield_negation)) {
        Ok(cli) => cli,
        // The complaint quotes the argument, which may hold anything.
        Err(complaint) if complaint.use_stderr() => {
            output::note(complaint.to_string().trim_end());
            // To a host, that status would refuse the call or the prompt.
            return if is_hook() { ExitCode::FAILURE } else { ExitCode::from(WRONG_USAGE) };
        }
        Err(help) => help.exit(),
    };
    let output = Output { json: cli.json };
    dispatch(cli, output).unwrap_or_else(|error| output.failure(&error))
}

fn is_hook() -> bool {
    let matches = Cli::command().ignore_errors(true).try_get_matches();
    matches.is_ok_and(|matches| matches.subcommand_name() == Some("hook"))
}

/// `-status:done` is a negated filter, which clap would take for a run of short flags unless a space comes first.
///
/// `-Cache` is one too, unless `ache` is a folder.
fn shield_negation(argument: OsString) -> Vec<OsString> {
    let rest = argument.to_str().and_then(|text| text.strip_prefix('-'));
    let Some(rest) = rest.filter(|rest| rest.len() > 1 && !rest.starts_with('-')) else { return vec![argument] };
    match rest.strip_prefix('C').map(|folder| folder.trim_start_matches('=')) {
        Some(folder) if Path::new(folder).is_dir() || folder.contains(['/', '\\']) => vec!["-C".into(), folder.into()],
        _ => vec![format!(" -{rest}").into()],
    }
}

fn dispatch(cli: Cli, output: Output) -> Result<ExitCode> {
    let masking = if cli.keep_secrets { Masking::Keep } else { Masking::Mask };
    let invocation = Invocation { directory: cli.directory, masking };
    let directory = &invocation.directory;
    let project = || invocation.project();
    let Some(command) = cli.command else { return tui::run(dashboard_options(&invocation, cli.dashboard)) };
    match command {
        Command::Demo(flags) => {
            let flags =
                DashboardArgs { view: flags.view.or(cli.dashboard.view), theme: flags.theme.or(cli.dashboard.theme) };
            return tui::run(tui::Options { demo: true, ..dashboard_options(&invocation, flags) });
        }
        Command::Doctor { fix } => return doctor::run(project()?, fix, output),
        Command::Check { id, allow } => return check::run(project()?, id.as_ref(), allow, output),
        Command::MergeDriver { base, ours, theirs, path } => {
            return setup::merge_driver(&path, Three { base: &base, ours: &ours, theirs: &theirs });
        }
        Command::Init { project_type, tdd, hosts, restore } => {
            let options = InitOptions { project_type: project_type.as_deref(), tdd, hosts: &hosts, restores: restore };
            install::init(directory, invocation.actor(Via::CommandLine), options, output)?;
        }
        Command::Uninstall { hosts } => install::uninstall(project()?, &hosts, output)?,
        Command::Context { task, session } => setup::context(project()?, task.as_deref(), session.as_deref(), output)?,
        Command::Bridge => serving::bridge(&invocation)?,
        Command::Mcp => serving::mcp(&invocation)?,
        Command::Hook(arguments) => return serving::hook(&invocation, &arguments),
        Command::Keep(arguments) => serving::keep(&invocation, &arguments)?,
        Command::Task(command) => task::run(project()?, directory, command, output)?,
        Command::Plan(command) => plan::run(project()?, command, output)?,
        Command::Memory(command) => memory::run(project()?, directory, command, output)?,
        Command::Embed(arguments) => embed::run(project()?, &arguments, output)?,
        Command::Graph(arguments) => graph::run(project()?, &arguments, output)?,
        Command::Audit { query, limit } => history::audit(project()?, &query.text(), limit, output)?,
        Command::Inbox { everything, all: false } => supervise::inbox(project()?, everything, output)?,
        Command::Inbox { everything, all: true } => {
            supervise::all_inboxes(&invocation.all_projects(), everything, output)?
        }
        Command::Stats { since } => stats::run(project()?, &since, output)?,
        Command::Import { path, dry_run, personal } => {
            import::run(project()?, directory, path, import::Options { dry_run, personal }, output)?
        }
        Command::Upkeep { when_due: true } => project()?.keep_up_when_due()?,
        Command::Upkeep { when_due: false } => upkeep::run(project()?, output)?,
        Command::Sessions => supervise::sessions(project()?, output)?,
        Command::Undo { op: Some(operation), .. } => {
            history::reverse(project()?, &Request::TakeBack(operation), output)?
        }
        Command::Undo { op: None, step } => {
            history::reverse(project()?, &Request::Reverse { direction: Direction::Undo, skip: step.skip }, output)?;
        }
        Command::Redo(step) => {
            history::reverse(project()?, &Request::Reverse { direction: Direction::Redo, skip: step.skip }, output)?;
        }
        Command::Completions { shell } => manual::completions(shell, output)?,
        Command::Man { folder } => manual::man(folder.as_deref(), output)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn dashboard_options(invocation: &Invocation, flags: DashboardArgs) -> tui::Options {
    tui::Options {
        directory: invocation.directory.clone(),
        actor: invocation.actor(Via::Dashboard),
        view: flags.view.unwrap_or_default(),
        theme: flags.theme,
        demo: false,
    }
}
