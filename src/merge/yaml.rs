//! Merging YAML block by block. The text of each key and item is carried over as it is, and comments are pieces too.

use serde_json::Value;

use crate::merge::identity::Identity;
use crate::merge::sequence::{Piece, Removal, Sequence};
use crate::merge::text::merge_lines;
use crate::merge::{Policy, Side, Three, values};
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
    let (is_list, indent) = firsts.first().map_or((false, 0), |first| (first.is_item(), first.indent));
    if firsts.iter().any(|first| first.is_item() != is_list || !(is_list || first.pair().is_some())) {
        return None;
    }
    let versions = texts.map(|text| pieces(&indented(text, indent), is_list, indent));
    let sequence = Sequence::of(&versions, policy.numbers_can_collide);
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
    let shift = |line: &Line<'_>| match line.indent < old || line.content.is_empty() {
        true => line.text.to_owned(),
        false => " ".repeat(indent) + &line.text[old..],
    };
    outline::lines(text).iter().map(shift).collect()
}

fn pieces(text: &str, is_list: bool, indent: usize) -> Vec<Piece> {
    let lines = outline::lines(text);
    let starts = |line: &Line<'_>| !is_remark(line) && line.indent == indent && line.is_item() == is_list;
    let (mut pieces, mut gap, mut rest) = (Vec::<Piece>::new(), String::new(), &lines[..]);
    while let Some(first) = rest.first() {
        let until_next = rest[1..].iter().take_while(|line| starts(first) && !starts(line));
        let is_inside = |line: &Line<'_>| !is_remark(line) || (line.indent > indent && !line.content.is_empty());
        let length = until_next.zip(2..).filter(|(line, _)| is_inside(line)).last().map_or(1, |(_, length)| length);
        let own: String = rest[..length].iter().map(|line| line.text).collect();
        rest = &rest[length..];
        if first.content.is_empty() {
            gap.push_str(&own);
            continue;
        }
        let identity = match starts(first) {
            false => Identity::of_text(&own, ""),
            true if is_list => identify(&own),
            true => {
                Identity::of_text(&squash(first.content.split(':').next().unwrap_or_default()).replace('"', ""), "")
            }
        };
        pieces.push(Piece {
            gap: std::mem::take(&mut gap),
            text: own,
            identity,
            rank: starts(first).then(String::new),
        });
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
    match yaml::parse(item).map(|list| yaml::to_json(list[0].clone())) {
        Ok(value) => value
            .as_object()
            .cloned()
            .and_then(Identity::of)
            .unwrap_or_else(|| Identity::of_text(&fields::flatten(&value), "")),
        // It may use an anchor that is defined elsewhere.
        Err(_) => Identity::of(loose_fields(item)).unwrap_or_else(|| Identity::of_text(item, "")),
    }
}

/// Without its dash, an item is a mapping.
fn merge_item(items: Three<&str>, indent: usize, policy: Policy) -> Option<String> {
    let mappings = items.map(|item| item.replacen('-', " ", 1));
    let mut merged =
        merge_block(mappings.as_ref().map(String::as_str), Policy { numbers_can_collide: false, ..policy })?;
    let dash = first_line(&merged).filter(|first| first.indent > indent + 1)?.start + indent;
    merged.replace_range(dash..=dash, "-");
    Some(merged)
}

/// For a key whose value is a block below it, or is empty.
fn merge_under_key(texts: Three<&str>, policy: Policy) -> Option<String> {
    let parts = texts.map(|text| text.split_at(text.find('\n').map_or(0, |end| end + 1)));
    let (heads, bodies) = (parts.map(|(head, _)| head), parts.map(|(_, body)| body));
    let value = |head: &str| {
        head.split_once(':').and_then(|(_, rest)| rest.split('#').next()).unwrap_or_default().trim().to_owned()
    };
    let opens = |head: &&str| !head.is_empty() && (value(head).is_empty() || value(head).starts_with('&'));
    let is_empty = |head: &&str| ["", "[]", "[ ]", "{}", "~", "null"].contains(&value(head).as_str());
    if !heads.all().iter().all(|head| opens(head) || is_empty(head)) {
        return None;
    }
    let (head, body) = (heads.settle(policy.prefer), merge_block(bodies, policy)?);
    let head = if first_line(&body).is_some() { [head].into_iter().chain(heads.all()).find(opens)? } else { head };
    Some(format!("{head}{body}"))
}

/// For changes to different lines of a long text.
fn merge_apart(texts: Three<&str>) -> Option<String> {
    let [ours, theirs] = Side::BOTH.map(|side| merge_lines(texts.map(str::as_bytes), &[side]));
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
    let ranges = text.match_indices(" #").map(|(start, _)| start..start + text[start..].find('\n').unwrap_or(0));
    let idle = ranges.filter(|range| mapping(&[&text[..range.start], &text[range.end..]].concat()) == mapping(text));
    idle.map(|range| &text[range]).collect()
}

/// For changes within one line: the side whose comments stand gets the merged values.
fn merge_values(texts: Three<&str>, prefer: Side) -> Option<String> {
    let remarks = texts.map(comments);
    let kept = remarks.as_ref().settle(prefer);
    let records = texts.map(|text| yaml::to_json(mapping(text)?.into()).as_object().cloned()).complete()?;
    let carriers = Side::BOTH.into_iter().filter(|side| remarks.as_ref().side(*side) == kept);
    let options = carriers.map(|side| (side, values::changes(records.as_ref(), records.as_ref().side(side), prefer)));
    let (carrier, changes) = options.min_by_key(|(_, changes)| !changes.is_empty())?;
    let edit = |(key, value): (String, _)| edit(records.as_ref().side(carrier), &key, value).map(|edit| (key, edit));
    let edits: Vec<_> = changes.into_iter().map(edit).collect::<Option<_>>()?;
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
            let (old, new) = (fields::list(record, key), items.iter().map(fields::scalar).collect::<Option<Vec<_>>>()?);
            let only_in =
                |list: &[String], other: &[String]| list.iter().filter(|item| !other.contains(item)).cloned().collect();
            Edit::List { remove: only_in(&old, &new), add: only_in(&new, &old) }
        }
        Some(Value::Number(_) | Value::Object(_)) => return None,
    })
}
