//! A person's theme and keys. A mistake in them is reported, and the defaults serve meanwhile.

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::project::{Personal, yaml};
use crate::tui::keymap::Keymap;
use crate::tui::theme::Theme;

static THEMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/themes");

/// Each one's name and file.
pub fn theme_files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    THEMES.files().filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents())))
}
const DEFAULT_THEME: &str = "default";

/// How to say that an agent is waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alert {
    Off,
    Bell,
    Notification,
}

/// What `NO_COLOR` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Wanted,
    Unwanted,
}

#[derive(Clone)]
pub struct Preferences {
    pub alert: Alert,
    pub theme: Theme,
    pub themes: Vec<(String, Theme)>,
    pub keymap: Keymap,
    /// Whether `NO_COLOR` is in force.
    pub colourless: bool,
    pub complaints: Vec<String>,
}

impl Preferences {
    /// A theme named on the command line must exist, and overrides `NO_COLOR`.
    pub fn load(personal: &Personal, named: Option<&str>, colour: Colour) -> Result<Self> {
        let mut complaints = Vec::new();
        let config = match personal.config() {
            Ok(config) => config,
            Err(error) => {
                complaints.push(error.to_string());
                Fields::new()
            }
        };
        let mut themes = built_in_themes();
        let default = themes[0].1;
        for (name, file) in personal.themes() {
            match file.and_then(|file| default.with(&file)) {
                Ok(theme) => {
                    themes.retain(|(known, _)| *known != name);
                    themes.push((name, theme));
                }
                Err(error) if named == Some(&name) => {
                    return Err(error.introduced_by(&format!("theme {name}:")));
                }
                Err(error) => complaints.push(format!("theme {name}: {error}")),
            }
        }
        let colourless = colour == Colour::Unwanted && named.is_none();
        let theme = if let Some(name) = named {
            find_theme(&themes, name)?
        } else if colourless {
            default.without_colour()
        } else {
            let configured = fields::text(&config, "theme");
            match find_theme(&themes, configured.as_deref().unwrap_or(DEFAULT_THEME)) {
                Ok(theme) => theme,
                Err(error) => {
                    complaints.push(error.to_string());
                    default
                }
            }
        };
        let keymap = read_keymap(&config, &mut complaints);
        let alert = read_alert(&config, &mut complaints);
        Ok(Self { alert, theme, themes, keymap, colourless, complaints })
    }
}

/// The default comes first.
fn built_in_themes() -> Vec<(String, Theme)> {
    let mut files: Vec<_> = theme_files().collect();
    files.sort_by_key(|(name, _)| (*name != DEFAULT_THEME, *name));
    let mut themes: Vec<(String, Theme)> = Vec::new();
    for (name, content) in files {
        let base = themes.first().map_or(Theme::default(), |(_, default)| *default);
        let theme = yaml::read_fields(content).ok().and_then(|file| base.with(&file).ok());
        themes.push((name.to_owned(), theme.expect("the built-in themes are valid")));
    }
    themes
}

fn find_theme(themes: &[(String, Theme)], wanted: &str) -> Result<Theme> {
    if let Some((_, theme)) = themes.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)) {
        return Ok(*theme);
    }
    let names: Vec<&str> = themes.iter().map(|(name, _)| name.as_str()).collect();
    Err(Error::new(format!("there is no theme \"{wanted}\"")).hint(format!("use {}", names.join(", "))))
}

fn read_keymap(config: &Fields, complaints: &mut Vec<String>) -> Keymap {
    let mut keymap = Keymap::default();
    let Some(bindings) = fields::get(config, "keys").and_then(|keys| keys.as_object()) else { return keymap };
    for name in bindings.keys() {
        if let Err(error) = keymap.rebind(name, &fields::list(bindings, name)) {
            complaints.push(format!("keys: {error}"));
        }
    }
    keymap
}

fn read_alert(config: &Fields, complaints: &mut Vec<String>) -> Alert {
    let Some(word) = fields::text(config, "alert") else { return Alert::Off };
    match (word.to_lowercase().as_str(), fields::flag(config, "alert")) {
        ("notification", _) => Alert::Notification,
        ("bell", _) | (_, Some(true)) => Alert::Bell,
        (_, Some(false)) => Alert::Off,
        (word, None) => {
            complaints.push(format!("alert: \"{word}\" is not understood; use off, bell or notification"));
            Alert::Off
        }
    }
}
