//! The audit log's rows, and an entry on one line.

use ratatui::style::Style;

use crate::model::activity::audit::{AuditEntry, AuditOutcome, PERSON};
use crate::model::text::truncate;
use crate::model::time;
use crate::model::time::Time;
use crate::project::Found;
use crate::tui::state::scene::Scene;
use crate::tui::views::common::rows::{highlighted, short_id, titled};
use crate::tui::views::common::timeline::rows_by_day;
use crate::tui::widgets::list::Row;
use crate::tui::widgets::spans::{Spans, fit, gap, span};

/// A narrower row has no column for the agent.
const AGENT_FROM_COLUMNS: usize = 70;

pub fn of_found(entries: &[AuditEntry], found: &Found, now: Time) -> Vec<Row> {
    let mut dated = Vec::with_capacity(found.positions.len());
    for &position in &found.positions {
        let entry = &entries[position];
        let day = entry.time.map(|at| time::local(at).date());
        dated.push((day, Row::Item { position, key: entry.offset }));
    }
    rows_by_day(&dated, now)
}

pub fn line(entry: &AuditEntry, width: usize, scene: &Scene<'_>) -> Spans {
    let theme = scene.theme;
    let is_wide = width >= AGENT_FROM_COLUMNS;
    let is_persons = entry.agent == PERSON;
    let outcome = match entry.outcome {
        AuditOutcome::Succeeded => span("✓", theme.muted),
        AuditOutcome::Failed => span("✗", theme.error),
        AuditOutcome::Started => span("→", theme.muted),
        AuditOutcome::Unknown => span("?", theme.muted),
    };
    let when = entry.time.map(|at| time::local(at).format("%H:%M").to_string()).unwrap_or_default();
    let mut label = vec![outcome, gap(1)];
    label.extend(fit(vec![span(when, theme.muted)], 6));
    if is_wide {
        let style = if is_persons { theme.accent } else { theme.muted };
        label.extend(fit(vec![span(entry.agent.trim_start_matches("meridian-"), style)], 6));
        label.push(gap(1));
    }
    let tool_style = if entry.outcome == AuditOutcome::Failed {
        theme.error
    } else if is_persons {
        theme.accent
    } else {
        theme.code
    };
    label.extend(fit(vec![span(&entry.tool, tool_style)], if is_wide { 14 } else { 12 }));

    let summary = highlighted(&truncate(&scene.data.with_shown_ids(&entry.summary), width), Style::new(), scene);
    let task = match entry.tasks.first() {
        Some(id) => vec![short_id(id, theme.muted, scene.data)],
        None => Vec::new(),
    };
    titled(label, summary, task, width)
}
