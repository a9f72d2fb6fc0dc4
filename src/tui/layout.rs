//! Where everything goes at a given size. Drawing and the mouse both ask here.

use ratatui::layout::{Rect, Size};

use crate::tui::View;
use crate::tui::app::App;

pub const MIN_SIZE: Size = Size::new(30, 8);
const SIDE_BY_SIDE_FROM: u16 = 110;
const STACKED_FROM_ROWS: u16 = 18;
const TITLE_ROW_FROM_ROWS: u16 = 16;
/// The header lists one session for each so many rows of the screen.
const ROWS_PER_SESSION: u16 = 12;

/// A part that is not shown is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub title: Rect,
    pub sessions: Rect,
    pub tabs: Rect,
    pub top_rule: Rect,
    pub banner: Rect,
    pub search: Rect,
    /// The memory view's sparkline, the graph's legend, or the context's size.
    pub strip: Rect,
    pub list: Rect,
    /// The list's area while the detail covers it, so that its rows keep their shape.
    pub list_size: Size,
    pub divider: Rect,
    pub detail: Rect,
    pub review: Rect,
    pub bottom_rule: Rect,
    pub footer: Rect,
}

pub fn take_top(area: &mut Rect, rows: u16) -> Rect {
    let top = Rect { height: rows.min(area.height), ..*area };
    *area = Rect { y: top.bottom(), height: area.height - top.height, ..*area };
    top
}

fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    area.height -= rows;
    Rect { y: area.bottom(), height: rows, ..*area }
}

/// One column in from each side.
pub fn inset(area: Rect) -> Rect {
    Rect { x: area.x + area.width.min(1), width: area.width.saturating_sub(2), ..area }
}

impl Layout {
    pub fn of(app: &App) -> Self {
        let mut rest = Rect::new(0, 0, app.size.width, app.size.height);
        let sessions = app.overview.running.len() + usize::from(app.overview.next_task.is_some());
        let mut layout = Self {
            title: take_top(&mut rest, u16::from(app.size.height >= TITLE_ROW_FROM_ROWS)),
            sessions: take_top(&mut rest, sessions.min(usize::from(app.size.height / ROWS_PER_SESSION)) as u16),
            tabs: take_top(&mut rest, 1),
            top_rule: take_top(&mut rest, 1),
            footer: take_bottom(&mut rest, 1),
            bottom_rule: take_bottom(&mut rest, 1),
            ..Self::default()
        };
        let is_tall = rest.height >= STACKED_FROM_ROWS;
        layout.banner = take_top(&mut rest, u16::from(app.damage().next().is_some()));
        let is_board = app.view == View::Backlog && app.backlog.is_board;
        let (body, mut list) = (rest, rest);
        if app.size.width >= SIDE_BY_SIDE_FROM && !is_board {
            let share = match app.view {
                View::Graph => 66,
                View::Inbox | View::Context => 46,
                _ => 54,
            };
            list.width = (u32::from(body.width) * share / 100) as u16;
            layout.divider = Rect { x: list.right(), width: 1, ..body };
            layout.detail = Rect { x: list.right() + 1, width: body.width - list.width - 1, ..body };
        } else if is_tall {
            let share = match app.view {
                View::Inbox => 64,
                view if is_board || view == View::Graph => 28,
                _ => 42,
            };
            layout.detail = take_bottom(&mut list, (u32::from(body.height) * share / 100).max(6) as u16);
            layout.divider = take_bottom(&mut list, 1);
        }
        layout.search = take_top(&mut list, u16::from(app.shows_search()));
        layout.strip = match app.view {
            View::Memory | View::Context if list.height > 6 => take_top(&mut list, 1),
            View::Graph if list.height > 6 => take_bottom(&mut list, 1),
            _ => Rect::default(),
        };
        (layout.list, layout.list_size) = (list, list.as_size());
        let hidden = Rect::default();
        if app.review.is_some() {
            return Self {
                search: hidden,
                strip: hidden,
                list: hidden,
                divider: hidden,
                detail: hidden,
                review: body,
                ..layout
            };
        }
        if app.view == View::Stats || (app.detail.is_focused && layout.divider.width != 1) {
            return Self { search: hidden, strip: hidden, list: hidden, divider: hidden, detail: body, ..layout };
        }
        layout
    }
}

/// A dialog of at most this size, a little above the middle.
pub fn dialog(screen: Size, width: u16, height: usize) -> Rect {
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
