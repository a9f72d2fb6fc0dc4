//! Which worktree's files an event is about.
//!
//! A row, a review, an overlay, a run of checks and a change that is being saved each keep their site. An event starts
//! at the site of whichever it is for, and every effect that it leads to is ordered there.

use crate::model::activity::worktree::Site;
use crate::model::id::EntryId;
use crate::model::task::Task;
use crate::project::worktrees::worktree_is_gone;
use crate::tui::app::App;
use crate::tui::state::data::Subject;
use crate::tui::state::event::{Effect, Event, Order};
use crate::tui::state::message::Tone;
use crate::tui::state::response::Response;
use crate::tui::state::scene::Scene;

impl App {
    pub(super) fn site_of(&self, event: &Event) -> Site {
        match event {
            Event::Terminal(_) if self.overlays.is_open() => self.overlay_site.clone(),
            Event::Terminal(_) | Event::Answered(_) => self.review_site(),
            Event::Checks(_) => self.checking.site.clone(),
            Event::Performed { .. } => self.saving.site.clone(),
            Event::Drafted(_) => self.editor_site.clone(),
            _ => Site::Here,
        }
    }

    fn review_site(&self) -> Site {
        self.review.as_ref().map(|review| review.site.clone()).unwrap_or_default()
    }

    /// Gives the effects so far their site.
    pub(super) fn place_orders(&mut self) {
        for effect in std::mem::take(&mut self.effects) {
            match effect {
                Effect::Perform(..) => self.saving.site = self.site.clone(),
                Effect::Edit(_) => self.editor_site = self.site.clone(),
                _ => {}
            }
            self.orders.push(Order { site: self.site.clone(), effect });
        }
    }

    pub(super) fn turn_to(&mut self, site: Site) {
        self.place_orders();
        self.site = site;
    }

    pub(super) fn respond_at(&mut self, site: Site, response: Response) {
        self.turn_to(site);
        self.respond(response);
    }

    /// For what the open review needs, whatever the event was about.
    pub(super) fn order_for_review(&mut self, effect: Effect) {
        self.place_orders();
        self.orders.push(Order { site: self.review_site(), effect });
    }

    /// What the open review reads.
    pub(super) fn review_scene(&self) -> Scene<'_> {
        self.scene().at(&self.review_site())
    }

    /// Of the review, else of the selected row: its site, and its task if it has one.
    pub(super) fn shown_task(&self) -> (Site, Option<&Task>) {
        let data = &self.shared.data;
        if let Some(review) = &self.review {
            return (review.site.clone(), data.at(&review.site).and_then(|data| data.find_task(review.id())));
        }
        let Some(position) = self.browser.pane().list.selected() else { return (Site::Here, None) };
        match self.browser.model().origin(position) {
            (Site::Here, Some(Subject::Task(position))) if self.browser.shows_tasks() => {
                let task = data.task(position);
                match data.site_of_task(position) {
                    Site::Here => (Site::Here, Some(task)),
                    site => (site.clone(), data.at(&site).and_then(|there| there.find_task(&task.id))),
                }
            }
            (site, Some(Subject::Task(position))) => {
                let task = data.at(&site).map(|data| data.task(position));
                (site, task)
            }
            (site, Some(Subject::Memory(_)) | None) => (site, None),
        }
    }

    /// Asks for the files that the detail pane or the review shows.
    pub(super) fn request_details(&mut self) {
        let (site, task) = self.shown_task();
        let task = task.cloned();
        let Some(data) = self.shared.data.at(&site) else { return };
        let effects = self.browser.request_details(data, task.as_ref(), self.review.is_some());
        self.orders.extend(effects.into_iter().map(|effect| Order { site: site.clone(), effect }));
    }

    pub(super) fn close_review_of_a_gone_site(&mut self) {
        if let Site::Other(worktree) = self.review_site()
            && self.shared.data.at(&self.review_site()).is_none()
        {
            self.close_review();
            self.say(Tone::Warning, worktree_is_gone(&worktree).cause);
        }
    }

    /// Why a jump has not arrived.
    pub(super) fn missing_here(&self, id: &EntryId) -> String {
        match &self.site {
            Site::Here => format!("{id} is no longer there"),
            Site::Other(worktree) => format!("{id} is only in {}", worktree.name()),
        }
    }

    /// For the task whose files were last read, at `site`. Its changes and its code may be another worktree's.
    pub(super) fn site_that_built(&self, site: Site) -> Site {
        if self.shown_task().1.is_none() {
            return site;
        }
        let work = self.browser.detail.files().work.as_ref();
        let built = work.and_then(|work| work.worktree.clone()).map(Site::Other);
        built.filter(|built| self.shared.data.at(built).is_some()).unwrap_or(site)
    }

    pub(super) fn run_checks(&mut self) {
        let (site, task) = self.shown_task();
        let task = task.cloned();
        let site = self.site_that_built(site);
        let response = self.checking.run_or_show(&site, task.as_ref(), &self.shared);
        self.respond_at(self.checking.site.clone(), response);
    }
}
