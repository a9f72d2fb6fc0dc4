//! The project's rules, one topic a file. This one holds the shorthand that they share.

mod audit;
mod caches;
mod dependencies;
mod dialects;
mod doctor;
mod drafts;
mod features;
#[cfg(unix)]
mod files;
mod ids;
mod import;
mod masking;
mod meaning;
mod memories;
mod misreads;
mod places;
mod plans;
mod properties;
mod purge;
mod replacing;
mod salvage;
mod search;
mod stats;
mod tasks;
mod undo;
mod upkeep;

use super::*;
use crate::error::{Error, ErrorKind};
use crate::model::fault::{Fault, FaultKind};
use crate::model::memory::Memory;
use crate::model::plan::{Comment, Plan};
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Place, Priority, Status, Task};
use crate::store::activity::audit_log::Cursor;
use crate::store::names::{AUDIT, BACKLOG, MEMORY, MEMORY_ARCHIVE, TASK_ARCHIVE};
use crate::testing::Sandbox;

const UNDO: Request = Request::Reverse { direction: Direction::Undo, skip: false };
const REDO: Request = Request::Reverse { direction: Direction::Redo, skip: false };

fn demo() -> Sandbox {
    Sandbox::fixture("demo")
}

fn typed<Id: for<'a> From<&'a str>>(ids: &str) -> Vec<Id> {
    ids.split_whitespace().map(Id::from).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

/// A file in the folder of a live task.
fn task_file(number: u32, ending: &str) -> String {
    format!("tasks/TASK-{number:03}/TASK-{number:03}{ending}")
}

fn add(line: &str) -> Request {
    Request::AddTask { task: NewTask::parse(line).unwrap(), force: false }
}

fn edit(ids: &str, edit: TaskEdit) -> Request {
    Request::EditTasks { ids: typed(ids), edit, force: false }
}

fn set_status(ids: &str, status: Status) -> Request {
    edit(ids, TaskEdit { status: Some(status), ..TaskEdit::default() })
}

fn set_priority(ids: &str, priority: Priority) -> Request {
    edit(ids, TaskEdit { priority: Some(priority), ..TaskEdit::default() })
}

fn set_title(ids: &str, title: &str) -> Request {
    edit(ids, TaskEdit { title: Some(title.to_owned()), ..TaskEdit::default() })
}

fn set_dependencies(ids: &str, dependencies: &str) -> Request {
    let depends_on = ListEdit { set: Some(words(dependencies)), ..ListEdit::default() };
    edit(ids, TaskEdit { depends_on, ..TaskEdit::default() })
}

fn note(id: &str, text: &str) -> Request {
    Request::AddNote { id: id.into(), text: text.to_owned() }
}

fn reorder(id: &str, side: Side, other: &str) -> Request {
    Request::MoveTask { id: id.into(), side, other: other.into() }
}

fn decide(id: &str, action: PlanAction) -> Request {
    Request::DecidePlan { id: id.into(), action, note: None, shown: None }
}

fn remember(summary: &str) -> Request {
    Request::AddMemory(NewMemory { summary: summary.to_owned(), ..NewMemory::default() })
}

fn edit_memories(ids: &str, edit: MemoryEdit) -> Request {
    Request::EditMemories { ids: typed(ids), edit }
}

fn reword(id: &str, summary: &str) -> Request {
    edit_memories(id, MemoryEdit { summary: Some(summary.to_owned()), ..MemoryEdit::default() })
}

fn pin(ids: &str, pinned: bool) -> Request {
    edit_memories(ids, MemoryEdit { pinned: Some(pinned), ..MemoryEdit::default() })
}

fn archive_memories(ids: &str) -> Request {
    Request::ArchiveMemories { ids: typed(ids), reason: Some("Outdated".to_owned()) }
}

fn merge(ids: &str) -> Request {
    Request::MergeMemories { ids: typed(ids), summary: None }
}

impl Sandbox {
    #[track_caller]
    fn run(&self, request: Request) -> OperationReport {
        self.project().perform(&request).unwrap()
    }

    /// Also checks that the refusal wrote nothing outside `.state/`.
    #[track_caller]
    fn refuse(&self, request: Request) -> Error {
        let shared =
            || self.all_files().into_iter().filter(|(file, _)| !file.starts_with(".state/")).collect::<Vec<_>>();
        let before = shared();
        let error = self.project().perform(&request).unwrap_err();
        assert!(shared() == before, "files changed despite: {error}");
        error
    }

    #[track_caller]
    fn task(&self, id: &str) -> Task {
        let tasks = self.project().tasks();
        tasks.backlog().tasks[tasks.backlog().find(id).unwrap()].clone()
    }

    fn task_ids(&self) -> Vec<String> {
        let tasks = self.project().tasks();
        tasks.backlog().live().map(|position| tasks.backlog().tasks[position].id.to_string()).collect()
    }

    #[track_caller]
    fn memory(&self, id: &str) -> Memory {
        self.project().memories().memories().find(id).unwrap().clone()
    }

    fn memory_ids(&self) -> Vec<String> {
        self.project().memories().memories().live().map(|memory| memory.id.to_string()).collect()
    }

    /// Each fault's kind, place and whether it can be fixed.
    fn faults(&self) -> Vec<(FaultKind, String, bool)> {
        let brief = |fault: Fault| (fault.kind, fault.location().replace(".meridian/", ""), fault.fixable);
        self.project().doctor().into_iter().map(brief).collect()
    }
}
