//! A run of the project's checks from the dashboard: what is asked of the runtime, and what it reports.

use crate::error::Result;
use crate::model::task::Task;
use crate::model::task::results::Run;
use crate::project::NamedCheck;

#[derive(Clone, Debug)]
pub struct CheckList {
    /// The one that they were asked for, whose brief may name some of them.
    pub task: Option<Box<Task>>,
    pub checks: Vec<NamedCheck>,
}

#[derive(Clone, Debug)]
pub enum CheckOrder {
    /// Finds the project's commands, and those of this task's brief.
    List(Option<Box<Task>>),
    /// The person has allowed each of them.
    Run(CheckList),
    Cancel,
}

pub enum CheckNews {
    Listed(Result<CheckList>),
    Began,
    /// The last lines that the running check has printed.
    Output(Vec<String>),
    /// Nothing for one that was cancelled, after which no other begins.
    Ended(Result<Option<Run>>),
}
