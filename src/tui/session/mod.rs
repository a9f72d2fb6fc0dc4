//! The dashboard's I/O: the terminal, the threads behind it, and the effects that the app asks for.

mod channel;
pub mod editor;
pub mod inquiries;
pub mod loader;
mod signals;
mod terminal;
mod welcome;
mod worker;

use std::collections::VecDeque;
use std::io;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Result};
use crate::hosts;
use crate::hosts::opencode::Simulation;
use crate::model::activity::audit::Actor;
use crate::project::InitOptions;
use crate::project::Personal;
use crate::project::{Document, Project, Stale};
use crate::tui::View;
use crate::tui::app::{App, Effect, Event, Tone};
use crate::tui::draw::draw;
use crate::tui::preferences::Preferences;
use crate::tui::session::channel::{Channel, Message, Outbox};
use crate::tui::session::inquiries::Inquiries;
use crate::tui::session::loader::Loader;
use crate::tui::session::terminal::Screen;
use crate::tui::session::worker::{Job, Worker};

/// Keys typed ahead wait this long for a change to land, so that they act on its result.
const HOLD_KEYS: Duration = Duration::from_millis(1500);
/// How often relative times are brought up to date, and how soon after a message.
const IDLE_TICK: Duration = Duration::from_secs(30);
const MESSAGE_TICK: Duration = Duration::from_secs(1);

pub struct Options {
    pub directory: PathBuf,
    pub actor: Actor,
    pub view: View,
    pub theme: Option<String>,
    pub demo: bool,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let personal = Personal::of_this_user();
    let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let mut preferences = Preferences::load(&personal, options.theme.as_deref(), no_color)?;
    let found = if options.demo {
        None
    } else {
        Some(Project::discover(&options.directory, options.actor.clone(), hosts::ALL))
    };
    let is_terminal = io::stdout().is_terminal();
    let found = match found {
        Some(Err(error)) if error.kind != ErrorKind::NoProject || !is_terminal => return Err(error),
        _ if !is_terminal => {
            return Err(Error::new("the dashboard needs a terminal")
                .hint("`meridian-tui --help` lists the commands for scripts"));
        }
        found => found.and_then(Result::ok),
    };

    let mut channel = Channel::open()?;
    let mut screen = Screen::enter()?;
    channel.start_reading();
    let mut demo_home = None;
    let project = match found {
        Some(project) => project,
        None => match if options.demo {
            welcome::Answer::Demo
        } else {
            welcome::ask(&mut screen, &channel, &preferences.theme, &options.directory)?
        } {
            welcome::Answer::Quit(code) => return Ok(code),
            welcome::Answer::Init => {
                Project::set_up(&options.directory, options.actor, hosts::ALL, InitOptions::default())?.0
            }
            welcome::Answer::Demo => Project::sample(options.actor, hosts::ALL).map(|(project, home)| {
                demo_home = Some(home);
                project
            })?,
        },
    };
    let _agent = demo_home.as_ref().map(|_| Simulation::start(project.clone()));
    let (mut project, mut view, mut is_demo) = (project, options.view, demo_home.is_some());
    loop {
        let name = if is_demo { format!("{} (demo, simulated agent)", project.name()) } else { project.name() };
        let mut app = App::new(name, preferences, view, screen.size()?, project.now());
        app.read_tracker.last = project.marks().last_look();
        let outbox = channel.outbox();
        let mut session = Session {
            inquiries: Inquiries::start(&project, &personal, &outbox),
            project: if is_demo { project } else { project.used_by(personal.clone()) },
            personal: &personal,
            screen: &mut screen,
            channel: &channel,
            app,
            worker: None,
            keys: VecDeque::new(),
            saving_since: None,
            exit: None,
        };
        let exit = session.run(outbox);
        session.keep_unsaved_text();
        match exit? {
            Exit::Quit(code) => return Ok(code),
            Exit::Switch(next) => {
                (project, view, preferences, is_demo) = (*next, session.app.view, session.app.preferences, false)
            }
        }
    }
}

enum Exit {
    Quit(ExitCode),
    Switch(Box<Project>),
}

/// The time spent in one project.
struct Session<'a> {
    app: App,
    project: Project,
    personal: &'a Personal,
    screen: &'a mut Screen,
    channel: &'a Channel,
    /// Starts after the first frame.
    worker: Option<Worker>,
    inquiries: Inquiries,
    keys: VecDeque<crossterm::event::Event>,
    saving_since: Option<Instant>,
    exit: Option<Exit>,
}

impl Session<'_> {
    fn run(&mut self, outbox: Outbox) -> Result<Exit> {
        let mut loader = Loader::new(self.project.clone());
        loader.wants_contexts = self.app.view == View::Context;
        let first = loader.load_first(Stale { audit: self.app.view == View::Audit, ..Stale::ALL });
        self.update(Event::Loaded(first))?;
        editor::left_earlier(&self.project).into_iter().try_for_each(|notice| self.update(notice))?;
        self.draw()?;
        self.worker = Some(Worker::start(loader, outbox));
        self.project.note_visit();
        self.channel.read_on();
        loop {
            let tick = if self.app.is_saving() {
                HOLD_KEYS
            } else if self.app.message.is_some() {
                MESSAGE_TICK
            } else {
                IDLE_TICK
            };
            for message in self.channel.wait(tick) {
                match message {
                    Message::Input(events) => self.keys.extend(events),
                    Message::App(_, event) => self.update(event)?,
                    Message::Suspend => self.perform(Effect::Suspend)?,
                    Message::Stop(code) => self.exit = Some(Exit::Quit(code)),
                }
            }
            self.take_keys()?;
            match self.exit.take() {
                Some(exit) if self.is_awaiting_change() => self.exit = Some(exit),
                Some(exit) => return Ok(exit),
                None => self.draw()?,
            }
        }
    }

    /// A signal or a terminal that has vanished leaves nobody to ask, or to tell of a failure.
    fn keep_unsaved_text(&self) {
        self.app.unsaved_text().for_each(|text| drop(self.project.open_draft(Document::Scratch(text))));
    }

    /// A change gets a moment to land before the next key, and before the process ends.
    fn is_awaiting_change(&self) -> bool {
        self.app.is_saving() && self.saving_since.is_some_and(|since| since.elapsed() < HOLD_KEYS)
    }

    fn take_keys(&mut self) -> Result<()> {
        while self.exit.is_none() && !self.is_awaiting_change() {
            if self.app.is_saving() && self.app.message.is_none() {
                self.update(Event::Notice(Tone::Info, "Saving: waiting for the project's lock…".to_owned()))?;
            }
            let Some(event) = self.keys.pop_front() else {
                self.channel.read_on();
                break;
            };
            self.update(Event::Terminal(event))?;
        }
        Ok(())
    }

    fn update(&mut self, event: Event) -> Result<()> {
        self.app.now = self.project.now();
        self.app.update(event).into_iter().try_for_each(|effect| self.perform(effect))
    }

    fn draw(&mut self) -> Result<()> {
        let size = self.screen.size()?;
        if size != self.app.size {
            self.update(Event::Terminal(crossterm::event::Event::Resize(size.width, size.height)))?;
        }
        self.app.now = self.project.now();
        self.worker.iter().for_each(|worker| worker.is_searching.store(self.app.shows_search(), Ordering::Relaxed));
        self.app.settle();
        self.screen.draw(|buffer| draw(&self.app, buffer))
    }

    fn perform(&mut self, effect: Effect) -> Result<()> {
        let send = |job| self.worker.iter().zip([job]).for_each(|(worker, job)| worker.send(job));
        match effect {
            Effect::Perform(request, masking) => {
                send(Job::Perform(request, masking));
                self.saving_since = Some(Instant::now());
            }
            Effect::Reload => {
                send(Job::Reload(Stale::ALL));
                self.screen.clear()?;
            }
            Effect::ReadTask(task) => self.update(Event::TaskFiles(Box::new(self.project.task_files(&task))))?,
            Effect::Interpret(words) => self.inquiries.interpret(words),
            Effect::Ask(question) => self.inquiries.ask(question),
            Effect::Page(hash) => {
                self.keys.clear();
                let shown = self.channel.while_away(|| self.screen.away(|| editor::page(&self.project, &hash)))?;
                shown.or_else(|error| self.update(Event::Notice(Tone::Error, error.to_string())))?;
            }
            Effect::Switch(root) => match Project::discover(&root, self.project.actor().clone(), hosts::ALL) {
                Ok(project) => self.exit = Some(Exit::Switch(Box::new(project))),
                Err(error) => self.update(Event::Notice(Tone::Error, error.cause))?,
            },
            Effect::Edit(job) => {
                // Keys that were read already were meant for the editor, and must not run as commands after it.
                self.keys.clear();
                let edited = self
                    .channel
                    .while_away(|| self.screen.away(|| editor::edit(&self.project, job, editor::launch)))?;
                self.update(edited)?;
            }
            Effect::LeaveDraft(draft) => self.update(editor::left_behind(&self.project, &draft, "Not saved"))?,
            Effect::FollowContexts(is_wanted) => send(Job::FollowContexts(is_wanted)),
            Effect::MarkRead(seen) => send(Job::MarkRead(seen)),
            Effect::KeepLook(time) => drop(self.project.marks().keep_last_look(time)),
            Effect::Alert(text) => self.screen.alert(self.app.preferences.alert, &text)?,
            Effect::Copy(text) => self.screen.copy(&text)?,
            Effect::SaveTheme(name) => self.update(match self.personal.save_theme(&name) {
                Ok(()) => Event::Notice(Tone::Success, format!("Your theme is now {name}")),
                Err(error) => Event::Notice(Tone::Warning, error.to_string()),
            })?,
            Effect::Suspend => {
                self.keys.clear();
                self.screen.away(signals::suspend)?;
            }
            Effect::Quit => self.exit = Some(Exit::Quit(ExitCode::SUCCESS)),
        }
        Ok(())
    }
}
