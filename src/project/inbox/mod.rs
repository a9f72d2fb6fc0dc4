//! Everything that waits for a person, most urgent first.

pub(super) mod asking;
mod bulk;
mod copies;
mod joining;
pub(super) mod postponing;
pub(super) mod queue;
mod resolutions;
pub(super) mod several;
mod task_items;

use std::hash::Hash;

use crate::model::activity::presence::Running;
use crate::model::activity::prompt::OpenPrompt;
use crate::model::activity::worktree::{Site, Worktree};
use crate::model::fault::Fault;
use crate::model::host::HostId;
use crate::model::memory::dispute::Dispute;
use crate::model::memory::proposal::Proposal;
use crate::model::memory::{Memories, Memory};
use crate::model::plan::fingerprint;
use crate::model::task::backlog::Backlog;
use crate::model::task::evidence::Concern;
use crate::model::text::one_line;
use crate::model::time::Time;
pub use crate::project::inbox::bulk::{Answer, Bulk};
pub use crate::project::inbox::resolutions::{Accept, Amend, Decline, Resolutions, Revert};
use crate::project::memories::code::verifying;
use crate::project::memories::code::verifying::{Verification, Verifications};
use crate::project::memories::proposals;
use crate::project::memories::proposals::OpenProposals;
use crate::store::Store;
use crate::store::config;
use crate::store::local::later;
use crate::store::local::later::Later;

/// The next comes up as one is settled.
const SUGGESTIONS_AT_ONCE: usize = 5;
const FINDINGS_AT_ONCE: usize = 3;
const STALE_AT_ONCE: usize = 10;

/// In order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A session has stopped at its host's own question or permission prompt.
    Asking,
    /// A fault that hides entries or blocks changes.
    Damage,
    /// The code changed while a plan held edits.
    HoldBypassed,
    Blocked,
    /// The queue has stopped, or no agent can start any of its tasks.
    QueueStopped,
    Drifted,
    Submitted,
    Amended,
    Unconfirmed(HostId),
    /// An agent has closed it.
    ToAccept,
    Finished,
    /// The code that a memory rests on has changed.
    Stale,
    Pending,
    Unreviewed,
    /// Two memories disagree.
    Dispute,
    /// A lesson from a session, or an agent's doubt about a memory.
    Suggestion,
    Fault,
    Upkeep,
    /// A memory that was imported or has no source, which shows only on request.
    Older,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Asking => "session_asking",
            Self::Damage | Self::Fault => "fault",
            Self::HoldBypassed => "hold_bypassed",
            Self::Blocked => "task_blocked",
            Self::QueueStopped => "queue_stopped",
            Self::ToAccept => "task_to_accept",
            Self::Drifted => "plan_drifted",
            Self::Submitted => "plan_submitted",
            Self::Amended => "plan_amended",
            Self::Unconfirmed(_) => "approval_to_confirm",
            Self::Finished => "task_finished",
            Self::Pending => "memory_pending",
            Self::Stale => "memory_stale",
            Self::Unreviewed => "memory_unreviewed",
            Self::Dispute => "memory_disputed",
            Self::Suggestion => "suggestion",
            Self::Upkeep => "upkeep",
            Self::Older => "memory_without_source",
        }
    }

    /// Nothing for a kind that is never about a task.
    pub fn task_need(self) -> Option<TaskNeed> {
        match self {
            Self::Drifted | Self::Submitted | Self::Amended | Self::Unconfirmed(_) => Some(TaskNeed::PlanDecision),
            Self::ToAccept | Self::Finished => Some(TaskNeed::WorkDecision),
            Self::Blocked => Some(TaskNeed::Answer),
            Self::HoldBypassed => Some(TaskNeed::HoldDecision),
            Self::Asking
            | Self::Damage
            | Self::QueueStopped
            | Self::Pending
            | Self::Stale
            | Self::Unreviewed
            | Self::Dispute
            | Self::Suggestion
            | Self::Fault
            | Self::Upkeep
            | Self::Older => None,
        }
    }

    pub fn is_plan(self) -> bool {
        self.task_need() == Some(TaskNeed::PlanDecision)
    }
}

/// What a task in the inbox waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaskNeed {
    PlanDecision,
    WorkDecision,
    Answer,
    HoldDecision,
}

/// Positions are in the tasks and memories of the item's site, as the inbox was made from them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum About {
    Task(usize),
    Memory(usize),
    Fault(Fault),
    Proposal(Proposal),
    Dispute(Dispute),
    Prompt(OpenPrompt),
    Queue,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    pub about: About,
    /// Whose files it is read from and decided in.
    pub site: Site,
    /// The worktree of the session that waits for it, or of its changes, if that is not this one.
    pub waits_in: Option<Worktree>,
    /// A task's, memory's, proposal's or session's id, or a fault's file.
    pub id: String,
    pub title: String,
    /// Changes with the text to decide on, so that a new version is not put off with the old one.
    pub key: String,
    /// The agent that cannot go on until this is decided.
    pub holds: Option<String>,
    /// What accepting it would drop, in a sentence that has to be shown with it.
    pub loss: Option<String>,
    /// What speaks against a task's work, worst first.
    pub concerns: Vec<Concern>,
    /// What an agent asks or did, or why a memory is stale.
    pub text: Option<String>,
    pub verification: Option<Verification>,
    pub is_later: bool,
    pub resolutions: Resolutions,
}

impl Item {
    fn new(kind: Kind, about: About, id: &str, title: String, content: &[u8], resolutions: Resolutions) -> Self {
        let key = format!("{} {id} {:.12}", kind.as_str(), fingerprint(content));
        Self {
            kind,
            about,
            site: Site::Here,
            waits_in: None,
            id: id.to_owned(),
            title,
            key,
            holds: None,
            loss: None,
            concerns: Vec::new(),
            text: None,
            verification: None,
            is_later: false,
            resolutions,
        }
    }

    fn of_memory(kind: Kind, position: usize, memory: &Memory) -> Self {
        Self::new(
            kind,
            About::Memory(position),
            &memory.id,
            memory.headline(),
            memory.summary.as_bytes(),
            Resolutions::of_memory(memory),
        )
    }

    fn of_stale(position: usize, memory: &Memory) -> Self {
        let reason = memory.code.as_ref().map(|code| code.reason());
        let about = About::Memory(position);
        let resolutions = Resolutions::of_stale_memory(memory);
        let item = Self::new(Kind::Stale, about, &memory.id, memory.headline(), memory.summary.as_bytes(), resolutions);
        Self { text: reason, ..item }
    }

    fn of_dispute(dispute: &Dispute, memories: &Memories) -> Self {
        let title = one_line(&dispute.disagreement.sides[1].statement);
        let about = About::Dispute(dispute.clone());
        let item = Self::new(Kind::Dispute, about, &dispute.id, title, &[], Resolutions::of_dispute(dispute));
        let mut saying_more = Vec::new();
        for (id, side) in dispute.memories.iter().zip(&dispute.disagreement.sides) {
            if memories.find(id).is_ok_and(|memory| memory.summary.len() > 2 * side.statement.len()) {
                saying_more.push(memories.shown(id));
            }
        }
        let pinned = dispute.memories.iter().find(|id| memories.find(id).is_ok_and(|memory| memory.pinned));
        let loss = match pinned {
            Some(id) => Some(format!("{} is pinned, and archiving it drops that", memories.shown(id))),
            None if saying_more.is_empty() => None,
            None => Some(format!("Archiving {} drops more than this", saying_more.join(" or "))),
        };
        Self { loss, ..item }
    }

    fn of_fault(fault: &Fault) -> Self {
        let kind = if fault.kind.is_damage() { Kind::Damage } else { Kind::Fault };
        Self::new(
            kind,
            About::Fault(fault.clone()),
            &fault.file,
            fault.message.clone(),
            fault.message.as_bytes(),
            Resolutions::of_fault(fault),
        )
    }

    pub fn proposal(&self) -> Option<&Proposal> {
        if let About::Proposal(proposal) = &self.about { Some(proposal) } else { None }
    }

    /// The other worktree that it is marked with.
    pub fn worktree(&self) -> Option<&Worktree> {
        self.waits_in.as_ref().or(self.site.other())
    }

    /// Its subtasks are done, and accepting it accepts them.
    fn is_finished_feature(&self) -> bool {
        self.kind == Kind::Finished && matches!(self.resolutions.accept, Some(Accept::Work(_)))
    }

    /// The kind that it is listed with. A finished feature leads the work that it stands for.
    pub fn shown_as(&self) -> Kind {
        if self.is_finished_feature() { Kind::ToAccept } else { self.kind }
    }

    /// Whether it adds to the number that the header shows.
    pub fn counts(&self) -> bool {
        !self.is_later && self.kind != Kind::Older
    }
}

/// The items that take reading files to find. Faults are looked for apart, since that takes longest.
#[derive(Clone, Debug, Default)]
pub struct Inbox {
    items: Vec<Item>,
    later: Later,
    /// The proposals that come up as others are settled.
    pub queued: usize,
}

pub fn is_older(memory: &Memory) -> bool {
    memory.is_live() && matches!(memory.source().as_deref(), None | Some("import")) && !memory.is_reviewed()
}

fn waits_for(session: &Running, item: &Item) -> bool {
    let task = if item.kind.is_plan() { &session.held_by } else { &session.task };
    session.id == item.id || task.as_deref() == Some(&item.id)
}

impl Inbox {
    pub(super) fn read(store: &Store, backlog: &Backlog, memories: &Memories, running: &[Running], now: Time) -> Self {
        let mut inbox =
            Self { items: task_items::find(store, backlog, running), later: later::read(store, now), queued: 0 };
        let open = OpenProposals::read(store, memories);
        let shows_stale = config::settings(store).upkeep;
        if shows_stale {
            inbox.add_stale(store, memories, &open.suggestions);
        }
        for (position, memory) in memories.all.iter().enumerate().rev() {
            // Whatever settles a stale one also reviews it, or puts it away.
            if memory.awaits_review() && !(shows_stale && memory.is_live() && memory.is_stale()) {
                let kind = if memory.is_pending() { Kind::Pending } else { Kind::Unreviewed };
                inbox.items.push(Item::of_memory(kind, position, memory));
            }
        }
        inbox.items.extend(asking::items(running));
        for item in inbox.items.iter_mut().filter(|item| item.holds.is_some()) {
            let waiting = running.iter().find(|session| waits_for(session, item));
            item.waits_in = waiting.map(|session| session.worktree.clone()).filter(|other| other.root != store.root());
        }
        inbox.items.extend(open.disputes.iter().map(|dispute| Item::of_dispute(dispute, memories)));
        inbox.queued += open.more_disputes;
        inbox.add_proposals(Kind::Suggestion, &open.suggestions, SUGGESTIONS_AT_ONCE, memories);
        inbox.add_proposals(Kind::Upkeep, &open.findings, FINDINGS_AT_ONCE, memories);
        inbox
    }

    fn add_stale(&mut self, store: &Store, memories: &Memories, suggestions: &[Proposal]) {
        let mut room = STALE_AT_ONCE;
        for memory in verifying::unanswered(memories, suggestions) {
            let [position] = memories.candidates(&memory.id)[..] else { continue };
            let item = Item::of_stale(position, memory);
            if self.make_room(&item, &mut room) {
                self.items.push(Item { verification: Verifications::of(store).state_of(memory), ..item });
            }
        }
    }

    /// One that is put off takes none of the `room`, and one that finds none is counted as queued.
    fn make_room(&mut self, item: &Item, room: &mut usize) -> bool {
        if self.later.contains_key(&item.key) {
            return true;
        }
        if *room == 0 {
            self.queued += 1;
            return false;
        }
        *room -= 1;
        true
    }

    fn add_proposals(&mut self, kind: Kind, open: &[Proposal], mut room: usize, memories: &Memories) {
        for proposal in open {
            let about = About::Proposal(proposal.clone());
            let item =
                Item::new(kind, about, &proposal.id, proposal.title.clone(), &[], Resolutions::of_proposal(proposal));
            if self.make_room(&item, &mut room) {
                self.items.push(Item { loss: proposals::loss(proposal, memories), ..item });
            }
        }
    }

    pub fn items(&self, faults: &[Fault], memories: &Memories, with_older: bool) -> Vec<Item> {
        let mut items = self.items.clone();
        items.extend(faults.iter().filter(|fault| fault.counts()).map(Item::of_fault));
        if with_older {
            let older = memories.all.iter().enumerate().rev().filter(|(_, memory)| is_older(memory));
            items.extend(older.map(|(position, memory)| Item::of_memory(Kind::Older, position, memory)));
        }
        for item in items.iter_mut().filter(|item| item.site == Site::Here) {
            item.is_later = self.later.contains_key(&item.key);
        }
        items.sort_by_key(|item| (item.is_later, item.holds.is_none(), item.shown_as(), !item.is_finished_feature()));
        items
    }
}
