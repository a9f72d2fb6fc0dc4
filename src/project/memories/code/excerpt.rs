//! Some lines of a file's old version, and what stands in their place in the new one.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp};

use crate::model::secrets;
use crate::model::text::truncate;

const MAX_LINES: usize = 120;
const LINE_COLUMNS: usize = 300;
/// Past this, a rougher diff serves.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// Masked, since it is stored and shown.
pub fn text_of(text: &str, lines: &Range<usize>) -> String {
    let mut excerpt = String::new();
    for line in text.lines().skip(lines.start).take(lines.len().min(MAX_LINES)) {
        excerpt += &truncate(line.trim_end(), LINE_COLUMNS);
        excerpt.push('\n');
    }
    secrets::mask(&excerpt)
}

/// The lines of `new` that have the place of these in `old`. It is empty where they were deleted.
pub fn counterpart(old: &str, lines: &Range<usize>, new: &str) -> Range<usize> {
    let old: Vec<&str> = old.lines().map(str::trim).collect();
    let new: Vec<&str> = new.lines().map(str::trim).collect();
    let deadline = Some(Instant::now() + DIFF_TIME);
    let mut found: Option<Range<usize>> = None;
    for step in similar::capture_diff_slices_deadline(Algorithm::Patience, &old, &new, deadline) {
        let (from, to) = (step.old_range(), step.new_range());
        if from.start >= lines.end || from.end <= lines.start || matches!(step, DiffOp::Delete { .. }) {
            continue;
        }
        // Where a step reaches past the lines, they take their share of it.
        let scaled = |line: usize| (line.clamp(from.start, from.end) - from.start) * to.len();
        let part = match from.len() {
            0 => to,
            length => to.start + scaled(lines.start) / length..to.start + scaled(lines.end).div_ceil(length),
        };
        found = Some(found.map_or(part.start, |earlier| earlier.start)..part.end);
    }
    found.unwrap_or(0..0)
}

/// A line that only one of the two has, by which git can find the commit.
pub fn telling_line<'a>(before: &'a str, after: &'a str) -> Option<&'a str> {
    let only_in = |text: &'a str, other: &'a str| {
        text.lines().map(str::trim).filter(|line| !other.contains(line)).max_by_key(|line| line.len())
    };
    only_in(before, after).or(only_in(after, before))
}
