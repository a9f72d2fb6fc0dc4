//! The queue on screen: a task's row and detail, the header's line, and a stop in the inbox.

use ratatui::style::Style;
use ratatui::text::Span;

use crate::model::id;
use crate::model::roster::assignments::{Obstacle, QueueState, Row, RowState};
use crate::project::inbox::Item;
use crate::tui::state::branch_tag::branch_tag;
use crate::tui::state::detail::{Description, RowDescription};
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::references::detail_title;
use crate::tui::views::common::rows::short_id;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{self, Spans, gap, span, spread};

const TITLE_COLUMNS: usize = 20;

fn glyph(state: &RowState, theme: &Theme) -> Span<'static> {
    match state {
        RowState::Done(_) => span("✓", theme.muted),
        RowState::Working(_) => span("◐", theme.accent),
        RowState::Stopped(_) => span("■", theme.error),
        RowState::Ready => span("○", theme.success),
        RowState::Waiting(_) => span("◌", theme.muted),
    }
}

fn remark(state: &RowState, scene: &Scene<'_>) -> Span<'static> {
    let theme = scene.theme;
    match state {
        RowState::Done(Some(worktree)) | RowState::Working(worktree) => branch_tag(worktree, theme),
        RowState::Done(None) | RowState::Ready => Span::default(),
        RowState::Stopped(_) => span("stopped", theme.error),
        RowState::Waiting(Obstacle::WaitsFor(task)) => {
            span(format!("← {}", id::short(scene.data.shown_id(task))), theme.muted)
        }
        RowState::Waiting(Obstacle::Merge { from, .. }) => span(format!("merge {from}"), theme.warning),
        RowState::Waiting(Obstacle::SentBack(_)) => span("sent back", theme.warning),
        RowState::Waiting(Obstacle::PlanWaits(_)) => span("plan waits", theme.warning),
        RowState::Waiting(Obstacle::Status { status, .. } | Obstacle::CalledOff { status, .. }) => {
            span(status, theme.warning)
        }
        RowState::Waiting(Obstacle::GitHasStopped(_) | Obstacle::Taken(_) | Obstacle::Gone) => {
            span("waits", theme.warning)
        }
    }
}

pub fn line(row: &Row, width: usize, scene: &Scene<'_>) -> Spans {
    let theme = scene.theme;
    let mut left = vec![glyph(&row.state, theme), gap(1), short_id(&row.task, theme.muted, scene.data), gap(1)];
    let least = spans::width(&left) + TITLE_COLUMNS;
    left.push(span(&row.title, if matches!(row.state, RowState::Done(_)) { theme.muted } else { Style::new() }));
    spread(left, vec![remark(&row.state, scene)], least, width)
}

pub fn describe(row: &Row, scene: &Scene<'_>) -> Description {
    let theme = scene.theme;
    let mut facts = vec![glyph(&row.state, theme), gap(1), span(row.state.word(), Style::new())];
    let mut page = Page::default();
    match &row.state {
        RowState::Done(Some(worktree)) | RowState::Working(worktree) => {
            facts.push(span(format!(" in {worktree}"), Style::new()))
        }
        RowState::Done(None) => {}
        RowState::Ready => page.text("It can start as soon as an agent is free.", theme.muted),
        RowState::Waiting(obstacle) => page.text(&format!("It {}.", obstacle.describe()), theme.text),
        RowState::Stopped(stop) => {
            page.text(&format!("The queue has stopped: {}.", stop.describe()), theme.warning);
            page.text(stop.way_on(), theme.text);
        }
    }
    Description::Row(RowDescription {
        title: detail_title(&row.task, &row.title, scene),
        facts,
        tabs: Vec::new(),
        page,
    })
}

/// For the header.
pub fn summary(scene: &Scene<'_>) -> Spans {
    let theme = scene.theme;
    let queue = &scene.data.overview.queue;
    let (glyph, style) = match queue.state() {
        QueueState::Running => ("»", theme.accent),
        QueueState::Empty | QueueState::Finished => ("✓", theme.success),
        QueueState::Waiting | QueueState::Stopped | QueueState::Paused => ("■", theme.warning),
    };
    let mut line =
        vec![span(glyph, style), span(format!(" Queue {}/{} ", queue.done(), queue.rows.len()), Style::new())];
    line.push(span(<&str>::from(queue.state()), style));
    if let Some(reason) = queue.reason() {
        line.push(span(format!(" · {}", scene.data.with_shown_ids(&reason)), theme.muted));
    }
    line
}

pub fn describe_stop(item: &Item, scene: &Scene<'_>) -> Description {
    let theme = scene.theme;
    let queue = &scene.data.overview.queue;
    let mut page = Page::of(&scene.data.with_shown_ids(&item.title), theme.warning);
    page.space();
    page.text(item.text.as_deref().unwrap_or_default(), theme.text);
    Description::Row(RowDescription {
        title: vec![span("The queue has stopped", theme.heading)],
        facts: vec![span(format!("{} of {} done", queue.done(), queue.rows.len()), theme.muted)],
        tabs: Vec::new(),
        page,
    })
}
