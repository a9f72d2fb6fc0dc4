//! What has changed in the code that a memory rests on.

use crate::model::memory::Memory;
use crate::model::memory::staleness::{ChangeKind, CodeChange};
use crate::tui::theme::Theme;
use crate::tui::widgets::page::{Page, diff};
use crate::tui::widgets::spans::span;

/// Nothing unless it is stale.
pub fn add_changes(page: &mut Page, memory: &Memory, theme: &Theme) {
    let Some(code) = memory.code.as_deref().filter(|code| code.is_stale()) else { return };
    page.heading("In the code", theme);
    for (number, change) in code.changes.iter().enumerate() {
        if number > 0 {
            page.space();
        }
        page.hanging(vec![span("! ", theme.warning)], vec![span(change.describe(), theme.warning)]);
        add_evidence(page, change, theme);
    }
}

fn add_evidence(page: &mut Page, change: &CodeChange, theme: &Theme) {
    let mut facts = Vec::new();
    if change.kind == ChangeKind::Name {
        facts.extend(change.now_at.clone());
    }
    facts.extend(change.commit.clone());
    if !facts.is_empty() {
        page.hanging(vec![span("  ", theme.muted)], vec![span(facts.join(" · "), theme.muted)]);
    }
    match (&change.before, &change.after) {
        (Some(before), after) => {
            let after = after.as_deref().unwrap_or_default();
            let indent = common_indent(before.lines().chain(after.lines()));
            let (before, after) = (unindented(before, indent), unindented(after, indent));
            page.append(diff::page(&before, &after, theme));
        }
        (None, Some(after)) => {
            page.text("No commit has the lines as they were. Those at their place now are:", theme.muted);
            let after = unindented(after, common_indent(after.lines()));
            page.append(diff::whole(&after, &after, theme));
        }
        (None, None) => {}
    }
}

/// In bytes. A narrow pane has no room for it.
fn common_indent<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let filled = lines.filter(|line| !line.trim().is_empty());
    filled.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0)
}

fn unindented(text: &str, indent: usize) -> String {
    text.lines().map(|line| format!("{}\n", line.get(indent..).unwrap_or_default().replace('\t', "  "))).collect()
}
