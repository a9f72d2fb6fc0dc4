//! Puts the backlog, its archive and the task folders together.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::thread;

use crate::error::Result;
use crate::merge::KEPT_BY_MERGE;
use crate::model::fault::{Fault, FaultKind};
use crate::model::fields::Fields;
use crate::model::id::{EntryId, TaskId};
use crate::model::plan::PlanSummary;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::TaskKey;
use crate::model::task::{Place, Task, is_placeholder};
use crate::model::{fault, fields, id};
use crate::store::backlog::folders::Folder;
use crate::store::backlog::task_list;
use crate::store::backlog::task_list::Elsewhere;
use crate::store::format::yaml;
use crate::store::fs::disk;
use crate::store::fs::stamp::Stamp;
use crate::store::local::cache::{Pass, key_of};
use crate::store::{ARCHIVED_TASKS, BACKLOG, Store, TASK_ARCHIVE, TASKS};

#[derive(Debug, Default)]
pub struct LoadedTasks {
    pub backlog: Backlog,
    /// What could not be read. Faults of meaning, such as cycles, are the doctor's.
    pub faults: Vec<Fault>,
    pub highest_number: u64,
    /// Of its [`Sources`], where those are all that it was made from.
    key: Option<u64>,
}

/// The two lists, and the names of the live and the archived folders.
struct Sources {
    lists: [Result<Vec<u8>>; 2],
    folders: [Vec<String>; 2],
    key: Option<u64>,
}

impl Sources {
    fn read(store: &Store, read: impl Fn(&str) -> Result<Vec<u8>>) -> Self {
        let lists = [BACKLOG, TASK_ARCHIVE].map(read);
        let folders = [TASKS, ARCHIVED_TASKS].map(|parent| store.task_folders(parent));
        let key = if let [Ok(live), Ok(archived)] = &lists { Some(key_of((live, archived, &folders))) } else { None };
        Self { lists, folders, key }
    }

    fn gave(&self, loaded: &LoadedTasks) -> bool {
        self.key.is_some() && self.key == loaded.key
    }
}

impl Store {
    pub fn load_tasks(&self) -> Arc<LoadedTasks> {
        // Looking into every folder takes as long as reading the lists, and needs nothing from them.
        let (mut loaded, plans) = thread::scope(|scope| {
            let plans = scope.spawn(|| self.plans());
            (self.assemble(Sources::read(self, |file| self.read_or_empty(file))), plans.join().unwrap_or_default())
        });
        for task in &mut loaded.backlog.tasks {
            if let Some((plan, faults)) = task.folder.as_ref().and_then(|folder| plans.get(folder)) {
                task.plan = *plan;
                loaded.faults.extend_from_slice(faults);
            }
        }
        self.caches.keep_tasks(loaded)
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
    pub fn reload_tasks(&self, known: &Arc<LoadedTasks>, changed: &[EntryId]) -> Arc<LoadedTasks> {
        if !known.faults.is_empty() {
            return self.load_tasks();
        }
        let sources = Sources::read(self, |file| self.read_or_empty(file));
        if changed.is_empty() && sources.gave(known) {
            return Arc::clone(known);
        }
        let unchanged = known.backlog.tasks.iter().filter(|task| !changed.iter().any(|id| *id == task.id.as_str()));
        let plans: HashMap<&String, PlanSummary> =
            unchanged.filter_map(|task| Some((task.folder.as_ref()?, task.plan))).collect();
        let mut loaded = self.assemble(sources);
        for task in &mut loaded.backlog.tasks {
            let Some(folder) = &task.folder else { continue };
            let read = || self.plan_summary(&Folder(folder.clone()), &mut Pass::default(), &mut loaded.faults);
            task.plan = plans.get(folder).copied().unwrap_or_else(read);
        }
        self.caches.keep_tasks(loaded)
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

    /// The tasks, whose plans may be missing or out of date. `read` supplies the two lists.
    pub fn tasks_in(&self, read: impl Fn(&str) -> Result<Vec<u8>>) -> Arc<LoadedTasks> {
        let sources = Sources::read(self, read);
        self.caches
            .latest_tasks()
            .filter(|known| sources.gave(known))
            .unwrap_or_else(|| Arc::new(self.assemble(sources)))
    }

    /// The tasks without their plans.
    fn assemble(&self, sources: Sources) -> LoadedTasks {
        let Sources { lists: [backlog, archive], folders: [live_folders, archived_folders], key } = sources;
        let mut faults = Vec::from_iter(self.absence());
        let mut elsewhere = Vec::new();
        let mut read_list = |file: &str, bytes: Result<Vec<u8>>, place: Place, folders: &[String]| -> Vec<Task> {
            let bytes = bytes.map_err(|error| faults.push(Fault::from_error(file, error))).unwrap_or_default();
            let reading = task_list::read(file, &bytes, folders, Some(self));
            faults.extend(reading.faults);
            elsewhere.extend(reading.elsewhere.into_iter().map(|group| (file.to_owned(), group)));
            let task = |entry: task_list::Entry| {
                Some(Task::read(TaskId::new(fields::text(&entry.fields, "id")?), entry.fields, place, Some(entry.line)))
            };
            reading.entries.into_iter().filter_map(task).collect()
        };
        let mut tasks = read_list(BACKLOG, backlog, Place::Backlog, &live_folders);
        let mut archived = read_list(TASK_ARCHIVE, archive, Place::Archive, &[]);
        // A merge cannot take a task that it kept live out of the archive, whose copy is out of date.
        for kept in tasks.iter().filter(|task| task.fields.contains_key(KEPT_BY_MERGE)) {
            archived.retain(|old| old.id != kept.id);
        }

        let (mut live, mut gone) = (Shelf::new(TASKS, &live_folders), Shelf::new(ARCHIVED_TASKS, &archived_folders));
        tasks.iter_mut().for_each(|task| task.folder = find_folder(task, [&mut live, &mut gone]));
        archived.iter_mut().for_each(|task| task.folder = find_folder(task, [&mut gone, &mut live]));
        let unclaimed: Vec<Folder> = live.unclaimed().map(|name| Folder::live(name)).collect();
        // Their briefs are read too, which the key knows nothing of.
        let key = key.filter(|_| unclaimed.is_empty());
        let unlisted = unclaimed.into_iter().filter_map(|folder| self.task_from_folder(folder));
        tasks.extend(unlisted.chain(archived));

        let mut ids: Vec<&str> = tasks.iter().map(|task| task.id.as_str()).collect();
        ids.extend(live_folders.iter().chain(&archived_folders).map(String::as_str));
        for (_, group) in &elsewhere {
            ids.extend(group.ids.iter().map(String::as_str));
        }
        let highest_number = id::highest(ids, id::TASK_PREFIX);
        let mut backlog = Backlog::new(tasks);
        faults.extend(elsewhere.iter().filter_map(|(file, group)| hidden_tasks(file, group, &backlog)));
        backlog.is_partial = fault::hide_entries(&faults);
        LoadedTasks { backlog, faults, highest_number, key }
    }

    /// What a folder's brief says of its task. What undoing a new task or killing its writer leaves is none.
    fn task_from_folder(&self, folder: Folder) -> Option<Task> {
        let files = self.files_in(&folder);
        if files.iter().all(|file| *file == folder.decisions() || disk::is_temporary(file)) {
            return None;
        }
        let brief = self.read_or_empty(&folder.brief()).ok().and_then(|bytes| yaml::read_fields(&bytes).ok());
        let is_entry_key = |key: &str| TaskKey::of(key).is_some_and(|key| key.is_in_brief() && key != TaskKey::Id);
        let filled = brief
            .into_iter()
            .flatten()
            .filter(|(key, value)| is_entry_key(key) && !value.as_str().is_some_and(is_placeholder));
        let task = Task::read(TaskId::new(folder.name()), filled.collect::<Fields>().into(), Place::FolderOnly, None);
        Some(Task { folder: Some(folder.0), ..task })
    }
}

/// Another key may also just mention tasks that are listed, as an order of work does.
fn hidden_tasks(file: &str, group: &Elsewhere, backlog: &Backlog) -> Option<Fault> {
    let entries = backlog.tasks.iter().filter(|task| task.place != Place::FolderOnly);
    let listed: HashSet<String> = entries.map(|task| task.id.to_lowercase()).collect();
    let first = group.ids.iter().find(|id| !listed.contains(&id.to_lowercase()))?;
    let message = format!("the tasks under `{}:`, such as {first}, are not read", group.key);
    let fault = Fault::new(FaultKind::Unreadable, file, group.line, message);
    Some(fault.hint("move them into the list under `tasks:`, each with its `status`"))
}

/// The folders in one place, and which of them belong to an entry.
struct Shelf<'a> {
    parent: &'static str,
    names: &'a [String],
    by_lower_case: HashMap<String, usize>,
    is_claimed: Vec<bool>,
}

impl<'a> Shelf<'a> {
    fn new(parent: &'static str, names: &'a [String]) -> Self {
        let by_lower_case = names.iter().map(|name| name.to_lowercase()).zip(0..).collect();
        Self { parent, names, by_lower_case, is_claimed: vec![false; names.len()] }
    }

    fn claim(&mut self, lower_case: &str) -> Option<String> {
        let position = *self.by_lower_case.get(lower_case)?;
        self.is_claimed[position] = true;
        Some([self.parent, "/", &self.names[position]].concat())
    }

    fn unclaimed(&self) -> impl Iterator<Item = &String> {
        self.names.iter().zip(&self.is_claimed).filter(|(_, is_claimed)| !**is_claimed).map(|(name, _)| name)
    }
}

/// Only a folder that was listed is ever used, so that no `path` leads elsewhere.
fn find_folder(task: &Task, mut shelves: [&mut Shelf<'_>; 2]) -> Option<String> {
    let mut names = [task.id.as_str()].into_iter().chain(task.named_folder.as_deref()).map(|name| name.to_lowercase());
    names.find_map(|name| shelves.iter_mut().find_map(|shelf| shelf.claim(&name)))
}
