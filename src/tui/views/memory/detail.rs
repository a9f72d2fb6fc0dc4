//! The detail of a memory: its header, and its text, raw line or history.

use ratatui::style::Style;
use strum::VariantArray;

use crate::model::fields::same_key;
use crate::model::memory::{Memories, Memory, sections};
use crate::model::{fields, time};
use crate::tui::state::detail::{Description, MemoryTab, RowDescription};
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::links::RowLinks;
use crate::tui::views::common::references;
use crate::tui::views::memory::code;
use crate::tui::widgets::page::{Page, diff};
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, span};
use crate::tui::widgets::tabs::counted_tab;

const LONG_BYTES: usize = 200;

pub(super) fn describe(memory: &Memory, scene: &Scene<'_>) -> Description {
    let tabs = MemoryTab::VARIANTS.iter().map(|tab| tab_name(*tab, memory, scene.data.memories())).collect();
    let page = match scene.detail.memory_tab {
        MemoryTab::Text => text_page(memory, scene),
        MemoryTab::Raw => raw_page(memory, scene.theme),
        MemoryTab::History => history_page(memory, scene.data.memories(), scene.theme),
    };
    describe_with(memory, tabs, references::after_unseen(&memory.id, page, scene), scene)
}

/// A memory's header above any page.
pub fn describe_with(memory: &Memory, tabs: Vec<String>, page: Page, scene: &Scene<'_>) -> Description {
    let title = references::detail_title(&memory.id, memory.title.as_deref().unwrap_or_default(), scene);
    Description::Row(RowDescription { title, facts: facts(memory, scene.theme), tabs, page })
}

fn tab_name(tab: MemoryTab, memory: &Memory, memories: &Memories) -> String {
    match tab {
        MemoryTab::Text => "Text".to_owned(),
        MemoryTab::Raw => "Raw".to_owned(),
        MemoryTab::History => counted_tab("History", memories.versions(&memory.id).count()),
    }
}

fn facts(memory: &Memory, theme: &Theme) -> Spans {
    let mut facts = Vec::new();
    if let Some(saved) = memory.time {
        facts.push(vec![span(time::short(saved), theme.muted)]);
    }
    if let Some(source) = memory.source() {
        facts.push(vec![span(source, theme.muted)]);
    }
    let (_, state_style) = references::memory_glyph(memory, theme);
    for state in memory.states() {
        facts.push(vec![span(state, if state == "reviewed" { theme.muted } else { state_style })]);
    }
    if !memory.tags.is_empty() {
        facts.push(vec![span(format!("#{}", memory.tags.join(" #")), theme.code)]);
    }
    spans::dotted(facts, theme)
}

/// Its links as they lead now, what it replaced, and what replaced it.
fn links(memory: &Memory, memories: &Memories) -> Vec<String> {
    let mut related = memory.supersedes();
    if memory.is_archived() {
        let successors = memories.all.iter().filter(|other| other.supersedes().contains(&memory.id));
        related.extend(successors.map(|other| other.id.clone()));
    }
    let mut links = memory.links.clone();
    if let Some(code) = &memory.code {
        links = links.iter().map(|link| code.followed(link).to_owned()).collect();
    }
    for id in related {
        if !memory.links.iter().any(|link| id == link.as_str()) {
            links.push(id.to_string());
        }
    }
    links
}

pub fn row_links<'a>(memory: &'a Memory, memories: &Memories) -> RowLinks<'a> {
    RowLinks { links: links(memory, memories), plan_of: None, activity_of: Some(&memory.id) }
}

pub fn text_page(memory: &Memory, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let mut page = Page::default();
    if let Some(record) = memory.archive_record() {
        page.text(&record.describe(), theme.warning);
    }
    // Below a long text, the change would be out of sight.
    if let Some(code) = memory.code.as_deref().filter(|code| code.is_stale() && memory.summary.len() > LONG_BYTES) {
        page.text(&format!("Stale: {}. The change is below.", code.reason()), theme.warning);
    }
    for section in sections(&memory.summary) {
        page.space();
        if let Some(label) = section.label {
            page.heading(label, theme);
        }
        page.markdown(section.text, theme);
    }
    code::add_changes(&mut page, memory, theme);
    references::add_links(&mut page, &links(memory, scene.data.memories()), scene);
    page
}

fn raw_page(memory: &Memory, theme: &Theme) -> Page {
    let mut page = Page::of(&memory.summary, Style::new());
    page.space();
    let others = memory.fields.iter().filter(|(key, _)| !same_key(key, "summary"));
    page.facts(others.map(|(key, value)| (key.as_str(), fields::flatten(value))), theme);
    page
}

/// Each event, newest first, with what it changed.
fn history_page(memory: &Memory, memories: &Memories, theme: &Theme) -> Page {
    let mut page = Page::default();
    let mut newer = memory;
    for version in memories.versions(&memory.id).rev() {
        page.space();
        match version.archive_record() {
            Some(record) => page.line(vec![span(record.describe(), theme.heading)]),
            None => page.line(Vec::new()),
        }
        page.append(diff::page(&lines_to_compare(version), &lines_to_compare(newer), theme));
        newer = version;
    }
    let mut origin = "saved".to_owned();
    if let Some(saved) = memory.time {
        origin += &format!(" {}", time::short(saved));
    }
    if let Some(source) = memory.source() {
        origin += &format!(" by {source}");
    }
    page.space();
    page.line(vec![span(origin, theme.heading)]);
    page
}

fn lines_to_compare(version: &Memory) -> String {
    let mut text = String::new();
    for section in sections(&version.summary) {
        text += &format!("{}\n", section.text);
    }
    let labelled = [
        ("title", version.title.clone().unwrap_or_default()),
        ("tags", version.tags.join(", ")),
        ("links", version.links.join(", ")),
    ];
    for (label, value) in labelled {
        if !value.is_empty() {
            text += &format!("{label}: {value}\n");
        }
    }
    text
}
