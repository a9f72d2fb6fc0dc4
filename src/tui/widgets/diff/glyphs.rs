//! A line of code as the terminal is to show it, and where it wraps.
//!
//! What a terminal would obey or leave out is spelled out, so that the code on screen is the code in the file.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::model::text::is_unsafe;

const TAB_COLUMNS: usize = 4;

pub enum Glyph<'a> {
    Text(&'a str),
    Tab,
    SpelledOut(String),
}

impl<'a> Glyph<'a> {
    pub fn of(grapheme: &'a str) -> Self {
        match grapheme.as_bytes() {
            [b' '..=b'~'] => Self::Text(grapheme),
            [b'\t'] => Self::Tab,
            _ if hides_something(grapheme) => Self::SpelledOut(grapheme.chars().map(spell).collect()),
            _ => Self::Text(grapheme),
        }
    }

    /// When it starts in this column of the code.
    pub fn width(&self, column: usize) -> usize {
        match self {
            Self::Text(text) if text.len() == 1 => 1,
            Self::Text(text) => text.width(),
            Self::Tab => TAB_COLUMNS - column % TAB_COLUMNS,
            Self::SpelledOut(text) => text.len(),
        }
    }

    /// `shows_blanks` is for blanks that are themselves the change.
    pub fn into_text(self, column: usize, shows_blanks: bool) -> Cow<'a, str> {
        match self {
            Self::Text(" ") if shows_blanks => "·".into(),
            Self::Text(text) => text.into(),
            Self::Tab => format!("{:1$}", if shows_blanks { "→" } else { "" }, self.width(column)).into(),
            Self::SpelledOut(text) => text.into(),
        }
    }
}

fn hides_something(grapheme: &str) -> bool {
    // Emoji and many scripts need joiners and selectors. Beside ASCII they only make two names look alike.
    let is_joiner = |character| matches!(character, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}');
    let is_ascii_based = grapheme.starts_with(|first: char| first.is_ascii()) && !grapheme.ends_with('\u{20e3}');
    grapheme.width() == 0
        || grapheme.contains(|character| is_unsafe(character) || is_invisible(character))
        || (is_ascii_based && grapheme.contains(is_joiner))
}

fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{a0}' | '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}' | '\u{200e}'
            | '\u{200f}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}' | '\u{e0000}'..='\u{e01ef}'
    )
}

fn spell(character: char) -> String {
    match character {
        ' '..='~' => character.to_string(),
        '\0'..='\x1f' | '\x7f' => format!("^{}", char::from(character as u8 ^ 0x40)),
        _ => format!("<U+{:04X}>", u32::from(character)),
    }
}

/// How a line is cut into rows.
#[derive(Debug, Default)]
pub struct Wrapped {
    /// The byte at which each row starts.
    pub starts: Vec<usize>,
    /// The columns that are left empty before each row but the first.
    pub hang: usize,
}

pub fn wrap(line: &str, room: usize) -> Wrapped {
    let mut indent = 0;
    for blank in line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).take(room) {
        indent += if blank == b'\t' { Glyph::Tab.width(indent) } else { 1 };
    }
    let hang = indent.min(room / 3);
    let mut starts = vec![0];
    let mut start = row_length(line, 0, room);
    while start < line.len() {
        starts.push(start);
        start += row_length(&line[start..], hang, room);
    }
    Wrapped { starts, hang }
}

/// The bytes that go on a row: up to a space or a comma if one is near the end, else all that fit, and never none.
fn row_length(text: &str, mut column: usize, room: usize) -> usize {
    let fitting = room.saturating_sub(column).max(1);
    let is_joint = |byte: &u8| matches!(byte, b' ' | b',' | b';' | b'(');
    let soonest = fitting * 2 / 3;
    // A minified file is megabytes of this, which is many times faster than finding graphemes.
    let ahead = &text.as_bytes()[..text.len().min(fitting + 1)];
    if ahead.iter().all(|byte| matches!(byte, b' '..=b'~')) {
        if text.len() <= fitting {
            return text.len();
        }
        return ahead[soonest..fitting].iter().rposition(is_joint).map_or(fitting, |joint| soonest + joint + 1);
    }
    let first_column = column;
    let mut after_joint = None;
    for (at, grapheme) in text.grapheme_indices(true) {
        column += Glyph::of(grapheme).width(column);
        if column > room && at > 0 {
            return after_joint.unwrap_or(at);
        }
        if column - first_column > soonest && grapheme.as_bytes().first().is_some_and(is_joint) {
            after_joint = Some(at + grapheme.len());
        }
    }
    text.len()
}
