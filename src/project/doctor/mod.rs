//! Finding what is wrong with a project's files.

pub mod entries;
mod imports;
mod merging;
pub mod repair;
mod task_folders;
pub(super) mod tree;

use crate::model::fault::{Fault, FaultKind};
use crate::project::installation::Installation;
use crate::project::memories::set::MemorySet;
use crate::project::tasks::set::TaskSet;
use crate::store::activity::audit_log::AuditLog;
use crate::store::backlog::{brief, folders};
use crate::store::format::yaml;
use crate::store::guides::Guides;
use crate::store::names::{BACKLOG, CONFIG, MEMORY};
use crate::store::setup::host::Hosts;
use crate::store::{Store, config};

pub fn examine(store: &Store, hosts: Hosts, tasks: &TaskSet, memories: &MemorySet) -> Vec<Fault> {
    let backlog = tasks.backlog();
    let mut faults = [tasks.faults(), memories.faults()].concat();
    for position in 0..backlog.tasks.len() {
        faults.extend(entries::entry_faults(backlog, position));
    }
    faults.extend(entries::ambiguous_references(backlog, memories.memories()));
    for cycle in backlog.graph.cycles() {
        let message = format!("these wait for each other: {}", backlog.ids(&cycle).join(" → "));
        faults.push(entries::at_entry(&backlog.tasks[cycle[0]], FaultKind::Cycle, message));
    }
    faults.extend(tree::faults(backlog));
    faults.extend(imports::faults(store, backlog));
    faults.extend(task_folders::faults(store, backlog));
    faults.extend(config_faults(store));
    faults.extend(Guides::of(store).faults(&config::settings(store)));
    faults.extend(folders::broken_links(store));
    faults.extend(store.state_faults());
    faults.extend(Installation::of(store, hosts).faults());
    merging::examine(store, backlog, memories.memories(), &mut faults);
    postpone_repairs(&mut faults);
    faults.sort_by_key(|fault| (!fault.kind.is_damage(), !fault.counts(), fault.file.clone(), fault.line));
    faults.dedup();
    faults
}

/// Also the plans that have drifted, and the audit log.
pub(super) fn examine_fully(store: &Store, hosts: Hosts, tasks: &TaskSet, memories: &MemorySet) -> Vec<Fault> {
    let backlog = tasks.backlog();
    let mut faults = examine(store, hosts, tasks, memories);
    let unique = backlog.live().filter(|&position| !backlog.is_duplicate(position));
    faults.extend(unique.filter_map(|position| entries::drift(&backlog.tasks[position])));
    faults.extend(AuditLog::of(store).faults());
    faults.sort_by_key(|fault| !fault.counts());
    faults
}

pub fn config_faults(store: &Store) -> Vec<Fault> {
    let text = match store.read_or_empty(CONFIG) {
        Ok(text) => text,
        Err(error) => return vec![Fault::from_error(CONFIG, error)],
    };
    let mut faults = match yaml::read_fields(&text) {
        Ok(_) => Vec::new(),
        Err(error) => error.faults(CONFIG, &text),
    };
    for (key, expected) in config::settings(store).mistakes {
        let message = format!("{key} is not understood, so its default serves");
        faults.push(
            Fault::new(FaultKind::Lint, CONFIG, brief::line_of(&text, key), message).hint(format!("use {expected}")),
        );
    }
    faults
}

/// Nothing can be added to a backlog that stays unreadable, and no file is repaired in the middle of a merge.
fn postpone_repairs(faults: &mut [Fault]) {
    let is_stuck = |file: &str, kinds: &[FaultKind]| {
        faults.iter().any(|fault| fault.file.ends_with(file) && !fault.fixable && kinds.contains(&fault.kind))
    };
    let is_backlog_stuck = is_stuck(BACKLOG, &[FaultKind::Unreadable, FaultKind::ConflictMarker]);
    let is_memory_stuck = is_stuck(MEMORY, &[FaultKind::ConflictMarker]);
    for fault in faults.iter_mut().filter(|fault| fault.fixable) {
        let is_in_memory = fault.file.ends_with(MEMORY);
        let obstacle = if is_in_memory && is_memory_stuck {
            MEMORY
        } else if !is_in_memory && is_backlog_stuck && fault.kind != FaultKind::Unreadable {
            BACKLOG
        } else {
            continue;
        };
        fault.fixable = false;
        fault.hint = format!("mend {obstacle} first").into();
    }
}
