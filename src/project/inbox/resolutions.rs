//! The ways to settle an inbox item. Each front end gives them its own keys or commands, and adds none.

use crate::model::fault::Fault;
use crate::model::id::{MemoryId, TaskId};
use crate::model::memory::Memory;
use crate::model::memory::dispute::Dispute;
use crate::model::memory::proposal::{Proposal, ProposedChange};

/// Saying yes to an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Accept {
    ApprovePlan(TaskId),
    /// The approval came from a host's prompt, which a person may not have seen.
    ConfirmApproval(TaskId),
    CloseTask(TaskId),
    Work(TaskId),
    Reply(TaskId),
    /// The changes that got round the task's hold.
    TakeBackChanges(TaskId),
    KeepMemory(MemoryId),
    /// It is stale, and still true.
    ConfirmMemory(MemoryId),
    /// A pending one, which archives those that it replaces.
    KeepReplacement(MemoryId),
    KeepNewer(Dispute),
    Proposal {
        id: String,
        verb: &'static str,
    },
    Repair,
    ResumeQueue,
}

impl Accept {
    /// Whether it leaves a memory as it is and puts none away, so that it may be said to a whole group.
    pub fn only_keeps(&self) -> bool {
        matches!(self, Self::KeepMemory(_))
    }
}

/// Saying no to an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decline {
    SendPlanBack(TaskId),
    SendWorkBack(TaskId),
    KeepChanges(TaskId),
    ArchiveTask(TaskId),
    ArchiveMemory(MemoryId),
    DismissProposal(String),
    /// They do not disagree after all.
    KeepBoth(Dispute),
}

/// Going back to what held before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Revert {
    KeepOlder(Dispute),
}

/// Changing an item's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amend {
    Plan(TaskId),
    Brief(TaskId),
    Memory(MemoryId),
    /// One of its two memories.
    Either(Dispute),
    /// Accepts it in the person's own words.
    Proposal(String),
    /// `file` is given from the project's root.
    File {
        file: String,
        line: usize,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resolutions {
    pub accept: Option<Accept>,
    pub decline: Option<Decline>,
    pub amend: Option<Amend>,
    pub revert: Option<Revert>,
}

impl Resolutions {
    pub(super) fn of_plan(id: &TaskId) -> Self {
        Self {
            accept: Some(Accept::ApprovePlan(id.clone())),
            decline: Some(Decline::SendPlanBack(id.clone())),
            amend: Some(Amend::Plan(id.clone())),
            revert: None,
        }
    }

    pub(super) fn of_unconfirmed_approval(id: &TaskId) -> Self {
        Self { accept: Some(Accept::ConfirmApproval(id.clone())), ..Self::of_plan(id) }
    }

    pub(super) fn of_finished_task(id: &TaskId) -> Self {
        Self {
            accept: Some(Accept::CloseTask(id.clone())),
            decline: Some(Decline::ArchiveTask(id.clone())),
            amend: Some(Amend::Brief(id.clone())),
            revert: None,
        }
    }

    pub(super) fn of_closed_work(id: &TaskId) -> Self {
        Self {
            accept: Some(Accept::Work(id.clone())),
            decline: Some(Decline::SendWorkBack(id.clone())),
            amend: None,
            revert: None,
        }
    }

    pub(super) fn of_blocked_task(id: &TaskId) -> Self {
        Self {
            accept: Some(Accept::Reply(id.clone())),
            decline: None,
            amend: Some(Amend::Brief(id.clone())),
            revert: None,
        }
    }

    pub(super) fn of_bypassed_hold(id: &TaskId) -> Self {
        Self {
            accept: Some(Accept::TakeBackChanges(id.clone())),
            decline: Some(Decline::KeepChanges(id.clone())),
            amend: None,
            revert: None,
        }
    }

    pub(super) fn of_dispute(dispute: &Dispute) -> Self {
        Self {
            accept: Some(Accept::KeepNewer(dispute.clone())),
            decline: Some(Decline::KeepBoth(dispute.clone())),
            amend: Some(Amend::Either(dispute.clone())),
            revert: Some(Revert::KeepOlder(dispute.clone())),
        }
    }

    pub(super) fn of_memory(memory: &Memory) -> Self {
        let id = &memory.id;
        let replaces = memory.is_pending() && !memory.supersedes().is_empty();
        Self {
            accept: Some(if replaces { Accept::KeepReplacement(id.clone()) } else { Accept::KeepMemory(id.clone()) }),
            decline: Some(Decline::ArchiveMemory(id.clone())),
            amend: Some(Amend::Memory(id.clone())),
            revert: None,
        }
    }

    pub(super) fn of_stale_memory(memory: &Memory) -> Self {
        Self { accept: Some(Accept::ConfirmMemory(memory.id.clone())), ..Self::of_memory(memory) }
    }

    pub(super) fn of_proposal(proposal: &Proposal) -> Self {
        let amend = match proposal.change {
            ProposedChange::Add { .. } | ProposedChange::Merge(_) => Some(Amend::Proposal(proposal.id.clone())),
            ProposedChange::Confirm { ref id, .. } => Some(Amend::Memory(id.clone())),
            ProposedChange::Relink { .. } | ProposedChange::Archive(_) | ProposedChange::Respell { .. } => None,
        };
        Self {
            accept: Some(Accept::Proposal { id: proposal.id.clone(), verb: proposal.change.verb() }),
            decline: Some(Decline::DismissProposal(proposal.id.clone())),
            amend,
            revert: None,
        }
    }

    pub(super) fn of_fault(fault: &Fault) -> Self {
        Self {
            accept: if fault.fixable { Some(Accept::Repair) } else { None },
            decline: None,
            amend: fault.line.map(|line| Amend::File { file: fault.file.clone(), line }),
            revert: None,
        }
    }
}
