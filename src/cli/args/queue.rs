//! The arguments of `meridian-tui task queue`.

use clap::{ArgGroup, Args};

use crate::model::id::TaskRef;

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("with_tasks").requires("ids"))]
#[command(group = ArgGroup::new("alone").conflicts_with_all(["ids", "with_tasks"]))]
pub struct QueueArgs {
    /// Tasks, such as TASK-014 or 14; a feature stands for its open subtasks
    #[arg(value_name = "ID")]
    pub ids: Vec<TaskRef>,
    /// Put them at the front
    #[arg(long, group = "with_tasks")]
    pub first: bool,
    /// Put them just before this queued task
    #[arg(long, value_name = "ID", group = "with_tasks")]
    pub before: Option<TaskRef>,
    /// Take them out of the queue
    #[arg(long, group = "with_tasks")]
    pub remove: bool,
    /// Hand out no more tasks; agents finish their turn
    #[arg(long, group = "alone")]
    pub pause: bool,
    /// Go on after a pause or a stop
    #[arg(long, group = "alone")]
    pub resume: bool,
    /// Empty the queue
    #[arg(long, group = "alone")]
    pub clear: bool,
}
