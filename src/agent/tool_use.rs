//! A tool call as every rule sees it. A host parses its own tools' names and arguments into this, once.

use std::path::PathBuf;

use serde_json::Value;

use crate::agent::tools::catalog::Tool;

pub struct ToolUse {
    /// Unique within its session.
    pub id: String,
    /// What the host calls the tool. It goes into the records, and decides nothing.
    pub name: String,
    pub action: Action,
    /// What the call acts on, where that is no command.
    pub target: Option<Target>,
    pub arguments: AuditedArguments,
    /// Made by a script of the agent's, which gets the result in the model's place.
    pub is_nested: bool,
}

pub enum Action {
    Read(FileRead),
    Edit(Vec<FileEdit>),
    Shell(ShellCommand),
    /// Looks for files, or in them.
    Search,
    Meridian(Tool),
    Other(Reach),
}

/// What a tool that Meridian has no rules for is able to do.
#[derive(Clone, Copy)]
pub enum Reach {
    /// It looks something up, or waits for the person.
    ChangesNothing,
    /// It starts a subagent, whose calls are each reported.
    Delegates,
    /// It takes the session to another folder, where Meridian may not see it.
    MovesSession,
    Unknown,
}

pub enum Target {
    Address(String),
    File(ToolPath),
}

/// A path in a tool's arguments.
#[derive(Clone)]
pub struct ToolPath {
    /// As the agent wrote it.
    pub written: String,
    /// The absolute path that the host makes of it.
    pub resolved: PathBuf,
    /// The path with its `..` left in, if the host may pass it on so. After a link, it leads somewhere else.
    pub unresolved: Option<PathBuf>,
}

pub struct FileRead {
    pub path: ToolPath,
    pub is_from_top: bool,
    pub max_lines: Option<u64>,
}

/// What a call would do to one file.
pub struct FileEdit {
    pub path: ToolPath,
    pub change: FileChange,
}

#[derive(Clone)]
pub enum FileChange {
    Write(String),
    Replace {
        old: String,
        new: String,
    },
    /// Deleted, or moved from or onto.
    Displace,
}

pub struct ShellCommand {
    pub text: String,
    /// The absolute path of the folder that it starts in.
    pub directory: PathBuf,
    /// Whether the agent asked for the call to return at once. [`CallEnd::is_running`] says whether it did.
    pub is_background: bool,
}

/// A call's arguments, for the audit log alone.
pub struct AuditedArguments {
    pub values: Value,
    /// The keys that say what the call acted on. Any other text may be the content of something, and is not kept.
    pub kept_keys: Vec<&'static str>,
}

/// How a call ended.
#[derive(Default)]
pub struct CallEnd {
    pub error: Option<String>,
    /// Of a command, unless it was stopped or is still running.
    pub exit_code: Option<i64>,
    /// The call has returned and its command goes on, so it has neither succeeded nor failed yet.
    pub is_running: bool,
    /// It has ended, and the host does not say how.
    pub is_unknown: bool,
    /// What a command printed, where the host passes that on. It is not stored.
    pub output: Option<String>,
}

impl ToolUse {
    pub(super) fn command(&self) -> Option<&ShellCommand> {
        if let Action::Shell(command) = &self.action { Some(command) } else { None }
    }

    pub(super) fn read(&self) -> Option<&FileRead> {
        if let Action::Read(read) = &self.action { Some(read) } else { None }
    }

    pub(super) fn edits(&self) -> &[FileEdit] {
        if let Action::Edit(edits) = &self.action { edits } else { &[] }
    }

    pub fn changes_files(&self) -> bool {
        !self.edits().is_empty()
    }

    /// False for tools that only look, or that wait for the person.
    pub(super) fn may_write(&self) -> bool {
        match self.action {
            Action::Read(_) | Action::Search | Action::Other(Reach::ChangesNothing) => false,
            Action::Edit(_)
            | Action::Shell(_)
            | Action::Other(Reach::Delegates | Reach::MovesSession | Reach::Unknown) => true,
            Action::Meridian(tool) => tool != Tool::PlanExit,
        }
    }
}

impl FileChange {
    pub(super) fn added_lines(&self) -> String {
        match self {
            Self::Write(new) => new.clone(),
            Self::Replace { old, new } => new.split_inclusive('\n').filter(|line| !old.contains(line.trim())).collect(),
            Self::Displace => String::new(),
        }
    }
}
