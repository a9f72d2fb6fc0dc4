//! Everything that waits for a person, most urgent first.

mod resolutions;

use chrono::TimeDelta;

use crate::error::Result;
use crate::model::activity::presence::Running;
use crate::model::fault::Fault;
use crate::model::memory::proposal::Proposal;
use crate::model::memory::{Memories, Memory};
use crate::model::plan::{PlanState, fingerprint};
use crate::model::task::backlog::Backlog;
use crate::model::task::{Place, Status, Task};
pub use crate::project::inbox::resolutions::{Accept, Amend, Decline, Resolutions};
use crate::project::memories::proposals;
use crate::project::{OperationReport, Project};
use crate::store::local::marks::{LATER, Later};
use crate::store::transaction::Transaction;

const LATER_BY: TimeDelta = TimeDelta::hours(24);
/// The next comes up as one is settled.
const SUGGESTIONS_AT_ONCE: usize = 5;
const FINDINGS_AT_ONCE: usize = 3;

/// In order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A fault that hides entries or blocks changes.
    Damage,
    Drifted,
    Submitted,
    Amended,
    Unconfirmed,
    Finished,
    Pending,
    Unreviewed,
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
            Self::Damage | Self::Fault => "fault",
            Self::Drifted => "plan_drifted",
            Self::Submitted => "plan_submitted",
            Self::Amended => "plan_amended",
            Self::Unconfirmed => "approval_to_confirm",
            Self::Finished => "task_finished",
            Self::Pending => "memory_pending",
            Self::Unreviewed => "memory_unreviewed",
            Self::Suggestion => "suggestion",
            Self::Upkeep => "upkeep",
            Self::Older => "memory_without_source",
        }
    }

    pub fn is_plan(self) -> bool {
        match self {
            Self::Drifted | Self::Submitted | Self::Amended | Self::Unconfirmed => true,
            Self::Damage
            | Self::Finished
            | Self::Pending
            | Self::Unreviewed
            | Self::Suggestion
            | Self::Fault
            | Self::Upkeep
            | Self::Older => false,
        }
    }
}

/// Positions are in the tasks and memories that the inbox was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum About {
    Task(usize),
    Memory(usize),
    Fault(Fault),
    Proposal(Proposal),
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    pub about: About,
    /// A task's, memory's or proposal's id, or a fault's file.
    pub id: String,
    pub title: String,
    /// Changes with the text to decide on, so that a new version is not put off with the old one.
    pub key: String,
    /// The agent that cannot go on until this is decided.
    pub holds: Option<String>,
    /// What accepting it would drop, in a sentence that has to be shown with it.
    pub loss: Option<String>,
    pub is_later: bool,
    pub resolutions: Resolutions,
}

impl Item {
    fn new(kind: Kind, about: About, id: &str, title: String, content: &[u8], resolutions: Resolutions) -> Self {
        let key = format!("{} {id} {:.12}", kind.as_str(), fingerprint(content));
        Self { kind, about, id: id.to_owned(), title, key, holds: None, loss: None, is_later: false, resolutions }
    }

    fn of_memory(kind: Kind, position: usize, memory: &Memory) -> Self {
        Self::new(
            kind,
            About::Memory(position),
            &memory.id,
            memory.headline(),
            memory.summary.as_bytes(),
            Resolutions::of_memory(&memory.id),
        )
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

impl Inbox {
    pub fn items(&self, faults: &[Fault], memories: &Memories, with_older: bool) -> Vec<Item> {
        let older = memories.all.iter().enumerate().rev().filter(|(_, memory)| with_older && is_older(memory));
        let older = older.map(|(position, memory)| Item::of_memory(Kind::Older, position, memory));
        let faults = faults.iter().filter(|fault| fault.counts()).map(Item::of_fault);
        let mut items: Vec<Item> = self.items.iter().cloned().chain(faults).chain(older).collect();
        items.iter_mut().for_each(|item| item.is_later = self.later.contains_key(&item.key));
        items.sort_by_key(|item| (item.is_later, item.holds.is_none(), item.kind));
        items
    }
}

impl Project {
    pub fn inbox(&self, backlog: &Backlog, memories: &Memories, running: &[Running]) -> Inbox {
        let mut tasks: Vec<(usize, (Kind, Resolutions))> =
            backlog.live().filter_map(|position| Some((position, self.need(&backlog.tasks[position])?))).collect();
        // Two tasks with one id share a folder, and neither can be decided on.
        tasks.retain(|(position, _)| !backlog.is_duplicate(*position));
        tasks.sort_by_key(|(position, _)| &backlog.tasks[*position].priority);
        let tasks = tasks.into_iter().map(|(position, (kind, resolutions))| {
            let task = &backlog.tasks[position];
            let plan = self.plan(task);
            let held = running.iter().find(|session| kind.is_plan() && session.held_by.as_ref() == Some(&task.id));
            let item =
                Item::new(kind, About::Task(position), &task.id, task.title.clone(), plan.under_review(), resolutions);
            Item { holds: held.map(|session| session.agent.clone()), ..item }
        });
        let [suggestions, findings] = proposals::open(&self.store, memories);
        let unreviewed = memories.all.iter().enumerate().rev().filter(|(_, memory)| memory.awaits_review());
        let unreviewed = unreviewed.map(|(position, memory)| {
            Item::of_memory(if memory.is_pending() { Kind::Pending } else { Kind::Unreviewed }, position, memory)
        });
        let mut later = self.store.later();
        later.retain(|_, until| *until > self.now());
        let (mut items, mut queued): (Vec<Item>, _) = (tasks.chain(unreviewed).collect(), 0);
        for (kind, proposals, mut room) in
            [(Kind::Suggestion, suggestions, SUGGESTIONS_AT_ONCE), (Kind::Upkeep, findings, FINDINGS_AT_ONCE)]
        {
            for proposal in proposals {
                let item = Item::new(
                    kind,
                    About::Proposal(proposal.clone()),
                    &proposal.id,
                    proposal.title.clone(),
                    &[],
                    Resolutions::of_proposal(&proposal),
                );
                if !later.contains_key(&item.key) {
                    if room == 0 {
                        queued += 1;
                        continue;
                    }
                    room -= 1;
                }
                items.push(Item { loss: proposals::loss(&proposal, memories), ..item });
            }
        }
        Inbox { items, later, queued }
    }

    /// An approval that nobody gave matters also after the agent has closed the task.
    fn need(&self, task: &Task) -> Option<(Kind, Resolutions)> {
        match task.plan.state {
            _ if task.place == Place::Archive || task.status == Status::Cancelled => None,
            _ if task.plan.is_unconfirmed => Some((Kind::Unconfirmed, Resolutions::of_unconfirmed_approval(&task.id))),
            _ if task.is_closed() => None,
            PlanState::Drifted => Some((Kind::Drifted, Resolutions::of_plan(&task.id))),
            PlanState::Submitted => Some((Kind::Submitted, Resolutions::of_plan(&task.id))),
            PlanState::Amended => Some((Kind::Amended, Resolutions::of_plan(&task.id))),
            // A damaged log is in the inbox as a fault.
            PlanState::ChangesRequested | PlanState::Unreadable => None,
            _ => self.looks_finished(task).then(|| (Kind::Finished, Resolutions::of_finished_task(&task.id))),
        }
    }

    /// Every step is ticked or, where there are none, the tests have passed on its edits.
    fn looks_finished(&self, task: &Task) -> bool {
        match task.plan.steps {
            _ if task.status == Status::Blocked => false,
            0 => {
                task.status == Status::InProgress && {
                    let evidence_log = self.store.evidence_log(task);
                    !evidence_log.files.is_empty() && evidence_log.has_passed()
                }
            }
            steps => task.plan.ticked == steps,
        }
    }
}

pub(super) fn postpone(tx: &mut Transaction<'_>, key: &str, name: &str, is_later: bool) -> Result<OperationReport> {
    let mut later = tx.store.later();
    later.retain(|own, until| own != key && *until > tx.now);
    later.extend(is_later.then(|| (key.to_owned(), tx.now + LATER_BY)));
    tx.write(LATER, Some(serde_json::to_vec(&later).unwrap_or_default()), false)?;
    let summary = if is_later { format!("Put {name} off for a day") } else { format!("Brought {name} back") };
    Ok(OperationReport::general(summary))
}
