//! A task on one line.

use ratatui::style::Style;

use crate::model::id;
use crate::model::review::log::Event;
use crate::model::task::backlog::Backlog;
use crate::model::task::{Place, Priority, Status, Task};
use crate::model::text::truncate;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::references;
use crate::tui::views::common::rows::{MAX_ID_COLUMNS, highlighted, short_id, suffix_room, titled};
use crate::tui::views::tasks::plan;
use crate::tui::widgets::list::Row;
use crate::tui::widgets::spans::{Spans, fit, gap, span};

/// A narrower row has no room for how many steps are ticked.
const PROGRESS_FROM_COLUMNS: usize = 69;

pub fn task_row(backlog: &Backlog, position: usize) -> Row {
    Row::Item { position, key: backlog.identities[position] }
}

pub fn priority_style(priority: &Priority, theme: &Theme) -> Style {
    match priority {
        Priority::P0 => theme.error,
        Priority::P1 => theme.warning,
        Priority::P2 | Priority::P3 | Priority::Other(_) | Priority::Unset => theme.muted,
    }
}

pub fn task_line(position: usize, width: usize, scene: &Scene<'_>) -> Spans {
    let task = scene.data.task(position);
    let title = highlighted(&task.title, references::title_style(task, scene.theme), scene);
    let mut right = Vec::new();
    if task.status == Status::InProgress && task.plan.steps > 0 && width >= PROGRESS_FROM_COLUMNS {
        right.push(span(format!("{}/{}", task.plan.ticked, task.plan.steps), scene.theme.muted));
        right.push(gap(1));
    }
    right.extend(task_remark(scene.data.backlog(), position, scene.theme));
    titled(task_label(position, scene), title, right, width)
}

/// Glyph, id and priority, lined up with those of other tasks.
pub fn task_label(position: usize, scene: &Scene<'_>) -> Spans {
    let mut label = glyph_and_id(position, scene);
    if scene.data.backlog().shows_suffixes() {
        label.push(suffix_room(&scene.data.task(position).id, scene.data));
    }
    label.extend(priority_column(scene.data.task(position), scene.theme));
    label
}

/// The same with no room to spare, for a task that stands alone.
pub fn tight_task_label(position: usize, scene: &Scene<'_>) -> Spans {
    let mut label = glyph_and_id(position, scene);
    label.extend(priority_column(scene.data.task(position), scene.theme));
    while label.last().is_some_and(|piece| piece.content.trim().is_empty()) {
        label.pop();
    }
    label
}

fn glyph_and_id(position: usize, scene: &Scene<'_>) -> Spans {
    let (glyph, style) = references::task_glyph(scene.data.backlog(), position, scene.theme);
    vec![span(glyph, style), gap(1), short_id(&scene.data.task(position).id, scene.theme.muted, scene.data)]
}

fn priority_column(task: &Task, theme: &Theme) -> Spans {
    let style = if task.is_closed() { theme.muted } else { priority_style(&task.priority, theme) };
    fit(vec![gap(1), span(task.priority.word().unwrap_or_default(), style)], 3)
}

pub fn review_badge(task: &Task, theme: &Theme) -> Spans {
    match task.review() {
        Some(Event::Closed) => vec![span("to accept", theme.warning)],
        Some(Event::Accepted) => vec![span("accepted", theme.success)],
        Some(Event::SentBack) => vec![span("sent back", theme.accent)],
        Some(Event::Blocked) => vec![span("asks you", theme.warning)],
        Some(Event::Replied | Event::Withdrawn) | None => Vec::new(),
    }
}

/// What most needs saying about a task, in a word.
pub fn task_remark(backlog: &Backlog, position: usize, theme: &Theme) -> Spans {
    let task = &backlog.tasks[position];
    if backlog.is_duplicate(position) {
        return vec![span("same id", theme.error)];
    }
    if backlog.graph.in_cycle(position) {
        return vec![span("↺ cycle", theme.error)];
    }
    if task.place == Place::FolderOnly {
        return vec![span("no entry", theme.warning)];
    }
    if !task.is_closed() && task.plan.state.needs_a_person() {
        return plan::badge(task.plan.state, theme);
    }
    if matches!(task.review(), Some(Event::Closed | Event::SentBack | Event::Blocked)) {
        return review_badge(task, theme);
    }
    if task.is_closed() {
        return Vec::new();
    }
    if let Status::Other(word) = &task.status {
        return vec![span(truncate(word, MAX_ID_COLUMNS), theme.warning)];
    }
    let mut blockers = backlog.blockers(position);
    let Some(first) = blockers.next() else { return plan::badge(task.plan.state, theme) };
    let mut text = format!("← {}", id::short(backlog.shown(first)));
    let more = blockers.count();
    if more > 0 {
        text += &format!(" +{more}");
    }
    vec![span(text, if backlog.missing[position].is_empty() { theme.muted } else { theme.error })]
}
