//! A plan as text: its state, what changed, its words and its decisions.
//!
//! An approval covers every character, so a page that a decision is made on hides no word.

use std::collections::HashMap;

use ratatui::style::Style;

use crate::model::plan::{Comment, Decision, Plan, PlanState, PlanSummary};
use crate::model::text::{decode, truncate};
use crate::model::time;
use crate::tui::action::Action;
use crate::tui::keymap::Keymap;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::continuation;
use crate::tui::widgets::page::{Page, diff};
use crate::tui::widgets::spans::{Spans, span};

const BAR_CELLS: usize = 8;
const LANGUAGE_CHARS: usize = 12;
const QUOTE_COLUMNS: usize = 44;

fn state_style(state: PlanState, theme: &Theme) -> Style {
    match state {
        PlanState::None | PlanState::Draft | PlanState::ChangesRequested => theme.muted,
        PlanState::Submitted | PlanState::Amended => theme.warning,
        PlanState::Approved => theme.success,
        PlanState::Drifted | PlanState::Unreadable => theme.error,
    }
}

/// The word for a row, short enough to leave room for a title.
pub fn badge(state: PlanState, theme: &Theme) -> Spans {
    let word = match state {
        PlanState::None => return Vec::new(),
        PlanState::Draft => "draft",
        PlanState::Submitted => "submitted",
        PlanState::ChangesRequested => "sent back",
        PlanState::Approved => "approved",
        PlanState::Amended => "amended",
        PlanState::Drifted => "drifted",
        PlanState::Unreadable => "unreadable",
    };
    vec![span(word, state_style(state, theme))]
}

pub fn progress(summary: PlanSummary, theme: &Theme) -> Spans {
    if summary.steps == 0 {
        return Vec::new();
    }
    let cells = summary.steps.min(BAR_CELLS);
    let full = cells * summary.ticked / summary.steps;
    let tally = format!(" {} of {}", summary.ticked, summary.steps);
    vec![span("▰".repeat(full), theme.success), span("▱".repeat(cells - full), theme.muted), span(tally, theme.muted)]
}

fn explanation(summary: PlanSummary, keymap: &Keymap) -> String {
    let approve = keymap.hint(Action::Approve);
    let send_back = keymap.hint(Action::SendBack);
    if let Some(host) = summary.unconfirmed_in {
        let host = host.name();
        return format!("Approved at {host}'s prompt. Press {approve} to confirm, {send_back} to send back.");
    }
    match summary.state {
        PlanState::None => format!("No plan yet. Press {} to write one.", keymap.hint(Action::Edit)),
        PlanState::Draft => format!("A draft. Press {approve} to approve and freeze it."),
        PlanState::Submitted => format!("Submitted. Press {approve} to approve, {send_back} to send back."),
        PlanState::ChangesRequested => "Sent back, and waiting for a new version.".to_owned(),
        PlanState::Approved => format!("Approved and frozen. Press {} to unfreeze it.", keymap.hint(Action::Unfreeze)),
        PlanState::Amended => format!("Amended. Press {approve} to approve, {send_back} to send back."),
        PlanState::Drifted => {
            format!("Drifted since approval. Press {approve} to approve, {} to revert.", keymap.hint(Action::Revert))
        }
        PlanState::Unreadable => {
            format!("Its decision log is damaged. Mend it, or press {approve} to approve, {send_back} to send back.")
        }
    }
}

/// The changes from `old` to `new` under a heading, or nothing if there are none.
pub fn changes(heading: &str, old: &str, new: &str, theme: &Theme) -> Page {
    let mut page = Page::default();
    if old != new {
        page.heading(heading, theme);
        page.append(diff::page(old, new, theme));
        page.space();
        page.line(vec![span("─".repeat(12), theme.rule)]);
        page.space();
    }
    page
}

/// Every character, for a decision. Rendered Markdown drops some, and the approval would cover them unseen.
pub fn source(text: &str, theme: &Theme) -> Page {
    let mut page = Page::default();
    let mut is_in_code = false;
    for (line, number) in text.lines().zip(1..) {
        is_in_code ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        if is_in_code {
            page.indented(Vec::new(), continuation(line, theme), vec![span(line, Style::new())]);
            page.comes_from(number);
            continue;
        }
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
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    for word in words_of(&shown) {
        *unmatched.entry(word).or_default() += 1;
    }
    for word in text.lines().filter(|line| !is_bare_fence(line)).flat_map(words_of) {
        // A ticked box shows as a tick.
        if word.eq_ignore_ascii_case("x") {
            continue;
        }
        match unmatched.get_mut(word) {
            Some(left) if *left > 0 => *left -= 1,
            Some(_) | None => return None,
        }
    }
    Some(page)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}

/// A fence may name its language, and nothing more.
fn is_bare_fence(line: &str) -> bool {
    let Some(info) = line.trim().strip_prefix("```") else { return false };
    info.len() <= LANGUAGE_CHARS && !info.contains([' ', '-', '_'])
}

/// A person's own words, set off from the plan's.
pub fn quoted(text: &str, theme: &Theme) -> Page {
    let mut page = Page::default();
    let bar = vec![span("┃ ", theme.warning)];
    for line in text.lines() {
        page.indented(bar.clone(), bar.clone(), vec![span(line, theme.warning)]);
    }
    page
}

pub fn comments(comments: &[Comment], theme: &Theme) -> Page {
    let mut page = Page::default();
    for comment in comments {
        let place = format!("line {}: {}", comment.line, truncate(&comment.quote, QUOTE_COLUMNS));
        page.line(vec![span(place, theme.muted)]);
        page.append(quoted(&comment.text, theme));
    }
    page
}

/// A decision's note and comments.
pub fn remarks(decision: &Decision, theme: &Theme) -> Page {
    let mut page = quoted(decision.note.as_deref().unwrap_or_default(), theme);
    page.append(comments(&decision.comments, theme));
    page
}

/// Empty where its time cannot be read.
pub fn when_decided(decision: &Decision) -> String {
    time::parse(&decision.timestamp).map(time::short).unwrap_or_default()
}

/// The Plan tab.
pub fn page(plan: &Plan, keymap: &Keymap, theme: &Theme) -> Page {
    let state = plan.state();
    let mut page = Page::of(&explanation(plan.summary(), keymap), state_style(state, theme));
    if state == PlanState::ChangesRequested
        && let Some(decision) = plan.in_force()
    {
        page.append(remarks(decision, theme));
    }
    page.space();
    if let Some((approved, current)) = plan.comparison() {
        page.append(changes("Changes since approval", &approved, &current, theme));
    }
    page.markdown(&decode(plan.under_review()), theme);
    if !plan.decisions.is_empty() {
        page.heading("Decisions", theme);
    }
    for decision in plan.decisions.iter().rev() {
        let mut text = decision.describe();
        if let Some(note) = &decision.note {
            text += &format!(": {note}");
        }
        page.hanging(vec![span(format!("{}  ", when_decided(decision)), theme.muted)], vec![span(text, Style::new())]);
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
