//! The rows of a diff that hold a pattern. It is looked for again at each letter that is typed, so this has to be quick.

use std::ops::Range;

use crate::tui::widgets::diff::rows::{Row, RowKind, Section};
use crate::tui::widgets::diff::text::{Side, Sides};
use crate::tui::widgets::pattern::Pattern;

/// How many rows are searched at a time on the way back.
const BACKWARD_ROWS: usize = 2_000;

pub struct Search<'a> {
    pub pattern: &'a Pattern,
    pub sections: &'a [Section],
    pub rows: &'a [Row],
}

impl Search<'_> {
    /// The first rows with a match among these, up to a limit.
    pub fn find(&self, among: Range<usize>, limit: usize) -> Vec<usize> {
        let mut matches = Vec::new();
        let mut position = among.start;
        for rows in self.rows[among].chunk_by(|one, next| one.file == next.file) {
            let section = &self.sections[rows[0].file];
            let mut scan = Scan { pattern: self.pattern, section, next_match: Sides::default() };
            for row in rows {
                if scan.holds(row.kind) {
                    matches.push(position);
                    if matches.len() == limit {
                        return matches;
                    }
                }
                position += 1;
            }
        }
        matches
    }

    /// From this row on, counting round.
    pub fn next(&self, from: usize) -> Option<usize> {
        self.find(from..self.rows.len(), 1).pop().or_else(|| self.find(0..from, 1).pop())
    }

    /// Before this row, counting round.
    pub fn previous(&self, before: usize) -> Option<usize> {
        self.last_among(0..before).or_else(|| self.last_among(before..self.rows.len()))
    }

    fn last_among(&self, rows: Range<usize>) -> Option<usize> {
        let mut starts = rows.clone().step_by(BACKWARD_ROWS).rev();
        starts.find_map(|start| self.find(start..rows.end.min(start + BACKWARD_ROWS), usize::MAX).pop())
    }
}

/// Goes through one file from top to bottom. One search passes over all the lines up to the next match.
struct Scan<'a> {
    pattern: &'a Pattern,
    section: &'a Section,
    /// Absent until a side has been searched.
    next_match: Sides<Option<usize>>,
}

impl Scan<'_> {
    fn holds(&mut self, kind: RowKind) -> bool {
        match kind {
            // A folded file's heading stands for its changed lines.
            RowKind::Heading => {
                self.pattern.is_in(&self.section.path) || (self.section.is_folded && self.is_in_changes())
            }
            RowKind::Unchanged(lines) => self.is_in(Side::New, lines.new..lines.new + 1),
            RowKind::Changed(lines) => {
                Side::BOTH.iter().any(|&side| lines[side].is_some_and(|line| self.is_in(side, line..line + 1)))
            }
            RowKind::Note(note) => self.pattern.is_in(&self.section.notes[note].text),
            RowKind::Remark(_) | RowKind::Gap { .. } | RowKind::Space => false,
        }
    }

    fn is_in_changes(&mut self) -> bool {
        let mut changes = self.section.diff.iter().flat_map(|diff| &diff.changes);
        changes.any(|change| Side::BOTH.iter().any(|&side| self.is_in(side, change.lines[side].clone())))
    }

    fn is_in(&mut self, side: Side, lines: Range<usize>) -> bool {
        let Some(diff) = &self.section.diff else { return false };
        let text = &diff.texts[side];
        let start = text.start_of(lines.start);
        let next = match self.next_match[side] {
            Some(next) if next >= start => next,
            Some(_) | None => self.pattern.find_from(text.content(), start).unwrap_or(usize::MAX),
        };
        self.next_match[side] = Some(next);
        next < text.start_of(lines.end)
    }
}
