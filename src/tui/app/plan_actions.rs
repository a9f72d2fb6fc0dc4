//! Commands that decide on a plan. Each decision is tied to the text that was on screen.

use crossterm::event::KeyCode;

use crate::model::id::TaskId;
use crate::model::plan::{Plan, comparable, fingerprint};
use crate::model::text::{count, decode};
use crate::project::{PlanAction, Request};
use crate::tui::action::Action;
use crate::tui::app::{App, TaskTab, Tone};
use crate::tui::keymap::Key;
use crate::tui::overlay::{Dialog, Overlay, Purpose, Then};
use crate::tui::pages;

impl App {
    fn shown_plan(&self) -> &Plan {
        self.review.as_ref().map_or(&self.detail.files.plan, |review| &review.plan)
    }

    /// The earlier texts that a plan differs from, the most telling first, each with the name of that comparison.
    pub fn baselines(&self, id: &str, plan: &Plan) -> Vec<(&'static str, String)> {
        let current = comparable(plan.under_review());
        let shown = self.seen_plans.get(id).map(|text| comparable(text.as_bytes())).filter(|text| *text != current);
        let seen = shown.or_else(|| plan.last_seen().map(|text| comparable(&text)));
        let approved = plan.comparison().map(|(approved, _)| approved);
        let seen = seen.filter(|seen| Some(seen) != approved.as_ref());
        let mut named = [seen.map(|text| ("Since seen", text)), approved.map(|text| ("Since approval", text))];
        // While an approval stands, that is what a new one replaces.
        if plan.state().is_frozen() {
            named.reverse();
        }
        named.into_iter().flatten().filter(|(_, text)| *text != current).collect()
    }

    /// Notes that the text on screen has been seen, and gives its fingerprint.
    fn take_as_read(&mut self, id: &TaskId) -> String {
        let text = self.shown_plan().under_review().to_vec();
        self.seen_plans.insert(id.clone(), decode(&text));
        fingerprint(&text)
    }

    fn decision(&mut self, id: TaskId, action: PlanAction) -> Request {
        Request::DecidePlan { shown: Some(self.take_as_read(&id)), id: (&id).into(), action, note: None }
    }

    pub(super) fn decide(&mut self, id: TaskId, action: PlanAction) {
        let request = self.decision(id, action);
        self.perform(request);
    }

    pub(super) fn act_on_plan(&mut self, action: Action, id: TaskId) {
        let wanted = match action {
            Action::SendBack => PlanAction::SendBack,
            Action::Unfreeze => return self.decide(id, PlanAction::Unfreeze),
            Action::Revert => PlanAction::Revert,
            _ => return self.open_review(id, false),
        };
        match (wanted.obstacle(self.shown_plan().summary()), wanted, self.shown_plan().comparison()) {
            (Some(obstacle), ..) => self.say(Tone::Info, format!("the plan {obstacle}")),
            (_, PlanAction::SendBack, _) => self.ask_for_send_back_note(id),
            (.., None) => self.say(Tone::Info, "the plan was never approved"),
            (.., Some((approved, current))) => {
                let changes = pages::diff::page(&approved, &current, self.theme());
                let dialog = Dialog::new(format!("Discard these changes to the plan of {id}?"), changes);
                let revert = Then::Perform(self.decision(id, PlanAction::Revert));
                let keys = self.preferences.keymap.key(Action::Revert).into_iter().chain([Key::plain(KeyCode::Enter)]);
                self.overlay = Some(Overlay::Dialog(
                    keys.fold(dialog, |dialog, key| dialog.choice(key, "revert", revert.clone())),
                ));
            }
        }
    }

    fn ask_for_send_back_note(&mut self, id: TaskId) {
        if self.review.is_none() && self.view.shows_tasks() {
            self.detail.task_tab = TaskTab::Plan;
        }
        let shown = self.take_as_read(&id);
        self.prompt(
            format!("Send back the plan of {id}"),
            Purpose::SendBack { id, shown, needs_no_note: !self.detail.files.comments.is_empty() },
            "",
        );
        if let (Some(Overlay::Prompt(prompt)), comments @ 1..) = (&mut self.overlay, self.detail.files.comments.len()) {
            prompt.help = format!("It goes with your {}, so a note is optional.", count(comments, "comment"));
        }
    }
}
