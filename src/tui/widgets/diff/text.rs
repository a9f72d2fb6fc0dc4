//! A file's text by lines, which end where git's do, and the two sides of a change.

use std::ops::{Index, IndexMut, Range};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    Old,
    #[default]
    New,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Old, Self::New];

    pub fn other(self) -> Self {
        match self {
            Self::Old => Self::New,
            Self::New => Self::Old,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides<T> {
    pub old: T,
    pub new: T,
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Old => &mut self.old,
            Side::New => &mut self.new,
        }
    }
}

/// Lines count from 0, and ranges are bytes of the whole text.
#[derive(Debug)]
pub struct Text {
    content: String,
    /// Where each line starts, and then where the last one ends.
    bounds: Vec<usize>,
    hides_carriage_returns: bool,
}

impl Text {
    /// A carriage return shows, unless every line of both texts ends in one.
    pub fn pair(old: String, new: String) -> Sides<Self> {
        let is_crlf = |text: &str| text.match_indices('\n').all(|(at, _)| text[..at].ends_with('\r'));
        let hides_carriage_returns = is_crlf(&old) && is_crlf(&new);
        Sides { old: Self::new(old, hides_carriage_returns), new: Self::new(new, hides_carriage_returns) }
    }

    fn new(content: String, hides_carriage_returns: bool) -> Self {
        let mut bounds = vec![0];
        bounds.extend(memchr::memchr_iter(b'\n', content.as_bytes()).map(|at| at + 1));
        if bounds.last() != Some(&content.len()) {
            bounds.push(content.len());
        }
        Self { content, bounds, hides_carriage_returns }
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    pub fn line_count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// With their endings.
    pub fn lines(&self, lines: Range<usize>) -> &str {
        &self.content[self.bounds[lines.start]..self.bounds[lines.end]]
    }

    /// Where the line starts in the whole text.
    pub fn start_of(&self, line: usize) -> usize {
        self.bounds[line]
    }

    /// Without its ending.
    pub fn line(&self, line: usize) -> &str {
        let whole = self.lines(line..line + 1);
        match whole.strip_suffix('\n') {
            Some(text) if self.hides_carriage_returns => text.strip_suffix('\r').unwrap_or(text),
            Some(text) => text,
            None => whole,
        }
    }

    pub fn lacks_newline(&self, line: usize) -> bool {
        !self.lines(line..line + 1).ends_with('\n')
    }
}
