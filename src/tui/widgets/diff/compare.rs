//! What changed between two texts. Past a deadline the result is coarser, and still complete.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, TextDiff};

use crate::tui::widgets::diff::text::{Side, Sides, Text};
use crate::tui::widgets::diff::words;

/// For the lines of one file, and again for its words.
const PATIENCE: Duration = Duration::from_secs(1);

/// Lines that stand beside each other. One side may have none.
pub type Pair = Sides<Option<usize>>;

/// Lines that took the place of others, between lines that stayed.
#[derive(Debug)]
pub struct Change {
    pub lines: Sides<Range<usize>>,
    /// Each of those lines once, in order.
    pub pairs: Vec<Pair>,
}

#[derive(Debug)]
pub struct FileDiff {
    pub texts: Sides<Text>,
    pub changes: Vec<Change>,
    /// The changed parts of lines that were edited rather than replaced, in order.
    words: Sides<Vec<Range<usize>>>,
}

impl FileDiff {
    pub fn new(old: String, new: String) -> Self {
        let texts = Text::pair(old, new);
        let changed_lines = changed_lines(&texts);
        let deadline = Instant::now() + PATIENCE;
        let mut words = Sides::default();
        let mut changes = Vec::new();
        for lines in changed_lines {
            changes.push(Change { pairs: words::pair_up(&texts, &lines, &mut words, deadline), lines });
        }
        Self { texts, changes, words }
    }

    /// The changed words that touch these bytes of a side.
    pub fn words_in(&self, side: Side, bytes: Range<usize>) -> &[Range<usize>] {
        let words = &self.words[side];
        let first = words.partition_point(|word| word.end <= bytes.start);
        let end = words.partition_point(|word| word.start < bytes.end);
        &words[first..end.max(first)]
    }

    /// Whether the texts differ in nothing but carriage returns at the ends of lines.
    pub fn changes_only_line_endings(&self) -> bool {
        let Sides { old, new } = &self.texts;
        !self.changes.is_empty()
            && old.content().ends_with('\n') == new.content().ends_with('\n')
            && old.content().lines().eq(new.content().lines())
    }
}

fn changed_lines(texts: &Sides<Text>) -> Vec<Sides<Range<usize>>> {
    let mut changes: Vec<Sides<Range<usize>>> = Vec::new();
    let mut next = Sides { old: 0, new: 0 };
    let mut follows_change = false;
    for operation in operations(texts) {
        let old = next.old..next.old + operation.old_range().len();
        let new = next.new..next.new + operation.new_range().len();
        next = Sides { old: old.end, new: new.end };
        let is_change = operation.tag() != DiffTag::Equal;
        match changes.last_mut() {
            Some(last) if is_change && follows_change => {
                last.old.end = old.end;
                last.new.end = new.end;
            }
            Some(_) | None if is_change => changes.push(Sides { old, new }),
            Some(_) | None => {}
        }
        follows_change = is_change;
    }
    changes
}

fn operations(texts: &Sides<Text>) -> Vec<DiffOp> {
    let (old, new) = (texts.old.content(), texts.new.content());
    let mut config = TextDiff::configure();
    config.algorithm(Algorithm::Myers).timeout(PATIENCE).indent_heuristic(true);
    if !has_lone_carriage_return(old) && !has_lone_carriage_return(new) {
        return config.diff_lines(old, new).ops().to_vec();
    }
    // The library would end a line there, and git and editors do not.
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let new: Vec<&str> = new.split_inclusive('\n').collect();
    config.diff_slices(&old, &new).ops().to_vec()
}

fn has_lone_carriage_return(text: &str) -> bool {
    memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| !text[at + 1..].starts_with('\n'))
}
