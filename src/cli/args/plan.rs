//! The arguments of `meridian-tui plan …`.

use clap::{Args, Subcommand};

use crate::cli::args::query::not_a_flag;
use crate::cli::args::task::OneTask;

#[derive(Debug, Subcommand)]
pub enum PlanCommand {
    /// Print a plan with its state and decisions
    Show(OneTask),
    /// Compare the plan, or its proposed amendment, with the approved text
    Diff(OneTask),
    /// Approve and freeze the plan, or accept its proposed amendment
    Approve {
        #[command(flatten)]
        decision: DecisionArgs,
        /// Refuse unless the text and the subtasks still have this hash, as `plan show` printed it
        #[arg(long, value_name = "HASH")]
        sha256: Option<String>,
    },
    /// Send the plan back, or turn down its proposed amendment
    Reject(DecisionArgs),
    /// Lift the approval, so that the plan can be edited
    Unfreeze(DecisionArgs),
    /// Put the approved text back; the replaced text stays in the decision log
    Revert(DecisionArgs),
    /// Comment on a line; the next approval or rejection takes the comments to the agent
    Comment {
        #[command(flatten)]
        task: OneTask,
        /// Counted from 1, in the plan or its amendment
        line: usize,
        /// Empty text removes the comment
        #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
        text: String,
    },
}

#[derive(Debug, Args)]
pub struct DecisionArgs {
    #[command(flatten)]
    pub task: OneTask,
    /// Why, or what should change
    #[arg(long, allow_hyphen_values = true, value_parser = not_a_flag)]
    pub note: Option<String>,
}
