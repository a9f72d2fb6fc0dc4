//! What the keys mean in a view whose rows hold the positions of tasks.

use crate::model::activity::worktree::Site;
use crate::model::id::TaskRef;
use crate::model::plan::PlanState;
use crate::model::review::log::Event;
use crate::model::task::backlog::Backlog;
use crate::model::task::{Place, Status, Task};
use crate::project::{Document, PlanAction, Request, TaskEdit, TaskFiles};
use crate::tui::action::Action;
use crate::tui::state::detail::TaskTab;
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::response::{Offer, PlanCommand, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::links::go_or_ask;
use crate::tui::views::common::references;
use crate::tui::views::queue;
use crate::tui::views::tasks::{dependencies, menus, parent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskCommand {
    New,
    NewSubtask,
    SetStatus,
    SetPriority,
    SetType,
    ChooseDependencies,
    ChooseParent,
    EditTags,
    Rename,
    AddNote,
    EditFile,
    ArchiveOrRestore,
    SendToAgent,
    Queue,
    /// Opens the review, where the same key approves.
    ReadAndApprove,
    OpenReview,
    SendBack,
    UnfreezePlan,
    RevertPlan,
    Follow(Edge),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    WaitsFor,
    Unblocks,
}

impl TaskCommand {
    pub fn of(action: Action) -> Option<Self> {
        let command = match action {
            Action::New => Self::New,
            Action::NewSubtask => Self::NewSubtask,
            Action::Parent => Self::ChooseParent,
            Action::Tags => Self::EditTags,
            Action::Status => Self::SetStatus,
            Action::Priority => Self::SetPriority,
            Action::Type => Self::SetType,
            Action::Dependencies => Self::ChooseDependencies,
            Action::Rename => Self::Rename,
            Action::Note => Self::AddNote,
            Action::Edit => Self::EditFile,
            Action::Archive => Self::ArchiveOrRestore,
            Action::Send => Self::SendToAgent,
            Action::Queue => Self::Queue,
            Action::Approve => Self::ReadAndApprove,
            Action::Diff => Self::OpenReview,
            Action::SendBack => Self::SendBack,
            Action::Unfreeze => Self::UnfreezePlan,
            Action::Revert => Self::RevertPlan,
            Action::ToPrerequisite => Self::Follow(Edge::WaitsFor),
            Action::ToDependant => Self::Follow(Edge::Unblocks),
            _ => return None,
        };
        Some(command)
    }

    pub fn offer(self, scene: &Scene<'_>) -> Offer {
        let owner = |task| selected_plan_owner(scene).unwrap_or(task);
        match self {
            Self::New => Offer::Available,
            Self::AddNote | Self::ArchiveOrRestore | Self::Follow(_) => offer_on_task(scene, |_| Offer::Available),
            Self::OpenReview => offer_on_task(scene, |task| {
                let has_either = owner(task).plan.state != PlanState::None || has_work_to_show(task, scene);
                Offer::only_if(has_either, "there is no plan here, and no change is known")
            }),
            Self::SetStatus
            | Self::SetPriority
            | Self::SetType
            | Self::ChooseDependencies
            | Self::ChooseParent
            | Self::EditTags
            | Self::NewSubtask
            | Self::Rename
            | Self::EditFile => offer_on_live_task(scene, |_| Offer::Available),
            Self::SendToAgent => offer_on_live_task(scene, |task| {
                if task.is_closed() {
                    return Offer::refused("it is closed");
                }
                Offer::in_footer_if(!scene.data.overview.running.is_empty())
            }),
            Self::Queue => offer_on_live_task(scene, |task| {
                if task.is_closed() {
                    return Offer::refused("it is closed");
                }
                let is_feature = scene.selected().is_some_and(|task| scene.data.backlog().progress(task).is_some());
                Offer::in_footer_if(is_feature || scene.pane.list.has_marks())
            }),
            Self::ReadAndApprove => offer_on_live_task(scene, |task| {
                if task.awaits_acceptance() {
                    return Offer::Worded("review");
                }
                let plan = owner(task).plan;
                let is_next_step =
                    plan.state.needs_a_person() || plan.state == PlanState::Draft || plan.is_unconfirmed();
                offer_decision(PlanAction::Approve, owner(task), Offer::in_footer_if(is_next_step))
            }),
            Self::SendBack => offer_on_live_task(scene, |task| {
                if task.awaits_acceptance() {
                    return Offer::Available;
                }
                offer_decision(
                    PlanAction::SendBack,
                    owner(task),
                    Offer::in_footer_if(owner(task).plan.state.needs_a_person()),
                )
            }),
            Self::UnfreezePlan => {
                offer_on_live_task(scene, |task| offer_decision(PlanAction::Unfreeze, owner(task), Offer::Available))
            }
            Self::RevertPlan => {
                offer_on_live_task(scene, |task| offer_to_revert(owner(task), scene.detail.plan_files()))
            }
        }
    }

    /// What concerns a task's state, its folder or its changes is done in the worktree whose state the row shows.
    pub fn run(self, scene: &Scene<'_>) -> Response {
        let response = self.response(scene);
        let Some(position) = scene.selected() else { return response };
        match self {
            Self::SetStatus => response.at(&site_of_chosen(scene)),
            Self::AddNote
            | Self::EditFile
            | Self::ReadAndApprove
            | Self::OpenReview
            | Self::SendBack
            | Self::UnfreezePlan
            | Self::RevertPlan => response.at(&scene.data.site_of_task(position)),
            Self::New
            | Self::NewSubtask
            | Self::SetPriority
            | Self::SetType
            | Self::ChooseDependencies
            | Self::ChooseParent
            | Self::EditTags
            | Self::Rename
            | Self::ArchiveOrRestore
            | Self::SendToAgent
            | Self::Queue
            | Self::Follow(_) => response,
        }
    }

    fn response(self, scene: &Scene<'_>) -> Response {
        let ask_for_new = || Response::prompt("New task", Purpose::NewTask, "");
        let Some(position) = scene.selected() else {
            return if self == Self::New { ask_for_new() } else { Response::Nothing };
        };
        let task = scene.data.task(position);
        let id = task.id.clone();
        let owner = selected_plan_owner(scene).unwrap_or(task);
        match self {
            Self::New => ask_for_new(),
            Self::NewSubtask => Response::prompt(format!("New subtask of {id}"), Purpose::NewSubtask(id), ""),
            Self::ChooseParent => Response::picker(parent::picker(&chosen_tasks(scene), scene)),
            Self::EditTags => ask_for_tags(scene),
            Self::SetStatus => Response::picker(menus::status(task, &chosen_tasks(scene))),
            Self::SetPriority => Response::picker(menus::priority(task, &chosen_tasks(scene))),
            Self::SetType => Response::picker(menus::kind(task, &chosen_tasks(scene), scene.data)),
            Self::ChooseDependencies => Response::picker(dependencies::picker(chosen_tasks(scene), scene)),
            Self::Rename => Response::prompt(
                format!("Rename {id}"),
                Purpose::RenameTask { id, seen: task.title.clone() },
                &task.title,
            ),
            Self::AddNote => Response::prompt(format!("Note on {id}"), Purpose::Note(id), ""),
            Self::EditFile if scene.detail.task_tab == TaskTab::Plan => edit_task_file(owner, TaskTab::Plan),
            Self::EditFile => edit_task_file(task, scene.detail.task_tab),
            Self::ArchiveOrRestore if task.place == Place::Archive => {
                Response::perform(Request::RestoreTasks(chosen_tasks(scene)))
            }
            Self::ArchiveOrRestore => Response::perform(Request::ArchiveTasks(chosen_tasks(scene))),
            Self::SendToAgent => menus::send(&id, &scene.data.overview, scene.now),
            Self::Queue => Response::perform(queue::toggle(&scene.pane.list.chosen(), scene.data)),
            Self::ReadAndApprove if task.awaits_acceptance() => Response::ReviewWork(id),
            Self::OpenReview if has_work_to_show(task, scene) => Response::ReviewWork(id),
            Self::SendBack if task.awaits_acceptance() => Response::SendWorkBack(id),
            Self::ReadAndApprove | Self::OpenReview => Response::Plan(PlanCommand::Review, owner.id.clone()),
            Self::SendBack => Response::Plan(PlanCommand::Decide(PlanAction::SendBack), owner.id.clone()),
            Self::UnfreezePlan => Response::Plan(PlanCommand::Decide(PlanAction::Unfreeze), owner.id.clone()),
            Self::RevertPlan => Response::Plan(PlanCommand::Decide(PlanAction::Revert), owner.id.clone()),
            Self::Follow(edge) => follow_edge(edge, position, &neighbours(edge, scene.data.backlog(), position), scene),
        }
    }
}

/// The task whose plan the selected one stands under, which may be itself.
fn selected_plan_owner<'a>(scene: &Scene<'a>) -> Option<&'a Task> {
    Some(scene.data.task(scene.data.backlog().plan_owner(scene.selected()?)))
}

fn ask_for_tags(scene: &Scene<'_>) -> Response {
    let chosen: Vec<&Task> = scene.pane.list.chosen().into_iter().map(|position| scene.data.task(position)).collect();
    let seen = references::in_common(&chosen, |task| &task.tags);
    let text: String = seen.iter().map(|tag| format!("{tag}, ")).collect();
    let ids = chosen_tasks(scene);
    let title = format!("Tags of {}", references::chosen_name(&ids, "task"));
    Response::prompt(title, Purpose::TaskTags { ids, seen }, text)
}

fn offer_on_task<'a>(scene: &Scene<'a>, offer: impl FnOnce(&'a Task) -> Offer) -> Offer {
    match scene.selected() {
        Some(position) => offer(scene.data.task(position)),
        None => Offer::nothing_selected(),
    }
}

/// `offer` has its say only if a task is selected, and is not archived.
pub fn offer_on_live_task<'a>(scene: &Scene<'a>, offer: impl FnOnce(&'a Task) -> Offer) -> Offer {
    offer_on_task(scene, |task| if task.place == Place::Archive { Offer::archived() } else { offer(task) })
}

/// A plan that waits for a decision comes before the changes.
fn has_work_to_show(task: &Task, scene: &Scene<'_>) -> bool {
    if !task.is_closed() && selected_plan_owner(scene).unwrap_or(task).plan.state.needs_a_person() {
        return false;
    }
    let files = scene.detail.files();
    let was_reviewed = matches!(task.review(), Some(Event::Closed | Event::Accepted | Event::SentBack));
    was_reviewed || files.work.as_ref().is_some_and(|work| !work.changes.is_empty())
}

pub fn offer_to_open_plan(task: Option<&Task>) -> Offer {
    Offer::only_if(task.is_some_and(|task| task.plan.state != PlanState::None), "there is no plan here")
}

pub fn offer_decision(action: PlanAction, task: &Task, if_allowed: Offer) -> Offer {
    match action.obstacle(task.plan) {
        Some(obstacle) => Offer::Refused(format!("the plan {obstacle}")),
        None => if_allowed,
    }
}

pub fn offer_to_revert(task: &Task, files: &TaskFiles) -> Offer {
    if files.plan.last_approval().is_none() {
        return Offer::refused("the plan was never approved");
    }
    offer_decision(PlanAction::Revert, task, Offer::in_footer_if(task.plan.state == PlanState::Drifted))
}

/// What a change applies to: the marked tasks, else the selected one.
pub fn chosen_tasks(scene: &Scene<'_>) -> Vec<TaskRef> {
    scene.pane.list.chosen().into_iter().map(|position| TaskRef::from(&scene.data.task(position).id)).collect()
}

/// This one, unless all the chosen tasks are in the same other.
pub fn site_of_chosen(scene: &Scene<'_>) -> Site {
    let mut sites: Vec<Site> = scene.pane.list.chosen().into_iter().map(|task| scene.data.site_of_task(task)).collect();
    sites.dedup();
    if sites.len() == 1 { sites.remove(0) } else { Site::Here }
}

pub fn set_status(ids: Vec<TaskRef>, status: Status) -> Response {
    Response::perform(menus::edit_request(ids, TaskEdit { status: Some(status), ..TaskEdit::default() }))
}

/// Opens the file behind a tab.
pub fn edit_task_file(task: &Task, tab: TaskTab) -> Response {
    let document = match tab {
        TaskTab::Brief | TaskTab::Memories | TaskTab::Git | TaskTab::Evidence => Document::brief(task),
        TaskTab::Plan => Document::plan(task),
        TaskTab::Log => Document::log(task),
    };
    match document {
        Ok(document) => Response::edit(document, None),
        Err(error) => Response::Say(Tone::Error, error.to_string()),
    }
}

/// With what its ancestors wait for, since that holds it up too.
fn neighbours(edge: Edge, backlog: &Backlog, position: usize) -> Vec<usize> {
    let mut others = match edge {
        Edge::WaitsFor => backlog.prerequisites(position).collect(),
        Edge::Unblocks => backlog.graph.unblocks[position].clone(),
    };
    others.sort_unstable();
    others.dedup();
    others
}

/// `others` are at the far ends of the task's edges of that kind.
pub fn follow_edge(edge: Edge, position: usize, others: &[usize], scene: &Scene<'_>) -> Response {
    let backlog = scene.data.backlog();
    let verb = match edge {
        Edge::WaitsFor => "waits for",
        Edge::Unblocks => "unblocks",
    };
    let id = &backlog.tasks[position].id;
    let items = others.iter().map(|&other| references::task_picker_item(backlog, other, scene.theme)).collect();
    go_or_ask(&format!("{id} {verb}"), items, &format!("{id} {verb} no task"))
}
