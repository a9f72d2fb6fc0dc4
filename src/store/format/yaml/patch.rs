//! Changes keys of one YAML mapping, a brief or a backlog entry, and leaves every other byte.
//!
//! Each edit is made twice, to the text and to the parsed value, so that the caller can check one against the other.

use std::ops::Range;
use std::str::FromStr;

use serde_yaml::{Mapping, Value};
use yaml_edit::{YamlFile, YamlNode};

use crate::model::fields;
use crate::model::task::dependencies_under;
use crate::model::text::BOM;
use crate::store::format::yaml;
use crate::store::fs::disk;

#[derive(Clone, Debug)]
pub enum Edit {
    /// Sets a short value such as a status, quoted as the old one was.
    Word(String),
    /// Sets free text, in quotes unless the old one had none and needs none.
    Text(String),
    Flag(bool),
    Null,
    Remove,
    /// Takes items out of a list and adds others at its end.
    List {
        remove: Vec<String>,
        add: Vec<String>,
    },
}

pub type Edits = Vec<(String, Edit)>;

/// The new text, or nothing where the layout defeats the edit. `value` becomes what that text has to parse to.
pub fn apply(text: &str, value: &mut Mapping, edits: &[(String, Edit)]) -> Option<String> {
    let (bom, body) = text.strip_prefix(BOM).map_or(("", text), |body| (BOM, body));
    let mut body = body.to_owned();
    for (key, edit) in edits {
        let key = yaml::spelling(value, key).unwrap_or(key).to_owned();
        body = edit_key(&body, value, &key, edit)?;
    }
    Some(format!("{bom}{body}"))
}

/// A whole file with the edits made and checked. One that has no key yet gets its first.
pub fn edit_document(bytes: &[u8], edits: &[(String, Edit)]) -> Option<Vec<u8>> {
    let mut text = yaml::text(bytes).ok()?.to_owned();
    if let (Value::Null, Some((key, _))) = (yaml::parse(&text).ok()?, edits.first()) {
        let newline = disk::newline(bytes);
        let closing = if text.trim_start_matches(BOM).is_empty() || text.ends_with('\n') { "" } else { newline };
        text.push_str(&format!("{closing}{key}:{newline}"));
    }
    let Value::Mapping(mut value) = yaml::parse(&text).ok()? else { return None };
    let edited = apply(&text, &mut value, edits)?;
    if yaml::parse(&edited).ok()? == Value::Mapping(value) { Some(edited.into_bytes()) } else { None }
}

fn edit_key(text: &str, value: &mut Mapping, key: &str, edit: &Edit) -> Option<String> {
    let place = Place::find(text, key)?;
    let old = place.source();
    let (source, new) = match edit {
        Edit::Remove => {
            value.shift_remove(key);
            return place.remove();
        }
        Edit::Flag(flag) => (flag.to_string(), (*flag).into()),
        Edit::Null => ("null".to_owned(), Value::Null),
        Edit::Word(word) => (quoted_like(old, word).unwrap_or_else(|| yaml::word(word)), word.as_str().into()),
        Edit::Text(words) => {
            let stays_plain = !place.is_flow && !old.is_empty() && yaml::is_plain(words);
            let source = match quoted_like(old, words) {
                Some(quoted) => quoted,
                None if stays_plain => words.clone(),
                None => yaml::quoted(words),
            };
            (source, words.as_str().into())
        }
        Edit::List { remove, add } => return edit_list(text, value, key, remove, add),
    };
    value.insert(key.into(), new);
    place.set(&source)
}

fn edit_list(text: &str, value: &mut Mapping, key: &str, remove: &[String], add: &[String]) -> Option<String> {
    let place = Place::find(text, key)?;
    let (Some(Value::Sequence(old)), Some(YamlNode::Sequence(node))) = (value.get(key), &place.value) else {
        let record = yaml::to_json(Value::Mapping(value.clone()));
        let mut items = dependencies_under(record.as_object()?, key);
        items.retain(|item| !remove.contains(item));
        items.extend_from_slice(add);
        let source: Vec<String> = items.iter().map(|item| yaml::word(item)).collect();
        value.insert(key.into(), items.into());
        return place.set(&format!("[{}]", source.join(", ")));
    };
    let spans: Vec<Range<usize>> = node.values().map(|item| span(text, &item)).collect();
    let model = spans.last().map_or("", |last| &text[last.clone()]);
    let added: Vec<String> =
        add.iter().map(|item| quoted_like(model, item).unwrap_or_else(|| yaml::word(item))).collect();
    let stays = |item: &Value| !remove.contains(&fields::scalar(&yaml::to_json(item.clone())).unwrap_or_default());
    let mut written = Vec::new();
    let mut removed = Vec::new();
    for (item, span) in old.iter().zip(&spans) {
        if stays(item) {
            written.push(text[span.clone()].to_owned());
        } else {
            removed.push(span);
        }
    }
    let mut items: Vec<Value> = old.iter().filter(|item| stays(item)).cloned().collect();
    items.extend(add.iter().map(|item| item.as_str().into()));
    let is_emptied = items.is_empty();
    value.insert(key.into(), items.into());

    let is_flow = node.is_flow_style();
    let marks_in_items: usize = spans.iter().map(|item| text[item.clone()].matches('#').count()).sum();
    let has_comments = place.source().matches('#').count() > marks_in_items;
    if is_flow && !has_comments {
        written.extend(added);
        return place.set(&rebuild_flow_list(text, span(text, place.value.as_ref()?), &spans, written));
    }
    // One item a line: whole lines come and go, so that the comments on the others stay.
    let mut edited = with_lines_after(text, spans.last()?, &added, if is_flow { "," } else { "" });
    for item in removed.into_iter().rev() {
        edited.replace_range(lines_of(&edited, item), "");
    }
    if is_emptied && !is_flow {
        edited.insert_str(place.after_colon()?, " []");
    }
    Some(edited)
}

/// The text with a line for each of `added` below the list's `last` item, and `comma` after each of them.
fn with_lines_after(text: &str, last: &Range<usize>, added: &[String], comma: &str) -> String {
    let mut edited = text.to_owned();
    if added.is_empty() {
        return edited;
    }
    let last_line = lines_of(text, last);
    let newline = disk::newline(text.as_bytes());
    let lead = &text[last_line.start..last.start];
    let lines: String = added.iter().map(|item| format!("{lead}{item}{comma}{newline}")).collect();
    if text[..last_line.end].ends_with('\n') {
        edited.insert_str(last_line.end, &lines);
    } else {
        edited.push_str(&format!("{newline}{}", lines.trim_end()));
    }
    if !text[last.end..].trim_start().starts_with(',') {
        edited.insert_str(last.end, comma);
    }
    edited
}

/// Keeps the list's own brackets and spacing, also when it runs over several lines.
fn rebuild_flow_list(text: &str, list: Range<usize>, old: &[Range<usize>], items: Vec<String>) -> String {
    if items.is_empty() {
        return "[]".to_owned();
    }
    let (Some(first), Some(last)) = (old.first(), old.last()) else {
        return format!("[{}]", items.join(", "));
    };
    let opening = &text[list.start..first.start];
    let separator = match old.get(1) {
        Some(second) => text[first.end..second.start].to_owned(),
        None if opening.contains('\n') => opening.replacen('[', ",", 1),
        None => ", ".to_owned(),
    };
    format!("{opening}{}{}", items.join(&separator), &text[last.end..list.end])
}

fn quoted_like(old: &str, text: &str) -> Option<String> {
    match old.chars().next()? {
        '"' => Some(yaml::quoted(text)),
        '\'' => Some(format!("'{}'", text.replace('\'', "''"))),
        _ => None,
    }
}

/// Without the line break that yaml-edit counts as part of a block.
fn span(text: &str, node: &YamlNode) -> Range<usize> {
    let range = node.byte_range();
    let start = range.start as usize;
    start..start + text[start..range.end as usize].trim_end().len()
}

fn lines_of(text: &str, range: &Range<usize>) -> Range<usize> {
    let start = text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[range.end..].find('\n').map_or(text.len(), |newline| range.end + newline + 1)
}

/// Where a key stands in the text, or would be added.
struct Place<'a> {
    text: &'a str,
    name: &'a str,
    key: Option<Range<usize>>,
    value: Option<YamlNode>,
    first_key: Range<usize>,
    mapping: Range<usize>,
    is_flow: bool,
}

impl<'a> Place<'a> {
    fn find(text: &'a str, name: &'a str) -> Option<Self> {
        let document = YamlFile::from_str(text).ok()?.document()?;
        let mapping = document.as_mapping().or_else(|| document.as_sequence()?.first()?.as_mapping().cloned())?;
        let entry = mapping.find_entry_by_key(name);
        Some(Self {
            key: entry.as_ref().and_then(|entry| entry.key_node()).map(|key| span(text, &key)),
            value: entry.and_then(|entry| entry.value_node()).filter(|value| !span(text, value).is_empty()),
            first_key: span(text, &mapping.keys().next()?),
            is_flow: mapping.is_flow_style(),
            mapping: span(text, &YamlNode::Mapping(mapping.clone())),
            text,
            name,
        })
    }

    fn source(&self) -> &'a str {
        self.value.as_ref().map_or("", |value| &self.text[span(self.text, value)])
    }

    fn after_colon(&self) -> Option<usize> {
        let key = self.key.as_ref()?;
        Some(key.end + self.text[key.end..].find(':')? + 1)
    }

    fn splice(&self, range: Range<usize>, new: &str) -> Option<String> {
        Some([self.text.get(..range.start)?, new, self.text.get(range.end..)?].concat())
    }

    fn set(&self, source: &str) -> Option<String> {
        if let Some(value) = &self.value {
            return self.splice(span(self.text, value), source);
        }
        if let Some(end) = self.after_colon() {
            return self.splice(end..end, &format!(" {source}"));
        }
        let pair = format!("{}: {source}", self.name);
        if self.is_flow {
            let end = self.text[..self.mapping.end - 1].trim_end().trim_end_matches(',').len();
            return self.splice(end..end, &format!(", {pair}"));
        }
        let indent = " ".repeat(self.first_key.start - lines_of(self.text, &self.first_key).start);
        let newline = disk::newline(self.text.as_bytes());
        let closing = if self.text.ends_with('\n') { "" } else { newline };
        Some(format!("{}{closing}{indent}{pair}{newline}", self.text))
    }

    fn remove(&self) -> Option<String> {
        let Some(key) = &self.key else { return Some(self.text.to_owned()) };
        let end = self.value.as_ref().map(|value| span(self.text, value).end).or(self.after_colon())?;
        let is_first = *key == self.first_key;
        let range = match (self.is_flow, is_first) {
            (true, false) => self.text[..key.start].rfind(',')?..end,
            (false, false) => lines_of(self.text, &(key.start..end)),
            // The first key shares its line with the dash or brace, so the next one moves up to it.
            (_, true) => {
                let next = if self.is_flow {
                    end + self.text[end..].find(',')? + 1
                } else {
                    lines_of(self.text, &(end..end)).end
                };
                key.start..self.text.len() - self.text[next..].trim_start().len()
            }
        };
        self.splice(range, "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, key: &str, edit: Edit) -> String {
        let entry = |text: &str| yaml::parse(text).unwrap()[0].as_mapping().unwrap().clone();
        let mut value = entry(text);
        let new = apply(text, &mut value, &[(key.to_owned(), edit)]).unwrap();
        assert_eq!(entry(&new), value, "{new}");
        new
    }

    fn list(remove: &[&str], add: &[&str]) -> Edit {
        let owned = |items: &[&str]| items.iter().map(|item| item.to_string()).collect();
        Edit::List { remove: owned(remove), add: owned(add) }
    }

    #[test]
    fn a_value_keeps_its_quotes_key_and_comment() {
        let done = || Edit::Word("done".into());
        assert_eq!(
            edited("  - id: A\r\n    Status: 'todo'  # hm\r\n", "status", done()),
            "  - id: A\r\n    Status: 'done'  # hm\r\n"
        );
        assert_eq!(edited("- {id: A, status: \"todo\"}\n", "status", done()), "- {id: A, status: \"done\"}\n");
        assert_eq!(
            edited("- id: A\n  status: # later\n  x: 1\n", "status", done()),
            "- id: A\n  status: done # later\n  x: 1\n"
        );
    }

    #[test]
    fn a_title_stays_text() {
        let title = |text: &str| edited("- id: A\n  title: Old\n", "title", Edit::Text(text.into()));
        assert_eq!(title("New one"), "- id: A\n  title: New one\n");
        for text in ["Fix: it", "Fix #12", "1.10", "null", "- a", "*x", "[a]", "say \"hi\" \\", "---", "? x"] {
            title(text);
        }
        let folded = "- id: A\n  title: >\n    Long\n    one\n  status: todo\n";
        assert_eq!(edited(folded, "title", Edit::Text("Short".into())), "- id: A\n  title: Short\n  status: todo\n");
    }

    #[test]
    fn keys_come_and_go() {
        let p1 = || Edit::Word("P1".into());
        assert_eq!(
            edited("  - id: A\r\n    note: |\r\n      x\r\n", "priority", p1()),
            "  - id: A\r\n    note: |\r\n      x\r\n    priority: P1\r\n"
        );
        assert_eq!(edited("- { id: A }\n", "priority", p1()), "- { id: A, priority: P1 }\n");
        assert_eq!(edited("- id: A\n  priority: P1\n  x: 1\n", "priority", Edit::Remove), "- id: A\n  x: 1\n");
        assert_eq!(edited("- priority: P1\n  id: A\n", "priority", Edit::Remove), "- id: A\n");
        assert_eq!(edited("- {id: A, priority: P1, x: 1}\n", "priority", Edit::Remove), "- {id: A, x: 1}\n");
    }

    #[test]
    fn lists_keep_their_style() {
        let after = |value: &str, edit| {
            edited(&format!("- id: X\n  on:{value}\n  z: 1\n"), "on", edit)
                .replace("- id: X\n  on:", "")
                .replace("\n  z: 1\n", "")
        };
        assert_eq!(after(" [\"A\",\"B\"] # c", list(&["A"], &["C"])), " [\"B\",\"C\"] # c");
        assert_eq!(after(" [c#, '#1']", list(&["c#"], &["B"])), " ['#1', 'B']");
        assert_eq!(after(" []", list(&[], &["A", "B"])), " [A, B]");
        assert_eq!(after(" [A]", list(&["A"], &[])), " []");
        assert_eq!(after(" A", list(&[], &["B"])), " [A, B]");
        assert_eq!(after("", list(&[], &["B"])), " [B]");
        assert_eq!(after("\n    - A # a\n    - 'B' # b", list(&["A"], &["C"])), "\n    - 'B' # b\n    - 'C'");
        assert_eq!(after("\n  - A", list(&["A"], &[])), " []");
        assert_eq!(
            after(" [\n    A, # a\n    B # b\n    ]", list(&[], &["C"])),
            " [\n    A, # a\n    B, # b\n    C,\n    ]"
        );
    }
}
