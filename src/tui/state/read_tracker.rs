//! Whether the person is there, and which of the agents' changes they have seen.

use chrono::TimeDelta;

use crate::model::time::Time;
use crate::project::{Unread, Unseen};
use crate::tui::state::event::Effect;

/// The dashboard stays open beside the agent, so being away shows only as a time without keys.
const AWAY_AFTER: TimeDelta = TimeDelta::minutes(2);
const KEEP_EVERY: TimeDelta = TimeDelta::seconds(30);

#[derive(Default)]
pub struct ReadTracker {
    /// The last key, in this run or an earlier one.
    last_look: Option<Time>,
    /// When that was last written down, which is never before the first key.
    kept_at: Option<Time>,
    /// Marks that were cleared here, which the files may not show yet.
    read: Unread,
}

impl ReadTracker {
    pub fn since(last_look: Option<Time>) -> Self {
        Self { last_look, ..Self::default() }
    }

    pub fn last_look(&self) -> Option<Time> {
        self.last_look
    }

    pub fn is_away(&self, now: Time) -> bool {
        self.kept_at.is_none() || self.last_look.is_none_or(|last| now - last >= AWAY_AFTER)
    }

    /// Notes a key, and has the time written down every so often.
    pub fn note_look(&mut self, now: Time, effects: &mut Vec<Effect>) {
        self.last_look = Some(now);
        if self.kept_at.is_none_or(|kept_at| now - kept_at >= KEEP_EVERY) {
            self.keep_look(now, effects);
        }
    }

    /// Notes a key, and has the time written down at once.
    pub fn keep_look(&mut self, now: Time, effects: &mut Vec<Effect>) {
        self.last_look = Some(now);
        self.kept_at = Some(now);
        effects.push(Effect::KeepLook(now));
    }

    pub fn is_read(&self, id: &str, unseen: &Unseen) -> bool {
        self.read.get(id) == Some(unseen)
    }

    pub fn mark_read(&mut self, seen: Unread, effects: &mut Vec<Effect>) {
        if !seen.is_empty() {
            self.read.extend(seen.clone());
            effects.push(Effect::MarkRead(seen));
        }
    }
}
