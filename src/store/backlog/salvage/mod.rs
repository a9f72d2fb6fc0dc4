//! Reads what it can from a backlog that is not a clean list of entries, and mends it where there is one way to.

mod blocks;
pub(super) mod mend;

use crate::model::fault::{Fault, FaultKind, conflicts};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::task::record::Record;
use crate::store::backlog::outline;
use crate::store::backlog::outline::Outline;
use crate::store::backlog::reading::{Entry, Reading};
use crate::store::backlog::salvage::blocks::{Block, Kind, entry_id, named_id};
use crate::store::backlog::salvage::mend::{parse_entry, plain_fields};
use crate::store::format::yaml;
use crate::store::fs::disk;

/// `folders` are the names under `tasks/`: the best record of which task a line without an id was meant for.
pub fn read(file: &str, text: &str, folders: &[String]) -> Reading {
    let outline = Outline::of(text);
    let blocks = blocks::split(text, &outline);
    let faults = conflicts(file, text.as_bytes());
    let mut salvage = Salvage {
        file,
        dash: outline.dash(),
        newline: disk::newline(text.as_bytes()),
        has_conflicts: !faults.is_empty(),
        spare_ids: ids_for_strays(&blocks, folders).into_iter(),
        reading: Reading { faults, ..Reading::default() },
        pieces: Vec::new(),
        list_end: 0,
        mended: Vec::new(),
    };
    for block in &blocks {
        match block.kind {
            Kind::Other => salvage.pieces.push(block.text()),
            Kind::Heading => salvage.mended.push(salvage.fault_at(block, "`tasks:` is there a second time".to_owned())),
            Kind::Entry | Kind::Stray => salvage.add_entry(block),
        }
    }
    salvage.finish(text, &outline)
}

struct Salvage<'a> {
    file: &'a str,
    dash: String,
    newline: &'static str,
    has_conflicts: bool,
    spare_ids: std::vec::IntoIter<String>,
    reading: Reading,
    /// The repaired text below the heading, and how many of its pieces the list takes.
    pieces: Vec<String>,
    list_end: usize,
    /// The faults that the repaired text no longer has.
    mended: Vec<Fault>,
}

impl Salvage<'_> {
    fn fault_at(&self, block: &Block<'_>, message: String) -> Fault {
        Fault::new(FaultKind::Unreadable, self.file, Some(block.lines[0].number), message)
    }

    fn add_entry(&mut self, block: &Block<'_>) {
        let first = block.lines[0];
        let source = block.text();
        let is_in_place = !block.astray && first.is_item() && first.text.starts_with(self.dash.trim_end());
        if is_in_place && let Some(fields) = parse_entry(&source) {
            return self.keep(block, Some(fields), source);
        }
        let id = match named_id(&first) {
            Some(id) => Some(id.to_owned()),
            None if block.kind == Kind::Stray => self.spare_ids.next(),
            None => None,
        };
        let Some(repaired) = mend::mend(block, id.as_deref(), &self.dash, self.newline) else {
            // Inside a conflict both sides' keys are there, which the marker's own fault explains.
            if !self.has_conflicts {
                self.reading.faults.push(self.fault_beyond_mending(block, &source));
            }
            return self.keep(block, None, source);
        };
        let fields = parse_entry(&repaired);
        let message = match &fields {
            Some(fields) => {
                let id = fields::text(fields, "id").unwrap_or_default();
                format!("{id} is not a well-formed entry of the task list")
            }
            None => format!("\"{}\" belongs to no task", first.content),
        };
        self.mended.push(self.fault_at(block, message));
        self.keep(block, fields, repaired);
    }

    fn fault_beyond_mending(&self, block: &Block<'_>, source: &str) -> Fault {
        let Err(error) = yaml::parse(source) else {
            return self.fault_at(block, "this entry has no id".to_owned()).hint("give it an `id:` of its own");
        };
        let line = block.lines[0].number + error.line.unwrap_or(1).min(block.lines.len()) - 1;
        Fault { line: Some(line), ..self.fault_at(block, error.cause) }
    }

    /// Without `parsed`, its keys are read one by one.
    fn keep(&mut self, block: &Block<'_>, parsed: Option<Fields>, piece: String) {
        let fields = parsed.unwrap_or_else(|| plain_fields(&block.lines));
        if fields::text(&fields, "id").is_some() {
            self.reading.entries.push(Entry { line: block.lines[0].number, record: Record::of_entry(fields).into() });
        }
        if block.astray {
            self.pieces.insert(self.list_end, piece);
            self.list_end += 1;
        } else {
            self.pieces.push(piece);
            self.list_end = self.pieces.len();
        }
    }

    fn finish(self, text: &str, outline: &Outline<'_>) -> Reading {
        let Self { file, has_conflicts, mut reading, pieces, mut mended, .. } = self;
        let mut repaired = text[..outline.start].to_owned();
        if let Some(heading) = outline.heading
            && let Some(opened) = outline.opened_heading()
            && !reading.entries.is_empty()
        {
            repaired = format!("{}{opened}", &text[..heading.start]);
            if opened != heading.text && mended.is_empty() && !has_conflicts {
                mended.push(Fault::new(
                    FaultKind::Unreadable,
                    file,
                    Some(heading.number),
                    "tasks follow an empty list",
                ));
            }
        }
        repaired.push_str(&pieces.concat());
        match yaml::parse(&repaired) {
            Ok(_) if !has_conflicts && !mended.is_empty() => reading.repaired = Some(repaired),
            Err(error) if reading.faults.is_empty() => {
                let cause = yaml::parse(text).err().unwrap_or(error);
                reading.faults.extend(cause.faults(file, &[]));
            }
            _ => {}
        }
        for fault in mended {
            reading.faults.push(if reading.repaired.is_some() { fault.fixed_by("repairs it") } else { fault });
        }
        reading
    }
}

/// Lines without an id pair up with the folders that nothing names, but only if there are as many of each.
fn ids_for_strays(blocks: &[Block<'_>], folders: &[String]) -> Vec<String> {
    let strays = blocks.iter().filter(|block| block.kind == Kind::Stray && named_id(&block.lines[0]).is_none()).count();
    if strays == 0 {
        return Vec::new();
    }
    let mut spare = folders.to_vec();
    for block in blocks.iter().filter(|block| matches!(block.kind, Kind::Entry | Kind::Stray)) {
        spare.retain(|folder| !block.lines.iter().any(|line| names_folder(line, folder)));
    }
    if spare.len() == strays { spare } else { Vec::new() }
}

fn names_folder(line: &outline::Line<'_>, folder: &str) -> bool {
    let is_path = line.pair().is_some_and(|(key, path)| key == "path" && path.contains(&format!("/{folder}")));
    let is_flow_entry = line.item().starts_with('{') && line.content.contains(folder);
    let id = match entry_id(line) {
        None if line.indent == 0 => named_id(line),
        id => id,
    };
    is_path || is_flow_entry || id.is_some_and(|id| id.eq_ignore_ascii_case(folder))
}
