//! Every question about a project and every change to it. Nothing here prints.
//!
//! The layers above reach the files only through what is exported here. [`Project`] is made in `opening`, answers in
//! `access` and makes changes in `perform`; the other modules are its subsystems, which take what they use.

mod access;
mod audit_search;
mod checks;
mod configure;
mod doctor;
mod drafts;
mod files;
mod find;
mod first_steps;
mod former_places;
mod host_undo;
pub mod inbox;
mod installation;
mod masking;
mod memories;
mod metrics;
mod opening;
mod perform;
mod plans;
mod report;
mod request;
mod review;
mod roster;
mod snapshot;
mod task_import;
mod tasks;
#[cfg(test)]
mod tests;
mod tracking;
mod undo;
pub mod worktrees;

pub use crate::merge::driver::merge_for_git;
pub use crate::merge::three::Three;
pub use crate::project::audit_search::find_audit;
pub use crate::project::checks::NamedCheck;
pub use crate::project::drafts::document::{Document, Draft};
pub use crate::project::find::Found;
pub use crate::project::first_steps::FirstStep;
pub use crate::project::host_undo::{HostUndos, Undo, UndoWatch};
pub use crate::project::masking::{Masked, Masking};
pub use crate::project::memories::changes::merged_summary;
pub use crate::project::memories::code::checking::CodeStates;
pub use crate::project::memories::code::verifying::{Verification, vouch};
pub use crate::project::memories::disputes::Objections;
pub use crate::project::memories::importing::Import;
pub use crate::project::memories::links::{Link, linked_memories};
pub use crate::project::memories::meaning::obstacle::Obstacle;
pub use crate::project::memories::meaning::{Meaning, Progress};
pub use crate::project::memories::pending::doubt;
pub use crate::project::memories::recall::{Pick, Situation};
pub use crate::project::memories::set::MemorySet;
pub use crate::project::opening::Project;
pub use crate::project::report::OperationReport;
pub use crate::project::request::{
    ListEdit, MemoryEdit, NewMemory, PlanAction, QueueEdit, Request, Side, Subtask, TaskEdit, TaskText, WorkAction,
};
pub use crate::project::roster::{Dispatch, TurnEnd, Worker};
pub use crate::project::snapshot::parts::Part;
pub use crate::project::snapshot::stale::Stale;
pub use crate::project::snapshot::{InboxCount, Refreshed, Snapshot};
pub use crate::project::task_import::plan::{Arrival, Relinked, TaskImport};
pub use crate::project::tasks::files::TaskFiles;
pub use crate::project::tasks::set::TaskSet;
pub use crate::project::tracking::{Aftermath, Written};
pub use crate::store::activity::audit_log::AuditLines;
pub use crate::store::backlog::brief;
pub use crate::store::backlog::folders::Folder;
pub use crate::store::backlog::import::foreign::TaskSource;
pub use crate::store::backlog::import::{read_piped_tasks, read_tasks, task_sources_in};
pub use crate::store::backlog::task_list::loose_fields;
pub use crate::store::format::{json_line, yaml};
pub use crate::store::fs::watch::Watcher;
pub use crate::store::git::commits::Bookmark;
pub use crate::store::git::driver::is_about_git;
pub use crate::store::git::snapshots::HostSnapshot;
pub use crate::store::guides::Guide;
pub use crate::store::local::checkout::{Writer, WriterReach};
pub use crate::store::local::live::SignOfLife;
pub use crate::store::local::marks::{Unread, Unseen};
pub use crate::store::local::operation::{Direction, Renumbering};
pub use crate::store::local::sessions::SessionFile;
pub use crate::store::memory::import::entries::to_markdown;
pub use crate::store::memory::import::memelord::read_piped_memories;
pub use crate::store::memory::import::source::{Foreign, Source};
pub use crate::store::memory::import::{holds_memories, read_source};
pub use crate::store::names::{CODE_GUIDE, CONFIG, FOLDER, FileRole, MANUAL, REVIEW_FLAG};
pub use crate::store::personal::Personal;
pub use crate::store::random_id::random_id;
pub use crate::store::setup::built_in::{ShippedFile, built_in_manual};
pub use crate::store::setup::host::{
    EditedSettings, HostSetup, Hosts, Leftover, MANIFEST, Manifest, ProjectRoot, Withdrawal, persons_text,
};
pub use crate::store::setup::install::{InitOptions, Installed};
pub use crate::store::setup::uninstall::Uninstalled;
