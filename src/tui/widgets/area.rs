//! Cutting rectangles out of the screen. A piece that does not fit comes out smaller, or empty.

use std::ops::Range;

use ratatui::layout::{Rect, Size};

pub fn take_top(area: &mut Rect, rows: u16) -> Rect {
    let top = Rect { height: rows.min(area.height), ..*area };
    *area = Rect { y: top.bottom(), height: area.height - top.height, ..*area };
    top
}

pub fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    area.height -= rows;
    Rect { y: area.bottom(), height: rows, ..*area }
}

/// One column in from each side.
pub fn inset(area: Rect) -> Rect {
    Rect { x: area.x + area.width.min(1), width: area.width.saturating_sub(2), ..area }
}

/// What is left of an area without its first columns.
pub fn skip_columns(area: Rect, columns: usize) -> Rect {
    Rect { x: area.x + columns as u16, width: area.width.saturating_sub(columns as u16), ..area }
}

/// The first columns of one of an area's rows.
pub fn row_of(area: Rect, row: usize, width: u16) -> Rect {
    Rect { y: area.y + row as u16, height: 1, width, ..area }
}

/// A dialog of at most this size, a little above the middle.
pub fn dialog_area(screen: Size, width: u16, height: usize) -> Rect {
    // A sliver of the view on each side would only be noise.
    let width = if width + 8 > screen.width { screen.width } else { width };
    let room = screen.height.saturating_sub(1);
    let height = height.min(usize::from(room)) as u16;
    Rect::new((screen.width - width) / 2, (room - height) / 3, width, height)
}

/// Inside a dialog's border and padding.
pub fn dialog_inner(area: Rect) -> Rect {
    inset(inset(Rect { y: area.y + area.height.min(1), height: area.height.saturating_sub(2), ..area }))
}

/// The nearest scroll offset that shows `wanted`, its start first.
pub fn keep_in_view(offset: usize, wanted: Range<usize>, height: usize, total: usize) -> usize {
    offset.max(wanted.end.saturating_sub(height)).min(wanted.start).min(total.saturating_sub(height))
}
