//! The names of the shared files, by their path from `.meridian/`. Those of `.state/` are in `local::files`.

pub const FOLDER: &str = ".meridian";
pub const CONFIG: &str = "config.yaml";
pub const BACKLOG: &str = "task-backlog.yaml";
pub const TASK_ARCHIVE: &str = "task-backlog-archive.yaml";
pub const MEMORY: &str = "memory.jsonl";
pub const MEMORY_ARCHIVE: &str = "memory-archive.jsonl";
pub const MEMORY_PENDING: &str = "memory-pending.jsonl";
/// `memory.jsonl` is last, so that a purge that was cut short can be run again.
pub const MEMORY_FILES: [&str; 3] = [MEMORY_ARCHIVE, MEMORY_PENDING, MEMORY];
/// Every file that holds entries with ids.
pub const LISTS: [&str; 5] = [BACKLOG, TASK_ARCHIVE, MEMORY, MEMORY_PENDING, MEMORY_ARCHIVE];
pub const AUDIT: &str = "audit.jsonl";
pub const AUDIT_ARCHIVE: &str = "audit-archive";
pub const METRICS: &str = "metrics.jsonl";
pub const TASKS: &str = "tasks";
pub const ARCHIVED_TASKS: &str = "tasks/archive";
pub const MANUAL: &str = "prompts/agent-operating-manual.md";
pub const CODE_GUIDE: &str = "CODE_GUIDE.md";
pub const RELEVANT_DOCS: &str = "relevant-docs.md";
pub const REVIEW_FLAG: &str = ".needs-context-review";
pub(super) const IGNORE: &str = ".gitignore";
pub(super) const ATTRIBUTES: &str = ".gitattributes";
pub const STATE: &str = ".state";

/// How the names of a task's log, decision log and review log end.
pub const LOG_ENDING: &str = "-context.md";
pub const DECISIONS_ENDING: &str = "-approvals.jsonl";
pub const REVIEWS_ENDING: &str = "-reviews.jsonl";

/// What a file of `.meridian/` is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Backlog,
    Memories,
    Settings,
    /// The audit log or the metrics.
    ActivityLog,
    Guide,
    DecisionLog,
    ReviewLog,
    State,
    Other,
}

impl FileRole {
    /// Some file systems ignore case, so this does too.
    pub fn of(file: &str) -> Self {
        match file.to_lowercase().as_str() {
            BACKLOG => Self::Backlog,
            MEMORY | MEMORY_ARCHIVE | MEMORY_PENDING => Self::Memories,
            CONFIG => Self::Settings,
            AUDIT | METRICS => Self::ActivityLog,
            MANUAL => Self::Guide,
            file if file.starts_with(AUDIT_ARCHIVE) => Self::ActivityLog,
            file if file.starts_with("code_guide") => Self::Guide,
            file if file.ends_with(DECISIONS_ENDING) => Self::DecisionLog,
            file if file.ends_with(REVIEWS_ENDING) => Self::ReviewLog,
            file if file.split('/').next() == Some(STATE) => Self::State,
            _ => Self::Other,
        }
    }
}
