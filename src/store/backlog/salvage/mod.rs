//! Reads what it can from a backlog that is not a clean list of entries, and mends it where there is one way to.

mod blocks;
mod mend;

use crate::model::fault::{Fault, FaultKind, conflicts};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::store::backlog::outline::Outline;
use crate::store::backlog::salvage::blocks::{Block, Kind, entry_id, named_id};
use crate::store::backlog::salvage::mend::mend;
pub use crate::store::backlog::salvage::mend::plain_fields;
use crate::store::backlog::task_list::{Entry, Reading};
use crate::store::format::yaml;
use crate::store::fs::disk;

/// `folders` are the names under `tasks/`: the best record of which task a line without an id was meant for.
pub fn read(file: &str, text: &str, folders: &[String]) -> Reading {
    let outline = Outline::of(text);
    let (dash, newline) = (outline.dash(), disk::newline(text.as_bytes()));
    let blocks = blocks::split(text, &outline);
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
        if block.kind == Kind::Heading {
            mended.push(fault("`tasks:` is there a second time".to_owned()));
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
            reading.entries.push(Entry { line: first.number, fields: fields.into() });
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
        (Some(heading), Some(opened)) if !reading.entries.is_empty() => format!("{}{opened}", &text[..heading.start]),
        _ => text[..outline.start].to_owned(),
    };
    let repaired = head + &pieces.concat();
    if let Some(heading) = outline.heading.filter(|_| mended.is_empty() && !has_conflicts)
        && outline.opened_heading().is_some_and(|opened| opened != heading.text)
        && !reading.entries.is_empty()
    {
        mended.push(Fault::new(FaultKind::Unreadable, file, Some(heading.number), "tasks follow an empty list"));
    }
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

/// Lines without an id pair up with the folders that nothing names, but only if there are as many of each.
fn ids_for_strays(blocks: &[Block<'_>], folders: &[String]) -> Vec<String> {
    let lines =
        || blocks.iter().filter(|block| matches!(block.kind, Kind::Entry | Kind::Stray)).flat_map(|block| &block.lines);
    let is_named = |folder: &str| {
        lines().any(|line| {
            let is_path = line.pair().is_some_and(|(key, path)| key == "path" && path.contains(&format!("/{folder}")));
            let is_flow_entry = line.item().starts_with('{') && line.content.contains(folder);
            is_path
                || is_flow_entry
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
