//! The help for a view, from the command table and the person's own keys.

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::tui::commands::SECTIONS;
use crate::tui::keymap::Key;
use crate::tui::preferences::Preferences;
use crate::tui::theme::Theme;
use crate::tui::view::View;
use crate::tui::views::model::ViewHelp;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{fit, span};

const MIN_KEY_COLUMNS: usize = 6;
const MAX_KEY_COLUMNS: usize = 18;
const REVIEW_KEYS: [(&str, &str); 3] = [
    ("c enter", "Comment on the line; empty text removes the comment"),
    ("[ ] ← →", "Changes, source, rendered text or history"),
    ("esc", "Close it; comments are kept"),
];
const SESSION_SYMBOLS: (&str, &str) = ("●  ○  ■", "in the header: a session is working, idle, held");

pub fn add_review_keys(page: &mut Page, theme: &Theme) {
    add_section(page, "In a review", &REVIEW_KEYS, theme);
}

pub fn add_view(page: &mut Page, view: View, help: &ViewHelp, preferences: &Preferences) {
    let theme = &preferences.theme;
    for (title, commands) in SECTIONS {
        let mut rows = Vec::new();
        for command in commands.iter().filter(|command| command.views.contains(&view)) {
            let keys: Vec<String> = preferences.keymap.keys(command).iter().map(Key::to_string).collect();
            let keys = if keys.is_empty() { "(palette)".to_owned() } else { keys.join(" ") };
            rows.push((keys, command.label));
        }
        add_section(page, title, &rows, theme);
    }
    add_section(page, "Symbols", &[help.symbols, &[SESSION_SYMBOLS]].concat(), theme);
    if let Some(filters) = help.filters {
        page.heading("Searching", theme);
        page.text("Words in any order, \"a phrase\", and filters. A - before any of them negates it.", Style::new());
        page.text(filters, theme.code);
    }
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
