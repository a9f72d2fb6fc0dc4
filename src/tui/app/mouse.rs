//! Clicks and the wheel.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use crate::tui::View;
use crate::tui::action::Action;
use crate::tui::app::{App, Review, ReviewTab};
use crate::tui::draw::{footer_key_at, tab_at, view_at};
use crate::tui::layout::Layout;
use crate::tui::overlay::Overlay;
use crate::tui::views::CARD_ROWS;

const WHEEL_LINES: isize = 3;

impl App {
    pub(super) fn on_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => self.click(at),
            MouseEventKind::ScrollUp => self.wheel(at, -1),
            MouseEventKind::ScrollDown => self.wheel(at, 1),
            _ => {}
        }
    }

    fn wheel(&mut self, at: Position, by: isize) {
        let is_over_detail = Layout::of(self).detail.contains(at);
        match &mut self.overlay {
            Some(Overlay::Dialog(dialog)) => dialog.scroll = dialog.scroll.saturating_add_signed(by * WHEEL_LINES),
            Some(Overlay::Picker(picker)) => picker.step(by),
            Some(Overlay::Prompt(_)) => {}
            _ if let Some(review) = &mut self.review => review.step(by),
            _ if is_over_detail => self.detail.scroll = self.detail.scroll.saturating_add_signed(by * WHEEL_LINES),
            _ => self.step_selection(by),
        }
    }

    fn click(&mut self, at: Position) {
        let layout = Layout::of(self);
        self.message = None;
        if let Some(key) = footer_key_at(self, at.x).filter(|_| layout.footer.contains(at)) {
            return self.on_key(key);
        }
        match self.overlay.take() {
            Some(Overlay::Picker(mut picker)) if picker.area(self.size).contains(at) => {
                let rows = picker.rows_area(self.size);
                let row = picker.offset + usize::from(at.y.saturating_sub(rows.y));
                if rows.contains(at) && row < picker.shown.len() {
                    picker.cursor = row;
                    if picker.dependencies.is_none() {
                        return self.choose(picker);
                    }
                    picker.tick();
                }
                self.overlay = Some(Overlay::Picker(picker));
            }
            Some(Overlay::Dialog(dialog)) if !dialog.area(self.size).contains(at) => self.then(dialog.on_close),
            Some(Overlay::Picker(_)) => {}
            // A stray click must not cost typed text.
            kept @ Some(Overlay::Prompt(_) | Overlay::Dialog(_)) => self.overlay = kept,
            Some(Overlay::Search(_)) | None => self.click_view(at, &layout),
        }
    }

    fn click_view(&mut self, at: Position, layout: &Layout) {
        let [_, tabs, text] = self.detail.areas(layout.detail);
        if layout.tabs.contains(at) {
            self.close_review();
            view_at(self, at.x).into_iter().for_each(|view| self.run(Action::Show(view)));
        } else if layout.sessions.contains(at) {
            self.run(Action::News);
        } else if let Some(review) = &mut self.review {
            let [header, text] = Review::areas(layout.review);
            if text.contains(at) {
                review.cursor = (review.scroll + usize::from(at.y - text.y)).min(review.lines.len().saturating_sub(1));
            } else if header.contains(at) {
                tab_at(review.tabs.iter().map(ReviewTab::name), at.x.saturating_sub(1))
                    .into_iter()
                    .for_each(|tab| review.set_tab(tab as isize));
            }
        } else if layout.banner.contains(at) {
            self.run(Action::Problems);
        } else if layout.search.contains(at) {
            self.run(Action::Search);
        } else if tabs.contains(at) {
            tab_at(self.detail.tabs.iter().map(String::as_str), at.x - tabs.x)
                .into_iter()
                .for_each(|tab| self.set_tab(tab as isize));
        } else if text.contains(at) {
            let line = self.detail.lines.get(self.detail.scroll + usize::from(at.y - text.y));
            line.and_then(|line| line.target.clone()).into_iter().for_each(|target| self.go(&target));
        } else if layout.list.contains(at) {
            self.click_list(
                usize::from(at.x - layout.list.x),
                usize::from(at.y - layout.list.y),
                layout.list.width.into(),
            );
        }
    }

    fn click_list(&mut self, x: usize, y: usize, width: usize) {
        let list = &self.pane().list;
        let clicked = match self.view {
            View::Graph => self.graph.task_at(x, y + self.graph.scroll),
            View::Backlog if self.backlog.is_board => {
                let board = self.backlog.board(list, width);
                let column = board.visible.clone().nth(x / board.column_width.max(1)).filter(|_| y > 0);
                let row = column.and_then(|column| {
                    board.columns[column].clone().nth(board.first_cards[column] + (y - 1) / CARD_ROWS)
                });
                row.and_then(|row| list.item(row)).map(|(position, _)| position)
            }
            _ => list.rows.get(list.offset + y).and_then(|row| row.position()),
        };
        let Some(position) = clicked else { return };
        self.detail.is_focused = self.selected() == Some(position) && !self.detail.is_focused;
        self.pane_mut().list.select(position);
    }
}
