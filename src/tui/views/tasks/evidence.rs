//! Whether a task is done: its promises beside its checks and files.

use ratatui::style::Style;

use crate::model::task::checks::Check;
use crate::model::task::criteria::Point;
use crate::model::task::evidence::{Evidence, Outcome};
use crate::model::time;
use crate::model::time::Time;
use crate::tui::action::Target;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{Spans, fit, span};

const LABEL_COLUMNS: usize = 8;

fn outcome_glyph(outcome: Outcome, theme: &Theme) -> (&'static str, Style) {
    match outcome {
        Outcome::Passed => ("✓", theme.success),
        Outcome::Failed => ("✗", theme.error),
        Outcome::Unclear => ("?", theme.warning),
    }
}

/// For a task's line of facts: the first check that failed, else the tests.
pub fn verdict(evidence: &Evidence, theme: &Theme) -> Spans {
    let failed = evidence.checks.iter().find(|(_, run)| run.outcome == Outcome::Failed);
    let Some((check, run)) = failed.or(evidence.checks.get_key_value(&Check::Tests)) else { return Vec::new() };
    let (_, style) = outcome_glyph(run.outcome, theme);
    vec![span(format!("{} {}", check.label(), run.outcome.as_str()), style)]
}

pub fn page(evidence: &Evidence, now: Time, theme: &Theme) -> Page {
    let mut page = Page::default();
    add_checks(&mut page, evidence, now, theme);
    add_points(&mut page, "Acceptance criteria", &evidence.criteria, "The brief names none.", theme);
    add_points(&mut page, "Plan steps", &evidence.steps, "There are none.", theme);
    add_files(&mut page, evidence, theme);
    page
}

fn add_checks(page: &mut Page, evidence: &Evidence, now: Time, theme: &Theme) {
    page.heading("Checks since the last edit", theme);
    for check in Check::ALL {
        let label = |glyph: &str, style| fit(vec![span(format!("{glyph} {}", check.label()), style)], LABEL_COLUMNS);
        let Some(run) = evidence.checks.get(&check) else {
            page.hanging(label("–", theme.muted), vec![span("not run", theme.muted)]);
            continue;
        };
        let (glyph, style) = outcome_glyph(run.outcome, theme);
        let doubt = if run.outcome == Outcome::Unclear { ", with another command's exit code" } else { "" };
        let when = span(format!("  {}{doubt}", time::ago(run.at, now)), theme.muted);
        page.hanging(label(glyph, style), vec![span(&run.command, theme.code), when]);
    }
}

fn add_points(page: &mut Page, heading: &str, points: &[Point], if_none: &str, theme: &Theme) {
    page.heading(heading, theme);
    if points.is_empty() {
        page.text(if_none, theme.muted);
    }
    for point in points {
        let mark = if point.done { span("✓ ", theme.success) } else { span("☐ ", theme.accent) };
        page.hanging(vec![mark], vec![span(point.text.replace('`', ""), Style::new())]);
    }
}

fn add_files(page: &mut Page, evidence: &Evidence, theme: &Theme) {
    page.heading("Files", theme);
    for file in &evidence.files {
        let (glyph, remark, style) = match (file.touched, file.planned) {
            (true, Some(true)) => ("✓ ", "", theme.success),
            (true, Some(false)) => ("! ", "  not in the plan", theme.warning),
            (true, None) => ("· ", "", theme.muted),
            (false, _) => ("○ ", "  not touched", theme.muted),
        };
        page.hanging(vec![span(glyph, style)], vec![span(&file.path, Style::new()), span(remark, style)]);
        page.link(Target::Path(file.path.clone()));
    }
    if evidence.files.is_empty() {
        page.text("No agent has edited one for this task on this machine.", theme.muted);
    }
}
