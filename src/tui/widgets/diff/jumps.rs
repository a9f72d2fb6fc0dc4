//! Moving far in a diff, by file, change or match, and showing more or less of a file.

use std::iter::successors;

use crate::tui::widgets::diff::matches::Search;
use crate::tui::widgets::diff::pane::{DiffPane, Spot};
use crate::tui::widgets::diff::rows::{CONTEXTS, Row, RowKind};
use crate::tui::widgets::diff::shape::Shape;
use crate::tui::widgets::diff::text::Side;
use crate::tui::widgets::pattern::{MAX_COUNTED, MatchTally, Pattern, next_match};

/// How many lines come out of each end of a gap at a time.
const GAP_STEP: usize = 15;

#[derive(Clone, Copy)]
enum Sought {
    Change,
    Match,
}

impl DiffPane {
    pub fn go_to_file(&mut self, file: usize) {
        let file = file.min(self.sections.len().saturating_sub(1));
        self.cursor = Spot::start_of(self.rows_of(file).start);
        self.above = 0;
    }

    /// The file in which a range was begun, if the cursor has left it.
    pub fn range_begun_elsewhere(&self) -> Option<&str> {
        let file = self.rows[self.anchor?].file;
        if file == self.current()?.file { None } else { Some(&self.sections[file].path) }
    }

    /// Backwards, the top of the file that the cursor is in comes first.
    pub fn step_by_file(&mut self, by: isize) {
        let Some(Row { file, kind }) = self.current() else { return };
        if by < 0 && kind != RowKind::Heading {
            self.go_to_file(file);
        } else if let Some(next) = file.checked_add_signed(by)
            && next < self.sections.len()
        {
            self.go_to_file(next);
        }
    }

    pub fn go_to_end(&mut self) {
        let Some(row) = self.rows.iter().rposition(|row| row.kind != RowKind::Space) else { return };
        self.cursor = Spot { row, part: self.shape(row).parts() - 1 };
        self.above = self.height();
        self.keep_margins();
    }

    /// Says whether there was one.
    pub fn step_by_change(&mut self, by: isize) -> bool {
        if self.step_within_line(Sought::Change, by) {
            return true;
        }
        let starts_change = |row: &usize| self.starts_change(*row);
        let next = if by < 0 {
            (0..self.cursor.row).rfind(starts_change)
        } else {
            (self.cursor.row + 1..self.rows.len()).find(starts_change)
        };
        if let Some(row) = next {
            self.land_on(row, Sought::Change);
        }
        next.is_some()
    }

    /// A file without lines on show counts as one change, so that none is passed over.
    fn starts_change(&self, row: usize) -> bool {
        let Row { file, kind } = self.rows[row];
        let section = &self.sections[file];
        match kind {
            RowKind::Heading => section.is_folded || section.diff.as_ref().is_none_or(|diff| diff.changes.is_empty()),
            RowKind::Changed(_) => {
                let before = self.rows[..row].iter().rfind(|before| !matches!(before.kind, RowKind::Note(_)));
                !before.is_some_and(|before| matches!(before.kind, RowKind::Changed(_)))
            }
            RowKind::Remark(_) | RowKind::Gap { .. } | RowKind::Unchanged(_) | RowKind::Note(_) | RowKind::Space => {
                false
            }
        }
    }

    pub fn set_pattern(&mut self, pattern: Option<Pattern>) {
        self.pattern = pattern;
        self.find_matches();
    }

    fn search(&self) -> Option<Search<'_>> {
        Some(Search { pattern: self.pattern.as_ref()?, sections: &self.sections, rows: &self.rows })
    }

    pub(super) fn find_matches(&mut self) {
        self.matches = self.search().map_or(Vec::new(), |search| search.find(0..self.rows.len(), MAX_COUNTED + 1));
    }

    pub fn match_tally(&self) -> MatchTally {
        MatchTally::of(&self.matches, self.cursor.row)
    }

    /// Counts round. With 0 it stays on a row that has a match.
    pub fn step_by_match(&mut self, by: isize) {
        if by != 0 && self.step_within_line(Sought::Match, by) {
            return;
        }
        let row = match self.search() {
            Some(search) if self.match_tally().has_more && by < 0 => search.previous(self.cursor.row),
            Some(search) if self.match_tally().has_more => search.next(self.cursor.row + usize::from(by > 0)),
            Some(_) | None => next_match(&self.matches, self.cursor.row, by),
        };
        if let Some(row) = row {
            self.land_on(row, Sought::Match);
        }
    }

    fn land_on(&mut self, row: usize, sought: Sought) {
        let part = if self.is_tall(row) { self.part_with(row, sought, 0).unwrap_or(0) } else { 0 };
        self.cursor = Spot { row, part };
        // What is well in sight already stays where it is.
        let in_sight = self.on_screen.iter().take(self.height() * 2 / 3).position(|spot| *spot == self.cursor);
        self.above = in_sight.unwrap_or(self.height() / 4);
        self.keep_margins();
    }

    fn is_tall(&mut self, row: usize) -> bool {
        self.shape(row).parts() > self.height() / 2
    }

    /// A minified file is one line, so its changes and matches are stops of their own.
    fn step_within_line(&mut self, sought: Sought, by: isize) -> bool {
        let Spot { row, part } = self.cursor;
        if self.rows.is_empty() || !self.is_tall(row) {
            return false;
        }
        let next = if by < 0 {
            let from_the_top =
                successors(self.part_with(row, sought, 0), |&found| self.part_with(row, sought, found + 1));
            from_the_top.take_while(|&found| found < part).last()
        } else {
            self.part_with(row, sought, part + 1)
        };
        if let Some(part) = next {
            self.cursor.part = part;
            self.above = self.height() / 4;
        }
        next.is_some()
    }

    /// The first one from a part on, in a row that has been wrapped already.
    fn part_with(&self, row: usize, sought: Sought, from_part: usize) -> Option<usize> {
        let diff = self.sections[self.rows[row].file].diff.as_ref()?;
        let Shape::Code(sides) = self.shapes.get(&row)? else { return None };
        let on_side = |side: Side| {
            let shape = sides[side].as_ref()?;
            let from = shape.bytes(from_part)?.start;
            let line = diff.texts[side].line(shape.line);
            let start = diff.texts[side].start_of(shape.line);
            let found = match sought {
                Sought::Change => {
                    let words = diff.words_in(side, start + from..start + line.len());
                    words.iter().map(|word| word.start - start).find(|&word| word >= from)?
                }
                Sought::Match => self.pattern.as_ref()?.find_from(line, from)?,
            };
            Some(shape.part_with(found))
        };
        Side::BOTH.into_iter().filter_map(on_side).min()
    }

    pub fn set_folded(&mut self, file: usize, is_folded: bool) {
        self.change(|sections| sections[file].is_folded = is_folded);
    }

    /// Shows more of the gap under the cursor.
    pub fn open_gap(&mut self) {
        let Some(Row { file, kind: RowKind::Gap { first, count } }) = self.current() else { return };
        let step = GAP_STEP.min(count);
        self.change(|sections| {
            sections[file].opened.extend([first..first + step, first + count - step..first + count])
        });
        // The cursor stays on what is left of it, so that the same key goes on.
        let is_rest =
            |row: &usize| matches!(self.rows[*row].kind, RowKind::Gap { first: rest, .. } if rest == first + step);
        if let Some(row) = self.rows_of(file).find(is_rest) {
            self.cursor = Spot::start_of(row);
            self.above = self.height() / 2;
        }
    }

    /// Gives the number of lines that now stand around each change of the file, or nothing for all of them.
    pub fn widen_context(&mut self, by: isize) -> Option<usize> {
        let file = self.current()?.file;
        let context = self.sections[file].context.saturating_add_signed(by).min(CONTEXTS.len() - 1);
        self.change(|sections| {
            let section = &mut sections[file];
            section.context = context;
            section.is_folded = false;
            if by < 0 {
                section.opened.clear();
            }
        });
        if self.sections[file].shows_whole_file() { None } else { Some(CONTEXTS[context]) }
    }
}
