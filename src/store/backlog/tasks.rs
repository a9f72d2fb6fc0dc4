//! Puts the backlog, its archive and the task folders together.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};
use std::thread;

use foldhash::quality::RandomState;
use foldhash::{HashMap, HashMapExt};

use crate::error::Result;
use crate::model::fault::{Fault, FaultKind};
use crate::model::id::{EntryId, TaskId};
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::TaskKey;
use crate::model::task::record::Record;
use crate::model::task::{Place, Task, is_placeholder};
use crate::model::{fault, id};
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::loaded::{FolderSummary, LoadedTasks, PresentFiles};
use crate::store::backlog::plan_files::read_plan_noting;
use crate::store::backlog::reading::Elsewhere;
use crate::store::backlog::{brief, folders, review_log, task_list};
use crate::store::fs::disk;
use crate::store::fs::stamp::Stamp;
use crate::store::local::cache::Pass;
use crate::store::local::saved_caches::walk_cache;
use crate::store::names::{ARCHIVED_TASKS, BACKLOG, TASK_ARCHIVE, TASKS};

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// One list, and the names of the folders that go with it.
struct Source {
    list: Result<Vec<u8>>,
    folders: Vec<String>,
}

struct Sources {
    live: Source,
    archived: Source,
    /// Absent where a list could not be read.
    key: Option<u64>,
}

impl Sources {
    fn read(store: &Store, read_list: impl Fn(&str) -> Result<Vec<u8>>) -> Self {
        let live = Source { list: read_list(BACKLOG), folders: folders::names_in(store, TASKS) };
        let archived = Source { list: read_list(TASK_ARCHIVE), folders: folders::names_in(store, ARCHIVED_TASKS) };
        let key = match (&live.list, &archived.list) {
            (Ok(backlog), Ok(archive)) => Some(HASHER.hash_one((backlog, archive, &live.folders, &archived.folders))),
            _ => None,
        };
        Self { live, archived, key }
    }

    fn on_disk(store: &Store) -> Self {
        Self::read(store, |file| store.read_or_empty(file))
    }

    fn gave(&self, loaded: &LoadedTasks) -> bool {
        self.key.is_some() && self.key == loaded.key
    }
}

pub fn load(store: &Store) -> Arc<LoadedTasks> {
    // Looking into every folder takes as long as reading the lists, and needs nothing from them.
    let loaded = thread::scope(|scope| {
        let plans = scope.spawn(|| look_into_all(store));
        let mut loaded = assemble(store, Sources::on_disk(store));
        let plans = plans.join().unwrap_or_default();
        for task in &mut loaded.backlog.tasks {
            if let Some(plan) = task.folder.as_ref().and_then(|folder| plans.get(folder)) {
                plan.summary.give_to(task);
                loaded.faults.extend_from_slice(&plan.faults);
            }
        }
        loaded
    });
    store.caches.keep_tasks(loaded)
}

/// For when only the plans of `changed` can differ from those in `known`. It spares a look into every folder.
pub fn reload(store: &Store, known: &Arc<LoadedTasks>, changed: &[EntryId]) -> Arc<LoadedTasks> {
    if !known.faults.is_empty() {
        return load(store);
    }
    let sources = Sources::on_disk(store);
    if changed.is_empty() && sources.gave(known) {
        return Arc::clone(known);
    }
    let mut known_plans: HashMap<&String, FolderSummary> = HashMap::new();
    for task in &known.backlog.tasks {
        if let Some(folder) = &task.folder
            && !changed.iter().any(|id| *id == task.id.as_str())
        {
            known_plans.insert(folder, FolderSummary::of(task));
        }
    }
    let mut loaded = assemble(store, sources);
    for task in &mut loaded.backlog.tasks {
        let Some(folder) = &task.folder else { continue };
        if let Some(plan) = known_plans.get(folder) {
            plan.give_to(task);
        } else {
            let plan = look_into(store, &Folder(folder.clone()), &mut Pass::default(), &mut Pass::default());
            plan.summary.give_to(task);
            loaded.faults.extend(plan.faults);
        }
    }
    store.caches.keep_tasks(loaded)
}

/// The tasks, whose plans may be missing or out of date. `read_list` supplies the two lists.
///
/// That is `known` again if it was made from the same lists and folders.
pub(in crate::store) fn without_plans(
    store: &Store,
    known: Option<Arc<LoadedTasks>>,
    read_list: impl Fn(&str) -> Result<Vec<u8>>,
) -> Arc<LoadedTasks> {
    let sources = Sources::read(store, read_list);
    match known {
        Some(known) if sources.gave(&known) => known,
        _ => Arc::new(assemble(store, sources)),
    }
}

#[derive(Default)]
struct FolderLook {
    summary: FolderSummary,
    faults: Vec<Fault>,
}

fn look_into_all(store: &Store) -> HashMap<String, FolderLook> {
    let look = |summaries: &mut Pass<FolderSummary>, present: &mut Pass<PresentFiles>| {
        let mut plans = HashMap::new();
        for folder in folders::all(store) {
            let plan = look_into(store, &folder, summaries, present);
            plans.insert(folder.0, plan);
        }
        plans
    };
    walk_cache(
        store,
        |caches| &caches.plans,
        |summaries| walk_cache(store, |caches| &caches.present_files, |present| look(summaries, present)),
    )
}

/// A folder's own stamp says that it has the same files as before, which spares asking for those that it lacks.
fn present_files(store: &Store, folder: &Folder, pass: &mut Pass<PresentFiles>) -> PresentFiles {
    let Some(key) = Stamp::key(&folder.0, &[Stamp::of(&store.path(&folder.0))]) else { return PresentFiles::MAYBE_ALL };
    let is_there = |file: String| !Stamp::of(&store.path(file)).is_absent();
    let look = || PresentFiles {
        plan: is_there(folder.plan()),
        decisions: is_there(folder.decisions()),
        reviews: is_there(folder.reviews()),
    };
    pass.get(Some(key), || Some(look())).unwrap_or(PresentFiles::MAYBE_ALL)
}

/// One with a fault is read each time, so that the fault is reported each time.
fn look_into(
    store: &Store,
    folder: &Folder,
    pass: &mut Pass<FolderSummary>,
    present: &mut Pass<PresentFiles>,
) -> FolderLook {
    let mut look = FolderLook::default();
    let present = present_files(store, folder, present);
    let stamp = |is_present: bool, file: fn(&Folder) -> String| {
        if is_present { Stamp::of(&store.path(file(folder))) } else { Stamp::default() }
    };
    let plan = stamp(present.plan, Folder::plan);
    let decisions = stamp(present.decisions, Folder::decisions);
    let reviews = stamp(present.reviews, Folder::reviews);
    if plan.is_absent() && decisions.is_absent() && reviews.is_absent() {
        return look;
    }
    let proposal = if decisions.is_absent() { decisions } else { Stamp::of(&store.path(folder.proposal())) };
    let sound = pass.get(Stamp::key(&folder.0, &[plan, decisions, proposal, reviews]), || {
        look.summary.last_review = review_log::read_noting(store, folder, &mut look.faults).last_event();
        match read_plan_noting(store, folder, &mut look.faults) {
            Ok(plan) => look.summary.plan = plan.summary(),
            Err(error) => look.faults.push(Fault::from_error(&folder.plan(), error)),
        }
        if look.faults.is_empty() { Some(look.summary) } else { None }
    });
    if let Some(summary) = sound {
        look.summary = summary;
    }
    look
}

/// What reading the lists turns up beside their tasks.
struct ListReader<'a> {
    store: &'a Store,
    faults: Vec<Fault>,
    /// With the file that each is in.
    elsewhere: Vec<(&'static str, Elsewhere)>,
}

impl ListReader<'_> {
    fn read(&mut self, file: &'static str, list: Result<Vec<u8>>, place: Place, folders: &[String]) -> Vec<Task> {
        let bytes = list.unwrap_or_else(|error| {
            self.faults.push(Fault::from_error(file, error));
            Vec::new()
        });
        let reading = task_list::read(file, &bytes, folders, Some(self.store));
        self.faults.extend(reading.faults);
        self.elsewhere.extend(reading.elsewhere.into_iter().map(|group| (file, group)));
        let mut tasks = Vec::with_capacity(reading.entries.len());
        for entry in reading.entries {
            tasks.extend(Task::of(entry.record, place, Some(entry.line)));
        }
        tasks
    }
}

/// The tasks without their plans.
fn assemble(store: &Store, sources: Sources) -> LoadedTasks {
    let Sources { live, archived, mut key } = sources;
    let mut reader = ListReader { store, faults: Vec::from_iter(store.absence()), elsewhere: Vec::new() };
    let mut tasks = reader.read(BACKLOG, live.list, Place::Backlog, &live.folders);
    let mut archived_tasks = reader.read(TASK_ARCHIVE, archived.list, Place::Archive, &[]);
    let ListReader { mut faults, elsewhere, .. } = reader;
    // A merge cannot take a task that it kept live out of the archive, whose copy is out of date.
    for kept in tasks.iter().filter(|task| task.is_kept_by_merge) {
        archived_tasks.retain(|old| old.id != kept.id);
    }

    let mut live_folders = FolderList::new(TASKS, &live.folders);
    let mut archive_folders = FolderList::new(ARCHIVED_TASKS, &archived.folders);
    for task in &mut tasks {
        task.folder = find_folder(task, &mut live_folders, &mut archive_folders);
    }
    for task in &mut archived_tasks {
        task.folder = find_folder(task, &mut archive_folders, &mut live_folders);
    }
    for name in live_folders.unclaimed() {
        // Its brief is read too, which the key knows nothing of.
        key = None;
        if let Some(task) = task_from_folder(store, Folder::live(name)) {
            tasks.push(task);
        }
    }
    tasks.append(&mut archived_tasks);

    let mut ids: Vec<&str> = tasks.iter().map(|task| task.id.as_str()).collect();
    ids.extend(live.folders.iter().chain(&archived.folders).map(String::as_str));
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
fn task_from_folder(store: &Store, folder: Folder) -> Option<Task> {
    if store.files_in(&folder.0).iter().all(|file| *file == folder.decisions() || disk::is_temporary(file)) {
        return None;
    }
    let mut brief = brief::read(store, &folder).unwrap_or_default();
    brief.retain(|key, value| {
        let is_entry_key = TaskKey::of(key).is_some_and(|key| key.is_in_brief() && key != TaskKey::Id);
        is_entry_key && !value.as_str().is_some_and(is_placeholder)
    });
    let mut task = Task::of(Record::read(Some(TaskId::new(folder.name())), brief).into(), Place::FolderOnly, None)?;
    task.folder = Some(folder.0);
    Some(task)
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
struct FolderList<'a> {
    parent: &'static str,
    names: &'a [String],
    by_lower_case: HashMap<String, usize>,
    is_claimed: Vec<bool>,
}

impl<'a> FolderList<'a> {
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
fn find_folder(task: &Task, usual: &mut FolderList<'_>, other: &mut FolderList<'_>) -> Option<String> {
    let mut claim = |name: &str| {
        let name = name.to_lowercase();
        usual.claim(&name).or_else(|| other.claim(&name))
    };
    claim(&task.id).or_else(|| claim(task.named_folder.as_deref()?))
}
