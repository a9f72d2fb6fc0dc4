//! A plan under review: its text in one of several forms, with the comments on it, or its history.

use crate::model::plan::{Plan, Verdict, comparable};
use crate::model::text::decode;
use crate::model::time;
use crate::tui::app::{App, Review, ReviewTab};
use crate::tui::pages::{Page, diff, plan};
use crate::tui::spans::span;
use crate::tui::theme::Theme;

pub fn page(app: &App, review: &Review) -> Page {
    let (theme, text) = (app.theme(), decode(review.plan.under_review()));
    let mut body = match review.tabs.get(review.tab) {
        Some(ReviewTab::Changes(_, old)) => diff::whole(old, &comparable(text.as_bytes()), theme),
        Some(ReviewTab::Source) => plan::source(&text, theme),
        Some(ReviewTab::Rendered) => {
            let mut page = Page::default();
            page.markdown(&text, theme);
            page
        }
        Some(ReviewTab::History) => return history(&review.plan, theme),
        None => return Page::default(),
    };
    for comment in &app.detail.files.comments {
        match comment.line_in(&text) {
            Some(line) => body.insert_after(line, plan::quoted(&comment.text, theme)),
            None => body.insert_after(comment.line, plan::comments(std::slice::from_ref(comment), theme)),
        }
    }
    let mut page = Page::default();
    if review.is_repeat {
        page.text("The plan changed while you were reading it, so nothing was decided.", theme.warning);
        page.space();
    }
    page.append(body);
    page
}

/// Every decision, newest first. One on a new version shows what changed, and the first version shows whole.
fn history(plan: &Plan, theme: &Theme) -> Page {
    let (mut versions, mut entries): (Vec<String>, Vec<Page>) = (Vec::new(), Vec::new());
    let mut version = |page: &mut Page, text: String| match versions.iter().position(|own| *own == text) {
        Some(known) => known + 1,
        None => {
            page.append(
                versions.last().map_or_else(|| plan::source(&text, theme), |last| diff::page(last, &text, theme)),
            );
            versions.push(text);
            versions.len()
        }
    };
    for record in &plan.decisions {
        let (mut entry, mut text) = (Page::default(), Page::default());
        let number = (record.decision != Verdict::Undone).then(|| version(&mut text, comparable(&record.bytes())));
        let when = time::parse(&record.timestamp).map(time::short).unwrap_or_default();
        let number = number.map(|number| format!("Version {number} ")).unwrap_or_default();
        entry.line(vec![span(number + &record.describe(), theme.heading), span(format!("  {when}"), theme.muted)]);
        entry.append(plan::remarks(record, theme));
        entry.append(text);
        entries.push(entry);
    }
    let mut text = Page::default();
    let number = version(&mut text, comparable(plan.under_review()));
    let mut page = Page::of(&format!("The text is now version {number}."), theme.muted);
    page.append(text);
    for entry in entries.into_iter().rev() {
        page.space();
        page.append(entry);
    }
    page.without_sources()
}
