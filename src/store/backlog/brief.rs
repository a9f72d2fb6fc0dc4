//! Keeping a brief's own copy of title, status and priority in step with the backlog.

use std::ops::Range;

use serde_yaml::Value;

use crate::model::fields::{Fields, same_key};
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::outline;
use crate::store::format::yaml;
use crate::store::format::yaml::patch;
use crate::store::format::yaml::patch::Edit;
use crate::store::fs::disk;

/// Nothing if it cannot be read. A missing one is empty.
pub fn read(store: &Store, folder: &Folder) -> Option<Fields> {
    yaml::read_fields(&store.read_or_empty(folder.brief()).ok()?).ok()
}

/// The brief with those of `edits` whose key it has. Nothing if it cannot be read, or edited safely.
pub fn mirror(bytes: &[u8], edits: &[(String, Edit)]) -> Option<Vec<u8>> {
    let text = yaml::text(bytes).ok()?;
    let Value::Mapping(value) = yaml::parse(text).ok()? else { return Some(bytes.to_vec()) };
    let mut mirrored = Vec::new();
    for (key, edit) in edits {
        if yaml::spelling(&value, key).is_some() {
            // The key stays, so that the next change finds it.
            let edit = if matches!(edit, Edit::Remove) { Edit::Null } else { edit.clone() };
            mirrored.push((key.clone(), edit));
        }
    }
    patch::edit_document(bytes, &mirrored)
}

pub fn with_objective(bytes: &[u8], objective: &str) -> Option<Vec<u8>> {
    patch::edit_document(bytes, &[("objective".to_owned(), Edit::Text(objective.to_owned()))])
}

/// The brief with each top-level key of `new` replaced or added, and the others as they are.
pub fn with_keys_of(bytes: &[u8], new: &str) -> Option<Vec<u8>> {
    let mut text = yaml::text(bytes).ok()?.to_owned();
    let (Value::Mapping(mut expected), Value::Mapping(values)) = (yaml::parse(&text).ok()?, yaml::parse(new).ok()?)
    else {
        return if text.trim().is_empty() { Some(new.as_bytes().to_vec()) } else { None };
    };
    let newline = disk::newline(bytes);
    for block in blocks(new) {
        if !text.ends_with('\n') {
            text.push_str(newline);
        }
        let old = blocks(&text).into_iter().find(|old| same_key(old.key, block.key));
        let old = old.unwrap_or(Block { key: block.key, place: text.len()..text.len() });
        expected.remove(old.key);
        text.replace_range(old.place, &new[block.place].replace('\n', newline));
    }
    expected.extend(values);
    if yaml::parse(&text).ok()? == Value::Mapping(expected) { Some(text.into_bytes()) } else { None }
}

/// A top-level key with the lines of its value, without the comments after them.
struct Block<'a> {
    key: &'a str,
    place: Range<usize>,
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block<'_>> = Vec::new();
    for line in outline::lines(text) {
        if line.content.is_empty() || (line.indent == 0 && line.is_filler()) {
            continue;
        }
        if line.indent == 0
            && !line.is_item()
            && let Some((key, _)) = line.pair()
        {
            blocks.push(Block { key, place: line.start..line.end() });
        } else if let Some(open) = blocks.last_mut() {
            open.place.end = line.end();
        }
    }
    blocks
}

/// Whether text that was sent as a brief is meant as YAML. Prose such as `Goal: log in faster` would parse as that too.
pub fn looks_like_yaml(text: &str) -> bool {
    const KEYS: [&str; 9] = [
        "id",
        "title",
        "objective",
        "status",
        "priority",
        "acceptance_criteria",
        "requirements",
        "scope",
        "validation",
    ];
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
    let is_key =
        |line: &&outline::Line<'_>| line.indent == 0 && line.pair().is_some_and(|(name, _)| same_key(name, key));
    lines.iter().find(is_key).map(|line| line.number)
}
