//! Reading the plugin's report of an `/undo`. OpenCode keeps its snapshots as trees in a git repository of its own.

use std::collections::BTreeMap;

use chrono::DateTime;

use crate::error::{Error, Result};
use crate::hosts::opencode::protocol::UndoReport;
use crate::model::host::HostId;
use crate::project::{FOLDER, HostSnapshot, Project, Undo};

pub fn parse(project: &Project, report: &UndoReport) -> Result<Undo> {
    let snapshot = find_snapshot(project, report)?;
    let folder = project.root().join(FOLDER);
    let mut restored = BTreeMap::new();
    for (path, tree) in &report.restored {
        if let Ok(file) = report.work_tree.join(path).strip_prefix(&folder) {
            let parts: Vec<_> = file.iter().map(|part| part.to_string_lossy()).collect();
            restored.insert(parts.join("/"), snapshot.beside(tree.as_deref()));
        }
    }
    Ok(Undo { snapshot, restored, from: report.from.and_then(DateTime::from_timestamp_millis) })
}

fn find_snapshot(project: &Project, report: &UndoReport) -> Result<HostSnapshot> {
    for repository in &report.repositories {
        let snapshot = HostSnapshot {
            repository: repository.clone(),
            work_tree: report.work_tree.clone(),
            tree: report.snapshot.clone(),
        };
        if project.host_undos(HostId::OpenCode).has_snapshot(&snapshot) {
            return Ok(snapshot);
        }
    }
    Err(Error::new("OpenCode's snapshot was not found"))
}
