//! The Brief tab: what a task is for, what it waits for, and every key that the header does not show.

use ratatui::style::Style;
use serde_json::Value;

use crate::model::fields;
use crate::model::fields::same_key;
use crate::model::task::Place;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::TaskKey;
use crate::tui::action::Action;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::references;
use crate::tui::widgets::page::{Page, tree};
use crate::tui::widgets::spans::span;

/// A longer value gets a heading of its own.
const MAX_FACT_BYTES: usize = 40;

pub fn page(position: usize, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let task = scene.data.task(position);
    let files = scene.detail.files();
    let mut page = Page::default();
    for warning in warnings(position, scene) {
        page.hanging(vec![span("! ", theme.warning)], vec![span(warning, theme.warning)]);
    }

    let mut has_text = false;
    let mut others: Vec<(&String, &Value)> = task.other_fields().filter(|(_, value)| !tree::is_empty(value)).collect();
    for (key, value) in files.brief.iter().flatten() {
        let repeats_the_entry =
            TaskKey::of(key).is_some_and(TaskKey::is_in_brief) || fields::get(&task.fields, key) == Some(value);
        if repeats_the_entry || tree::is_empty(value) {
            continue;
        }
        has_text = true;
        if same_key(key, "objective") {
            page.space();
            page.markdown(&fields::flatten(value), theme);
        } else {
            others.push((key, value));
        }
    }
    add_family(&mut page, scene.data.backlog(), position, theme);
    add_dependencies(&mut page, scene.data.backlog(), position, theme);

    let mut facts = Vec::new();
    for (key, value) in others {
        if fields::scalar(value).is_some_and(|text| text.len() <= MAX_FACT_BYTES) {
            facts.push((key.as_str(), fields::flatten(value)));
        } else {
            page.heading(&tree::label(key), theme);
            page.tree(value, theme);
        }
    }
    facts.push(("tags", task.tags.join(", ")));
    facts.push(("files", files.others.join(", ")));
    page.space();
    page.facts(facts, theme);

    if files.brief.is_none() && !files.brief_text.is_empty() {
        page.space();
        page.text(&files.brief_text, Style::new());
    } else if !has_text {
        page.space();
        page.text(&format!("No brief yet. Press {} to write one.", scene.key(Action::Edit)), theme.muted);
    }
    page
}

fn warnings(position: usize, scene: &Scene<'_>) -> Vec<String> {
    let backlog = scene.data.backlog();
    let mut warnings = Vec::new();
    if backlog.tasks[position].place == Place::FolderOnly {
        warnings.push("This folder has no entry in the backlog. Any change adds one.".to_owned());
    }
    if backlog.is_duplicate(position) {
        warnings.push("Another task has this id, so neither can be changed.".to_owned());
    }
    if backlog.graph.in_cycle(position) {
        let key = scene.key(Action::Dependencies);
        warnings.push(format!("This task is in a cycle. Press {key} to remove a dependency."));
    }
    if let Some(parent) = &backlog.tasks[position].parent
        && backlog.tree.parent(position).is_none()
    {
        let fault = if backlog.tree.cut.contains(&position) { "is part of it" } else { "names no single task" };
        warnings.push(format!("Its parent {parent} {fault}. Press {} to choose another.", scene.key(Action::Parent)));
    }
    warnings.extend(scene.detail.files().faults.iter().map(ToString::to_string));
    warnings
}

fn add_family(page: &mut Page, backlog: &Backlog, position: usize, theme: &Theme) {
    let ancestors: Vec<usize> = backlog.tree.ancestors(position).collect();
    for (heading, tasks) in [("Part of", ancestors.as_slice()), ("Subtasks", backlog.tree.children(position))] {
        if !tasks.is_empty() {
            page.heading(heading, theme);
        }
        for &task in tasks {
            references::add_task(page, backlog, task, theme);
        }
    }
}

fn add_dependencies(page: &mut Page, backlog: &Backlog, position: usize, theme: &Theme) {
    // What its ancestors wait for holds it up too.
    let mut waits_for: Vec<usize> = backlog.prerequisites(position).collect();
    waits_for.sort_unstable();
    waits_for.dedup();
    let missing = &backlog.missing[position];
    if !waits_for.is_empty() || !missing.is_empty() {
        page.heading("Waits for", theme);
    }
    for other in waits_for {
        references::add_task(page, backlog, other, theme);
    }
    for id in missing {
        page.line(vec![span(format!("! {id} does not exist"), theme.error)]);
    }
    let unblocks = &backlog.graph.unblocks[position];
    if !unblocks.is_empty() {
        page.heading("Unblocks", theme);
    }
    for &other in unblocks {
        references::add_task(page, backlog, other, theme);
    }
}
