//! A row of tabs, as the detail pane and the review have it.

use ratatui::style::Modifier;

use crate::tui::theme::Theme;
use crate::tui::widgets::spans::{Spans, gap, span};

const TAB_GAP: usize = 2;

pub fn tab_row<'a>(names: impl Iterator<Item = &'a str>, open: usize, theme: &Theme) -> Spans {
    let mut row = Vec::new();
    for (tab, name) in names.enumerate() {
        let style =
            if tab == open { theme.accent.add_modifier(Modifier::BOLD | Modifier::UNDERLINED) } else { theme.muted };
        row.push(span(name, style));
        row.push(gap(TAB_GAP));
    }
    row
}

/// How many tabs are left out at the start of a row that is too narrow to reach the open one.
pub fn first_tab_shown(names: &[String], open: usize, width: u16) -> usize {
    let end_of_open = |first: usize| names[first..=open].iter().map(|name| name.len() + TAB_GAP).sum::<usize>();
    (0..open).find(|&first| end_of_open(first) <= usize::from(width) + TAB_GAP).unwrap_or(open)
}

/// The tab in this column of the row.
pub fn tab_at<'a>(names: impl Iterator<Item = &'a str>, column: u16) -> Option<usize> {
    let mut end = 0;
    for (tab, name) in names.enumerate() {
        end += name.len() + TAB_GAP;
        if usize::from(column) < end {
            return Some(tab);
        }
    }
    None
}

/// A tab's name, with how many things are behind it if there are any.
pub fn counted_tab(name: &str, count: usize) -> String {
    if count == 0 { name.to_owned() } else { format!("{name} {count}") }
}
