//! `.state/`: what belongs to this machine only. `files` lists all of it, and each other module owns a few of those.

pub mod authorship;
pub mod backups;
pub mod cache;
pub mod check_records;
pub mod checkout;
pub mod drafts;
pub mod files;
pub(super) mod foreign;
pub mod journal;
pub mod later;
pub mod live;
pub mod marks;
pub mod open_undos;
pub mod operation;
pub mod proposals;
pub mod renumbering;
pub mod review_flag;
pub mod saved_caches;
pub mod schedule;
pub mod sent_tasks;
pub mod sessions;
mod standing;
pub mod task_records;
pub mod usage;
pub mod vectors;
pub mod versions;
