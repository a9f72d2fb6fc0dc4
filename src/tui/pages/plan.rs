//! A plan: its state, what changed since approval, its text and its decisions.

use ratatui::style::Style;

use super::{Page, diff};
use crate::{
    model::{
        plan::{Plan, PlanState, PlanSummary},
        text::decode,
        time,
    },
    tui::{
        action::Action,
        app::App,
        spans::{Spans, span},
        theme::Theme,
    },
};

const BAR_CELLS: usize = 8;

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

fn explanation(state: PlanState, app: &App) -> String {
    let key = |action| app.preferences.keymap.hint(action);
    let (approve, send_back) = (key(Action::Approve), key(Action::SendBack));
    match state {
        PlanState::None => format!("No plan yet. Press {} to write one.", key(Action::Edit)),
        PlanState::Draft => format!("A draft. Press {approve} to approve and freeze it."),
        PlanState::Submitted => format!("Waiting for you. Press {approve} to approve, {send_back} to send back."),
        PlanState::ChangesRequested => "Sent back, and waiting for a new version.".to_owned(),
        PlanState::Approved => format!("Approved and frozen. Press {} to unfreeze it.", key(Action::Unfreeze)),
        PlanState::Amended => format!("An amendment waits. Press {approve} to accept, {send_back} to reject."),
        PlanState::Drifted => {
            format!("Changed since approval. Press {approve} to approve, {} to revert.", key(Action::Revert))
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

pub fn since_approval(plan: &Plan, theme: &Theme) -> Page {
    changes("Changes since approval", plan.comparison().unwrap_or_default(), theme)
}

/// Every character, for a decision. Rendered Markdown drops some, and the approval would cover them unseen.
pub fn source(text: &str, theme: &Theme) -> Page {
    let mut page = Page::default();
    for line in text.lines() {
        let (lead, words) = line.split_at(line.len() - line.trim_start_matches([' ', '-', '*']).len());
        let style = if line.starts_with('#') { theme.heading.patch(theme.accent) } else { Style::new() };
        page.hanging(vec![span(lead, theme.muted)], vec![span(words, style)]);
    }
    page
}

pub fn page(plan: &Plan, app: &App) -> Page {
    let (theme, state) = (app.theme(), plan.state());
    let mut page = Page::of(&explanation(state, app), badge(state, theme).map_or(theme.muted, |(_, style)| style));
    if let Some(note) =
        plan.in_force().filter(|_| state == PlanState::ChangesRequested).and_then(|record| record.note.as_ref())
    {
        note.lines().for_each(|line| page.hanging(vec![span("│ ", theme.warning)], vec![span(line, Style::new())]));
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
