//! The dashboard without a terminal: real files, keys in, a screen out.

mod backlog;
mod graph;
mod inbox;
mod meaning;
mod memory;
mod plans;
mod preferences;
mod reference;
mod reload;
mod review;
mod robustness;
mod screens;
mod secrets;
mod supervision;
mod teams;

use std::path::Path;

use crossterm::event::{Event as TerminalEvent, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use unicode_width::UnicodeWidthStr;

use crate::error::Result;
use crate::hosts::opencode::tests::OpenCode;
use crate::project::Personal;
use crate::project::Stale;
use crate::testing::Sandbox;
use crate::tui::View;
use crate::tui::app::{App, Effect, Event};
use crate::tui::draw::draw;
use crate::tui::keymap::Key;
use crate::tui::preferences::Preferences;
use crate::tui::session::loader::Loader;
use crate::tui::session::{editor, inquiries};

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
    /// What the session was asked to leave the screen for.
    handed_over: Vec<String>,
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
        let (project, preferences) = (files.project(), Preferences::load(&Personal::default(), None, false).unwrap());
        let app = App::new("shop-api".into(), preferences, View::Backlog, Size::new(width, height), project.now());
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
        };
        dashboard.reload();
        dashboard
    }

    fn reload(&mut self) -> &mut Self {
        let loaded = self.loader.load(Stale::ALL);
        self.send(Event::Loaded(loaded));
        self.send(Event::Examined(
            self.loader.project().examine(self.loader.snapshot().last_tasks(), self.loader.snapshot().last_memories()),
        ));
        self.app.settle();
        self
    }

    fn send(&mut self, event: Event) {
        for effect in self.app.update(event) {
            let project = self.loader.project();
            let answer = match effect {
                Effect::Perform(request, masking) => self.loader.perform(request, masking),
                Effect::FollowContexts(is_wanted) => {
                    self.loader.wants_contexts = is_wanted;
                    Event::Loaded(self.loader.load(Stale { overview: true, ..Stale::default() }))
                }
                Effect::ReadTask(task) => Event::TaskFiles(Box::new(project.task_files(&task))),
                Effect::Edit(job) => editor::edit(project, job, |path, _| (self.editor)(path)),
                Effect::LeaveDraft(draft) => editor::left_behind(project, &draft, "Not saved"),
                Effect::Copy(text) => {
                    self.clipboard = text;
                    continue;
                }
                Effect::MarkRead(seen) => {
                    project.mark_read(&seen).unwrap();
                    continue;
                }
                Effect::Alert(text) => {
                    self.alerts.push(text);
                    continue;
                }
                Effect::Interpret(words) => {
                    self.interpreting.push(words);
                    continue;
                }
                Effect::Ask(question) => {
                    let mut answers = Vec::new();
                    inquiries::answer(project, &self.personal, question, |answer| answers.push(answer));
                    answers.into_iter().for_each(|answer| self.send(Event::Answered(answer)));
                    continue;
                }
                Effect::Page(hash) => {
                    self.handed_over.push(format!("Page({hash:?})"));
                    continue;
                }
                Effect::Switch(root) => {
                    self.handed_over.push(format!("Switch({root:?})"));
                    continue;
                }
                Effect::KeepLook(_) | Effect::Reload | Effect::SaveTheme(_) | Effect::Suspend | Effect::Quit => {
                    continue;
                }
            };
            self.send(answer);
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
        keys.split_whitespace().for_each(|name| _ = self.key(Key::parse(name).unwrap()));
        self
    }

    fn write(&mut self, text: &str) -> &mut Self {
        text.chars().for_each(|letter| _ = self.key(Key::letter(letter)));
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
        let found =
            screen.lines().zip(0..).find_map(|(line, row)| Some((line[..line.find(text)?].width() as u16, row)));
        found.unwrap_or_else(|| panic!("no {text:?} on\n{screen}"))
    }

    #[track_caller]
    fn click(&mut self, text: &str) -> &mut Self {
        let (column, row) = self.locate(text);
        self.mouse(MouseEventKind::Down(MouseButton::Left), column, row)
    }

    fn buffer(&mut self) -> Buffer {
        self.app.settle();
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.app.size.width, self.app.size.height));
        draw(&self.app, &mut buffer);
        buffer
    }

    fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let line = |y: u16| {
            let mut line = String::new();
            while line.width() < buffer.area.width.into() {
                line.push_str(
                    Some(buffer[(line.width() as u16, y)].symbol()).filter(|symbol| symbol.width() > 0).unwrap_or(" "),
                );
            }
            line.trim_end().to_owned() + "\n"
        };
        (0..buffer.area.height).map(line).collect()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.locate(text);
        self
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} is on\n{screen}");
        self
    }

    #[track_caller]
    fn is_on(&mut self, id: &str) -> &mut Self {
        let selected = self
            .app
            .selected_task()
            .map(|task| task.id.as_str())
            .or(self.app.selected_memory().map(|memory| memory.id.as_str()));
        assert_eq!(selected, Some(id));
        self
    }

    /// As the files have it.
    fn task(&self, id: &str) -> crate::model::task::Task {
        let tasks = self.files.project().tasks();
        tasks.backlog().tasks[tasks.backlog().find(id).unwrap()].clone()
    }

    fn memory(&self, id: &str) -> crate::model::memory::Memory {
        self.files.project().memories().memories().find(id).unwrap().clone()
    }
}
