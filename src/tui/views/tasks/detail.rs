//! The detail of a task: its header, its tabs, and what is copied or followed from them.

use strum::VariantArray;

use crate::model::id;
use crate::model::roster::assignments::ClaimState;
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::task::record::Record;
use crate::model::task::{Status, Task};
use crate::model::text::decode;
use crate::project::linked_memories;
use crate::tui::action::{Action, Target};
use crate::tui::state::branch_tag::branch_tag;
use crate::tui::state::data::Data;
use crate::tui::state::detail::{Description, RowDescription, TaskTab};
use crate::tui::state::response::Response;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::links::{RowLinks, go_or_ask, items_of_links};
use crate::tui::views::common::references;
use crate::tui::views::tasks::rows::{priority_style, review_badge, subtask_tally};
use crate::tui::views::tasks::{brief, code, evidence, log, plan};
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, span};
use crate::tui::widgets::tabs::counted_tab;

/// For a view whose rows hold the positions of tasks.
pub fn describe_selected(scene: &Scene<'_>) -> Description {
    let Some(position) = scene.selected() else { return Description::EMPTY };
    let memories = linked_memories(scene.data.backlog(), position, scene.data.memories());
    let tabs = TaskTab::VARIANTS.iter().map(|tab| tab_name(*tab, &memories)).collect();
    let page = references::after_unseen(&scene.data.task(position).id, open_tab(position, &memories, scene), scene);
    describe_with(position, tabs, page, scene)
}

/// A task's header above any page.
pub fn describe_with(position: usize, tabs: Vec<String>, page: Page, scene: &Scene<'_>) -> Description {
    let theme = scene.theme;
    // Every field is named, so that a new one has to be given a place here or be passed over on purpose.
    let Task {
        id,
        status,
        plan,
        // It counts only while the status agrees.
        last_review: _,
        // These only say where its files are.
        place: _,
        line: _,
        folder: _,
        record,
    } = scene.data.task(position);
    let Record {
        tags: _,
        title,
        priority,
        kind,
        depends_on: _,
        parent: _,
        fields: _,
        named_folder: _,
        written_id: _,
        written_status: _,
        old_id: _,
        description: _,
        is_kept_by_merge: _,
        has_numeric_title: _,
    } = &**record;

    let mut facts = vec![state(scene.data.backlog(), position, status, theme)];
    if let Some(worktree) = scene.data.elsewhere.worktree_of(position) {
        facts.insert(0, vec![branch_tag(worktree, theme)]);
    } else if let Some(whereabouts) = scene.data.overview.assignments.whereabouts.get(id)
        && whereabouts.state == ClaimState::Left
    {
        facts.push(vec![span(whereabouts.describe(), theme.link)]);
    }
    facts.push(review_badge(scene.data.task(position), theme));
    if let Some(word) = priority.word() {
        facts.push(vec![span(word, priority_style(priority, theme))]);
    }
    let backlog = scene.data.backlog();
    if let Some(tally) = subtask_tally(scene.data, position) {
        facts.push(vec![span(format!("{tally} subtasks"), theme.accent)]);
    }
    if let Some(owner) = plan_above(backlog, position) {
        let whose = span(format!("plan of {} ", id::short(backlog.shown(&owner.id))), theme.muted);
        facts.push([vec![whose], plan::badge(owner.plan.state, theme)].concat());
    } else {
        facts.push(plan::badge(plan.state, theme));
    }
    facts.push(plan::progress(*plan, theme));
    let files = scene.detail.files();
    if !files.evidence_log.results.is_empty() {
        facts.push(evidence::verdict(&files.evidence(), theme));
    }
    if let Some(kind) = kind {
        facts.push(vec![span(kind, theme.muted)]);
    }
    let title = references::detail_title(id, title, scene);
    Description::Row(RowDescription { title, facts: spans::dotted(facts, theme), tabs, page })
}

fn state(backlog: &Backlog, position: usize, status: &Status, theme: &Theme) -> Spans {
    let (glyph, style) = references::task_glyph(backlog, position, theme);
    let state = match backlog.stage(position) {
        Stage::Ready if references::is_ready_in_name_only(backlog, position) => "waiting".to_owned(),
        Stage::Ready => "ready".to_owned(),
        Stage::Waiting if *status == Status::Todo && references::lacks_only_a_merge(backlog, position) => {
            "waiting for a merge".to_owned()
        }
        Stage::Waiting if *status == Status::Todo => "waiting".to_owned(),
        Stage::Archived => format!("{status}, archived"),
        Stage::InProgress | Stage::Waiting | Stage::Closed => status.as_str().replace("in_progress", "in progress"),
    };
    vec![span(format!("{glyph} {state}"), style)]
}

fn tab_name(tab: TaskTab, memories: &[usize]) -> String {
    match tab {
        TaskTab::Brief => "Brief".to_owned(),
        TaskTab::Plan => "Plan".to_owned(),
        TaskTab::Log => "Log".to_owned(),
        TaskTab::Memories => counted_tab("Memories", memories.len()),
        TaskTab::Git => "Git".to_owned(),
        TaskTab::Evidence => "Evidence".to_owned(),
    }
}

fn open_tab(position: usize, memories: &[usize], scene: &Scene<'_>) -> Page {
    let files = scene.detail.files();
    match scene.detail.task_tab {
        TaskTab::Brief => brief::page(position, scene),
        TaskTab::Plan => plan_page(position, scene),
        TaskTab::Log => log::page(&files.log, scene.keymap, scene.theme),
        TaskTab::Memories => memories_page(memories, scene),
        TaskTab::Git => code::page(&scene.data.task(position).id, scene),
        TaskTab::Evidence => evidence::page(&files.evidence(), scene.now, scene.theme),
    }
}

/// The ancestor whose plan the task stands under, if that is not its own.
pub fn plan_above(backlog: &Backlog, position: usize) -> Option<&Task> {
    let owner = backlog.plan_owner(position);
    if owner == position { None } else { Some(&backlog.tasks[owner]) }
}

fn plan_page(position: usize, scene: &Scene<'_>) -> Page {
    let Scene { data, theme, .. } = *scene;
    let mut page = Page::default();
    if let Some(owner) = plan_above(data.backlog(), position) {
        let lead = vec![span("Under the plan of ", theme.muted), span(data.shown_id(&owner.id), theme.link)];
        page.line([lead, vec![span(format!(" {}", owner.title), theme.muted)]].concat());
        page.link(Target::Plan(owner.id.clone()));
    }
    let files = scene.detail.plan_files();
    page.append(match &files.plan_error {
        Some(error) => Page::of(&format!("The plan cannot be read: {error}"), theme.error),
        None => plan::page(&files.plan, scene.keymap, theme),
    });
    page
}

fn memories_page(memories: &[usize], scene: &Scene<'_>) -> Page {
    if memories.is_empty() {
        let text = format!("No memory links to this task. Press {} on a memory to link it.", scene.key(Action::Links));
        return Page::of(&text, scene.theme.muted);
    }
    let mut page = Page::default();
    for &position in memories {
        references::add_memory(&mut page, scene.data.memory(position), scene);
    }
    page
}

/// A tab's source, or the task's id and title where it has none.
pub fn text_of_tab(tab: TaskTab, task: &Task, scene: &Scene<'_>) -> String {
    let files = scene.detail.files();
    let text = match tab {
        TaskTab::Brief => files.brief_text.clone(),
        TaskTab::Plan => decode(scene.detail.plan_files().plan.under_review()),
        TaskTab::Log => files.log.clone(),
        TaskTab::Memories => String::new(),
        TaskTab::Git => code::page(&task.id, scene).plain_text(),
        TaskTab::Evidence => evidence::page(&files.evidence(), scene.now, scene.theme).plain_text(),
    };
    if text.trim().is_empty() { format!("{} {}", task.id, task.title) } else { text }
}

/// Its memories, its parent and subtasks, and the tasks on either side of it.
pub fn links(position: usize, data: &Data) -> RowLinks<'_> {
    let backlog = data.backlog();
    let mut links = Vec::new();
    for memory in linked_memories(backlog, position, data.memories()) {
        links.push(data.memory(memory).id.to_string());
    }
    for other in backlog.tree.parent(position).iter().chain(backlog.tree.children(position)) {
        links.push(data.task(*other).id.to_string());
    }
    for &other in backlog.graph.waits_for[position].iter().chain(&backlog.graph.unblocks[position]) {
        links.push(data.task(other).id.to_string());
    }
    RowLinks {
        links,
        plan_of: plan_above(backlog, position).map(|owner| owner.id.as_str()),
        activity_of: Some(&data.task(position).id),
    }
}

/// The Git tab has links of its own.
pub fn follow(position: usize, scene: &Scene<'_>) -> Response {
    if scene.detail.task_tab == TaskTab::Git {
        let items = items_of_links(&code::page(&scene.data.task(position).id, scene));
        return go_or_ask("Open", items, "There is no commit or comment to open");
    }
    links(position, scene.data).follow(scene)
}
