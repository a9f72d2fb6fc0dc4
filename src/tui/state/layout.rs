//! Where everything goes at a given size. Drawing and the mouse both ask here, so they cannot disagree.

use ratatui::layout::{Rect, Size};

use crate::tui::widgets::area::{take_bottom, take_top};

pub const MIN_SIZE: Size = Size::new(30, 8);
const SIDE_BY_SIDE_FROM_COLUMNS: u16 = 110;
const STACKED_FROM_ROWS: u16 = 18;
const TITLE_ROW_FROM_ROWS: u16 = 16;
const STRIP_FROM_ROWS: u16 = 7;
const MIN_STACKED_DETAIL_ROWS: u16 = 6;

/// The header lists one session for each so many rows of the screen.
const ROWS_PER_SESSION: u16 = 8;

/// How a view divides its room.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Without a list, the detail has all the room and the keys.
    pub has_list: bool,
    /// The list's part of a wide screen. Without one, the detail never stands beside it.
    pub list_percent_beside: Option<u32>,
    /// The detail's part of a tall screen.
    pub detail_percent_below: u32,
    pub strip: Strip,
    pub rows_per_item: usize,
    /// Whether each row takes one line, so that a short list can leave its spare room to the detail.
    pub is_plain_list: bool,
}

/// Where a view has a line of its own, such as a legend.
#[derive(Clone, Copy)]
pub enum Strip {
    None,
    AboveList,
    BelowList,
}

impl Shape {
    pub const LIST: Self = Self {
        has_list: true,
        list_percent_beside: Some(54),
        detail_percent_below: 42,
        strip: Strip::None,
        rows_per_item: 1,
        is_plain_list: true,
    };

    /// With its strip.
    fn height_for(&self, rows: usize) -> u16 {
        let rows = u16::try_from(rows).unwrap_or(u16::MAX);
        match self.strip {
            Strip::None => rows,
            Strip::AboveList | Strip::BelowList => rows.saturating_add(1).max(STRIP_FROM_ROWS),
        }
    }

    pub fn list_width(&self, screen_width: u16) -> u16 {
        match self.list_percent_beside {
            Some(percent) if screen_width >= SIDE_BY_SIDE_FROM_COLUMNS => percent_of(screen_width, percent),
            Some(_) | None => screen_width,
        }
    }
}

fn percent_of(whole: u16, percent: u32) -> u16 {
    (u32::from(whole) * percent / 100) as u16
}

/// What wants room around the view just now.
pub struct Demands {
    pub session_rows: usize,
    pub has_banner: bool,
    pub has_search_line: bool,
    pub is_detail_focused: bool,
    pub is_reviewing: bool,
    pub list_rows: usize,
}

/// A part that is not shown is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub title: Rect,
    pub sessions: Rect,
    pub tabs: Rect,
    pub top_rule: Rect,
    pub banner: Rect,
    pub search: Rect,
    pub strip: Rect,
    pub list: Rect,
    /// The list's size even while something covers it, so that its rows keep their shape.
    pub list_size: Size,
    pub divider: Rect,
    pub detail: Rect,
    pub review: Rect,
    pub bottom_rule: Rect,
    pub footer: Rect,
}

impl Layout {
    pub fn new(screen: Size, shape: Shape, demands: &Demands) -> Self {
        let mut body = Rect::new(0, 0, screen.width, screen.height);
        let session_rows = demands.session_rows.min(usize::from(screen.height / ROWS_PER_SESSION));
        let mut layout = Self {
            title: take_top(&mut body, u16::from(screen.height >= TITLE_ROW_FROM_ROWS)),
            sessions: take_top(&mut body, session_rows as u16),
            tabs: take_top(&mut body, 1),
            top_rule: take_top(&mut body, 1),
            footer: take_bottom(&mut body, 1),
            bottom_rule: take_bottom(&mut body, 1),
            ..Self::default()
        };
        let is_tall = body.height >= STACKED_FROM_ROWS;
        layout.banner = take_top(&mut body, u16::from(demands.has_banner));

        // While a search is typed, the rows come and go, and the screen should not jump with them.
        let fits_its_rows = !demands.has_search_line && (shape.is_plain_list || demands.list_rows == 0);
        let is_empty = fits_its_rows && demands.list_rows == 0;
        let mut list = if is_empty { body } else { Rect { width: shape.list_width(screen.width), ..body } };
        let is_side_by_side = list.width < body.width;
        if is_side_by_side {
            layout.divider = Rect { x: list.right(), width: 1, ..body };
            layout.detail = Rect { x: list.right() + 1, width: body.width - list.width - 1, ..body };
        } else if is_tall && !is_empty {
            let mut rows = percent_of(body.height, shape.detail_percent_below).max(MIN_STACKED_DETAIL_ROWS);
            if fits_its_rows {
                rows = rows.max(body.height.saturating_sub(shape.height_for(demands.list_rows).saturating_add(1)));
            }
            layout.detail = take_bottom(&mut list, rows);
            layout.divider = take_bottom(&mut list, 1);
        }
        layout.search = take_top(&mut list, u16::from(demands.has_search_line));
        if list.height >= STRIP_FROM_ROWS {
            layout.strip = match shape.strip {
                Strip::None => Rect::default(),
                Strip::AboveList => take_top(&mut list, 1),
                Strip::BelowList => take_bottom(&mut list, 1),
            };
        }
        layout.list = list;
        layout.list_size = list.as_size();

        if demands.is_reviewing {
            Self { review: body, ..layout.without_view() }
        } else if !shape.has_list || (demands.is_detail_focused && !is_side_by_side) {
            Self { detail: body, ..layout.without_view() }
        } else {
            layout
        }
    }

    fn without_view(self) -> Self {
        let hidden = Rect::default();
        Self { search: hidden, strip: hidden, list: hidden, divider: hidden, detail: hidden, ..self }
    }
}
