//! Mends one entry key by key, so that what stands under a key stays under it.

use crate::model::fields;
use crate::model::fields::Fields;
use crate::store::backlog::entry::entry_text;
use crate::store::backlog::outline::Line;
use crate::store::backlog::salvage::blocks::{Block, Kind, is_entry_key, is_under};
use crate::store::format::yaml;

/// The block as a sound entry; stray text that fits no task becomes a comment.
pub(super) fn mend(block: &Block<'_>, id: Option<&str>, dash: &str, newline: &str) -> Option<String> {
    let (mut text, rest) = match id {
        None if block.kind == Kind::Stray => {
            return Some(block.lines.iter().map(|line| format!("# {}", line.text)).collect());
        }
        None => (String::new(), &block.lines[..]),
        Some(id) => (opening(block, id, dash, newline), &block.lines[1..]),
    };
    for key in keys(rest) {
        let lead = if text.is_empty() { dash.to_owned() } else { " ".repeat(dash.len()) };
        text.push_str(&key_text(key, &lead, newline));
    }
    parse_entry(&text)?;
    Some(text)
}

/// The keys of a text that is exactly one entry with an id.
pub(super) fn parse_entry(text: &str) -> Option<Fields> {
    let list = yaml::to_json(yaml::parse(text).ok()?);
    let [entry] = list.as_array()?.as_slice() else { return None };
    entry.as_object().filter(|entry| fields::text(entry, "id").is_some()).cloned()
}

/// The keys that a line such as `TASK-002: Add login` stands for, less those that follow it anyway.
fn opening(block: &Block<'_>, id: &str, dash: &str, newline: &str) -> String {
    let first = block.lines[0].item();
    let title = first.strip_prefix(id).unwrap_or(first).trim_start_matches([':', ' ', '-', '–']);
    let unquoted = if title.starts_with(['"', '\'']) { yaml::parse(title).ok() } else { None };
    let title = unquoted.as_ref().and_then(yaml::Value::as_str).unwrap_or(title);
    let below = plain_fields(&block.lines[1..]);
    // With a second title below, this one stays too, and the clash is left to a person.
    let is_needed = |key: &str| match key {
        "title" => !title.is_empty() && fields::text(&below, key).as_deref() != Some(title),
        "id" => fields::text(&below, key).as_deref() != Some(id),
        _ => fields::get(&below, key).is_none(),
    };
    let mut pairs = vec![("id", yaml::word(id)), ("title", yaml::quoted(title)), ("status", "todo".to_owned())];
    pairs.retain(|(key, _)| is_needed(key));
    entry_text(dash, newline, &pairs)
}

/// Each key's line, with the lines of its value.
fn keys<'a, 'b>(mut lines: &'a [Line<'b>]) -> Vec<&'a [Line<'b>]> {
    let mut keys = Vec::new();
    while let Some((first, rest)) = lines.split_first() {
        let length = 1 + rest.iter().take_while(|line| belongs_to(first, line)).count();
        keys.push(&lines[..length]);
        lines = &lines[length..];
    }
    keys
}

fn belongs_to(key: &Line<'_>, line: &Line<'_>) -> bool {
    if line.is_filler() {
        return true;
    }
    if key.is_filler() {
        return false;
    }
    let (name, value) = key.pair().unwrap_or_default();
    if key.opens_block() || is_unclosed(value) {
        return is_under(key, line);
    }
    // A key that slipped to the right. Any other word before a colon may be the value going on.
    if let Some((word, _)) = line.pair()
        && !line.is_item()
        && (is_entry_key(word) || name.eq_ignore_ascii_case("id"))
    {
        return false;
    }
    line.width() > key.key_column()
}

/// The key after `lead`, with the lines of its value shifted along.
fn key_text(lines: &[Line<'_>], lead: &str, newline: &str) -> String {
    let first = lines[0];
    let mut text = match first.pair() {
        Some((key, value)) if needs_quotes(value) => format!("{lead}{key}: {}{newline}", yaml::quoted(value)),
        None if first.content.is_empty() => newline.to_owned(),
        _ => format!("{lead}{}{newline}", first.item()),
    };
    for line in &lines[1..] {
        let indent = (lead.len() + line.width()).saturating_sub(first.key_column());
        let indent = if line.content.is_empty() { 0 } else { indent };
        text.extend([&" ".repeat(indent), line.text[line.indent..].trim_end_matches(['\r', '\n']), newline]);
    }
    text
}

fn is_unclosed(value: &str) -> bool {
    let pairs = [('"', '"'), ('\'', '\''), ('[', ']'), ('{', '}')];
    pairs.iter().any(|&(opening, closing)| value.strip_prefix(opening).is_some_and(|rest| !rest.contains(closing)))
}

/// A value that opens a quote or a list and never closes it could end anywhere, so it is left to a person.
fn needs_quotes(value: &str) -> bool {
    !is_unclosed(value) && !value.starts_with('*') && yaml::parse(&format!("key: {value}")).is_err()
}

/// The keys of an entry, each read alone. The first of a repeated key counts.
pub fn plain_fields(lines: &[Line<'_>]) -> Fields {
    let mut found = Fields::new();
    for lines in keys(lines) {
        let Some((key, value)) = lines[0].pair() else { continue };
        let parsed = yaml::read_fields(key_text(lines, "", "\n").as_bytes()).unwrap_or_default().remove(key);
        let value = match parsed {
            Some(parsed) if !parsed.is_number() => parsed,
            _ => value.split(" #").next().unwrap_or(value).trim_matches(['"', '\'', ' ']).into(),
        };
        found.entry(key).or_insert(value);
    }
    found
}
