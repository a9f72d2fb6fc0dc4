//! Keys by name, and which command each one runs.

use std::collections::HashMap;
use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::error::{Error, Result};
use crate::model::fields::same_key;
use crate::tui::action::Action;
use crate::tui::commands;
use crate::tui::commands::Command;
use crate::tui::view::View;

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

/// The letters of layouts that have no Latin ones, each above what its key types in the US layout.
const OTHER_LAYOUTS: [(&str, &str); 4] = [
    ("йцукенгшщзхъфывапролджэячсмитьбюёіїєў", "qwertyuiop[]asdfghjkl;'zxcvbnm,.`s]'o"),
    ("ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮЁІЇЄЎ№", "QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>~S}\"O#"),
    ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),
    ("ΕΡΤΥΘΙΟΠΑΣΔΦΓΗΞΚΛΖΧΨΩΒΝΜ", "ERTYUIOPASDFGHJKLZXCVBNM"),
];

const PREFIXES: [(&str, KeyModifiers); 2] = [("ctrl-", KeyModifiers::CONTROL), ("alt-", KeyModifiers::ALT)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

impl Key {
    pub const ENTER: Self = Self::plain(KeyCode::Enter);
    pub const ESCAPE: Self = Self::plain(KeyCode::Esc);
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
        for (prefix, modifier) in PREFIXES {
            if let Some(rest) = lower.strip_prefix(prefix) {
                return Self::parse(rest).map(|key| Self { modifiers: key.modifiers | modifier, ..key });
            }
        }
        if let Some((_, code, _)) = NAMED.iter().find(|(known, ..)| *known == lower) {
            return Some(Self::plain(*code));
        }
        let number = lower.strip_prefix('f')?.parse().ok()?;
        Some(Self::plain(KeyCode::F(number)))
    }

    /// The same key of the keyboard in the US layout, for where no text is being typed.
    pub fn in_latin(self) -> Self {
        let mut pairs = OTHER_LAYOUTS.iter().flat_map(|(others, latin)| others.chars().zip(latin.chars()));
        match pairs.find(|(other, _)| self.code == KeyCode::Char(*other)) {
            Some((_, latin)) => Self { code: KeyCode::Char(latin), ..self },
            None => self,
        }
    }

    /// Whether it closes whatever is open above a view, however the keys are bound.
    pub fn cancels(self) -> bool {
        self.code == KeyCode::Esc || self == Self::control('c')
    }

    /// How far it moves through a list while letters are being typed.
    pub fn list_step(self) -> Option<isize> {
        if self == Self::control('p') {
            return Some(-1);
        }
        if self == Self::control('n') {
            return Some(1);
        }
        match self.code {
            KeyCode::Up => Some(-1),
            KeyCode::Down => Some(1),
            KeyCode::PageUp => Some(-10),
            KeyCode::PageDown => Some(10),
            _ => None,
        }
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
        for (prefix, modifier) in PREFIXES {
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
        let mut keys_by_name = HashMap::new();
        for command in commands::all() {
            keys_by_name.insert(command.name, command.keys.split_whitespace().filter_map(Key::parse).collect());
        }
        Self(keys_by_name)
    }
}

impl Keymap {
    /// Replaces a command's keys, taking each from whichever command had it.
    pub fn rebind(&mut self, name: &str, key_names: &[String]) -> Result<()> {
        let Some(command) = commands::all().find(|command| same_key(command.name, name)) else {
            return Err(Error::new(format!("\"{name}\" is not a command")).hint("docs/keys.md lists the names"));
        };
        let mut keys = Vec::new();
        for key_name in key_names {
            let Some(key) = Key::parse(key_name) else {
                let error = Error::new(format!("\"{key_name}\" is not a key"));
                return Err(error.hint("write it like x, X, ctrl-x, alt-x, enter or f5"));
            };
            keys.push(key);
        }
        for bound in self.0.values_mut() {
            bound.retain(|key| !keys.contains(key));
        }
        self.0.insert(command.name, keys);
        Ok(())
    }

    pub fn keys(&self, command: &Command) -> &[Key] {
        self.0.get(command.name).map_or(&[], Vec::as_slice)
    }

    /// A key that a person has bound means what they said, in any layout.
    pub fn as_command(&self, key: Key) -> Key {
        if self.0.values().any(|bound| bound.contains(&key)) { key } else { key.in_latin() }
    }

    pub fn action(&self, key: Key, view: View) -> Option<Action> {
        commands::of(view).find(|command| self.keys(command).contains(&key)).map(|command| command.action)
    }

    pub fn action_in_review(&self, key: Key) -> Option<Action> {
        commands::of_review().find(|command| self.keys(command).contains(&key)).map(|command| command.action)
    }

    pub fn key(&self, action: Action) -> Option<Key> {
        let command = commands::all().find(|command| command.action == action)?;
        self.keys(command).first().copied()
    }

    /// How a message names the way to an action.
    pub fn hint(&self, action: Action) -> String {
        match self.key(action) {
            Some(key) => key.to_string(),
            None => "the palette".to_owned(),
        }
    }
}
