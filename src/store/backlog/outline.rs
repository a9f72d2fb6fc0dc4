//! Finds the task list and its entries in a backlog by indentation alone, which also works where the YAML is broken.

use std::ops::Range;

use crate::model::fault::is_conflict_marker;
use crate::model::text::BOM;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: usize,
    pub start: usize,
    /// With its line ending.
    pub text: &'a str,
    pub indent: usize,
    pub content: &'a str,
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_filler(&self) -> bool {
        self.content.is_empty() || self.content.starts_with('#')
    }

    pub fn is_item(&self) -> bool {
        self.content == "-" || self.content.starts_with("- ")
    }

    /// The content after its dash, if it has one.
    pub fn item(&self) -> &'a str {
        if self.is_item() { self.content[1..].trim_start() } else { self.content }
    }

    /// The indentation in columns, since tabs and spaces may be mixed.
    pub fn width(&self) -> usize {
        self.text[..self.indent].bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum()
    }

    pub(super) fn key_column(&self) -> usize {
        self.width() + self.content.len() - self.item().len()
    }

    /// Whether this is a key whose value is on the lines below.
    pub(super) fn opens_block(&self) -> bool {
        self.pair().is_some_and(|(_, value)| value.is_empty() || value.starts_with(['|', '>', '#', '&']))
    }

    /// A one-word key and what follows its colon.
    pub fn pair(&self) -> Option<(&'a str, &'a str)> {
        let (key, value) = self.item().split_once(':')?;
        let key = key.trim_end().trim_matches(['"', '\'']);
        let is_key =
            !key.is_empty() && !key.contains([' ', '{']) && (value.is_empty() || value.starts_with([' ', '\t']));
        if is_key { Some((key, value.trim())) } else { None }
    }
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    each_line(text).collect()
}

fn each_line(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = if text.starts_with(BOM) { BOM.len() } else { 0 };
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1).chain([text.len()]);
    ends.zip(1..).filter_map(move |(end, number)| {
        let line = &text[start..end];
        let indent = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let found = Line { number, start, text: line, indent, content: line[indent..].trim() };
        start = end;
        if line.is_empty() { None } else { Some(found) }
    })
}

/// An entry without the comments and blank lines around it.
#[derive(Debug)]
pub struct OutlinedEntry<'a> {
    pub first_line: Line<'a>,
    pub text: &'a str,
}

impl OutlinedEntry<'_> {
    pub fn range(&self) -> Range<usize> {
        self.first_line.start..self.first_line.start + self.text.len()
    }
}

#[derive(Debug, Default)]
pub struct Outline<'a> {
    /// The `tasks:` line. A file that is nothing but a list has none.
    pub heading: Option<Line<'a>>,
    /// Where the lines of the list begin: at the end of the text if there is no list.
    pub start: usize,
    pub entries: Vec<OutlinedEntry<'a>>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let is_content = |line: &Line<'_>| {
            !line.is_filler()
                && line.content != "---"
                && !line.content.starts_with('%')
                && !is_conflict_marker(line.text.as_bytes())
        };
        let Some(first) = each_line(text).find(is_content) else {
            return Self { start: text.len(), ..Self::default() };
        };
        let is_heading = |line: &Line<'_>| {
            line.indent == first.indent
                && !line.is_item()
                && line.pair().is_some_and(|(key, _)| key.eq_ignore_ascii_case("tasks"))
        };
        let heading = each_line(text).find(is_heading);
        let start = match heading {
            Some(heading) => heading.end(),
            None if first.is_item() => first.start,
            None => text.len(),
        };
        let mut entries: Vec<OutlinedEntry<'a>> = Vec::new();
        for line in each_line(text).filter(|line| line.start >= start && !line.content.is_empty()) {
            let indent = entries.first().map_or(line.indent, |entry| entry.first_line.indent);
            if line.indent > indent
                && let Some(open) = entries.last_mut()
            {
                open.text = &text[open.first_line.start..line.end()];
            } else if line.is_item() && line.indent == indent {
                entries.push(OutlinedEntry { first_line: line, text: line.text });
            } else if !line.is_filler() {
                break;
            }
        }
        Self { heading, start, entries }
    }

    /// What stands before an entry's first key in this file, such as `  - `.
    pub fn dash(&self) -> String {
        match self.entries.first().map(|entry| entry.first_line) {
            Some(line) if !line.item().is_empty() => {
                line.text[..line.indent + line.content.len() - line.item().len()].replace('\t', "  ")
            }
            Some(line) => format!("{}- ", " ".repeat(line.indent)),
            None => format!("{}  - ", " ".repeat(self.heading.map_or(0, |heading| heading.indent))),
        }
    }

    /// The heading with `[]`, `~` or `null` taken off, so that entries can follow it.
    pub(super) fn opened_heading(&self) -> Option<String> {
        let heading = self.heading?;
        let value = heading.pair()?.1.split('#').next()?.trim();
        let is_empty_list = ["[]", "[ ]", "~", "null"].contains(&value);
        Some(if is_empty_list { heading.text.replacen(&format!(" {value}"), "", 1) } else { heading.text.to_owned() })
    }
}
