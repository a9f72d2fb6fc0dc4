//! The reviewer, which takes the place of the view: a plan or a task's work, read line by line and then decided on.
//!
//! This file has what the two share: the title, the tabs, the search, the criteria and the way out. `plan` and `work`
//! are each a `Subject`. What is under review stays as it was opened, since a decision covers what was read.

mod criteria;
pub mod plan;
mod subject;
pub mod work;

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::model::activity::worktree::Site;
use crate::model::id::TaskId;
use crate::model::text::count;
use crate::project::TaskFiles;
use crate::tui::action::{Action, Motion};
use crate::tui::review::criteria::Criteria;
use crate::tui::review::plan::PlanReview;
use crate::tui::review::subject::Subject;
use crate::tui::review::work::WorkReview;
use crate::tui::state::branch_tag::branch_tag;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::state::seen_plans::SeenPlans;
use crate::tui::theme::Theme;
use crate::tui::views::common::references;
use crate::tui::widgets::area::{inset, skip_columns, take_top};
use crate::tui::widgets::input::Input;
use crate::tui::widgets::paint::put;
use crate::tui::widgets::pattern::{MatchTally, Pattern};
use crate::tui::widgets::spans::{gap, span, spread};
use crate::tui::widgets::tabs::{first_tab_shown, tab_at, tab_row};

const CRITERIA_TAB: &str = "Criteria";
const WHEEL_LINES: isize = 3;
/// What the title keeps before the remark beside it goes.
const TITLE_COLUMNS: usize = 20;

/// Whether a key leaves the review open, and what else it asks for.
pub enum AfterKey {
    Stay(Response),
    Close(Response),
}

enum Reviewed {
    Plan(Box<PlanReview>),
    Work(Box<WorkReview>),
}

impl Reviewed {
    fn subject(&self) -> &dyn Subject {
        match self {
            Self::Plan(plan) => plan.as_ref(),
            Self::Work(work) => work.as_ref(),
        }
    }

    fn subject_mut(&mut self) -> &mut dyn Subject {
        match self {
            Self::Plan(plan) => plan.as_mut(),
            Self::Work(work) => work.as_mut(),
        }
    }
}

pub struct Review {
    /// Whose files it is read from and decided in.
    pub site: Site,
    id: TaskId,
    reviewed: Reviewed,
    criteria: Criteria,
    search: String,
    title_row: Rect,
    tab_row: Rect,
    search_row: Rect,
}

impl Review {
    pub fn of_plan(site: Site, plan: PlanReview) -> Self {
        Self::new(site, plan.id().clone(), Reviewed::Plan(Box::new(plan)))
    }

    pub fn of_work(site: Site, work: WorkReview) -> Self {
        Self::new(site, work.id().clone(), Reviewed::Work(Box::new(work)))
    }

    fn new(site: Site, id: TaskId, reviewed: Reviewed) -> Self {
        let nowhere = Rect::default();
        let (criteria, search) = Default::default();
        Self { site, id, reviewed, criteria, search, title_row: nowhere, tab_row: nowhere, search_row: nowhere }
    }

    pub fn id(&self) -> &TaskId {
        &self.id
    }

    pub fn plan(&self) -> Option<&PlanReview> {
        if let Reviewed::Plan(plan) = &self.reviewed { Some(plan) } else { None }
    }

    pub fn work_mut(&mut self) -> Option<&mut WorkReview> {
        if let Reviewed::Work(work) = &mut self.reviewed { Some(work) } else { None }
    }

    /// The rows of the screen that a comment would be about.
    pub fn selection(&self) -> Option<Range<u16>> {
        self.reviewed.subject().selection()
    }

    pub fn symbols(&self) -> &'static [(&'static str, &'static str)] {
        self.reviewed.subject().symbols()
    }

    /// For each time that the task's files have been read.
    pub fn take_in(&mut self, files: &TaskFiles, seen_plans: &mut SeenPlans, theme: &Theme) {
        self.criteria.invalidate();
        match &mut self.reviewed {
            Reviewed::Plan(plan) => plan.take_in(&files.plan, seen_plans, theme),
            Reviewed::Work(work) => work.take_in(files),
        }
    }

    fn tabs(&self) -> Vec<String> {
        let mut tabs = self.reviewed.subject().tabs();
        tabs.push(CRITERIA_TAB.to_owned());
        tabs
    }

    fn tab(&self) -> usize {
        if self.criteria.is_open { self.tabs().len() - 1 } else { self.reviewed.subject().tab() }
    }

    /// Counts round in both directions.
    fn open_tab(&mut self, tab: isize) {
        let tabs = self.tabs().len();
        let tab = tab.rem_euclid(tabs as isize) as usize;
        self.criteria.is_open = tab == tabs - 1;
        if !self.criteria.is_open {
            self.reviewed.subject_mut().open_tab(tab);
        }
    }

    pub fn search(&self) -> &str {
        &self.search
    }

    pub fn set_search(&mut self, search: String) {
        if search != self.search {
            self.reviewed.subject_mut().set_pattern(Pattern::new(&search));
            self.search = search;
            self.step_by_match(0);
        }
    }

    pub fn step_by_match(&mut self, by: isize) {
        self.criteria.is_open = false;
        self.reviewed.subject_mut().step_by_match(by);
    }

    /// Nothing for an action that means nothing in this review.
    pub fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        let has_search = !self.search.is_empty();
        let offer = match action {
            Action::Back if self.criteria.is_open => Offer::Worded("back"),
            Action::Back if has_search => Offer::Worded("clear"),
            Action::StepByMatch(_) if has_search => Offer::Available,
            Action::StepByMatch(_) => Offer::Refused(format!("{} starts a search", scene.key(Action::Search))),
            Action::Criteria => Offer::in_footer_if(!self.criteria.is_in_sight()),
            Action::Search | Action::CycleTab(_) | Action::Help => Offer::Available,
            Action::CycleView(_) | Action::Return | Action::Undo => Offer::NotInFooter,
            Action::RunChecks => Offer::in_footer_if(self.plan().is_none()),
            Action::Approve | Action::SendBack | Action::Diff => return self.reviewed.subject().offer(action, scene),
            _ if is_the_reviewers(action) => self.reviewed.subject().offer(action, scene).unwrap_or(Offer::Available),
            // They act on the line under a cursor that is out of sight.
            _ if self.criteria.is_open => self.reviewed.subject().offer(action, scene).and(Some(Offer::Idle))?,
            _ => return self.reviewed.subject().offer(action, scene),
        };
        Some(offer)
    }

    pub fn run(&mut self, action: Action, scene: &Scene<'_>) -> AfterKey {
        match self.offer(action, scene) {
            None | Some(Offer::Idle) => return AfterKey::Stay(Response::Nothing),
            Some(Offer::Refused(reason)) => return AfterKey::Stay(Response::info(reason)),
            Some(Offer::Available | Offer::Worded(_) | Offer::NotInFooter) => {}
        }
        match action {
            Action::Back if self.criteria.is_open => self.criteria.is_open = false,
            Action::Back if !self.search.is_empty() => self.set_search(String::new()),
            Action::Criteria => self.criteria.is_open = !self.criteria.is_open,
            Action::StepByMatch(by) => self.step_by_match(by),
            Action::Search => return AfterKey::Stay(Response::SearchReview),
            Action::Move(Motion::Horizontal(by)) if self.criteria.is_open => self.open_tab(self.tab() as isize + by),
            Action::Move(motion) if self.criteria.is_open => self.criteria.move_by(motion),
            Action::ScrollDetail(by) => return self.run(Action::Move(Motion::Page(by)), scene),
            _ => {
                return match self.reviewed.subject_mut().run(action, scene) {
                    Some(response) => AfterKey::Stay(response),
                    None => self.run_for_any_subject(action),
                };
            }
        }
        AfterKey::Stay(Response::Nothing)
    }

    fn run_for_any_subject(&mut self, action: Action) -> AfterKey {
        match action {
            Action::Back | Action::Quit | Action::Return => AfterKey::Close(Response::Nothing),
            Action::Show(_) => AfterKey::Close(Response::run(action)),
            Action::Move(Motion::Horizontal(by)) | Action::CycleTab(by) | Action::CycleView(by) => {
                self.open_tab(self.tab() as isize + by);
                AfterKey::Stay(Response::Nothing)
            }
            _ if is_the_apps(action) => AfterKey::Stay(Response::run(action)),
            _ => AfterKey::Stay(Response::Nothing),
        }
    }

    pub fn wheel(&mut self, at: Position, by: isize) {
        if self.criteria.is_open || self.criteria.contains(at) {
            self.criteria.scroll_by(by * WHEEL_LINES);
        } else {
            self.reviewed.subject_mut().wheel(at, by);
        }
    }

    pub fn click(&mut self, at: Position) -> Response {
        if self.search_row.contains(at) {
            return Response::SearchReview;
        }
        if self.tab_row.contains(at) {
            let tabs = self.tabs();
            let first = first_tab_shown(&tabs, self.tab(), self.tab_row.width);
            if let Some(tab) = tab_at(tabs[first..].iter().map(String::as_str), at.x - self.tab_row.x) {
                self.open_tab((first + tab) as isize);
            }
        } else if !self.criteria.is_open {
            self.reviewed.subject_mut().click(at);
        }
        Response::Nothing
    }

    pub fn settle(&mut self, mut area: Rect, is_typing_search: bool, scene: &Scene<'_>) {
        self.title_row = inset(take_top(&mut area, 1));
        self.tab_row = inset(take_top(&mut area, 1));
        self.search_row = inset(take_top(&mut area, u16::from(is_typing_search || !self.search.is_empty())));
        let subject = self.reviewed.subject();
        self.criteria.settle(&mut area, subject.criteria_place(), || subject.criteria(scene));
        if !self.criteria.is_open {
            self.reviewed.subject_mut().settle(area, scene);
        }
    }

    /// `input` is there while the search is typed into.
    /// Gives the caret of its search.
    pub fn draw(&self, scene: &Scene<'_>, input: Option<&Input>, buffer: &mut Buffer) -> Option<Position> {
        let subject = self.reviewed.subject();
        let title = scene.data.find_task(&self.id).map_or("", |task| &task.title);
        let mut title = references::detail_title(&self.id, title, scene);
        if let Some(worktree) = self.site.other() {
            title.splice(0..0, [branch_tag(worktree, scene.theme), gap(1)]);
        }
        put(
            buffer,
            self.title_row,
            0,
            spread(title, subject.remark(scene), TITLE_COLUMNS, self.title_row.width.into()),
        );
        let tabs = self.tabs();
        let first = first_tab_shown(&tabs, self.tab(), self.tab_row.width);
        put(
            buffer,
            self.tab_row,
            0,
            tab_row(tabs[first..].iter().map(String::as_str), self.tab() - first, scene.theme),
        );
        let caret = self.draw_search(input, scene.theme, buffer);
        self.criteria.draw(scene.theme, buffer);
        if !self.criteria.is_open {
            subject.draw(scene, buffer);
        }
        caret
    }

    fn draw_search(&self, input: Option<&Input>, theme: &Theme, buffer: &mut Buffer) -> Option<Position> {
        let area = self.search_row;
        if area.is_empty() {
            return None;
        }
        let MatchTally { current, count: all, has_more } = self.reviewed.subject().match_tally();
        let tally = match current {
            _ if self.search.is_empty() => span("", theme.muted),
            _ if all == 0 => span("no matches", theme.warning),
            Some(current) => span(format!("{current} of {all}{}", if has_more { "+" } else { "" }), theme.muted),
            None if has_more => span(format!("{all}+ matches"), theme.muted),
            None => span(count(all, "match"), theme.muted),
        };
        let field = Rect { width: area.width.saturating_sub(tally.width() as u16 + 1), ..area };
        let typed = span(if input.is_some() { "" } else { &self.search }, theme.accent);
        put(buffer, area, 0, spread(vec![span("/ ", theme.accent), typed], vec![tally], 0, area.width.into()));
        input?.draw(skip_columns(field, 2), buffer)
    }
}

/// What works as it does outside a review, and leaves the review open.
fn is_the_apps(action: Action) -> bool {
    matches!(
        action,
        Action::Undo
            | Action::Redo
            | Action::Help
            | Action::Reload
            | Action::News
            | Action::Suspend
            | Action::RunChecks
    )
}

/// What works whatever is under review, and in every tab.
fn is_the_reviewers(action: Action) -> bool {
    is_the_apps(action)
        || matches!(
            action,
            Action::Move(_)
                | Action::ScrollDetail(_)
                | Action::CycleView(_)
                | Action::Show(_)
                | Action::Back
                | Action::Return
                | Action::Quit
        )
}
