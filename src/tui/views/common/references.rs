//! How a task, a memory or a link is named wherever it is not the subject: its glyph, and a line that leads to it.

use ratatui::style::Style;

use crate::model::memory::Memory;
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::task::{Status, Task, next};
use crate::model::text::{count, truncate};
use crate::model::time;
use crate::project::{Link, Unseen};
use crate::tui::action::Target;
use crate::tui::state::overlay::picker::PickerItem;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{Spans, gap, span};

const HEADLINE_COLUMNS: usize = 110;

/// Whether its own plan, or the one that it stands under, waits for a person or for a new version.
pub fn is_plan_pending(backlog: &Backlog, position: usize) -> bool {
    backlog.tasks[backlog.plan_owner(position)].plan.state.holds_edits()
}

/// It waits for no task, and still nobody can start it. A feature whose subtasks are all closed is ready to be closed.
pub fn is_ready_in_name_only(backlog: &Backlog, position: usize) -> bool {
    backlog.is_ready(position) && !next::can_be_built(backlog, position) && backlog.progress(position).is_none()
}

pub fn is_unmerged(backlog: &Backlog, id: &str) -> bool {
    backlog.find(id).is_ok_and(|task| backlog.unmerged.contains(&task))
}

/// All that it waits for is done, but in other worktrees.
pub fn lacks_only_a_merge(backlog: &Backlog, position: usize) -> bool {
    backlog.blockers(position).next().is_some() && backlog.blockers(position).all(|id| is_unmerged(backlog, id))
}

pub fn task_glyph(backlog: &Backlog, position: usize, theme: &Theme) -> (&'static str, Style) {
    if is_ready_in_name_only(backlog, position) {
        return ("◌", theme.muted);
    }
    let style = match (backlog.stage(position), &backlog.tasks[position].status) {
        (Stage::InProgress, _) => theme.accent,
        (Stage::Ready, _) => theme.success,
        (Stage::Waiting, Status::Blocked) => theme.error,
        (Stage::Waiting, Status::Other(_)) => theme.warning,
        (Stage::Waiting | Stage::Closed | Stage::Archived, _) => theme.muted,
    };
    (backlog.glyph(position), style)
}

pub fn memory_glyph(memory: &Memory, theme: &Theme) -> (&'static str, Style) {
    if memory.is_archived() {
        ("✗", theme.muted)
    } else if memory.is_pending() {
        ("◌", theme.warning)
    } else if memory.is_stale() {
        ("!", theme.warning)
    } else if memory.pinned {
        ("★", theme.accent)
    } else if memory.awaits_review() {
        ("●", theme.warning)
    } else {
        ("·", theme.muted)
    }
}

/// For a task's title.
pub fn title_style(task: &Task, theme: &Theme) -> Style {
    if task.is_closed() { theme.muted } else { Style::new() }
}

/// The first line of a detail.
pub fn detail_title(id: &str, title: &str, scene: &Scene<'_>) -> Spans {
    vec![span(scene.data.shown_id(id), scene.theme.accent), gap(2), span(title, scene.theme.heading)]
}

pub fn task_picker_item(backlog: &Backlog, position: usize, theme: &Theme) -> PickerItem {
    let task = &backlog.tasks[position];
    let item = PickerItem::new(task.headline(), Then::Go(Target::Task(task.id.clone())));
    PickerItem { glyph: Some(task_glyph(backlog, position, theme)), ..item }
}

pub fn memory_picker_item(memory: &Memory, theme: &Theme) -> PickerItem {
    let item = PickerItem::new(memory.label(), Then::Go(Target::Memory(memory.id.clone())));
    PickerItem { glyph: Some(memory_glyph(memory, theme)), ..item }
}

pub fn add_task(page: &mut Page, backlog: &Backlog, position: usize, theme: &Theme) {
    let task = &backlog.tasks[position];
    let (glyph, style) = task_glyph(backlog, position, theme);
    let lead = vec![span(glyph, style), gap(1), span(backlog.shown(&task.id), theme.link), gap(1)];
    page.hanging(lead, vec![span(&task.title, title_style(task, theme))]);
    page.link(Target::Task(task.id.clone()));
}

pub fn add_memory(page: &mut Page, memory: &Memory, scene: &Scene<'_>) {
    let theme = scene.theme;
    let (glyph, style) = memory_glyph(memory, theme);
    let lead = vec![span(glyph, style), gap(1), span(scene.data.shown_id(&memory.id), theme.link), gap(1)];
    let headline_style = if memory.is_archived() { theme.muted } else { Style::new() };
    page.hanging(lead, vec![span(truncate(&memory.headline(), HEADLINE_COLUMNS), headline_style)]);
    page.link(Target::Memory(memory.id.clone()));
}

/// For a link as it is written: a task, a memory, a file or an address.
pub fn add_link(page: &mut Page, link: &str, scene: &Scene<'_>) {
    let Scene { data, theme, .. } = *scene;
    match Link::resolve(link, data.backlog(), data.memories()) {
        Link::Task(position) => add_task(page, data.backlog(), position, theme),
        Link::Memory(position) => add_memory(page, data.memory(position), scene),
        Link::Dangling => page.line(vec![span(format!("! {link} does not exist"), theme.muted)]),
        Link::Ambiguous => page.line(vec![span(format!("! {link} could be several"), theme.muted)]),
        Link::Url => {
            page.hanging(vec![span("↗ ", theme.muted)], vec![span(link, theme.link)]);
            page.link(Target::Url(link.to_owned()));
        }
        Link::Path => {
            page.hanging(vec![span("▫ ", theme.muted)], vec![span(link, theme.link)]);
            page.link(Target::Path(link.to_owned()));
        }
    }
}

/// Under a heading, if there are any.
pub fn add_links(page: &mut Page, links: &[String], scene: &Scene<'_>) {
    if !links.is_empty() {
        page.heading("Links", scene.theme);
    }
    for link in links {
        add_link(page, link, scene);
    }
}

/// What agents did to a task or memory.
pub fn add_unseen(page: &mut Page, unseen: &Unseen, scene: &Scene<'_>) {
    let summaries = scene.data.with_shown_ids(&unseen.summaries.join(". "));
    let text = format!("{summaries}, {}", time::ago(unseen.at, scene.now));
    page.hanging(vec![span("• ", scene.theme.accent)], vec![span(text, scene.theme.muted)]);
}

/// The detail of a task or memory, after what is new about it.
pub fn after_unseen(id: &str, text: Page, scene: &Scene<'_>) -> Page {
    let Some(unseen) = scene.unseen(id) else { return text };
    let mut page = Page::default();
    add_unseen(&mut page, unseen, scene);
    page.space();
    page.append(text);
    page
}

/// Of several tasks or memories, a prompt shows and edits what they have in common.
pub fn in_common<T>(entries: &[&T], list_of: fn(&T) -> &Vec<String>) -> Vec<String> {
    let mut common = list_of(entries[0]).clone();
    common.retain(|item| entries.iter().all(|entry| list_of(entry).contains(item)));
    common
}

/// What a title calls the tasks or memories that a change applies to: one id, or how many.
pub fn chosen_name(ids: &[impl ToString], noun: &str) -> String {
    match ids {
        [only] => only.to_string(),
        several => count(several.len(), noun),
    }
}
