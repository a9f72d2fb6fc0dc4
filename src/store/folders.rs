//! A task's folder, and the names of the files in it.

use super::{ARCHIVED_TASKS, FOLDER, Store, TASKS, disk, json_line};
use crate::{
    error::{Error, Result},
    model::{
        fault::{Fault, FaultKind, conflicts, is_conflict_marker},
        id,
        plan::{Decision, Plan, is_blank},
        task::Task,
    },
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder(pub String);

impl Folder {
    /// The task's folder, or where it will be once something is written to it.
    pub fn of(task: &Task) -> Result<Self> {
        match &task.folder {
            Some(folder) => Ok(Self(folder.clone())),
            None if id::is_file_name(&task.id) => Ok(Self::live(&task.id)),
            None => Err(Error::new(format!("the id {} cannot name a folder", task.id))
                .hint("give the task an id of letters, digits and dashes")),
        }
    }

    pub fn live(name: &str) -> Self {
        Self(format!("{TASKS}/{name}"))
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or(&self.0)
    }

    fn file(&self, ending: &str) -> String {
        format!("{}/{}{ending}", self.0, self.name())
    }

    pub fn brief(&self) -> String {
        self.file(".yaml")
    }

    pub fn plan(&self) -> String {
        self.file("-plan.md")
    }

    pub fn proposal(&self) -> String {
        self.file("-plan.proposed.md")
    }

    pub fn decisions(&self) -> String {
        self.file("-approvals.jsonl")
    }

    pub fn log(&self) -> String {
        self.file("-context.md")
    }

    /// As the `path` of a backlog entry has it.
    pub fn entry_path(&self) -> String {
        format!("{FOLDER}/{}/", self.0)
    }
}

impl Store {
    /// The names of the task folders in `parent`, leaving out templates and the archive.
    pub fn task_folders(&self, parent: &str) -> Vec<String> {
        let is_task = |name: &str| {
            id::is_file_name(name)
                && id::split(name).is_some_and(|(.., suffix)| !suffix.eq_ignore_ascii_case("-template"))
        };
        disk::list(&self.path(parent))
            .into_iter()
            .filter(|(name, is_folder)| *is_folder && is_task(name))
            .map(|(name, _)| name)
            .collect()
    }

    /// The live ones, then the archived.
    pub fn all_task_folders(&self) -> impl Iterator<Item = Folder> {
        let within = |parent| self.task_folders(parent).into_iter().map(move |name| Folder(format!("{parent}/{name}")));
        [TASKS, ARCHIVED_TASKS].into_iter().flat_map(within)
    }

    /// See [`disk::sweep`].
    pub fn sweep_task_folders(&self) {
        self.all_task_folders()
            .filter_map(|folder| self.source(&folder.0).ok())
            .for_each(|folder| disk::sweep(&folder));
    }

    pub fn files_in(&self, folder: &Folder) -> Vec<String> {
        disk::list(&self.path(&folder.0)).into_iter().map(|(name, _)| format!("{}/{name}", folder.0)).collect()
    }

    pub fn read_plan(&self, folder: &Folder, faults: &mut Vec<Fault>) -> Result<Plan> {
        let decisions = read_decisions(&folder.decisions(), &self.read_or_empty(&folder.decisions())?, faults);
        // A proposal means something only beside an approval, and most tasks have none to look for.
        let proposal = if decisions.is_empty() { None } else { self.read(&folder.proposal())? };
        let proposal = proposal.filter(|text| !is_blank(text));
        Ok(Plan { text: self.read_or_empty(&folder.plan())?, proposal, decisions })
    }
}

pub fn read_decisions(file: &str, bytes: &[u8], faults: &mut Vec<Fault>) -> Vec<Decision> {
    let mut decisions = Vec::new();
    if let Err(cause) = json_line::check_count(bytes) {
        faults.push(Fault::new(FaultKind::Unreadable, file, None, cause));
        return decisions;
    }
    for line in json_line::lines(bytes).filter(|line| !is_conflict_marker(line.bytes)) {
        match serde_json::from_slice(line.bytes) {
            Ok(decision) => decisions.push(decision),
            Err(_) => faults.push(Fault::new(FaultKind::Unreadable, file, Some(line.number), "not a decision record")),
        }
    }
    faults.extend(conflicts(file, bytes));
    decisions
}
