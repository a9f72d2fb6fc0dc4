//! A plan under review: its text in one of several forms, with the comments on it, or its history.

use crate::model::plan::{Comment, Decision, Plan, Verdict, comparable};
use crate::model::text::decode;
use crate::tui::state::seen_plans::Baseline;
use crate::tui::theme::Theme;
use crate::tui::views::tasks::plan;
use crate::tui::widgets::page::{Page, diff};
use crate::tui::widgets::spans::span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlanTab {
    Changes(Baseline),
    Source,
    Rendered,
    History,
}

impl PlanTab {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Changes(baseline) => baseline.name,
            Self::Source => "Source",
            Self::Rendered => "Rendered",
            Self::History => "History",
        }
    }

    pub fn page(&self, plan: &Plan, comments: &[Comment], theme: &Theme) -> Page {
        let text = decode(plan.under_review());
        let mut page = Page::default();
        match self {
            Self::Changes(baseline) => page.append(diff::whole(&baseline.text, &comparable(text.as_bytes()), theme)),
            Self::Source => page.append(plan::source(&text, theme)),
            Self::Rendered => page.markdown(&text, theme),
            Self::History => return history(plan, theme),
        }
        for comment in comments {
            match comment.line_in(&text) {
                Some(line) => page.insert_after(line, plan::quoted(&comment.text, theme)),
                // Its line has changed, so it says what it was about.
                None => page.insert_after(comment.line, plan::comments(std::slice::from_ref(comment), theme)),
            }
        }
        page
    }
}

/// The different texts that a plan has had, in order.
#[derive(Default)]
struct Versions(Vec<String>);

impl Versions {
    /// The text's number, and for a new one what changed. The first shows whole.
    fn add(&mut self, text: String, theme: &Theme) -> (usize, Page) {
        if let Some(known) = self.0.iter().position(|version| *version == text) {
            return (known + 1, Page::default());
        }
        let changes = match self.0.last() {
            Some(last) => diff::page(last, &text, theme),
            None => plan::source(&text, theme),
        };
        self.0.push(text);
        (self.0.len(), changes)
    }
}

/// Every decision, newest first.
fn history(plan: &Plan, theme: &Theme) -> Page {
    let mut versions = Versions::default();
    let entries: Vec<Page> =
        plan.decisions.iter().map(|decision| history_entry(decision, &mut versions, theme)).collect();
    let (number, changes) = versions.add(comparable(plan.under_review()), theme);
    let mut page = Page::of(&format!("The text is now version {number}."), theme.muted);
    page.append(changes);
    for entry in entries.into_iter().rev() {
        page.space();
        page.append(entry);
    }
    page.without_sources()
}

fn history_entry(decision: &Decision, versions: &mut Versions, theme: &Theme) -> Page {
    let (heading, changes) = if decision.decision == Verdict::Undone {
        (decision.describe(), Page::default())
    } else {
        let (number, changes) = versions.add(comparable(&decision.bytes()), theme);
        (format!("Version {number} {}", decision.describe()), changes)
    };
    let mut entry = Page::default();
    entry.line(vec![span(heading, theme.heading), span(format!("  {}", plan::when_decided(decision)), theme.muted)]);
    entry.append(plan::remarks(decision, theme));
    entry.append(changes);
    entry
}
