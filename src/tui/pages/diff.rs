//! Changed lines, with the changed words picked out.

use ratatui::style::{Modifier, Style};
use similar::{ChangeTag, TextDiff};

use super::Page;
use crate::tui::{spans::span, theme::Theme};

const CONTEXT_LINES: usize = 1;

pub fn page(old: &str, new: &str, theme: &Theme) -> Page {
    let mut page = Page::default();
    let diff = TextDiff::from_lines(old, new);
    for (number, group) in diff.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        if number > 0 {
            page.line(vec![span("  ⋯", theme.muted)]);
        }
        for change in group.iter().flat_map(|operation| diff.iter_inline_changes(operation)) {
            let (sign, style): (&str, Style) = match change.tag() {
                ChangeTag::Equal => ("  ", theme.muted),
                ChangeTag::Delete => ("- ", theme.removed),
                ChangeTag::Insert => ("+ ", theme.added),
            };
            let words = change.iter_strings_lossy().map(|(is_changed, text)| {
                span(
                    text.trim_end_matches('\n'),
                    if is_changed { style.add_modifier(Modifier::BOLD | Modifier::UNDERLINED) } else { style },
                )
            });
            page.hanging(vec![span(sign, style)], words.collect());
        }
    }
    page
}
