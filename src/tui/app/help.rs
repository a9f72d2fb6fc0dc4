//! The help for a view or a review, from the command table and the person's own keys.

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::tui::commands::{Command, SECTIONS};
use crate::tui::keymap::Key;
use crate::tui::review::Review;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::view::View;
use crate::tui::views::model::ViewHelp;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{fit, span};

const MIN_KEY_COLUMNS: usize = 6;
const MAX_KEY_COLUMNS: usize = 18;
const SESSION_SYMBOLS: (&str, &str) = ("●  ○  ■", "in the header: a session is working, idle, held");

pub fn of_review(review: &Review, scene: &Scene<'_>) -> Page {
    let has_key = |command: &Command| !scene.keymap.keys(command).is_empty();
    let mut page =
        keys(|command| command.in_review && has_key(command) && review.offer(command.action, scene).is_some(), scene);
    add_section(&mut page, "Symbols", review.symbols(), scene.theme);
    page
}

pub fn of_view(view: View, help: &ViewHelp, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let mut page = keys(|command| command.views.contains(&view), scene);
    add_section(&mut page, "Symbols", &[help.symbols, &[SESSION_SYMBOLS]].concat(), theme);
    if let Some(filters) = help.filters {
        page.heading("Searching", theme);
        page.text("Words in any order, \"a phrase\", and filters. A - before any of them negates it.", Style::new());
        page.text(filters, theme.code);
    }
    page
}

fn keys(is_listed: impl Fn(&Command) -> bool, scene: &Scene<'_>) -> Page {
    let mut page = Page::default();
    for (title, commands) in SECTIONS {
        let mut rows = Vec::new();
        for command in commands.iter().filter(|command| is_listed(command)) {
            let keys: Vec<String> = scene.keymap.keys(command).iter().map(Key::to_string).collect();
            let keys = if keys.is_empty() { "(palette)".to_owned() } else { keys.join(" ") };
            rows.push((keys, command.label));
        }
        add_section(&mut page, title, &rows, scene.theme);
    }
    page
}

/// Each row has keys or symbols, and their meaning. A section without rows is left out.
fn add_section(page: &mut Page, title: &str, rows: &[(impl AsRef<str>, &str)], theme: &Theme) {
    let Some(widest) = rows.iter().map(|(keys, _)| keys.as_ref().width()).max() else { return };
    let columns = (widest + 2).clamp(MIN_KEY_COLUMNS, MAX_KEY_COLUMNS);
    page.heading(title, theme);
    for (keys, meaning) in rows {
        page.hanging(fit(vec![span(keys, theme.heading)], columns), vec![span(meaning, Style::new())]);
    }
}
