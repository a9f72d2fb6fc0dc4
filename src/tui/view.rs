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
    /// It has a tab only while something is queued.
    Queue,
}

impl View {
    pub const ALL: [Self; Self::COUNT] =
        [Self::Backlog, Self::Graph, Self::Memory, Self::Audit, Self::Inbox, Self::Context, Self::Stats, Self::Queue];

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
            Self::Queue => "queue",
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
            Self::Queue => "Queue",
        }
    }

    /// The views that have a tab while this one shows.
    pub fn tabs(self, has_queue: bool) -> &'static [Self] {
        if has_queue || self == Self::Queue { &Self::ALL } else { &Self::ALL[..Self::Queue as usize] }
    }

    /// The view that many tabs away, counting round.
    pub fn cycled(self, by: isize, has_queue: bool) -> Self {
        let tabs = self.tabs(has_queue);
        tabs[(self as isize + by).rem_euclid(tabs.len() as isize) as usize]
    }
}
