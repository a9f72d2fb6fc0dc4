//! A task on one line.

use ratatui::style::Style;

use crate::model::id;
use crate::model::review::log::Event;
use crate::model::roster::assignments::ClaimState;
use crate::model::task::backlog::{Backlog, Progress};
use crate::model::task::{Place, Priority, Status, Task, next};
use crate::model::text::truncate;
use crate::tui::state::branch_tag::branch_tag;
use crate::tui::state::data::Data;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::references;
use crate::tui::views::common::rows::{MAX_ID_COLUMNS, TITLE_COLUMNS, highlighted, short_id, suffix_room};
use crate::tui::views::tasks::branch::{Branch, Fold};
use crate::tui::views::tasks::plan;
use crate::tui::widgets::list::Row;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, fit, gap, span, spread};

/// A narrower row has no room for how many steps are ticked.
const PROGRESS_FROM_COLUMNS: usize = 69;
/// A feature and its subtasks have more to say beside the title than other tasks.
const TITLE_COLUMNS_IN_FEATURE: usize = 24;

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

/// `branch` is there in a tree. A row that `is_context` only shows where a match belongs.
pub fn task_line(position: usize, branch: Option<Branch>, is_context: bool, width: usize, scene: &Scene<'_>) -> Spans {
    let Scene { data, theme, .. } = *scene;
    let backlog = data.backlog();
    let task = data.task(position);
    let branch = branch.unwrap_or(Branch::ROOT);
    let mut label = task_label(position, scene);
    label.extend([gap(1), span(branch.lines(width), theme.muted), span(branch.fold.sign(), theme.accent)]);
    let style = if is_context { theme.muted } else { references::title_style(task, theme) };

    let mut right = vec![tally(data, position, theme)];
    if right[0].is_empty() && task.status == Status::InProgress && task.plan.steps > 0 && width >= PROGRESS_FROM_COLUMNS
    {
        right[0] = vec![span(format!("{}/{}", task.plan.ticked, task.plan.steps), theme.muted)];
    }
    if branch.depth == 0 {
        right.push(whereabouts(position, scene));
    }
    if branch.fold == Fold::Closed
        && backlog.tree.descendants(position).into_iter().any(|below| needs_you(data.task(below)))
    {
        right.push(vec![span("in inbox", theme.warning)]);
    } else {
        right.push(assigned_remark(position, scene));
    }
    let is_alone = backlog.tree.parent(position).is_none() && backlog.tree.children(position).is_empty();
    let least = spans::width(&label) + if is_alone { TITLE_COLUMNS } else { TITLE_COLUMNS_IN_FEATURE };
    let title = highlighted(&task.title, style, scene);
    let room = width.saturating_sub(least.min(spans::width(&label) + spans::width(&title)) + 1);
    spread([label, title].concat(), first_that_fit(right, room), least, width)
}

fn needs_you(task: &Task) -> bool {
    (!task.is_closed() && task.plan.state.needs_a_person())
        || matches!(task.review(), Some(Event::Closed | Event::Blocked))
}

/// For the right side of a card's first line.
pub fn card_remarks(position: usize, room: usize, scene: &Scene<'_>) -> Spans {
    let remark = assigned_remark(position, scene);
    first_that_fit(vec![tally(scene.data, position, scene.theme), remark, whereabouts(position, scene)], room)
}

/// The last parts go first.
fn first_that_fit(mut parts: Vec<Spans>, room: usize) -> Spans {
    loop {
        let joined = spans::join(parts.clone(), &gap(1));
        if spans::width(&joined) <= room {
            return joined;
        }
        parts.pop();
    }
}

/// Such as `3/6`.
pub fn subtask_tally(data: &Data, position: usize) -> Option<String> {
    let Progress { done, total } = data.backlog().progress(position)?;
    Some(format!("{done}/{total}"))
}

pub fn tally(data: &Data, position: usize, theme: &Theme) -> Spans {
    let style = if data.task(position).is_closed() { theme.muted } else { theme.accent };
    subtask_tally(data, position).map(|text| span(text, style)).into_iter().collect()
}

/// The parent, for a row that does not stand under it.
fn whereabouts(position: usize, scene: &Scene<'_>) -> Spans {
    let Some(parent) = scene.data.backlog().tree.parent(position) else { return Vec::new() };
    vec![span("in ", scene.theme.muted), short_id(&scene.data.task(parent).id, scene.theme.muted, scene.data)]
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

/// What an agent is doing with a task matters more than what this worktree's files say of it.
fn assigned_remark(position: usize, scene: &Scene<'_>) -> Spans {
    let Scene { data, theme, .. } = *scene;
    let id = &data.task(position).id;
    let assignments = &data.overview.assignments;
    let remark = task_remark(data.backlog(), position, theme);
    let whereabouts = assignments.whereabouts.get(id);
    if let Some(worktree) = data.elsewhere.worktree_of(position) {
        let need = if needs_you(data.task(position)) { remark } else { Vec::new() };
        return spans::join([need, vec![branch_tag(worktree, theme)]], &gap(1));
    }
    match whereabouts {
        Some(found) if found.state == ClaimState::Left => vec![span("unfinished", theme.warning)],
        None if assignments.queued.contains(id) => spans::join([remark, vec![span("»", theme.accent)]], &gap(1)),
        Some(_) | None => remark,
    }
}

/// What most needs saying about a task, in a word.
fn task_remark(backlog: &Backlog, position: usize, theme: &Theme) -> Spans {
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
    // The tally speaks for open subtasks.
    let mut blockers = next::awaited(backlog, position).into_iter().filter(|id| !references::is_unmerged(backlog, id));
    let Some(first) = blockers.next() else {
        if references::lacks_only_a_merge(backlog, position) {
            return vec![span("← merge", theme.muted)];
        }
        return plan::badge(task.plan.state, theme);
    };
    let mut text = format!("← {}", id::short(backlog.shown(first)));
    let more = blockers.count();
    if more > 0 {
        text += &format!(" +{more}");
    }
    vec![span(text, if backlog.missing[position].is_empty() { theme.muted } else { theme.error })]
}
