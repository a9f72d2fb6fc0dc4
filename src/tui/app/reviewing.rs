//! Opening and closing the reviewer, and keeping it supplied with what it shows.

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::plan::review_fingerprint;
use crate::model::review;
use crate::model::review::comment::CodeComment;
use crate::model::task::Task;
use crate::project::{PlanAction, Request};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::review::plan::PlanReview;
use crate::tui::review::plan::decisions::ShownPlan;
use crate::tui::review::work::{Occasion, WorkReview};
use crate::tui::review::{AfterKey, Review};
use crate::tui::state::detail::TaskTab;
use crate::tui::state::event::{Effect, Question};
use crate::tui::state::overlay::Overlay;
use crate::tui::state::response::{PlanCommand, Response};
use crate::tui::widgets::diff::syntax::ColourJob;
use crate::tui::widgets::input::Input;

/// With fewer rows than this, a plan in the detail pane does not count as shown.
const READABLE_ROWS: u16 = 8;

impl App {
    pub(super) fn review_plan(&mut self, plan: PlanReview) {
        self.review = Some(Review::of_plan(self.site.clone(), plan));
        self.browser.detail.forget_files();
    }

    pub(super) fn review_work(&mut self, work: WorkReview) {
        self.review = Some(Review::of_work(self.site_that_built(self.site.clone()), work));
        self.browser.detail.forget_files();
        self.ask_for_work(Occasion::Reload);
    }

    /// For work that changed under a decision.
    pub(super) fn review_work_again(&mut self, id: TaskId) {
        if self.reviewed_work().is_none_or(|work| *work.id() != id) {
            self.review = Some(Review::of_work(self.site.clone(), WorkReview::new(id)));
            self.browser.detail.forget_files();
        }
        self.ask_for_work(Occasion::Refusal);
    }

    pub(super) fn close_review(&mut self) {
        self.review = None;
        self.browser.detail.forget_files();
    }

    pub(super) fn reviewed_work(&mut self) -> Option<&mut WorkReview> {
        self.review.as_mut()?.work_mut()
    }

    fn task_of_reviewed_work(&mut self) -> Option<Box<Task>> {
        let id = self.reviewed_work()?.id().clone();
        Some(Box::new(self.review_scene().data.find_task(&id)?.clone()))
    }

    /// Has git asked for the changes under review, if any are.
    pub(super) fn ask_for_work(&mut self, occasion: Occasion) {
        if let Some(task) = self.task_of_reviewed_work() {
            self.order_for_review(Effect::Ask(Question::Review(task)));
        }
        if let Some(work) = self.reviewed_work() {
            work.expect_review(occasion);
        }
    }

    pub(super) fn on_work_read(&mut self, id: &TaskId, review: Result<review::Review>) {
        if let Some(task) = self.task_of_reviewed_work()
            && let Some(work) = self.reviewed_work()
            && work.id() == id
        {
            let response = work.take_review(review, &task);
            // The work may have moved on while git was asked.
            self.browser.detail.forget_files();
            self.respond(response);
            self.ask_for_comments();
        }
    }

    /// They are read by themselves, so that making one leaves the changes as they were opened.
    pub(super) fn ask_for_comments(&mut self) {
        if let Some(task) = self.task_of_reviewed_work() {
            self.order_for_review(Effect::Ask(Question::Comments(task)));
        }
    }

    pub(super) fn on_comments_read(&mut self, id: &TaskId, comments: Vec<CodeComment>) {
        if let Some(work) = self.reviewed_work()
            && work.id() == id
        {
            work.take_comments(comments);
        }
    }

    /// For the code that the last frame showed without colour.
    pub fn colours_wanted(&mut self) -> Option<ColourJob> {
        self.reviewed_work()?.colours_wanted()
    }

    pub(super) fn run_in_review(&mut self, action: Action) {
        let Some(review) = &mut self.review else { return };
        let scene = self.browser.scene(&self.shared).at(&review.site);
        match review.run(action, &scene) {
            AfterKey::Stay(response) => self.respond(response),
            AfterKey::Close(response) => {
                self.close_review();
                self.respond(response);
            }
        }
    }

    pub(super) fn search_review(&mut self) {
        if let Some(review) = &self.review {
            let input =
                Input::line(review.search(), "text; a capital makes case count", &self.shared.preferences.theme);
            self.overlays.open(Overlay::Search(input));
        }
    }

    /// For a change of the person's that has landed.
    pub(super) fn update_review(&mut self, request: &Request) {
        match request {
            Request::DecidePlan { .. } | Request::DecideWork { .. } | Request::SettleHold { .. } => self.close_review(),
            // The plan under review may be what was edited.
            Request::SaveDraft { .. } => {
                if let Some(plan) = self.review.as_ref().and_then(Review::plan) {
                    self.review_plan(PlanReview::new(plan.id().clone()));
                }
            }
            Request::CommentOnCode { .. } => {
                if let Some(work) = self.reviewed_work() {
                    work.drop_range();
                }
                self.ask_for_comments();
            }
            Request::TakeBackFile { path, .. } => self.ask_for_work(Occasion::TakingBack(path.clone())),
            Request::Reverse { .. } => self.ask_for_work(Occasion::Undo),
            _ => {}
        }
    }

    pub(super) fn run_on_plan(&mut self, command: PlanCommand, id: TaskId) {
        match command {
            PlanCommand::ApproveIfShown if self.layout().detail.height >= READABLE_ROWS => {
                self.decide_plan(PlanAction::Approve, id)
            }
            PlanCommand::Review | PlanCommand::ApproveIfShown => self.review_plan(PlanReview::new(id)),
            PlanCommand::Decide(action) => self.decide_plan(action, id),
        }
    }

    fn decide_plan(&mut self, action: PlanAction, id: TaskId) {
        let files = self.browser.detail.plan_files();
        let review = self.review.as_ref().and_then(Review::plan);
        let plan = review.map_or(&files.plan, PlanReview::shown);
        let backlog = self.browser.scene(&self.shared).at(&self.site).data.backlog();
        let fingerprint =
            review.and_then(PlanReview::fingerprint).unwrap_or_else(|| review_fingerprint(backlog, &id, plan));
        let shown = ShownPlan { id, plan, fingerprint, comments: files.comments.len() };
        let response = shown.decide(action, &mut self.shared.seen_plans, &self.shared.preferences);
        // The plan should be in sight while a note on it is written.
        if matches!(response, Response::Prompt { .. }) && self.review.is_none() && self.browser.shows_tasks() {
            self.browser.detail.task_tab = TaskTab::Plan;
        }
        self.respond(response);
    }
}
