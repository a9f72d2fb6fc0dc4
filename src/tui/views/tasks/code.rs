//! The Git tab: a task's commits, and the comments in the code that name it.

use ratatui::style::Style;

use crate::model::id::TaskId;
use crate::model::time;
use crate::tui::action::{Action, Target};
use crate::tui::state::scene::Scene;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{gap, span};

pub fn page(id: &TaskId, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let Some(code) = scene.detail.code_of(id) else { return Page::of("Asking git…", theme.muted) };
    if !code.is_in_git {
        return Page::of("This needs git, and a repository around the project.", theme.muted);
    }
    let shown_id = scene.data.shown_id(id);
    let mut page = Page::default();

    page.heading("Commits", theme);
    for commit in &code.commits {
        let facts = span(format!("  {}, {}", commit.author, time::ago(commit.at, scene.now)), theme.muted);
        page.hanging(
            vec![span(commit.short_hash(), theme.link), gap(1)],
            vec![span(&commit.subject, Style::new()), facts],
        );
        page.link(Target::Commit(commit.hash.clone()));
    }
    if code.commits.is_empty() {
        page.text(&format!("No agent has made one for {shown_id}, and none names it."), theme.muted);
    }

    page.heading("Comments in the code", theme);
    for mention in &code.mentions {
        let place = format!("{}:{}", mention.path, mention.line);
        let text = vec![span(&place, theme.link), gap(2), span(&mention.text, Style::new())];
        page.indented(Vec::new(), vec![gap(2)], text);
        page.link(Target::Path(place));
    }
    if code.mentions.is_empty() {
        page.text(&format!("None names {shown_id}."), theme.muted);
    }

    if !code.commits.is_empty() || !code.mentions.is_empty() {
        page.space();
        page.text(&format!("Press {} or click to open one.", scene.key(Action::Follow)), theme.muted);
    }
    page
}
