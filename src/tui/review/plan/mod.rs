//! A plan under review. Its text stays as it was opened, whatever happens to the file.

pub mod decisions;
mod pages;
mod reader;

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::model::id::{TaskId, TaskRef};
use crate::model::plan::{Comment, Plan, review_fingerprint};
use crate::model::text::{count, decode, truncate};
use crate::project::{PlanAction, Request};
use crate::tui::action::{Action, Motion};
use crate::tui::review::plan::pages::PlanTab;
use crate::tui::review::plan::reader::Reader;
use crate::tui::review::subject::{CriteriaPlace, Subject};
use crate::tui::state::detail::TaskTab;
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::response::{Offer, PlanCommand, Response};
use crate::tui::state::scene::Scene;
use crate::tui::state::seen_plans::SeenPlans;
use crate::tui::theme::Theme;
use crate::tui::views::tasks::commands::edit_task_file;
use crate::tui::views::tasks::{evidence, plan};
use crate::tui::widgets::page::{Page, diff};
use crate::tui::widgets::pattern::{MatchTally, Pattern};
use crate::tui::widgets::spans::{Spans, span};

/// The cursor, a gap and the scrollbar.
const MARGIN_COLUMNS: u16 = 3;
const QUOTE_COLUMNS: usize = 60;

#[derive(Default)]
pub struct PlanReview {
    id: TaskId,
    plan: Plan,
    /// Of the text and the subtasks that were first drawn.
    fingerprint: Option<String>,
    /// Empty until the plan has been read.
    tabs: Vec<PlanTab>,
    tab: usize,
    /// Whether it opened because the plan changed under a decision.
    is_repeat: bool,
    reader: Reader,
    area: Rect,
    wrapped_at: Option<u16>,
}

impl PlanReview {
    pub fn new(id: TaskId) -> Self {
        Self { id, ..Self::default() }
    }

    /// For a plan that changed under a decision.
    pub fn repeated(id: TaskId) -> Self {
        Self { is_repeat: true, ..Self::new(id) }
    }

    pub fn id(&self) -> &TaskId {
        &self.id
    }

    pub fn shown(&self) -> &Plan {
        &self.plan
    }

    pub fn fingerprint(&self) -> Option<String> {
        self.fingerprint.clone()
    }

    /// For when the task's files have been read. Only the first reading gives the text; later ones bring comments.
    pub fn take_in(&mut self, plan: &Plan, seen_plans: &mut SeenPlans, theme: &Theme) {
        self.wrapped_at = None;
        if !self.tabs.is_empty() {
            return;
        }
        self.plan = plan.clone();
        self.tabs = seen_plans.baselines(&self.id, plan).into_iter().map(PlanTab::Changes).collect();
        let starts_rendered = self.tabs.is_empty() && plan::rendered(&decode(plan.under_review()), theme).is_some();
        self.tabs.extend([PlanTab::Source, PlanTab::Rendered, PlanTab::History]);
        self.tab = if starts_rendered { 1 } else { 0 };
        seen_plans.note(&self.id, plan);
    }

    fn offer_decision(&self, action: PlanAction, if_allowed: Offer) -> Offer {
        match action.obstacle(self.plan.summary()) {
            Some(obstacle) => Offer::Refused(format!("the plan {obstacle}")),
            None => if_allowed,
        }
    }

    fn offer_to_comment(&self, scene: &Scene<'_>) -> Offer {
        if let Some(obstacle) = PlanAction::Approve.obstacle(self.plan.summary()) {
            return Offer::Refused(format!("A comment goes with a decision, and the plan {obstacle}"));
        }
        Offer::only_if(self.comment_here(scene).is_some(), "Move to a line of the plan first")
    }

    /// The comment on the line under the cursor, or an empty one for it.
    fn comment_here(&self, scene: &Scene<'_>) -> Option<Comment> {
        let text = decode(self.plan.under_review());
        let line = self.reader.source_line()?;
        let quote = text.lines().nth(line - 1)?;
        let comments = &scene.detail.files().comments;
        Some(match comments.iter().find(|comment| comment.line_in(&text).unwrap_or(comment.line) == line) {
            Some(earlier) => earlier.clone(),
            None => Comment { line, quote: quote.trim().to_owned(), text: String::new() },
        })
    }

    fn ask_for_comment(&self, scene: &Scene<'_>) -> Option<Response> {
        let comment = self.comment_here(scene)?;
        let line = self.reader.source_line()?;
        let title = format!("Line {line}: {}", truncate(&comment.quote, QUOTE_COLUMNS));
        let typed = comment.text.clone();
        Some(Response::prompt(title, Purpose::Comment { id: self.id.clone(), comment }, typed))
    }

    fn remove_comment(&self, scene: &Scene<'_>) -> Option<Response> {
        let comment = Comment { text: String::new(), ..self.comment_here(scene)? };
        Some(Response::perform(Request::CommentOnPlan { id: TaskRef::from(&self.id), comment }))
    }

    fn shows_changes(&self) -> bool {
        matches!(self.tabs.get(self.tab), Some(PlanTab::Changes(_)))
    }

    fn page(&self, comments: &[Comment], theme: &Theme) -> Page {
        let mut page = Page::default();
        let Some(tab) = self.tabs.get(self.tab) else { return page };
        if self.is_repeat && *tab != PlanTab::History {
            page.text("The plan changed while you were reading it, so nothing was decided.", theme.warning);
            page.space();
        }
        page.append(tab.page(&self.plan, comments, theme));
        page
    }
}

impl Subject for PlanReview {
    fn tabs(&self) -> Vec<String> {
        self.tabs.iter().map(|tab| tab.name().to_owned()).collect()
    }

    fn tab(&self) -> usize {
        self.tab
    }

    fn open_tab(&mut self, tab: usize) {
        self.tab = tab;
        self.wrapped_at = None;
    }

    fn remark(&self, scene: &Scene<'_>) -> Spans {
        match scene.detail.files().comments.len() {
            0 => plan::badge(self.plan.state(), scene.theme),
            comments => vec![span(count(comments, "comment"), scene.theme.warning)],
        }
    }

    fn criteria(&self, scene: &Scene<'_>) -> Page {
        let mut page = Page::default();
        evidence::add_subtasks(&mut page, scene.data.backlog(), &self.id, &self.plan, scene.theme);
        evidence::add_criteria(&mut page, &scene.detail.files().evidence(), scene.theme);
        page
    }

    fn criteria_place(&self) -> CriteriaPlace {
        CriteriaPlace::BesideOrBelow
    }

    fn symbols(&self) -> &'static [(&'static str, &'static str)] {
        &[("┃", "your comment, which goes to the agent with your decision")]
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        let summary = self.plan.summary();
        let offer = match action {
            Action::Approve if summary.is_unconfirmed() => {
                self.offer_decision(PlanAction::Approve, Offer::Worded("confirm"))
            }
            Action::Approve => self.offer_decision(PlanAction::Approve, Offer::Available),
            Action::SendBack => self.offer_decision(PlanAction::SendBack, Offer::Available),
            Action::Revert => self.offer_decision(PlanAction::Revert, Offer::in_footer_if(summary.state.is_frozen())),
            Action::Unfreeze => self.offer_decision(PlanAction::Unfreeze, Offer::Available),
            Action::Comment => self.offer_to_comment(scene),
            Action::Open => match self.offer_to_comment(scene) {
                Offer::Available => Offer::NotInFooter,
                refusal => refusal,
            },
            Action::Archive => {
                let has_comment = self.comment_here(scene).is_some_and(|comment| !comment.text.is_empty());
                Offer::only_if(has_comment, "there is no comment here")
            }
            Action::StepByChange(_) => Offer::only_if(self.shows_changes(), "this tab shows no changes"),
            Action::Edit | Action::Diff => Offer::Available,
            _ => return None,
        };
        Some(offer)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        let decide = |action| Some(Response::Plan(PlanCommand::Decide(action), self.id.clone()));
        match action {
            Action::Approve => return decide(PlanAction::Approve),
            Action::SendBack => return decide(PlanAction::SendBack),
            Action::Revert => return decide(PlanAction::Revert),
            Action::Unfreeze => return decide(PlanAction::Unfreeze),
            Action::Comment | Action::Open => return self.ask_for_comment(scene),
            Action::Archive => return self.remove_comment(scene),
            Action::Edit => return Some(edit_task_file(scene.data.find_task(&self.id)?, TaskTab::Plan)),
            Action::Diff => return Some(Response::ReviewWork(self.id.clone())),
            Action::StepByChange(by) => self.reader.step_by_change(by),
            Action::Move(Motion::Vertical(by)) => self.reader.step(by),
            Action::Move(Motion::Page(by)) => self.reader.turn_half_pages(by),
            Action::Move(Motion::Top) => self.reader.put_cursor(0),
            Action::Move(Motion::Bottom) => self.reader.step(isize::MAX),
            _ => return None,
        }
        Some(Response::Nothing)
    }

    fn selection(&self) -> Option<Range<u16>> {
        let rows = self.reader.selection();
        let on_screen =
            |row: usize| self.area.y + row.saturating_sub(self.reader.scroll()).min(self.area.height.into()) as u16;
        Some(on_screen(rows.start)..on_screen(rows.end))
    }

    fn wheel(&mut self, _: Position, by: isize) {
        self.reader.step(by);
    }

    fn click(&mut self, at: Position) {
        if self.area.contains(at) {
            self.reader.put_cursor(self.reader.scroll() + usize::from(at.y - self.area.y));
        }
    }

    fn set_pattern(&mut self, pattern: Option<Pattern>) {
        self.reader.set_pattern(pattern);
    }

    fn step_by_match(&mut self, by: isize) {
        self.reader.step_by_match(by);
    }

    fn match_tally(&self) -> MatchTally {
        self.reader.match_tally()
    }

    fn settle(&mut self, area: Rect, scene: &Scene<'_>) {
        self.area = area;
        if self.fingerprint.is_none() && !self.tabs.is_empty() {
            self.fingerprint = Some(review_fingerprint(scene.data.backlog(), &self.id, &self.plan));
        }
        if self.wrapped_at != Some(area.width) {
            self.wrapped_at = Some(area.width);
            let is_first_text = self.reader.lines().is_empty();
            let page = self.page(&scene.detail.files().comments, scene.theme);
            self.reader.set_lines(page.wrap(area.width.saturating_sub(MARGIN_COLUMNS).into()));
            if is_first_text
                && self.shows_changes()
                && let Some(row) = self.reader.lines().iter().position(diff::is_change)
            {
                self.reader.put_cursor(row);
            }
        }
        self.reader.settle(area.height.into());
    }

    fn draw(&self, scene: &Scene<'_>, buffer: &mut Buffer) {
        self.reader.draw(self.area, scene.theme, buffer);
    }
}
