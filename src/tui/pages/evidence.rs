//! Whether a task is done: its promises beside its checks and files.

use ratatui::style::Style;

use crate::model::task::checks::Check;
use crate::model::task::evidence::{Evidence, Outcome, Point};
use crate::model::time;
use crate::tui::action::Target;
use crate::tui::app::App;
use crate::tui::pages::Page;
use crate::tui::spans::{Spans, fit, span};
use crate::tui::theme::Theme;

const LABEL_COLUMNS: usize = 8;

fn mark(outcome: Outcome, theme: &Theme) -> (&'static str, Style) {
    match outcome {
        Outcome::Passed => ("✓", theme.success),
        Outcome::Failed => ("✗", theme.error),
        Outcome::Unclear => ("?", theme.warning),
    }
}

/// For a task's line of facts: the first check that failed, else the tests.
pub fn verdict(evidence: &Evidence, theme: &Theme) -> Spans {
    let failed = evidence.checks.iter().find(|(_, run)| run.outcome == Outcome::Failed);
    let telling = failed.or(evidence.checks.get_key_value(&Check::Tests));
    telling
        .map(|(check, run)| span(format!("{} {}", check.label(), run.outcome.as_str()), mark(run.outcome, theme).1))
        .into_iter()
        .collect()
}

pub fn page(app: &App, evidence: &Evidence) -> Page {
    let (theme, mut page) = (app.theme(), Page::default());
    page.heading("Checks since the last edit", theme);
    for check in Check::ALL {
        let run = evidence.checks.get(&check);
        let (glyph, style) = run.map_or(("–", theme.muted), |run| mark(run.outcome, theme));
        let text = run.map_or(vec![span("not run", theme.muted)], |run| {
            let doubt = if run.outcome == Outcome::Unclear { ", with another command's exit code" } else { "" };
            vec![span(&run.command, theme.code), span(format!("  {}{doubt}", time::ago(run.at, app.now)), theme.muted)]
        });
        page.hanging(fit(vec![span(format!("{glyph} {}", check.label()), style)], LABEL_COLUMNS), text);
    }
    points(&mut page, "Acceptance criteria", &evidence.criteria, "The brief names none.", theme);
    points(&mut page, "Plan steps", &evidence.steps, "There are none.", theme);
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
    page
}

fn points(page: &mut Page, heading: &str, points: &[Point], none: &str, theme: &Theme) {
    page.heading(heading, theme);
    if points.is_empty() {
        page.text(none, theme.muted);
    }
    for point in points {
        let mark = if point.done { span("✓ ", theme.success) } else { span("☐ ", theme.accent) };
        page.hanging(vec![mark], vec![span(point.text.replace('`', ""), Style::new())]);
    }
}
