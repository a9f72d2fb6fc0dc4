//! Merging by lines, and git's conflict markers.

use similar::{Algorithm, DiffTag, MergeResolution, TextMergeConfig, capture_diff_slices};

use crate::merge::three::{Side, Three};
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
    let newline = disk::newline(ours);
    let ours = lines(ours);
    let theirs = lines(theirs);
    let mut text: Vec<u8> = Vec::new();
    for step in capture_diff_slices(Algorithm::Myers, &ours, &theirs) {
        if step.tag() == DiffTag::Equal {
            text.extend(ours[step.old_range()].concat());
            continue;
        }
        push_section(&mut text, "<<<<<<< ours", &ours[step.old_range()], newline);
        push_section(&mut text, "=======", &theirs[step.new_range()], newline);
        push_section(&mut text, ">>>>>>> theirs", &[], newline);
    }
    text
}

fn push_section(text: &mut Vec<u8>, marker: &str, lines: &[&[u8]], newline: &str) {
    text.extend(marker.bytes());
    text.extend(newline.bytes());
    text.extend(lines.concat());
    if !text.ends_with(b"\n") {
        text.extend(newline.bytes());
    }
}

/// The text with each conflict resolved for one side.
pub(super) fn side_of(text: &[u8], side: Side) -> Vec<u8> {
    let wanted = match side {
        Side::Ours => b'<',
        Side::Theirs => b'=',
    };
    let mut kept = Vec::new();
    // The first byte of the marker that opened it.
    let mut section = None;
    for line in lines(text) {
        match (line[0], section) {
            (b'<', None) | (b'|' | b'=', Some(_)) if is_conflict_marker(line) => section = Some(line[0]),
            (b'>', Some(_)) if is_conflict_marker(line) => section = None,
            (_, None) => kept.extend(line),
            (_, Some(open)) if open == wanted => kept.extend(line),
            (_, Some(_)) => {}
        }
    }
    kept
}
