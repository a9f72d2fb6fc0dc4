//! The files of a diff, and the rows that show of them. A row holds only numbers, so that listing them all is cheap.

use std::ops::Range;
use std::sync::Arc;

use crate::tui::widgets::diff::compare::{Change, FileDiff, Pair};
use crate::tui::widgets::diff::syntax::Colours;
use crate::tui::widgets::diff::text::{Side, Sides};

/// How many unchanged lines stand around a change, from the usual to the whole file.
pub const CONTEXTS: [usize; 5] = [3, 10, 30, 100, usize::MAX];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrangement {
    #[default]
    Unified,
    SideBySide,
}

/// Lines of one side of a file, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineSpan {
    pub side: Side,
    pub lines: Range<usize>,
}

/// A person's words, under the lines that they are about.
#[derive(Clone, Debug)]
pub struct Note {
    /// Without any, or where the file lacks them, it stands under the file's heading.
    pub about: Option<LineSpan>,
    pub text: String,
    /// One that has been sent is quieter.
    pub is_sent: bool,
}

#[derive(Default)]
pub struct Section {
    pub path: String,
    /// Absent until it has been worked out, and for a file that has no lines to show.
    pub diff: Option<Arc<FileDiff>>,
    /// What the lines do not say, or why there are none.
    pub remarks: Vec<String>,
    pub notes: Vec<Note>,
    pub is_folded: bool,
    /// An index into `CONTEXTS`.
    pub(super) context: usize,
    /// Unchanged lines that were asked for, by their place in the new text.
    pub(super) opened: Vec<Range<usize>>,
    pub(super) colours: Sides<Colours>,
    pub(super) is_coloured: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub file: usize,
    pub kind: RowKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Heading,
    Remark(usize),
    /// Unchanged lines that are left out, from this one of the new text.
    Gap {
        first: usize,
        count: usize,
    },
    Unchanged(Sides<usize>),
    Changed(Pair),
    Note(usize),
    /// After a file.
    Space,
}

impl RowKind {
    pub fn lines(self) -> Pair {
        match self {
            Self::Unchanged(lines) => Pair { old: Some(lines.old), new: Some(lines.new) },
            Self::Changed(pair) => pair,
            Self::Heading | Self::Remark(_) | Self::Gap { .. } | Self::Note(_) | Self::Space => Pair::default(),
        }
    }
}

impl Section {
    pub fn new(path: String, is_folded: bool) -> Self {
        Self { path, is_folded, ..Self::default() }
    }

    pub fn shows_whole_file(&self) -> bool {
        self.context == CONTEXTS.len() - 1
    }

    pub(super) fn add_rows(&self, file: usize, arrangement: Arrangement, rows: &mut Vec<Row>) {
        let mut list = RowList { section: self, file, rows };
        list.push(RowKind::Heading);
        if self.is_folded {
            return;
        }
        for remark in 0..self.remarks.len() {
            list.push(RowKind::Remark(remark));
        }
        for (position, note) in self.notes.iter().enumerate() {
            if self.place_of(note).is_none() {
                list.push(RowKind::Note(position));
            }
        }
        if let Some(diff) = &self.diff {
            let mut next = Sides::default();
            for change in &diff.changes {
                list.add_unchanged(next, change.lines.new.start - next.new, true);
                list.add_change(change, arrangement);
                next = Sides { old: change.lines.old.end, new: change.lines.new.end };
            }
            list.add_unchanged(next, diff.texts.new.line_count() - next.new, false);
        }
        list.push(RowKind::Space);
    }

    fn place_of<'a>(&self, note: &'a Note) -> Option<&'a LineSpan> {
        let about = note.about.as_ref()?;
        let line_count = self.diff.as_ref()?.texts[about.side].line_count();
        if !about.lines.is_empty() && about.lines.end <= line_count { Some(about) } else { None }
    }

    /// The first note that is about one of these lines. One that has not been sent comes first.
    pub(super) fn note_on(&self, lines: Pair) -> Option<usize> {
        let covers = |about: &LineSpan| lines[about.side].is_some_and(|line| about.lines.contains(&line));
        let about_them = (0..self.notes.len()).filter(|&note| self.place_of(&self.notes[note]).is_some_and(covers));
        about_them.min_by_key(|&note| self.notes[note].is_sent)
    }
}

struct RowList<'a> {
    section: &'a Section,
    file: usize,
    rows: &'a mut Vec<Row>,
}

impl RowList<'_> {
    fn push(&mut self, kind: RowKind) {
        self.rows.push(Row { file: self.file, kind });
    }

    /// With the notes that end on it.
    fn push_line(&mut self, kind: RowKind) {
        self.push(kind);
        let section = self.section;
        for (position, note) in section.notes.iter().enumerate() {
            if let Some(about) = &note.about
                && kind.lines()[about.side].is_some_and(|line| line + 1 == about.lines.end)
            {
                self.push(RowKind::Note(position));
            }
        }
    }

    fn add_change(&mut self, change: &Change, arrangement: Arrangement) {
        match arrangement {
            Arrangement::SideBySide => {
                for pair in &change.pairs {
                    self.push_line(RowKind::Changed(*pair));
                }
            }
            Arrangement::Unified => {
                for line in change.lines.old.clone() {
                    self.push_line(RowKind::Changed(Pair { old: Some(line), new: None }));
                }
                for line in change.lines.new.clone() {
                    self.push_line(RowKind::Changed(Pair { old: None, new: Some(line) }));
                }
            }
        }
    }

    /// The `count` lines from `first` on: those near a change or a note, those that were asked for, and gaps for the rest.
    fn add_unchanged(&mut self, first: Sides<usize>, count: usize, precedes_change: bool) {
        let section = self.section;
        let context = CONTEXTS[section.context].min(count);
        let from_first = |lines: &Range<usize>, side| {
            lines.start.saturating_sub(first[side]).min(count)..lines.end.saturating_sub(first[side]).min(count)
        };
        let mut wanted: Vec<Range<usize>> = section.opened.iter().map(|lines| from_first(lines, Side::New)).collect();
        for about in section.notes.iter().filter_map(|note| section.place_of(note)) {
            wanted.push(from_first(&(about.lines.start.saturating_sub(1)..about.lines.end + 1), about.side));
        }
        if first != Sides::default() || section.shows_whole_file() {
            wanted.push(0..context);
        }
        if precedes_change {
            wanted.push(count - context..count);
        }
        wanted.retain(|lines| !lines.is_empty());
        wanted.sort_by_key(|lines| lines.start);
        wanted.push(count..count);

        let mut next = 0;
        for lines in wanted {
            // A gap of one line would take as much room as the line.
            if lines.start > next + 1 {
                self.push(RowKind::Gap { first: first.new + next, count: lines.start - next });
                next = lines.start;
            }
            while next < lines.end {
                self.push_line(RowKind::Unchanged(Sides { old: first.old + next, new: first.new + next }));
                next += 1;
            }
        }
    }
}
