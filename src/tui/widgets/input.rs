//! A text field. Whatever is typed or pasted into it is made printable first.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::widgets::Widget;
use ratatui_textarea::{TextArea, WrapMode};

use crate::model::text::printable;
use crate::tui::keymap::Key;
use crate::tui::theme::Theme;

/// No theme uses it.
const CARET: Modifier = Modifier::RAPID_BLINK;

#[derive(Clone, Debug)]
pub struct Input {
    area: TextArea<'static>,
    is_multiline: bool,
}

impl Input {
    pub fn line(text: &str, placeholder: &str, theme: &Theme) -> Self {
        let mut input = Self { area: text_area(placeholder, theme), is_multiline: false };
        input.paste(text);
        input
    }

    pub fn multiline(text: &str, placeholder: &str, theme: &Theme) -> Self {
        let mut input = Self { area: text_area(placeholder, theme), is_multiline: true };
        input.area.set_wrap_mode(WrapMode::WordOrGlyph);
        input.paste(text);
        input
    }

    pub fn is_multiline(&self) -> bool {
        self.is_multiline
    }

    pub fn lines(&self) -> &[String] {
        self.area.lines()
    }

    pub fn text(&self) -> String {
        self.lines().join("\n")
    }

    pub fn paste(&mut self, text: &str) {
        // Terminals send a pasted line break as a carriage return.
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        if !self.is_multiline {
            text = text.trim_end_matches('\n').replace(['\n', '\t'], " ");
        }
        self.area.insert_str(printable(&text));
    }

    pub fn set_text(&mut self, text: &str) {
        self.area.clear();
        self.paste(text);
    }

    pub fn key(&mut self, key: Key) {
        if key == Key::control('u') {
            self.area.delete_line_by_head();
            return;
        }
        if key.code == KeyCode::Enter || key == Key::control('j') || key == Key::control('m') {
            if self.is_multiline {
                self.area.insert_newline();
            }
            return;
        }
        match key.code {
            KeyCode::Tab | KeyCode::BackTab => {}
            KeyCode::Char(character) if key.modifiers.is_empty() => self.paste(&character.to_string()),
            code => {
                self.area.input(KeyEvent::new(code, key.modifiers));
            }
        }
    }

    /// Gives the caret's place, for the terminal's own cursor. An input method draws there.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer) -> Option<Position> {
        self.area.render(area, buffer);
        // The text area scrolls and wraps by itself, and shows where the caret has gone only by its style.
        let caret = area.intersection(buffer.area).positions().find(|&at| buffer[at].modifier.contains(CARET))?;
        buffer[caret].modifier.remove(CARET);
        Some(caret)
    }
}

fn text_area(placeholder: &str, theme: &Theme) -> TextArea<'static> {
    let mut area = TextArea::default();
    area.set_cursor_line_style(Style::new());
    area.set_cursor_style(Style::new().add_modifier(CARET));
    area.set_placeholder_text(placeholder);
    area.set_placeholder_style(theme.muted);
    area
}
