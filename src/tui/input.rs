//! A text field.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::style::{Modifier, Style};
use ratatui_textarea::{TextArea, WrapMode};

use crate::model::text::printable;
use crate::tui::keymap::Key;
use crate::tui::theme::Theme;

#[derive(Clone, Debug)]
pub struct Input {
    pub area: TextArea<'static>,
    pub is_multiline: bool,
}

impl Input {
    pub fn line(text: &str, placeholder: &str, theme: &Theme) -> Self {
        Self::new(text, placeholder, false, theme)
    }

    pub fn new(text: &str, placeholder: &str, is_multiline: bool, theme: &Theme) -> Self {
        let mut area = TextArea::default();
        area.set_cursor_line_style(Style::new());
        area.set_cursor_style(Style::new().add_modifier(Modifier::REVERSED));
        area.set_placeholder_text(placeholder);
        area.set_placeholder_style(theme.muted);
        if is_multiline {
            area.set_wrap_mode(WrapMode::WordOrGlyph);
        }
        let mut input = Self { area, is_multiline };
        input.paste(text);
        input
    }

    pub fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    /// Terminals send a pasted line break as a carriage return.
    pub fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = if self.is_multiline { text } else { text.trim_end_matches('\n').replace(['\n', '\t'], " ") };
        self.area.insert_str(printable(&text));
    }

    pub fn set_text(&mut self, text: &str) {
        self.area.clear();
        self.paste(text);
    }

    pub fn key(&mut self, key: Key) {
        match key {
            _ if key == Key::control('u') => drop(self.area.delete_line_by_head()),
            _ if key.code == KeyCode::Enter || key == Key::control('j') || key == Key::control('m') => {
                if self.is_multiline {
                    self.area.insert_newline();
                }
            }
            Key { code: KeyCode::Tab | KeyCode::BackTab, .. } => {}
            Key { code: KeyCode::Char(character), modifiers } if modifiers.is_empty() => {
                self.paste(&character.to_string())
            }
            Key { code, modifiers } => drop(self.area.input(KeyEvent::new(code, modifiers))),
        }
    }
}
