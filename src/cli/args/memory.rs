//! The arguments of `meridian-tui memory …`.

use clap::{ArgGroup, Args, Subcommand, ValueEnum};

use crate::cli::args::query::{QUERY_HELP, QueryArgs, not_a_flag};
use crate::model::id::MemoryRef;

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
    /// Do what suggestions or upkeep items of the inbox propose
    Accept {
        /// Such as s-1a2b3c4d
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
        /// Your own words for the memory that it adds or merges
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = not_a_flag)]
        summary: Option<String>,
    },
    /// Turn such proposals down for good
    Dismiss {
        /// Such as s-1a2b3c4d
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// List the memories that disagree, the surest first
    Disputes {
        /// Only those of this memory, such as mem-0007 or 7
        id: Option<MemoryRef>,
    },
    /// Say which of two memories that disagree is true; the other is archived
    Settle {
        /// Disputes, such as d-1a2b3c4d
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
        /// The one that is true; with both, you are not asked again until a statement changes
        #[arg(long, value_enum, value_name = "WHICH", ignore_case = true)]
        keep: Kept,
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
    Show(OneMemory),
    /// List a memory's earlier versions, oldest first
    History(OneMemory),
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
        memories: SomeMemories,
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
        supersedes: Vec<MemoryRef>,
    },
    /// Take memories out of memory.jsonl, keeping them in the archive
    Archive {
        #[command(flatten)]
        memories: SomeMemories,
        /// Why they no longer hold
        #[arg(long)]
        reason: Option<String>,
    },
    /// Bring memories back from the archive
    Restore(SomeMemories),
    /// Mark memories as the ones that matter most
    Pin(SomeMemories),
    /// Remove that mark
    Unpin(SomeMemories),
    /// Record that you have read memories and keep them
    Review {
        /// Memories, such as mem-0007 or 7
        #[arg(value_name = "ID", required_unless_present = "all")]
        ids: Vec<MemoryRef>,
        /// All the pending and unreviewed ones in the inbox, except those that replace another
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
    /// Say that stale memories are still true of the code as it is now
    Confirm(SomeMemories),
    /// Ask an agent whether memories still hold; its answers wait in the inbox
    Verify {
        /// Memories, such as mem-0007 or 7; by default the stale ones
        #[arg(value_name = "ID")]
        ids: Vec<MemoryRef>,
        /// The end of a running session's id; needed where several run
        #[arg(long, value_name = "ID")]
        session: Option<String>,
    },
    /// Replace several memories with a new one that has all their tags and links
    Merge {
        #[command(flatten)]
        memories: SomeMemories,
        /// The new text, or - for standard input; by default their summaries, joined
        #[arg(long, allow_hyphen_values = true, value_parser = not_a_flag)]
        summary: Option<String>,
    },
    /// Erase memories with their history, for a leaked secret; cannot be undone
    Purge {
        #[command(flatten)]
        memories: SomeMemories,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Debug, Args)]
pub struct OneMemory {
    /// A memory, such as mem-0007 or 7
    pub id: MemoryRef,
}

#[derive(Debug, Args)]
pub struct SomeMemories {
    /// Memories, such as mem-0007 or 7
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<MemoryRef>,
}

#[derive(Debug, Args)]
pub struct MemoryFields {
    /// A short title for lists
    #[arg(long)]
    pub title: Option<String>,
    /// Add a tag; can be repeated
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    /// Add a link to a file, to lines such as src/auth.ts:10-20, or to a task, memory or URL; can be repeated
    #[arg(long = "link", value_name = "LINK")]
    pub links: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Kept {
    Newer,
    Older,
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Markdown,
}
