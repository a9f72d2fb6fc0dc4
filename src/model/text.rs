//! Making text from files and keyboards safe to show and to store.

use std::borrow::Cow;

use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Result};

pub const BOM: &str = "\u{feff}";

/// Control codes, the overrides that make text read in another order than it is stored, and what YAML cannot hold.
pub fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Most text is, and needs no closer look. A fold is checked many bytes at a time, which `all` is not.
fn is_plain_ascii(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte))
}

/// The text with nothing in it that a terminal would obey. Line breaks and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_replaced = |character| !matches!(character, '\n' | '\t') && is_unsafe(character);
    if is_plain_ascii(text) || !text.contains(is_replaced) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace("\r\n", "\n").replace(is_replaced, "\u{fffd}"))
}

pub fn decode(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches(BOM);
    // A file may end every line in a CR alone.
    if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") }
}

pub fn one_line(text: &str) -> String {
    if is_plain_ascii(text) && !text.contains("  ") {
        return text.trim().to_owned();
    }
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// Cuts to `width` terminal columns, ending in an ellipsis where anything was cut.
pub fn truncate(text: &str, width: usize) -> Cow<'_, str> {
    if text.len() <= width {
        return Cow::Borrowed(text);
    }
    let mut used = 0;
    let mut kept = 0;
    for (start, grapheme) in text.grapheme_indices(true) {
        used += grapheme.width();
        if used > width {
            return Cow::Owned(if width == 0 { String::new() } else { format!("{}…", &text[..kept]) });
        }
        if used < width {
            kept = start + grapheme.len();
        }
    }
    Cow::Borrowed(text)
}

/// Lower case without separators, so that `In Progress`, `in-progress` and `inProgress` compare equal.
pub fn squash(word: &str) -> String {
    word.chars().filter(|character| !matches!(character, ' ' | '_' | '-' | '\'')).flat_map(char::to_lowercase).collect()
}

pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    if let Some(stem) = noun.strip_suffix('y')
        && !stem.ends_with(['a', 'e'])
    {
        return format!("{number} {stem}ies");
    }
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// The first few names, and how many more there are.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const NAMED: usize = 5;
    let names: Vec<&str> = names.into_iter().map(String::as_str).collect();
    if names.len() <= NAMED {
        return names.join(", ");
    }
    format!("{} and {} more", names[..NAMED].join(", "), names.len() - NAMED)
}

pub fn comma_list(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

/// Typed text as it is stored: trimmed, and refused when empty or past `limit` characters.
pub fn accept(what: &str, text: &str, limit: usize) -> Result<String> {
    let text = text.trim_start_matches(BOM).trim();
    let length = text.chars().count();
    if length == 0 {
        return Err(Error::new(format!("the {what} is empty")).hint("give it some text"));
    }
    if length > limit {
        return Err(Error::new(format!("the {what} has {length} characters; the limit is {limit}")).hint("shorten it"));
    }
    Ok(text.replace("\r\n", "\n"))
}

/// Titles, tags, links and reasons: [`accept`]ed on one line.
pub fn accept_line(what: &str, text: &str) -> Result<String> {
    accept(what, &one_line(text), MAX_LINE_CHARS)
}

pub const MAX_LINE_CHARS: usize = 500;
pub const MAX_TEXT_CHARS: usize = 50_000;

/// For one that is written in the source.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_become_visible() {
        assert_eq!(printable("a\x1b[31mb\u{9b}c\u{202e}\r\nd\te"), "a�[31mb�c�\nd\te");
    }

    #[test]
    fn truncation_counts_columns() {
        assert_eq!(truncate("日本語です", 5), "日本…");
        assert_eq!(truncate("日本語です", 6), "日本…");
        assert_eq!(truncate("exact", 5), "exact");
        assert_eq!(truncate("longer", 1), "…");
        assert_eq!(truncate("longer", 0), "");
    }

    #[test]
    fn plurals() {
        let counted = [count(1, "task"), count(2, "memory"), count(0, "match"), count(3, "day")];
        assert_eq!(counted, ["1 task", "2 memories", "0 matches", "3 days"]);
    }
}
