//! A diff with a cursor in it.
//!
//! Nobody knows how tall the whole is, since rows are wrapped only as they come into sight. So there is no scroll offset:
//! the screen is worked out from the cursor and its distance from the top.

use std::collections::HashMap;
use std::ops::Range;

use ratatui::layout::{Position, Rect};

use crate::tui::widgets::diff::colouring;
use crate::tui::widgets::diff::colouring::Colouring;
use crate::tui::widgets::diff::rows::{Arrangement, LineSpan, Row, RowKind, Section};
use crate::tui::widgets::diff::shape::{Columns, Shape};
use crate::tui::widgets::diff::syntax::{ColourJob, Coloured};
use crate::tui::widgets::diff::text::Side;
use crate::tui::widgets::pattern::Pattern;

const SIDE_BY_SIDE_FROM_COLUMNS: u16 = 120;
/// How many lines stay in sight beyond the cursor.
const MARGIN: usize = 4;
const MAX_SHAPES: usize = 2_000;

/// One line of the screen: a row, and which of its wrapped parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub row: usize,
    pub part: usize,
}

impl Spot {
    pub fn start_of(row: usize) -> Self {
        Self { row, part: 0 }
    }
}

#[derive(Default)]
pub struct DiffPane {
    pub(super) sections: Vec<Section>,
    pub(super) rows: Vec<Row>,
    pub(super) shapes: HashMap<usize, Shape>,
    pub(super) cursor: Spot,
    /// How many lines of the screen are above the cursor.
    pub(super) above: usize,
    /// Which of two lines beside each other the cursor is on.
    pub(super) side: Side,
    /// The row at which a range was begun.
    pub(super) anchor: Option<usize>,
    pub(super) pattern: Option<Pattern>,
    /// The first rows that hold the pattern.
    pub(super) matches: Vec<usize>,
    pub(super) on_screen: Vec<Spot>,
    pub(super) arrangement: Arrangement,
    /// Without one, the width decides.
    chosen_arrangement: Option<Arrangement>,
    pub(super) area: Rect,
    colouring: Colouring,
}

impl DiffPane {
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// The cursor stays where it is in its file, or as near as it can.
    pub fn change(&mut self, change: impl FnOnce(&mut Vec<Section>)) {
        let cursor = self.rows.get(self.cursor.row).copied();
        let anchor = self.anchor.map(|row| (self.sections[self.rows[row].file].path.clone(), self.rows[row].kind));
        let line_above = self.line_at_or_above(self.cursor.row);
        let path = cursor.map(|row| self.sections[row.file].path.clone());

        change(&mut self.sections);
        self.rows.clear();
        self.shapes.clear();
        for (file, section) in self.sections.iter().enumerate() {
            section.add_rows(file, self.arrangement, &mut self.rows);
        }
        self.find_matches();

        self.anchor = anchor.and_then(|(path, kind)| {
            self.row_like(self.sections.iter().position(|section| section.path == path)?, kind)
        });
        let Some(cursor) = cursor else { return };
        let Some(file) = self.sections.iter().position(|section| Some(&section.path) == path.as_ref()) else {
            self.cursor = Spot::default();
            self.go_to_file(cursor.file);
            return;
        };
        self.cursor = match self.row_like(file, cursor.kind) {
            Some(row) => Spot { row, part: self.cursor.part.min(self.parts(row) - 1) },
            None => Spot::start_of(self.row_near(file, line_above)),
        };
    }

    /// For other files than before, whose colours have to be asked for anew.
    pub fn replace(&mut self, replace: impl FnOnce(Vec<Section>) -> Vec<Section>) {
        self.stop_colouring();
        self.change(|sections| *sections = replace(std::mem::take(sections)));
    }

    pub(super) fn rows_of(&self, file: usize) -> Range<usize> {
        self.rows.partition_point(|row| row.file < file)..self.rows.partition_point(|row| row.file <= file)
    }

    /// The row that shows the same, in either arrangement.
    fn row_like(&self, file: usize, kind: RowKind) -> Option<usize> {
        let side = self.side_in(kind);
        match kind.lines()[side] {
            Some(line) => self.rows_of(file).find(|&row| self.rows[row].kind.lines()[side] == Some(line)),
            None => self.rows_of(file).find(|&row| self.rows[row].kind == kind),
        }
    }

    /// The last row of the file that is not past this line of the new text.
    fn row_near(&self, file: usize, line: Option<usize>) -> usize {
        let rows = self.rows_of(file);
        let is_not_past = |row: &usize| new_line_of(self.rows[*row].kind).is_some_and(|shown| Some(shown) <= line);
        rows.clone().rfind(is_not_past).unwrap_or(rows.start)
    }

    fn line_at_or_above(&self, row: usize) -> Option<usize> {
        let first = self.rows_of(self.rows.get(row)?.file).start;
        self.rows[first..=row].iter().rev().find_map(|row| new_line_of(row.kind))
    }

    /// The side that the cursor takes on such a row.
    pub(super) fn side_in(&self, kind: RowKind) -> Side {
        match kind {
            RowKind::Changed(lines) if lines[self.side].is_some() => self.side,
            RowKind::Changed(_) => self.side.other(),
            _ => Side::New,
        }
    }

    pub fn current(&self) -> Option<Row> {
        self.rows.get(self.cursor.row).copied()
    }

    /// The note under the cursor, or else one about its line.
    pub fn current_note(&self) -> Option<usize> {
        let Row { file, kind } = self.current()?;
        if let RowKind::Note(note) = kind {
            return Some(note);
        }
        let mut lines = kind.lines();
        if matches!(kind, RowKind::Changed(_)) {
            lines[self.side_in(kind).other()] = None;
        }
        self.sections[file].note_on(lines)
    }

    /// Where the cursor is in the file as it is now, counted from 1. A removed line stands for the one that has its place.
    pub fn line_to_edit(&self) -> Option<usize> {
        let file = self.current()?.file;
        let rest = &self.rows[self.cursor.row..self.rows_of(file).end];
        let line = match rest[0].kind {
            RowKind::Heading | RowKind::Remark(_) => {
                self.sections[file].diff.as_ref()?.changes.first().map(|change| change.lines.new.start)
            }
            RowKind::Note(_) | RowKind::Space => None,
            RowKind::Gap { .. } | RowKind::Unchanged(_) | RowKind::Changed(_) => {
                rest.iter().find_map(|row| new_line_of(row.kind))
            }
        };
        Some(line.or_else(|| self.line_at_or_above(self.cursor.row))? + 1)
    }

    pub fn has_range(&self) -> bool {
        self.anchor.is_some()
    }

    pub fn toggle_range(&mut self) {
        self.anchor = if self.has_range() || self.rows.is_empty() { None } else { Some(self.cursor.row) };
    }

    /// From where the range was begun to the cursor, within the cursor's file.
    pub(super) fn selected_rows(&self) -> Range<usize> {
        let Some(current) = self.current() else { return 0..0 };
        let rows = self.rows_of(current.file);
        let anchor = self.anchor.filter(|anchor| rows.contains(anchor)).unwrap_or(self.cursor.row);
        anchor.min(self.cursor.row)..anchor.max(self.cursor.row) + 1
    }

    /// They are of the old text only if the range has removed lines and no added ones, or the cursor is on that side.
    pub fn selected_lines(&self) -> Option<LineSpan> {
        let rows = &self.rows[self.selected_rows()];
        let has_change =
            |side| rows.iter().any(|row| matches!(row.kind, RowKind::Changed(lines) if lines[side].is_some()));
        let is_old = has_change(Side::Old) && (self.side == Side::Old || !has_change(Side::New));
        let side = if is_old { Side::Old } else { Side::New };
        let first = rows.iter().find_map(|row| row.kind.lines()[side])?;
        let last = rows.iter().rev().find_map(|row| row.kind.lines()[side])?;
        Some(LineSpan { side, lines: first..last + 1 })
    }

    pub fn arrangement(&self) -> Arrangement {
        self.arrangement
    }

    pub fn switch_arrangement(&mut self) {
        self.chosen_arrangement = Some(match self.arrangement {
            Arrangement::Unified => Arrangement::SideBySide,
            Arrangement::SideBySide => Arrangement::Unified,
        });
        self.resize(self.area);
    }

    /// Says whether there was such a side to go over to.
    pub fn go_to_side(&mut self, side: Side) -> bool {
        let is_there = self.current().is_some_and(|row| {
            matches!(row.kind, RowKind::Changed(lines) if lines[side].is_some()) && self.side_in(row.kind) != side
        });
        if is_there {
            self.side = side;
        }
        is_there
    }

    /// Without the scrollbar's column.
    pub(super) fn width(&self) -> usize {
        usize::from(self.area.width.saturating_sub(1))
    }

    pub(super) fn height(&self) -> usize {
        usize::from(self.area.height).max(1)
    }

    pub(super) fn shape(&mut self, row: usize) -> &Shape {
        let Row { file, kind } = self.rows[row];
        let width = self.width();
        self.shapes.entry(row).or_insert_with(|| Shape::new(&self.sections[file], kind, self.arrangement, width))
    }

    fn parts(&mut self, row: usize) -> usize {
        self.shape(row).parts()
    }

    /// The spot that is so many lines of the screen away, or the last on the way, and how far away that is.
    pub(super) fn walk(&mut self, mut spot: Spot, by: isize) -> (Spot, usize) {
        for walked in 0..by.unsigned_abs() {
            spot = if by < 0 && spot.part > 0 {
                Spot { part: spot.part - 1, ..spot }
            } else if by < 0 && spot.row > 0 {
                Spot { row: spot.row - 1, part: self.parts(spot.row - 1) - 1 }
            } else if by > 0 && spot.row < self.rows.len() && spot.part + 1 < self.parts(spot.row) {
                Spot { part: spot.part + 1, ..spot }
            } else if by > 0 && spot.row + 1 < self.rows.len() {
                Spot::start_of(spot.row + 1)
            } else {
                return (spot, walked);
            };
        }
        (spot, by.unsigned_abs())
    }

    /// To the next row, or half a screen into a tall one, so that nothing goes by unseen.
    pub fn step(&mut self, direction: isize) {
        let mut spot = self.cursor;
        for distance in 1..=(self.height() / 2).max(2) {
            let (next, walked) = self.walk(spot, direction.signum());
            if walked == 0 {
                break;
            }
            spot = next;
            let starts_row = spot.part == 0 && self.rows[spot.row].kind != RowKind::Space;
            if starts_row || distance == (self.height() / 2).max(2) {
                self.cursor = spot;
                self.above = self.above.saturating_add_signed(direction.signum() * distance as isize);
                break;
            }
        }
        self.keep_margins();
    }

    /// Moves the text under the cursor.
    pub fn scroll(&mut self, by: isize) {
        let (spot, walked) = self.walk(self.cursor, by);
        self.cursor = spot;
        let below = self.height().saturating_sub(self.above + 1);
        if by > 0 {
            // Once the end is in sight, it is the cursor that moves.
            let lacking = below - self.walk(spot, below as isize).1;
            self.above += lacking.min(walked);
        }
        if self.current().is_some_and(|row| row.kind == RowKind::Space) {
            self.cursor = self.walk(spot, -1).0;
            self.above = self.above.saturating_sub(1);
            if by > 0 && spot.row + 1 < self.rows.len() {
                self.step(1);
            }
        }
    }

    pub fn turn_half_pages(&mut self, by: isize) {
        self.scroll(by * (self.height() / 2).max(1) as isize);
    }

    pub(super) fn keep_margins(&mut self) {
        let margin = MARGIN.min(self.height() / 4);
        let below = self.walk(self.cursor, margin as isize).1;
        let above = self.walk(self.cursor, -(margin as isize)).1;
        self.above = self.above.max(above).min(self.height() - 1 - below);
    }

    pub fn click(&mut self, at: Position) {
        let line = usize::from(at.y.saturating_sub(self.area.y));
        let Some(&spot) = self.on_screen.get(line) else { return };
        let Some(&Row { file, kind }) = self.rows.get(spot.row) else { return };
        if line == 0 {
            // The file's heading stays there, whatever has scrolled under it.
            self.go_to_file(file);
        } else if kind != RowKind::Space {
            (self.cursor, self.above) = (spot, line);
            let columns = Columns::new(&self.sections[file], self.arrangement, self.width());
            let is_left = usize::from(at.x.saturating_sub(self.area.x)) < columns.side;
            self.side = if columns.arrangement == Arrangement::SideBySide && is_left { Side::Old } else { Side::New };
        }
    }

    fn resize(&mut self, area: Rect) {
        let by_width =
            if area.width >= SIDE_BY_SIDE_FROM_COLUMNS { Arrangement::SideBySide } else { Arrangement::Unified };
        let arrangement = self.chosen_arrangement.unwrap_or(by_width);
        let is_other_width = area.width != self.area.width;
        self.area = area;
        if arrangement != self.arrangement {
            self.arrangement = arrangement;
            self.change(|_| {});
            self.side = Side::New;
        } else if is_other_width && !self.rows.is_empty() {
            self.shapes.clear();
            self.cursor.part = self.cursor.part.min(self.parts(self.cursor.row) - 1);
        }
    }

    /// Works out what is on screen.
    pub fn settle(&mut self, area: Rect) {
        self.resize(area);
        self.on_screen.clear();
        if self.rows.is_empty() || area.is_empty() {
            return;
        }
        if self.shapes.len() > MAX_SHAPES {
            self.shapes.clear();
        }
        // The first line is the heading's.
        let least = usize::from(self.rows[self.cursor.row].kind != RowKind::Heading);
        let above = self.above.max(least).min(self.height() - 1);
        let (mut spot, above) = self.walk(self.cursor, -(above as isize));
        self.above = above;
        let mut walked = 1;
        while walked > 0 && self.on_screen.len() < self.height() {
            self.on_screen.push(spot);
            (spot, walked) = self.walk(spot, 1);
        }
    }

    pub fn colours_wanted(&mut self) -> Option<ColourJob> {
        let files = self.on_screen.iter().filter_map(|spot| Some(self.rows.get(spot.row)?.file));
        self.colouring.ask(files.collect(), &self.sections)
    }

    /// For a pane that is out of sight.
    pub fn stop_colouring(&mut self) {
        self.colouring = Colouring::default();
    }

    pub fn take_colours(&mut self, coloured: Coloured) {
        colouring::take_in(coloured, &mut self.sections);
    }

    /// The rows of the screen that the cursor or its range is on.
    pub fn selection_on_screen(&self) -> Option<Range<u16>> {
        let selected = self.selected_rows();
        let first = self.on_screen.iter().position(|spot| selected.contains(&spot.row))?;
        let last = self.on_screen.iter().rposition(|spot| selected.contains(&spot.row))?;
        Some(self.area.y + first as u16..self.area.y + last as u16 + 1)
    }
}

fn new_line_of(kind: RowKind) -> Option<usize> {
    if let RowKind::Gap { first, .. } = kind { Some(first) } else { kind.lines().new }
}
