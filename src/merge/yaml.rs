//! Merging YAML block by block. The text of each key and item is carried over as it is, and comments are pieces too.

use serde_json::Value;

use crate::merge::identity::Identity;
use crate::merge::sequence::{Piece, Removal, Sequence};
use crate::merge::text::merge_lines;
use crate::merge::three::{Numbering, Policy, Side, Three};
use crate::merge::values;
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::text::squash;
use crate::store::backlog::outline;
use crate::store::backlog::outline::Line;
use crate::store::backlog::task_list::loose_fields;
use crate::store::format::yaml;
use crate::store::format::yaml::patch;
use crate::store::format::yaml::patch::Edit;

/// Nothing where a side, or the outcome, is not valid YAML.
pub fn merge(texts: Three<&str>, policy: Policy) -> Option<String> {
    texts.map(|text| yaml::parse(text).ok()).complete()?;
    merge_block(texts, policy).filter(|merged| yaml::parse(merged).is_ok())
}

fn is_remark(line: &Line<'_>) -> bool {
    line.is_filler() || (line.indent == 0 && (line.content == "---" || line.content.starts_with('%')))
}

fn first_line(text: &str) -> Option<Line<'_>> {
    outline::lines(text).into_iter().find(|line| !is_remark(line))
}

/// The keys of a mapping, or the items of a list. Nothing for anything else.
fn merge_block(texts: Three<&str>, policy: Policy) -> Option<String> {
    let firsts: Vec<Line<'_>> = texts.all().into_iter().filter_map(first_line).collect();
    let is_list = firsts.first().is_some_and(Line::is_item);
    let indent = firsts.first().map_or(0, |first| first.indent);
    if firsts.iter().any(|first| first.is_item() != is_list || !(is_list || first.pair().is_some())) {
        return None;
    }
    let versions = texts.map(|text| pieces(&indented(text, indent), is_list, indent));
    let sequence = Sequence::of(&versions, policy.numbering);
    let has_ids = versions.as_ref().all().into_iter().flatten().any(|piece| !piece.identity.fields.is_empty());
    if is_list && !has_ids && sequence.is_replaced_two_ways() {
        return Some(indented(texts.side(policy.prefer), indent));
    }
    Some(sequence.merge(Removal::YieldsTo(policy.prefer), |texts| {
        let nested = if is_list { merge_item(texts, indent, policy) } else { merge_under_key(texts, policy) };
        let merged = nested.or_else(|| merge_apart(texts)).or_else(|| merge_values(texts, policy.prefer));
        merged.unwrap_or_else(|| texts.side(policy.prefer).to_owned())
    }))
}

/// One side may have indented the whole block differently.
fn indented(text: &str, indent: usize) -> String {
    let Some(old) = first_line(text).map(|first| first.indent).filter(|old| *old != indent) else {
        return text.to_owned();
    };
    let mut shifted = String::new();
    for line in outline::lines(text) {
        if line.indent < old || line.content.is_empty() {
            shifted.push_str(line.text);
        } else {
            shifted.push_str(&" ".repeat(indent));
            shifted.push_str(&line.text[old..]);
        }
    }
    shifted
}

fn pieces(text: &str, is_list: bool, indent: usize) -> Vec<Piece> {
    let lines = outline::lines(text);
    let starts = |line: &Line<'_>| !is_remark(line) && line.indent == indent && line.is_item() == is_list;
    let mut pieces: Vec<Piece> = Vec::new();
    let mut gap = String::new();
    let mut rest = &lines[..];
    while let Some((first, following)) = rest.split_first() {
        let mut length = 1;
        if starts(first) {
            let until_next = following.iter().position(starts).unwrap_or(following.len());
            let is_inside = |line: &Line<'_>| !is_remark(line) || (line.indent > indent && !line.content.is_empty());
            length += following[..until_next].iter().rposition(is_inside).map_or(0, |last| last + 1);
        }
        let text: String = rest[..length].iter().map(|line| line.text).collect();
        rest = &rest[length..];
        if first.content.is_empty() {
            gap.push_str(&text);
            continue;
        }
        let identity = if !starts(first) {
            Identity::of_text(&text, "")
        } else if is_list {
            identify(&text)
        } else {
            let key = first.content.split(':').next().unwrap_or_default();
            Identity::of_text(&squash(key).replace('"', ""), "")
        };
        let rank = if starts(first) { Some(String::new()) } else { None };
        pieces.push(Piece { gap: std::mem::take(&mut gap), text, identity, rank });
    }
    // Two equal comments are told apart by what they stand above.
    let mut below = String::new();
    for piece in pieces.iter_mut().rev() {
        match piece.rank {
            Some(_) => below = format!("{} {}", piece.identity.id, piece.identity.name()),
            None => piece.identity.names = vec![below.clone()],
        }
    }
    pieces
}

fn identify(item: &str) -> Identity {
    // It may use an anchor that is defined elsewhere.
    let Ok(list) = yaml::parse(item) else {
        return Identity::of(loose_fields(item)).unwrap_or_else(|| Identity::of_text(item, ""));
    };
    let value = yaml::to_json(list[0].clone());
    let by_id = value.as_object().cloned().and_then(Identity::of);
    by_id.unwrap_or_else(|| Identity::of_text(&fields::flatten(&value), ""))
}

/// Without its dash, an item is a mapping.
fn merge_item(items: Three<&str>, indent: usize, policy: Policy) -> Option<String> {
    let mappings = items.map(|item| item.replacen('-', " ", 1));
    let mut merged =
        merge_block(mappings.as_ref().map(String::as_str), Policy { numbering: Numbering::Shared, ..policy })?;
    let dash = first_line(&merged).filter(|first| first.indent > indent + 1)?.start + indent;
    merged.replace_range(dash..=dash, "-");
    Some(merged)
}

/// For a key whose value is a block below it, or is empty.
fn merge_under_key(texts: Three<&str>, policy: Policy) -> Option<String> {
    let parts = texts.map(|text| text.split_at(text.find('\n').map_or(0, |end| end + 1)));
    let heads = parts.map(|(head, _)| head);
    let bodies = parts.map(|(_, body)| body);
    let value = |head: &str| {
        head.split_once(':').and_then(|(_, rest)| rest.split('#').next()).unwrap_or_default().trim().to_owned()
    };
    let opens = |head: &&str| !head.is_empty() && (value(head).is_empty() || value(head).starts_with('&'));
    let is_empty = |head: &&str| ["", "[]", "[ ]", "{}", "~", "null"].contains(&value(head).as_str());
    if !heads.all().iter().all(|head| opens(head) || is_empty(head)) {
        return None;
    }
    let body = merge_block(bodies, policy)?;
    let mut head = heads.settle(policy.prefer);
    if first_line(&body).is_some() && !opens(&head) {
        head = heads.all().into_iter().find(opens)?;
    }
    Some(format!("{head}{body}"))
}

/// For changes to different lines of a long text.
fn merge_apart(texts: Three<&str>) -> Option<String> {
    let ours = merge_lines(texts.map(str::as_bytes), &[Side::Ours]);
    let theirs = merge_lines(texts.map(str::as_bytes), &[Side::Theirs]);
    String::from_utf8(ours).ok().filter(|merged| merged.as_bytes() == theirs && yaml::parse(merged).is_ok())
}

fn mapping(text: &str) -> Option<yaml::Mapping> {
    match yaml::parse(text).ok()? {
        yaml::Value::Sequence(items) => items.first()?.as_mapping().cloned(),
        yaml::Value::Null => Some(yaml::Mapping::new()),
        value => value.as_mapping().cloned(),
    }
}

/// Those at the ends of lines. A `#` starts one if the value is the same without it.
fn comments(text: &str) -> Vec<&str> {
    let mut comments = Vec::new();
    for (start, _) in text.match_indices(" #") {
        let end = start + text[start..].find('\n').unwrap_or(0);
        if mapping(&[&text[..start], &text[end..]].concat()) == mapping(text) {
            comments.push(&text[start..end]);
        }
    }
    comments
}

/// For changes within one line: the side whose comments stand gets the merged values.
fn merge_values(texts: Three<&str>, prefer: Side) -> Option<String> {
    let remarks = texts.map(comments);
    let kept = remarks.as_ref().settle(prefer);
    let records = texts.map(|text| yaml::to_json(mapping(text)?.into()).as_object().cloned()).complete()?;
    let carriers = Side::BOTH.into_iter().filter(|side| remarks.as_ref().side(*side) == kept);
    let options = carriers.map(|side| (side, values::changes(records.as_ref(), records.as_ref().side(side), prefer)));
    let (carrier, changes) = options.min_by_key(|(_, changes)| !changes.is_empty())?;
    let mut edits = Vec::new();
    for (key, value) in changes {
        let edit = edit(records.as_ref().side(carrier), &key, value)?;
        edits.push((key, edit));
    }
    let mut expected = mapping(texts.side(carrier))?;
    patch::apply(texts.side(carrier), &mut expected, &edits).filter(|edited| mapping(edited) == Some(expected))
}

fn edit(record: &Fields, key: &str, value: Option<Value>) -> Option<Edit> {
    Some(match value {
        None => Edit::Remove,
        Some(Value::Null) => Edit::Null,
        Some(Value::Bool(flag)) => Edit::Flag(flag),
        Some(Value::String(text)) if yaml::word(&text) == text => Edit::Word(text),
        Some(Value::String(text)) => Edit::Text(text),
        Some(Value::Array(items)) => {
            let old = fields::list(record, key);
            let new: Vec<String> = items.iter().map(fields::scalar).collect::<Option<_>>()?;
            let only_in =
                |list: &[String], other: &[String]| list.iter().filter(|item| !other.contains(item)).cloned().collect();
            Edit::List { remove: only_in(&old, &new), add: only_in(&new, &old) }
        }
        Some(Value::Number(_) | Value::Object(_)) => return None,
    })
}
