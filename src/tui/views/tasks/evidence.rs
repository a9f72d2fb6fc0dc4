//! Whether a task is done: its promises beside its checks and files.

use ratatui::style::Style;

use crate::model::plan::{Plan, subtask_lines};
use crate::model::task::backlog::Backlog;
use crate::model::task::checks::Check;
use crate::model::task::criteria::Point;
use crate::model::task::evidence::{BriefCheck, Concern, Evidence};
use crate::model::task::results::{Standing, Verdict};
use crate::model::time;
use crate::model::time::Time;
use crate::tui::action::Target;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{Spans, fit, span};

const LABEL_COLUMNS: usize = 8;

fn glyph(verdict: &Verdict, theme: &Theme) -> (&'static str, Style) {
    match verdict.standing {
        _ if verdict.has_failed() => ("✗", theme.error),
        Standing::Passed => ("✓", theme.success),
        Standing::Failed | Standing::Unclear | Standing::Partial | Standing::Outdated => ("?", theme.warning),
    }
}

/// For a task's line of facts: the first check that failed, else the tests.
pub fn verdict(evidence: &Evidence, theme: &Theme) -> Spans {
    let failed = evidence.checks.iter().find(|(_, verdict)| verdict.has_failed());
    let Some((check, verdict)) = failed.or(evidence.checks.get_key_value(&Check::Tests)) else { return Vec::new() };
    in_words(*check, verdict, theme)
}

pub fn in_words(check: Check, verdict: &Verdict, theme: &Theme) -> Spans {
    let (_, style) = glyph(verdict, theme);
    vec![span(format!("{} {}", check.label(), verdict.word()), style)]
}

/// A line for each.
pub fn concerns(concerns: &[Concern], theme: &Theme) -> Page {
    let mut page = Page::default();
    for Concern { text, is_failure } in concerns {
        let (glyph, style) = if *is_failure { ("✗ ", theme.error) } else { ("! ", theme.warning) };
        page.hanging(vec![span(glyph, style)], vec![span(text, style)]);
    }
    page
}

pub fn page(evidence: &Evidence, now: Time, theme: &Theme) -> Page {
    let mut page = Page::default();
    add_checks(&mut page, evidence, now, theme);
    add_criteria(&mut page, evidence, theme);
    add_points(&mut page, "Plan steps", &evidence.steps, "It has no checkboxes of its own.", theme);
    add_files(&mut page, evidence, theme);
    page
}

pub fn add_checks(page: &mut Page, evidence: &Evidence, now: Time, theme: &Theme) {
    page.heading("Checks", theme);
    for check in Check::ALL {
        let if_none = if evidence.not_run.contains(&check) { "not run" } else { "no command is set" };
        add_check(page, check.label(), evidence.checks.get(&check), if_none, now, theme);
    }
    for BriefCheck { command, result } in &evidence.brief_checks {
        add_check(page, "brief", result.as_ref(), &format!("{command}  not run"), now, theme);
    }
}

fn add_check(page: &mut Page, name: &str, verdict: Option<&Verdict>, if_none: &str, now: Time, theme: &Theme) {
    let label = |glyph: &str, style| fit(vec![span(format!("{glyph} {name}"), style)], LABEL_COLUMNS);
    let Some(verdict) = verdict else {
        page.hanging(label("–", theme.muted), vec![span(if_none, theme.muted)]);
        return;
    };
    let (glyph, style) = glyph(verdict, theme);
    let remark = match (verdict.standing, verdict.exit_code) {
        (Standing::Passed, _) => String::new(),
        (Standing::Failed, Some(code)) => format!(", exit code {code}"),
        (Standing::Failed, None) => String::new(),
        (Standing::Unclear, Some(_)) => ", with another command's exit code".to_owned(),
        (Standing::Unclear, None) => ", with no exit code".to_owned(),
        (Standing::Partial, _) => ", which is not the whole check".to_owned(),
        (Standing::Outdated, _) => ", before the code changed".to_owned(),
    };
    let when = span(format!("  {}{remark}", time::ago(verdict.at, now)), theme.muted);
    page.hanging(label(glyph, style), vec![span(&verdict.command, theme.code), when]);
}

pub fn add_criteria(page: &mut Page, evidence: &Evidence, theme: &Theme) {
    add_points(page, "Acceptance criteria", &evidence.criteria, "The brief names none.", theme);
}

/// Those that an approval of the task's plan covers. Nothing for a task without any.
pub fn add_subtasks(page: &mut Page, backlog: &Backlog, id: &str, plan: &Plan, theme: &Theme) {
    let lines = backlog.find(id).map(|position| subtask_lines(backlog, position, plan)).unwrap_or_default();
    if !lines.is_empty() {
        page.heading("Subtasks", theme);
    }
    for line in &lines {
        let (indent, text) = line.split_once("- ").unwrap_or_default();
        page.hanging(vec![span(format!("{indent}· "), theme.muted)], vec![span(text, Style::new())]);
    }
}

pub fn add_points(page: &mut Page, heading: &str, points: &[Point], if_none: &str, theme: &Theme) {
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
            (false, _) if evidence.changes_known => ("○ ", "  not changed", theme.muted),
            (false, _) => ("? ", "  planned", theme.muted),
        };
        page.hanging(vec![span(glyph, style)], vec![span(&file.path, Style::new()), span(remark, style)]);
        page.link(Target::Path(file.path.clone()));
    }
    if !evidence.changes_known {
        page.text("Not all of its changes are known here.", theme.muted);
    } else if evidence.files.is_empty() {
        page.text("No file has changed for this task.", theme.muted);
    }
}
