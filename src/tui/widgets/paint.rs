//! Writing to the screen's buffer, and never outside the area that is given.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

use crate::tui::theme::Theme;
use crate::tui::widgets::page::PageLine;
use crate::tui::widgets::spans::{Spans, span};

/// Writes one row of an area.
pub fn put(buffer: &mut Buffer, area: Rect, row: usize, spans: Spans) {
    let area = area.intersection(buffer.area);
    if row < usize::from(area.height) {
        buffer.set_line(area.x, area.y + row as u16, &Line::from(spans), area.width);
    }
}

/// A line across an area's first row.
pub fn put_rule(buffer: &mut Buffer, area: Rect, style: Style) {
    put(buffer, area, 0, vec![span("─".repeat(area.width.into()), style)]);
}

/// The lines from `scroll` on, with a scrollbar in the column after the area.
pub fn put_scrolled(buffer: &mut Buffer, area: Rect, lines: &[PageLine], scroll: usize, theme: &Theme) {
    for (row, line) in lines.iter().skip(scroll).take(area.height.into()).enumerate() {
        put(buffer, area, row, line.spans.clone());
    }
    scrollbar(buffer, Rect { width: area.width + 1, ..area }, scroll, lines.len(), theme);
}

/// Cells with a background of their own, such as search matches, keep it.
pub fn paint_selection(buffer: &mut Buffer, area: Rect, theme: &Theme) {
    for position in area.intersection(buffer.area).positions() {
        if buffer[position].bg == theme.text.bg.unwrap_or_default() {
            buffer[position].set_style(theme.selection.remove_modifier(Modifier::DIM));
        }
    }
}

/// Blanks an area to the theme's background.
pub fn clear(buffer: &mut Buffer, area: Rect, theme: &Theme) {
    // A wide character that starts just outside would spill over the area's first column.
    let outside = Rect { x: area.x.saturating_sub(1), width: area.x.min(1), ..area }.intersection(buffer.area);
    for position in outside.positions() {
        if Span::raw(buffer[position].symbol()).width() > 1 {
            buffer[position].set_symbol(" ");
        }
    }
    for position in area.intersection(buffer.area).positions() {
        buffer[position].reset();
        buffer[position].set_style(theme.text);
    }
}

/// A thumb in the area's last column, if there is more than fits.
pub fn scrollbar(buffer: &mut Buffer, area: Rect, offset: usize, total: usize, theme: &Theme) {
    let height = usize::from(area.height);
    if total <= height || area.is_empty() {
        return;
    }
    let length = (height * height / total).max(1);
    let start = (offset * (height - length)).div_ceil(total - height).min(height - length);
    let column = Rect { x: area.right() - 1, width: 1, ..area };
    for row in start..start + length {
        put(buffer, column, row, vec![span("▕", theme.muted)]);
    }
}
