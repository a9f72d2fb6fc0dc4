//! The arguments of `meridian-tui task …`.

use clap::{ArgGroup, Args, Subcommand};

use crate::cli::args::query::{QUERY_HELP, QueryArgs, not_a_flag};
use crate::cli::args::queue::QueueArgs;
use crate::model::id::TaskRef;
use crate::model::review::comment::Place;
use crate::model::task::{Priority, Status};

#[derive(Debug, Subcommand)]
pub enum TaskCommand {
    /// List the backlog as a tree in file order, or the best matches first
    #[command(after_help = QUERY_HELP)]
    List {
        #[command(flatten)]
        query: QueryArgs,
        /// Only tasks that are todo and wait for nothing
        #[arg(long)]
        ready: bool,
        /// The archive instead of the backlog
        #[arg(long)]
        archived: bool,
    },
    /// Show a task with its brief, log, dependencies and memories
    Show(OneTask),
    /// Add a task, with a folder made from the project's template
    #[command(after_help = "Example: meridian-tui task add \"Fix login\" --priority P1 --depends-on 12,13")]
    #[command(group = ArgGroup::new("change").multiple(true))]
    Add {
        /// One line; !P1, after:12, parent:9, #tag and type:bugfix in it work as they do in the dashboard
        #[arg(id = "line", value_name = "TITLE", required_unless_present = "title", conflicts_with = "title", allow_hyphen_values = true, value_parser = not_a_flag)]
        line: Option<String>,
        #[command(flatten)]
        fields: TaskFields,
    },
    /// Change a task, or several as one step
    #[command(group = ArgGroup::new("change").required(true).multiple(true))]
    Set {
        #[command(flatten)]
        tasks: SomeTasks,
        #[command(flatten)]
        fields: TaskFields,
        /// Remove tags
        #[arg(long, group = "change", value_name = "A,B")]
        untag: Vec<String>,
    },
    /// Move a task's entry in the backlog
    #[command(group = ArgGroup::new("place").required(true))]
    Move {
        #[command(flatten)]
        task: OneTask,
        /// Put it just before this task
        #[arg(long, value_name = "ID", group = "place")]
        before: Option<TaskRef>,
        /// Put it just after this task
        #[arg(long, value_name = "ID", group = "place")]
        after: Option<TaskRef>,
    },
    /// Append a dated note to a task's log
    Note {
        #[command(flatten)]
        task: OneTask,
        /// Markdown, or - to read it from standard input
        #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
        text: String,
    },
    /// Print what agents changed for a task and its subtasks, as git shows a diff
    Diff {
        #[command(flatten)]
        task: OneTask,
        /// Only list the files, with their counts and flags
        #[arg(long)]
        stat: bool,
        /// Only what has changed since it was last sent back
        #[arg(long)]
        since_review: bool,
    },
    /// Comment on a place in a task's changes; it goes to the agent when you send the work back
    Comment {
        #[command(flatten)]
        task: OneTask,
        /// Such as src/auth.ts:12, src/auth.ts:12-20, or a file alone
        #[arg(value_name = "FILE:LINE", value_parser = Place::parse)]
        place: Place,
        /// Or - to read it from standard input; "" removes the comment there
        #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
        text: String,
        /// Count the lines in the file as it was before the change
        #[arg(long)]
        removed: bool,
    },
    /// Accept the work on a task and its subtasks
    Accept(WorkDecision),
    /// Send the work back with your comments, which reopens the task and wakes the agent
    Reject(WorkDecision),
    /// Take back a task's change to one file or, without a file, the changes that got round its hold
    Revert {
        #[command(flatten)]
        task: OneTask,
        /// As `task diff --stat` lists it
        file: Option<String>,
    },
    /// Let the changes that got round a task's hold stay
    Keep(OneTask),
    /// Answer a blocked task, which sets it in progress and wakes the agent
    Reply {
        #[command(flatten)]
        task: OneTask,
        /// Or - to read it from standard input
        #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
        text: String,
    },
    /// Move tasks, their subtasks and their folders to the archive
    Archive(SomeTasks),
    /// Bring tasks back from the archive
    Restore(SomeTasks),
    /// Make a task the active one in the running session, or in the next
    Send {
        /// Such as TASK-014, or 14
        #[arg(required_unless_present = "cancel")]
        id: Option<TaskRef>,
        /// Which one, where several are running: its id, the end of that, or its branch
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// Take back a task that still waits for a session
        #[arg(long, conflicts_with_all = ["id", "session"])]
        cancel: bool,
    },
    /// Say which task to build next, and why
    Next {
        /// Every task that can be built now, best first
        #[arg(long)]
        all: bool,
    },
    /// Queue tasks or features for the agents to work through or, without any, show the queue
    Queue(QueueArgs),
}

#[derive(Debug, Args)]
pub struct OneTask {
    /// A task, such as TASK-014 or 14
    pub id: TaskRef,
}

#[derive(Debug, Args)]
pub struct WorkDecision {
    #[command(flatten)]
    pub task: OneTask,
    /// Kept with the decision; - reads it from standard input
    #[arg(long, allow_hyphen_values = true, value_parser = not_a_flag)]
    pub note: Option<String>,
    /// Refuse unless the changes still have this hash, as `task diff --json` printed it
    #[arg(long, value_name = "HASH")]
    pub sha256: Option<String>,
}

#[derive(Debug, Args)]
pub struct SomeTasks {
    /// Tasks, such as TASK-014 or 14
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<TaskRef>,
}

#[derive(Debug, Args)]
pub struct TaskFields {
    /// The title, taken as it is
    #[arg(long, group = "change", allow_hyphen_values = true, value_parser = not_a_flag)]
    pub title: Option<String>,
    /// todo, in_progress, blocked, done or cancelled
    #[arg(long, group = "change", value_parser = Status::parse)]
    pub status: Option<Status>,
    /// P0, P1, P2, P3 or none
    #[arg(long, group = "change", value_parser = Priority::parse)]
    pub priority: Option<Priority>,
    /// All the tasks that it waits for; "" for none
    #[arg(long, group = "change", value_name = "A,B")]
    pub depends_on: Option<Vec<String>>,
    /// feature, bugfix, refactor, spike, or any other word
    #[arg(long = "type", group = "change", value_name = "TYPE")]
    pub kind: Option<String>,
    /// The task that it is part of; "" for none
    #[arg(long, group = "change", value_name = "ID")]
    pub parent: Option<String>,
    /// Add tags
    #[arg(long = "tag", group = "change", value_name = "A,B")]
    pub tags: Vec<String>,
    /// Start it even though what it waits for is open
    #[arg(long)]
    pub force: bool,
}
