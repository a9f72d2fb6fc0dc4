//! Commands that decide on a plan. Each decision is tied to the text that was on screen.

use crossterm::event::KeyCode;

use super::{App, TaskTab};
use crate::{
    model::{
        plan::{PlanState, fingerprint},
        text::decode,
    },
    project::{PlanAction, Request},
    tui::{
        action::Action,
        keymap::Key,
        overlay::{Dialog, Overlay, Purpose, Then},
        pages::{self, Page},
    },
};

impl App {
    pub(super) fn act_on_plan(&mut self, action: Action, id: String) {
        let shown = fingerprint(self.detail.files.plan.under_review());
        let decide = |action| Request::DecidePlan { id: id.clone(), action, note: None, shown: Some(shown.clone()) };
        match action {
            Action::Approve => self.review(id, false),
            Action::SendBack => {
                (self.detail.task_tab, self.reviewed) = (TaskTab::Plan, decode(self.detail.files.plan.under_review()));
                self.ask_for_send_back_note(id, shown);
            }
            Action::Unfreeze => self.perform(decide(PlanAction::Unfreeze)),
            Action::Revert => {
                let dialog = Dialog::new(format!("Discard these changes to the plan of {id}?"), self.plan_diff());
                let revert = Then::Perform(decide(PlanAction::Revert));
                self.overlay = Some(Overlay::Dialog(self.confirmed_by(dialog, Action::Revert, "revert", revert)));
            }
            _ => {
                let mut dialog = Dialog::new(format!("{id}: changes since approval"), self.plan_diff());
                for (next, label) in [(Action::Approve, "review"), (Action::Revert, "revert")] {
                    if let Some(key) = self.preferences.keymap.key(next).filter(|_| self.obstacle(next).is_none()) {
                        dialog = dialog.choice(key, label, Then::Run(next));
                    }
                }
                self.overlay = Some(Overlay::Dialog(dialog));
            }
        }
    }

    fn plan_diff(&self) -> Page {
        match self.detail.files.plan.comparison().filter(|(approved, current)| approved != current) {
            Some((approved, current)) => pages::diff::page(&approved, &current, self.theme()),
            None => Page::of("The plan matches the approved text.", self.theme().muted),
        }
    }

    /// The key that opened a dialog confirms it, and so does Enter.
    fn confirmed_by(&self, dialog: Dialog, action: Action, label: &'static str, then: Then) -> Dialog {
        let keys = self.preferences.keymap.key(action).into_iter().chain([Key::plain(KeyCode::Enter)]);
        keys.fold(dialog, |dialog, key| dialog.choice(key, label, then.clone()))
    }

    /// Shows the selected task's plan for a decision; `again` if it changed under the last one.
    pub(super) fn review(&mut self, id: String, again: bool) {
        let text = decode(self.detail.files.plan.under_review());
        let read_before = std::mem::replace(&mut self.reviewed, text.clone());
        let (plan, theme) = (&self.detail.files.plan, self.theme());
        let shown = fingerprint(plan.under_review());
        let mut page = Page::default();
        if again {
            page.text("The plan changed while you were reading it, so nothing was decided.", theme.warning);
            page.space();
            page.append(pages::plan::changes("What changed", (read_before, text.clone()), theme));
        }
        page.append(pages::plan::since_approval(plan, theme));
        page.append(pages::plan::source(&text, theme));
        let subject = if plan.state() == PlanState::Amended { "amended plan" } else { "plan" };
        let approve = Then::Perform(Request::DecidePlan {
            id: id.clone(),
            action: PlanAction::Approve,
            note: None,
            shown: Some(shown.clone()),
        });
        let mut dialog = self.confirmed_by(
            Dialog::new(format!("Approve the {subject} of {id}?"), page),
            Action::Approve,
            "approve",
            approve,
        );
        if let Some(key) = self.preferences.keymap.key(Action::SendBack) {
            dialog = dialog.choice(key, "send back", Then::SendBack { id, shown });
        }
        self.overlay = Some(Overlay::Dialog(dialog));
    }

    pub(super) fn ask_for_send_back_note(&mut self, id: String, shown: String) {
        self.prompt(format!("Send back the plan of {id}"), Purpose::SendBack { id, shown }, "");
    }
}
