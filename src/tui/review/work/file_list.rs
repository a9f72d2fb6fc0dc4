//! The page that a review of work opens on: what speaks against it, the changed files, and what else there is to know.
//!
//! It has no cursor of its own. The selected file is the one that the diff's cursor is in.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::tui::review::work::change_set::ChangeSet;
use crate::tui::review::work::file_row;
use crate::tui::review::work::file_row::Form;
use crate::tui::theme::Theme;
use crate::tui::widgets::area::{inset, keep_in_view, row_of, take_top};
use crate::tui::widgets::page::{Page, PageLine};
use crate::tui::widgets::paint::{paint_selection, put, put_rule, scrollbar};
use crate::tui::widgets::spans::{gap, span};

/// With fewer rows than this, the diff does not show below the list.
const MIN_PREVIEW_ROWS: u16 = 8;

#[derive(Default)]
pub struct FileList {
    above: Vec<PageLine>,
    files: usize,
    below: Vec<PageLine>,
    scroll: usize,
    /// How far the person has scrolled on from the last file, to read what follows it.
    past_the_end: usize,
    area: Rect,
    divider: Rect,
}

impl FileList {
    pub fn set_text(&mut self, above: &Page, below: &Page, width: u16) {
        self.above = above.wrap(width.saturating_sub(2).into());
        self.below = below.wrap(width.saturating_sub(2).into());
    }

    fn rows(&self) -> usize {
        self.above.len() + self.files + self.below.len()
    }

    pub fn half_page(&self) -> isize {
        (self.area.height / 2).max(1) as isize
    }

    /// Gives the file that is so many rows from the selected one.
    pub fn step(&mut self, selected: usize, by: isize) -> usize {
        let last = self.files.saturating_sub(1);
        let wanted = (selected + self.past_the_end).saturating_add_signed(by);
        self.past_the_end = wanted.saturating_sub(last).min(self.below.len());
        wanted.min(last)
    }

    pub fn file_at(&self, at: Position) -> Option<usize> {
        if !self.area.contains(at) {
            return None;
        }
        let file = (self.scroll + usize::from(at.y - self.area.y)).checked_sub(self.above.len())?;
        if file < self.files { Some(file) } else { None }
    }

    /// Gives what is left of the area for the diff.
    pub fn settle(&mut self, mut area: Rect, changes: &ChangeSet) -> Rect {
        self.files = changes.entries.len();
        let half = usize::from(area.height / 2);
        let rows = if self.files > half { half } else { self.rows() }.min(area.height.into()) as u16;
        let has_preview = self.files > 0 && area.height - rows > MIN_PREVIEW_ROWS;
        self.area = take_top(&mut area, if has_preview { rows } else { u16::MAX });
        self.divider = take_top(&mut area, 1);

        let height = usize::from(self.area.height);
        let selected = changes.position().unwrap_or(0);
        // There is nothing to scroll on to while the list's end is in sight.
        let hidden = if selected + 1 < self.files { 0 } else { self.rows().saturating_sub(height) };
        self.past_the_end = self.past_the_end.min(hidden);
        let row = self.above.len() + selected + self.past_the_end;
        let margin = (height / 4).min(3);
        let first = if selected + self.past_the_end == 0 && row < height { 0 } else { row.saturating_sub(margin) };
        self.scroll = keep_in_view(self.scroll, first..row + 1 + margin, height, self.rows());
        area
    }

    pub fn draw(&self, changes: &ChangeSet, theme: &Theme, buffer: &mut Buffer) {
        let area = self.area;
        let height = usize::from(area.height);
        let in_sight = changes.entries.iter().skip(self.scroll.saturating_sub(self.above.len())).take(height);
        let size_columns = in_sight.map(|entry| file_row::size_columns(&entry.file)).max().unwrap_or(0);
        for (line, row) in (self.scroll..self.rows()).take(height).enumerate() {
            let Some(file) = row.checked_sub(self.above.len()) else {
                put(buffer, inset(area), line, self.above[row].spans.clone());
                continue;
            };
            let Some(entry) = changes.entries.get(file) else {
                put(buffer, inset(area), line, self.below[file - self.files].spans.clone());
                continue;
            };
            let is_selected = changes.position() == Some(file);
            let cursor = if is_selected { span("▌", theme.accent) } else { gap(1) };
            let text = file_row::row(entry, Form::Listed { size_columns }, inset(area).width.into(), theme);
            put(buffer, area, line, [vec![cursor], text].concat());
            if is_selected {
                paint_selection(buffer, row_of(area, line, area.width - 1), theme);
            }
        }
        scrollbar(buffer, area, self.scroll, self.rows(), theme);
        put_rule(buffer, inset(self.divider), theme.rule);
    }
}
