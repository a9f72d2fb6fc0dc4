//! Themes name roles; views never name a colour.

use std::str::FromStr;

use ratatui::style::{Color, Modifier, Style};

use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;

macro_rules! roles {
    ($($field:ident $name:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Theme {
            $(pub $field: Style),*
        }

        impl Theme {
            fn roles(&mut self) -> Vec<(&'static str, &mut Style)> {
                vec![$(($name, &mut self.$field)),*]
            }
        }
    };
}

roles! {
    text "text", muted "muted", rule "rule", accent "accent", selection "selection", heading "heading",
    success "success", warning "warning", error "error", link "link", code "code", matched "match",
    added "added", removed "removed", waits_for "waits_for", unblocks "unblocks", critical "critical",
    added_line "added_line", removed_line "removed_line", unchanged_line "unchanged_line",
    added_word "added_word", removed_word "removed_word",
    keyword "keyword", string "string", comment "comment", constant "constant", function "function", type_name "type",
}

impl Theme {
    /// This theme with the roles that a theme file lists.
    pub fn with(mut self, file: &Fields) -> Result<Self> {
        for (role, style) in file {
            let mut roles = self.roles();
            let names: Vec<&str> = roles.iter().map(|(name, _)| *name).collect();
            let Some((_, slot)) = roles.iter_mut().find(|(name, _)| fields::same_key(name, role)) else {
                return Err(Error::new(format!("\"{role}\" is not a role")).hint(format!("use {}", names.join(", "))));
            };
            if style.is_null() {
                return Err(
                    Error::new(format!("{role} has no style")).hint("put a colour such as \"#84aefc\" in quotes")
                );
            }
            **slot = parse_style(&fields::flatten(style))?;
        }
        Ok(self)
    }

    /// For `NO_COLOR`. What colour alone set apart gets weight instead.
    pub fn without_colour(mut self) -> Self {
        for (_, style) in self.roles() {
            style.fg = None;
            style.bg = None;
        }
        let bold = Style::new().add_modifier(Modifier::BOLD);
        Self {
            selection: bold.add_modifier(Modifier::REVERSED),
            accent: bold,
            error: bold,
            waits_for: bold,
            unblocks: bold,
            unchanged_line: Style::new().add_modifier(Modifier::DIM),
            added_word: bold.add_modifier(Modifier::UNDERLINED),
            removed_word: bold.add_modifier(Modifier::UNDERLINED),
            ..self
        }
    }
}

fn parse_style(text: &str) -> Result<Style> {
    let colour = |word: &str| {
        Color::from_str(word).map_err(|_| {
            Error::new(format!("\"{word}\" is not a colour"))
                .hint("use a name such as cyan or light-red, a number up to 255, or #rrggbb")
        })
    };
    let mut style = Style::new();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        style = match Modifier::from_name(&word.to_uppercase()) {
            Some(modifier) => style.add_modifier(modifier),
            None if word == "on" => style.bg(colour(words.next().unwrap_or_default())?),
            None => style.fg(colour(word)?),
        };
    }
    Ok(style)
}
