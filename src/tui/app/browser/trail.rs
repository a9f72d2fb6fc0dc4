//! Where each jump started, the latest last.

use crate::tui::state::detail::TaskTab;
use crate::tui::view::View;
use crate::tui::widgets::list::RowKey;

#[derive(Clone, Copy)]
pub struct Departure {
    pub view: View,
    pub row: RowKey,
    pub task_tab: TaskTab,
}

#[derive(Default)]
pub struct Trail(Vec<Departure>);

impl Trail {
    /// A jump from a view without a selection leaves no trace.
    pub fn note(&mut self, departure: Option<Departure>) {
        if let Some(departure) = departure {
            self.0.push(departure);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn step_back(&mut self) -> Option<Departure> {
        self.0.pop()
    }
}
