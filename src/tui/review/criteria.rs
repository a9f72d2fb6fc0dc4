//! The panel that says what a plan or a task's work is judged by: beside it, below it, or in a tab of its own.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::tui::action::Motion;
use crate::tui::review::subject::CriteriaPlace;
use crate::tui::theme::Theme;
use crate::tui::widgets::area::{inset, take_bottom};
use crate::tui::widgets::page::{Page, PageLine};
use crate::tui::widgets::paint::{put, put_rule, put_scrolled};
use crate::tui::widgets::spans::span;

const BESIDE_FROM_COLUMNS: u16 = 110;
const BELOW_FROM_ROWS: u16 = 24;
const MAX_COLUMNS_BESIDE: u16 = 64;

#[derive(Default)]
pub struct Criteria {
    /// Whether its tab is open.
    pub is_open: bool,
    lines: Vec<PageLine>,
    wrapped_at: Option<u16>,
    scroll: usize,
    area: Rect,
    divider: Rect,
}

impl Criteria {
    pub fn invalidate(&mut self) {
        self.wrapped_at = None;
    }

    pub fn is_in_sight(&self) -> bool {
        !self.area.is_empty()
    }

    pub fn contains(&self, at: Position) -> bool {
        self.area.contains(at)
    }

    pub fn scroll_by(&mut self, lines: isize) {
        self.scroll = self.scroll.saturating_add_signed(lines);
    }

    pub fn move_by(&mut self, motion: Motion) {
        match motion {
            Motion::Vertical(by) => self.scroll_by(by),
            Motion::Page(by) => self.scroll_by(by * (self.area.height / 2).max(1) as isize),
            Motion::Top => self.scroll = 0,
            Motion::Bottom => self.scroll = self.lines.len(),
            Motion::Horizontal(_) => {}
        }
    }

    /// Takes its room out of `body`.
    pub fn settle(&mut self, body: &mut Rect, place: CriteriaPlace, page: impl FnOnce() -> Page) {
        (self.area, self.divider) = (Rect::default(), Rect::default());
        if self.is_open {
            self.area = std::mem::take(body);
            self.wrap(self.area, page);
        } else if place != CriteriaPlace::Hidden && body.width >= BESIDE_FROM_COLUMNS {
            let width = (body.width / 3).min(MAX_COLUMNS_BESIDE);
            body.width -= width + 1;
            self.divider = Rect { x: body.right(), width: 1, ..*body };
            self.area = Rect { x: body.right() + 1, width, ..*body };
            self.wrap(self.area, page);
        } else if place == CriteriaPlace::BesideOrBelow && body.height >= BELOW_FROM_ROWS {
            self.wrap(*body, page);
            self.area = take_bottom(body, self.lines.len().min(usize::from(body.height / 4)) as u16);
            self.divider = take_bottom(body, 1);
        }
        self.scroll = self.scroll.min(self.lines.len().saturating_sub(self.area.height.into()));
    }

    fn wrap(&mut self, area: Rect, page: impl FnOnce() -> Page) {
        if self.wrapped_at != Some(area.width) {
            self.wrapped_at = Some(area.width);
            self.lines = page().wrap(inset(area).width.into());
        }
    }

    pub fn draw(&self, theme: &Theme, buffer: &mut Buffer) {
        if self.divider.width == 1 {
            for row in 0..self.divider.height.into() {
                put(buffer, self.divider, row, vec![span("│", theme.rule)]);
            }
        } else {
            put_rule(buffer, inset(self.divider), theme.rule);
        }
        put_scrolled(buffer, inset(self.area), &self.lines, self.scroll, theme);
    }
}
