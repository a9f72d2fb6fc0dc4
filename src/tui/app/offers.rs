//! Whether an action can run now. The footer hides those that cannot, and the palette and the key itself say why.

use crate::tui::action::Action;
use crate::tui::app::browser::Browser;
use crate::tui::state::response::Offer;
use crate::tui::state::scene::Shared;
use crate::tui::view::View;
use crate::tui::views::queue;

/// The view has the first say.
pub fn offer(action: Action, browser: &Browser, shared: &Shared) -> Offer {
    if let Some(offer) = browser.model().offer(action, &browser.scene(shared)) {
        return offer;
    }
    let pane = browser.pane();
    match action {
        Action::Open | Action::Follow | Action::Mark | Action::MarkAll | Action::CopyId | Action::CopyText
            if pane.list.selected().is_none() =>
        {
            Offer::nothing_selected()
        }
        Action::SetUp => Offer::in_footer_if(browser.shows_tasks() && shared.data.listed_steps().is_some()),
        Action::Show(View::Inbox) => {
            Offer::in_footer_if(browser.view() != View::Inbox && browser.views.inbox.keeps_work_waiting())
        }
        Action::Search | Action::Filter if pane.list.rows().is_empty() && !pane.has_search() => Offer::NotInFooter,
        Action::Open if browser.detail.is_focused => Offer::Idle,
        Action::Back if !browser.has_something_to_leave() => Offer::Idle,
        Action::ToggleArchived if pane.shows_archive => Offer::Worded("live"),
        Action::Return => Offer::only_if(browser.can_go_back(), "there is no jump to go back from"),
        Action::Suspend => Offer::only_if(cfg!(unix), "only Unix can suspend a program"),
        Action::Repair => Offer::only_if(shared.data.can_repair(), "nothing can be repaired automatically"),
        Action::PauseQueue => queue::offer_to_pause(&shared.data.overview.queue, Offer::NotInFooter),
        Action::ClearQueue => Offer::only_if(shared.data.has_queue(), "nothing is queued"),
        _ => Offer::Available,
    }
}
