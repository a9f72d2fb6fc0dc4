//! A link such as `src/auth.ts:10-20` cites lines of code. A memory keeps a hash of them, never the code itself.
//!
//! Spacing and blank lines do not count, so lines that were only indented, wrapped or moved are still the same.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::memory::link::linked_path;

/// The key of a memory's line that holds its [`Cited`] records.
pub const CITED: &str = "cited";
/// Any edit would touch a longer passage.
pub const MAX_CITED_LINES: usize = 500;
/// How many lines on each side may be taken in to tell a passage from its copies.
const MAX_MARGIN: usize = 5;

/// Lines are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation<'a> {
    pub path: &'a str,
    pub lines: Range<usize>,
}

impl<'a> Citation<'a> {
    /// Also takes `#L10-L20`, and a column after the line.
    pub fn in_link(link: &'a str) -> Option<Self> {
        let (path, place) = linked_path(link);
        let place = place.get(1..)?.split(':').next()?;
        let number = |text: &str| text.trim().trim_start_matches('L').parse::<usize>().ok();
        let (first, last) = place.split_once("..").or(place.split_once(['-', '–'])).unwrap_or((place, place));
        let (first, last) = (number(first)?, number(last)?);
        if path.is_empty() || first.max(last) == 0 {
            return None;
        }
        Some(Self { path, lines: first.min(last).saturating_sub(1)..first.max(last) })
    }

    pub fn to_link(&self) -> String {
        let Range { start, end } = self.lines;
        if end > start + 1 { format!("{}:{}-{end}", self.path, start + 1) } else { format!("{}:{end}", self.path) }
    }
}

/// What the lines of one link were.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cited {
    pub link: String,
    /// In bytes, without spacing.
    pub size: usize,
    hash: String,
    /// Where the file had the same lines twice, the hash takes in this many more.
    #[serde(default, skip_serializing_if = "is_zero")]
    above: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    below: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Cited {
    /// A record that cannot be read counts as none, and hides no other.
    pub fn all_in(line: &Fields) -> Vec<Self> {
        let records = fields::get(line, CITED).and_then(|records| records.as_array());
        records.into_iter().flatten().filter_map(|record| Self::deserialize(record).ok()).collect()
    }

    /// The same lines, for another link.
    pub fn for_link(&self, link: &str) -> Self {
        Self { link: link.to_owned(), ..self.clone() }
    }
}

/// Where a text has cited lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub lines: Range<usize>,
    /// With the lines around them that the hash takes in.
    pub with_margin: Range<usize>,
}

/// A file's text as it is compared. A row is a line that is not blank.
pub struct Listing {
    packed: String,
    /// Where each row starts in `packed`, and then where the last one ends.
    offsets: Vec<usize>,
    line_of_row: Vec<usize>,
}

impl Listing {
    pub fn of(text: &str) -> Self {
        let mut listing = Self { packed: String::new(), offsets: vec![0], line_of_row: Vec::new() };
        for (number, line) in text.lines().enumerate() {
            if !line.trim().is_empty() {
                listing.packed.extend(line.split_whitespace());
                listing.offsets.push(listing.packed.len());
                listing.line_of_row.push(number);
            }
        }
        listing
    }

    fn rows(&self, lines: &Range<usize>) -> Range<usize> {
        let row = |line: usize| self.line_of_row.partition_point(|&other| other < line);
        row(lines.start)..row(lines.end)
    }

    fn lines(&self, rows: &Range<usize>) -> Range<usize> {
        self.line_of_row[rows.start]..self.line_of_row[rows.end - 1] + 1
    }

    fn text(&self, rows: &Range<usize>) -> &str {
        &self.packed[self.offsets[rows.start]..self.offsets[rows.end]]
    }

    /// Each run of whole rows that has this many bytes.
    fn runs(&self, size: usize) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for (first, start) in self.offsets.iter().enumerate() {
            if let Ok(end) = self.offsets.binary_search(&start.saturating_add(size))
                && (1..=2 * MAX_CITED_LINES).contains(&(end - first))
            {
                runs.push(first..end);
            }
        }
        runs
    }

    /// Nothing where those lines are blank, past the end, or too many.
    pub fn record(&self, link: &str, lines: &Range<usize>) -> Option<Cited> {
        let rows = self.rows(lines);
        if rows.is_empty() || rows.len() > MAX_CITED_LINES {
            return None;
        }
        let mut hashed = rows.clone();
        for _ in 0..MAX_MARGIN {
            let text = self.text(&hashed);
            if self.runs(text.len()).iter().all(|other| *other == hashed || self.text(other) != text) {
                break;
            }
            hashed = hashed.start.saturating_sub(1)..(hashed.end + 1).min(self.line_of_row.len());
        }
        let text = self.text(&hashed);
        Some(Cited {
            link: link.to_owned(),
            size: text.len(),
            hash: hash(text),
            above: rows.start - hashed.start,
            below: hashed.end - rows.end,
        })
    }

    /// Of several copies, the nearest to where the link says.
    pub fn find(&self, cited: &Cited) -> Option<Place> {
        let linked = Citation::in_link(&cited.link)?.lines;
        let expected = self.rows(&linked);
        let mut runs = self.runs(cited.size);
        runs.sort_by_key(|run| run.start.saturating_add(cited.above).abs_diff(expected.start));
        let run = runs.into_iter().find(|run| hash(self.text(run)) == cited.hash)?;
        let first = run.start.saturating_add(cited.above).min(run.end - 1);
        let rows = first..run.end.saturating_sub(cited.below).max(first + 1);
        // A link may take in blank lines at its ends, and then they have not moved.
        let lines = if rows == expected { linked } else { self.lines(&rows) };
        Some(Place { lines, with_margin: self.lines(&run) })
    }
}

fn hash(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(old: &str, link: &str, new: &str) -> Option<Range<usize>> {
        let cited = Listing::of(old).record(link, &Citation::in_link(link).unwrap().lines).unwrap();
        Listing::of(new).find(&cited).map(|place| place.lines)
    }

    #[test]
    fn lines_are_cited_as_editors_and_forges_write_them() {
        for link in ["a.ts:10-20", "./a.ts:10–20", "a.ts#L10-L20", "a.ts:L10-20", "a.ts:10..20", "a.ts:20-10"] {
            assert_eq!(Citation::in_link(link), Some(Citation { path: "a.ts", lines: 9..20 }), "{link}");
        }
        assert_eq!(Citation::in_link("a.ts:10:5").unwrap().to_link(), "a.ts:10");
        for link in ["a.ts", "a.ts:0", "README.md#usage", "a.py::test_x", "https://example.invalid:8080", ":4"] {
            assert_eq!(Citation::in_link(link), None, "{link}");
        }
    }

    #[test]
    fn spacing_is_no_change() {
        let old = "fn a() {\n    call(one, two);\n}\n";
        assert_eq!(found(old, "a:1-3", "fn a() {\r\n\tcall(one, two);\r\n}"), Some(0..3));
        assert_eq!(found(old, "a:2", "// new\nfn a() {\n  call(\n    one, two\n  );\n}\n"), Some(2..5));
        assert_eq!(found(old, "a:1-3", "fn a() {\n    call(one, six);\n}\n"), None);
        assert_eq!(found(old, "a:1-3", "fn a() {\n    first();\n    call(one, two);\n}\n"), None);
    }

    #[test]
    fn a_copy_elsewhere_in_the_file_does_not_stand_in() {
        let old = "[mail]\nretries = 3\nhost = a\n[billing]\nretries = 3\nhost = b\n";
        assert_eq!(found(old, "a:5", &old.replace("[billing]\nretries = 3", "[billing]\nretries = 5")), None);
        assert_eq!(found(old, "a:5", &old.replace("[mail]\nretries = 3\n", "")), Some(2..3));
    }
}
