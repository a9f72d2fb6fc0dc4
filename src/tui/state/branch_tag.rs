//! How a row, a session or a review is marked with its worktree.

use ratatui::text::Span;

use crate::model::activity::worktree::Worktree;
use crate::model::text::truncate;
use crate::tui::theme::Theme;
use crate::tui::widgets::spans::span;

const NAME_COLUMNS: usize = 14;

/// A long name loses what comes before its last slash first, since branches tend to differ after it.
pub fn branch_tag(worktree: &Worktree, theme: &Theme) -> Span<'static> {
    let name = worktree.name();
    let shown = match name.rsplit_once('/') {
        Some((_, end)) if name.chars().count() > NAME_COLUMNS => end,
        Some(_) | None => &name,
    };
    span(format!("@{}", truncate(shown, NAME_COLUMNS)), theme.link)
}
