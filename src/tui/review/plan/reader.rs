//! Wrapped text with a cursor that moves by paragraphs, but never so far that rows go by unseen.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::tui::theme::Theme;
use crate::tui::widgets::area::{keep_in_view, row_of};
use crate::tui::widgets::page::{PageLine, diff};
use crate::tui::widgets::paint::{paint_selection, put, scrollbar};
use crate::tui::widgets::pattern::{MatchTally, Pattern, next_match};
use crate::tui::widgets::spans::{gap, highlight, span};

#[derive(Default)]
pub struct Reader {
    lines: Vec<PageLine>,
    cursor: usize,
    scroll: usize,
    height: usize,
    pattern: Option<Pattern>,
    /// The rows that hold the pattern.
    matches: Vec<usize>,
}

impl Reader {
    pub fn lines(&self) -> &[PageLine] {
        &self.lines
    }

    pub fn scroll(&self) -> usize {
        self.scroll
    }

    /// The line of the source that the cursor is on, counted from 1.
    pub fn source_line(&self) -> Option<usize> {
        self.lines.get(self.cursor)?.source
    }

    /// The cursor stays on its line of the source, or the nearest before it. Else it goes to the first.
    pub fn set_lines(&mut self, lines: Vec<PageLine>) {
        let source_line = self.source_line();
        self.lines = lines;
        self.find_matches();
        let same_place = source_line.and_then(|line| self.row_at_or_before(line));
        let first = || self.lines.iter().position(|line| line.source.is_some());
        self.cursor = same_place.or_else(first).unwrap_or(0);
    }

    fn row_at_or_before(&self, source_line: usize) -> Option<usize> {
        let sources = self.lines.iter().filter(|line| line.is_stop()).filter_map(|line| line.source);
        let nearest = sources.filter(|source| *source <= source_line).max()?;
        self.lines.iter().position(|line| line.is_stop() && line.source == Some(nearest))
    }

    pub fn put_cursor(&mut self, row: usize) {
        self.cursor = row.min(self.lines.len().saturating_sub(1));
    }

    fn half_page(&self) -> usize {
        (self.height / 2).max(1)
    }

    pub fn turn_half_pages(&mut self, by: isize) {
        self.put_cursor(self.cursor.saturating_add_signed(by * self.half_page() as isize));
    }

    /// Each step goes to the next paragraph with text, or half a page if that is further.
    pub fn step(&mut self, by: isize) {
        for _ in 0..by.unsigned_abs().min(self.lines.len()) {
            let is_stop = |row: &usize| self.lines[*row].is_stop() || row.abs_diff(self.cursor) == self.half_page();
            let next = if by < 0 {
                (0..self.cursor).rfind(is_stop)
            } else {
                (self.cursor + 1..self.lines.len()).find(is_stop)
            };
            match next {
                Some(row) => self.cursor = row,
                None => return,
            }
        }
    }

    pub fn step_by_change(&mut self, by: isize) {
        let starts_change = |row: &usize| {
            let before = self.lines[..*row].iter().rfind(|line| line.is_first);
            diff::is_change(&self.lines[*row]) && !before.is_some_and(diff::is_change)
        };
        let next = if by < 0 {
            (0..self.cursor).rfind(starts_change)
        } else {
            (self.cursor + 1..self.lines.len()).find(starts_change)
        };
        self.cursor = next.unwrap_or(self.cursor);
    }

    pub fn set_pattern(&mut self, pattern: Option<Pattern>) {
        self.pattern = pattern;
        self.find_matches();
    }

    fn find_matches(&mut self) {
        self.matches.clear();
        let Some(pattern) = &self.pattern else { return };
        for (row, line) in self.lines.iter().enumerate() {
            if pattern.is_in(&line.spans.iter().map(|piece| piece.content.as_ref()).collect::<String>()) {
                self.matches.push(row);
            }
        }
    }

    pub fn step_by_match(&mut self, by: isize) {
        self.cursor = next_match(&self.matches, self.cursor, by).unwrap_or(self.cursor);
    }

    pub fn match_tally(&self) -> MatchTally {
        MatchTally::of(&self.matches, self.cursor)
    }

    pub fn settle(&mut self, height: usize) {
        self.height = height;
        let margin = height / 4;
        let wanted = self.cursor.saturating_sub(margin)..self.cursor + 1 + margin;
        self.scroll = keep_in_view(self.scroll, wanted, height, self.lines.len());
    }

    /// The rows of the paragraph under the cursor.
    pub fn selection(&self) -> Range<usize> {
        let start = self.lines.iter().take(self.cursor + 1).rposition(|line| line.is_first).unwrap_or(0);
        let further_rows = self.lines.iter().skip(start + 1).take_while(|line| !line.is_first).count();
        start..start + 1 + further_rows
    }

    pub fn draw(&self, area: Rect, theme: &Theme, buffer: &mut Buffer) {
        let selection = self.selection();
        for (row, line) in self.lines.iter().skip(self.scroll).take(area.height.into()).enumerate() {
            let is_selected = selection.contains(&(self.scroll + row));
            let bar = if is_selected { span("▌", theme.accent) } else { gap(1) };
            let text = match &self.pattern {
                Some(pattern) => highlight(line.spans.clone(), theme.matched, |text| pattern.ranges(text)),
                None => line.spans.clone(),
            };
            put(buffer, area, row, [vec![bar, gap(1)], text].concat());
            if is_selected {
                paint_selection(buffer, row_of(area, row, area.width - 1), theme);
            }
        }
        scrollbar(buffer, area, self.scroll, self.lines.len(), theme);
    }
}
