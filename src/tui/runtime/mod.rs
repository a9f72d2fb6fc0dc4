//! The dashboard's I/O: the terminal, the threads behind it, and the effects that the app asks for.
//!
//! Nothing slow runs on the thread that answers keys.

pub mod adding_host;
mod channel;
pub mod check_runner;
mod code_watch;
mod colourer;
pub mod editor;
mod huge_pages;
pub mod inquiries;
pub mod loader;
mod lookout;
mod message;
mod other_sites;
mod session;
mod signals;
mod terminal;
mod welcome;
mod worker;

use std::io;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::error::{Error, ErrorKind, Result};
use crate::hosts;
use crate::hosts::opencode::Simulation;
use crate::model::activity::audit::Actor;
use crate::project::{InitOptions, Personal, Project};
use crate::tui::app::App;
use crate::tui::preferences::{Colour, Preferences};
use crate::tui::runtime::channel::Channel;
use crate::tui::runtime::session::{Exit, Session};
use crate::tui::runtime::terminal::Screen;
use crate::tui::runtime::welcome::Choice;
use crate::tui::state::read_tracker::ReadTracker;
use crate::tui::view::View;

pub struct Options {
    pub directory: PathBuf,
    pub actor: Actor,
    pub view: View,
    pub theme: Option<String>,
    pub demo: bool,
}

pub fn run(options: Options) -> Result<ExitCode> {
    huge_pages::forgo();
    let personal = Personal::of_this_user();
    let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let colour = if no_color { Colour::Unwanted } else { Colour::Wanted };
    let mut preferences = Preferences::load(&personal, options.theme.as_deref(), colour)?;
    let found = find_project(&options)?;

    let mut channel = Channel::open()?;
    let mut screen = Screen::enter()?;
    channel.start_reading();

    // The demo's folder lasts as long as this does.
    let mut demo_home = None;
    let mut project = if let Some(project) = found {
        project
    } else {
        let choice = if options.demo {
            Choice::Demo
        } else {
            welcome::ask(&mut screen, &channel, &preferences.theme, &options.directory)?
        };
        match choice {
            Choice::Quit(code) => return Ok(code),
            Choice::Init => Project::set_up(&options.directory, options.actor, hosts::ALL, InitOptions::default())?.0,
            Choice::Demo => {
                let (project, home) = Project::sample(options.actor, hosts::ALL)?;
                demo_home = Some(home);
                project
            }
        }
    };
    let mut is_demo = demo_home.is_some();
    let _simulated_agent = if is_demo { Some(Simulation::start(&project)) } else { None };

    let mut view = options.view;
    loop {
        let mut name = project.name();
        if is_demo {
            name += " (demo, simulated agent)";
        } else {
            project = project.used_by(personal.clone());
        }
        let mut app = App::new(name, preferences, view, screen.size()?, project.now());
        app.shared.read_tracker = ReadTracker::since(project.marks().last_look());
        app.browser.restore(project.marks().choices());
        match Session::run(&mut app, project, &personal, &mut screen, &mut channel)? {
            Exit::Quit(code) => return Ok(code),
            Exit::Switch(next) => project = *next,
        }
        view = app.browser.view();
        preferences = app.shared.preferences;
        is_demo = false;
    }
}

/// Nothing for the demo, and where the welcome screen can offer to start a project.
fn find_project(options: &Options) -> Result<Option<Project>> {
    let is_terminal = io::stdout().is_terminal();
    let mut found = None;
    if !options.demo {
        match Project::discover(&options.directory, options.actor.clone(), hosts::ALL) {
            Ok(project) => found = Some(project),
            Err(error) if error.kind == ErrorKind::NoProject && is_terminal => {}
            Err(error) => return Err(error),
        }
    }
    if !is_terminal {
        let error = Error::new("the dashboard needs a terminal");
        return Err(error.hint("`meridian-tui --help` lists the commands for scripts"));
    }
    Ok(found)
}
