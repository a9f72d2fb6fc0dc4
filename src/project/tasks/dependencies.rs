//! What a task waits for: the rules, and the keys that it is written under.

use crate::error::{Error, ErrorKind, NextStep, Remedy, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::task::backlog::Backlog;
use crate::model::task::keys::DEPENDENCY_KEYS;
use crate::model::task::{Place, dependencies_under};
use crate::project::TaskEdit;
use crate::store::format::yaml::patch::{Edit, Edits};

pub fn own_dependency_key(record: &Fields) -> Option<&str> {
    DEPENDENCY_KEYS.iter().find_map(|key| fields::spelling(record, key))
}

pub fn usual_dependency_key(backlog: &Backlog) -> &str {
    let listed = || backlog.tasks.iter().filter(|task| task.place == Place::Backlog);
    let used: Vec<&str> = listed().filter_map(|task| own_dependency_key(&task.fields)).collect();
    let uses = |key: &&&str| used.iter().filter(|own| fields::same_key(own, key)).count();
    let commonest = DEPENDENCY_KEYS.iter().rev().max_by_key(uses).copied().unwrap_or_default();
    used.into_iter().find(|own| fields::same_key(own, commonest)).unwrap_or(DEPENDENCY_KEYS[0])
}

/// `reopening` are started by the same request, and so do not count as finished.
pub fn check_start(backlog: &Backlog, name: &str, dependencies: &[String], reopening: &[usize]) -> Result<()> {
    let describe = |dependency: &String| match backlog.candidates(dependency)[..] {
        [] => Some(format!("{dependency} (no such task)")),
        ref positions => {
            let open = positions
                .iter()
                .find(|position| !backlog.tasks[**position].is_closed() || reopening.contains(position));
            open.map(|&position| format!("{} ({})", backlog.tasks[position].id, backlog.tasks[position].title))
        }
    };
    let open: Vec<String> = dependencies.iter().filter_map(describe).collect();
    if open.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!("{name} waits for {}", open.join(", ")))
        .hint(Remedy::with_step("finish what it waits for, or ", NextStep::StartAnyway, ""))
        .kind(ErrorKind::OpenDependencies))
}

/// Those that stay keep their spelling and order; new ones must exist and must not close a cycle.
pub fn new_dependencies(backlog: &Backlog, position: usize, edit: &TaskEdit) -> Result<Vec<String>> {
    let old = &backlog.tasks[position].depends_on;
    if edit.depends_on.is_empty() {
        return Ok(old.clone());
    }
    let same = |left: &str, right: &str| match (backlog.candidates(left), backlog.candidates(right)) {
        (none, _) if none.is_empty() => left.eq_ignore_ascii_case(right),
        (left, right) => left == right,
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
pub fn dependency_edits(record: &Fields, usual_key: &str, wanted: &[String]) -> Edits {
    let has = |list: &[String], id: &String| list.iter().any(|own| own.eq_ignore_ascii_case(id));
    let present: Vec<String> = DEPENDENCY_KEYS.iter().flat_map(|key| dependencies_under(record, key)).collect();
    let home = own_dependency_key(record).unwrap_or(usual_key);
    let edit = |key: &&str| {
        let is_home = fields::same_key(key, home);
        let remove: Vec<String> = dependencies_under(record, key).into_iter().filter(|id| !has(wanted, id)).collect();
        let add: Vec<String> = wanted.iter().filter(|id| is_home && !has(&present, id)).cloned().collect();
        let key = if is_home { home } else { key }.to_owned();
        (!remove.is_empty() || !add.is_empty()).then_some((key, Edit::List { remove, add }))
    };
    DEPENDENCY_KEYS.iter().filter_map(edit).collect()
}
