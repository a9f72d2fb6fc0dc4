//! Every question about a project and every change to it. Nothing here prints.

mod access;
mod doctor;
mod drafts;
mod find;
mod former_places;
pub mod inbox;
mod masking;
mod memories;
mod metrics;
mod neighbours;
pub mod perform;
mod plans;
pub mod report;
mod request;
pub mod rewind;
mod snapshot;
pub mod task_dispatch;
mod tasks;
#[cfg(test)]
mod tests;
mod undo;

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::model::activity::audit::Actor;
use crate::model::fault::Fault;
use crate::model::fields::Fields;
use crate::model::id::{EntryId, MemoryId};
use crate::model::memory::usage::Use;
use crate::model::plan::{Comment, Plan};
use crate::model::task::Task;
use crate::model::task::evidence::{Evidence, EvidenceLog};
use crate::model::text::decode;
use crate::model::time;
use crate::model::time::Time;
pub use crate::project::access::*;
pub use crate::project::drafts::{Document, Draft};
pub use crate::project::find::{Found, MemorySet, TaskSet, find_audit};
pub use crate::project::masking::{Masked, Masking};
pub use crate::project::memories::links::{Link, linked_memories};
pub use crate::project::memories::meaning::{Meaning, Obstacle, Progress};
pub use crate::project::memories::merged_summary;
pub use crate::project::memories::pending::doubt;
use crate::project::plans::comments;
pub use crate::project::report::OperationReport;
pub use crate::project::request::{ListEdit, MemoryEdit, NewMemory, PlanAction, Request, Side, TaskEdit, TaskText};
pub use crate::project::rewind::Undo;
pub use crate::project::snapshot::parts::Part;
pub use crate::project::snapshot::{InboxCount, Refreshed, Snapshot};
pub use crate::store::FOLDER;
pub use crate::store::activity::audit_log::{AuditLines, Cursor};
pub use crate::store::backlog::brief;
pub use crate::store::backlog::folders::Folder;
pub use crate::store::backlog::task_list::loose_fields;
pub use crate::store::format::{json_line, yaml};
pub use crate::store::fs::watch::{Stale, Watcher};
pub use crate::store::git::commits::Bookmark;
pub use crate::store::git::snapshots::Snapshot as HostSnapshot;
pub use crate::store::local::journal::Direction;
pub use crate::store::local::live::SignOfLife;
pub use crate::store::local::marks::{Unread, Unseen};
pub use crate::store::local::sessions::REVIEW_FLAG;
pub use crate::store::memory::import::{Source, to_markdown};
pub use crate::store::personal::Personal;
pub use crate::store::setup::install::{Installed, MANUAL};
pub use crate::store::transaction::random_id;
use crate::store::{MEMORY, Store};

#[derive(Clone, Debug)]
pub struct Project {
    store: Store,
    actor: Actor,
    clock: fn() -> Time,
    personal: Personal,
    masking: Masking,
    /// The agent's, where an agent acts.
    session: Option<String>,
}

/// What is in a task's folder.
#[derive(Clone, Debug, Default)]
pub struct TaskFiles {
    pub brief_text: String,
    /// Absent where the brief does not parse.
    pub brief: Option<Fields>,
    pub plan: Plan,
    /// Why `plan` is empty, if it could not be read.
    pub plan_error: Option<Error>,
    pub log: String,
    /// On the plan, and not sent yet.
    pub comments: Vec<Comment>,
    pub evidence_log: EvidenceLog,
    /// The names of any further files.
    pub others: Vec<String>,
    pub faults: Vec<Fault>,
}

impl TaskFiles {
    pub fn evidence(&self) -> Evidence {
        Evidence::gather(self.brief.as_ref(), &self.plan, &self.evidence_log)
    }
}

impl Project {
    fn new(store: Store, actor: Actor) -> Self {
        Self {
            store,
            actor,
            clock: time::now,
            personal: Personal::default(),
            masking: Masking::default(),
            session: None,
        }
    }

    pub fn open(start: &Path, actor: Actor) -> Result<Self> {
        Ok(Self::new(Store::discover(start)?, actor))
    }

    /// Completes the project that `start` lies in, or starts one there. Also says what that took.
    pub fn init(start: &Path, actor: Actor, project_type: Option<&str>, tdd: bool) -> Result<(Self, Installed)> {
        if actor.agent.is_some() && (project_type.is_some() || tdd) {
            return Err(
                Error::new("the settings are for a person to change").hint("tell the user what you would change")
            );
        }
        let (store, created) = Store::init(start, project_type, tdd, time::now())?;
        Ok((Self::new(store, actor), created))
    }

    /// The sample project, which is deleted with the `TempDir`.
    pub fn demo(actor: Actor) -> Result<(Self, TempDir)> {
        let (store, home) = Store::demo(time::now())?;
        Ok((Self::new(store, actor), home))
    }

    #[cfg(test)]
    pub fn with_clock(self, clock: fn() -> Time) -> Self {
        Self { clock, ..self }
    }

    pub fn acting_as(&self, actor: Actor) -> Self {
        Self { actor, ..self.clone() }
    }

    pub fn in_session(self, session: Option<String>) -> Self {
        Self { session, ..self }
    }

    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn now(&self) -> Time {
        (self.clock)()
    }

    pub fn root(&self) -> &Path {
        self.store.root()
    }

    pub fn name(&self) -> String {
        self.root().file_name().unwrap_or(self.root().as_os_str()).to_string_lossy().into_owned()
    }

    pub fn tasks(&self) -> TaskSet {
        TaskSet::new(self.store.load_tasks())
    }

    /// See [`Store::reload_tasks`].
    pub fn tasks_since(&self, known: &TaskSet, changed: &[EntryId]) -> TaskSet {
        let loaded = self.store.reload_tasks(&known.loaded, changed);
        if Arc::ptr_eq(&loaded, &known.loaded) { known.clone() } else { TaskSet::new(loaded) }
    }

    /// An agent is not shown those that are pending.
    pub fn memories(&self) -> MemorySet {
        self.weighed_memories(self.actor.agent.is_none())
    }

    fn weighed_memories(&self, with_pending: bool) -> MemorySet {
        let stamp = self.store.stamp(&[MEMORY]);
        let (mut loaded, usage, now) = (self.store.load_memories_with(with_pending), self.store.usage(), self.now());
        loaded.memories.all.iter_mut().for_each(|memory| memory.usefulness = usage.usefulness(memory, now));
        MemorySet::new(loaded, stamp)
    }

    /// The first call starts the count, also with no ids.
    pub fn note_use(&self, ids: &[MemoryId], how: Use) -> Result<()> {
        self.store.update_usage(|usage| {
            usage.since.get_or_insert(self.now());
            ids.iter().for_each(|id| usage.note(id, how, self.now()));
        })
    }

    pub fn memories_with_pending(&self) -> MemorySet {
        self.weighed_memories(true)
    }

    /// For what an agent changes with its own tools rather than Meridian's.
    pub fn mark_unread(&self, id: &str, summary: &str) -> Result<()> {
        let _lock = self.store.lock()?;
        self.store.mark_unread(&[id.to_owned()], summary, self.now())
    }

    /// Spares a mark that an agent has renewed since it was `seen`.
    pub fn mark_read(&self, seen: &Unread) -> Result<()> {
        let _lock = self.store.lock()?;
        self.store.mark_read(|id, unseen| seen.get(id) == Some(unseen))
    }

    /// See [`Store::read_audit`].
    pub fn audit(&self, cursor: &mut Cursor, window: u64) -> Result<AuditLines> {
        self.store.read_audit(cursor, window)
    }

    pub fn task_types(&self) -> Vec<String> {
        self.store.task_types()
    }

    pub fn watch(&self, report: impl Fn(Stale) + Clone + Send + 'static) -> Result<Watcher> {
        Watcher::start(&self.store, report)
    }

    /// One that cannot be read counts as none; [`Self::task_files`] says why.
    pub fn plan(&self, task: &Task) -> Plan {
        Folder::of(task).and_then(|folder| self.store.read_plan(&folder, &mut Vec::new())).unwrap_or_default()
    }

    /// A file that cannot be read becomes a fault, and the others still show.
    pub fn task_files(&self, task: &Task) -> TaskFiles {
        let Some(folder) = task.folder.clone().map(Folder) else {
            return TaskFiles { evidence_log: self.store.evidence_log(task), ..TaskFiles::default() };
        };
        let mut faults = Vec::new();
        let mut read = |file: String| {
            self.store
                .read_or_empty(&file)
                .map_err(|error| faults.push(Fault::from_error(&file, error)))
                .unwrap_or_default()
        };
        let (brief, log) = (read(folder.brief()), read(folder.log()));
        let fields =
            yaml::read_fields(&brief).map_err(|error| faults.extend(error.faults(&folder.brief(), &brief))).ok();
        let plan = self.store.read_plan(&folder, &mut faults);
        let (plan_error, plan) = (plan.as_ref().err().cloned(), plan.unwrap_or_default());
        faults.extend(plan_error.clone().map(|error| Fault::from_error(&folder.plan(), error)));
        let usual = [folder.brief(), folder.plan(), folder.proposal(), folder.decisions(), folder.log()];
        let others = self.store.files_in(&folder).into_iter().filter(|file| !usual.contains(file));
        TaskFiles {
            brief_text: decode(&brief),
            brief: fields,
            log: decode(&log),
            comments: comments::placed(self.store.comments(task), plan.under_review()),
            evidence_log: self.store.evidence_log(task),
            others: others.map(|file| file[folder.0.len() + 1..].to_owned()).collect(),
            plan,
            plan_error,
            faults,
        }
    }
}
