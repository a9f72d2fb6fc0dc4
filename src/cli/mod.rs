//! The command line: parses arguments, calls the project, prints the answer.

mod args;
mod doctor;
mod embed;
mod graph;
mod history;
mod import;
mod manual;
mod memory;
mod output;
mod plan;
mod setup;
mod stats;
mod supervise;
mod task;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::cli::args::{Cli, Command, DashboardArgs};
use crate::cli::output::Output;
use crate::error::{Error, Result};
use crate::hosts::opencode;
use crate::model::activity::audit::{Actor, Via};
use crate::model::text;
use crate::project::{Direction, Masking, Project, Request};
use crate::store::personal::Personal;
use crate::{agent, tui};

/// Set in an agent's shell, to the agent's name.
const AGENT_VARIABLE: &str = "MERIDIAN_AGENT";
const SESSION_VARIABLES: [&str; 2] = ["MERIDIAN_SESSION", opencode::SESSION_VARIABLE];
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
            return ExitCode::from(WRONG_USAGE);
        }
        Err(help) => help.exit(),
    };
    let output = Output { json: cli.json };
    dispatch(cli, output).unwrap_or_else(|error| output.failure(&error))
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

/// OpenCode 2 marks an agent's shell by itself, so there this holds even while the plugin is down.
fn actor(directory: &Path, via: Via) -> Actor {
    let session = session();
    let of_session =
        |session: &String| agent::agent_of(&Project::open(directory, Actor { agent: None, via }).ok()?, session);
    let agent = session.as_ref().and_then(of_session).or_else(|| variable(AGENT_VARIABLE));
    Actor { agent: agent.or(session.map(|_| "agent".to_owned())), via }
}

fn session() -> Option<String> {
    SESSION_VARIABLES.into_iter().find_map(variable)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| text::one_line(&value)).filter(|value| !value.is_empty())
}

fn dispatch(cli: Cli, output: Output) -> Result<ExitCode> {
    let masking = if cli.keep_secrets { Masking::Keep } else { Masking::Mask };
    // The process is about to end, and freeing a large project's caches would be a tenth of a command's time.
    let open = || -> Result<&Project> {
        let project = Project::open(&cli.directory, actor(&cli.directory, Via::CommandLine))?.in_session(session());
        Ok(Box::leak(Box::new(project.used_by(Personal::of_this_user()).with_masking(masking))))
    };
    let dashboard = |own: DashboardArgs, demo: bool| {
        let (view, theme) = (own.view.or(cli.dashboard.view), own.theme.or(cli.dashboard.theme.clone()));
        tui::run(tui::Options {
            directory: cli.directory.clone(),
            actor: actor(&cli.directory, Via::Dashboard),
            view: view.unwrap_or_default(),
            theme,
            demo,
        })
    };
    match cli.command {
        None => return dashboard(DashboardArgs { view: None, theme: None }, false),
        Some(Command::Demo(own)) => return dashboard(own, true),
        Some(Command::Doctor { fix }) => return doctor::run(open()?, fix, output),
        Some(Command::MergeDriver { base, ours, theirs, path }) => {
            return setup::merge_driver(&path, [base, ours, theirs]);
        }
        Some(Command::Init { project_type, tdd }) => {
            setup::init(&cli.directory, actor(&cli.directory, Via::CommandLine), project_type.as_deref(), tdd, output)?
        }
        Some(Command::Context { task, session }) => {
            setup::context(open()?, task.as_deref(), session.as_deref(), output)?
        }
        Some(Command::Bridge) => {
            let project = open().inspect(|project| project.note_visit())?.clone();
            opencode::serve(project, std::env::current_exe().ok(), io::stdin().lock(), io::stdout())?
        }
        Some(Command::Task(command)) => task::run(open()?, command, output)?,
        Some(Command::Plan(command)) => plan::run(open()?, command, output)?,
        Some(Command::Memory(command)) => memory::run(open()?, &cli.directory, command, output)?,
        Some(Command::Embed(arguments)) => embed::run(open()?, &arguments, output)?,
        Some(Command::Graph(arguments)) => graph::run(open()?, &arguments, output)?,
        Some(Command::Audit { query, limit }) => history::audit(open()?, &query.text(), limit, output)?,
        Some(Command::Inbox { everything, all: false }) => supervise::inbox(open()?, everything, output)?,
        Some(Command::Inbox { everything, .. }) => {
            let projects =
                Project::neighbours(open().ok(), &Personal::of_this_user(), &actor(&cli.directory, Via::CommandLine));
            supervise::all_inboxes(&projects, everything, output)?
        }
        Some(Command::Stats { since }) => stats::run(open()?, &since, output)?,
        Some(Command::Import { path, dry_run }) => import::run(open()?, &cli.directory, path, dry_run, output)?,
        Some(Command::Upkeep { when_due: true }) => open()?.keep_up_when_due()?,
        Some(Command::Upkeep { .. }) => {
            let proposals = open()?.keep_up()?;
            let text = || format!("{}; the inbox shows a few at a time.", text::count(proposals, "proposal"));
            output.print(|| serde_json::json!({"proposals": proposals}), text)?
        }
        Some(Command::Sessions) => supervise::sessions(open()?, output)?,
        Some(Command::Undo { op: Some(op), .. }) => history::reverse(open()?, &Request::TakeBack(op), output)?,
        Some(Command::Undo { step, .. }) => {
            history::reverse(open()?, &Request::Reverse { direction: Direction::Undo, skip: step.skip }, output)?
        }
        Some(Command::Redo(step)) => {
            history::reverse(open()?, &Request::Reverse { direction: Direction::Redo, skip: step.skip }, output)?
        }
        Some(Command::Completions { shell }) => manual::completions(shell, output)?,
        Some(Command::Man { folder }) => manual::man(folder.as_deref(), output)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The argument, or standard input where it is `-`.
fn long_text(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    // Four bytes a character, and one more, so that text past the limit is still seen to be.
    let input = io::Read::take(io::stdin(), 4 * text::MAX_TEXT_CHARS as u64 + 4);
    io::read_to_string(input)
        .map_err(|error| Error::new(format!("cannot read standard input: {error}")).hint("pipe in UTF-8 text"))
}
