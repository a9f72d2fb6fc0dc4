//! Lines of JSON: reading them as other tools write them, and changing one key without rewriting the rest.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memchr2_iter;
use regex::{Captures, Regex};
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::Result;
use crate::model::fields::{Fields, same_key};
use crate::model::text::BOM;

pub const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_LINES: usize = 100_000;
const MAX_VALUES: usize = 2_000_000;

pub struct Line<'a> {
    pub number: usize,
    /// With its line ending.
    pub range: Range<usize>,
    pub bytes: &'a [u8],
}

/// The place after each line ending: LF, CRLF, or a CR alone between two records.
pub fn line_ends(text: &[u8]) -> impl Iterator<Item = usize> {
    let after_marks = memchr2_iter(b'\n', b'\r', text).map(|mark| mark + 1);
    after_marks.filter(|&end| text[end - 1] == b'\n' || text.get(end) == Some(&b'{'))
}

/// JSON never holds a zero byte, and in UTF-16 every other byte of its punctuation is one.
pub fn is_utf16(line: &[u8]) -> bool {
    memchr::memmem::find(line, b"\0\"\0").is_some()
}

/// The lines that are not blank. A byte order mark is part of none.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let mut start = if text.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 };
    let ends = line_ends(text).chain([text.len()]);
    let all = ends.zip(1..).map(move |(end, number)| {
        let range = start..end;
        start = end;
        Line { number, bytes: &text[range.clone()], range }
    });
    all.filter(|line| !line.bytes.trim_ascii().is_empty())
}

/// The text without some of its lines, and with every other byte.
pub fn without_lines(text: &[u8], goes: impl Fn(&Line<'_>) -> bool) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut copied_to = 0;
    for line in lines(text).filter(goes) {
        kept.extend(&text[copied_to..line.range.start]);
        copied_to = line.range.end;
    }
    kept.extend(&text[copied_to..]);
    kept
}

/// Refuses text with more records or values than could be held in memory.
pub fn check_count(text: &[u8]) -> Result<(), String> {
    // Counting one byte is much quicker than finding each.
    let count = |byte: u8| memchr::memchr_iter(byte, text).count();
    if count(b'\n') + count(b'\r') > MAX_LINES && line_ends(text).count() > MAX_LINES {
        return Err(format!("over the limit of {MAX_LINES} lines"));
    }
    // Each value follows one of these marks, and counting them is much quicker than judging them.
    if text.len() > MAX_VALUES && count(b',') + count(b'[') + count(b'{') > MAX_VALUES {
        return Err(format!("over the limit of {MAX_VALUES} values"));
    }
    Ok(())
}

/// The line's object, or why it is none.
pub fn parse(line: &[u8]) -> Result<Fields, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("over the limit of {} MB for a line", MAX_LINE_BYTES >> 20));
    }
    parse_any_length(line)
}

pub fn parse_any_length(line: &[u8]) -> Result<Fields, String> {
    let not_utf8 =
        || format!("not UTF-8 text{}; save the file as UTF-8", if is_utf16(line) { " but UTF-16" } else { "" });
    let text = str::from_utf8(line).map_err(|_| not_utf8())?;
    let parsed = serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_lone_surrogates(text)));
    match parsed {
        Ok(fields) => Ok(fields),
        Err(_) if is_utf16(line) => Err(not_utf8()),
        Err(error) => {
            let message = error.to_string();
            Err(format!("not a JSON object: {}", message.split(" at line ").next().unwrap_or(&message)))
        }
    }
}

/// JavaScript leaves half of a pair behind when it cuts a string in the middle of an emoji.
fn without_lone_surrogates(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .expect("it is valid")
    });
    let mend = |found: &Captures<'_>| if found.get(1).is_some() { r"\ufffd".to_owned() } else { found[0].to_owned() };
    ESCAPE.replace_all(text, mend).into_owned()
}

struct Member {
    name: String,
    key: Range<usize>,
    value: Range<usize>,
}

fn members(line: &str) -> Vec<Member> {
    struct Pairs;
    impl<'de> Visitor<'de> for Pairs {
        type Value = Vec<(&'de RawValue, &'de RawValue)>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
            let mut pairs = Vec::new();
            while let Some(pair) = map.next_entry()? {
                pairs.push(pair);
            }
            Ok(pairs)
        }
    }
    let range = |raw: &RawValue| {
        let start = raw.get().as_ptr().addr() - line.as_ptr().addr();
        start..start + raw.get().len()
    };
    let pairs = serde_json::Deserializer::from_str(line).deserialize_map(Pairs).unwrap_or_default();
    let member = |(key, value): (&RawValue, &RawValue)| Member {
        name: serde_json::from_str(key.get()).unwrap_or_default(),
        key: range(key),
        value: range(value),
    };
    pairs.into_iter().map(member).collect()
}

/// Of a repeated key the last counts, as it does for every JSON reader.
fn position(members: &[Member], key: &str) -> Option<usize> {
    let exact = members.iter().rposition(|member| member.name == key);
    exact.or_else(|| members.iter().position(|member| same_key(&member.name, key)))
}

/// A space where the line has Python's spacing, else nothing.
fn spacing<'a>(line: &str, members: &[Member]) -> &'a str {
    if members.first().is_some_and(|first| line[..first.value.start].ends_with(' ')) { " " } else { "" }
}

fn render(value: &Value, space: &str) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(&format!(",{space}")))
        }
        other => other.to_string(),
    }
}

pub fn set(line: &mut String, key: &str, value: &Value) {
    let members = members(line);
    match position(&members, key) {
        Some(found) => line.replace_range(members[found].value.clone(), &render(value, spacing(line, &members))),
        None => push(line, key, value),
    }
}

/// Adds a key at the end, even one that the line has, so that [`remove`] gives the line back as it was.
pub fn push(line: &mut String, key: &str, value: &Value) {
    let members = members(line);
    let space = spacing(line, &members);
    if let Some(last) = members.last() {
        line.insert_str(last.value.end, &format!(",{space}{}:{space}{}", Value::from(key), render(value, space)));
    }
}

pub fn remove(line: &mut String, key: &str) {
    let members = members(line);
    match position(&members, key) {
        Some(0) if members.len() > 1 => line.replace_range(members[0].key.start..members[1].key.start, ""),
        Some(found @ 1..) => line.replace_range(members[found - 1].value.end..members[found].value.end, ""),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn one_key_changes_and_the_rest_keeps_its_spelling() {
        let mut line = r#"{"id": "m", "Tags": ["a"], "n": 1.50, "s": "caf\u00e9 \ud83d"}"#.to_owned();
        set(&mut line, "tags", &json!(["a", "b"]));
        set(&mut line, "pinned", &json!(true));
        assert_eq!(line, r#"{"id": "m", "Tags": ["a", "b"], "n": 1.50, "s": "caf\u00e9 \ud83d", "pinned": true}"#);
        assert_eq!(parse(line.as_bytes()).unwrap()["s"], "café \u{fffd}");
    }

    #[test]
    fn a_pushed_key_leaves_without_a_trace() {
        let original = r#"{"id":"m","kind":"lesson"}"#;
        let mut line = original.to_owned();
        push(&mut line, "kind", &json!("archived"));
        assert_eq!(parse(line.as_bytes()).unwrap()["kind"], "archived");
        remove(&mut line, "kind");
        assert_eq!(line, original);
    }
}
