//! The keys on the tab of changes that got round a hold. They mean what they do on its item in the inbox.

use crate::model::id::TaskRef;
use crate::project::Request;
use crate::tui::action::Action;
use crate::tui::review::work::WorkReview;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;

pub fn choices(scene: &Scene<'_>) -> String {
    format!("{} takes them all back, {} keeps them", scene.key(Action::Approve), scene.key(Action::Archive))
}

/// Nothing for an action that is the same as on any tab.
pub fn offer(work: &WorkReview, action: Action, scene: &Scene<'_>) -> Option<Offer> {
    let offer = match action {
        Action::Approve | Action::Archive if work.is_being_read => Offer::refused("the changes are still being read"),
        Action::Approve | Action::Archive if work.changes().entries.is_empty() => {
            Offer::refused("no change past the hold waits for you")
        }
        Action::Approve => Offer::Worded("take back"),
        Action::Archive => Offer::Worded("keep"),
        Action::SendBack | Action::Comment | Action::Range | Action::New | Action::Revert => {
            Offer::Refused(format!("these changes got round a hold: {}", choices(scene)))
        }
        _ => return None,
    };
    Some(offer)
}

pub fn settle(work: &WorkReview, keeps: bool) -> Response {
    Response::perform(Request::SettleHold { id: TaskRef::from(&work.id), keeps })
}
