//! Changed lines, with the changed words picked out.

use ratatui::style::{Modifier, Style};
use similar::{ChangeTag, DiffOp, InlineChangeOptions, TextDiff};

use crate::tui::theme::Theme;
use crate::tui::widgets::page::{Page, PageLine};
use crate::tui::widgets::spans::{gap, span};

const CONTEXT_LINES: usize = 1;
const MAX_INDENT: usize = 10;
const REMOVED: &str = "- ";
const ADDED: &str = "+ ";

/// The changes, with a line around each.
pub fn page(old: &str, new: &str, theme: &Theme) -> Page {
    let diff = TextDiff::from_lines(old, new);
    let mut page = Page::default();
    for (number, group) in diff.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        if number > 0 {
            page.line(vec![span("  ⋯", theme.muted)]);
        }
        add(&mut page, &diff, group, theme.muted, theme);
    }
    page
}

/// All of the new text, with the changes in it.
pub fn whole(old: &str, new: &str, theme: &Theme) -> Page {
    let diff = TextDiff::from_lines(old, new);
    let mut page = Page::default();
    add(&mut page, &diff, diff.ops(), Style::new(), theme);
    page
}

/// A line that was removed stands for the one that now has its place.
fn add(page: &mut Page, diff: &TextDiff<'_, '_, str>, operations: &[DiffOp], unchanged: Style, theme: &Theme) {
    // By default a line that changed much gets no marks, though a short step often does.
    let options = *InlineChangeOptions::new().min_ratio(0.0);
    for operation in operations {
        for change in diff.iter_inline_changes_with_options(operation, options) {
            let (sign, style): (&str, Style) = match change.tag() {
                ChangeTag::Equal => ("  ", unchanged),
                ChangeTag::Delete => (REMOVED, theme.removed),
                ChangeTag::Insert => (ADDED, theme.added),
            };
            let mut words = Vec::new();
            for (is_changed, text) in change.iter_strings_lossy() {
                let style = if is_changed { style.add_modifier(Modifier::BOLD | Modifier::UNDERLINED) } else { style };
                words.push(span(text.trim_end_matches('\n'), style));
            }
            let line: String = change.values().iter().map(|(_, text)| *text).collect();
            let indent = sign.len() + line.len() - line.trim_start_matches([' ', '-', '*']).len();
            page.indented(vec![span(sign, style)], vec![gap(indent.min(MAX_INDENT))], words);
            let index = change.new_index().unwrap_or(operation.new_range().start);
            page.comes_from((index + 1).min(diff.new_len()).max(1));
        }
    }
}

/// Whether a line of such a page starts one that was added or removed.
pub fn is_change(line: &PageLine) -> bool {
    line.spans.first().is_some_and(|sign| sign.content == REMOVED || sign.content == ADDED)
}
