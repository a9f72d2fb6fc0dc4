//! Whether a command can run now. The footer hides those that cannot, and the palette and the key itself say why.

use super::App;
use crate::{
    model::{plan::PlanState, task::Place},
    project::PlanAction,
    tui::{View, action::Action, views},
};

impl App {
    pub fn obstacle(&self, action: Action) -> Option<String> {
        use Action::*;
        let unless = |holds: bool, reason: &str| (!holds).then(|| reason.to_owned());
        let is_archived = match self.view {
            View::Memory => self.selected_memory().is_some_and(|memory| memory.record.is_some()),
            _ => self.selected_task().is_some_and(|task| task.place == Place::Archive),
        };
        let changes_it = matches!(
            action,
            Edit | Rename
                | Status
                | Priority
                | Dependencies
                | Type
                | Reorder(_)
                | ShiftColumn(_)
                | Approve
                | SendBack
                | Unfreeze
                | Revert
                | Tags
                | Links
                | Pin
                | Merge
        );
        let needs_one = changes_it
            || matches!(
                action,
                Open | Follow
                    | ToPrerequisite
                    | ToDependant
                    | Archive
                    | Mark
                    | MarkAll
                    | Note
                    | Diff
                    | Purge
                    | CopyId
                    | CopyText
            );
        match action {
            _ if needs_one && self.selected().is_none() => Some("nothing is selected".to_owned()),
            _ if changes_it && is_archived => Some("it is archived; restore it first".to_owned()),
            Approve if self.view == View::Memory => unless(
                self.pane().list.chosen().iter().any(|&memory| !self.memories().all[memory].is_reviewed()),
                "it is reviewed already",
            ),
            Approve => self.plan_obstacle(PlanAction::Approve),
            SendBack => self.plan_obstacle(PlanAction::SendBack),
            Unfreeze => self.plan_obstacle(PlanAction::Unfreeze),
            Revert | Diff if self.detail.files.plan.last_approval().is_none() => {
                Some("the plan was never approved".to_owned())
            }
            Revert => self.plan_obstacle(PlanAction::Revert),
            Merge => unless(self.pane().list.marked().len() > 1, "mark two or more memories first"),
            Reorder(_) => unless(
                self.backlog.sort == views::Sort::File && !self.pane().is_ranked,
                "tasks move only in file order",
            ),
            ShiftColumn(_) => unless(self.backlog.is_board, "this moves cards on the board"),
            Focus => unless(self.selected().is_some() || self.graph.focus.is_some(), "nothing is selected"),
            Reach(_) => unless(self.graph.focus.is_some(), "focus on a task first"),
            Open => unless(!self.detail.is_focused, ""),
            Back => unless(self.has_something_to_leave(), ""),
            Return => unless(!self.trail.is_empty(), "there is no jump to go back from"),
            Repair => unless(self.faults.iter().any(|fault| fault.fixable), "nothing can be repaired automatically"),
            _ => None,
        }
    }

    /// Whether the footer should offer a command that can run, which for a plan means that it is the next step.
    pub fn is_timely(&self, action: Action) -> bool {
        let state = self.selected_task().map(|task| task.plan.state);
        match (action, state) {
            (Action::Approve, Some(state)) => state.needs_a_person() || state == PlanState::Draft,
            (Action::SendBack, Some(state)) => state.needs_a_person(),
            _ => true,
        }
    }

    /// The footer's word for a switch, where that is not the usual one just now.
    pub fn footer_word(&self, action: Action) -> Option<&'static str> {
        let is_archived = self.pane().shows_archive;
        match action {
            Action::Archive if is_archived => Some("restore"),
            Action::ToggleArchived if is_archived => Some("live"),
            Action::ToggleLayout if self.view == View::Backlog && self.backlog.is_board => Some("list"),
            Action::Pin if self.selected_memory().is_some_and(|memory| memory.pinned) => Some("unpin"),
            _ => None,
        }
    }

    fn plan_obstacle(&self, action: PlanAction) -> Option<String> {
        action.obstacle(self.selected_task()?.plan.state).map(|obstacle| format!("the plan {obstacle}"))
    }

    fn has_something_to_leave(&self) -> bool {
        let pane = self.pane();
        let is_narrowed =
            !pane.search.is_empty() || pane.shows_archive || (self.view == View::Graph && self.graph.focus.is_some());
        self.detail.is_focused || !pane.list.marks.is_empty() || is_narrowed
    }
}
