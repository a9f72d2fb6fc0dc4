//! Merges the edges that pass through one cell into a glyph.

pub const UP: u8 = 1;
pub const DOWN: u8 = 2;
pub const LEFT: u8 = 4;
pub const RIGHT: u8 = 8;
const VERTICAL: u8 = UP | DOWN;
const HORIZONTAL: u8 = LEFT | RIGHT;

/// Indexed by arms.
const JUNCTIONS: [char; 16] = [' ', '│', '│', '│', '─', '╯', '╮', '┤', '─', '╰', '╭', '├', '─', '┴', '┬', '┼'];

/// One cell of one or more edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub x: usize,
    pub glyph: char,
    pub emphasis: u8,
}

/// How an edge is drawn. Where lines share a cell, the greatest shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    /// Runs through the overflow column.
    Folded,
    /// Runs upwards and closes a cycle.
    Back,
    Solid,
}

/// What one edge puts in one cell.
#[derive(Clone, Copy)]
pub enum Ink {
    /// The sides of the cell that the edge touches.
    Arms(u8),
    /// A glyph that hides any lines, such as an arrowhead.
    Mark(char),
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    emphasis: u8,
    vertical_emphasis: u8,
    arms: u8,
    /// Lines join only where one of them turns; otherwise they merely cross.
    has_turn: bool,
    vertical: Option<Line>,
    horizontal: Option<Line>,
    mark: Option<char>,
}

impl Cell {
    pub fn add(&mut self, ink: Ink, line: Line, emphasis: u8) {
        self.emphasis = self.emphasis.max(emphasis);
        match ink {
            Ink::Mark(mark) => self.mark = self.mark.max(Some(mark)),
            Ink::Arms(arms) => {
                self.arms |= arms;
                self.has_turn |= arms != VERTICAL && arms != HORIZONTAL;
                if arms & VERTICAL != 0 {
                    self.vertical = self.vertical.max(Some(line));
                    self.vertical_emphasis = self.vertical_emphasis.max(emphasis);
                }
                if arms & HORIZONTAL != 0 {
                    self.horizontal = self.horizontal.max(Some(line));
                }
            }
        }
    }

    pub fn stroke(&self, x: usize) -> Option<Stroke> {
        // At a crossing only the vertical line shows, so it must not take the colour of the one beneath.
        let is_plain_vertical = self.vertical.is_some() && !self.has_turn && self.mark.is_none();
        let emphasis = if is_plain_vertical { self.vertical_emphasis } else { self.emphasis };
        let glyph = self.mark.or_else(|| self.line_glyph())?;
        Some(Stroke { x, glyph, emphasis })
    }

    fn line_glyph(&self) -> Option<char> {
        // Edges in the overflow column are unrelated, so it shows no junctions.
        if self.vertical == Some(Line::Folded) && self.arms & VERTICAL == VERTICAL {
            return Some('┊');
        }
        if self.has_turn {
            return Some(JUNCTIONS[usize::from(self.arms)]);
        }
        match (self.vertical, self.horizontal) {
            (Some(Line::Solid), _) => Some('│'),
            (Some(Line::Back | Line::Folded), _) => Some('╎'),
            (None, Some(Line::Solid)) => Some('─'),
            (None, Some(Line::Back)) => Some('╌'),
            (None, Some(Line::Folded)) => Some('┈'),
            (None, None) => None,
        }
    }
}
