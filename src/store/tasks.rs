//! Puts the backlog, its archive and the task folders together.

use std::{
    collections::{HashMap, HashSet},
    thread,
};

use super::{
    ARCHIVED_TASKS, BACKLOG, Store, TASK_ARCHIVE, TASKS, cache::Pass, disk, folders::Folder, stamp::Stamp, task_list,
    yaml,
};
use crate::{
    error::Result,
    model::{
        backlog::Backlog,
        fault::Fault,
        fields::{self, Fields},
        id,
        plan::PlanSummary,
        task::{DEPENDENCY_KEYS, Place, Task, is_placeholder},
    },
};

#[derive(Debug, Default)]
pub struct LoadedTasks {
    pub backlog: Backlog,
    /// What could not be read. Faults of meaning, such as cycles, are the doctor's.
    pub faults: Vec<Fault>,
    pub highest_number: u64,
}

impl Store {
    pub fn load_tasks(&self) -> LoadedTasks {
        // Looking into every folder takes as long as reading the lists, and needs nothing from them.
        let (mut loaded, plans) = thread::scope(|scope| {
            let plans = scope.spawn(|| self.plans());
            (self.assemble_tasks(|file| self.read_or_empty(file)), plans.join().unwrap_or_default())
        });
        for task in &mut loaded.backlog.tasks {
            if let Some((plan, faults)) = task.folder.as_ref().and_then(|folder| plans.get(folder)) {
                task.plan = *plan;
                loaded.faults.extend_from_slice(faults);
            }
        }
        loaded
    }

    /// By folder.
    fn plans(&self) -> HashMap<String, (PlanSummary, Vec<Fault>)> {
        self.cached(
            |caches| &caches.plans,
            |pass| {
                let summary = |folder: Folder| {
                    let mut faults = Vec::new();
                    let plan = self.plan_summary(&folder, pass, &mut faults);
                    (folder.0, (plan, faults))
                };
                self.all_task_folders().map(summary).collect()
            },
        )
    }

    /// For when only the plans of `changed` can differ from those in `known`. It spares a look into every folder.
    pub fn reload_tasks(&self, known: &LoadedTasks, changed: &[String]) -> LoadedTasks {
        if !known.faults.is_empty() {
            return self.load_tasks();
        }
        let unchanged = known.backlog.tasks.iter().filter(|task| !changed.contains(&task.id));
        let plans: HashMap<&String, PlanSummary> =
            unchanged.filter_map(|task| Some((task.folder.as_ref()?, task.plan))).collect();
        let mut loaded = self.assemble_tasks(|file| self.read_or_empty(file));
        for task in &mut loaded.backlog.tasks {
            let Some(folder) = &task.folder else { continue };
            let read = || self.plan_summary(&Folder(folder.clone()), &mut Pass::default(), &mut loaded.faults);
            task.plan = plans.get(folder).copied().unwrap_or_else(read);
        }
        loaded
    }

    /// One with a fault is read each time, so that the fault is reported each time.
    fn plan_summary(&self, folder: &Folder, pass: &mut Pass<PlanSummary>, faults: &mut Vec<Fault>) -> PlanSummary {
        let [plan, decisions] = [folder.plan(), folder.decisions()].map(|file| Stamp::of(&self.path(&file)));
        if plan.is_absent() && decisions.is_absent() {
            return PlanSummary::default();
        }
        let proposal = if decisions.is_absent() { decisions } else { Stamp::of(&self.path(&folder.proposal())) };
        let (known, mut faulty) = (faults.len(), PlanSummary::default());
        let read = || {
            let plan =
                self.read_plan(folder, faults).map_err(|error| faults.push(Fault::from_error(&folder.plan(), error)));
            faulty = plan.ok()?.summary();
            (faults.len() == known).then_some(faulty)
        };
        pass.get(Stamp::key(&folder.0, &[plan, decisions, proposal]), read).unwrap_or(faulty)
    }

    /// The tasks without their plans. `read` supplies the two lists.
    pub(super) fn assemble_tasks(&self, read: impl Fn(&str) -> Result<Vec<u8>>) -> LoadedTasks {
        let live_folders = self.task_folders(TASKS);
        let archived_folders = self.task_folders(ARCHIVED_TASKS);
        let mut faults = Vec::new();
        let mut read_list = |file: &str, place: Place, folders: &[String]| -> Vec<Task> {
            let bytes = read(file).unwrap_or_else(|error| {
                faults.push(Fault::from_error(file, error));
                Vec::new()
            });
            let reading = task_list::read(file, &bytes, folders, Some(self));
            faults.extend(reading.faults);
            let task = |entry: task_list::Entry| {
                Some(Task::read(fields::text(&entry.fields, "id")?, entry.fields, place, Some(entry.line)))
            };
            reading.entries.into_iter().filter_map(task).collect()
        };
        let mut tasks = read_list(BACKLOG, Place::Backlog, &live_folders);
        let mut archived = read_list(TASK_ARCHIVE, Place::Archive, &[]);

        let (live_paths, archived_paths) = (paths(TASKS, &live_folders), paths(ARCHIVED_TASKS, &archived_folders));
        tasks.iter_mut().for_each(|task| task.folder = find_folder(task, [&live_paths, &archived_paths]));
        archived.iter_mut().for_each(|task| task.folder = find_folder(task, [&archived_paths, &live_paths]));
        let claimed: HashSet<&String> = tasks.iter().chain(&archived).filter_map(|task| task.folder.as_ref()).collect();
        let unclaimed =
            live_folders.iter().map(|name| Folder::live(name)).filter(|folder| !claimed.contains(&folder.0));
        let unlisted: Vec<Task> = unclaimed.filter_map(|folder| self.task_from_folder(folder)).collect();
        tasks.extend(unlisted.into_iter().chain(archived));

        let ids = tasks.iter().map(|task| &task.id).chain(&live_folders).chain(&archived_folders);
        let highest_number = id::highest(ids.map(String::as_str), id::TASK_PREFIX);
        LoadedTasks { backlog: Backlog::new(tasks), faults, highest_number }
    }

    /// What a folder's brief says of its task. What undoing a new task or killing its writer leaves is none.
    fn task_from_folder(&self, folder: Folder) -> Option<Task> {
        let files = self.files_in(&folder);
        if !files.is_empty() && files.iter().all(|file| *file == folder.decisions() || disk::is_temporary(file)) {
            return None;
        }
        let brief = self.read_or_empty(&folder.brief()).ok().and_then(|bytes| yaml::read_fields(&bytes).ok());
        let is_entry_key = |key: &str| {
            ["title", "status", "priority", "type"].iter().chain(&DEPENDENCY_KEYS).any(|own| fields::same_key(own, key))
        };
        let filled = brief
            .into_iter()
            .flatten()
            .filter(|(key, value)| is_entry_key(key) && !value.as_str().is_some_and(is_placeholder));
        let task = Task::read(folder.name().to_owned(), filled.collect::<Fields>().into(), Place::FolderOnly, None);
        Some(Task { folder: Some(folder.0), ..task })
    }
}

fn paths(parent: &str, names: &[String]) -> HashMap<String, String> {
    names.iter().map(|name| (name.to_lowercase(), format!("{parent}/{name}"))).collect()
}

/// Only a folder that was listed is ever used, so that no `path` leads elsewhere.
fn find_folder(task: &Task, places: [&HashMap<String, String>; 2]) -> Option<String> {
    let names = [Some(task.id.as_str()), task.named_folder()];
    names
        .into_iter()
        .flatten()
        .find_map(|name| places.iter().find_map(|place| place.get(&name.to_lowercase())))
        .cloned()
}
