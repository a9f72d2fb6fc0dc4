//! The detail pane and the rule beside or above it.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Modifier;

use crate::tui::app::App;
use crate::tui::draw::{put, scrollbar};
use crate::tui::layout::{Layout, inset};
use crate::tui::spans::{Spans, gap, span};
use crate::tui::theme::Theme;

const TAB_GAP: usize = 2;

pub fn tab_at<'a>(mut names: impl Iterator<Item = &'a str>, x: u16) -> Option<usize> {
    let mut end = 0;
    names.position(|name| {
        end += name.len() + TAB_GAP;
        usize::from(x) < end
    })
}

pub fn tab_row<'a>(names: impl Iterator<Item = &'a str>, open: usize, theme: &Theme) -> Spans {
    let style = |tab: usize| {
        if tab == open { theme.accent.add_modifier(Modifier::BOLD | Modifier::UNDERLINED) } else { theme.muted }
    };
    names.enumerate().flat_map(|(tab, name)| [span(name, style(tab)), gap(TAB_GAP)]).collect()
}

pub fn draw(app: &App, layout: &Layout, buffer: &mut Buffer) {
    let (theme, detail) = (app.theme(), &app.detail);
    let rule = if detail.is_focused { theme.accent } else { theme.rule };
    if layout.divider.width == 1 {
        (0..layout.divider.height.into()).for_each(|row| put(buffer, layout.divider, row, vec![span("│", rule)]));
    } else {
        put(buffer, inset(layout.divider), 0, vec![span("─".repeat(layout.divider.width.into()), rule)]);
    }
    let [header, tabs, text] = detail.areas(layout.detail);
    for (row, line) in detail.header.iter().enumerate() {
        put(buffer, header, row, line.clone());
    }
    put(buffer, tabs, 0, tab_row(detail.tabs.iter().map(String::as_str), app.tab(), theme));
    for (row, line) in detail.lines.iter().skip(detail.scroll).take(text.height.into()).enumerate() {
        put(buffer, text, row, line.line.spans.clone());
    }
    scrollbar(app, buffer, Rect { width: text.width + 1, ..text }, detail.scroll, detail.lines.len());
}
