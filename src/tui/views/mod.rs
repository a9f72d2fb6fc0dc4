//! Each view's rows and switches. Nothing here draws.

mod backlog;
mod context;
mod graph;
mod inbox;
mod list;
mod stats;
mod timeline;

use crate::model::query::{Query, Searched, tokens};
use crate::model::time::Time;
use crate::search::Highlighter;
pub use crate::tui::views::backlog::{BOARD_COLUMNS, BacklogView, CARD_ROWS, Sort};
pub use crate::tui::views::context::ContextView;
pub use crate::tui::views::graph::GraphView;
pub use crate::tui::views::inbox::InboxView;
pub use crate::tui::views::list::{List, Row, keep_in_view, key_of};
pub use crate::tui::views::stats::StatsView;
pub use crate::tui::views::timeline::{audit_rows, memory_rows};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Backlog,
    Graph,
    Memory,
    Audit,
    Inbox,
    Context,
    Stats,
}

/// What a row stands for, by its position in the data of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Task(usize),
    Memory(usize),
    Audit(usize),
    /// A fault or a proposal, among the inbox's items.
    Item(usize),
    Section(usize),
}

impl View {
    pub const ALL: [Self; 7] =
        [Self::Backlog, Self::Graph, Self::Memory, Self::Audit, Self::Inbox, Self::Context, Self::Stats];

    pub fn name(self) -> &'static str {
        ["backlog", "graph", "memory", "audit", "inbox", "context", "stats"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Backlog", "Graph", "Memory", "Audit", "Inbox", "Context", "Stats"][self as usize]
    }

    pub fn shows_tasks(self) -> bool {
        matches!(self, Self::Backlog | Self::Graph)
    }
}

/// What every view has: rows, and the search that chose them.
#[derive(Default)]
pub struct Pane {
    pub list: List,
    pub search: String,
    /// Why part of the search is being ignored.
    pub search_error: Option<String>,
    /// What was selected when the search line opened, to go back to if it is cancelled.
    pub before_search: Option<u64>,
    pub highlighter: Highlighter,
    pub matches: usize,
    pub is_ranked: bool,
    pub shows_archive: bool,
    /// Whether the rows must be worked out again before they are used.
    pub is_stale: bool,
}

impl Pane {
    /// A filter that is half typed is left out, so that the list does not blank on the way to `is:ready`.
    pub fn query(&mut self, searched: Searched<'_>, now: Time) -> Query {
        let parse = |text: &str| Query::parse_for(searched, text, now);
        let parsed = parse(&self.search);
        self.search_error = parsed.as_ref().err().map(ToString::to_string);
        parsed.unwrap_or_else(|_| {
            let sound: Vec<&str> = tokens(&self.search).filter(|token| parse(token).is_ok()).collect();
            parse(&sound.join(" ")).unwrap_or_default()
        })
    }

    pub fn has_term(&self, term: &str) -> bool {
        tokens(&self.search).any(|token| token.eq_ignore_ascii_case(term))
    }

    /// The search with `key:value` added or removed. It replaces another value of a key that can have only one.
    pub fn with_term_toggled(&self, term: &str) -> String {
        let key = term.split_inclusive(':').next().filter(|key| !["tag:", "is:"].contains(key));
        let others = tokens(&self.search)
            .filter(|token| !token.eq_ignore_ascii_case(term) && !key.is_some_and(|key| token.starts_with(key)));
        let added = Some(term).filter(|term| !self.has_term(term));
        others.chain(added).map(|token| format!("{token} ")).collect()
    }
}
