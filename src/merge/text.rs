//! Merging by lines, and git's conflict markers.

use similar::{Algorithm, DiffTag, MergeResolution, TextMergeConfig, capture_diff_slices};

use crate::merge::{Side, Three};
use crate::model::fault::is_conflict_marker;
use crate::store::fs::disk;

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Where the sides overlap, the lines of those in `take`.
pub fn merge_lines(texts: Three<&[u8]>, take: &[Side]) -> Vec<u8> {
    let merge = TextMergeConfig::default().merge_lines(texts.base, texts.ours, texts.theirs);
    let mut merged: Vec<u8> = Vec::new();
    for region in merge.regions() {
        let sides = match region.resolution() {
            MergeResolution::Conflict => take,
            MergeResolution::Theirs => &[Side::Theirs],
            _ => &[Side::Ours],
        };
        for side in sides {
            match side {
                Side::Ours => merged.extend(region.ours_range().filter_map(|line| merge.ours_line(line)).flatten()),
                Side::Theirs => {
                    merged.extend(region.theirs_range().filter_map(|line| merge.theirs_line(line)).flatten())
                }
            }
        }
    }
    merged
}

/// One text that holds both, with markers around what differs.
pub fn marked(ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    let (newline, ours, theirs) = (disk::newline(ours).as_bytes(), lines(ours), lines(theirs));
    let mut text: Vec<u8> = Vec::new();
    for (tag, own, other) in
        capture_diff_slices(Algorithm::Myers, &ours, &theirs).iter().map(|step| step.as_tag_tuple())
    {
        if tag == DiffTag::Equal {
            text.extend(ours[own].concat());
            continue;
        }
        for (marker, part) in [("<<<<<<< ours", &ours[own]), ("=======", &theirs[other]), (">>>>>>> theirs", &[])] {
            text.extend([marker.as_bytes(), newline, &part.concat()].concat());
            text.extend(if text.ends_with(b"\n") { &[] } else { newline });
        }
    }
    text
}

/// The text with each conflict resolved for one side.
pub fn side_of(text: &[u8], side: Side) -> Vec<u8> {
    let (mut kept, mut section) = (Vec::new(), None);
    for line in lines(text) {
        match (line[0], section) {
            (b'<', None) | (b'|' | b'=', Some(_)) if is_conflict_marker(line) => section = Some(line[0]),
            (b'>', Some(_)) if is_conflict_marker(line) => section = None,
            _ if section.is_none_or(|open| open == if side == Side::Ours { b'<' } else { b'=' }) => kept.extend(line),
            _ => {}
        }
    }
    kept
}
