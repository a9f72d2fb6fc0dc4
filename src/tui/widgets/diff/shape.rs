//! How one row wraps at a width. Each of its lines on screen is a part.

use std::ops::Range;

use ratatui::style::Style;

use crate::tui::widgets::diff::glyphs;
use crate::tui::widgets::diff::glyphs::Wrapped;
use crate::tui::widgets::diff::rows::{Arrangement, RowKind, Section};
use crate::tui::widgets::diff::text::{Side, Sides};
use crate::tui::widgets::page::wrap_spans;
use crate::tui::widgets::spans::span;

const MIN_DIGITS: usize = 3;
/// Beside a line's number: the cursor, a gap, the sign and a gap.
const GUTTER_COLUMNS: usize = 4;

/// How a file's rows divide the width.
#[derive(Clone, Copy)]
pub struct Columns {
    pub arrangement: Arrangement,
    pub digits: usize,
    /// Of each side, with its gutter.
    pub side: usize,
}

impl Columns {
    /// A file that is new or gone has one side, which gets all the width.
    pub fn new(section: &Section, wanted: Arrangement, width: usize) -> Self {
        let counts = section.diff.as_ref().map_or([0, 0], |diff| Side::BOTH.map(|side| diff.texts[side].line_count()));
        let digits = (counts[0].max(counts[1]).max(1).ilog10() as usize + 1).max(MIN_DIGITS);
        let arrangement = if counts.contains(&0) { Arrangement::Unified } else { wanted };
        let side = match arrangement {
            Arrangement::Unified => width,
            Arrangement::SideBySide => width.saturating_sub(1) / 2,
        };
        Self { arrangement, digits, side }
    }

    pub fn gutter(&self) -> usize {
        self.digits + GUTTER_COLUMNS
    }

    pub fn code(&self) -> usize {
        self.side.saturating_sub(self.gutter()).max(1)
    }
}

pub enum Shape {
    OneLine,
    Prose(Vec<String>),
    Code(Sides<Option<CodeShape>>),
}

pub struct CodeShape {
    pub line: usize,
    pub wrapped: Wrapped,
    length: usize,
    /// A part after the text says so.
    pub lacks_newline: bool,
}

impl CodeShape {
    fn parts(&self) -> usize {
        self.wrapped.starts.len() + usize::from(self.lacks_newline)
    }

    /// The bytes of the line that are on a part, if any are.
    pub fn bytes(&self, part: usize) -> Option<Range<usize>> {
        let starts = &self.wrapped.starts;
        Some(*starts.get(part)?..starts.get(part + 1).copied().unwrap_or(self.length))
    }

    pub fn part_with(&self, byte: usize) -> usize {
        self.wrapped.starts.partition_point(|&start| start <= byte) - 1
    }
}

impl Shape {
    pub fn new(section: &Section, kind: RowKind, arrangement: Arrangement, width: usize) -> Self {
        let columns = Columns::new(section, arrangement, width);
        let prose_columns = width.saturating_sub(columns.gutter()).max(1);
        match kind {
            RowKind::Heading | RowKind::Gap { .. } | RowKind::Space => Self::OneLine,
            RowKind::Remark(remark) => Self::Prose(wrap_prose(&section.remarks[remark], prose_columns)),
            RowKind::Note(note) => Self::Prose(wrap_prose(&section.notes[note].text, columns.code())),
            RowKind::Unchanged(_) | RowKind::Changed(_) => {
                let mut sides = Sides { old: None, new: None };
                for side in Side::BOTH {
                    let (Some(line), Some(diff)) = (kind.lines()[side], &section.diff) else { continue };
                    let text = diff.texts[side].line(line);
                    let lacks_newline = matches!(kind, RowKind::Changed(_)) && diff.texts[side].lacks_newline(line);
                    let wrapped = glyphs::wrap(text, columns.code());
                    sides[side] = Some(CodeShape { line, wrapped, length: text.len(), lacks_newline });
                }
                Self::Code(sides)
            }
        }
    }

    pub fn parts(&self) -> usize {
        match self {
            Self::OneLine => 1,
            Self::Prose(lines) => lines.len().max(1),
            Self::Code(sides) => sides.old.iter().chain(&sides.new).map(CodeShape::parts).max().unwrap_or(1),
        }
    }
}

fn wrap_prose(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        for line in wrap_spans(&vec![span(paragraph, Style::new())], width) {
            lines.push(line.iter().map(|piece| piece.content.as_ref()).collect());
        }
    }
    lines
}
