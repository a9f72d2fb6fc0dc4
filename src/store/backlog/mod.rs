//! The task lists and the tasks' folders.

pub mod brief;
pub mod entry;
pub mod folders;
pub mod import;
pub mod loaded;
pub mod outline;
pub mod plan_files;
mod reading;
pub mod review_log;
mod salvage;
pub mod task_edit;
pub mod task_list;
mod task_parts;
pub mod tasks;
pub mod template;
