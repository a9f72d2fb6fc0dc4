//! Styled text on one line: made safe, measured, cut and highlighted.

use std::ops::Range;

use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use crate::model::text::{printable, truncate};
use crate::tui::theme::Theme;

pub type Spans = Vec<Span<'static>>;

/// Every piece of text reaches the screen through here.
pub fn span(text: impl AsRef<str>, style: Style) -> Span<'static> {
    let line = printable(text.as_ref()).replace('\n', " ");
    Span::styled(if line.contains('\t') { line.replace('\t', "    ") } else { line }, style)
}

pub fn gap(width: usize) -> Span<'static> {
    Span::raw(" ".repeat(width))
}

pub fn width(spans: &[Span<'_>]) -> usize {
    spans.iter().map(Span::width).sum()
}

pub fn cut(spans: Spans, limit: usize) -> Spans {
    if width(&spans) <= limit {
        return spans;
    }
    let mut kept = Vec::new();
    let mut room = limit;
    for piece in spans {
        if piece.width() >= room {
            kept.push(Span::styled(truncate(&format!("{}……", piece.content), room).into_owned(), piece.style));
            break;
        }
        room -= piece.width();
        kept.push(piece);
    }
    kept
}

/// Exactly `limit` columns.
pub fn fit(spans: Spans, limit: usize) -> Spans {
    let mut spans = cut(spans, limit);
    spans.push(gap(limit.saturating_sub(width(&spans))));
    spans
}

/// `left`, then `right` at the far end. The right side goes first when `left` would get under `least` columns.
pub fn spread(left: Spans, right: Spans, least: usize, limit: usize) -> Spans {
    let room = limit.saturating_sub(width(&right) + 1);
    if right.is_empty() || room < least.min(width(&left)) || room == 0 {
        return fit(left, limit);
    }
    [fit(left, room), vec![gap(1)], right].concat()
}

pub fn join(parts: impl IntoIterator<Item = Spans>, separator: &Span<'static>) -> Spans {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

/// Adds `mark` to the byte ranges that `find` picks from the joined text.
pub fn highlight(spans: Spans, mark: Style, find: impl FnOnce(&str) -> Vec<Range<usize>>) -> Spans {
    let ranges = find(&spans.iter().map(|piece| piece.content.as_ref()).collect::<String>());
    if ranges.is_empty() {
        return spans;
    }
    let mut marked = Vec::new();
    let mut start = 0;
    for piece in spans {
        let end = start + piece.content.len();
        let mut done = 0;
        for range in ranges.iter().filter(|range| range.start < end && range.end > start) {
            let from = range.start.max(start) - start;
            let to = range.end.min(end) - start;
            marked.push(Span::styled(piece.content[done..from].to_owned(), piece.style));
            marked.push(Span::styled(
                piece.content[from..to].to_owned(),
                piece.style.remove_modifier(Modifier::DIM).patch(mark),
            ));
            done = to;
        }
        marked.push(Span::styled(piece.content[done..].to_owned(), piece.style));
        start = end;
    }
    marked
}

/// The parts that are not empty, with a dot between them.
pub fn dotted(parts: Vec<Spans>, theme: &Theme) -> Spans {
    join(parts, &span(" · ", theme.muted))
}
