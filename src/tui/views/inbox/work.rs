//! The detail of an item about an agent's work: closed, blocked, or changed past a hold.

use ratatui::style::Style;

use crate::model::review::changes::FileChange;
use crate::model::text::count;
use crate::project::inbox::Item;
use crate::tui::action::{Action, Target};
use crate::tui::state::scene::Scene;
use crate::tui::views::tasks::evidence;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::span;

/// What speaks against it comes first.
pub fn page(item: &Item, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let files = scene.detail.files();
    let mut page = evidence::concerns(&item.concerns, theme);
    if let Some(work) = files.work.as_ref().filter(|work| !work.changes.is_empty()) {
        let mut size = work.size();
        if let Some(since) = work.size_since_review(&files.reviews) {
            size += &format!("; {since} since your review");
        }
        page.line(vec![
            span(size, Style::new()),
            span(format!(" · {} shows them", scene.key(Action::Open)), theme.muted),
        ]);
    }
    if files.code_comments > 0 {
        page.text(&format!("{} not sent yet", count(files.code_comments, "comment")), theme.warning);
    }
    if let Some(note) = &item.text {
        page.heading("Last note", theme);
        page.note(note, theme);
    }
    page.space();
    page.append(evidence::page(&files.evidence(), scene.now, theme));
    page
}

pub fn question_page(item: &Item, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let mut page = Page::default();
    match &item.text {
        Some(text) => page.note(text, theme),
        None => page.text("The agent set it to blocked, and left no note.", theme.muted),
    }
    page.space();
    let hearer = match &item.holds {
        Some(agent) => format!("wakes the {agent} agent"),
        None => "reaches the next session that takes the task".to_owned(),
    };
    page.text(&format!("Press {} to reply, which {hearer}.", scene.key(Action::Approve)), theme.muted);
    page
}

pub fn hold_page(scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let mut page = Page::of("These changed during the agent's calls while this plan held its edits.", theme.warning);
    page.space();
    for (path, FileChange { before, after, doubt }) in scene.detail.files().work.iter().flat_map(|work| &work.past_hold)
    {
        let mark = match (before, after) {
            (None, _) => span("+ ", theme.added),
            (_, None) => span("− ", theme.removed),
            (Some(_), Some(_)) => span("~ ", theme.warning),
        };
        let doubt = doubt.map(|doubt| format!("  {}", doubt.describe())).unwrap_or_default();
        page.hanging(vec![mark], vec![span(path, Style::new()), span(doubt, theme.muted)]);
        page.link(Target::Path(path.clone()));
    }
    page
}
