//! The faults in tasks' folders: conflict markers, and briefs that are broken or contradict the backlog.

use crate::model::fault::{Fault, FaultKind, conflicts};
use crate::model::fields::Fields;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::TaskKey;
use crate::model::task::{Priority, Status, Task, is_placeholder};
use crate::store::Store;
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;
use crate::store::local::saved_caches::walk_cache;

/// The keys on which a brief must agree with the backlog. The others may be worded differently there.
const COMPARED: [TaskKey; 2] = [TaskKey::Status, TaskKey::Priority];

/// A folder that was sound is not read again until one of its files, or its entry, changes.
pub(super) fn faults(store: &Store, backlog: &Backlog) -> Vec<Fault> {
    walk_cache(
        store,
        |caches| &caches.sound_folders,
        |pass| {
            let mut faults = Vec::new();
            for position in backlog.live() {
                let task = &backlog.tasks[position];
                let Some(folder) = Folder::existing(task) else { continue };
                let is_unique = !backlog.is_duplicate(position);
                let mirrored = COMPARED.map(|key| key.text_in(&task.fields));
                let files = [folder.brief(), folder.plan(), folder.proposal(), folder.log()];
                pass.get(store.settled_stamp((&folder.0, mirrored, is_unique), &files), || {
                    let known = faults.len();
                    for file in [folder.plan(), folder.proposal(), folder.log()] {
                        faults.extend(conflicts(&file, &store.read_or_empty(&file).unwrap_or_default()));
                    }
                    faults.extend(brief_faults(store, &folder, if is_unique { Some(task) } else { None }));
                    if faults.len() == known { Some(()) } else { None }
                });
            }
            faults
        },
    )
}

/// A folder that two tasks share has no `owner` to agree with.
fn brief_faults(store: &Store, folder: &Folder, owner: Option<&Task>) -> Vec<Fault> {
    let file = folder.brief();
    let bytes = match store.read_or_empty(&file) {
        Ok(bytes) => bytes,
        Err(error) => return vec![Fault::from_error(&file, error)],
    };
    let fields = match yaml::read_fields(&bytes) {
        Ok(fields) => fields,
        Err(error) => return error.faults(&file, &bytes),
    };
    let Some(task) = owner else { return Vec::new() };
    let mut faults = Vec::new();
    for StaleField { key, written, right } in stale_fields(task, &fields) {
        let message = format!("the brief's {key} is {written}, but the backlog's is {right}");
        faults.push(
            Fault::new(FaultKind::StaleBrief, &file, brief::line_of(&bytes, key), message)
                .fixed_by("updates the brief"),
        );
    }
    faults
}

pub(super) struct StaleField {
    pub key: &'static str,
    written: String,
    pub right: String,
}

/// Where a brief contradicts the backlog. An unfilled template, or silence on either side, does not.
pub(super) fn stale_fields(task: &Task, brief: &Fields) -> Vec<StaleField> {
    let mut stale = Vec::new();
    for key in COMPARED {
        if key.text_in(&task.fields).is_some()
            && let Some(written) = key.text_in(brief)
            && !is_placeholder(&written)
            && let Some(right) = correction(key, task, &written)
        {
            stale.push(StaleField { key: key.name(), written, right: right.to_owned() });
        }
    }
    stale
}

/// The backlog's word, where `written` means something else. A key that has an answer here belongs in [`COMPARED`].
fn correction<'a>(key: TaskKey, task: &'a Task, written: &str) -> Option<&'a str> {
    match key {
        TaskKey::Status if Status::read(written) != task.status => Some(task.status.as_str()),
        TaskKey::Priority if Priority::read(written) != task.priority => task.priority.word(),
        TaskKey::Status | TaskKey::Priority => None,
        TaskKey::Id
        | TaskKey::Title
        | TaskKey::Type
        | TaskKey::Path
        | TaskKey::Parent
        | TaskKey::DependsOn
        | TaskKey::Tags => None,
    }
}
