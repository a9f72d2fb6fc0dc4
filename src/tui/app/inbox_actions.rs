//! Settling an inbox item with one key.

use chrono::TimeDelta;

use crate::model::id::{MemoryRef, TaskId};
use crate::model::memory::proposal::ProposedChange;
use crate::model::task::Status;
use crate::project::inbox::{Accept, Amend, Decline, Item, Kind};
use crate::project::{Document, PlanAction, Request, TaskEdit, merged_summary};
use crate::tui::View;
use crate::tui::action::Action;
use crate::tui::app::{App, EditJob, Effect, TaskTab, Tone};
use crate::tui::layout::Layout;
use crate::tui::overlay::Purpose;

/// Nobody reads anything in less, so a key that comes sooner was meant for what was there before.
const REACTION: TimeDelta = TimeDelta::milliseconds(700);

const READABLE_ROWS: u16 = 8;

impl App {
    /// For when tasks, memories or faults have changed.
    pub(super) fn sort_inbox(&mut self) {
        let items = self.overview.inbox.items(&self.faults, self.memories(), self.inbox.shows_older);
        let is_new = |item: &&Item| !self.inbox.items.iter().any(|old| old.holds.is_some() && old.key == item.key);
        let held = items.iter().filter(|item| item.holds.is_some() && item.counts()).find(is_new);
        let alert =
            held.and_then(|item| Some(format!("{} waits for you: {} {}", item.holds.as_ref()?, item.id, item.title)));
        self.effects.extend(alert.map(Effect::Alert));
        self.inbox.items = items;
        self.panes[View::Inbox as usize].is_stale = true;
    }

    pub(super) fn toggle_older(&mut self) {
        self.inbox.shows_older ^= true;
        self.sort_inbox();
        self.refresh_rows();
        match self.inbox.items.iter().position(|item| item.kind == Kind::Older) {
            Some(first) => _ = self.pane_mut().list.select(first),
            None if std::mem::take(&mut self.inbox.shows_older) => {
                self.say(Tone::Info, "Every memory has a source or a review")
            }
            None => {}
        }
    }

    pub(super) fn act_in_inbox(&mut self, action: Action) {
        let Some(item) = self.selected_item().cloned() else { return };
        if action != Action::Diff && self.inbox.shifted_at.is_some_and(|at| self.now - at < REACTION) {
            return self.say(
                Tone::Warning,
                "This has only just come up, so nothing was done. Read it, then press the key again",
            );
        }
        match action {
            Action::Later => self.perform(Request::Postpone { key: item.key, name: item.id, is_later: !item.is_later }),
            Action::Approve => {
                if let Some(accept) = item.resolutions.accept {
                    self.accept(accept)
                }
            }
            Action::Archive | Action::SendBack => {
                if let Some(decline) = item.resolutions.decline {
                    self.decline(decline)
                }
            }
            Action::Edit => {
                if let Some(amend) = &item.resolutions.amend {
                    self.amend(amend, &item)
                }
            }
            Action::Pin => self.act_on_memories(action),
            Action::Revert | Action::Diff => self.act_on_tasks(action),
            _ => {}
        }
    }

    fn accept(&mut self, accept: Accept) {
        match accept {
            Accept::ApprovePlan(id) | Accept::ConfirmApproval(id) => {
                // Without room for the detail the text is not on screen, and has to be shown first.
                if Layout::of(self).detail.height >= READABLE_ROWS {
                    self.decide(id, PlanAction::Approve)
                } else {
                    self.open_review(id, false)
                }
            }
            Accept::CloseTask(_) => {
                self.perform(self.edit_request(TaskEdit { status: Some(Status::Done), ..TaskEdit::default() }))
            }
            Accept::KeepMemory(_) => self.act_on_memories(Action::Approve),
            Accept::Proposal { id, .. } => self.perform(Request::Accept { id, summary: None }),
            Accept::Repair => self.perform(Request::Repair),
        }
    }

    fn decline(&mut self, decline: Decline) {
        match decline {
            Decline::SendPlanBack(id) => self.act_on_plan(Action::SendBack, id),
            Decline::ArchiveTask(id) => self.perform(Request::ArchiveTasks(vec![(&id).into()])),
            Decline::ArchiveMemory(id) => {
                self.perform(Request::ArchiveMemories { ids: vec![MemoryRef::from(&id)], reason: None })
            }
            Decline::DismissProposal(id) => self.perform(Request::Dismiss(id)),
        }
    }

    fn amend(&mut self, amend: &Amend, item: &Item) {
        match amend {
            Amend::Plan(id) => self.edit_file_of(id, TaskTab::Plan),
            Amend::Brief(id) => self.edit_file_of(id, TaskTab::Brief),
            Amend::Memory(id) => self.effects.push(Effect::Edit(EditJob::Document(Document::Memory(id.clone()), None))),
            Amend::Proposal(id) => {
                let Some(proposal) = item.proposal() else { return };
                let text = match &proposal.change {
                    ProposedChange::Add { summary, .. } => summary.clone(),
                    change => merged_summary(
                        &change.memories().iter().filter_map(|id| self.memories().find(id).ok()).collect::<Vec<_>>(),
                    ),
                };
                self.prompt(format!("Accept {id} in your own words"), Purpose::Accept(id.clone()), &text);
            }
            Amend::File { file, line } => {
                self.effects.push(Effect::Edit(EditJob::Document(Document::named(file), Some(*line))))
            }
        }
    }

    fn edit_file_of(&mut self, id: &TaskId, tab: TaskTab) {
        if let Ok(position) = self.tasks().find(id) {
            self.edit_task_file(&self.tasks().tasks[position].clone(), tab);
        }
    }
}
