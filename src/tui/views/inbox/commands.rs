//! What the keys mean in the inbox.
//!
//! Whether a key can settle an item, its word in the footer and what it does all come from the item's resolutions.
//! Every match on them is exhaustive, so that a new resolution cannot fall into an old one's meaning.

use crate::model::id::{MemoryRef, TaskRef};
use crate::model::memory::Memory;
use crate::model::memory::dispute::Verdict;
use crate::model::review::changes::fingerprint_of;
use crate::model::task::{Status, Task};
use crate::project::inbox::{About, Accept, Amend, Decline, Item, Kind, Resolutions, Revert, TaskNeed};
use crate::project::{Document, PlanAction, QueueEdit, Request, WorkAction};
use crate::tui::action::Action;
use crate::tui::state::data::Data;
use crate::tui::state::detail::TaskTab;
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::response::{Offer, PlanCommand, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::inbox::{dispute, proposal};
use crate::tui::views::memory::commands::{MemoryCommand, confirm_memories, keep_memories, send_to_verify};
use crate::tui::views::tasks::commands::{
    edit_task_file, offer_decision, offer_to_open_plan, offer_to_revert, set_status,
};

const NO_PLAN: &str = "there is no plan to decide on here";

#[derive(Clone, Copy)]
pub enum InboxCommand {
    Search,
    ToggleOlder,
    KeepAll,
    OnItem(ItemCommand),
}

#[derive(Clone, Copy)]
pub enum ItemCommand {
    Accept,
    Decline(DeclineKey),
    Amend,
    Postpone,
    TogglePin,
    /// Sends the stale memories to an agent.
    Verify,
    /// Opens a plan that waits for a decision.
    Review,
    /// Opens a task's changes.
    ReviewWork,
    /// Opens the plan of any task that has one.
    OpenPlan,
    Revert,
}

/// Saying no has two keys: one for what goes back to an agent, and one for what is put away.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclineKey {
    SendBack,
    Archive,
}

impl InboxCommand {
    pub fn of(action: Action, selected: Option<&Item>) -> Option<Self> {
        let command = match action {
            Action::Search => return Some(Self::Search),
            Action::ToggleOlder => return Some(Self::ToggleOlder),
            Action::KeepAll => return Some(Self::KeepAll),
            Action::Approve => ItemCommand::Accept,
            Action::SendBack => ItemCommand::Decline(DeclineKey::SendBack),
            Action::Archive => ItemCommand::Decline(DeclineKey::Archive),
            Action::Edit => ItemCommand::Amend,
            Action::Later => ItemCommand::Postpone,
            Action::Pin => ItemCommand::TogglePin,
            Action::Send => ItemCommand::Verify,
            Action::Open if selected.is_some_and(|item| item.kind.is_plan()) => ItemCommand::Review,
            Action::Open | Action::Diff if selected.is_some_and(is_about_changes) => ItemCommand::ReviewWork,
            Action::Diff => ItemCommand::OpenPlan,
            Action::Revert => ItemCommand::Revert,
            _ => return None,
        };
        Some(Self::OnItem(command))
    }
}

impl ItemCommand {
    pub fn offer(self, item: &Item, scene: &Scene<'_>) -> Offer {
        let task = task_of(item, scene.data);
        match self {
            Self::Accept => offer_to_accept(item, task),
            Self::Decline(key) => offer_to_decline(key, item, task),
            Self::Amend => offer_to_amend(item),
            Self::Postpone if item.is_later => Offer::Worded("now"),
            Self::Postpone => Offer::Available,
            Self::TogglePin => Offer::only_if(memory_of(item, scene.data).is_some(), "only a memory can be pinned"),
            Self::Verify => Offer::only_if(item.kind == Kind::Stale, "only stale memories are sent from here"),
            Self::Review if scene.detail.is_focused => Offer::Idle,
            Self::Review => Offer::Worded("review"),
            Self::ReviewWork => Offer::Worded("review"),
            Self::OpenPlan => offer_to_open_plan(task),
            Self::Revert => match (&item.resolutions.revert, task) {
                (Some(Revert::KeepOlder(_)), _) => Offer::Worded("older"),
                (None, Some(task)) if item.kind.is_plan() => offer_to_revert(task, scene.detail.files()),
                (None, _) => Offer::refused(NO_PLAN),
            },
        }
    }

    /// Nothing for a command that was not on offer.
    pub fn run(self, item: &Item, scene: &Scene<'_>) -> Option<Response> {
        let data = scene.data;
        let Resolutions { accept, decline, amend, revert } = &item.resolutions;
        let response = match self {
            Self::Accept => run_accept(accept.as_ref()?, scene),
            Self::Decline(_) => run_decline(decline.as_ref()?),
            Self::Amend => run_amend(amend.as_ref()?, item, scene)?,
            Self::Postpone => Response::perform(Request::Postpone {
                key: item.key.clone(),
                name: item.id.clone(),
                is_later: !item.is_later,
            }),
            Self::TogglePin => MemoryCommand::TogglePin.run(memory_of(item, data), scene),
            Self::Verify => send_to_verify(Vec::new(), scene),
            Self::Review | Self::OpenPlan => Response::Plan(PlanCommand::Review, task_of(item, data)?.id.clone()),
            Self::ReviewWork if item.kind.task_need() == Some(TaskNeed::HoldDecision) => {
                Response::ReviewPastHold(task_of(item, data)?.id.clone())
            }
            Self::ReviewWork => Response::ReviewWork(task_of(item, data)?.id.clone()),
            Self::Revert => match revert {
                Some(Revert::KeepOlder(dispute)) => Response::perform(Request::settling(dispute, Verdict::Older)),
                None => Response::Plan(PlanCommand::Decide(PlanAction::Revert), task_of(item, data)?.id.clone()),
            },
        };
        Some(response)
    }
}

fn is_about_changes(item: &Item) -> bool {
    matches!(item.kind.task_need(), Some(TaskNeed::WorkDecision | TaskNeed::HoldDecision))
}

fn task_of<'a>(item: &Item, data: &'a Data) -> Option<&'a Task> {
    if let About::Task(position) = item.about { Some(data.task(position)) } else { None }
}

fn memory_of<'a>(item: &Item, data: &'a Data) -> Option<&'a Memory> {
    if let About::Memory(position) = item.about { Some(data.memory(position)) } else { None }
}

fn offer_on_plan(action: PlanAction, task: Option<&Task>, word: &'static str) -> Offer {
    match task {
        Some(task) => offer_decision(action, task, Offer::Worded(word)),
        None => Offer::refused(NO_PLAN),
    }
}

fn offer_to_accept(item: &Item, task: Option<&Task>) -> Offer {
    match &item.resolutions.accept {
        Some(Accept::ApprovePlan(_)) => offer_on_plan(PlanAction::Approve, task, "approve"),
        Some(Accept::ConfirmApproval(_)) => offer_on_plan(PlanAction::Approve, task, "confirm"),
        Some(Accept::CloseTask(_)) => Offer::Worded("done"),
        Some(Accept::Work(_)) => Offer::Worded("accept"),
        Some(Accept::Reply(_)) => Offer::Worded("reply"),
        Some(Accept::TakeBackChanges(_)) => Offer::Worded("take back"),
        Some(Accept::KeepMemory(_) | Accept::KeepReplacement(_)) => Offer::Worded("keep"),
        Some(Accept::KeepNewer(_)) => Offer::Worded("newer"),
        Some(Accept::ConfirmMemory(_)) => Offer::Worded("still true"),
        Some(Accept::Proposal { verb, .. }) => Offer::Worded(verb),
        Some(Accept::Repair) => Offer::Worded("repair"),
        Some(Accept::ResumeQueue) => Offer::Worded("resume"),
        None => match item.about {
            About::Queue => Offer::refused("the queue goes on by itself once that is done"),
            About::Fault(_) => Offer::refused("it cannot be repaired automatically"),
            About::Prompt(ref prompt) => Offer::Refused(format!("answer it in {}", prompt.host.name())),
            About::Task(_) | About::Memory(_) | About::Proposal(_) | About::Dispute(_) => {
                Offer::refused("there is nothing to accept")
            }
        },
    }
}

fn run_accept(accept: &Accept, scene: &Scene<'_>) -> Response {
    match accept {
        Accept::ApprovePlan(id) | Accept::ConfirmApproval(id) => {
            Response::Plan(PlanCommand::ApproveIfShown, id.clone())
        }
        Accept::CloseTask(id) => set_status(vec![TaskRef::from(id)], Status::Done),
        Accept::Work(id) => Response::perform(Request::DecideWork {
            id: TaskRef::from(id),
            action: WorkAction::Accept,
            note: None,
            shown: scene.detail.files().work.as_ref().map(|work| fingerprint_of(&work.changes)),
        }),
        Accept::Reply(id) => Response::prompt(format!("Reply on {id}"), Purpose::Reply(id.clone()), ""),
        Accept::TakeBackChanges(id) => Response::perform(Request::SettleHold { id: TaskRef::from(id), keeps: false }),
        Accept::KeepMemory(id) | Accept::KeepReplacement(id) => keep_memories(vec![MemoryRef::from(id)]),
        Accept::KeepNewer(dispute) => Response::perform(Request::settling(dispute, Verdict::Newer)),
        Accept::ConfirmMemory(id) => confirm_memories(vec![MemoryRef::from(id)]),
        Accept::Proposal { id, .. } => Response::perform(Request::Accept { id: id.clone(), summary: None }),
        Accept::Repair => Response::perform(Request::Repair),
        Accept::ResumeQueue => Response::perform(Request::EditQueue(QueueEdit::Resume)),
    }
}

fn offer_to_decline(pressed: DeclineKey, item: &Item, task: Option<&Task>) -> Offer {
    if let Some(decline) = &item.resolutions.decline {
        let (key, offer) = match decline {
            Decline::SendPlanBack(_) => (DeclineKey::SendBack, offer_on_plan(PlanAction::SendBack, task, "send back")),
            Decline::ArchiveTask(_) | Decline::ArchiveMemory(_) => (DeclineKey::Archive, Offer::Worded("archive")),
            Decline::SendWorkBack(_) => (DeclineKey::SendBack, Offer::Worded("send back")),
            Decline::KeepChanges(_) => (DeclineKey::Archive, Offer::Worded("keep")),
            Decline::DismissProposal(_) => (DeclineKey::Archive, Offer::Worded("dismiss")),
            Decline::KeepBoth(_) => (DeclineKey::Archive, Offer::Worded("both")),
        };
        if key == pressed {
            return offer;
        }
    }
    match pressed {
        DeclineKey::SendBack => Offer::refused(NO_PLAN),
        DeclineKey::Archive => Offer::refused("this cannot be archived from here"),
    }
}

fn run_decline(decline: &Decline) -> Response {
    match decline {
        Decline::SendPlanBack(id) => Response::Plan(PlanCommand::Decide(PlanAction::SendBack), id.clone()),
        Decline::SendWorkBack(id) => Response::SendWorkBack(id.clone()),
        Decline::KeepChanges(id) => Response::perform(Request::SettleHold { id: TaskRef::from(id), keeps: true }),
        Decline::ArchiveTask(id) => Response::perform(Request::ArchiveTasks(vec![TaskRef::from(id)])),
        Decline::ArchiveMemory(id) => {
            Response::perform(Request::ArchiveMemories { ids: vec![MemoryRef::from(id)], reason: None })
        }
        Decline::DismissProposal(id) => Response::perform(Request::Dismiss(id.clone())),
        Decline::KeepBoth(dispute) => Response::perform(Request::settling(dispute, Verdict::Both)),
    }
}

fn offer_to_amend(item: &Item) -> Offer {
    match &item.resolutions.amend {
        Some(
            Amend::Plan(_)
            | Amend::Brief(_)
            | Amend::Memory(_)
            | Amend::Either(_)
            | Amend::Proposal(_)
            | Amend::File { .. },
        ) => Offer::Worded("edit"),
        None => match item.about {
            About::Fault(_) => Offer::refused("it is not on a line of a file"),
            About::Task(_)
            | About::Memory(_)
            | About::Proposal(_)
            | About::Dispute(_)
            | About::Prompt(_)
            | About::Queue => Offer::refused("it has no text to edit"),
        },
    }
}

fn run_amend(amend: &Amend, item: &Item, scene: &Scene<'_>) -> Option<Response> {
    let data = scene.data;
    let response = match amend {
        Amend::Plan(id) => edit_task_file(data.find_task(id)?, TaskTab::Plan),
        Amend::Brief(id) => edit_task_file(data.find_task(id)?, TaskTab::Brief),
        Amend::Memory(id) => Response::edit(Document::Memory(id.clone()), None),
        Amend::Either(dispute) => Response::dialog(dispute::which_to_edit(dispute, scene)),
        Amend::Proposal(id) => {
            let text = proposal::text_to_reword(&item.proposal()?.change, data.memories());
            Response::prompt(format!("Accept {id} in your own words"), Purpose::AcceptReworded(id.clone()), text)
        }
        Amend::File { file, line } => Response::edit(Document::named(file), Some(*line)),
    };
    Some(response)
}
