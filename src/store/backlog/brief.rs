//! Keeping a brief's own copy of title, status and priority in step with the backlog.

use std::ops::Range;

use crate::model::fields::same_key;
use crate::store::backlog::outline;
use crate::store::format::yaml;
use crate::store::format::yaml::patch::Edit;
use crate::store::format::yaml::{Value, patch};
use crate::store::fs::disk;

/// The brief with those of `edits` whose key it has. Nothing if it cannot be read, or edited safely.
pub fn mirror(bytes: &[u8], edits: &[(String, Edit)]) -> Option<Vec<u8>> {
    let text = yaml::text(bytes).ok()?;
    let Value::Mapping(value) = yaml::parse(text).ok()? else { return Some(bytes.to_vec()) };
    let own = edits.iter().filter(|(key, _)| yaml::spelling(&value, key).is_some());
    // The key stays, so that the next change finds it.
    let kept = |(key, edit): &(String, Edit)| {
        (key.clone(), if matches!(edit, Edit::Remove) { Edit::Null } else { edit.clone() })
    };
    let edits: Vec<_> = own.map(kept).collect();
    patch::edit_document(bytes, &edits)
}

pub fn with_objective(bytes: &[u8], objective: &str) -> Option<Vec<u8>> {
    patch::edit_document(bytes, &[("objective".to_owned(), Edit::Text(objective.to_owned()))])
}

/// The brief with each top-level key of `new` replaced or added, and the others as they are.
pub fn with_keys_of(bytes: &[u8], new: &str) -> Option<Vec<u8>> {
    let mut text = yaml::text(bytes).ok()?.to_owned();
    let (mut expected, values) = match (yaml::parse(&text).ok()?, yaml::parse(new).ok()?) {
        (Value::Mapping(old), Value::Mapping(values)) => (old, values),
        _ => return text.trim().is_empty().then(|| new.as_bytes().to_vec()),
    };
    let newline = disk::newline(bytes);
    for (key, place) in blocks(new) {
        if !text.ends_with('\n') {
            text.push_str(newline);
        }
        let old = blocks(&text).into_iter().find(|(own, _)| same_key(own, key));
        let (own, old) = old.map_or((key.to_owned(), text.len()..text.len()), |(own, old)| (own.to_owned(), old));
        expected.remove(own);
        text.replace_range(old, &new[place].replace('\n', newline));
    }
    expected.extend(values);
    (yaml::parse(&text).ok()? == Value::Mapping(expected)).then(|| text.into_bytes())
}

/// Each top-level key with the lines of its value, without the comments between them.
fn blocks(text: &str) -> Vec<(&str, Range<usize>)> {
    let mut blocks: Vec<(&str, Range<usize>)> = Vec::new();
    for line in outline::lines(text).iter().filter(|line| !line.content.is_empty()) {
        match (line.pair().filter(|_| line.indent == 0 && !line.is_item() && !line.is_filler()), blocks.last_mut()) {
            (Some((key, _)), _) => blocks.push((key, line.start..line.end())),
            (None, Some((_, place))) if line.indent > 0 || !line.is_filler() => place.end = line.end(),
            _ => {}
        }
    }
    blocks
}

/// Whether text that was sent as a brief is meant as YAML. Prose such as `Goal: log in faster` would parse as that too.
pub fn looks_like_yaml(text: &str) -> bool {
    const KEYS: [&str; 8] =
        ["id", "title", "objective", "status", "priority", "acceptance_criteria", "requirements", "scope"];
    let text = dedented(text);
    outline::lines(&text)
        .iter()
        .any(|line| line.indent == 0 && !line.is_item() && line.pair().is_some_and(|(key, _)| KEYS.contains(&key)))
}

/// Without the code fence and the common indentation that models put around YAML.
pub fn dedented(text: &str) -> String {
    let text = text.trim_end();
    let fenced = text.trim_start().strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    let lines = outline::lines(fenced.unwrap_or(text));
    let indent = lines.iter().filter(|line| !line.content.is_empty()).map(|line| line.indent).min().unwrap_or(0);
    lines.iter().map(|line| &line.text[indent.min(line.indent)..]).collect()
}

pub fn line_of(bytes: &[u8], key: &str) -> Option<usize> {
    let text = String::from_utf8_lossy(bytes);
    let lines = outline::lines(&text);
    let is_key = |line: &&outline::Line<'_>| line.indent == 0 && line.pair().is_some_and(|(own, _)| same_key(own, key));
    lines.iter().find(is_key).map(|line| line.number)
}
