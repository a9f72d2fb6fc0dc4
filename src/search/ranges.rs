//! Puts the ranges that are to be marked in a text into the form that drawing needs.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// Sorts and merges ranges. Each grows to whole graphemes, because a style that changes
/// between a letter and its accent breaks the terminal cell.
pub fn tidy(text: &str, mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    if !ranges.is_empty() && !text.is_ascii() {
        let mut edges: Vec<usize> = text.grapheme_indices(true).map(|(at, _)| at).collect();
        edges.push(text.len());
        for range in &mut ranges {
            range.start = edges[edges.partition_point(|&edge| edge <= range.start) - 1];
            range.end = edges[edges.partition_point(|&edge| edge < range.end)];
        }
    }
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}
