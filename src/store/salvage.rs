//! Reads what it can from a backlog that is not a clean list of entries, and mends it where there is one way to.

use super::{
    disk,
    outline::{self, Line, Outline},
    task_list::{Entry, Reading, entry_text},
    yaml,
};
use crate::model::{
    fault::{Fault, FaultKind, conflicts, is_conflict_marker},
    fields::{self, Fields},
    id,
    task::DEPENDENCY_KEYS,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// Starts with a dash, or with a bare `id:`.
    Entry,
    /// Text at the margin, such as `Add login` or `TASK-002: Add login`.
    Stray,
    /// Comments, and the file's other top-level keys.
    Other,
}

struct Block<'a> {
    kind: Kind,
    lines: Vec<Line<'a>>,
    /// Whether it stands after another top-level key, and so outside the list.
    astray: bool,
}

impl Block<'_> {
    fn text(&self) -> String {
        self.lines.iter().map(|line| line.text).collect()
    }
}

/// `folders` are the names under `tasks/`: the best record of which task a line without an id was meant for.
pub fn read(file: &str, text: &str, folders: &[String]) -> Reading {
    let outline = Outline::of(text);
    let (dash, newline) = (outline.dash(), disk::newline(text.as_bytes()));
    let blocks = blocks(text, &outline);
    let mut spare_ids = ids_for_strays(&blocks, folders).into_iter();
    let mut reading = Reading { faults: conflicts(file, text.as_bytes()), ..Reading::default() };
    let has_conflicts = !reading.faults.is_empty();
    let (mut pieces, mut list_end, mut mended): (Vec<String>, usize, Vec<Fault>) = (Vec::new(), 0, Vec::new());

    for block in &blocks {
        let (first, source) = (block.lines[0], block.text());
        let fault = |message: String| Fault::new(FaultKind::Unreadable, file, Some(first.number), message);
        if block.kind == Kind::Other {
            pieces.push(source);
            continue;
        }
        let is_in_place = !block.astray && first.is_item() && first.text.starts_with(dash.trim_end());
        let (entry, repair) = match parse_entry(&source) {
            Some(entry) if is_in_place => (Some(entry), None),
            _ => {
                let id = named_id(&first)
                    .map(str::to_owned)
                    .or_else(|| (block.kind == Kind::Stray).then(|| spare_ids.next())?);
                let repair = mend(block, id.as_deref(), &dash, newline);
                (repair.as_deref().and_then(parse_entry), repair)
            }
        };
        match (&entry, &repair) {
            (Some(_), None) => {}
            (Some(entry), Some(_)) => {
                let id = fields::text(entry, "id").unwrap_or_default();
                mended.push(fault(format!("{id} is not a well-formed entry of the task list")));
            }
            (None, Some(_)) => mended.push(fault(format!("\"{}\" belongs to no task", first.content))),
            // Inside a conflict both sides' keys are there, which the marker's own fault explains.
            (None, None) if has_conflicts => {}
            (None, None) => reading.faults.push(match yaml::parse(&source) {
                Ok(_) => fault("this entry has no id".to_owned()).hint("give it an `id:` of its own"),
                Err(error) => Fault {
                    line: Some(first.number + error.line.unwrap_or(1).min(block.lines.len()) - 1),
                    ..fault(error.cause)
                },
            }),
        }
        if let Some(fields) =
            entry.or_else(|| Some(plain_fields(&block.lines)).filter(|found| fields::text(found, "id").is_some()))
        {
            reading.entries.push(Entry { line: first.number, fields });
        }
        let piece = repair.unwrap_or(source);
        if block.astray {
            pieces.insert(list_end, piece);
            list_end += 1;
        } else {
            pieces.push(piece);
            list_end = pieces.len();
        }
    }

    let head = match (outline.heading, outline.opened_heading()) {
        (Some(heading), Some(opened)) => format!("{}{opened}", &text[..heading.start]),
        _ => text[..outline.start].to_owned(),
    };
    let repaired = head + &pieces.concat();
    match yaml::parse(&repaired) {
        Ok(_) if !has_conflicts && !mended.is_empty() => reading.repaired = Some(repaired),
        Err(error) if reading.faults.is_empty() => {
            reading.faults.extend(yaml::parse(text).err().unwrap_or(error).faults(file, &[]))
        }
        _ => {}
    }
    let is_repairable = reading.repaired.is_some();
    reading
        .faults
        .extend(mended.into_iter().map(|fault| if is_repairable { fault.fixed_by("repairs it") } else { fault }));
    reading
}

fn blocks<'a>(text: &'a str, outline: &Outline<'a>) -> Vec<Block<'a>> {
    let margin = outline.heading.map_or(0, |heading| heading.indent);
    let list_indent = outline.dash().find('-').unwrap_or(0);
    let lines = outline::lines(text);
    let listed: Vec<&str> = lines.iter().filter_map(entry_id).collect();
    let mut blocks: Vec<Block<'a>> = Vec::new();
    let mut fillers: Vec<Line<'a>> = Vec::new();
    let mut astray = false;
    for line in
        lines.into_iter().filter(|line| line.start >= outline.start && !is_conflict_marker(line.text.as_bytes()))
    {
        if line.is_filler() {
            fillers.push(line);
            continue;
        }
        let open = blocks.last();
        let continues_bare_entry = open.is_some_and(|block| block.kind == Kind::Entry && !block.lines[0].is_item());
        let in_margin_list =
            open.and_then(|block| block.lines.get(1)).is_some_and(|second| second.is_item() && second.indent <= margin);
        let kind = match line.pair() {
            _ if line.is_item() && !astray && (line.indent <= list_indent || entry_id(&line).is_some()) => {
                Some(Kind::Entry)
            }
            _ if line.indent > margin => None,
            _ if entry_id(&line).is_some()
                && !(in_margin_list && open.is_some_and(|block| block.kind == Kind::Other)) =>
            {
                Some(Kind::Entry)
            }
            _ if line.is_item() => None,
            Some((key, _)) if continues_bare_entry && is_entry_key(key) => None,
            _ if named_id(&line).is_some_and(|id| !listed.contains(&id)) => Some(Kind::Stray),
            Some(_) => Some(Kind::Other),
            None if ["---", "..."].contains(&line.content) => Some(Kind::Other),
            None => Some(Kind::Stray),
        };
        match (kind, blocks.last_mut()) {
            (None, Some(block)) => block.lines.extend(fillers.drain(..).chain([line])),
            (kind, _) => {
                if !fillers.is_empty() {
                    blocks.push(Block { kind: Kind::Other, lines: std::mem::take(&mut fillers), astray });
                }
                astray |= kind == Some(Kind::Other);
                blocks.push(Block { kind: kind.unwrap_or(Kind::Other), lines: vec![line], astray });
            }
        }
    }
    if !fillers.is_empty() {
        blocks.push(Block { kind: Kind::Other, lines: fillers, astray });
    }
    blocks
}

fn is_entry_key(key: &str) -> bool {
    ["title", "status", "priority", "path", "type"].iter().chain(&DEPENDENCY_KEYS).any(|own| fields::same_key(own, key))
}

/// The task id in `- id: TASK-002`.
fn entry_id<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (key, value) = line.pair()?;
    let id = value.split_whitespace().next()?.trim_matches(['"', '\'']);
    (key.eq_ignore_ascii_case("id") && id::has_prefix(id, id::TASK_PREFIX)).then_some(id)
}

/// The task id in `TASK-002: Add login` or `- TASK-002 Add login`.
fn named_id<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.item().split([' ', ':']).next().filter(|word| id::has_prefix(word, id::TASK_PREFIX))
}

/// Lines without an id pair up with the folders that nothing names, but only if there are as many of each.
fn ids_for_strays(blocks: &[Block<'_>], folders: &[String]) -> Vec<String> {
    let lines = || blocks.iter().filter(|block| block.kind != Kind::Other).flat_map(|block| &block.lines);
    let is_named = |folder: &str| {
        lines().any(|line| {
            let is_path = line.pair().is_some_and(|(key, path)| key == "path" && path.contains(&format!("/{folder}")));
            is_path
                || entry_id(line)
                    .or(named_id(line).filter(|_| line.indent == 0))
                    .is_some_and(|id| id.eq_ignore_ascii_case(folder))
        })
    };
    let strays = blocks.iter().filter(|block| block.kind == Kind::Stray && named_id(&block.lines[0]).is_none()).count();
    if strays == 0 {
        return Vec::new();
    }
    let spare: Vec<String> = folders.iter().filter(|folder| !is_named(folder)).cloned().collect();
    if spare.len() == strays { spare } else { Vec::new() }
}

fn parse_entry(text: &str) -> Option<Fields> {
    let [entry] =
        <[serde_json::Value; 1]>::try_from(yaml::to_json(yaml::parse(text).ok()?).as_array()?.clone()).ok()?;
    entry.as_object().filter(|entry| fields::text(entry, "id").is_some()).cloned()
}

/// The block as a sound entry; stray text that fits no task becomes a comment.
fn mend(block: &Block<'_>, id: Option<&str>, dash: &str, newline: &str) -> Option<String> {
    let first = block.lines[0];
    let opening = match id {
        None if block.kind == Kind::Stray => {
            return Some(block.lines.iter().map(|line| format!("# {}", line.text)).collect());
        }
        None => format!("{dash}{}{newline}", first.item()),
        Some(id) => {
            let title = first.item().strip_prefix(id).unwrap_or(first.item()).trim_start_matches([':', ' ', '-', '–']);
            let title = yaml::parse(title)
                .ok()
                .filter(|_| title.starts_with(['"', '\'']))
                .and_then(|value| value.as_str().map(str::to_owned))
                .unwrap_or_else(|| title.to_owned());
            let own = plain_fields(&block.lines[1..]);
            let mut pairs =
                vec![("id", yaml::word(id)), ("title", yaml::quoted(&title)), ("status", "todo".to_owned())];
            pairs.retain(|(key, _)| fields::get(&own, key).is_none() && !(*key == "title" && title.is_empty()));
            entry_text(dash, newline, &pairs)
        }
    };
    let width = |line: &Line<'_>| line.text[..line.indent].replace('\t', "    ").len();
    let rest = &block.lines[1..];
    let least = rest.iter().filter(|line| !line.is_filler()).map(width).min().unwrap_or(0);
    // The gentlest repair that parses wins: indentation alone, then known keys lined up, then values quoted.
    [(false, false), (true, false), (true, true)].into_iter().find_map(|(line_up, quote)| {
        let mut text = opening.clone();
        for line in rest {
            let is_known = line_up && !line.is_item() && line.pair().is_some_and(|(key, _)| is_entry_key(key));
            let depth = if is_known { 0 } else { width(line).saturating_sub(least) };
            let indent = if line.content.is_empty() { 0 } else { dash.len() + depth };
            let content = match line.pair() {
                Some((key, value)) if quote && depth == 0 && !line.is_item() && needs_quotes(value) => {
                    format!("{key}: {}", yaml::quoted(value))
                }
                _ => line.content.to_owned(),
            };
            text.push_str(&format!("{}{content}{newline}", " ".repeat(indent)));
        }
        parse_entry(&text).map(|_| text)
    })
}

/// A value that opens a quote or a list and never closes it could end anywhere, so it is left to a person.
fn needs_quotes(value: &str) -> bool {
    let is_open = |opening: char, closing: char| value.starts_with(opening) && !value[1..].contains(closing);
    let is_unclosed = is_open('"', '"') || is_open('\'', '\'') || is_open('[', ']') || is_open('{', '}');
    !is_unclosed && !value.starts_with('*') && yaml::parse(&format!("key: {value}")).is_err()
}

/// The `key: value` lines of an entry, each read alone. The first of a repeated key counts.
pub fn plain_fields(lines: &[Line<'_>]) -> Fields {
    let mut found = Fields::new();
    for (key, value) in lines.iter().filter_map(Line::pair) {
        let parsed =
            yaml::parse(value).ok().map(yaml::to_json).filter(|parsed| parsed.is_string() || parsed.is_array());
        let as_written = || value.split(" #").next().unwrap_or(value).trim_matches(['"', '\'', ' ']).into();
        found.entry(key).or_insert_with(|| parsed.unwrap_or_else(as_written));
    }
    found
}
