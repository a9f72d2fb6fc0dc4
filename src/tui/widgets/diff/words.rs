//! Which removed line became which added one, and the words in which the two differ.
//!
//! Lines that share little get no marks, since marking nearly every word says nothing.

use std::cmp::Ordering;
use std::ops::Range;
use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use unicode_segmentation::UnicodeSegmentation;

use crate::tui::widgets::diff::compare::Pair;
use crate::tui::widgets::diff::text::{Side, Sides, Text};

/// How many added lines are tried for each removed one.
const CANDIDATES: usize = 12;
/// The share of their text that two lines must have in common.
const MIN_LIKENESS: f32 = 0.35;

/// Sets the lines of one change beside each other, and adds their changed words to `words`.
pub fn pair_up(
    texts: &Sides<Text>,
    lines: &Sides<Range<usize>>,
    words: &mut Sides<Vec<Range<usize>>>,
    deadline: Instant,
) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mut next = Sides { old: lines.old.start, new: lines.new.start };
    for edited in edited_lines(texts, lines, deadline) {
        add_in_order(&mut pairs, next.old..edited.old, next.new..edited.new);
        pairs.push(Pair { old: Some(edited.old), new: Some(edited.new) });
        add_changed_words(texts, edited, words, deadline);
        next = Sides { old: edited.old + 1, new: edited.new + 1 };
    }
    add_in_order(&mut pairs, next.old..lines.old.end, next.new..lines.new.end);
    pairs
}

fn add_in_order(pairs: &mut Vec<Pair>, mut old: Range<usize>, mut new: Range<usize>) {
    while !old.is_empty() || !new.is_empty() {
        pairs.push(Pair { old: old.next(), new: new.next() });
    }
}

fn edited_lines(texts: &Sides<Text>, lines: &Sides<Range<usize>>, deadline: Instant) -> Vec<Sides<usize>> {
    let mut edited = Vec::new();
    if lines.old.is_empty() || lines.new.is_empty() || Instant::now() > deadline {
        return edited;
    }
    let removed: Vec<Vec<&str>> = lines.old.clone().map(|line| sorted_words(texts.old.line(line))).collect();
    let added: Vec<Vec<&str>> = lines.new.clone().map(|line| sorted_words(texts.new.line(line))).collect();
    let mut first_free = 0;
    for (old, old_words) in removed.iter().enumerate() {
        if Instant::now() > deadline {
            break;
        }
        let mut best = None;
        let mut best_likeness = MIN_LIKENESS;
        for (new, new_words) in added.iter().enumerate().skip(first_free).take(CANDIDATES) {
            // Each line that is passed over loses its own chance of a partner.
            let likeness = likeness(old_words, new_words) - 0.02 * (new - first_free) as f32;
            if likeness > best_likeness {
                (best, best_likeness) = (Some(new), likeness);
            }
        }
        let Some(new) = best else { continue };
        let next_fits_better = removed.len() - old > added.len() - new
            && likeness(&removed[old + 1], &added[new]) > likeness(old_words, &added[new]);
        if !next_fits_better {
            edited.push(Sides { old: lines.old.start + old, new: lines.new.start + new });
            first_free = new + 1;
        }
    }
    edited
}

/// Names and numbers are whole, and any other character stands alone, as does each of a script without spaces.
fn split(line: &str) -> Vec<&str> {
    let is_in_name = |character: char| character == '_' || (character.is_alphanumeric() && character < '\u{2e80}');
    let mut words = Vec::new();
    let mut start = 0;
    let mut was_in_name = false;
    for (at, grapheme) in line.grapheme_indices(true) {
        let in_name = grapheme.starts_with(is_in_name);
        if at > 0 && !(in_name && was_in_name) {
            words.push(&line[start..at]);
            start = at;
        }
        was_in_name = in_name;
    }
    if start < line.len() {
        words.push(&line[start..]);
    }
    words
}

fn sorted_words(line: &str) -> Vec<&str> {
    let mut words = split(line);
    words.retain(|word| !word.trim().is_empty());
    words.sort_unstable();
    words
}

/// From 0 to 1, for two sorted lists.
fn likeness(old: &[&str], new: &[&str]) -> f32 {
    let total: usize = old.iter().chain(new).map(|word| word.len()).sum();
    if total == 0 {
        return 1.0;
    }
    let (mut in_old, mut in_new, mut shared) = (0, 0, 0);
    while in_old < old.len() && in_new < new.len() {
        match old[in_old].cmp(new[in_new]) {
            Ordering::Less => in_old += 1,
            Ordering::Greater => in_new += 1,
            Ordering::Equal => {
                shared += 2 * old[in_old].len();
                in_old += 1;
                in_new += 1;
            }
        }
    }
    shared as f32 / total as f32
}

fn add_changed_words(
    texts: &Sides<Text>,
    lines: Sides<usize>,
    words: &mut Sides<Vec<Range<usize>>>,
    deadline: Instant,
) {
    let split = Sides { old: split(texts.old.line(lines.old)), new: split(texts.new.line(lines.new)) };
    let operations = capture_diff_slices_deadline(Algorithm::Myers, &split.old, &split.new, Some(deadline));
    for side in Side::BOTH {
        let text = &texts[side];
        let mut at = text.start_of(lines[side]);
        for operation in &operations {
            let range = if side == Side::Old { operation.old_range() } else { operation.new_range() };
            let start = at;
            at += split[side][range].iter().map(|word| word.len()).sum::<usize>();
            if operation.tag() == DiffTag::Equal || at == start {
                continue;
            }
            match words[side].last_mut() {
                // Two changed words read better as one mark.
                Some(last) if matches!(&text.content()[last.end..start], "" | " ") => last.end = at,
                Some(_) | None => words[side].push(start..at),
            }
        }
    }
}
