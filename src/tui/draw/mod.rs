//! Paints the state. Drawing only reads.

mod board;
mod chrome;
mod context;
mod detail;
mod footer;
mod graph;
mod header;
mod list;
mod overlay;
mod review;
mod rows;
mod sparkline;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use ratatui::text::Line;

use crate::tui::View;
use crate::tui::app::App;
pub use crate::tui::draw::detail::tab_at;
pub use crate::tui::draw::footer::footer_key_at;
pub use crate::tui::draw::header::view_at;
use crate::tui::layout::{Layout, MIN_SIZE};
use crate::tui::spans::{Spans, span};

pub fn draw(app: &App, buffer: &mut Buffer) {
    let screen = buffer.area;
    buffer.set_style(screen, app.theme().text);
    if screen.width < MIN_SIZE.width || screen.height < MIN_SIZE.height {
        return put(
            buffer,
            screen,
            0,
            vec![span(format!("Too small: needs {}×{}", MIN_SIZE.width, MIN_SIZE.height), app.theme().muted)],
        );
    }
    let layout = Layout::of(app);
    header::draw(app, &layout, buffer);
    chrome::draw(app, &layout, buffer);
    match app.view {
        _ if layout.list.is_empty() => {}
        _ if app.pane().list.items().next().is_none() && app.pane().matches == 0 => {
            list::empty_state(app, layout.list, buffer)
        }
        View::Backlog if app.backlog.is_board => board::draw(app, layout.list, buffer),
        View::Graph => graph::draw(app, &layout, buffer),
        _ => list::draw(app, layout.list, buffer),
    }
    match app.view {
        View::Memory => sparkline::draw(app, layout.strip, buffer),
        View::Context => context::total(app, layout.strip, buffer),
        _ => {}
    }
    review::draw(app, layout.review, buffer);
    detail::draw(app, &layout, buffer);
    overlay::draw(app, buffer);
    footer::draw(app, &layout, buffer);
}

/// Writes one row of an area, and nothing outside it.
pub fn put(buffer: &mut Buffer, area: Rect, row: usize, spans: Spans) {
    let area = area.intersection(buffer.area);
    if row < usize::from(area.height) {
        buffer.set_line(area.x, area.y + row as u16, &Line::from(spans), area.width);
    }
}

/// Cells with a background of their own, such as search matches, keep it.
fn paint_selection(app: &App, buffer: &mut Buffer, area: Rect) {
    let theme = app.theme();
    for position in area.intersection(buffer.area).positions() {
        if buffer[position].bg == theme.text.bg.unwrap_or_default() {
            buffer[position].set_style(theme.selection.remove_modifier(Modifier::DIM));
        }
    }
}

/// Blanks an area to the theme's background.
fn clear(app: &App, buffer: &mut Buffer, area: Rect) {
    // A wide character that starts just outside would spill over the area's first column.
    let outside = Rect { x: area.x.saturating_sub(1), width: area.x.min(1), ..area }.intersection(buffer.area);
    for position in outside.positions() {
        if ratatui::text::Span::raw(buffer[position].symbol()).width() > 1 {
            buffer[position].set_symbol(" ");
        }
    }
    for position in area.intersection(buffer.area).positions() {
        buffer[position].reset();
        buffer[position].set_style(app.theme().text);
    }
}

/// A thumb in the area's last column, if there is more than fits.
fn scrollbar(app: &App, buffer: &mut Buffer, area: Rect, offset: usize, total: usize) {
    let height = usize::from(area.height);
    if total <= height || area.is_empty() {
        return;
    }
    let length = (height * height / total).max(1);
    let start = (offset * (height - length)).div_ceil(total - height).min(height - length);
    let column = Rect { x: area.right() - 1, width: 1, ..area };
    (start..start + length).for_each(|row| put(buffer, column, row, vec![span("▕", app.theme().muted)]));
}
