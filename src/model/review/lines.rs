//! Lines of a file, and where they are in another version of it.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

/// Past this, the diff is coarser.
const PATIENCE: Duration = Duration::from_secs(1);

/// The first and the last line, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Lines {
    /// Where these lines of `old` are in `new`. Those that were changed or removed stand for what has their place.
    pub fn followed(self, old: &str, new: &str) -> Self {
        let old: Vec<&str> = old.lines().collect();
        let new: Vec<&str> = new.lines().collect();
        if self.first == 0 || self.first > self.last || self.last > old.len() {
            return self;
        }
        let steps = steps(&old, &new);
        let (first, last) = (self.first - 1, self.last - 1);
        let keeps_some = |step: &Step| step.is_kept && step.old.start <= last && first < step.old.end;
        if !steps.iter().any(keeps_some)
            && let Some(start) = moved_to(&old[first..=last], &new, &steps, first)
        {
            return Self { first: start + 1, last: start + 1 + last - first };
        }
        let mut followed = self;
        for step in &steps {
            let within = |line: usize| step.new.start + (line - step.old.start).min(step.new.len().saturating_sub(1));
            if step.old.contains(&first) {
                followed.first = within(first) + 1;
            }
            if step.old.contains(&last) {
                followed.last = if step.new.is_empty() { step.new.start } else { within(last) + 1 };
            }
        }
        let first = followed.first.min(new.len()).max(1);
        Self { first, last: followed.last.max(first) }
    }
}

/// Lines of the old text, and those of the new one that have their place.
struct Step {
    old: std::ops::Range<usize>,
    new: std::ops::Range<usize>,
    is_kept: bool,
}

fn steps(old: &[&str], new: &[&str]) -> Vec<Step> {
    let operations: Vec<DiffOp> =
        capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + PATIENCE));
    let mut steps: Vec<Step> = Vec::new();
    for operation in operations {
        let (old, new) = steps.last().map_or((0, 0), |step| (step.old.end, step.new.end));
        steps.push(Step {
            old: old..old + operation.old_range().len(),
            new: new..new + operation.new_range().len(),
            is_kept: operation.tag() == DiffTag::Equal,
        });
    }
    steps
}

/// A diff shows code that was moved or indented as removed, and added elsewhere. The nearest such place counts.
fn moved_to(code: &[&str], new: &[&str], steps: &[Step], from: usize) -> Option<usize> {
    let is_there = |start: &usize| {
        let lines = new[*start..].iter().take(code.len());
        lines.map(|line| line.trim()).eq(code.iter().map(|line| line.trim()))
    };
    let added = steps.iter().filter(|step| !step.is_kept).flat_map(|step| step.new.clone());
    added.filter(is_there).min_by_key(|start| start.abs_diff(from))
}

#[cfg(test)]
mod tests {
    use super::Lines;

    #[test]
    fn lines_are_followed_through_edits() {
        // Each letter is a line.
        let text = |letters: &str| letters.chars().flat_map(|letter| [letter, '\n']).collect::<String>();
        for (old, (first, last), new, expected) in [
            ("abcd", (2, 3), "xyabcd", (4, 5)),
            ("abcde", (2, 4), "xabCde", (3, 5)),
            ("abcd", (2, 3), "abxycd", (2, 5)),
            ("abcd", (2, 2), "xaBcd", (3, 3)),
            ("abcd", (2, 3), "abd", (2, 2)),
            ("abcd", (4, 4), "ab", (2, 2)),
            ("abcdefg", (1, 2), "cdefgab", (6, 7)),
            ("a}b}c", (4, 4), "xya}b}c", (6, 6)),
            ("ab", (1, 2), "", (1, 1)),
        ] {
            let followed = Lines { first, last }.followed(&text(old), &text(new));
            assert_eq!((followed.first, followed.last), expected, "{old} to {new}");
        }
    }
}
