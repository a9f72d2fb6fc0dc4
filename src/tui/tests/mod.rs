//! The dashboard without a terminal: real files, keys in, a screen out.

mod asking;
mod backlog;
mod checks;
mod code_review;
mod disputes;
mod first_steps;
mod graph;
mod groups;
mod inbox;
mod meaning;
mod memory;
mod moving_work;
mod past_hold;
mod plans;
mod preferences;
mod queue;
mod reference;
mod reload;
mod review;
mod robustness;
mod screens;
mod secrets;
mod staleness;
mod subtasks;
mod supervision;
mod teams;
mod worktree_copies;
mod worktree_states;
mod worktrees;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

use crossterm::event::{Event as TerminalEvent, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use unicode_width::UnicodeWidthStr;

use crate::error::Result;
use crate::hosts::opencode::tests::OpenCode;
use crate::model::memory::Memory;
use crate::model::task::Task;
use crate::project::{Personal, Stale};
use crate::testing::Sandbox;
use crate::tui::View;
use crate::tui::app::App;
use crate::tui::app::draw::draw;
use crate::tui::keymap::Key;
use crate::tui::preferences::{Colour, Preferences};
use crate::tui::runtime::check_runner::CheckRunner;
use crate::tui::runtime::loader::Loader;
use crate::tui::runtime::{editor, inquiries};
use crate::tui::state::checks::CheckNews;
use crate::tui::state::event::{Effect, Event, Order};
use crate::tui::theme::Theme;

type Editor = Box<dyn Fn(&Path) -> Result<()>>;

struct Dashboard {
    files: Sandbox,
    app: App,
    loader: Loader,
    editor: Editor,
    clipboard: String,
    alerts: Vec<String>,
    /// What was sent to the model, which a test answers when it chooses.
    interpreting: Vec<String>,
    personal: Personal,
    handed_over: Vec<HandOver>,
    check_runner: CheckRunner,
    check_news: (Sender<CheckNews>, Receiver<CheckNews>),
}

/// What the runtime was asked to leave the screen for.
#[derive(Debug, PartialEq)]
enum HandOver {
    Page(String),
    Switch(PathBuf),
    AddHost(crate::model::host::HostId),
    Quit,
}

impl Dashboard {
    fn demo(width: u16, height: u16) -> Self {
        Self::open(Sandbox::fixture("demo"), width, height)
    }

    /// With the demo's project, in which an agent is held by the plan of TASK-017.
    fn beside_an_agent(width: u16, height: u16) -> (Self, OpenCode) {
        let mut dashboard = Self::demo(width, height);
        let mut agent = OpenCode::beside(&dashboard.files);
        agent.prompt("Work on this Meridian task: 17");
        dashboard.reload();
        (dashboard, agent)
    }

    fn open(files: Sandbox, width: u16, height: u16) -> Self {
        let project = files.project();
        let preferences = Preferences::load(&Personal::default(), None, Colour::Wanted).unwrap();
        let mut app = App::new("shop-api".into(), preferences, View::Backlog, Size::new(width, height), project.now());
        app.browser.restore(project.marks().choices());
        let mut dashboard = Self {
            files,
            app,
            loader: Loader::new(project),
            editor: Box::new(|_| Ok(())),
            clipboard: String::new(),
            alerts: Vec::new(),
            interpreting: Vec::new(),
            personal: Personal::default(),
            handed_over: Vec::new(),
            check_runner: CheckRunner::default(),
            check_news: channel(),
        };
        dashboard.reload();
        dashboard
    }

    fn reload(&mut self) -> &mut Self {
        let loaded = self.loader.load(Stale::ALL);
        self.send(Event::Loaded(loaded));
        let snapshot = self.loader.snapshot();
        let faults = snapshot.project().examine(snapshot.last_tasks(), snapshot.last_memories());
        self.send(Event::Examined(faults));
        self.app.settle();
        self
    }

    fn send(&mut self, event: Event) {
        for order in self.app.update(event) {
            self.perform(order);
        }
    }

    /// As the runtime would, but at once and on this thread.
    fn perform(&mut self, Order { site, effect }: Order) {
        let project = &self.app.shared.data.overview.other_project(&site).unwrap_or(self.loader.project()).clone();
        match effect {
            Effect::Perform(request, masking) => {
                let performed = self.loader.perform(&site, request, masking);
                self.send(performed);
            }
            Effect::AddHost(host) => self.handed_over.push(HandOver::AddHost(host)),
            Effect::FollowContexts(is_wanted) => {
                self.loader.wants_contexts = is_wanted;
                let loaded = self.loader.load(Stale { overview: true, ..Stale::default() });
                self.send(Event::Loaded(loaded));
            }
            Effect::ReadTask(task) => self.send(Event::TaskFiles(Box::new(project.task_files_as_built(&task)))),
            Effect::ReadAbove(task) => self.send(Event::FilesAbove(Box::new(project.task_files(&task)))),
            Effect::KeepChoices(choices) => project.marks().keep_choices(&choices).unwrap(),
            Effect::Edit(job) => self.send(editor::edit(project, job, |path, _| (self.editor)(path))),
            Effect::LeaveDraft(draft) => self.send(editor::left_behind(project, &draft, "Not saved")),
            Effect::Ask(question) => {
                let mut answers = Vec::new();
                inquiries::answer(project, &self.personal, question, |answer| answers.push(answer));
                for answer in answers {
                    self.send(Event::Answered(answer));
                }
            }
            Effect::Checks(order) => {
                let sender = self.check_news.0.clone();
                self.check_runner.obey(project, order, move |news| drop(sender.send(news)));
            }
            Effect::Copy(text) => self.clipboard = text,
            Effect::MarkFileRead(mark) => project.mark_file_read(&mark.task, &mark.file, mark.is_read).unwrap(),
            Effect::MarkRead(seen) => project.mark_read(&seen).unwrap(),
            Effect::Alert(text) => self.alerts.push(text),
            Effect::Interpret(words) => self.interpreting.push(words),
            Effect::Page(hash) => self.handed_over.push(HandOver::Page(hash)),
            Effect::Switch(root) => self.handed_over.push(HandOver::Switch(root)),
            Effect::Quit => self.handed_over.push(HandOver::Quit),
            Effect::KeepLook(_) | Effect::Reload | Effect::SaveTheme(_) | Effect::Suspend => {}
        }
    }

    fn terminal(&mut self, event: TerminalEvent) -> &mut Self {
        self.send(Event::Terminal(event));
        self.app.settle();
        self
    }

    fn key(&mut self, key: Key) -> &mut Self {
        self.terminal(TerminalEvent::Key(KeyEvent::new(key.code, key.modifiers)))
    }

    /// Keys by name, separated by spaces.
    fn press(&mut self, keys: &str) -> &mut Self {
        for name in keys.split_whitespace() {
            self.key(Key::parse(name).unwrap());
        }
        self
    }

    fn write(&mut self, text: &str) -> &mut Self {
        for letter in text.chars() {
            self.key(Key::letter(letter));
        }
        self
    }

    fn jump(&mut self, id: &str) -> &mut Self {
        self.press(":").write(id).press("enter")
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.terminal(TerminalEvent::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    #[track_caller]
    fn locate(&mut self, text: &str) -> (u16, u16) {
        let screen = self.screen();
        for (line, row) in screen.lines().zip(0..) {
            if let Some(start) = line.find(text) {
                return (line[..start].width() as u16, row);
            }
        }
        panic!("no {text:?} on\n{screen}")
    }

    #[track_caller]
    fn click(&mut self, text: &str) -> &mut Self {
        let (column, row) = self.locate(text);
        self.mouse(MouseEventKind::Down(MouseButton::Left), column, row)
    }

    fn buffer(&mut self) -> Buffer {
        self.app.settle();
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.app.shared.size.width, self.app.shared.size.height));
        draw(&self.app, &mut buffer);
        buffer
    }

    fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let mut screen = String::new();
        for y in 0..buffer.area.height {
            let mut line = String::new();
            // A wide character covers the cell after it.
            while line.width() < buffer.area.width.into() {
                let symbol = buffer[(line.width() as u16, y)].symbol();
                line.push_str(if symbol.width() > 0 { symbol } else { " " });
            }
            screen.push_str(line.trim_end());
            screen.push('\n');
        }
        screen
    }

    fn theme(&self) -> Theme {
        self.app.shared.preferences.theme
    }

    fn selected_id(&self) -> Option<&str> {
        Some(self.app.shared.data.id_of(self.app.browser.selected_subject()?))
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.locate(text);
        self
    }

    /// For the test's own data, or for a constant that the same test also finds on the screen.
    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} is on\n{screen}");
        self
    }

    #[track_caller]
    fn is_on(&mut self, id: &str) -> &mut Self {
        assert_eq!(self.selected_id(), Some(id));
        self
    }

    /// As the files have it.
    fn task(&self, id: &str) -> Task {
        let tasks = self.files.project().tasks();
        tasks.backlog().tasks[tasks.backlog().find(id).unwrap()].clone()
    }

    fn memory(&self, id: &str) -> Memory {
        self.files.project().memories().memories().find(id).unwrap().clone()
    }
}
