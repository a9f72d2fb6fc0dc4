//! A run of the project's checks from the dashboard: what is asked of the runtime, and what it reports.

use crate::error::Result;
use crate::model::task::Task;
use crate::model::task::results::Run;
use crate::project::NamedCheck;

#[derive(Clone, Debug)]
pub struct CheckList {
    /// Those that the results are recorded for.
    pub tasks: Vec<Task>,
    pub checks: Vec<NamedCheck>,
}

#[derive(Clone, Debug)]
pub enum CheckOrder {
    /// Finds the commands for this task, or without one for all that are under way.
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
