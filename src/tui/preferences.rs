//! A person's theme and keys. A mistake in them is reported, and the defaults serve meanwhile.

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result};
use crate::model::fields;
use crate::project::Personal;
use crate::project::yaml;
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
    pub fn load(personal: &Personal, named: Option<&str>, no_color: bool) -> Result<Self> {
        let mut complaints = Vec::new();
        let config = personal.config().unwrap_or_else(|error| {
            complaints.push(error.to_string());
            fields::Fields::new()
        });
        let mut themes = built_in_themes();
        let default = themes[0].1;
        for (name, file) in personal.themes() {
            match file.and_then(|file| default.with(&file)) {
                Ok(theme) => {
                    themes.retain(|(own, _)| *own != name);
                    themes.push((name, theme));
                }
                Err(error) if named == Some(&name) => {
                    return Err(Error { cause: format!("theme {name}: {}", error.cause), ..error });
                }
                Err(error) => complaints.push(format!("theme {name}: {error}")),
            }
        }
        let find = |name: &str| {
            themes.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, theme)| *theme).ok_or_else(|| {
                let names: Vec<&str> = themes.iter().map(|(name, _)| name.as_str()).collect();
                Error::new(format!("there is no theme \"{name}\"")).hint(format!("use {}", names.join(", ")))
            })
        };
        let colourless = no_color && named.is_none();
        let theme = match named {
            Some(name) => find(name)?,
            None if colourless => default.without_colour(),
            None => find(fields::text(&config, "theme").as_deref().unwrap_or(DEFAULT_THEME)).unwrap_or_else(|error| {
                complaints.push(error.to_string());
                default
            }),
        };
        let mut keymap = Keymap::default();
        let bindings = fields::get(&config, "keys").and_then(|keys| keys.as_object()).cloned().unwrap_or_default();
        for name in bindings.keys() {
            complaints.extend(
                keymap.rebind(name, &fields::list(&bindings, name)).err().map(|error| format!("keys: {error}")),
            );
        }
        let alert = match fields::text(&config, "alert").map(|word| word.to_lowercase()).as_deref() {
            Some("notification") => Alert::Notification,
            Some(word) if word == "bell" || fields::flag(&config, "alert") == Some(true) => Alert::Bell,
            Some(word) if fields::flag(&config, "alert").is_none() => {
                complaints.push(format!("alert: \"{word}\" is not understood; use off, bell or notification"));
                Alert::Off
            }
            _ => Alert::Off,
        };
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
