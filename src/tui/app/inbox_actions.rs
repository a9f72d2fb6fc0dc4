//! Settling an inbox item with one key.

use chrono::TimeDelta;

use crate::model::id::{MemoryRef, TaskId};
use crate::model::memory::proposal::ProposedChange;
use crate::model::task::Status;
use crate::project::inbox::{About, Item, Kind};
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
        match (action, &item.about) {
            (Action::Later, _) => {
                self.perform(Request::Postpone { key: item.key, name: item.id, is_later: !item.is_later })
            }
            (Action::Approve, About::Proposal(_)) => self.perform(Request::Accept { id: item.id, summary: None }),
            (Action::Archive, About::Proposal(_)) => self.perform(Request::Dismiss(item.id)),
            (_, About::Proposal(proposal)) => {
                let text = match &proposal.change {
                    ProposedChange::Add { summary, .. } => summary.clone(),
                    change => merged_summary(
                        &change.memories().iter().filter_map(|id| self.memories().find(id).ok()).collect::<Vec<_>>(),
                    ),
                };
                self.prompt(format!("Accept {} in your own words", item.id), Purpose::Accept(item.id), &text);
            }
            (Action::Approve, About::Fault(_)) => self.perform(Request::Repair),
            (_, About::Fault(fault)) => {
                self.effects.push(Effect::Edit(EditJob::Document(Document::named(&fault.file), fault.line)))
            }
            (Action::Archive, About::Memory(_)) => {
                self.perform(Request::ArchiveMemories { ids: vec![MemoryRef::new(item.id)], reason: None })
            }
            (_, About::Memory(_)) => self.act_on_memories(action),
            (Action::Approve, _) if item.kind == Kind::Finished => {
                self.perform(self.edit_request(TaskEdit { status: Some(Status::Done), ..TaskEdit::default() }))
            }
            // Without room for the detail the text is not on screen, and has to be shown first.
            (Action::Approve, _) if Layout::of(self).detail.height >= READABLE_ROWS => {
                self.decide(TaskId::new(item.id), PlanAction::Approve)
            }
            (Action::Edit, About::Task(task)) => {
                let tab = if item.kind.is_plan() { TaskTab::Plan } else { TaskTab::Brief };
                self.edit_task_file(&self.tasks().tasks[*task].clone(), tab)
            }
            _ => self.act_on_tasks(action),
        }
    }
}
