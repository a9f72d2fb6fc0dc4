//! The time spent in one project: the loop that hands events to the app, performs its effects, and draws.
//!
//! Everything that is waiting is taken in before a frame is drawn.

use std::collections::VecDeque;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use crossterm::event::Event as TerminalEvent;

use crate::error::Result;
use crate::hosts;
use crate::model::activity::worktree::Site;
use crate::project::worktrees::worktree_is_gone;
use crate::project::{Document, Personal, Project, Stale};
use crate::tui::app::App;
use crate::tui::app::draw::draw;
use crate::tui::runtime::adding_host::add_host;
use crate::tui::runtime::channel::{Channel, Outbox};
use crate::tui::runtime::check_runner::CheckRunner;
use crate::tui::runtime::inquiries::Inquiries;
use crate::tui::runtime::loader::Loader;
use crate::tui::runtime::message::Message;
use crate::tui::runtime::terminal::Screen;
use crate::tui::runtime::worker::{Job, Worker};
use crate::tui::runtime::{editor, signals};
use crate::tui::state::checks::CheckOrder;
use crate::tui::state::event::{Effect, Event, Order};
use crate::tui::state::message::Tone;
use crate::tui::view::View;

/// Keys typed ahead wait this long for a change to land, so that they act on its result.
const HOLD_KEYS: Duration = Duration::from_millis(1500);

/// How often relative times are brought up to date, and how soon after a message.
const IDLE_TICK: Duration = Duration::from_secs(30);
const MESSAGE_TICK: Duration = Duration::from_secs(1);

pub enum Exit {
    Quit(ExitCode),
    Switch(Box<Project>),
}

pub struct Session<'a> {
    app: &'a mut App,
    project: Project,
    personal: &'a Personal,
    screen: &'a mut Screen,
    channel: &'a Channel,
    /// Starts after the first frame.
    worker: Option<Worker>,
    inquiries: Inquiries,
    check_runner: CheckRunner,
    outbox: Outbox,
    /// Read, and not handed to the app yet.
    keys: VecDeque<TerminalEvent>,
    saving_since: Option<Instant>,
    exit: Option<Exit>,
}

impl<'a> Session<'a> {
    pub fn run(
        app: &'a mut App,
        project: Project,
        personal: &'a Personal,
        screen: &'a mut Screen,
        channel: &'a mut Channel,
    ) -> Result<Exit> {
        let outbox = channel.outbox();
        let inquiries = Inquiries::start(&project, personal, &outbox);
        let mut session = Self {
            app,
            project,
            personal,
            screen,
            channel,
            worker: None,
            inquiries,
            check_runner: CheckRunner::default(),
            outbox: outbox.clone(),
            keys: VecDeque::new(),
            saving_since: None,
            exit: None,
        };
        let exit = session.serve(outbox);
        session.keep_unsaved_text();
        exit
    }

    fn serve(&mut self, outbox: Outbox) -> Result<Exit> {
        self.start(outbox)?;
        loop {
            for message in self.channel.wait(self.tick()) {
                match message {
                    Message::Input(events) => self.keys.extend(events),
                    Message::App(_, event) => self.update(event)?,
                    Message::Suspend => self.suspend(signals::suspend)?,
                    Message::Stop(code) => self.exit = Some(Exit::Quit(code)),
                }
            }
            self.take_keys()?;
            if self.exit.is_none() {
                self.draw()?;
            } else if !self.is_awaiting_change()
                && let Some(exit) = self.exit.take()
            {
                return Ok(exit);
            }
        }
    }

    /// The first frame waits only for what its view shows.
    fn start(&mut self, outbox: Outbox) -> Result<()> {
        let view = self.app.browser.view();
        let mut loader = Loader::new(self.project.clone());
        loader.wants_contexts = view == View::Context;
        self.update(Event::Loaded(loader.load_first(Stale { audit: view == View::Audit, ..Stale::ALL })))?;
        if let Some(notice) = editor::left_earlier(&self.project) {
            self.update(notice)?;
        }
        self.draw()?;
        self.worker = Some(Worker::start(loader, outbox));
        self.project.note_visit();
        self.channel.read_on();
        Ok(())
    }

    /// How long to wait for something to happen before drawing anyway.
    fn tick(&self) -> Duration {
        if self.app.is_saving() {
            HOLD_KEYS
        } else if self.app.has_message() {
            MESSAGE_TICK
        } else {
            IDLE_TICK
        }
    }

    /// A signal or a terminal that has vanished leaves nobody to ask, or to tell of a failure.
    fn keep_unsaved_text(&self) {
        for text in self.app.unsaved_text() {
            self.project.open_draft(Document::Scratch(text)).ok();
        }
    }

    /// A change gets a moment to land before the next key, and before the process ends.
    fn is_awaiting_change(&self) -> bool {
        self.app.is_saving() && self.saving_since.is_some_and(|since| since.elapsed() < HOLD_KEYS)
    }

    fn take_keys(&mut self) -> Result<()> {
        while self.exit.is_none() && !self.is_awaiting_change() {
            if self.app.is_saving() && !self.app.has_message() {
                self.update(Event::Notice(Tone::Info, "Still saving…".to_owned()))?;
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
        self.app.shared.now = self.project.now();
        for order in self.app.update(event) {
            self.perform(order)?;
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        let size = self.screen.size()?;
        if size != self.app.shared.size {
            self.update(Event::Terminal(TerminalEvent::Resize(size.width, size.height)))?;
        }
        self.app.shared.now = self.project.now();
        if let Some(worker) = &self.worker {
            worker.set_searching(self.app.shows_search());
        }
        self.app.settle();
        self.screen.draw(|buffer| draw(self.app, buffer))?;
        if let Some(job) = self.app.colours_wanted() {
            self.inquiries.colour(job);
        }
        Ok(())
    }

    fn send(&self, job: Job) {
        if let Some(worker) = &self.worker {
            worker.send(job);
        }
    }

    fn suspend(&mut self, stop: fn()) -> Result<()> {
        self.keys.clear();
        self.screen.away(stop)
    }

    /// Lends the terminal to another program.
    fn hand_over<T>(&mut self, work: impl FnOnce() -> T) -> Result<T> {
        // Keys that were read already were meant for that program, and must not run as commands after it.
        self.keys.clear();
        self.channel.while_away(|| self.screen.away(work))
    }

    /// Nothing, once the person has been told, for a worktree that is gone.
    fn project_at(&mut self, site: &Site) -> Result<Option<Project>> {
        let Site::Other(worktree) = site else { return Ok(Some(self.project.clone())) };
        let project = self.app.shared.data.overview.other_project(site).cloned();
        if project.is_none() {
            self.update(Event::failure(&worktree_is_gone(worktree)))?;
        }
        Ok(project)
    }

    fn perform(&mut self, Order { site, effect }: Order) -> Result<()> {
        match effect {
            Effect::Perform(request, masking) => {
                self.send(Job::Perform(site, request, masking));
                self.saving_since = Some(Instant::now());
            }
            Effect::Reload => {
                self.send(Job::Reload(Stale::ALL));
                self.screen.clear()?;
            }
            Effect::ReadAbove(task) => {
                let Some(project) = self.project_at(&site)? else { return Ok(()) };
                self.update(Event::FilesAbove(Box::new(project.task_files(&task))))?;
            }
            Effect::ReadTask(task) => {
                let Some(project) = self.project_at(&site)? else { return Ok(()) };
                self.update(Event::TaskFiles(Box::new(project.task_files_as_built(&task))))?;
            }
            Effect::Interpret(words) => self.inquiries.interpret(words),
            Effect::Ask(question) => {
                let Some(project) = self.project_at(&site)? else { return Ok(()) };
                self.inquiries.ask(project, question);
            }
            Effect::Checks(CheckOrder::Cancel) => self.check_runner.obey(&self.project, CheckOrder::Cancel, drop),
            Effect::Checks(order) => {
                let Some(project) = self.project_at(&site)? else { return Ok(()) };
                let outbox = self.outbox.clone();
                self.check_runner.obey(&project, order, move |news| outbox.tell(Event::Checks(news)));
            }
            Effect::Page(hash) => {
                let Some(project) = self.project_at(&site)? else { return Ok(()) };
                if let Err(error) = self.hand_over(|| editor::page(&project, &hash))? {
                    self.update(Event::failure(&error))?;
                }
            }
            Effect::AddHost(host) => self.update(add_host(&self.project, host))?,
            Effect::Switch(root) => match Project::discover(&root, self.project.actor().clone(), hosts::ALL) {
                Ok(project) => self.exit = Some(Exit::Switch(Box::new(project))),
                Err(error) => self.update(Event::Notice(Tone::Error, error.cause))?,
            },
            Effect::Edit(job) => {
                let Some(project) = self.project_at(&site)? else { return Ok(()) };
                let edited = self.hand_over(|| editor::edit(&project, job, editor::launch))?;
                self.update(edited)?;
            }
            Effect::LeaveDraft(draft) => self.update(editor::left_behind(&self.project, &draft, "Not saved"))?,
            Effect::FollowContexts(is_wanted) => self.send(Job::FollowContexts(is_wanted)),
            Effect::MarkFileRead(mark) => self.send(Job::MarkFileRead(site, mark)),
            Effect::MarkRead(seen) => self.send(Job::MarkRead(seen)),
            Effect::KeepLook(time) => {
                // In a read-only folder the next digest simply reaches further back.
                self.project.marks().keep_last_look(time).ok();
            }
            Effect::KeepChoices(choices) => {
                // In a read-only folder they simply last until the dashboard closes.
                self.project.marks().keep_choices(&choices).ok();
            }
            Effect::Alert(text) => self.screen.alert(self.app.shared.preferences.alert, &text)?,
            Effect::Copy(text) => self.screen.copy(&text)?,
            Effect::SaveTheme(name) => match self.personal.save_theme(&name) {
                Ok(()) => self.update(Event::Notice(Tone::Success, format!("Your theme is now {name}")))?,
                Err(error) => self.update(Event::Notice(Tone::Warning, error.to_string()))?,
            },
            Effect::Suspend => self.suspend(signals::suspend_job)?,
            Effect::Quit => self.exit = Some(Exit::Quit(ExitCode::SUCCESS)),
        }
        Ok(())
    }
}
