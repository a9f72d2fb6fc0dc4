//! What a view may read. It never sees another view, an overlay, or the change that is being saved.

use ratatui::layout::Size;

use crate::model::activity::worktree::Site;
use crate::model::time::Time;
use crate::project::Unseen;
use crate::tui::action::Action;
use crate::tui::keymap::Keymap;
use crate::tui::preferences::Preferences;
use crate::tui::state::data::Data;
use crate::tui::state::detail::Detail;
use crate::tui::state::pane::Pane;
use crate::tui::state::read_tracker::ReadTracker;
use crate::tui::state::seen_plans::SeenPlans;
use crate::tui::theme::Theme;

/// The state that is the same whichever view shows.
pub struct Shared {
    pub data: Data,
    pub preferences: Preferences,
    pub read_tracker: ReadTracker,
    pub seen_plans: SeenPlans,
    pub size: Size,
    pub now: Time,
}

/// The shared state, with the pane and the detail of the view that shows.
pub struct Scene<'a> {
    pub data: &'a Data,
    pub theme: &'a Theme,
    pub keymap: &'a Keymap,
    pub read_tracker: &'a ReadTracker,
    pub seen_plans: &'a SeenPlans,
    pub now: Time,
    pub pane: &'a Pane,
    pub detail: &'a Detail,
}

impl<'a> Scene<'a> {
    pub fn new(shared: &'a Shared, pane: &'a Pane, detail: &'a Detail) -> Self {
        Self {
            data: &shared.data,
            theme: &shared.preferences.theme,
            keymap: &shared.preferences.keymap,
            read_tracker: &shared.read_tracker,
            seen_plans: &shared.seen_plans,
            now: shared.now,
            pane,
            detail,
        }
    }

    /// The same with that site's data, for a row or a review that belongs to it. Neither outlasts its site.
    pub fn at(&self, site: &Site) -> Self {
        Self { data: self.data.at(site).unwrap_or(self.data), ..*self }
    }

    /// The position that the row under the cursor holds.
    pub fn selected(&self) -> Option<usize> {
        self.pane.list.selected()
    }

    /// How a sentence names the key for an action.
    pub fn key(&self, action: Action) -> String {
        self.keymap.hint(action)
    }

    /// What agents did to a task or memory since the person looked at it.
    pub fn unseen(&self, id: &str) -> Option<&'a Unseen> {
        self.data.overview.unread.get(id).filter(|unseen| !self.read_tracker.is_read(id, unseen))
    }

    pub fn unread(&self) -> impl Iterator<Item = (&'a String, &'a Unseen)> {
        self.data.overview.unread.iter().filter(|(id, unseen)| !self.read_tracker.is_read(id, unseen))
    }
}
