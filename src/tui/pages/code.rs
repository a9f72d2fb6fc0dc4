//! A task's commits, and the comments in the code that name it.

use ratatui::style::Style;

use crate::model::task::Task;
use crate::model::time;
use crate::tui::action::{Action, Target};
use crate::tui::app::App;
use crate::tui::pages::Page;
use crate::tui::spans::{gap, span};

pub fn page(app: &App, task: &Task) -> Page {
    let (theme, mut page) = (app.theme(), Page::default());
    let code = match app.detail.code.as_ref().filter(|(id, _)| *id == task.id) {
        None => return Page::of("Asking git…", theme.muted),
        Some((_, code)) if !code.is_in_git => {
            return Page::of("This needs git, and a repository around the project.", theme.muted);
        }
        Some((_, code)) => code,
    };
    page.heading("Commits", theme);
    for commit in &code.commits {
        let facts = span(format!("  {}, {}", commit.author, time::ago(commit.at, app.now)), theme.muted);
        page.hanging(
            vec![span(commit.short_hash(), theme.link), gap(1)],
            vec![span(&commit.subject, Style::new()), facts],
        );
        page.link(Target::Commit(commit.hash.clone()));
    }
    if code.commits.is_empty() {
        page.text(&format!("No agent has made one for {}, and none names it.", app.shown_id(&task.id)), theme.muted);
    }
    page.heading("Comments in the code", theme);
    for mention in &code.mentions {
        let place = format!("{}:{}", mention.path, mention.line);
        page.indented(
            Vec::new(),
            vec![gap(2)],
            vec![span(&place, theme.link), gap(2), span(&mention.text, Style::new())],
        );
        page.link(Target::Path(place));
    }
    if code.mentions.is_empty() {
        page.text(&format!("None names {}.", app.shown_id(&task.id)), theme.muted);
    }
    if page.links().next().is_some() {
        page.space();
        page.text(&format!("Press {} or click to open one.", app.preferences.keymap.hint(Action::Follow)), theme.muted);
    }
    page
}
