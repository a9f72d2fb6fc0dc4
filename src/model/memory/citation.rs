//! A link such as `src/auth.ts:10-20` cites lines of code. A memory keeps a hash of them, never the code itself.
//!
//! What a formatter changes does not count, so lines that were only indented, wrapped or moved are still the same.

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
/// Fewer bytes could stand somewhere else by chance.
const DISTINCTIVE_BYTES: usize = 40;
/// In these files, indentation has a meaning.
const NESTED_BY_INDENT: [&str; 3] = [".py", ".yaml", ".yml"];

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
    /// In bytes, as they are compared.
    size: usize,
    hash: String,
    /// Where the file had the same lines twice, the hash takes in this many more.
    #[serde(default, skip_serializing_if = "is_zero")]
    above: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    below: usize,
    /// For a short passage, a byte for the line on each side. It has moved only if one of them came along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    beside: Option<[u8; 2]>,
    /// Where indentation has a meaning: how many lines they were, and a hash of their levels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    nesting: Option<(usize, String)>,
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

    pub fn is_distinctive(&self) -> bool {
        self.size >= DISTINCTIVE_BYTES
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

/// A file's text as it is compared. A row is a line of which something is left.
pub struct Listing {
    packed: String,
    /// Where each row starts in `packed`, and then where the last one ends.
    offsets: Vec<usize>,
    line_of_row: Vec<usize>,
    indent_of_row: Vec<usize>,
}

impl Listing {
    pub fn of(text: &str) -> Self {
        let mut listing =
            Self { packed: String::new(), offsets: vec![0], line_of_row: Vec::new(), indent_of_row: Vec::new() };
        for (number, line) in text.lines().enumerate() {
            let row = without_layout(line);
            if !row.is_empty() {
                listing.packed += &row;
                listing.indent_of_row.push(line.len() - line.trim_start().len());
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

    fn beside(&self, rows: &Range<usize>) -> [u8; 2] {
        let byte = |row: Option<usize>| {
            let text = row.filter(|&row| row < self.line_of_row.len()).map_or("", |row| self.text(&(row..row + 1)));
            Sha256::digest(text)[0]
        };
        [byte(rows.start.checked_sub(1)), byte(Some(rows.end))]
    }

    fn nesting(&self, rows: &Range<usize>) -> (usize, String) {
        let indents = &self.indent_of_row[rows.clone()];
        // Each line's level is its rank among the widths, which stays when four spaces become two.
        let mut widths = indents.to_vec();
        widths.sort_unstable();
        widths.dedup();
        let levels: Vec<usize> = indents.iter().map(|indent| widths.partition_point(|width| width < indent)).collect();
        (rows.len(), hash(&format!("{levels:?}")))
    }

    fn is_passage(&self, run: &Range<usize>, cited: &Cited, expected: &Range<usize>) -> bool {
        let is_accompanied = |[above, below]: [u8; 2]| {
            let now = self.beside(run);
            run.start == expected.start || now[0] == above || now[1] == below
        };
        // Wrapped otherwise, they cannot be compared line by line.
        let is_nested_alike = |nesting: &(usize, String)| nesting.0 != run.len() || *nesting == self.nesting(run);
        hash(self.text(run)) == cited.hash
            && cited.beside.is_none_or(is_accompanied)
            && cited.nesting.as_ref().is_none_or(is_nested_alike)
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
        let is_nested = hashed.len() > 1 && NESTED_BY_INDENT.iter().any(|ending| linked_path(link).0.ends_with(ending));
        Some(Cited {
            beside: (text.len() < DISTINCTIVE_BYTES && hashed == rows).then(|| self.beside(&rows)),
            nesting: is_nested.then(|| self.nesting(&hashed)),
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
        let run = runs.into_iter().find(|run| self.is_passage(run, cited, &expected))?;
        let first = run.start.saturating_add(cited.above).min(run.end - 1);
        let rows = first..run.end.saturating_sub(cited.below).max(first + 1);
        // A link may take in blank lines at its ends, and then they have not moved.
        let lines = if rows == expected { linked } else { self.lines(&rows) };
        Some(Place { lines, with_margin: self.lines(&run) })
    }
}

/// Without spaces, commas and semicolons, and with one kind of quotes. What stands in quotes stays as it is.
fn without_layout(line: &str) -> String {
    let mut row = String::new();
    let mut rest = line;
    while let Some(mark) = rest.chars().next() {
        rest = &rest[mark.len_utf8()..];
        // An apostrophe follows a word, and a string at most a prefix such as `f`.
        let opens = mark == '"' || (mark == '\'' && !is_apostrophe(&line[..line.len() - rest.len() - 1], rest));
        if opens && let Some((quoted, after)) = rest.split_once(mark) {
            row.extend(["\"", quoted, "\""]);
            rest = after;
        } else if !mark.is_whitespace() && !matches!(mark, ',' | ';') {
            row.push(mark);
        }
    }
    row
}

fn is_apostrophe(before: &str, after: &str) -> bool {
    before.chars().rev().take_while(|letter| letter.is_alphabetic()).count() > 1
        && after.starts_with(char::is_alphabetic)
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
    fn a_formatter_changes_nothing_but_a_string_or_a_level_does() {
        let old = "const a = call('x', f'y')\n";
        assert_eq!(found(old, "a.js:1", "const a = call(\n  \"x\",\n  f\"y\",\n);\n"), Some(0..4));
        assert_eq!(found("SEP = ' '\n", "a.py:1", "SEP = ''\n"), None);
        assert_eq!(found("SEP = ','\n", "a.py:1", "SEP = ';'\n"), None);

        let old = "if admin:\n    log()\n    purge()\n";
        assert_eq!(found(old, "a.py:1-3", "if admin:\n    log()\npurge()\n"), None);
        assert_eq!(found(old, "a.py:1-3", "try:\n  if admin:\n    log()\n    purge()\n"), Some(1..4));
    }

    #[test]
    fn a_short_line_has_moved_only_if_a_neighbour_came_along() {
        let old = "prod:\n  debug: false\ndev:\n  debug: true\n";
        assert_eq!(found(old, "a.yml:2", "prod:\n  debug: true\ndev:\n  debug: false\n"), None);
        assert_eq!(found(old, "a.yml:2", "dev:\n  debug: true\nprod:\n  debug: false\n"), Some(3..4));
    }

    #[test]
    fn a_copy_elsewhere_in_the_file_does_not_stand_in() {
        let old = "[mail]\nretries = 3\nhost = a\n[billing]\nretries = 3\nhost = b\n";
        assert_eq!(found(old, "a:5", &old.replace("[billing]\nretries = 3", "[billing]\nretries = 5")), None);
        assert_eq!(found(old, "a:5", &old.replace("[mail]\nretries = 3\n", "")), Some(2..3));
    }
}
