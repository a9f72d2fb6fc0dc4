//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::{
    error::Result,
    model::{
        settings::PROJECT_TYPES,
        task::{Priority, Status},
    },
    tui::View,
};

const QUERY_HELP: &str = "\
A query is free words, \"a phrase\", and filters; put - before any of them to negate it, and commas between alternatives:
  tag:auth  status:todo,blocked  priority:P1  type:bugfix  plan:submitted  link:src/auth  task:14
  agent:build  tool:bash  since:7d  is:ready|waiting|open|closed|failed|pinned|unreviewed";

#[derive(Debug, Parser)]
#[command(
    version,
    about = "A coding agent's memory, tasks and plans, as plain files. Without a command, opens the dashboard.",
    after_help = "Ids can be short: 14 means TASK-014 or mem-0014.\nExit status: 0 success, 1 refusal or failure, 2 wrong usage."
)]
pub struct Cli {
    /// Look for .meridian/ from this folder upward
    #[arg(
        short = 'C',
        value_name = "DIR",
        global = true,
        default_value = ".",
        hide_default_value = true,
        display_order = 100
    )]
    pub directory: PathBuf,
    /// Print JSON: an array for a list, otherwise one object
    #[arg(long, global = true, display_order = 101)]
    pub json: bool,
    #[command(flatten)]
    pub dashboard: DashboardArgs,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, Args)]
pub struct DashboardArgs {
    /// The view to open in
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = view_parser())]
    pub view: Option<View>,
    /// A built-in theme, or one of your own
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
}

fn view_parser() -> impl clap::builder::TypedValueParser<Value = View> {
    use clap::builder::TypedValueParser;
    let names = clap::builder::PossibleValuesParser::new(View::ALL.map(View::name));
    names.map(|name| View::ALL.into_iter().find(|view| view.name().eq_ignore_ascii_case(&name)).unwrap_or_default())
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Open the dashboard on a throw-away copy of a sample project
    Demo(DashboardArgs),
    /// Install or upgrade .meridian/ and the OpenCode plugin; files you changed are kept
    Init {
        /// How strict the project's rules are
        #[arg(long = "type", value_name = "TYPE", value_parser = PROJECT_TYPES)]
        project_type: Option<String>,
        /// Turn on test-driven development
        #[arg(long)]
        tdd: bool,
    },
    /// List, add and change tasks
    #[command(subcommand)]
    Task(TaskCommand),
    /// Read plans and decide on them
    #[command(subcommand)]
    Plan(PlanCommand),
    /// Search, add and curate memories
    #[command(subcommand)]
    Memory(MemoryCommand),
    /// List what waits for you, most urgent first
    Inbox {
        /// Also what was put off, and memories with no source that nobody has reviewed
        #[arg(long)]
        everything: bool,
    },
    /// List the OpenCode sessions that are running
    Sessions,
    /// Bring in another tool's memories, as one step that undo takes back; the source is left as it is
    Import {
        /// A MEMORY.md, a folder that holds a store, or memelord's table as JSON; by default, those in the usual places
        path: Option<PathBuf>,
        /// Only list what would come in
        #[arg(long)]
        dry_run: bool,
    },
    /// Look for duplicate, stale and faded memories now, and propose what to do in the inbox
    Upkeep {
        /// Wait until the plugin's latest request is due
        #[arg(long, hide = true)]
        when_due: bool,
    },
    /// Print exactly what a new agent session is given
    Context {
        /// As if this task were the active one
        #[arg(long, value_name = "ID")]
        task: Option<String>,
        /// What this OpenCode session was last given instead
        #[arg(long, value_name = "ID", conflicts_with = "task")]
        session: Option<String>,
    },
    /// Serve the OpenCode plugin on standard input and output
    #[command(hide = true)]
    Bridge,
    /// Turn on search by meaning: download the model and embed the memories; resumes if interrupted
    Embed(super::embed::EmbedArgs),
    /// Print the dependency graph
    Graph(GraphArgs),
    /// Print the audit log, newest first
    #[command(after_help = QUERY_HELP)]
    Audit {
        #[command(flatten)]
        query: QueryArgs,
        /// Print at most this many lines
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },
    /// Take back your last change, or with --op one of an agent's
    Undo {
        #[command(flatten)]
        step: ReverseArgs,
        /// The `op` of a line of `audit --json`
        #[arg(long, value_name = "ID", conflicts_with = "skip")]
        op: Option<String>,
    },
    /// Make an undone change again
    Redo(ReverseArgs),
    /// Report faults in the files, with file and line; exits 1 if there is one
    Doctor {
        /// Repair what is unambiguous, keeping a backup in .meridian/.state/backups/
        #[arg(long)]
        fix: bool,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell that will load it
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Markdown,
}

#[derive(Debug, Args)]
pub struct ReverseArgs {
    /// Leave this step's change as it is, to reach the step before it
    #[arg(long)]
    pub skip: bool,
}

#[derive(Debug, Args)]
pub struct QueryArgs {
    /// Words and filters, as described below
    #[arg(index = 1, allow_hyphen_values = true, value_parser = not_a_flag)]
    query: Option<String>,
    #[arg(index = 2, hide = true)]
    more: Vec<String>,
}

impl QueryArgs {
    /// Closed with a space, which tells the search that the last word is whole.
    pub fn text(&self) -> String {
        self.query.iter().chain(&self.more).map(|word| format!("{word} ")).collect()
    }
}

/// Text may start with a dash, but a mistyped flag must not pass for text.
fn not_a_flag(text: &str) -> Result<String, &'static str> {
    let is_flag =
        text.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(' '));
    if is_flag && !std::env::args_os().any(|argument| argument == "--") {
        return Err("there is no such flag; put -- before it if you mean it as text");
    }
    Ok(text.to_owned())
}

#[derive(Debug, Subcommand)]
pub enum TaskCommand {
    /// List the backlog in file order, or the best matches first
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
    Show(TaskId),
    /// Add a task, with a folder made from the project's template
    #[command(after_help = "Example: meridian-tui task add \"Fix login\" --priority P1 --depends-on 12,13")]
    Add {
        /// One line; !P1, after:12 and type:bugfix in it work as they do in the dashboard
        #[arg(id = "line", value_name = "TITLE", required_unless_present = "title", conflicts_with = "title", allow_hyphen_values = true, value_parser = not_a_flag)]
        line: Option<String>,
        #[command(flatten)]
        fields: TaskFields,
    },
    /// Change a task, or several as one step
    #[command(group = ArgGroup::new("change").required(true).multiple(true).args(["title", "status", "priority", "depends_on", "kind"]))]
    Set {
        #[command(flatten)]
        tasks: TaskIds,
        #[command(flatten)]
        fields: TaskFields,
    },
    /// Move a task's entry in the backlog
    #[command(group = ArgGroup::new("place").required(true))]
    Move {
        #[command(flatten)]
        task: TaskId,
        /// Put it just before this task
        #[arg(long, value_name = "ID", group = "place")]
        before: Option<String>,
        /// Put it just after this task
        #[arg(long, value_name = "ID", group = "place")]
        after: Option<String>,
    },
    /// Append a dated note to a task's log
    Note {
        #[command(flatten)]
        task: TaskId,
        /// Markdown, or - to read it from standard input
        #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
        text: String,
    },
    /// Move tasks and their folders to the archive
    Archive(TaskIds),
    /// Bring tasks back from the archive
    Restore(TaskIds),
    /// Make a task the active one in the running OpenCode session, or in the next
    Send {
        /// Such as TASK-014, or 14
        #[arg(required_unless_present = "cancel")]
        id: Option<String>,
        /// Which one, where several are running: its id, or the end of it
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// Take back a task that still waits for a session
        #[arg(long, conflicts_with_all = ["id", "session"])]
        cancel: bool,
    },
}

#[derive(Debug, Args)]
pub struct TaskId {
    /// A task, such as TASK-014 or 14
    pub id: String,
}

#[derive(Debug, Args)]
pub struct TaskIds {
    /// Tasks, such as TASK-014 or 14
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,
}

#[derive(Debug, Args)]
pub struct TaskFields {
    /// The title, taken as it is
    #[arg(long, allow_hyphen_values = true, value_parser = not_a_flag)]
    pub title: Option<String>,
    /// todo, in_progress, blocked, done or cancelled
    #[arg(long, value_parser = Status::parse)]
    pub status: Option<Status>,
    /// P0, P1, P2, P3 or none
    #[arg(long, value_parser = Priority::parse)]
    pub priority: Option<Priority>,
    /// All the tasks that it waits for; "" for none
    #[arg(long, value_name = "A,B")]
    pub depends_on: Option<Vec<String>>,
    /// feature, bugfix, refactor, spike, or a type of the project's own
    #[arg(long = "type", value_name = "TYPE")]
    pub kind: Option<String>,
    /// Start it even though what it waits for is open
    #[arg(long)]
    pub force: bool,
}

#[derive(Debug, Subcommand)]
pub enum PlanCommand {
    /// Print a plan with its state and decisions
    Show(TaskId),
    /// Compare the plan, or its proposed amendment, with the approved text
    Diff(TaskId),
    /// Approve and freeze the plan, or accept its proposed amendment
    Approve {
        #[command(flatten)]
        decision: DecisionArgs,
        /// Refuse unless the text still has this hash, as `plan show` printed it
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
        task: TaskId,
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
    pub task: TaskId,
    /// Why, or what should change
    #[arg(long, allow_hyphen_values = true, value_parser = not_a_flag)]
    pub note: Option<String>,
}

#[derive(Debug, Subcommand)]
pub enum MemoryCommand {
    /// List memories in file order
    #[command(after_help = QUERY_HELP)]
    List {
        #[command(flatten)]
        query: QueryArgs,
        /// The archived ones instead of the live ones
        #[arg(long)]
        archived: bool,
        /// markdown is readable, and `import` takes it back
        #[arg(long, value_enum, default_value_t)]
        format: ListFormat,
    },
    /// Do what a suggestion or an upkeep item of the inbox proposes
    Accept {
        /// Such as s-1a2b3c4d
        id: String,
        /// Your own words for the memory that it adds or merges
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        summary: Option<String>,
    },
    /// Turn such a proposal down for good
    Dismiss {
        /// Such as s-1a2b3c4d
        id: String,
    },
    /// Find memories, best first; typos and whole questions are fine
    #[command(after_help = QUERY_HELP, mut_arg("query", |query| query.required(true)))]
    Search {
        #[command(flatten)]
        query: QueryArgs,
        /// Print at most this many
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: usize,
        /// The archived ones instead of the live ones
        #[arg(long)]
        archived: bool,
    },
    /// Show a memory, live or archived
    Show(MemoryId),
    /// List a memory's earlier versions, oldest first
    History(MemoryId),
    /// Save a memory
    Add {
        /// Markdown, or - to read it from standard input
        #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
        summary: String,
        #[command(flatten)]
        fields: MemoryFields,
    },
    /// Change a memory; its old version goes to the archive
    #[command(group = ArgGroup::new("change").required(true).multiple(true).args(["summary", "title", "tags", "links", "untag", "unlink", "supersedes"]))]
    Edit {
        #[command(flatten)]
        memories: MemoryIds,
        /// The new text, or - to read it from standard input
        #[arg(long, allow_hyphen_values = true, value_parser = not_a_flag)]
        summary: Option<String>,
        #[command(flatten)]
        fields: MemoryFields,
        /// Remove a tag; can be repeated
        #[arg(long, value_name = "TAG")]
        untag: Vec<String>,
        /// Remove a link; can be repeated
        #[arg(long, value_name = "LINK")]
        unlink: Vec<String>,
        /// Archive this memory, whose place the edited one takes
        #[arg(long, value_name = "ID")]
        supersedes: Vec<String>,
    },
    /// Take memories out of memory.jsonl, keeping them in the archive
    Archive {
        #[command(flatten)]
        memories: MemoryIds,
        /// Why they no longer hold
        #[arg(long)]
        reason: Option<String>,
    },
    /// Bring memories back from the archive
    Restore(MemoryIds),
    /// Mark memories as the ones that matter most
    Pin(MemoryIds),
    /// Remove that mark
    Unpin(MemoryIds),
    /// Record that you have read memories and keep them
    Review(MemoryIds),
    /// Replace several memories with a new one that has all their tags and links
    Merge {
        #[command(flatten)]
        memories: MemoryIds,
        /// The new text, or - for standard input; by default their summaries, joined
        #[arg(long, allow_hyphen_values = true, value_parser = not_a_flag)]
        summary: Option<String>,
    },
    /// Erase memories with their history, for a leaked secret; cannot be undone
    Purge {
        #[command(flatten)]
        memories: MemoryIds,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Debug, Args)]
pub struct MemoryId {
    /// A memory, such as mem-0007 or 7
    pub id: String,
}

#[derive(Debug, Args)]
pub struct MemoryIds {
    /// Memories, such as mem-0007 or 7
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,
}

#[derive(Debug, Args)]
pub struct MemoryFields {
    /// A short title for lists
    #[arg(long)]
    pub title: Option<String>,
    /// Add a tag; can be repeated
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    /// Add a link to a file, task, memory or URL; can be repeated
    #[arg(long = "link", value_name = "LINK")]
    pub links: Vec<String>,
}

#[derive(Debug, Args)]
pub struct GraphArgs {
    /// Only this task, what it waits for and what it unblocks
    pub id: Option<String>,
    /// Text for a terminal, DOT for Graphviz, or a Mermaid flowchart
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: GraphFormat,
    /// Go at most this many steps from the task
    #[arg(long, value_name = "N", requires = "id")]
    pub depth: Option<usize>,
    /// Leave out closed tasks
    #[arg(long)]
    pub open: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum GraphFormat {
    Text,
    Dot,
    Mermaid,
}
