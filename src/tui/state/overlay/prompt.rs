//! Asking for text, and turning the answer into a request.

use crate::error::{Error, Result};
use crate::model::id::{MemoryId, MemoryRef, TaskId, TaskRef};
use crate::model::plan::Comment;
use crate::model::review::changes::{Scope, Version};
use crate::model::review::comment::Place;
use crate::model::task::quick_add::NewTask;
use crate::model::text::{comma_list, count};
use crate::project::{ListEdit, MemoryEdit, NewMemory, PlanAction, Request, TaskEdit, WorkAction};
use crate::tui::state::data::Data;
use crate::tui::theme::Theme;
use crate::tui::widgets::input::Input;

const PURGE_WORD: &str = "purge";
const PURGE_HELP: &str = "This erases the text, its history and every copy in logs and backups. It cannot be undone, \
                          and git history keeps what was committed.";

/// What a prompt's text is for. `seen` is what the prompt opened with.
#[derive(Clone, Debug)]
pub enum Purpose {
    NewTask,
    /// With its parent, which `parent:` in the text overrides.
    NewSubtask(TaskId),
    TaskType(Vec<TaskRef>),
    TaskTags {
        ids: Vec<TaskRef>,
        seen: Vec<String>,
    },
    RenameTask {
        id: TaskId,
        seen: String,
    },
    Note(TaskId),
    /// To an agent that is blocked.
    Reply(TaskId),
    SendBack {
        id: TaskId,
        /// The fingerprint of the plan that was on screen.
        shown: String,
        /// How many go along. With any, a note is optional.
        comments: usize,
        /// Whether the person has been told that the agent will get no word.
        was_warned: bool,
    },
    /// The comment's text is what the prompt gives.
    Comment {
        id: TaskId,
        comment: Comment,
    },
    SendWorkBack {
        id: TaskId,
        /// Stands for the changes that were read, if any were.
        shown: Option<String>,
        comments: usize,
    },
    CodeComment {
        id: TaskId,
        place: Place,
        scope: Scope,
        shown: Option<Version>,
    },
    NewMemory,
    RetitleMemory {
        id: MemoryId,
        seen: String,
    },
    Tags {
        ids: Vec<MemoryRef>,
        seen: Vec<String>,
    },
    Links {
        ids: Vec<MemoryRef>,
        seen: Vec<String>,
    },
    ArchiveMemories(Vec<MemoryRef>),
    /// With the proposal's id.
    AcceptReworded(String),
    Merge(Vec<MemoryRef>),
    Purge(Vec<MemoryRef>),
}

impl Purpose {
    fn input(&self, text: &str, theme: &Theme) -> Input {
        match self {
            Self::NewTask => Input::line(text, "Fix login !P1 after:12 parent:9 #auth", theme),
            Self::NewSubtask(_) => Input::line(text, "Fix login !P1 after:12 #auth", theme),
            Self::TaskType(_) => Input::line(text, "chore, epic, or any other word", theme),
            Self::RenameTask { .. } => Input::line(text, "", theme),
            Self::Note(_) => Input::multiline(text, "What happened, or what you decided", theme),
            Self::Reply(_) => Input::multiline(text, "Your answer to the agent", theme),
            Self::SendBack { .. } | Self::SendWorkBack { .. } => Input::multiline(text, "What should change?", theme),
            Self::Comment { .. } | Self::CodeComment { .. } => {
                Input::multiline(text, "What should change here?", theme)
            }
            Self::NewMemory => Input::multiline(text, "**Decision:** … **Problem:** …", theme),
            Self::RetitleMemory { .. } => Input::line(text, "A few words for lists", theme),
            Self::Tags { .. } | Self::TaskTags { .. } => Input::line(text, "auth, api", theme),
            Self::Links { .. } => Input::multiline(text, "TASK-014", theme),
            Self::ArchiveMemories(_) => Input::line(text, "Why? (optional)", theme),
            Self::AcceptReworded(_) | Self::Merge(_) => Input::multiline(text, "", theme),
            Self::Purge(_) => Input::line(text, "Type purge to confirm", theme),
        }
    }

    /// The line under the field, which may be empty.
    pub fn help(&self) -> String {
        let help = match self {
            Self::SendBack { comments: comments @ 1.., .. } | Self::SendWorkBack { comments: comments @ 1.., .. } => {
                return format!("It goes with your {}, so a note is optional.", count(*comments, "comment"));
            }
            Self::Comment { .. } | Self::CodeComment { .. } => {
                "It goes to the agent with your decision. Leave it empty for none."
            }
            Self::RetitleMemory { .. } => "Leave it empty for no title.",
            Self::TaskTags { ids, .. } if ids.len() > 1 => "Separate them with commas. Tags that only some have stay.",
            Self::Tags { .. } | Self::TaskTags { .. } => "Separate them with commas.",
            Self::Links { .. } => "One a line: a task, a memory, a file or a URL.",
            Self::Merge(_) => "The new memory gets all their tags and links, and they are archived.",
            Self::Purge(_) => PURGE_HELP,
            Self::NewTask
            | Self::NewSubtask(_)
            | Self::TaskType(_)
            | Self::RenameTask { .. }
            | Self::Note(_)
            | Self::Reply(_)
            | Self::SendBack { .. }
            | Self::SendWorkBack { .. }
            | Self::NewMemory
            | Self::ArchiveMemories(_)
            | Self::AcceptReworded(_) => "",
        };
        help.to_owned()
    }

    /// Objects once to sending a plan back without a word, and to replacing a title that the person has not seen.
    fn object_once(&mut self, text: &str, data: &Data) -> Result<()> {
        match self {
            Self::SendBack { comments: 0, was_warned, .. } if !*was_warned && text.trim().is_empty() => {
                *was_warned = true;
                Err(Error::new("the agent will not know what to change")
                    .hint("press enter again to send it back as it is"))
            }
            Self::RenameTask { id, seen } => object_to_new_title(seen, &data.task(data.backlog().find(id)?).title),
            Self::RetitleMemory { id, seen } => {
                object_to_new_title(seen, data.memories().find(id)?.title.as_deref().unwrap_or_default())
            }
            _ => Ok(()),
        }
    }

    fn request(self, text: String) -> Result<Request> {
        let unless_blank = if text.trim().is_empty() { None } else { Some(text.clone()) };
        let request = match self {
            Self::NewTask => Request::AddTask { task: NewTask::parse(&text)?, force: false },
            Self::NewSubtask(parent) => {
                let mut task = NewTask::parse(&text)?;
                task.parent.get_or_insert(parent.to_string());
                Request::AddTask { task, force: false }
            }
            Self::TaskType(ids) => {
                Request::EditTasks { ids, edit: TaskEdit { kind: Some(text), ..TaskEdit::default() }, force: false }
            }
            Self::TaskTags { ids, seen } => {
                // Quick add takes `#auth`, so people type it here too.
                let plain = |tag: String| match tag.strip_prefix('#') {
                    Some(rest) if !seen.contains(&tag) && rest.starts_with(char::is_alphabetic) => rest.to_owned(),
                    Some(_) | None => tag,
                };
                let typed: Vec<String> = comma_list(&text).into_iter().map(plain).collect();
                let tags = ListEdit::between(&seen, &typed);
                Request::EditTasks { ids, edit: TaskEdit { tags, ..TaskEdit::default() }, force: false }
            }
            Self::RenameTask { id, .. } => {
                let edit = TaskEdit { title: Some(text), ..TaskEdit::default() };
                Request::EditTasks { ids: vec![TaskRef::from(&id)], edit, force: false }
            }
            Self::Note(id) => Request::AddNote { id: TaskRef::from(&id), text },
            Self::Reply(id) => Request::ReplyToTask { id: TaskRef::from(&id), text },
            Self::SendBack { id, shown, .. } => Request::DecidePlan {
                id: TaskRef::from(&id),
                action: PlanAction::SendBack,
                note: unless_blank,
                shown: Some(shown),
            },
            Self::Comment { id, comment } => {
                Request::CommentOnPlan { id: TaskRef::from(&id), comment: Comment { text, ..comment } }
            }
            Self::SendWorkBack { id, shown, .. } => {
                Request::DecideWork { id: TaskRef::from(&id), action: WorkAction::SendBack, note: unless_blank, shown }
            }
            Self::CodeComment { id, place, scope, shown } => {
                Request::CommentOnCode { id: TaskRef::from(&id), place, scope, shown, text }
            }
            Self::NewMemory => Request::AddMemory(NewMemory { summary: text, ..NewMemory::default() }),
            Self::RetitleMemory { id, .. } => {
                let edit = MemoryEdit { title: Some(text), ..MemoryEdit::default() };
                Request::EditMemories { ids: vec![MemoryRef::from(&id)], edit }
            }
            Self::Tags { ids, seen } => {
                let tags = ListEdit::between(&seen, &comma_list(&text));
                Request::EditMemories { ids, edit: MemoryEdit { tags, ..MemoryEdit::default() } }
            }
            Self::Links { ids, seen } => {
                let typed: Vec<String> =
                    text.lines().map(str::trim).filter(|link| !link.is_empty()).map(str::to_owned).collect();
                let links = ListEdit::between(&seen, &typed);
                Request::EditMemories { ids, edit: MemoryEdit { links, ..MemoryEdit::default() } }
            }
            Self::ArchiveMemories(ids) => Request::ArchiveMemories { ids, reason: unless_blank },
            Self::AcceptReworded(id) => Request::Accept { id, summary: Some(text) },
            Self::Merge(ids) => Request::MergeMemories { ids, summary: Some(text) },
            Self::Purge(ids) if text.trim() == PURGE_WORD => Request::PurgeMemories(ids),
            Self::Purge(_) => return Err(Error::new(format!("type {PURGE_WORD} to confirm, or press esc"))),
        };
        Ok(request)
    }
}

fn object_to_new_title(seen: &mut String, current: &str) -> Result<()> {
    if seen == current {
        return Ok(());
    }
    *seen = current.to_owned();
    Err(Error::new(format!("meanwhile it became \"{current}\"")).hint("press enter again to replace that"))
}

pub struct Prompt {
    pub title: String,
    pub purpose: Purpose,
    pub input: Input,
    /// Shown in place of the help, until the next key.
    pub error: Option<String>,
    first_text: String,
}

impl Prompt {
    pub(super) fn new(title: String, purpose: Purpose, text: String, theme: &Theme) -> Self {
        Self { title, input: purpose.input(&text, theme), purpose, error: None, first_text: text }
    }

    pub(super) fn start_from(&mut self, text: &str, theme: &Theme) {
        self.input = self.purpose.input(text, theme);
    }

    /// What it is about and the text that it began with. Text that was not sent comes back only for the same.
    pub(super) fn occasion(&self) -> String {
        // A comment's title names only its line.
        let about = match &self.purpose {
            Purpose::Comment { id, .. } => id.to_string(),
            Purpose::CodeComment { id, place, .. } => format!("{id} {place}"),
            _ => String::new(),
        };
        format!("{}\n{about}\n{}", self.title, self.first_text)
    }

    /// Only prose is worth bringing back.
    pub(super) fn text_worth_keeping(&self) -> Option<String> {
        let is_prose = self.input.is_multiline() && !matches!(self.purpose, Purpose::Links { .. });
        let text = self.input.text();
        if is_prose && !text.trim().is_empty() { Some(text) } else { None }
    }

    /// Its text, if the person has typed any.
    pub fn typed_text(&self) -> Option<String> {
        let text = self.input.text();
        if text == self.first_text || text.trim().is_empty() { None } else { Some(text) }
    }

    pub fn request(&mut self, data: &Data) -> Result<Request> {
        let text = self.input.text();
        self.purpose.object_once(&text, data)?;
        self.purpose.clone().request(text)
    }
}
