//! Cuts a damaged backlog into entries, stray text and everything else.

use std::collections::HashSet;

use crate::model::fault::is_conflict_marker;
use crate::model::task::keys::TaskKey;
use crate::model::{fields, id};
use crate::store::backlog::outline;
use crate::store::backlog::outline::{Line, Outline};
use crate::store::format::yaml;

/// What entries often have beside the keys that Meridian understands.
const OTHER_ENTRY_KEYS: [&str; 7] =
    ["description", "phase", "progress", "plan_path", "estimated_minutes", "completed_at", "completion_notes"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Starts with a dash, a bare `id:` or a brace.
    Entry,
    /// Text at the margin, such as `Add login` or `TASK-002: Add login`.
    Stray,
    /// A second `tasks:`, pasted along with its entries.
    Heading,
    /// Comments, and the file's other top-level keys.
    Other,
}

pub struct Block<'a> {
    pub kind: Kind,
    pub lines: Vec<Line<'a>>,
    /// Whether it stands after another top-level key, and so outside the list.
    pub astray: bool,
    /// The line of the key whose list, map or long text is still open.
    opener: Option<Line<'a>>,
}

impl<'a> Block<'a> {
    fn new(kind: Kind, lines: impl IntoIterator<Item = Line<'a>>, astray: bool) -> Self {
        let mut block = Self { kind, lines: Vec::new(), astray, opener: None };
        for line in lines {
            block.push(line);
        }
        block
    }

    fn push(&mut self, line: Line<'a>) {
        if !line.is_filler() && !self.nests(&line) {
            self.opener = if line.opens_block() { Some(line) } else { None };
        }
        self.lines.push(line);
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text).collect()
    }

    /// Whether the line is part of the list, map or long text that the entry's last key opened.
    fn nests(&self, line: &Line<'_>) -> bool {
        self.opener.is_some_and(|opener| is_under(&opener, line))
    }

    /// Whether a task here is one more item of another top-level key, such as `completed:`.
    fn takes_task(&self, line: &Line<'_>, next: Option<&Line<'_>>) -> bool {
        let extended = || [self.text().as_str(), line.text, next.map_or("", |next| next.text)].concat();
        self.lines.iter().any(|earlier| earlier.indent == line.indent && entry_id(earlier).is_some())
            || (line.is_item() && self.lines[0].opens_block() && yaml::parse(&extended()).is_ok())
    }
}

/// A list may stand level with its key, but a task is no item of `depends_on`.
pub(super) fn is_under(opener: &Line<'_>, line: &Line<'_>) -> bool {
    let is_next_task = || entry_id(line).is_some() && opener.pair().is_some_and(|(key, _)| is_entry_key(key));
    line.width() > opener.key_column() || (line.width() == opener.key_column() && line.is_item() && !is_next_task())
}

pub fn split<'a>(text: &'a str, outline: &Outline<'a>) -> Vec<Block<'a>> {
    let mut lines = outline::lines(text);
    lines.retain(|line| line.start >= outline.start && !is_conflict_marker(line.text.as_bytes()));
    let layout = Layout {
        margin: outline.heading.map_or(0, |heading| heading.indent),
        list_indent: outline.dash().find('-').unwrap_or(0),
        listed: lines.iter().filter_map(entry_id).collect(),
    };
    let mut blocks: Vec<Block<'a>> = Vec::new();
    let mut fillers: Vec<Line<'a>> = Vec::new();
    let mut astray = false;
    for (position, &line) in lines.iter().enumerate() {
        // Inside long text, a line that starts with `#` is text.
        let is_text = !line.content.is_empty() && blocks.last().is_some_and(|open| open.nests(&line));
        if line.is_filler() && !is_text {
            fillers.push(line);
            continue;
        }
        let kind = layout.starts(blocks.last(), &line, lines.get(position + 1));
        if kind.is_none()
            && let Some(open) = blocks.last_mut()
        {
            for filler in fillers.drain(..) {
                open.push(filler);
            }
            open.push(line);
            continue;
        }
        if !fillers.is_empty() {
            blocks.push(Block::new(Kind::Other, fillers.drain(..), astray));
        }
        if kind == Some(Kind::Other) {
            astray = true;
        }
        blocks.push(Block::new(kind.unwrap_or(Kind::Other), [line], astray));
    }
    if !fillers.is_empty() {
        blocks.push(Block::new(Kind::Other, fillers, astray));
    }
    blocks
}

struct Layout<'a> {
    margin: usize,
    list_indent: usize,
    listed: HashSet<&'a str>,
}

impl Layout<'_> {
    /// The kind of block that the line starts, or nothing if it belongs to the open one.
    fn starts(&self, open: Option<&Block<'_>>, line: &Line<'_>, next: Option<&Line<'_>>) -> Option<Kind> {
        let is_task = entry_id(line).is_some();
        let is_level = line.indent <= self.list_indent.max(self.margin);
        match open {
            Some(open) if open.kind == Kind::Other && is_task && is_level => {
                return if open.takes_task(line, next) { None } else { Some(Kind::Entry) };
            }
            Some(open) if open.kind == Kind::Other && (line.is_item() || line.indent > self.margin) => return None,
            Some(open) if matches!(open.kind, Kind::Entry | Kind::Stray) && open.nests(line) => return None,
            _ => {}
        }
        let entry = open.filter(|open| open.kind == Kind::Entry).map(|open| &open.lines[0]);
        // Where an entry opens with its id, the next id is the next entry, with or without a dash.
        let follows_id = entry.is_none_or(|first| entry_id(first).is_some());
        if (line.is_item() && (is_level || is_task)) || (is_task && (follows_id || line.indent <= self.margin)) {
            return Some(Kind::Entry);
        }
        if line.indent > self.margin {
            return None;
        }
        self.starts_at_margin(entry, line)
    }

    /// `entry` is the first line of the entry that is open.
    fn starts_at_margin(&self, entry: Option<&Line<'_>>, line: &Line<'_>) -> Option<Kind> {
        if line.content.starts_with('{') {
            return Some(Kind::Entry);
        }
        if line.content.eq_ignore_ascii_case("tasks:") {
            return Some(Kind::Heading);
        }
        if let Some((key, _)) = line.pair()
            && entry.is_some_and(|first| first.indent <= self.margin)
            && is_entry_key(key)
        {
            return None;
        }
        if named_id(line).is_some_and(|id| !self.listed.contains(&id)) {
            return Some(Kind::Stray);
        }
        // A key of several words is still a key.
        let is_key = line.pair().is_some()
            || line.content.ends_with(':')
            || yaml::parse(line.content).is_ok_and(|value| value.is_mapping());
        if is_key || ["---", "..."].contains(&line.content) { Some(Kind::Other) } else { Some(Kind::Stray) }
    }
}

pub fn is_entry_key(key: &str) -> bool {
    match TaskKey::of(key) {
        Some(known) => known != TaskKey::Id,
        None => OTHER_ENTRY_KEYS.iter().any(|other| fields::same_key(other, key)),
    }
}

/// The task id in `- id: TASK-002`.
pub(super) fn entry_id<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (key, value) = line.pair()?;
    let id = value.split_whitespace().next()?.trim_matches(['"', '\'']);
    if key.eq_ignore_ascii_case("id") && id::has_prefix(id, id::TASK_PREFIX) { Some(id) } else { None }
}

/// The task id in `TASK-002: Add login` or `- TASK-002 Add login`.
pub fn named_id<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.item().split([' ', ':']).next().filter(|word| id::has_prefix(word, id::TASK_PREFIX))
}
