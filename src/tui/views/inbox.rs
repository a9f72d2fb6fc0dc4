//! The inbox's rows, under a heading for each kind of need.

use crate::model::time::Time;
use crate::project::inbox::{About, Item, Kind};
use crate::tui::views::{Row, Subject, key_of};

#[derive(Default)]
pub struct InboxView {
    pub items: Vec<Item>,
    pub shows_older: bool,
    /// When something else came under the cursor without a key being pressed.
    pub shifted_at: Option<Time>,
}

fn heading(item: &Item) -> &'static str {
    match item.kind {
        _ if item.is_later => "LATER",
        _ if item.holds.is_some() => "AN AGENT IS WAITING",
        Kind::Damage => "BROKEN FILES",
        Kind::Drifted | Kind::Submitted | Kind::Amended => "PLANS",
        Kind::Unconfirmed => "APPROVED IN OPENCODE",
        Kind::Finished => "LOOKS FINISHED",
        Kind::Pending | Kind::Unreviewed => "NEW MEMORIES",
        Kind::Fault => "PROBLEMS",
        Kind::Suggestion => "SUGGESTED",
        Kind::Upkeep => "UPKEEP",
        Kind::Older => "OLDER MEMORIES",
    }
}

impl InboxView {
    pub fn count(&self) -> usize {
        self.items.iter().filter(|item| item.counts()).count()
    }

    pub fn subject(&self, position: usize) -> Subject {
        match self.items[position].about {
            About::Task(task) => Subject::Task(task),
            About::Memory(memory) => Subject::Memory(memory),
            About::Fault(_) | About::Proposal(_) => Subject::Item(position),
        }
    }

    pub fn rows(&self, shown: &[usize]) -> Vec<Row> {
        let mut rows = Vec::new();
        for group in shown.chunk_by(|&left, &right| heading(&self.items[left]) == heading(&self.items[right])) {
            rows.push(Row::Heading { label: heading(&self.items[group[0]]).to_owned(), count: group.len() });
            rows.extend(group.iter().map(|&position| {
                // A new version of a plan keeps its row. One that is put off gets another, so the cursor stays behind.
                let item = &self.items[position];
                let fault =
                    if let About::Fault(fault) = &item.about { Some((&fault.message, fault.line)) } else { None };
                Row::Item { position, key: key_of((&item.id, item.kind.is_plan(), item.is_later, fault)) }
            }));
        }
        rows
    }
}
