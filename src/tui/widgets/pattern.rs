//! Text that is looked for letter by letter. Case matters only once a capital is typed.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    /// Nothing for no text.
    pub fn new(text: &str) -> Option<Self> {
        if text.is_empty() {
            return None;
        }
        let has_capital = text.chars().any(char::is_uppercase);
        RegexBuilder::new(&regex::escape(text)).case_insensitive(!has_capital).build().ok().map(Self)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// Where the first match from this byte on starts.
    pub fn find_from(&self, text: &str, start: usize) -> Option<usize> {
        Some(self.0.find_at(text, start)?.start())
    }

    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        self.0.find_iter(text).map(|found| found.range()).collect()
    }

    /// Those that touch a part of a text that may be megabytes long, as offsets in all of it.
    pub fn ranges_around(&self, text: &str, part: &Range<usize>) -> Vec<Range<usize>> {
        // A letter's other case can take up to three times its bytes.
        let reach = 3 * self.0.as_str().len();
        let start = text.floor_char_boundary(part.start.saturating_sub(reach));
        let end = text.ceil_char_boundary(part.end + reach);
        self.0.find_iter(&text[start..end]).map(|found| start + found.start()..start + found.end()).collect()
    }
}

/// Of the rows that have a match, the next or the previous one, counting round. With 0 the cursor's own row will do.
pub fn next_match(rows: &[usize], cursor: usize, by: isize) -> Option<usize> {
    let before = rows.partition_point(|&row| row < cursor + usize::from(by > 0));
    if by < 0 { rows[..before].last().or(rows.last()).copied() } else { rows.get(before).or(rows.first()).copied() }
}

/// Counting every match of one letter in a long diff would hold up the next letter.
pub const MAX_COUNTED: usize = 1_000;

#[derive(Debug, PartialEq, Eq)]
pub struct MatchTally {
    /// Which one the cursor is on, from 1.
    pub current: Option<usize>,
    pub count: usize,
    pub has_more: bool,
}

impl MatchTally {
    /// From the rows that have a match.
    pub fn of(rows: &[usize], cursor: usize) -> Self {
        let counted = &rows[..rows.len().min(MAX_COUNTED)];
        let current = counted.binary_search(&cursor).ok().map(|index| index + 1);
        Self { current, count: counted.len(), has_more: rows.len() > MAX_COUNTED }
    }
}
