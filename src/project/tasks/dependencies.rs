//! What a task waits for: the rules, and the keys that it is written under.

use crate::error::{Error, ErrorKind, NextStep, Remedy, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::DEPENDENCY_KEYS;
use crate::model::task::{Place, dependencies_under};
use crate::project::request::TaskEdit;
use crate::store::format::yaml::patch::{Edit, Edits};

pub(super) fn dependency_key_of(record: &Fields) -> Option<&str> {
    DEPENDENCY_KEYS.iter().find_map(|key| fields::spelling(record, key))
}

/// The commonest in the backlog, as it is first spelled there.
pub(super) fn usual_dependency_key(backlog: &Backlog) -> &str {
    let listed = backlog.tasks.iter().filter(|task| task.place == Place::Backlog);
    let used: Vec<&str> = listed.filter_map(|task| dependency_key_of(&task.fields)).collect();
    let uses = |key: &str| used.iter().filter(|spelled| fields::same_key(spelled, key)).count();
    // Of several that are as common, the last would win.
    let commonest = DEPENDENCY_KEYS.into_iter().rev().max_by_key(|key| uses(key)).unwrap_or_default();
    used.into_iter().find(|spelled| fields::same_key(spelled, commonest)).unwrap_or(DEPENDENCY_KEYS[0])
}

/// `reopening` are started by the same request, and so do not count as finished.
pub(super) fn check_start(
    backlog: &Backlog,
    name: &str,
    dependencies: &[String],
    parent: Option<&str>,
    reopening: &[usize],
) -> Result<()> {
    let is_open = |position: &usize| !backlog.tasks[*position].is_closed() || reopening.contains(position);
    let mut open = Vec::new();
    let ancestors = parent.and_then(|id| backlog.find(id).ok()).into_iter().flat_map(|id| backlog.tree.lineage(id));
    for dependency in dependencies.iter().chain(ancestors.flat_map(|above| &backlog.tasks[above].depends_on)) {
        let candidates = backlog.candidates(dependency);
        if candidates.is_empty() {
            open.push(format!("{dependency} (no such task)"));
        } else if let Some(position) = candidates.into_iter().find(is_open) {
            let task = &backlog.tasks[position];
            open.push(format!("{} ({})", task.id, task.title));
        }
    }
    if open.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!("{name} waits for {}", open.join(", ")))
        .hint(Remedy::with_step("finish what it waits for, or ", NextStep::StartAnyway, ""))
        .kind(ErrorKind::OpenDependencies))
}

/// Those that stay keep their spelling and order; new ones must exist and must not close a cycle.
pub(super) fn new_dependencies(backlog: &Backlog, position: usize, edit: &TaskEdit) -> Result<Vec<String>> {
    let old = &backlog.tasks[position].depends_on;
    if edit.depends_on.is_empty() {
        return Ok(old.clone());
    }
    let same = |left: &str, right: &str| {
        let candidates = backlog.candidates(left);
        if candidates.is_empty() { left.eq_ignore_ascii_case(right) } else { candidates == backlog.candidates(right) }
    };
    let wanted = edit.depends_on.apply(old, same);
    let mut dependencies: Vec<String> = old.iter().filter(|id| wanted.contains(id)).cloned().collect();
    for typed in wanted.iter().filter(|id| !old.contains(id)) {
        let dependency = backlog.find_unique(typed)?;
        backlog.check_dependency(position, dependency)?;
        dependencies.push(backlog.tasks[dependency].id.to_string());
    }
    Ok(dependencies)
}

/// Removes from whichever key holds an id, and adds under the record's own key, else under `usual_key`.
pub(super) fn dependency_edits(record: &Fields, usual_key: &str, wanted: &[String]) -> Edits {
    let has = |list: &[String], id: &String| list.iter().any(|listed| listed.eq_ignore_ascii_case(id));
    let present: Vec<String> = DEPENDENCY_KEYS.iter().flat_map(|key| dependencies_under(record, key)).collect();
    let home = dependency_key_of(record).unwrap_or(usual_key);
    let mut edits = Edits::new();
    for mut key in DEPENDENCY_KEYS {
        let mut remove = dependencies_under(record, key);
        remove.retain(|id| !has(wanted, id));
        let mut add = Vec::new();
        if fields::same_key(key, home) {
            key = home;
            add.extend(wanted.iter().filter(|id| !has(&present, id)).cloned());
        }
        if !remove.is_empty() || !add.is_empty() {
            edits.push((key.to_owned(), Edit::List { remove, add }));
        }
    }
    edits
}
