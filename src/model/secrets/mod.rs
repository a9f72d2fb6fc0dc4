//! Finds credentials in text. Only a value is ever masked: its name, its quotes and the text around it stay.

mod commands;
mod extent;
mod fallbacks;
mod formats;
mod labels;
mod lookalikes;
mod names;
mod plain_words;
mod sentences;
#[cfg(test)]
mod tests;
mod ties;
mod values;

use std::collections::HashSet;
use std::ops::Range;

pub use crate::model::secrets::values::{Look, look_of};

pub const MASK: &str = "[redacted]";
/// In YAML a square bracket would start a list.
pub const YAML_MASK: &str = "(redacted)";
/// A shorter value may stand elsewhere in the text by chance.
const MIN_REPEATED_BYTES: usize = 8;
/// Each one costs a pass over the text.
const MAX_REPEATED_VALUES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Password,
    Token,
    PrivateKey,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Token => "token",
            Self::PrivateKey => "private key",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    pub kind: Kind,
    /// The bytes of its value.
    pub range: Range<usize>,
}

/// The secrets in the order of the text, none overlapping another.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found = formats::find(text);
    found.extend(commands::find(text));
    found.extend(labels::find(text));
    found.extend(repeats(text, &found));
    found.sort_by_key(|secret| secret.range.start);
    let mut apart: Vec<Secret> = Vec::new();
    for secret in found {
        match apart.last_mut() {
            Some(last) if secret.range.start < last.range.end => last.range.end = last.range.end.max(secret.range.end),
            _ => apart.push(secret),
        }
    }
    apart
}

/// As [`find`], for a text whose label may be its title: "Staging password", and then only the password.
pub fn find_under(title: &str, text: &str) -> Vec<Secret> {
    if title.is_empty() || text.trim().contains(char::is_whitespace) {
        return find(text);
    }
    let heading = format!("{title}\n");
    let mut found = find(&format!("{heading}{text}"));
    found.retain(|secret| secret.range.start >= heading.len());
    for secret in &mut found {
        secret.range = secret.range.start - heading.len()..secret.range.end - heading.len();
    }
    found
}

/// A value that is labelled once is as secret where it stands again without its label.
fn repeats(text: &str, found: &[Secret]) -> Vec<Secret> {
    let mut seen = HashSet::new();
    let mut repeats = Vec::new();
    for secret in found.iter().take(MAX_REPEATED_VALUES) {
        let value = &text[secret.range.clone()];
        let is_distinct = value.len() >= MIN_REPEATED_BYTES && matches!(look_of(value), Look::Random | Look::Mixed);
        if is_distinct && seen.insert(value) {
            for (start, _) in text.match_indices(value) {
                repeats.push(Secret { kind: secret.kind, range: start..start + value.len() });
            }
        }
    }
    repeats
}

/// `secrets` are in order, as [`find`] gives them.
pub fn replace(text: &str, secrets: &[Secret], mask: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied_to = 0;
    for secret in secrets {
        masked.push_str(&text[copied_to..secret.range.start]);
        masked.push_str(mask);
        copied_to = secret.range.end;
    }
    masked + &text[copied_to..]
}

pub fn mask(text: &str) -> String {
    replace(text, &find(text), MASK)
}
