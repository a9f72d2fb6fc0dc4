//! A folder for each view. `tasks` has what the backlog and the graph share, and `common` what any view may use.
//!
//! A new view is a variant of [`View`], a folder with a type that implements [`ViewModel`], and its rows in the command
//! table. The compiler points at the two matches below.

mod audit;
mod backlog;
pub mod common;
mod context;
mod graph;
pub mod inbox;
mod memory;
pub mod model;
pub mod queue;
mod stats;
pub mod tasks;

use crate::tui::view::View;
use crate::tui::views::audit::AuditView;
use crate::tui::views::backlog::BacklogView;
use crate::tui::views::context::ContextView;
use crate::tui::views::graph::GraphView;
use crate::tui::views::inbox::InboxView;
use crate::tui::views::memory::MemoryView;
use crate::tui::views::model::ViewModel;
use crate::tui::views::queue::QueueView;
use crate::tui::views::stats::StatsView;

#[derive(Default)]
pub struct Views {
    pub backlog: BacklogView,
    pub graph: GraphView,
    pub memory: MemoryView,
    pub audit: AuditView,
    pub inbox: InboxView,
    pub context: ContextView,
    pub stats: StatsView,
    pub queue: QueueView,
}

impl Views {
    pub fn get(&self, view: View) -> &dyn ViewModel {
        match view {
            View::Backlog => &self.backlog,
            View::Graph => &self.graph,
            View::Memory => &self.memory,
            View::Audit => &self.audit,
            View::Inbox => &self.inbox,
            View::Context => &self.context,
            View::Stats => &self.stats,
            View::Queue => &self.queue,
        }
    }

    pub fn get_mut(&mut self, view: View) -> &mut dyn ViewModel {
        match view {
            View::Backlog => &mut self.backlog,
            View::Graph => &mut self.graph,
            View::Memory => &mut self.memory,
            View::Audit => &mut self.audit,
            View::Inbox => &mut self.inbox,
            View::Context => &mut self.context,
            View::Stats => &mut self.stats,
            View::Queue => &mut self.queue,
        }
    }
}
