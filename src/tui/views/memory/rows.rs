//! The order of the memories' rows, a memory on one line, and the excerpt under a search result.

use std::cmp::Reverse;
use std::ops::Range;

use ratatui::style::Style;

use crate::model::memory::{Memories, Memory};
use crate::model::text::{one_line, truncate};
use crate::model::time;
use crate::model::time::Time;
use crate::project::Found;
use crate::tui::state::scene::Scene;
use crate::tui::views::common::references;
use crate::tui::views::common::rows::{highlighted, short_id, suffix_room, titled};
use crate::tui::views::common::timeline::rows_by_day;
use crate::tui::widgets::list::Row;
use crate::tui::widgets::spans::{Spans, fit, gap, span};

/// A narrower row has no room for a tag.
const TAG_FROM_COLUMNS: usize = 91;
const TAG_COLUMNS: usize = 16;
const EXCERPT_INDENT: usize = 7;

/// How much an excerpt shows before its match.
const EXCERPT_LEAD_BYTES: usize = 20;

/// How a row says when its memory was saved.
#[derive(Clone, Copy)]
pub enum When {
    Day,
    TimeOfDay,
}

/// By day, newest first. Search results stand in rank order instead, each with an excerpt.
pub(super) fn of_found(memories: &Memories, found: &Found, now: Time) -> Vec<Row> {
    let row = |position: usize| Row::Item { position, key: memories.identities[position] };
    if found.is_ranked {
        return found.positions.iter().flat_map(|&position| [row(position), Row::Excerpt(position)]).collect();
    }
    let mut positions = found.positions.clone();
    positions.sort_by_cached_key(|&position| Reverse((memories.all[position].time, position)));
    let dated: Vec<_> = positions.into_iter().map(|position| (memories.all[position].day, row(position))).collect();
    rows_by_day(&dated, now)
}

/// Glyph and id, lined up with those of other memories.
pub fn memory_label(memory: &Memory, scene: &Scene<'_>) -> Spans {
    let (glyph, style) = references::memory_glyph(memory, scene.theme);
    let mut label = vec![span(glyph, style), gap(1), short_id(&memory.id, scene.theme.muted, scene.data)];
    if scene.data.memories().shows_suffixes() {
        label.push(suffix_room(&memory.id, scene.data));
    }
    label
}

pub fn memory_line(memory: &Memory, when: When, width: usize, scene: &Scene<'_>) -> Spans {
    let headline = highlighted(&truncate(&memory.headline(), width), Style::new(), scene);
    titled(memory_label(memory, scene), headline, remark(memory, when, width, scene), width)
}

fn remark(memory: &Memory, when: When, width: usize, scene: &Scene<'_>) -> Spans {
    let theme = scene.theme;
    if scene.data.memories().candidates(&memory.id).len() > 1 {
        return vec![span("same id", theme.error)];
    }
    let format = match when {
        When::Day => "%-d %b",
        When::TimeOfDay => "%H:%M",
    };
    let saved = memory.time.map(|at| time::local(at).format(format).to_string());
    if width >= TAG_FROM_COLUMNS
        && let Some(tag) = memory.tags.first()
    {
        return vec![span(format!("#{} {}", truncate(tag, TAG_COLUMNS), saved.unwrap_or_default()), theme.muted)];
    }
    match saved {
        Some(saved) => vec![span(saved, theme.muted)],
        None => Vec::new(),
    }
}

/// Where a memory matched: the stretch with the most matches past what its row shows, else its tags and links.
pub(super) fn excerpt(memory: &Memory, width: usize, scene: &Scene<'_>) -> Spans {
    let room = width.saturating_sub(EXCERPT_INDENT);
    let mut text = one_line(&memory.summary.replace("**", "").replace('`', ""));
    for tag in &memory.tags {
        text += &format!(" #{tag}");
    }
    for link in &memory.links {
        text += &format!(" {link}");
    }
    let shown_above = if memory.title.is_some() { 0 } else { room.saturating_sub(EXCERPT_LEAD_BYTES / 2) };
    let start = match densest_match(&scene.pane.highlighter.ranges(&text), shown_above, room) {
        Some(start) => start.saturating_sub(EXCERPT_LEAD_BYTES),
        None => shown_above,
    };
    let start = start_of_word(&text, start);
    let ellipsis = if start > 0 { "…" } else { "" };
    let shown = format!("{ellipsis}{}", truncate(&text[start..], room));
    fit([vec![gap(EXCERPT_INDENT)], highlighted(&shown, scene.theme.muted, scene)].concat(), width)
}

/// Of the matches from `earliest` on, where the first one starts that has the most within `room` after it.
fn densest_match(matches: &[Range<usize>], earliest: usize, room: usize) -> Option<usize> {
    let matches_near =
        |start: &usize| matches.iter().filter(|other| (*start..start + room).contains(&other.start)).count();
    let starts = matches.iter().map(|range| range.start).filter(|start| *start >= earliest);
    // Of several that tie, `max_by_key` takes the last.
    starts.rev().max_by_key(matches_near)
}

/// A word that began long before is cut instead.
fn start_of_word(text: &str, byte: usize) -> usize {
    let byte = text.floor_char_boundary(byte);
    match text[..byte].rfind(' ') {
        Some(space) if byte - space < EXCERPT_LEAD_BYTES => space + 1,
        Some(_) | None => byte,
    }
}
