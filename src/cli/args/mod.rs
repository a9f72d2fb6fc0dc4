//! The commands and their flags. The doc comments here are the text of `--help`.

pub mod memory;
pub mod plan;
mod query;
pub mod queue;
pub mod task;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::cli::args::memory::MemoryCommand;
use crate::cli::args::plan::PlanCommand;
use crate::cli::args::query::{QUERY_HELP, QueryArgs};
use crate::cli::args::task::TaskCommand;
use crate::model::host::HostId;
use crate::model::id::TaskRef;
use crate::model::settings::PROJECT_TYPES;
use crate::tui::View;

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
    /// Store text as written, even what looks like a secret; not for an agent
    #[arg(long, global = true, display_order = 102)]
    pub keep_secrets: bool,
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

const INSTALLABLE: [HostId; 3] = [HostId::OpenCode, HostId::ClaudeCode, HostId::Codex];
const HOOKED: [HostId; 2] = [HostId::ClaudeCode, HostId::Codex];

fn host_parser(hosts: &'static [HostId]) -> impl clap::builder::TypedValueParser<Value = HostId> {
    use clap::builder::TypedValueParser;
    let keys = clap::builder::PossibleValuesParser::new(hosts.iter().map(|host| host.key()));
    keys.map(|key| hosts.iter().copied().find(|host| host.key() == key).unwrap_or_default())
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Open the dashboard on a throw-away copy of a sample project
    Demo(DashboardArgs),
    /// Install or upgrade .meridian/ and the OpenCode plugin, or another host's hooks; files you changed are kept
    Init {
        /// How strict the project's rules are
        #[arg(long = "type", value_name = "TYPE", value_parser = PROJECT_TYPES)]
        project_type: Option<String>,
        /// Turn on test-driven development
        #[arg(long)]
        tdd: bool,
        /// Set up this host instead of OpenCode; can be repeated
        #[arg(long = "host", value_name = "HOST", value_delimiter = ',', value_parser = host_parser(&INSTALLABLE))]
        hosts: Vec<HostId>,
        /// Bring back the guides, templates, agents and commands that you deleted
        #[arg(long)]
        restore: bool,
    },
    /// Take Meridian out of the hosts and git; .meridian/ and files you changed are kept
    Uninstall {
        /// Only out of this host, and not out of git; can be repeated
        #[arg(long = "host", value_name = "HOST", value_delimiter = ',', value_parser = host_parser(&INSTALLABLE))]
        hosts: Vec<HostId>,
    },
    /// List, add and change tasks
    #[command(subcommand)]
    Task(TaskCommand),
    /// Run the project's tests, lint and build, and record each result; exits 1 if one fails
    Check {
        /// The task to record them for, whose brief may name more commands; by default, those in progress, blocked or to accept
        id: Option<TaskRef>,
        /// Let the commands in the brief run on this machine, now and from now on; not for an agent
        #[arg(long, requires = "id")]
        allow: bool,
    },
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
        /// In every recent project, and in this repository's other worktrees
        #[arg(long)]
        all: bool,
    },
    /// Chart tasks, time, memories and tool use
    Stats {
        /// Such as 7d, 3w, today or 2026-01-31, or all
        #[arg(long, value_name = "TIME", default_value = "30d")]
        since: String,
    },
    /// List the agents' sessions that are running
    Sessions,
    /// Bring in another tool's tasks or memories, as one step that undo takes back; the source is left as it is
    Import {
        /// Tasks of Backlog.md, beads, Task Master or `gh issue list --json`, with - for standard input; or a file or
        /// folder of notes or decision records, another tool's store, or memelord's table as JSON. By default, the memories in the usual places
        path: Option<PathBuf>,
        /// Only list what would come in
        #[arg(long)]
        dry_run: bool,
        /// Also take Claude Code's memories about you, which will then be committed with the others
        #[arg(long)]
        personal: bool,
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
        /// What this session was last given instead
        #[arg(long, value_name = "ID", conflicts_with = "task")]
        session: Option<String>,
    },
    /// Serve Meridian's tools to an MCP client, on standard input and output
    Mcp,
    /// Answer one event of a host, which calls this once `init --host` has set it up; never exits 2
    Hook(HookArgs),
    /// Show that a session of a host with hooks is running, until it ends
    #[command(hide = true)]
    Keep(KeepArgs),
    /// Serve the OpenCode plugin on standard input and output
    #[command(hide = true)]
    Bridge,
    /// Merge one file for git, which calls this once `init` has registered it; exits 1 on a conflict
    #[command(hide = true)]
    MergeDriver {
        base: PathBuf,
        /// It is replaced by the outcome
        ours: PathBuf,
        theirs: PathBuf,
        /// The file's name, which tells its format
        path: String,
    },
    /// Turn on search by meaning: download the model and embed the memories; resumes if interrupted
    Embed(EmbedArgs),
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
    /// Print the man page
    Man {
        /// Write a page for every command into this folder instead, such as ~/.local/share/man/man1
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
}

#[derive(Debug, Args)]
pub struct ReverseArgs {
    /// Leave this step's change as it is, to reach the step before it
    #[arg(long)]
    pub skip: bool,
}

#[derive(Debug, Args)]
pub struct GraphArgs {
    /// Only this task, what it waits for and what it unblocks
    #[arg(group = "centre")]
    pub id: Option<String>,
    /// Text for a terminal, DOT for Graphviz, or a Mermaid flowchart
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: GraphFormat,
    /// Only this feature and its subtasks
    #[arg(long, value_name = "ID", group = "centre")]
    pub feature: Option<String>,
    /// Draw this feature as one task, with the edges of its subtasks
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub fold: Vec<String>,
    /// Fold every feature, except the one that is asked for
    #[arg(long)]
    pub fold_all: bool,
    /// Go at most this many steps from the task or the feature
    #[arg(long, value_name = "N", requires = "centre")]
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

#[derive(Debug, Args)]
pub struct EmbedArgs {
    /// Take all-MiniLM-L6-v2 from this folder instead of downloading it
    #[arg(long, value_name = "DIR")]
    pub model: Option<PathBuf>,
    /// Go back to searching by words only
    #[arg(long, conflicts_with = "model")]
    pub off: bool,
}

#[derive(Debug, Args)]
pub struct HookArgs {
    /// The host whose event is on standard input
    #[arg(value_parser = host_parser(&HOOKED))]
    pub host: HostId,
    /// The host's process; by default, the parent of this one
    #[arg(long, hide = true)]
    pub pid: Option<String>,
    /// Give this part of the context
    #[arg(long, hide = true, conflicts_with = "wait")]
    pub part: Option<usize>,
    /// Wait for a reason to wake the session
    #[arg(long, hide = true)]
    pub wait: bool,
}

#[derive(Debug, Args)]
pub struct KeepArgs {
    #[arg(value_parser = host_parser(&HOOKED))]
    pub host: HostId,
    pub run: String,
    #[arg(long)]
    pub session: String,
    #[arg(long)]
    pub pid: Option<u32>,
}
