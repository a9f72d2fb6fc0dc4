//! Reviewing a plan line by line. The text stays as it was opened, since a decision covers what was read.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

use crate::model::id::TaskId;
use crate::model::plan::{Comment, Plan};
use crate::model::text::{decode, truncate};
use crate::project::PlanAction;
use crate::tui::action::{Action, Motion};
use crate::tui::app::{App, TaskTab, Tone};
use crate::tui::keymap::Key;
use crate::tui::layout::take_top;
use crate::tui::overlay::Purpose;
use crate::tui::pages::PageLine;
use crate::tui::views::keep_in_view;
use crate::tui::{View, pages};

/// Its title and its tabs.
const HEADER_ROWS: u16 = 2;
const QUOTE_COLUMNS: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReviewTab {
    /// Its name, and the earlier text.
    Changes(&'static str, String),
    Source,
    Rendered,
    History,
}

impl ReviewTab {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Changes(name, _) => name,
            Self::Source => "Source",
            Self::Rendered => "Rendered",
            Self::History => "History",
        }
    }
}

#[derive(Default)]
pub struct Review {
    pub id: TaskId,
    pub plan: Plan,
    /// Empty until the plan has been read.
    pub tabs: Vec<ReviewTab>,
    pub tab: usize,
    /// Whether it opened because the plan changed under a decision.
    pub is_repeat: bool,
    pub lines: Vec<PageLine>,
    pub cursor: usize,
    pub scroll: usize,
    height: usize,
    wrapped_at: Option<u16>,
}

impl Review {
    /// The header, and the text with its margin.
    pub fn areas(mut area: Rect) -> [Rect; 2] {
        [take_top(&mut area, HEADER_ROWS), area]
    }

    pub fn invalidate(&mut self) {
        self.wrapped_at = None;
    }

    pub fn set_tab(&mut self, tab: isize) {
        self.tab = tab.rem_euclid(self.tabs.len().max(1) as isize) as usize;
        self.invalidate();
    }

    /// The line of the plan that the cursor is on.
    pub fn line(&self) -> Option<usize> {
        self.lines.get(self.cursor)?.source
    }

    /// The rows of the paragraph under the cursor.
    pub fn selection(&self) -> std::ops::Range<usize> {
        let start = self.lines.iter().take(self.cursor + 1).rposition(|line| line.is_first).unwrap_or(0);
        start..start + 1 + self.lines.iter().skip(start + 1).take_while(|line| !line.is_first).count()
    }

    /// To the next paragraph with text, but never so far that rows go by unseen.
    pub fn step(&mut self, by: isize) {
        let reach = (self.height / 2).max(1);
        for _ in 0..by.unsigned_abs().min(self.lines.len()) {
            let is_stop = |row: &usize| self.lines[*row].is_stop() || row.abs_diff(self.cursor) == reach;
            let next = if by < 0 {
                (0..self.cursor).rfind(is_stop)
            } else {
                (self.cursor + 1..self.lines.len()).find(is_stop)
            };
            self.cursor = next.unwrap_or(self.cursor);
        }
    }
}

impl App {
    pub(super) fn open_review(&mut self, id: TaskId, is_repeat: bool) {
        self.review = Some(Review { id, is_repeat, ..Review::default() });
        self.detail.forget_files();
    }

    /// For when the task's files have been read.
    pub(super) fn fill_review(&mut self) {
        let Some(mut review) = self.review.take() else { return };
        if review.tabs.is_empty() {
            review.plan = self.detail.files.plan.clone();
            let changes =
                self.baselines(&review.id, &review.plan).into_iter().map(|(name, text)| ReviewTab::Changes(name, text));
            review.tabs = changes.chain([ReviewTab::Source, ReviewTab::Rendered, ReviewTab::History]).collect();
            let text = decode(review.plan.under_review());
            let starts_rendered =
                review.tabs[0] == ReviewTab::Source && pages::plan::rendered(&text, self.theme()).is_some();
            review.tab = usize::from(starts_rendered);
            self.seen_plans.insert(review.id.clone(), text);
        }
        review.invalidate();
        self.review = Some(review);
    }

    pub(super) fn settle_review(&mut self, area: Rect) {
        let Some(mut review) = self.review.take() else { return };
        let [_, text] = Review::areas(area);
        if review.wrapped_at != Some(text.width) {
            let (line, is_new) = (review.line(), review.lines.is_empty());
            review.lines = pages::review::page(self, &review).wrap(text.width.saturating_sub(3).into());
            review.wrapped_at = Some(text.width);
            let is_change = |own: &PageLine| {
                own.line.spans.first().is_some_and(|sign| ["- ", "+ "].contains(&sign.content.as_ref()))
            };
            let shows_changes = matches!(review.tabs.get(review.tab), Some(ReviewTab::Changes(..)));
            review.cursor = match line {
                None if is_new && shows_changes => review.lines.iter().position(is_change),
                None => None,
                line => {
                    let nearest = review
                        .lines
                        .iter()
                        .filter(|own| own.is_stop() && own.source <= line)
                        .filter_map(|own| own.source)
                        .max();
                    review
                        .lines
                        .iter()
                        .position(|own| own.is_stop() && own.source == nearest)
                        .filter(|_| nearest.is_some())
                }
            }
            .or_else(|| review.lines.iter().position(|own| own.source.is_some()))
            .unwrap_or(0);
        }
        review.height = text.height.into();
        let margin = review.height / 4;
        let wanted = review.cursor.saturating_sub(margin)..review.cursor + 1 + margin;
        review.scroll = keep_in_view(review.scroll, wanted, review.height, review.lines.len());
        self.review = Some(review);
    }

    /// The commands that work in a review just now, each with its word for the footer.
    pub fn review_keys(&self, review: &Review) -> Vec<(Key, &'static str)> {
        let (summary, keymap) = (review.plan.summary(), &self.preferences.keymap);
        let key = |action, word, is_offered: bool| keymap.key(action).filter(|_| is_offered).map(|key| (key, word));
        let allows = |action: PlanAction| action.obstacle(summary).is_none();
        let keys = [
            key(
                Action::Approve,
                if summary.is_unconfirmed { "confirm" } else { "approve" },
                allows(PlanAction::Approve),
            ),
            key(Action::SendBack, "send back", allows(PlanAction::SendBack)),
            (review.line().is_some() && allows(PlanAction::Approve)).then_some((Key::letter('c'), "comment")),
            key(Action::Back, "close", true),
            key(Action::CycleTab(1), "tab", true),
            key(Action::Edit, "edit", true),
            key(Action::Revert, "revert", summary.state.is_frozen() && allows(PlanAction::Revert)),
        ];
        keys.into_iter().flatten().collect()
    }

    /// The keys mean what they do on a task, whichever view the review was opened from.
    pub(super) fn review_key(&mut self, key: Key) {
        let action = self.preferences.keymap.action(key, View::Backlog);
        let Some(review) = &mut self.review else { return };
        let (id, page) = (review.id.clone(), (review.height / 2).max(1) as isize);
        match action {
            _ if key == Key::letter('c') || key == Key::plain(KeyCode::Enter) => self.comment(),
            Some(Action::Back | Action::Quit | Action::Return) => self.close_review(),
            Some(Action::Move(Motion::Vertical(by))) => review.step(by),
            Some(Action::Move(Motion::Page(by)) | Action::ScrollDetail(by)) => {
                review.cursor =
                    review.cursor.saturating_add_signed(by * page).min(review.lines.len().saturating_sub(1));
            }
            Some(Action::Move(Motion::Top)) => review.cursor = 0,
            Some(Action::Move(Motion::Bottom)) => review.step(isize::MAX),
            Some(Action::Move(Motion::Horizontal(by)) | Action::CycleTab(by) | Action::CycleView(by)) => {
                review.set_tab(review.tab as isize + by)
            }
            Some(Action::Approve) => self.decide(id, PlanAction::Approve),
            Some(action @ (Action::SendBack | Action::Revert | Action::Unfreeze)) => self.act_on_plan(action, id),
            Some(Action::Edit) => {
                let task = self.tasks().find(&id).map(|position| self.tasks().tasks[position].clone());
                task.iter().for_each(|task| self.edit_task_file(task, TaskTab::Plan));
            }
            Some(action @ Action::Show(_)) => {
                self.close_review();
                self.run(action);
            }
            Some(action @ (Action::Undo | Action::Redo | Action::Help | Action::Reload | Action::News)) => {
                self.run(action)
            }
            _ => {}
        }
    }

    pub(super) fn close_review(&mut self) {
        self.review = None;
        self.detail.forget_files();
    }

    fn comment(&mut self) {
        let Some(review) = &self.review else { return };
        if let Some(obstacle) = PlanAction::Approve.obstacle(review.plan.summary()) {
            return self.say(Tone::Info, format!("A comment goes with a decision, and the plan {obstacle}"));
        }
        let text = decode(review.plan.under_review());
        let Some((line, quote)) = review.line().and_then(|line| Some((line, text.lines().nth(line - 1)?.trim())))
        else {
            return self.say(Tone::Info, "Move to a line of the plan first");
        };
        let earlier = self.detail.files.comments.iter().find(|own| own.line_in(&text).unwrap_or(own.line) == line);
        let comment = earlier.cloned().unwrap_or(Comment { line, quote: quote.to_owned(), text: String::new() });
        let (title, typed) =
            (format!("Line {line}: {}", truncate(&comment.quote, QUOTE_COLUMNS)), comment.text.clone());
        self.prompt(title, Purpose::Comment { id: review.id.clone(), comment }, &typed);
    }
}
