//! Keys by name, and which command each one runs.

use std::collections::HashMap;
use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::error::{Error, Result};
use crate::model::fields::same_key;
use crate::tui::action::Action;
use crate::tui::commands::Command;
use crate::tui::{View, commands};

/// A key's name in the config, and how it is shown.
const NAMED: [(&str, KeyCode, &str); 15] = [
    ("up", KeyCode::Up, "↑"),
    ("down", KeyCode::Down, "↓"),
    ("left", KeyCode::Left, "←"),
    ("right", KeyCode::Right, "→"),
    ("enter", KeyCode::Enter, "enter"),
    ("esc", KeyCode::Esc, "esc"),
    ("tab", KeyCode::Tab, "tab"),
    ("shift-tab", KeyCode::BackTab, "shift-tab"),
    ("space", KeyCode::Char(' '), "space"),
    ("backspace", KeyCode::Backspace, "backspace"),
    ("delete", KeyCode::Delete, "delete"),
    ("home", KeyCode::Home, "home"),
    ("end", KeyCode::End, "end"),
    ("pageup", KeyCode::PageUp, "pageup"),
    ("pagedown", KeyCode::PageDown, "pagedown"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

impl Key {
    pub const fn plain(code: KeyCode) -> Self {
        Self { code, modifiers: KeyModifiers::NONE }
    }

    pub const fn letter(letter: char) -> Self {
        Self::plain(KeyCode::Char(letter))
    }

    pub const fn control(letter: char) -> Self {
        Self { code: KeyCode::Char(letter), modifiers: KeyModifiers::CONTROL }
    }

    pub fn parse(name: &str) -> Option<Self> {
        let mut characters = name.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Some(Self::letter(only));
        }
        let lower = name.to_ascii_lowercase().replacen('+', "-", 1);
        for (prefix, modifier) in [("ctrl-", KeyModifiers::CONTROL), ("alt-", KeyModifiers::ALT)] {
            if let Some(rest) = lower.strip_prefix(prefix) {
                return Self::parse(rest).map(|key| Self { modifiers: key.modifiers | modifier, ..key });
            }
        }
        let named = NAMED.iter().find(|(own, ..)| *own == lower).map(|(_, code, _)| *code);
        named.or_else(|| lower.strip_prefix('f')?.parse().ok().map(KeyCode::F)).map(Self::plain)
    }
}

/// Shift is already in the character, and terminals differ on whether they report it too.
impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        let both = KeyModifiers::CONTROL | KeyModifiers::ALT;
        // Windows reports a character typed with AltGr as having both.
        let is_alt_gr = cfg!(windows) && event.modifiers.contains(both) && event.code.as_char().is_some();
        Self { code: event.code, modifiers: if is_alt_gr { KeyModifiers::NONE } else { event.modifiers & both } }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (prefix, modifier) in [("ctrl-", KeyModifiers::CONTROL), ("alt-", KeyModifiers::ALT)] {
            if self.modifiers.contains(modifier) {
                formatter.write_str(prefix)?;
            }
        }
        match NAMED.iter().find(|(_, code, _)| *code == self.code) {
            Some((.., shown)) => formatter.write_str(shown),
            None => write!(formatter, "{}", self.code),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Keymap(HashMap<&'static str, Vec<Key>>);

impl Default for Keymap {
    fn default() -> Self {
        Self(
            commands::all()
                .map(|command| (command.name, command.keys.split_whitespace().filter_map(Key::parse).collect()))
                .collect(),
        )
    }
}

impl Keymap {
    /// Replaces a command's keys, taking each from whichever command had it.
    pub fn rebind(&mut self, name: &str, keys: &[String]) -> Result<()> {
        let command = commands::all().find(|command| same_key(command.name, name));
        let command = command
            .ok_or_else(|| Error::new(format!("\"{name}\" is not a command")).hint("docs/keys.md lists the names"))?;
        let parse = |key: &String| {
            Key::parse(key).ok_or_else(|| {
                Error::new(format!("\"{key}\" is not a key")).hint("write it like x, X, ctrl-x, alt-x, enter or f5")
            })
        };
        let keys: Vec<Key> = keys.iter().map(parse).collect::<Result<_>>()?;
        self.0.values_mut().for_each(|own| own.retain(|key| !keys.contains(key)));
        self.0.insert(command.name, keys);
        Ok(())
    }

    pub fn keys(&self, command: &Command) -> &[Key] {
        self.0.get(command.name).map_or(&[], Vec::as_slice)
    }

    pub fn action(&self, key: Key, view: View) -> Option<Action> {
        commands::of(view).find(|command| self.keys(command).contains(&key)).map(|command| command.action)
    }

    pub fn key(&self, action: Action) -> Option<Key> {
        commands::all().find(|command| command.action == action).and_then(|command| self.keys(command).first().copied())
    }

    /// How a message names the way to an action.
    pub fn hint(&self, action: Action) -> String {
        self.key(action).map_or_else(|| "the palette".to_owned(), |key| key.to_string())
    }
}
