//! Merging the three versions of one file, in the way that its format calls for.

use crate::merge::format::Format;
use crate::merge::three::{Numbering, Policy, Side, Three};
use crate::merge::{decisions, json, log, plan, text, yaml};
use crate::model::text::BOM;
use crate::store::backlog::entry::closed;
use crate::store::fs::disk;

/// A file that is not understood is merged line by line.
pub(super) fn merge_file(format: Format, files: Three<&[u8]>, policy: Policy) -> Vec<u8> {
    if let Some(agreed) = files.agreed() {
        return agreed.to_vec();
    }
    if let Some(texts) = files.map(|bytes| str::from_utf8(bytes).ok()).complete()
        && let Some(merged) = merge_text(format, texts, policy)
    {
        return merged.into_bytes();
    }
    text::merge_lines(files, &[policy.prefer])
}

/// The outcomes of preferring each side.
pub struct BothWays {
    pub ours: Vec<u8>,
    pub theirs: Vec<u8>,
}

pub(super) fn merge_both_ways(format: Format, files: Three<&[u8]>, numbering: Numbering) -> BothWays {
    BothWays {
        ours: merge_file(format, files, Policy { prefer: Side::Ours, numbering }),
        theirs: merge_file(format, files, Policy { prefer: Side::Theirs, numbering }),
    }
}

fn merge_text(format: Format, files: Three<&str>, policy: Policy) -> Option<String> {
    let plain = files.map(|text| closed(text.trim_start_matches(BOM)).replace("\r\n", "\n"));
    let plain = plain.as_ref().map(String::as_str);
    let merged = match format {
        Format::Tasks | Format::Brief => yaml::merge(plain, policy)?,
        Format::Memories => json::merge_memories(plain, policy),
        Format::MemoryArchive => json::merge_archive(plain),
        Format::Decisions => decisions::merge(plain),
        Format::Reviews => json::merge_records(plain),
        Format::Log => log::merge(plain),
        Format::Plan => String::from_utf8(plan::merge(plain.map(str::as_bytes), policy.prefer)).ok()?,
        Format::Text => String::from_utf8(text::merge_lines(plain.map(str::as_bytes), &[policy.prefer])).ok()?,
    };
    let bom = if files.map(|text| text.starts_with(BOM)).settle(Side::Ours) { BOM } else { "" };
    let newline = files.map(|text| disk::newline(text.as_bytes())).settle(Side::Ours);
    Some(format!("{bom}{}", merged.replace('\n', newline)))
}
