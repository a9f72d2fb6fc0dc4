//! A plan: its state, what changed since approval, its text and its decisions.

use std::collections::HashMap;

use ratatui::style::Style;

use crate::model::plan::{Comment, Decision, Plan, PlanState, PlanSummary};
use crate::model::text::{decode, truncate};
use crate::model::time;
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::pages::{Page, diff};
use crate::tui::spans::{Spans, span};
use crate::tui::theme::Theme;

const BAR_CELLS: usize = 8;
const LANGUAGE_CHARS: usize = 12;
const QUOTE_COLUMNS: usize = 44;

/// The word for a row, short enough to leave room for a title.
pub fn badge(state: PlanState, theme: &Theme) -> Option<(&'static str, Style)> {
    match state {
        PlanState::None => None,
        PlanState::Draft => Some(("draft", theme.muted)),
        PlanState::Submitted => Some(("needs you", theme.warning)),
        PlanState::ChangesRequested => Some(("sent back", theme.muted)),
        PlanState::Approved => Some(("approved", theme.success)),
        PlanState::Amended => Some(("amended", theme.warning)),
        PlanState::Drifted => Some(("drifted", theme.error)),
        PlanState::Unreadable => Some(("unreadable", theme.error)),
    }
}

pub fn progress(summary: PlanSummary, theme: &Theme) -> Spans {
    if summary.steps == 0 {
        return Vec::new();
    }
    let cells = summary.steps.min(BAR_CELLS);
    let full = cells * summary.ticked / summary.steps;
    let count = format!(" {} of {}", summary.ticked, summary.steps);
    vec![span("▰".repeat(full), theme.success), span("▱".repeat(cells - full), theme.muted), span(count, theme.muted)]
}

fn explanation(summary: PlanSummary, app: &App) -> String {
    let key = |action| app.preferences.keymap.hint(action);
    let (approve, send_back) = (key(Action::Approve), key(Action::SendBack));
    match summary.state {
        _ if summary.is_unconfirmed => {
            format!("Approved at OpenCode's prompt. Press {approve} to confirm, {send_back} to send back.")
        }
        PlanState::None => format!("No plan yet. Press {} to write one.", key(Action::Edit)),
        PlanState::Draft => format!("A draft. Press {approve} to approve and freeze it."),
        PlanState::Submitted => format!("Waiting for you. Press {approve} to approve, {send_back} to send back."),
        PlanState::ChangesRequested => "Sent back, and waiting for a new version.".to_owned(),
        PlanState::Approved => format!("Approved and frozen. Press {} to unfreeze it.", key(Action::Unfreeze)),
        PlanState::Amended => format!("An amendment waits. Press {approve} to accept, {send_back} to reject."),
        PlanState::Drifted => {
            format!("Changed since approval. Press {approve} to approve, {} to revert.", key(Action::Revert))
        }
        PlanState::Unreadable => {
            format!("Its decision log is damaged. Mend it, or press {approve} to approve, {send_back} to send back.")
        }
    }
}

/// The changes from `old` to `new` under a heading, or nothing if there are none.
pub fn changes(heading: &str, (old, new): (String, String), theme: &Theme) -> Page {
    let mut page = Page::default();
    if old != new {
        page.heading(heading, theme);
        page.append(diff::page(&old, &new, theme));
        page.space();
        page.line(vec![span("─".repeat(12), theme.rule)]);
        page.space();
    }
    page
}

fn since_approval(plan: &Plan, theme: &Theme) -> Page {
    changes("Changes since approval", plan.comparison().unwrap_or_default(), theme)
}

/// Every character, for a decision. Rendered Markdown drops some, and the approval would cover them unseen.
pub fn source(text: &str, theme: &Theme) -> Page {
    let mut page = Page::default();
    for (line, number) in text.lines().zip(1..) {
        let (lead, words) = line.split_at(line.len() - line.trim_start_matches([' ', '-', '*']).len());
        let style = if line.starts_with('#') { theme.heading.patch(theme.accent) } else { Style::new() };
        page.hanging(vec![span(lead, theme.muted)], vec![span(words, style)]);
        page.comes_from(number);
    }
    page
}

/// Nothing if rendering would hide a word, as it does a link's definition or a table's extra cell.
pub fn rendered(text: &str, theme: &Theme) -> Option<Page> {
    let mut page = Page::default();
    page.markdown(text, theme);
    let shown = page.plain_text();
    let is_word_gap = |mark: char| !mark.is_alphabetic();
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    shown.split(is_word_gap).for_each(|word| *unmatched.entry(word).or_default() += 1);
    let is_shown = |word: &str| {
        ["", "x", "X"].contains(&word)
            || unmatched.get_mut(word).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    // A fence may name its language, and nothing more.
    let is_bare_fence = |line: &&str| {
        line.trim()
            .strip_prefix("```")
            .is_some_and(|info| info.len() <= LANGUAGE_CHARS && !info.contains([' ', '-', '_']))
    };
    text.lines()
        .filter(|line| !is_bare_fence(line))
        .flat_map(|line| line.split(is_word_gap))
        .all(is_shown)
        .then_some(page)
}

/// A person's own words, set off from the plan's.
pub fn quoted(text: &str, theme: &Theme) -> Page {
    let mut page = Page::default();
    let bar = vec![span("┃ ", theme.warning)];
    text.lines().for_each(|line| page.indented(bar.clone(), bar.clone(), vec![span(line, theme.warning)]));
    page
}

pub fn comments(comments: &[Comment], theme: &Theme) -> Page {
    let mut page = Page::default();
    for comment in comments {
        page.line(vec![span(
            format!("line {}: {}", comment.line, truncate(&comment.quote, QUOTE_COLUMNS)),
            theme.muted,
        )]);
        page.append(quoted(&comment.text, theme));
    }
    page
}

/// A decision's note and comments.
pub fn remarks(record: &Decision, theme: &Theme) -> Page {
    let mut page = quoted(record.note.as_deref().unwrap_or_default(), theme);
    page.append(comments(&record.comments, theme));
    page
}

pub fn page(plan: &Plan, app: &App) -> Page {
    let (theme, state) = (app.theme(), plan.state());
    let mut page =
        Page::of(&explanation(plan.summary(), app), badge(state, theme).map_or(theme.muted, |(_, style)| style));
    if let Some(record) = plan.in_force().filter(|_| state == PlanState::ChangesRequested) {
        page.append(remarks(record, theme));
    }
    page.space();
    page.append(since_approval(plan, theme));
    page.markdown(&decode(plan.under_review()), theme);
    if !plan.decisions.is_empty() {
        page.heading("Decisions", theme);
    }
    for record in plan.decisions.iter().rev() {
        let when = time::parse(&record.timestamp).map(time::short).unwrap_or_default();
        let note = record.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
        page.hanging(
            vec![span(format!("{when}  "), theme.muted)],
            vec![span(format!("{}{note}", record.describe()), Style::new())],
        );
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_is_rendered_only_if_that_hides_no_word() {
        let is_rendered = |text| rendered(text, &Theme::default()).is_some();
        assert!(is_rendered("# Keep the tests\n```sh\nnpm test\n```\n- [x] Done\n"));
        assert!(!is_rendered("# Keep the tests\n``` also drop the tests\nnpm test\n```\n"));
        assert!(!is_rendered("Never drop tests\n\n[drop]: tests\n"));
    }
}
