//! Which worktree's files a key acts on.

use crate::model::activity::worktree::Site;
use crate::model::id::EntryId;
use crate::tui::app::App;
use crate::tui::state::response::Response;

impl App {
    pub(super) fn respond_at(&mut self, site: Site, response: Response) {
        self.site = site;
        self.respond(response);
    }

    /// Why a jump has not arrived.
    pub(super) fn missing_here(&self, id: &EntryId) -> String {
        match &self.site {
            Site::Here => format!("{id} is no longer there"),
            Site::Other(worktree) => format!("{id} is only in {}", worktree.name()),
        }
    }

    pub(super) fn run_checks(&mut self) {
        let task = match &self.review {
            Some(review) => self.shared.data.find_task(review.id()),
            None => self.browser.selected_task(&self.shared.data),
        };
        let response = self.checking.run_or_show(task, &self.shared);
        self.respond(response);
    }
}
