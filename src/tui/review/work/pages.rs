//! The words around a task's changed files: what speaks against the work, what is missing from it, and its criteria.

use ratatui::style::Style;

use crate::model::review::LineCounts;
use crate::model::review::changes::Scope;
use crate::model::review::comment::CodeComment;
use crate::model::task::Status;
use crate::model::task::evidence::Evidence;
use crate::model::text::{count, decode};
use crate::tui::action::Action;
use crate::tui::review::work::change_set::ChangeSet;
use crate::tui::review::work::{WorkReview, file_row, past_hold};
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::tasks::evidence;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{Spans, dotted, span};

pub fn criteria(scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let files = scene.detail.files();
    let evidence = files.evidence();
    let mut page = Page::default();
    evidence::add_criteria(&mut page, &evidence, theme);
    evidence::add_checks(&mut page, &evidence, scene.now, theme);
    let plan = decode(files.plan.under_review());
    if calls_itself_a_plan(&plan) {
        page.space();
    } else {
        page.heading("Plan", theme);
    }
    if plan.is_empty() {
        page.text("There is none.", theme.muted);
    }
    page.markdown(&plan, theme);
    page
}

/// Whether it opens with a heading such as `Plan` or `Plan: limit logins`.
fn calls_itself_a_plan(plan: &str) -> bool {
    let mut lines = plan.trim_start().lines();
    let first = lines.next().unwrap_or_default();
    let is_heading = first.starts_with('#') || lines.next().is_some_and(|second| second.starts_with("=="));
    let mut words = first.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    is_heading && words.next().is_some_and(|word| word.eq_ignore_ascii_case("plan"))
}

/// What the person has to know wherever they are in the changes.
pub fn notices(work: &WorkReview, scene: &Scene<'_>) -> Vec<String> {
    let reload = scene.key(Action::Reload);
    let mut notices = work.freshness.warnings(&reload);
    if work.was_handed_over
        && let Some(task) = scene.data.find_task(&work.id)
        && matches!(task.status, Status::InProgress | Status::Blocked)
    {
        notices.push(if work.freshness.is_outdated() {
            "The task has been taken up again.".to_owned()
        } else {
            format!("The task has been taken up again, so this may change; {reload} reloads.")
        });
    }
    if work.changes().scope == Scope::PastHold && !work.changes().entries.is_empty() {
        notices.push(format!("These changed while the plan held the agent's edits: {}.", past_hold::choices(scene)));
    }
    notices
}

pub fn above_files(work: &WorkReview, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let mut page = Page::default();
    page.line(Vec::new());
    let changes = work.changes();
    let standing = standing(&scene.detail.files().evidence(), theme);
    if !standing.is_empty() && changes.scope != Scope::PastHold {
        page.line(standing);
    }
    match &work.review {
        None => page.text("Reading the changes…", theme.muted),
        Some(Err(error)) => page.text(&format!("The changes are not known: {error}"), theme.error),
        Some(Ok(review)) => match &review.unknown {
            Some(reason) => page.text(&format!("The changes are not known: {reason}"), theme.warning),
            None if !changes.entries.is_empty() => page.line(size(changes, theme)),
            None if changes.scope == Scope::SinceReview => {
                page.text("Nothing has changed since you sent it back.", theme.warning)
            }
            None if changes.scope == Scope::PastHold => {
                page.text("No change past the hold waits for you.", theme.muted)
            }
            None => page.text("No file has changed.", theme.warning),
        },
    }
    page.space();
    page
}

fn standing(evidence: &Evidence, theme: &Theme) -> Spans {
    let mut parts = Vec::new();
    if evidence.has_passed() {
        parts.push(vec![span("✓ tests passed", theme.success)]);
    }
    for concern in evidence.check_concerns() {
        let (sign, style) = if concern.is_failure { ("✗", theme.error) } else { ("!", theme.warning) };
        parts.push(vec![span(format!("{sign} {}", concern.text), style)]);
    }
    if let Some(steps) = evidence.unticked_steps() {
        parts.push(vec![span(steps, theme.warning)]);
    }
    dotted(parts, theme)
}

fn size(changes: &ChangeSet, theme: &Theme) -> Spans {
    let files = || changes.entries.iter().map(|entry| &entry.file);
    let mut parts = vec![
        vec![span(count(changes.entries.len(), "file"), Style::new())],
        file_row::counts(LineCounts::total(files().filter_map(|file| file.lines)), theme),
    ];
    let unplanned = files().filter(|file| file.planned == Some(false)).count();
    if unplanned > 0 {
        parts.push(vec![span(format!("{unplanned} not in the plan"), theme.warning)]);
    }
    match files().filter(|file| file.is_read).count() {
        0 => {}
        read if read == changes.entries.len() => parts.push(vec![span("all read", theme.success)]),
        read => parts.push(vec![span(format!("{read} read"), theme.muted)]),
    }
    dotted(parts, theme)
}

pub fn below_files(work: &WorkReview, theme: &Theme) -> Page {
    let mut page = Page::default();
    let Some(review) = work.known() else { return page };
    let changes = work.changes();
    if changes.scope == Scope::PastHold {
        page.text(&review.notes.join("\n"), theme.muted);
        return page;
    }
    for (paths, words) in [(&review.untouched, "  planned, not changed"), (&review.undone, "  planned, change undone")]
    {
        for path in paths {
            page.hanging(vec![span("○ ", theme.warning)], vec![span(path, theme.muted), span(words, theme.warning)]);
        }
    }
    let is_listed = |comment: &CodeComment| changes.entries.iter().any(|entry| entry.file.path == comment.place.path);

    let mut sections = Page::default();
    if let Some(last_review) = &work.comments.last_review
        && work.tab == 0
    {
        sections.heading("Your last review", theme);
        add_quote(&mut sections, Vec::new(), last_review.note.as_deref().unwrap_or_default(), theme.link);
        for comment in &last_review.comments {
            let mut place = vec![span(comment.place.to_string(), theme.muted)];
            if changes.scope == Scope::SinceReview && !is_listed(comment) {
                place.push(span(" (file unchanged)", theme.warning));
            }
            add_quote(&mut sections, place, &comment.text, theme.link);
        }
    }
    let elsewhere: Vec<&CodeComment> = work.comments.unsent.iter().filter(|comment| !is_listed(comment)).collect();
    if !elsewhere.is_empty() {
        sections.heading("Your comments on other files", theme);
    }
    for comment in elsewhere {
        add_quote(&mut sections, vec![span(comment.place.to_string(), theme.muted)], &comment.text, theme.warning);
    }
    if !review.notes.is_empty() {
        sections.space();
        sections.text(&review.notes.join("\n"), theme.muted);
    }
    if !sections.is_empty() {
        page.line(Vec::new());
        page.append(sections);
    }
    page
}

fn add_quote(page: &mut Page, mut place: Spans, text: &str, style: Style) {
    let bar = vec![span("┃ ", style)];
    if !place.is_empty() {
        place.push(span("  ", style));
    }
    for line in text.lines() {
        page.indented(bar.clone(), bar.clone(), [std::mem::take(&mut place), vec![span(line, style)]].concat());
    }
}
