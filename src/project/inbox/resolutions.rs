//! The ways to settle an inbox item. Each front end gives them its own keys or commands, and adds none.

use crate::model::fault::Fault;
use crate::model::id::{MemoryId, TaskId};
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
    Proposal {
        id: String,
        verb: &'static str,
    },
    Repair,
    ResumeQueue,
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
}

/// Changing an item's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amend {
    Plan(TaskId),
    Brief(TaskId),
    Memory(MemoryId),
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
}

impl Resolutions {
    pub(super) fn of_plan(id: &TaskId) -> Self {
        Self {
            accept: Some(Accept::ApprovePlan(id.clone())),
            decline: Some(Decline::SendPlanBack(id.clone())),
            amend: Some(Amend::Plan(id.clone())),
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
        }
    }

    pub(super) fn of_closed_work(id: &TaskId) -> Self {
        Self { accept: Some(Accept::Work(id.clone())), decline: Some(Decline::SendWorkBack(id.clone())), amend: None }
    }

    pub(super) fn of_blocked_task(id: &TaskId) -> Self {
        Self { accept: Some(Accept::Reply(id.clone())), decline: None, amend: Some(Amend::Brief(id.clone())) }
    }

    pub(super) fn of_bypassed_hold(id: &TaskId) -> Self {
        Self {
            accept: Some(Accept::TakeBackChanges(id.clone())),
            decline: Some(Decline::KeepChanges(id.clone())),
            amend: None,
        }
    }

    pub(super) fn of_memory(id: &MemoryId) -> Self {
        Self {
            accept: Some(Accept::KeepMemory(id.clone())),
            decline: Some(Decline::ArchiveMemory(id.clone())),
            amend: Some(Amend::Memory(id.clone())),
        }
    }

    pub(super) fn of_stale_memory(id: &MemoryId) -> Self {
        Self { accept: Some(Accept::ConfirmMemory(id.clone())), ..Self::of_memory(id) }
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
        }
    }

    pub(super) fn of_fault(fault: &Fault) -> Self {
        Self {
            accept: if fault.fixable { Some(Accept::Repair) } else { None },
            decline: None,
            amend: fault.line.map(|line| Amend::File { file: fault.file.clone(), line }),
        }
    }
}
