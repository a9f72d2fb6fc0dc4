//! The names of the views. What each one does is in its folder under `views`.

use strum::EnumCount;

/// In the order of the tabs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumCount)]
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

impl View {
    pub const ALL: [Self; Self::COUNT] =
        [Self::Backlog, Self::Graph, Self::Memory, Self::Audit, Self::Inbox, Self::Context, Self::Stats];

    /// What the command line and the key reference call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Backlog => "backlog",
            Self::Graph => "graph",
            Self::Memory => "memory",
            Self::Audit => "audit",
            Self::Inbox => "inbox",
            Self::Context => "context",
            Self::Stats => "stats",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Backlog => "Backlog",
            Self::Graph => "Graph",
            Self::Memory => "Memory",
            Self::Audit => "Audit",
            Self::Inbox => "Inbox",
            Self::Context => "Context",
            Self::Stats => "Stats",
        }
    }

    /// The view that many tabs away, counting round.
    pub fn cycled(self, by: isize) -> Self {
        Self::ALL[(self as isize + by).rem_euclid(Self::ALL.len() as isize) as usize]
    }
}
