//! Drawing a list, and the pieces that rows are made of. Only the rows in view are ever built.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::model::id;
use crate::model::text::truncate;
use crate::tui::state::data::{Data, Subject};
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::widgets::area::row_of;
use crate::tui::widgets::list::{List, Row, RowKey};
use crate::tui::widgets::paint::{paint_selection, put, scrollbar};
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, gap, span, spread};

/// A title keeps 35 characters and its ellipsis before anything is shown to its right.
pub const TITLE_COLUMNS: usize = 36;
pub const MAX_ID_COLUMNS: usize = 12;
const SUFFIX_COLUMNS: usize = 5;

/// The cursor, the mark and the scrollbar.
const MARGIN_COLUMNS: usize = 3;

/// What a view shows for one of its items.
pub struct ItemText {
    /// For the sign that it is unread.
    pub subject: Option<Subject>,
    pub spans: Spans,
}

/// `item_text` gets a position and a width.
pub fn draw_list(scene: &Scene<'_>, area: Rect, buffer: &mut Buffer, item_text: impl Fn(usize, usize) -> ItemText) {
    draw_list_with_excerpts(scene, area, buffer, item_text, |_, _| Vec::new());
}

pub fn draw_list_with_excerpts(
    scene: &Scene<'_>,
    area: Rect,
    buffer: &mut Buffer,
    item_text: impl Fn(usize, usize) -> ItemText,
    excerpt: impl Fn(usize, usize) -> Spans,
) {
    let list = &scene.pane.list;
    let width = usize::from(area.width).saturating_sub(MARGIN_COLUMNS);
    for (line, content) in list.rows().iter().skip(list.offset()).take(area.height.into()).enumerate() {
        let row = list.offset() + line;
        // An excerpt is selected with its item.
        let is_selected =
            content.position().is_some() && content.position() == list.selected() && row.abs_diff(list.cursor()) <= 1;
        let spans = match content {
            Row::Heading { label, count } => heading(label, *count, scene.theme),
            Row::Excerpt(position) => [vec![cursor(is_selected, scene), gap(1)], excerpt(*position, width)].concat(),
            Row::Item { position, key } => {
                let text = item_text(*position, width);
                [vec![cursor(is_selected, scene), mark(*key, text.subject, scene)], text.spans].concat()
            }
        };
        put(buffer, area, line, spans);
        if is_selected {
            show_selected(row_of(area, line, area.width - 1), scene, buffer);
        }
    }
    scrollbar(buffer, area, list.offset(), list.rows().len(), scene.theme);
}

/// What a plain list shows in one of its lines on screen.
pub fn position_in_line(list: &List, line: u16) -> Option<usize> {
    list.rows().get(list.offset() + usize::from(line))?.position()
}

pub fn heading(label: &str, count: usize, theme: &Theme) -> Spans {
    vec![gap(2), span(label, theme.heading), span(format!(" {count}"), theme.muted)]
}

/// Not while the detail has the keys.
pub fn show_selected(area: Rect, scene: &Scene<'_>, buffer: &mut Buffer) {
    if !scene.detail.is_focused {
        paint_selection(buffer, area, scene.theme);
    }
}

/// A row's first column.
pub fn cursor(is_selected: bool, scene: &Scene<'_>) -> Span<'static> {
    if !is_selected {
        return gap(1);
    }
    span("▌", if scene.detail.is_focused { scene.theme.muted } else { scene.theme.accent })
}

/// A row's second column: the mark, else the sign for unread.
pub fn mark(key: RowKey, subject: Option<Subject>, scene: &Scene<'_>) -> Span<'static> {
    let theme = scene.theme;
    if scene.pane.list.is_marked(key) {
        span("+", theme.heading.patch(theme.warning))
    } else if subject.is_some_and(|subject| scene.unseen(scene.data.id_of(subject)).is_some()) {
        span("•", theme.accent)
    } else {
        gap(1)
    }
}

/// With the matches of the search picked out.
pub fn highlighted(text: &str, style: Style, scene: &Scene<'_>) -> Spans {
    spans::highlight(vec![span(text, style)], scene.theme.matched, |text| scene.pane.highlighter.ranges(text))
}

pub fn short_id(id: &str, style: Style, data: &Data) -> Span<'static> {
    span(truncate(id::short(data.shown_id(id)), MAX_ID_COLUMNS), style)
}

/// The room for a suffix that an id lacks, so that titles line up in a list where others show one.
pub fn suffix_room(id: &str, data: &Data) -> Span<'static> {
    let has_suffix = id::without_random_suffix(data.shown_id(id)).is_some();
    gap(if has_suffix { 0 } else { SUFFIX_COLUMNS })
}

/// `right` goes first as the pane narrows.
pub fn titled(label: Spans, title: Spans, right: Spans, width: usize) -> Spans {
    let least = spans::width(&label) + 1 + TITLE_COLUMNS;
    spread([label, vec![gap(1)], title].concat(), right, least, width)
}
