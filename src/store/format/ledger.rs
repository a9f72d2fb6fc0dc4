//! A file seen as entries and the text between them, so that one entry can change, leave or come back alone.

use std::ops::Range;

use bytes::Bytes;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::model::text::BOM;
use crate::store::format::blob::Blob;
use crate::store::fs::disk;

#[derive(Debug)]
struct Item {
    /// Comments and blank lines since the entry before.
    gap: Vec<u8>,
    id: Option<String>,
    /// Part of the file's own buffer until it changes, since a change leaves nearly all entries alone.
    text: Bytes,
}

#[derive(Debug)]
pub struct Ledger {
    pub head: Vec<u8>,
    pub newline: &'static str,
    items: Vec<Item>,
    /// Those that it has or has had, in lower case, so that adding many entries needs no search for each.
    ids: HashSet<String>,
    tail: Vec<u8>,
    lacks_final_newline: bool,
}

/// An entry with its place, told by its neighbours so that it still holds after other edits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Placed {
    pub id: String,
    pub text: Blob,
    /// Lines that come and go with it: a blank separator, or the comment of an entry that moves.
    above: Blob,
    below: Blob,
    previous: Option<String>,
    next: Option<String>,
    /// How many lines lie between the previous entry and this one.
    lines_after_previous: usize,
    /// Whether the file had no final newline, where what was left of it could not show that.
    #[serde(default)]
    ended_open: bool,
}

impl Placed {
    pub fn with_text(self, text: Vec<u8>) -> Self {
        Self { text: text.into(), ..self }
    }
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

/// A comment indented further than an entry reads as the end of the entry above it.
fn is_deeper(line: &[u8], entry: &[u8]) -> bool {
    let indent = |text: &[u8]| text.len() - text.trim_ascii_start().len();
    !is_blank(line) && indent(line) > indent(entry)
}

impl Ledger {
    /// `text` ends in a newline; `lacks_final_newline` says that the file did not.
    pub fn new(
        text: &Bytes,
        lacks_final_newline: bool,
        start: usize,
        entries: impl IntoIterator<Item = (Range<usize>, Option<String>)>,
    ) -> Self {
        let mut end = start;
        let mut items = Vec::new();
        for (range, id) in entries {
            items.push(Item { gap: text[end..range.start].to_vec(), id, text: text.slice(range.clone()) });
            end = range.end;
        }
        Self {
            head: text[..start].to_vec(),
            newline: disk::newline(text),
            ids: items.iter().filter_map(|item| Some(item.id.as_ref()?.to_ascii_lowercase())).collect(),
            items,
            tail: text[end..].to_vec(),
            lacks_final_newline,
        }
    }

    pub fn closed_text(&self) -> Vec<u8> {
        let mut parts: Vec<&[u8]> = vec![&self.head];
        for item in &self.items {
            parts.push(&item.gap);
            parts.push(&item.text);
        }
        parts.push(&self.tail);
        parts.concat()
    }

    pub fn text(&self) -> Vec<u8> {
        let mut text = self.closed_text();
        if self.lacks_final_newline && self.can_end_open(&text) {
            text.truncate(text.len() - if text.ends_with(b"\r\n") { 2 } else { 1 });
        }
        text
    }

    /// The last line ending has to stay if it is all of its line, or the only sign that the file uses CRLF.
    fn can_end_open(&self, text: &[u8]) -> bool {
        let mut lines = lines(text.strip_prefix(BOM.as_bytes()).unwrap_or(text));
        let has_last_line =
            lines.next_back().is_some_and(|line| line.ends_with(b"\n") && !matches!(line, b"\n" | b"\r\n"));
        has_last_line && (self.newline == "\n" || lines.next().is_some())
    }

    pub fn entries(&self) -> impl Iterator<Item = &[u8]> {
        self.items.iter().map(|item| &item.text[..])
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn positions<'a>(&'a self, id: &'a str) -> impl DoubleEndedIterator<Item = usize> + 'a {
        let has_id = move |item: &Item| item.id.as_ref().is_some_and(|written| written.eq_ignore_ascii_case(id));
        let searched = if self.ids.contains(&id.to_ascii_lowercase()) { self.items.len() } else { 0 };
        (0..searched).filter(move |&position| has_id(&self.items[position]))
    }

    pub fn entry(&self, position: usize) -> &[u8] {
        &self.items[position].text
    }

    pub fn replace(&mut self, position: usize, text: Vec<u8>) {
        self.items[position].text = text.into();
    }

    fn gap(&self, position: usize) -> &Vec<u8> {
        self.items.get(position).map_or(&self.tail, |item| &item.gap)
    }

    fn gap_mut(&mut self, position: usize) -> &mut Vec<u8> {
        self.items.get_mut(position).map_or(&mut self.tail, |item| &mut item.gap)
    }

    /// The blank line that this file keeps between entries, or nothing.
    fn separator(&self) -> &[u8] {
        let first_lines = self.items.iter().skip(1).filter_map(|item| lines(&item.gap).next());
        let blanks: Vec<&[u8]> = first_lines.filter(|line| is_blank(line)).collect();
        match blanks.last() {
            Some(blank) if blanks.len() * 2 >= self.items.len() => blank,
            _ => &[],
        }
    }

    fn id_before(&self, gap: usize) -> Option<String> {
        self.items[..gap].iter().rev().find_map(|item| item.id.clone())
    }

    fn id_after(&self, gap: usize) -> Option<String> {
        self.items[gap..].iter().find_map(|item| item.id.clone())
    }

    /// The place for an entry right after the one before `gap`. `comments` go above it.
    pub fn place_after(&self, gap: usize, id: &str, comments: &[u8], text: Vec<u8>) -> Placed {
        Placed {
            id: id.to_owned(),
            text: text.into(),
            above: [self.separator(), comments].concat().into(),
            below: Blob::default(),
            previous: self.id_before(gap),
            next: self.id_after(gap),
            lines_after_previous: self.unnamed_lines(gap),
            ended_open: false,
        }
    }

    /// The place for an entry just above another one and that one's comment.
    pub fn place_before(&self, position: usize, id: &str, comments: &[u8], text: Vec<u8>) -> Placed {
        let gap = self.gap(position);
        Placed {
            above: comments.to_vec().into(),
            below: self.separator().to_vec().into(),
            lines_after_previous: self.unnamed_lines(position) + lines(gap).count()
                - lines(self.comments(position)).count(),
            ..self.place_after(position, id, &[], text)
        }
    }

    pub fn place_last(&self, id: &str, text: Vec<u8>) -> Placed {
        self.place_after(self.items.len(), id, &[], text)
    }

    /// The place after every line of the file, so that adding there is a plain append.
    pub fn place_at_end(&self, id: &str, text: Vec<u8>) -> Placed {
        let end = self.items.len();
        Placed {
            id: id.to_owned(),
            text: text.into(),
            previous: self.id_before(end),
            lines_after_previous: self.unnamed_lines(end) + lines(&self.tail).count(),
            ..Placed::default()
        }
    }

    /// An entry that leaves with none of the lines around it.
    pub fn leaving_alone(&self, position: usize) -> Placed {
        let item = &self.items[position];
        Placed { id: item.id.clone().unwrap_or_default(), text: item.text.to_vec().into(), ..Placed::default() }
    }

    /// The comment lines just above an entry, with no blank line between.
    pub fn comments(&self, position: usize) -> &[u8] {
        let Item { gap, text, .. } = &self.items[position];
        let attached = lines(gap).rev().take_while(|line| !is_blank(line) && !is_deeper(line, text));
        &gap[gap.len() - attached.map(<[u8]>::len).sum::<usize>()..]
    }

    /// An entry that leaves with one blank separator. Its comment stays.
    pub fn leaving(&self, position: usize) -> Placed {
        self.leaving_with(position, &[])
    }

    pub fn leaving_with_comments(&self, position: usize) -> Placed {
        self.leaving_with(position, self.comments(position))
    }

    fn leaving_with(&self, position: usize, comments: &[u8]) -> Placed {
        let item = &self.items[position];
        let following = self.gap(position + 1);
        let blank_above = lines(&item.gap[..item.gap.len() - comments.len()]).next_back().filter(|line| is_blank(line));
        let blank_below = lines(following).next().filter(|line| is_blank(line));
        let is_last = position + 1 == self.items.len();
        let (above, below): (&[u8], &[u8]) = match (blank_above, blank_below) {
            (Some(above), _) if is_last && position > 0 => (above, &[]),
            (_, Some(below)) if !is_last && (blank_above.is_some() || position == 0) => (&[], below),
            _ => (&[], &[]),
        };
        Placed {
            above: [above, comments].concat().into(),
            below: below.to_vec().into(),
            ..self.leaving_alone(position)
        }
    }

    /// Takes the entry out, with those of its surrounding lines that are still there, and says where it was.
    pub fn remove(&mut self, position: usize, leaving: &Placed) -> Placed {
        let item = self.items.remove(position);
        let following = std::mem::take(self.gap_mut(position));
        let kept_above =
            item.gap.strip_suffix(&leaving.above[..]).filter(|kept| kept.is_empty() || kept.ends_with(b"\n"));
        let kept_above = kept_above.unwrap_or(&item.gap);
        let kept_below = following.strip_prefix(&leaving.below[..]).unwrap_or(&following);
        *self.gap_mut(position) = [kept_above, kept_below].concat();

        Placed {
            id: leaving.id.clone(),
            above: item.gap[kept_above.len()..].to_vec().into(),
            below: following[..following.len() - kept_below.len()].to_vec().into(),
            lines_after_previous: lines(kept_above).count() + self.unnamed_lines(position),
            text: item.text.to_vec().into(),
            ended_open: self.lacks_final_newline && !self.can_end_open(&self.closed_text()),
            previous: self.id_before(position),
            next: self.id_after(position),
        }
    }

    /// The lines taken by entries without an id, such as a damaged memory, just before `gap`.
    fn unnamed_lines(&self, gap: usize) -> usize {
        let unnamed = self.items[..gap].iter().rev().take_while(|item| item.id.is_none());
        unnamed.map(|item| lines(&item.gap).count() + lines(&item.text).count()).sum()
    }

    pub fn insert(&mut self, placed: &Placed) {
        let find = |id: &Option<String>| self.positions(id.as_ref()?).next_back();
        let (mut position, mut skip) = match (find(&placed.previous), find(&placed.next)) {
            (Some(previous), _) => (previous + 1, placed.lines_after_previous),
            (None, _) if placed.previous.is_none() => (0, placed.lines_after_previous),
            (None, Some(next)) => (next, 0),
            (None, None) => (self.items.len(), 0),
        };
        while let Some(item) = self.items.get(position).filter(|item| item.id.is_none())
            && let Some(left) = skip.checked_sub(lines(&item.gap).count() + lines(&item.text).count())
        {
            position += 1;
            skip = left;
        }
        let gap = std::mem::take(self.gap_mut(position));
        let is_filler = |line: &&[u8]| is_blank(line) || line.trim_ascii_start().starts_with(b"#");
        let fillers: Vec<&[u8]> = lines(&gap).take_while(is_filler).collect();
        let deep = fillers.iter().rposition(|line| is_deeper(line, &placed.text)).map_or(0, |last| last + 1);
        let (above, below) = gap.split_at(fillers.iter().take(skip.max(deep)).map(|line| line.len()).sum());
        *self.gap_mut(position) = [&placed.below, below].concat();
        let gap = [above, &placed.above].concat();
        self.ids.insert(placed.id.to_ascii_lowercase());
        self.items.insert(position, Item { gap, id: Some(placed.id.clone()), text: placed.text.to_vec().into() });
        // At most one entry followed it then; with more, the file has grown and keeps its ending.
        if placed.ended_open && self.items.len() <= position + 2 {
            self.lacks_final_newline = true;
        }
    }
}
