//! Whether a command can run now. The footer hides those that cannot, and the palette and the key itself say why.

use crate::model::memory::proposal::ProposedChange;
use crate::model::plan::PlanState;
use crate::model::task::Place;
use crate::project::PlanAction;
use crate::project::inbox::{About, Item, Kind};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::views::Subject;
use crate::tui::{View, views};

impl App {
    pub fn obstacle(&self, action: Action) -> Option<String> {
        use Action::*;
        let unless = |holds: bool, reason: &str| (!holds).then(|| reason.to_owned());
        let is_archived = self.selected_memory().is_some_and(|memory| memory.is_archived())
            || self.selected_task().is_some_and(|task| task.place == Place::Archive);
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
                | Send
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
                    | Later
            );
        match action {
            Type if self.view == View::Context => None,
            _ if needs_one && self.selected().is_none() => Some("nothing is selected".to_owned()),
            _ if changes_it && is_archived => Some("it is archived; restore it first".to_owned()),
            _ if let Some(verdict) = self.obstacle_by_subject(action) => verdict.map(str::to_owned),
            Approve if self.selected_memory().is_some() => unless(
                self.chosen_memories().iter().any(|memory| memory.is_pending() || !memory.is_reviewed()),
                "it is reviewed already",
            ),
            Send => unless(self.selected_task().is_some_and(|task| !task.is_closed()), "it is closed"),
            ToggleLayout if self.view == View::Context => {
                unless(!self.overview.running.is_empty(), "no session is running")
            }
            Diff => unless(
                self.selected_task().is_some_and(|task| task.plan.state != PlanState::None),
                "there is no plan here",
            ),
            Approve => self.plan_obstacle(PlanAction::Approve),
            SendBack => self.plan_obstacle(PlanAction::SendBack),
            Unfreeze => self.plan_obstacle(PlanAction::Unfreeze),
            Revert if self.detail.files.plan.last_approval().is_none() => {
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
            Suspend => unless(cfg!(unix), "only Unix can suspend a program"),
            Repair => unless(self.faults.iter().any(|fault| fault.fixable), "nothing can be repaired automatically"),
            _ => None,
        }
    }

    /// For the views whose rows are of several kinds. Nothing where the kind does not settle it.
    fn obstacle_by_subject(&self, action: Action) -> Option<Option<&'static str>> {
        use Action::*;
        let unless = |holds: bool, reason| Some((!holds).then_some(reason));
        let item = self.selected_item();
        let fault = item.and_then(|item| if let About::Fault(fault) = &item.about { Some(fault) } else { None });
        let proposal = item.and_then(Item::proposal);
        let is_finished = item.is_some_and(|item| item.kind == Kind::Finished);
        match (action, self.selected_subject()?) {
            (Revert, Subject::Audit(_)) => {
                unless(self.selected_operation().is_some(), "this is not a change that an agent made through Meridian")
            }
            (Approve | Archive, _) if proposal.is_some() => Some(None),
            (Edit, _) if proposal.is_some() => unless(
                matches!(proposal?.change, ProposedChange::Add { .. } | ProposedChange::Merge(_)),
                "it has no text to edit",
            ),
            (Approve, Subject::Item(_)) => unless(fault?.fixable, "it cannot be repaired automatically"),
            (Edit, Subject::Item(_)) => unless(fault?.line.is_some(), "it is not on a line of a file"),
            (Edit, Subject::Section(_)) => unless(self.selected_guide().is_some(), "this section is not a guide"),
            (Approve | Archive, Subject::Task(_)) if is_finished => Some(None),
            (SendBack | Revert, _) if item.is_some_and(|item| !item.kind.is_plan()) => {
                Some(Some("there is no plan to decide on here"))
            }
            (Pin, subject) => unless(matches!(subject, Subject::Memory(_)), "only a memory can be pinned"),
            (Archive, subject) if matches!(self.view, View::Inbox | View::Context) => {
                unless(matches!(subject, Subject::Memory(_)), "this cannot be archived from here")
            }
            _ => None,
        }
    }

    /// Whether the footer should offer a command that can run, which for a plan means that it is the next step.
    pub fn is_timely(&self, action: Action) -> bool {
        match (action, self.selected_task().map(|task| task.plan)) {
            (Action::ToggleOlder, _) => self.selected().is_none() || self.inbox.shows_older,
            (Action::Revert, Some(plan)) => plan.state == PlanState::Drifted,
            (Action::Search, _) => self.view != View::Inbox,
            _ if self.view == View::Inbox => true,
            (Action::Approve, Some(plan)) => {
                plan.state.needs_a_person() || plan.state == PlanState::Draft || plan.is_unconfirmed
            }
            (Action::SendBack, Some(plan)) => plan.state.needs_a_person(),
            (Action::Send, _) => !self.overview.running.is_empty(),
            _ => true,
        }
    }

    /// The footer's word for a switch, where that is not the usual one just now.
    pub fn footer_word(&self, action: Action) -> Option<&'static str> {
        let is_archived = self.pane().shows_archive;
        let item = self.selected_item();
        match action {
            Action::Approve => match item?.kind {
                Kind::Damage | Kind::Fault => Some("repair"),
                Kind::Unconfirmed => Some("confirm"),
                Kind::Finished => Some("done"),
                Kind::Suggestion | Kind::Upkeep => Some(item?.proposal()?.change.verb()),
                Kind::Pending | Kind::Unreviewed | Kind::Older => Some("keep"),
                Kind::Drifted | Kind::Submitted | Kind::Amended => None,
            },
            Action::Open if item.is_some_and(|item| item.kind.is_plan()) => Some("review"),
            Action::Later if item?.is_later => Some("now"),
            Action::Archive if item.and_then(Item::proposal).is_some() => Some("dismiss"),
            Action::Archive if is_archived => Some("restore"),
            Action::ToggleArchived if is_archived => Some("live"),
            Action::ToggleLayout if self.view == View::Backlog && self.backlog.is_board => Some("list"),
            Action::Pin if self.selected_memory().is_some_and(|memory| memory.pinned) => Some("unpin"),
            _ => None,
        }
    }

    fn plan_obstacle(&self, action: PlanAction) -> Option<String> {
        action.obstacle(self.selected_task()?.plan).map(|obstacle| format!("the plan {obstacle}"))
    }

    fn has_something_to_leave(&self) -> bool {
        let pane = self.pane();
        let is_narrowed = !pane.search.is_empty()
            || pane.shows_archive
            || (self.view == View::Inbox && self.inbox.shows_older)
            || (self.view == View::Graph && self.graph.focus.is_some());
        self.detail.is_focused || !pane.list.marks.is_empty() || is_narrowed
    }
}
