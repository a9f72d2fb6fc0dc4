//! Text to read, and keys that answer it. Esc always closes it.

use ratatui::layout::{Rect, Size};

use crate::tui::action::{Action, Motion};
use crate::tui::keymap::Key;
use crate::tui::state::overlay::then::Then;
use crate::tui::widgets::area::{dialog_area, dialog_inner};
use crate::tui::widgets::page::{Page, PageLine};

const DIALOG_COLUMNS: u16 = 96;

pub struct Choice {
    pub key: Key,
    pub label: &'static str,
    then: Then,
}

pub struct Dialog {
    pub title: String,
    pub choices: Vec<Choice>,
    /// What closing it without a choice does.
    pub on_close: Then,
    pub lines: Vec<PageLine>,
    pub scroll: usize,
    /// Whether it shows the checks that run, and is replaced as they go on.
    pub is_live: bool,
    page: Page,
    wrapped_at: Option<u16>,
}

impl Dialog {
    pub fn new(title: impl Into<String>, page: Page) -> Self {
        Self {
            title: title.into(),
            choices: Vec::new(),
            on_close: Then::Nothing,
            lines: Vec::new(),
            scroll: 0,
            is_live: false,
            page,
            wrapped_at: None,
        }
    }

    pub fn choice(mut self, key: Key, label: &'static str, then: Then) -> Self {
        self.choices.push(Choice { key, label, then });
        self
    }

    pub fn closing_with(self, on_close: Then) -> Self {
        Self { on_close, ..self }
    }

    pub fn area(&self, screen: Size) -> Rect {
        dialog_area(screen, DIALOG_COLUMNS, self.lines.len().max(1) + 2)
    }

    /// For text that grows: it follows the end, unless the person has scrolled up from there.
    pub fn continuing(self, earlier: Option<&Self>, screen: Size) -> Self {
        let is_scrolled_up = |dialog: &&Self| {
            dialog.scroll.saturating_add(dialog_inner(dialog.area(screen)).height.into()) < dialog.lines.len()
        };
        Self {
            scroll: earlier.filter(is_scrolled_up).map_or(usize::MAX, |dialog| dialog.scroll),
            is_live: true,
            ..self
        }
    }

    pub fn scroll_by(&mut self, lines: isize) {
        self.scroll = self.scroll.saturating_add_signed(lines);
    }

    /// What is to be done, if the key closes the dialog. `action` is what the key means in the view.
    pub fn key(&mut self, key: Key, action: Option<Action>, screen: Size) -> Option<Then> {
        if let Some(choice) = self.choices.iter().find(|choice| choice.key == key) {
            return Some(choice.then.clone());
        }
        if key.cancels() {
            return Some(self.on_close.clone());
        }
        let page = dialog_inner(self.area(screen)).height.saturating_sub(1).max(1) as isize;
        match action? {
            Action::Quit | Action::Back | Action::Help => return Some(self.on_close.clone()),
            Action::Open if self.choices.is_empty() => return Some(Then::Nothing),
            Action::Move(Motion::Vertical(by)) => self.scroll_by(by),
            Action::Move(Motion::Page(by)) | Action::ScrollDetail(by) => self.scroll_by(by * page),
            Action::Move(Motion::Top) => self.scroll_by(isize::MIN),
            Action::Move(Motion::Bottom) => self.scroll_by(isize::MAX),
            // The space bar, as in a pager.
            Action::Mark => self.scroll_by(page),
            _ => {}
        }
        None
    }

    pub fn settle(&mut self, screen: Size) {
        let width = dialog_inner(self.area(screen)).width;
        if self.wrapped_at != Some(width) {
            self.lines = self.page.wrap(width.into());
            self.wrapped_at = Some(width);
        }
        let rows = dialog_inner(self.area(screen)).height;
        self.scroll = self.scroll.min(self.lines.len().saturating_sub(rows.into()));
    }
}
