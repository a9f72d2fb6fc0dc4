//! What a person has seen, and what happened while they looked away.

use chrono::TimeDelta;

use crate::hosts::opencode::{EDIT_TOOLS, SHELL_TOOLS};
use crate::model::activity::audit::PERSON;
use crate::model::text::count;
use crate::model::time;
use crate::model::time::Time;
use crate::project::{Unread, Unseen};
use crate::tui::action::Action;
use crate::tui::app::{App, Effect};
use crate::tui::keymap::Key;
use crate::tui::layout::Layout;
use crate::tui::overlay::{Dialog, Overlay, Then};
use crate::tui::{View, pages};

/// The dashboard stays open beside the agent, so being away shows only as a time without keys.
const AWAY_AFTER: TimeDelta = TimeDelta::minutes(2);
const KEEP_EVERY: TimeDelta = TimeDelta::seconds(30);

#[derive(Default)]
pub struct ReadTracker {
    /// The last key, in this run or an earlier one.
    pub last: Option<Time>,
    /// When that was last written down, which is never before the first key.
    kept: Option<Time>,
    /// Marks that were cleared here, which the files may not show yet.
    read: Unread,
    /// Shown while the person is away, so that it is there when they come back.
    pub digest: Option<String>,
}

impl ReadTracker {
    pub fn is_away(&self, now: Time) -> bool {
        self.kept.is_none() || self.last.is_none_or(|last| now - last >= AWAY_AFTER)
    }
}

impl App {
    pub fn unseen(&self, id: &str) -> Option<&Unseen> {
        self.overview.unread.get(id).filter(|unseen| self.read_tracker.read.get(id) != Some(unseen))
    }

    pub fn unread(&self) -> impl Iterator<Item = (&String, &Unseen)> {
        self.overview.unread.iter().filter(|(id, _)| self.unseen(id).is_some())
    }

    /// The task or memory whose detail is on screen.
    pub(super) fn looked_at(&self) -> Option<String> {
        self.id_of(self.selected_subject()?).filter(|_| !Layout::of(self).detail.is_empty()).map(str::to_owned)
    }

    /// A mark goes when the cursor leaves it, so that its detail can still say what is new.
    pub(super) fn note_look(&mut self, was_on: Option<String>) {
        let is_quitting = self.effects.iter().any(|effect| matches!(effect, Effect::Quit));
        self.read_tracker.last = Some(self.now);
        if is_quitting || self.read_tracker.kept.is_none_or(|kept| self.now - kept >= KEEP_EVERY) {
            self.read_tracker.kept = Some(self.now);
            self.effects.push(Effect::KeepLook(self.now));
        }
        let left = was_on.filter(|id| is_quitting || self.looked_at().as_ref() != Some(id));
        self.mark_read(
            left.and_then(|id| Some((self.unseen(&id)?.clone(), id)))
                .map(|(unseen, id)| (id, unseen))
                .into_iter()
                .collect(),
        );
    }

    pub(super) fn read_all(&mut self) {
        self.mark_read(self.overview.unread.clone());
        self.detail.invalidate();
    }

    fn mark_read(&mut self, seen: Unread) {
        if !seen.is_empty() {
            self.read_tracker.read.extend(seen.clone());
            self.effects.push(Effect::MarkRead(seen));
        }
    }

    pub(super) fn show_news(&mut self) {
        let mut dialog = Dialog::new("Since you last looked", pages::digest::page(self));
        if self.unread().next().is_some() {
            dialog = dialog.choice(Key::letter('r'), "mark all read", Then::ReadAll);
        }
        self.overlay = Some(Overlay::Dialog(dialog));
    }

    pub(super) fn settle_digest(&mut self) {
        let is_shown = self.read_tracker.is_away(self.now) && self.overlay.is_none() && self.review.is_none();
        self.read_tracker.digest = is_shown.then(|| self.digest()).flatten();
    }

    fn digest(&self) -> Option<String> {
        let since = self.read_tracker.last;
        let ids = self.unread().filter(|(_, unseen)| since.is_none_or(|since| unseen.at > since)).map(|(id, _)| id);
        let (mut closed, mut changed, mut memories) = (0, 0, 0);
        for id in ids {
            match self.tasks().find(id) {
                Ok(task) if self.tasks().tasks[task].is_closed() => closed += 1,
                Ok(_) => changed += 1,
                Err(_) => memories += 1,
            }
        }
        let calls = self.audit.entries.iter().rev().take_while(|entry| since.is_some() && entry.time > since);
        let (mut edits, mut failures) = (0, 0);
        for entry in calls.filter(|entry| entry.agent != PERSON) {
            edits += usize::from(entry.success && EDIT_TOOLS.contains(&entry.tool.as_str()));
            failures += usize::from(!entry.success && SHELL_TOOLS.contains(&entry.tool.as_str()));
        }
        let figures = [
            (closed, "task", " closed"),
            (changed, "task", " changed"),
            (memories, "memory", " saved or changed"),
            (edits, "edit", ""),
            (failures, "command", " failed"),
        ];
        let parts = figures.into_iter().filter(|(number, ..)| *number > 0);
        let mut parts: Vec<String> = parts.map(|(number, noun, verb)| count(number, noun) + verb).collect();
        let is_held = self.inbox.items.iter().any(|item| item.holds.is_some());
        parts.extend((is_held && !parts.is_empty()).then(|| "an agent is held".to_owned()));
        let key = |action| self.preferences.keymap.hint(action);
        let when = since.map(|since| format!(" ({})", time::ago(since, self.now))).unwrap_or_default();
        let waiting = match self.inbox.count() {
            _ if self.view == View::Inbox => String::new(),
            0 => String::new(),
            _ => format!(", or {} for your inbox", key(Action::Show(View::Inbox))),
        };
        (!parts.is_empty()).then(|| {
            format!(
                "Since you last looked{when}: {}. Press {} for the list{waiting}.",
                parts.join(", "),
                key(Action::News)
            )
        })
    }
}
