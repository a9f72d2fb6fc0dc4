//! Deciding on a plan, in a review or outside one. Each decision is tied to the text that was on screen.

use crate::model::id::{TaskId, TaskRef};
use crate::model::plan::Plan;
use crate::project::{PlanAction, Request};
use crate::tui::action::Action;
use crate::tui::keymap::Key;
use crate::tui::preferences::Preferences;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::response::Response;
use crate::tui::state::seen_plans::SeenPlans;
use crate::tui::widgets::page::diff;

/// A plan as it is on screen.
pub struct ShownPlan<'a> {
    pub id: TaskId,
    pub plan: &'a Plan,
    /// Of its text and its subtasks.
    pub fingerprint: String,
    /// How many of the person's comments wait to go with a decision.
    pub comments: usize,
}

impl ShownPlan<'_> {
    /// Sending it back asks for a note first, and reverting it shows what would be lost.
    pub fn decide(self, action: PlanAction, seen_plans: &mut SeenPlans, preferences: &Preferences) -> Response {
        match (action, action.obstacle(self.plan.summary())) {
            // The project says what stands in the way of these.
            (PlanAction::Approve | PlanAction::Unfreeze, _) => Response::perform(self.request(action, seen_plans)),
            (PlanAction::SendBack | PlanAction::Revert, Some(obstacle)) => {
                Response::info(format!("the plan {obstacle}"))
            }
            (PlanAction::SendBack, None) => self.ask_for_note(seen_plans),
            (PlanAction::Revert, None) => self.ask_before_reverting(seen_plans, preferences),
        }
    }

    /// Notes that the text has been seen, and gives its fingerprint.
    fn take_as_read(&self, seen_plans: &mut SeenPlans) -> String {
        seen_plans.note(&self.id, self.plan);
        self.fingerprint.clone()
    }

    fn request(&self, action: PlanAction, seen_plans: &mut SeenPlans) -> Request {
        Request::DecidePlan {
            id: TaskRef::from(&self.id),
            action,
            note: None,
            shown: Some(self.take_as_read(seen_plans)),
        }
    }

    fn ask_for_note(self, seen_plans: &mut SeenPlans) -> Response {
        let title = format!("Send back the plan of {}", self.id);
        let shown = self.take_as_read(seen_plans);
        Response::prompt(
            title,
            Purpose::SendBack { id: self.id, shown, comments: self.comments, was_warned: false },
            "",
        )
    }

    fn ask_before_reverting(self, seen_plans: &mut SeenPlans, preferences: &Preferences) -> Response {
        let Some((approved, current)) = self.plan.comparison() else {
            return Response::info("the plan was never approved");
        };
        let changes = diff::page(&approved, &current, &preferences.theme);
        let revert = Then::Perform(self.request(PlanAction::Revert, seen_plans));
        let mut dialog = Dialog::new(format!("Discard these changes to the plan of {}?", self.id), changes);
        if let Some(key) = preferences.keymap.key(Action::Revert) {
            dialog = dialog.choice(key, "revert", revert.clone());
        }
        Response::dialog(dialog.choice(Key::ENTER, "revert", revert))
    }
}
