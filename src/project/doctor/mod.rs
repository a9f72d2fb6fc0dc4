//! Finding what is wrong with a project's files.

pub mod merging;
pub mod repair;

use serde_json::Value;

use crate::model::fault::{Fault, FaultKind};
use crate::model::fields::Fields;
use crate::model::memory::Memories;
use crate::model::memory::link::task_name;
use crate::model::plan::PlanState;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::DEPENDENCY_KEYS;
use crate::model::task::{Place, Priority, Status, Task, is_placeholder};
use crate::model::{fault, fields};
use crate::project::{MemorySet, Project, TaskSet};
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;
use crate::store::format::yaml::patch::Edit;
use crate::store::setup::install;
use crate::store::{BACKLOG, CONFIG, MEMORY, TASK_ARCHIVE};

impl TaskSet {
    /// The faults that make a list incomplete or misleading, which are known without reading any further file.
    pub fn damage(&self) -> Vec<Fault> {
        let backlog = self.backlog();
        let duplicates = backlog
            .live()
            .filter(|&position| backlog.is_duplicate(position))
            .flat_map(|position| entry_faults(backlog, position));
        self.faults().iter().cloned().chain(duplicates).filter(|fault| fault.kind.is_damage()).collect()
    }
}

impl Project {
    /// Every fault, worst first. This reads every brief and asks git, so the dashboard runs it in the background.
    pub fn examine(&self, tasks: &TaskSet, memories: &MemorySet) -> Vec<Fault> {
        let mut faults = self.faults_in_files(tasks, memories);
        faults.extend(self.config_faults());
        faults.extend(self.guide_faults());
        faults.extend(self.store.broken_folder_links());
        faults.extend(self.store.installation_faults());
        merging::examine(&self.store, tasks.backlog(), memories.memories(), &mut faults);
        postpone_repairs(&mut faults);
        faults.sort_by_key(|fault| (!fault.kind.is_damage(), !fault.counts(), fault.file.clone(), fault.line));
        faults.dedup();
        faults
    }

    fn faults_in_files(&self, tasks: &TaskSet, memories: &MemorySet) -> Vec<Fault> {
        let mut faults = [tasks.faults(), memories.faults()].concat();
        let backlog = tasks.backlog();
        for position in 0..backlog.tasks.len() {
            faults.extend(entry_faults(backlog, position));
        }
        faults.extend(ambiguous_references(backlog, memories.memories()));
        for cycle in backlog.graph.cycles() {
            let message = format!("these wait for each other: {}", backlog.ids(&cycle).join(" → "));
            faults.push(at_entry(&backlog.tasks[cycle[0]], FaultKind::Cycle, message));
        }
        self.store.cached(
            |caches| &caches.sound_folders,
            |pass| {
                for (task, is_unique) in
                    backlog.live().map(|position| (&backlog.tasks[position], !backlog.is_duplicate(position)))
                {
                    let Some(folder) = task.folder.clone().map(Folder) else { continue };
                    let mirrored = ["status", "priority"].map(|key| fields::text(&task.fields, key));
                    let files = [folder.brief(), folder.plan(), folder.proposal(), folder.log()];
                    pass.get(self.store.settled_stamp((&folder.0, mirrored, is_unique), &files), || {
                        let known = faults.len();
                        faults.extend(self.folder_faults(task, &folder, is_unique));
                        (faults.len() == known).then_some(())
                    });
                }
            },
        );
        faults
    }

    /// As [`Self::examine`], on files read afresh, with the whole audit log, and with what the inbox shows as plans.
    pub fn doctor(&self) -> Vec<Fault> {
        let tasks = self.tasks();
        let drifted = tasks
            .backlog()
            .live()
            .filter(|&position| !tasks.backlog().is_duplicate(position))
            .filter_map(|position| drift(&tasks.backlog().tasks[position]));
        let mut faults =
            [self.examine(&tasks, &self.memories()), drifted.collect(), self.store.audit_faults()].concat();
        faults.sort_by_key(|fault| !fault.counts());
        faults
    }

    /// Each of these makes a default serve in place of what the file says.
    pub fn config_faults(&self) -> Vec<Fault> {
        let config = match self.store.read_or_empty(CONFIG) {
            Ok(config) => config,
            Err(error) => return vec![Fault::from_error(CONFIG, error)],
        };
        let mut faults =
            yaml::read_fields(&config).err().map(|error| error.faults(CONFIG, &config)).unwrap_or_default();
        for (key, expected) in self.store.settings().mistakes {
            let fault = Fault::new(
                FaultKind::Lint,
                CONFIG,
                brief::line_of(&config, key),
                format!("{key} is not understood, so its default serves"),
            );
            faults.push(fault.hint(format!("use {expected}")));
        }
        faults
    }

    /// The agent goes without these, and would not say so.
    fn guide_faults(&self) -> Vec<Fault> {
        let files = install::guide_files(&self.store.settings()).into_iter().chain([install::RELEVANT_DOCS.to_owned()]);
        let unreadable = files.filter_map(|file| Some(Fault::from_error(&file, self.store.read_guide(&file).err()?)));
        unreadable.chain(self.store.relevant_docs().faults()).collect()
    }

    fn folder_faults(&self, task: &Task, folder: &Folder, is_unique: bool) -> Vec<Fault> {
        let markers = |file: &String| fault::conflicts(file, &self.store.read_or_empty(file).unwrap_or_default());
        let mut faults: Vec<Fault> =
            [folder.plan(), folder.proposal(), folder.log()].iter().flat_map(markers).collect();
        let file = folder.brief();
        match self.store.read_or_empty(&file).map(|bytes| (yaml::read_fields(&bytes), bytes)) {
            Err(error) => faults.push(Fault::from_error(&file, error)),
            Ok((Err(error), bytes)) => faults.extend(error.faults(&file, &bytes)),
            Ok((Ok(brief), bytes)) => {
                faults.extend(stale_fields(task, &brief).into_iter().filter(|_| is_unique).map(|stale| {
                    let message =
                        format!("the brief's {} is {}, but the backlog's is {}", stale.key, stale.written, stale.right);
                    Fault::new(FaultKind::StaleBrief, &file, brief::line_of(&bytes, stale.key), message)
                        .fixed_by("updates the brief")
                }))
            }
        }
        faults
    }
}

/// Nothing can be added to a backlog that stays unreadable, and no file is repaired in the middle of a merge.
fn postpone_repairs(faults: &mut [Fault]) {
    let is_stuck = |file: &str, kinds: &[FaultKind]| {
        faults.iter().any(|fault| fault.file.ends_with(file) && !fault.fixable && kinds.contains(&fault.kind))
    };
    let backlog = is_stuck(BACKLOG, &[FaultKind::Unreadable, FaultKind::ConflictMarker]);
    let memory = is_stuck(MEMORY, &[FaultKind::ConflictMarker]);
    for fault in faults.iter_mut().filter(|fault| fault.fixable) {
        let (waits, file) = match fault.file.ends_with(MEMORY) {
            true => (memory, MEMORY),
            false => (backlog && fault.kind != FaultKind::Unreadable, BACKLOG),
        };
        if waits {
            fault.fixable = false;
            fault.hint = format!("mend {file} first").into();
        }
    }
}

fn drift(task: &Task) -> Option<Fault> {
    let folder = Folder(task.folder.clone().filter(|_| task.plan.state == PlanState::Drifted)?);
    let (id, message) = (&task.id, format!("the plan of {} no longer matches what was approved", task.id));
    let hint = format!("`meridian-tui plan diff {id}` shows the change; then `plan approve` or `plan revert` it");
    Some(Fault::new(FaultKind::DriftedPlan, &folder.plan(), None, message).hint(hint))
}

pub fn at_entry(task: &Task, kind: FaultKind, message: String) -> Fault {
    match task.place {
        Place::Backlog => Fault::new(kind, BACKLOG, task.line, message),
        Place::Archive => Fault::new(kind, TASK_ARCHIVE, task.line, message),
        Place::FolderOnly => Fault::new(kind, task.folder.as_deref().unwrap_or_default(), None, message),
    }
}

fn entry_faults(backlog: &Backlog, position: usize) -> Vec<Fault> {
    let task = &backlog.tasks[position];
    let (id, mut faults) = (&task.id, Vec::new());
    let namesake =
        backlog.candidates(id).first().filter(|&&first| first != position).map(|&first| &backlog.tasks[first]);
    if let Some(namesake) = namesake.filter(|namesake| namesake.id.eq_ignore_ascii_case(id)) {
        let place = if namesake.place == task.place { String::new() } else { format!(" of {BACKLOG}") };
        let fault = at_entry(
            task,
            FaultKind::DuplicateId,
            format!("{id} is also on line {}{place}", namesake.line.unwrap_or(1)),
        );
        faults.push(if namesake.fields == task.fields { fault.fixed_by("drops the exact copy") } else { fault });
    }
    if task.place == Place::FolderOnly {
        faults.push(
            at_entry(task, FaultKind::FolderWithoutEntry, format!("{id} has a folder but no entry in the backlog"))
                .fixed_by("adds the entry"),
        );
    }
    if task.place != Place::Archive {
        for missing in &backlog.missing[position] {
            faults.push(at_entry(
                task,
                FaultKind::MissingDependency,
                format!("{id} waits for {missing}, which does not exist"),
            ));
        }
        for key in DEPENDENCY_KEYS.iter().filter(|key| fields::get(&task.fields, key).is_some_and(holds_a_map)) {
            let message = format!("{id} has something other than ids under {key}, which holds nothing up");
            faults.push(at_entry(task, FaultKind::Lint, message).hint("write them as [TASK-001, TASK-002]"));
        }
        if let Status::Other(word) = &task.status {
            let message = format!("{id} has the unknown status \"{word}\", which counts as open");
            faults.push(at_entry(task, FaultKind::Lint, message).hint("give it one of the five statuses"));
        }
    }
    faults
}

/// Dependencies and links that were written short by hand, and that a merge has given a second meaning.
fn ambiguous_references(backlog: &Backlog, memories: &Memories) -> Vec<Fault> {
    const HINT: &str = "write the whole id of the one that is meant";
    let mut faults = Vec::new();
    for task in &backlog.tasks[backlog.live()] {
        for dependency in task.depends_on.iter().filter(|typed| backlog.candidates(typed).len() > 1) {
            if let Err(error) = backlog.find(dependency) {
                let message = format!("{} waits for each of several tasks: {}", task.id, error.cause);
                faults.push(at_entry(task, FaultKind::Lint, message).hint(HINT));
            }
        }
    }
    for memory in memories.live() {
        for name in memory.links.iter().filter_map(|link| task_name(link)) {
            let error = if backlog.candidates(name).len() > 1 {
                backlog.find(name).err()
            } else if memories.candidates(name).len() > 1 {
                memories.find(name).err()
            } else {
                None
            };
            if let Some(error) = error {
                let message = format!("a link of {} leads nowhere: {}", memory.id, error.cause);
                faults.push(Fault::new(FaultKind::Lint, MEMORY, Some(memory.line), message).hint(HINT));
            }
        }
    }
    faults
}

fn holds_a_map(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(holds_a_map))
}

pub struct Stale {
    key: &'static str,
    written: String,
    right: String,
}

impl Stale {
    pub fn into_edit(self) -> (String, Edit) {
        (self.key.to_owned(), Edit::Word(self.right))
    }
}

/// Where a brief contradicts the backlog. An unfilled template, or silence on either side, does not.
pub fn stale_fields(task: &Task, brief: &Fields) -> Vec<Stale> {
    let stale = |key: &'static str, right: Option<&str>, agrees: &dyn Fn(&str) -> bool| {
        fields::text(&task.fields, key)?;
        let written = fields::text(brief, key).filter(|word| !is_placeholder(word) && !agrees(word))?;
        Some(Stale { key, written, right: right?.to_owned() })
    };
    let status = stale("status", Some(task.status.as_str()), &|word| Status::read(word) == task.status);
    let priority = stale("priority", task.priority.word(), &|word| Priority::read(word) == task.priority);
    status.into_iter().chain(priority).collect()
}
