//! What happens to the dashboard, and what it asks the runtime to do.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use crate::error::{Error, Result};
use crate::model::activity::stats::Stats;
use crate::model::activity::worktree::Site;
use crate::model::fault::Fault;
use crate::model::host::HostId;
use crate::model::id::TaskId;
use crate::model::review::changes::Version;
use crate::model::review::comment::CodeComment;
use crate::model::review::{ChangedFile, Review};
use crate::model::task::Task;
use crate::model::task::code::Code;
use crate::model::time::Time;
use crate::project::{Document, Draft, Masking, Meaning, MemorySet, OperationReport, Request, TaskFiles, Unread};
use crate::tui::choices::Choices;
use crate::tui::state::checks::{CheckNews, CheckOrder};
use crate::tui::state::compared::Compared;
use crate::tui::state::data::Loaded;
use crate::tui::state::first_steps::FirstSteps;
use crate::tui::state::message::Tone;
use crate::tui::widgets::diff::syntax::Coloured;

pub enum Event {
    Terminal(crossterm::event::Event),
    Loaded(Loaded),
    Examined(Vec<Fault>),
    TaskFiles(Box<TaskFiles>),
    /// Of the task whose plan the selected one stands under.
    FilesAbove(Box<TaskFiles>),
    Interpreted {
        words: String,
        meaning: Meaning,
    },
    Answered(Answer),
    Checks(CheckNews),
    Performed {
        request: Box<Request>,
        outcome: Box<Result<OperationReport>>,
        loaded: Loaded,
    },
    /// The open prompt's text is back from the editor.
    Edited(String),
    /// A draft is back from the editor, with changes.
    Drafted(Draft),
    Notice(Tone, String),
}

impl Event {
    pub fn failure(error: &Error) -> Self {
        Self::Notice(Tone::Error, error.to_string())
    }

    /// A notice is how the end of an editor or of an installation is told.
    pub fn may_settle_a_first_step(&self) -> bool {
        match self {
            Self::Loaded(loaded) => loaded.tasks.is_some() || loaded.memories.is_some(),
            _ => matches!(self, Self::Performed { .. } | Self::Notice(..)),
        }
    }

    /// Whether it shows that a person is there.
    pub fn is_input(&self) -> bool {
        matches!(self, Self::Terminal(event) if event.is_key() || event.is_mouse() || event.is_paste())
    }
}

/// An effect, and the site whose files it reads or changes. One that concerns the dashboard itself ignores that.
pub struct Order {
    pub site: Site,
    pub effect: Effect,
}

pub enum Effect {
    Perform(Box<Request>, Masking),
    ReadTask(Box<Task>),
    /// Reads the task whose plan the selected one stands under.
    ReadAbove(Box<Task>),
    /// Asks what the words of a search mean.
    Interpret(String),
    Ask(Question),
    Checks(CheckOrder),
    MarkFileRead(Box<FileMark>),
    /// Shows a commit in git's pager.
    Page(String),
    /// Does what `init --host` does.
    AddHost(HostId),
    /// Goes over to the project with this root.
    Switch(PathBuf),
    /// Whether the agents' context blocks are to be kept up to date.
    FollowContexts(bool),
    Reload,
    Edit(EditJob),
    /// Says where a draft that is not being saved can be found.
    LeaveDraft(Draft),
    MarkRead(Unread),
    /// Remembers when the person last looked.
    KeepLook(Time),
    KeepChoices(Box<Choices>),
    /// Says that an agent is waiting, to someone who looks elsewhere.
    Alert(String),
    Copy(String),
    SaveTheme(String),
    Suspend,
    Quit,
}

#[derive(Debug)]
pub enum EditJob {
    /// With the line to open at.
    Document(Document, Option<usize>),
    /// A draft whose original changed in the same lines.
    Conflict(Draft),
    /// A file of the project, as a memory links to it.
    Link(String),
    Code(CodePlace),
}

/// A file under review, and the line to open it at.
#[derive(Debug)]
pub struct CodePlace {
    pub path: String,
    /// The one on screen, which the line is counted in.
    pub version: Version,
    pub line: Option<usize>,
}

/// Whether the person has read one of a task's changed files.
pub struct FileMark {
    pub task: Task,
    pub file: ChangedFile,
    pub is_read: bool,
}

/// What takes too long to find out between two frames.
pub enum Question {
    Code(Box<Task>),
    Stats {
        memories: Arc<MemorySet>,
        since: Option<Time>,
    },
    Projects,
    /// Whether a person asked for the menu comes back with the answer.
    FirstSteps {
        opens_menu: bool,
    },
    Review(Box<Task>),
    /// Those on the task's code that have not been sent.
    Comments(Box<Task>),
    /// The work goes on while `wanted` leads somewhere.
    Diffs {
        files: Vec<ChangedFile>,
        wanted: Weak<()>,
    },
}

pub enum Answer {
    Code(TaskId, Code),
    Stats(Result<Stats>),
    /// It comes again each time another one's inbox has been counted.
    Projects(Vec<Neighbour>),
    FirstSteps {
        steps: FirstSteps,
        opens_menu: bool,
    },
    Review(TaskId, Box<Result<Review>>),
    Comments(TaskId, Vec<CodeComment>),
    /// They come a few at a time, in the order in which they were asked for.
    Diffs(Vec<Compared>),
    Coloured(Coloured),
}

/// A project or worktree that the dashboard can switch to.
#[derive(Clone)]
pub struct Neighbour {
    pub root: PathBuf,
    pub label: String,
    /// Its root, as short as a person would write it.
    pub place: String,
    /// Absent until it has been counted.
    pub inbox: Option<InboxSize>,
}

#[derive(Clone, Copy)]
pub struct InboxSize {
    pub items: usize,
    pub holds_an_agent: bool,
}
