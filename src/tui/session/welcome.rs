//! What shows outside a project.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::error::Result;
use crate::tui::draw::put;
use crate::tui::keymap::Key;
use crate::tui::pages::Page;
use crate::tui::session::channel::{Channel, Message};
use crate::tui::session::signals;
use crate::tui::session::terminal::Screen;
use crate::tui::spans::span;
use crate::tui::theme::Theme;

const TEXT_COLUMNS: u16 = 52;

pub enum Answer {
    Init,
    Demo,
    Quit(ExitCode),
}

pub fn ask(screen: &mut Screen, channel: &Channel, theme: &Theme, directory: &Path) -> Result<Answer> {
    loop {
        screen.draw(|buffer| draw(buffer, theme, directory))?;
        for message in channel.wait(Duration::from_secs(3600)) {
            let events = match message {
                Message::Input(events) => events,
                Message::Stop(code) => return Ok(Answer::Quit(code)),
                Message::Suspend => screen.away(signals::suspend).map(|()| Vec::new())?,
                Message::App(..) => continue,
            };
            channel.read_on();
            for key in events
                .iter()
                .filter_map(Event::as_key_event)
                .filter(|key| key.kind != KeyEventKind::Release)
                .map(Key::from)
            {
                match key.code {
                    _ if key == Key::letter('i') => return Ok(Answer::Init),
                    _ if key == Key::letter('d') => return Ok(Answer::Demo),
                    _ if key == Key::control('z') => screen.away(signals::suspend)?,
                    _ if key == Key::control('c') => return Ok(Answer::Quit(ExitCode::SUCCESS)),
                    KeyCode::Char('q') | KeyCode::Esc => return Ok(Answer::Quit(ExitCode::SUCCESS)),
                    _ => {}
                }
            }
        }
    }
}

fn draw(buffer: &mut Buffer, theme: &Theme, directory: &Path) {
    let directory = std::path::absolute(directory).unwrap_or_else(|_| directory.to_owned());
    let mut page = Page::of("meridian", theme.heading.patch(theme.accent));
    page.text("A coding agent's memory, tasks and plans.", theme.muted);
    page.space();
    page.text(&format!("There is no .meridian folder in {} or above it.", directory.display()), Style::new());
    page.space();
    for (key, meaning) in
        [("i", "init: start a project here"), ("d", "demo: look around a sample project"), ("q", "quit")]
    {
        page.hanging(
            vec![span(format!("{key}  "), theme.heading.patch(theme.accent))],
            vec![span(meaning, Style::new())],
        );
    }
    let screen = buffer.area;
    let width = TEXT_COLUMNS.min(screen.width);
    let lines = page.wrap(width.into());
    let area = Rect {
        x: (screen.width - width) / 2,
        y: screen.height.saturating_sub(lines.len() as u16) / 3,
        width,
        ..screen
    };
    buffer.set_style(screen, theme.text);
    lines.into_iter().enumerate().for_each(|(row, line)| put(buffer, area, row, line.line.spans));
}
