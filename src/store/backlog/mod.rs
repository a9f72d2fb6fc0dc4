//! The task lists and the tasks' folders.

pub mod brief;
pub mod folders;
pub mod outline;
pub mod salvage;
pub mod task_edit;
pub mod task_list;
pub mod task_parts;
pub mod tasks;
pub mod template;
