//! Everything in one task's folder, read for showing it.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::model::fault::Fault;
use crate::model::fields::Fields;
use crate::model::plan::{Comment, GoverningPlan, Plan};
use crate::model::review::log::ReviewLog;
use crate::model::review::work::Work;
use crate::model::task::Task;
use crate::model::task::checks::Check;
use crate::model::task::evidence::{Evidence, EvidenceLog, Sources};
use crate::model::task::planned_files::PlannedFiles;
use crate::model::text::decode;
use crate::project::plans::comments;
use crate::project::plans::reading::{governing_plan, own_plan};
use crate::project::review::feature::Parts;
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::plan_files::read_plan_noting;
use crate::store::backlog::review_log;
use crate::store::config;
use crate::store::format::yaml;
use crate::store::local::checkout;
use crate::store::local::task_records::TaskRecords;

/// What is in a task's folder.
#[derive(Clone, Debug, Default)]
pub struct TaskFiles {
    pub brief_text: String,
    /// Absent where the brief does not parse.
    pub brief: Option<Fields>,
    pub plan: Plan,
    /// Why `plan` is empty, if it could not be read.
    pub plan_error: Option<Error>,
    /// The feature's, where that holds or frees this task.
    pub inherited_plan: Option<GoverningPlan>,
    /// Those of the subtasks that have changed something.
    pub subtask_plans: Vec<Plan>,
    pub log: String,
    /// On the plan, and not sent yet.
    pub comments: Vec<Comment>,
    pub evidence_log: EvidenceLog,
    pub reviews: ReviewLog,
    /// Absent where its changes are not known. A feature's has every file that its subtasks changed.
    pub work: Option<Work>,
    /// How many comments on its code are not sent yet.
    pub code_comments: usize,
    pub check_commands: BTreeMap<Check, String>,
    /// The code as it was last seen.
    pub code: Option<String>,
    /// The names of any further files.
    pub others: Vec<String>,
    pub faults: Vec<Fault>,
}

impl TaskFiles {
    /// A file that cannot be read becomes a fault, and the others still show.
    pub(in crate::project) fn read(store: &Store, task: &Task) -> Self {
        let records = TaskRecords::of(store);
        let mut files = Self {
            evidence_log: records.evidence(task),
            work: records.work(task),
            code_comments: records.review_draft(task).comments.len(),
            check_commands: config::settings(store).check_commands,
            code: checkout::last_code(store),
            ..Self::default()
        };
        files.read_relatives(store, task);
        let Some(folder) = Folder::existing(task) else { return files };
        let brief = files.read_or_note(store, &folder.brief());
        files.brief_text = decode(&brief);
        files.log = decode(&files.read_or_note(store, &folder.log()));
        match yaml::read_fields(&brief) {
            Ok(fields) => files.brief = Some(fields),
            Err(error) => files.faults.extend(error.faults(&folder.brief(), &brief)),
        }
        match read_plan_noting(store, &folder, &mut files.faults) {
            Ok(plan) => files.plan = plan,
            Err(error) => {
                files.faults.push(Fault::from_error(&folder.plan(), error.clone()));
                files.plan_error = Some(error);
            }
        }
        files.comments = comments::placed(records.comments(task), files.plan.under_review());
        files.reviews = review_log::read_noting(store, &folder, &mut files.faults);
        let usual =
            [folder.reviews(), folder.brief(), folder.plan(), folder.proposal(), folder.decisions(), folder.log()];
        for entry in store.list(&folder.0) {
            if !usual.contains(&format!("{}/{}", folder.0, entry.name)) {
                files.others.push(entry.name);
            }
        }
        files
    }

    fn read_relatives(&mut self, store: &Store, task: &Task) {
        let backlog = &store.tasks_last_read().backlog;
        if task.parent.is_some() {
            self.inherited_plan = Some(governing_plan(store, backlog, task)).filter(|plan| plan.owner.id != task.id);
        }
        let Some(parts) = Parts::of(store, backlog, task) else { return };
        for subtask in parts.subtasks_at_work() {
            self.subtask_plans.push(own_plan(store, subtask));
        }
        parts.add_evidence_to(&mut self.evidence_log);
        self.work = parts.outline();
    }

    fn read_or_note(&mut self, store: &Store, file: &str) -> Vec<u8> {
        store.read_or_empty(file).unwrap_or_else(|error| {
            self.faults.push(Fault::from_error(file, error));
            Vec::new()
        })
    }

    pub fn planned_files(&self) -> PlannedFiles {
        let planned = match &self.inherited_plan {
            Some(feature) => PlannedFiles::of(&feature.plan).inherited(),
            None => PlannedFiles::of(&self.plan),
        };
        planned.with_subtasks(&self.subtask_plans)
    }

    pub fn evidence(&self) -> Evidence {
        Evidence::gather(&Sources {
            brief: self.brief.as_ref(),
            plan: &self.plan,
            planned: &self.planned_files(),
            log: &self.evidence_log,
            work: self.work.as_ref(),
            check_commands: &self.check_commands,
            tree: self.code.as_deref(),
        })
    }
}
