//! What shows outside a project: an offer to start one, or to look at the demo.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::error::Result;
use crate::tui::keymap::Key;
use crate::tui::runtime::channel::Channel;
use crate::tui::runtime::message::Message;
use crate::tui::runtime::signals;
use crate::tui::runtime::terminal::Screen;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans::span;

const TEXT_COLUMNS: u16 = 52;

/// Nothing on this screen changes by itself.
const TICK: Duration = Duration::from_secs(3600);
const KEYS: [(&str, &str); 3] =
    [("i", "init: start a project here"), ("d", "demo: look around a sample project"), ("q", "quit")];

pub enum Choice {
    Init,
    Demo,
    Quit(ExitCode),
}

pub fn ask(screen: &mut Screen, channel: &Channel, theme: &Theme, directory: &Path) -> Result<Choice> {
    loop {
        screen.draw(|buffer| {
            draw(buffer, theme, directory);
            None
        })?;
        for message in channel.wait(TICK) {
            match message {
                Message::Input(events) => {
                    channel.read_on();
                    if let Some(choice) = choice_in(&events, screen)? {
                        return Ok(choice);
                    }
                }
                Message::Stop(code) => return Ok(Choice::Quit(code)),
                Message::Suspend => {
                    screen.away(signals::suspend)?;
                    channel.read_on();
                }
                Message::App(..) => {}
            }
        }
    }
}

fn choice_in(events: &[Event], screen: &mut Screen) -> Result<Option<Choice>> {
    for event in events.iter().filter_map(Event::as_key_event) {
        if event.kind == KeyEventKind::Release {
            continue;
        }
        let key = Key::from(event).in_latin();
        if key == Key::letter('i') {
            return Ok(Some(Choice::Init));
        }
        if key == Key::letter('d') {
            return Ok(Some(Choice::Demo));
        }
        if key.cancels() || key.code == KeyCode::Char('q') {
            return Ok(Some(Choice::Quit(ExitCode::SUCCESS)));
        }
        if key == Key::control('z') {
            screen.away(signals::suspend_job)?;
        }
    }
    Ok(None)
}

fn draw(buffer: &mut Buffer, theme: &Theme, directory: &Path) {
    let directory = std::path::absolute(directory).unwrap_or_else(|_| directory.to_owned());
    let accent = theme.heading.patch(theme.accent);
    let mut page = Page::of("meridian", accent);
    page.text("A coding agent's memory, tasks and plans.", theme.muted);
    page.space();
    page.text(&format!("There is no .meridian folder in {} or above it.", directory.display()), Style::new());
    page.space();
    for (key, meaning) in KEYS {
        page.hanging(vec![span(format!("{key}  "), accent)], vec![span(meaning, Style::new())]);
    }
    let screen = buffer.area;
    let width = TEXT_COLUMNS.min(screen.width);
    let lines = page.wrap(width.into());
    let top = screen.height.saturating_sub(lines.len() as u16) / 3;
    let area = Rect { x: (screen.width - width) / 2, y: top, width, ..screen };
    buffer.set_style(screen, theme.text);
    for (row, line) in lines.into_iter().enumerate() {
        put(buffer, area, row, line.spans);
    }
}
