//! The detail of a memory.

use ratatui::style::Style;

use crate::model::memory::{Memory, MemoryState, sections};
use crate::model::text::truncate;
use crate::model::{fields, time};
use crate::project::Link;
use crate::tui::action::Target;
use crate::tui::app::{App, MemoryTab};
use crate::tui::pages::{Page, diff, task};
use crate::tui::spans;
use crate::tui::spans::{Spans, gap, span};
use crate::tui::theme::Theme;

const REFERENCE_COLUMNS: usize = 110;

pub fn glyph(memory: &Memory, theme: &Theme) -> (&'static str, Style) {
    match memory {
        Memory { state: MemoryState::Archived(_), .. } => ("✗", theme.muted),
        Memory { state: MemoryState::Pending, .. } => ("◌", theme.warning),
        _ if memory.pinned => ("★", theme.accent),
        _ if memory.awaits_review() => ("●", theme.warning),
        _ => ("·", theme.muted),
    }
}

pub fn facts(memory: &Memory, theme: &Theme) -> Spans {
    let state = |state: &str| span(state, if state == "reviewed" { theme.muted } else { glyph(memory, theme).1 });
    let parts = memory.time.map(time::short).into_iter().chain(memory.source()).map(|text| span(text, theme.muted));
    let tags: Vec<String> = memory.tags.iter().map(|tag| format!("#{tag}")).collect();
    let tags = (!tags.is_empty()).then(|| span(tags.join(" "), theme.code));
    spans::join(
        parts.chain(memory.states().into_iter().map(state)).chain(tags).map(|part| vec![part]),
        &span(" · ", theme.muted),
    )
}

pub fn reference(page: &mut Page, app: &App, memory: &Memory) {
    let theme = app.theme();
    let (glyph, style) = glyph(memory, theme);
    let headline = span(
        truncate(&memory.headline(), REFERENCE_COLUMNS),
        if memory.is_archived() { theme.muted } else { Style::new() },
    );
    page.hanging(vec![span(glyph, style), gap(1), span(app.shown_id(&memory.id), theme.link), gap(1)], vec![headline]);
    page.link(Target::Memory(memory.id.clone()));
}

/// Its links, what it replaced, and what replaced it.
pub fn links(app: &App, memory: &Memory) -> Vec<String> {
    let replaces = Memory::supersedes;
    let successors =
        app.memories().all.iter().filter(|other| memory.is_archived() && replaces(other).contains(&memory.id));
    let related = replaces(memory).into_iter().chain(successors.map(|other| other.id.clone())).map(|id| id.to_string());
    memory.links.iter().cloned().chain(related.filter(|id| !memory.links.contains(id))).collect()
}

pub fn add_link(page: &mut Page, app: &App, link: &str) {
    let theme = app.theme();
    let (glyph, target) = match Link::resolve(link, app.tasks(), app.memories()) {
        Link::Task(position) => return task::reference(page, app.tasks(), position, theme),
        Link::Memory(position) => return reference(page, app, &app.memories().all[position]),
        Link::Dangling => return page.line(vec![span(format!("! {link} does not exist"), theme.muted)]),
        Link::Ambiguous => return page.line(vec![span(format!("! {link} could be several"), theme.muted)]),
        Link::Url => ("↗ ", Target::Url(link.to_owned())),
        Link::Path => ("▫ ", Target::Path(link.to_owned())),
    };
    page.hanging(vec![span(glyph, theme.muted)], vec![span(link, theme.link)]);
    page.link(target);
}

pub fn text(app: &App, memory: &Memory) -> Page {
    let (theme, mut page) = (app.theme(), Page::default());
    if let Some(record) = memory.archive_record() {
        page.text(&record.describe(), theme.warning);
    }
    for section in sections(&memory.summary) {
        page.space();
        section.label.into_iter().for_each(|label| page.heading(label, theme));
        page.markdown(section.text, theme);
    }
    let links = links(app, memory);
    if !links.is_empty() {
        page.heading("Links", theme);
    }
    links.iter().for_each(|link| add_link(&mut page, app, link));
    page
}

pub fn page(app: &App, memory: &Memory) -> Page {
    let (theme, mut page) = (app.theme(), Page::default());
    match app.detail.memory_tab {
        MemoryTab::Text => return text(app, memory),
        MemoryTab::Raw => {
            page.text(&memory.summary, Style::new());
            page.space();
            let others = memory.fields.iter().filter(|(key, _)| !fields::same_key(key, "summary"));
            page.facts(others.map(|(key, value)| (key.as_str(), fields::flatten(value))), theme);
        }
        MemoryTab::History => history(&mut page, app, memory),
    }
    page
}

/// Each event, newest first, with what it changed.
fn history(page: &mut Page, app: &App, memory: &Memory) {
    let theme = app.theme();
    let comparable = |version: &Memory| {
        let labelled = [
            ("title", version.title.clone().unwrap_or_default()),
            ("tags", version.tags.join(", ")),
            ("links", version.links.join(", ")),
        ];
        let lines = labelled
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(label, value)| format!("{label}: {value}\n"));
        sections(&version.summary).iter().map(|section| format!("{}\n", section.text)).chain(lines).collect::<String>()
    };
    let mut newer = memory;
    for version in app.memories().versions(&memory.id).rev() {
        page.space();
        page.line(version.archive_record().into_iter().map(|record| span(record.describe(), theme.heading)).collect());
        page.append(diff::page(&comparable(version), &comparable(newer), theme));
        newer = version;
    }
    page.space();
    let when = memory.time.map(|time| format!(" {}", time::short(time))).unwrap_or_default();
    let by = memory.source().map(|source| format!(" by {source}")).unwrap_or_default();
    page.line(vec![span(format!("saved{when}{by}"), theme.heading)]);
}
