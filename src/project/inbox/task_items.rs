//! What tasks wait for: a decision on a plan or on work, or an answer.

use crate::model::activity::presence::Running;
use crate::model::plan::PlanState;
use crate::model::review::changes::fingerprint_of;
use crate::model::review::log::Event;
use crate::model::task::backlog::Backlog;
use crate::model::task::next;
use crate::model::task::{Place, Priority, Status, Task, log};
use crate::model::text::some_of;
use crate::project::inbox::{About, Item, Kind, Resolutions};
use crate::project::tasks::files::TaskFiles;
use crate::project::worktrees::{files_as_built, worktree_that_built};
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan;
use crate::store::local::task_records::TaskRecords;

/// By priority. A feature comes before its subtasks, since a decision on it settles theirs.
pub(super) fn rank(backlog: &Backlog, task: usize) -> (&Priority, usize) {
    let priority = backlog.tree.lineage(task).map(|above| &backlog.tasks[above].priority).min();
    (priority.unwrap_or(&Priority::Unset), backlog.tree.ancestors(task).count())
}

/// In the order of [`rank`].
pub fn find(store: &Store, backlog: &Backlog, running: &[Running]) -> Vec<Item> {
    let with_records = TaskRecords::of(store).tasks_with_evidence();
    let mut items = Vec::new();
    // Two tasks with one id share a folder, and neither can be decided on.
    for position in backlog.live().filter(|&position| !backlog.is_duplicate(position)) {
        let task = &backlog.tasks[position];
        if task.place == Place::Archive || task.status == Status::Cancelled {
            continue;
        }
        let finder = Finder { store, backlog, task, position, running, has_records: with_records.has(task) };
        let plan = finder.plan_item();
        // A plan that waits is the next thing to decide, however many of its steps are ticked.
        let finished = if plan.is_none() { finder.finished_item() } else { None };
        for mut item in [finder.hold_item(), finder.handed_over_item(), plan, finished].into_iter().flatten() {
            if !item.kind.is_plan() && finder.has_records {
                item.waits_in = worktree_that_built(store, task);
            }
            items.push((rank(backlog, position), item));
        }
    }
    items.sort_by_key(|(rank, _)| *rank);
    items.into_iter().map(|(_, item)| item).collect()
}

struct Finder<'a> {
    store: &'a Store,
    backlog: &'a Backlog,
    task: &'a Task,
    position: usize,
    running: &'a [Running],
    /// Most tasks have none, which spares looking for each.
    has_records: bool,
}

impl Finder<'_> {
    /// An item that was put off comes back when `content` changes.
    fn item(&self, kind: Kind, content: &[u8], resolutions: Resolutions) -> Item {
        Item::new(kind, About::Task(self.position), &self.task.id, self.task.title.clone(), content, resolutions)
    }

    fn plan_item(&self) -> Option<Item> {
        let task = self.task;
        // An approval that nobody gave matters also after the agent has closed the task, until the work is accepted.
        let is_accepted = task.review() == Some(Event::Accepted);
        let unconfirmed_in = if is_accepted { None } else { task.plan.unconfirmed_in };
        let (kind, resolutions) = match (unconfirmed_in, task.plan.state) {
            (Some(host), _) => (Kind::Unconfirmed(host), Resolutions::of_unconfirmed_approval(&task.id)),
            (None, _) if task.is_closed() => return None,
            (None, PlanState::Drifted) => (Kind::Drifted, Resolutions::of_plan(&task.id)),
            (None, PlanState::Submitted) => (Kind::Submitted, Resolutions::of_plan(&task.id)),
            (None, PlanState::Amended) => (Kind::Amended, Resolutions::of_plan(&task.id)),
            // A damaged log is in the inbox as a fault.
            (None, PlanState::ChangesRequested | PlanState::Unreadable) => return None,
            (None, PlanState::None | PlanState::Draft | PlanState::Approved) => return None,
        };
        let plan = Folder::of(task).and_then(|folder| read_plan(self.store, &folder)).unwrap_or_default();
        let held = self.running.iter().find(|session| session.held_by.as_ref() == Some(&task.id));
        if held.is_none() && self.waits_with_an_amendment() {
            return None;
        }
        Some(Item {
            holds: held.map(|session| session.agent.clone()),
            ..self.item(kind, plan.under_review(), resolutions)
        })
    }

    /// The amendment's item lists the task then, and its approval covers it.
    fn waits_with_an_amendment(&self) -> bool {
        let Some(parent) = self.backlog.tree.parent(self.position) else { return false };
        let feature = &self.backlog.tasks[self.backlog.plan_owner(parent)];
        self.task.plan.is_addition && feature.plan.state == PlanState::Amended && !feature.is_closed()
    }

    fn hold_item(&self) -> Option<Item> {
        if !self.has_records || self.task.is_closed() {
            return None;
        }
        let records = TaskRecords::of(self.store);
        let work = records.work(self.task).filter(|work| !work.past_hold.is_empty())?;
        if records.review_draft(self.task).has_settled(&work) {
            return None;
        }
        let content = fingerprint_of(&work.past_hold);
        let item = self.item(Kind::HoldBypassed, content.as_bytes(), Resolutions::of_bypassed_hold(&self.task.id));
        Some(Item { text: Some(format!("Changed while edits were held: {}", some_of(work.past_hold.keys()))), ..item })
    }

    /// For a task that an agent has closed or blocked.
    fn handed_over_item(&self) -> Option<Item> {
        let task = self.task;
        let (kind, resolutions) = match task.review()? {
            Event::Closed => (Kind::ToAccept, Resolutions::of_closed_work(&task.id)),
            Event::Blocked => (Kind::Blocked, Resolutions::of_blocked_task(&task.id)),
            Event::Accepted | Event::SentBack | Event::Replied | Event::Withdrawn => return None,
        };
        let files = files_as_built(self.store, task);
        let record = files.reviews.0.last()?;
        let mut item = self.item(kind, record.id.as_bytes(), resolutions);
        if kind == Kind::ToAccept {
            item.text = log::last_note(&files.log).map(str::to_owned);
            item.concerns = files.evidence().concerns();
        } else {
            item.text = log::question(&files.log, &record.signature.timestamp);
            let waiting = self.running.iter().find(|session| session.task.as_ref() == Some(&task.id));
            item.holds = waiting.map(|session| session.agent.clone());
        }
        Some(item)
    }

    /// Its subtasks are done, and accepting it accepts them.
    fn finished_feature(&self) -> Option<Item> {
        if !next::open_subtasks(self.backlog, self.position).is_empty() {
            return None;
        }
        let files = TaskFiles::read(self.store, self.task);
        let evidence = files.evidence();
        let item = self.item(Kind::Finished, files.plan.under_review(), Resolutions::of_closed_work(&self.task.id));
        Some(Item { concerns: if evidence.has_touched_any() { evidence.concerns() } else { Vec::new() }, ..item })
    }

    /// Every step is ticked or, where there are none, the tests have passed on its changes.
    fn finished_item(&self) -> Option<Item> {
        let task = self.task;
        // Its steps were ticked before it was sent back, and the agent says when that has been answered.
        let is_being_revised = task.review() == Some(Event::SentBack);
        if task.is_closed() || task.status == Status::Blocked || task.plan.state.holds_edits() || is_being_revised {
            return None;
        }
        if let Some(progress) = self.backlog.progress(self.position) {
            return if progress.done == progress.total { self.finished_feature() } else { None };
        }
        if next::is_held(self.backlog, self.position) {
            return None;
        }
        let has_steps = task.plan.steps > 0;
        let may_be_finished = if has_steps {
            task.plan.ticked == task.plan.steps
        } else {
            task.status == Status::InProgress && self.has_records
        };
        if !may_be_finished {
            return None;
        }
        let files = files_as_built(self.store, task);
        let evidence = files.evidence();
        let is_tested = evidence.has_touched_any() && evidence.has_passed();
        if !has_steps && !is_tested {
            return None;
        }
        let item = self.item(Kind::Finished, files.plan.under_review(), Resolutions::of_finished_task(&task.id));
        Some(Item { concerns: if evidence.has_touched_any() { evidence.concerns() } else { Vec::new() }, ..item })
    }
}
