//! Asking for text, and turning the answer into a request.

use crate::error::{Error, Result};
use crate::model::id::MemoryRef;
use crate::model::plan::Comment;
use crate::model::task::quick_add::NewTask;
use crate::model::text::comma_list;
use crate::project::{ListEdit, MemoryEdit, NewMemory, PlanAction, Request, TaskEdit};
use crate::tui::app::{App, Pending};
use crate::tui::input::Input;
use crate::tui::overlay::{Overlay, Prompt, Purpose};

const PURGE_WORD: &str = "purge";

impl Purpose {
    /// Whether it takes several lines, its placeholder, and the help under it.
    fn form(&self) -> (bool, &'static str, &'static str) {
        match self {
            Self::NewTask => (false, "Fix login !P1 after:12 type:bugfix", ""),
            Self::RenameTask { .. } => (false, "", ""),
            Self::Note(_) => (true, "What happened, or what you decided", ""),
            Self::SendBack { .. } => (true, "What should change?", ""),
            Self::Comment { .. } => {
                (true, "What should change here?", "It goes to the agent with your decision. Leave it empty for none.")
            }
            Self::NewMemory => (true, "**Decision:** … **Problem:** …", ""),
            Self::RetitleMemory { .. } => (false, "A few words for lists", "Leave it empty for no title."),
            Self::Tags { .. } => (false, "auth, api", "Separate them with commas."),
            Self::Links { .. } => (true, "TASK-014", "One a line: a task, a memory, a file or a URL."),
            Self::ArchiveMemories(_) => (false, "Why? (optional)", ""),
            Self::Accept(_) => (true, "", ""),
            Self::Merge(_) => (true, "", "The new memory gets all their tags and links, and they are archived."),
            Self::Purge(_) => (
                false,
                "Type purge to confirm",
                "This erases the text, its history and every copy in logs and backups. It cannot be undone, and git history keeps what was committed.",
            ),
        }
    }

    fn request(&self, text: String) -> Result<Request> {
        let optional = Some(text.clone()).filter(|text| !text.trim().is_empty());
        let edit_memories = |ids: Vec<MemoryRef>, edit| Request::EditMemories { ids, edit };
        Ok(match self.clone() {
            Self::NewTask => Request::AddTask { task: NewTask::parse(&text)?, force: false },
            Self::RenameTask { id, .. } => Request::EditTasks {
                ids: vec![(&id).into()],
                edit: TaskEdit { title: Some(text), ..TaskEdit::default() },
                force: false,
            },
            Self::Note(id) => Request::AddNote { id: (&id).into(), text },
            Self::SendBack { id, shown, .. } => Request::DecidePlan {
                id: (&id).into(),
                action: PlanAction::SendBack,
                note: optional,
                shown: Some(shown),
            },
            Self::Comment { id, comment } => {
                Request::CommentOnPlan { id: (&id).into(), comment: Comment { text, ..comment } }
            }
            Self::NewMemory => Request::AddMemory(NewMemory { summary: text, ..NewMemory::default() }),
            Self::RetitleMemory { id, .. } => {
                edit_memories(vec![(&id).into()], MemoryEdit { title: Some(text), ..MemoryEdit::default() })
            }
            Self::Tags { ids, seen } => edit_memories(
                ids,
                MemoryEdit { tags: ListEdit::between(&seen, &comma_list(&text)), ..MemoryEdit::default() },
            ),
            Self::Links { ids, seen } => {
                let links: Vec<String> =
                    text.lines().map(str::trim).filter(|link| !link.is_empty()).map(str::to_owned).collect();
                edit_memories(ids, MemoryEdit { links: ListEdit::between(&seen, &links), ..MemoryEdit::default() })
            }
            Self::ArchiveMemories(ids) => Request::ArchiveMemories { ids, reason: optional },
            Self::Accept(id) => Request::Accept { id, summary: Some(text) },
            Self::Merge(ids) => Request::MergeMemories { ids, summary: Some(text) },
            Self::Purge(ids) if text.trim() == PURGE_WORD => Request::PurgeMemories(ids),
            Self::Purge(_) => return Err(Error::new(format!("type {PURGE_WORD} to confirm, or press esc"))),
        })
    }
}

impl App {
    pub(super) fn prompt(&mut self, title: impl Into<String>, purpose: Purpose, text: &str) {
        let (title, (is_multiline, placeholder, help)) = (title.into(), purpose.form());
        let task = if let Purpose::Comment { id, .. } = &purpose { id.as_str() } else { "" };
        let occasion = [&title, task, text].join("\n");
        let unsent = self.unsent.take_if(|(own, _)| *own == occasion).map(|(_, text)| text);
        let input = Input::new(unsent.as_deref().unwrap_or(text), placeholder, is_multiline, self.theme());
        self.overlay = Some(Overlay::Prompt(Prompt {
            title,
            occasion,
            first_text: text.to_owned(),
            purpose,
            input,
            help: help.to_owned(),
            error: None,
        }));
    }

    /// What has been typed into a prompt that is still open, or whose change has not landed.
    pub fn unsaved_text(&self) -> impl Iterator<Item = String> {
        let open = if let Some(Overlay::Prompt(prompt)) = &self.overlay { Some(prompt) } else { None };
        let prompts = open.into_iter().chain(self.pending.as_ref().and_then(|pending| pending.prompt.as_ref()));
        let prompts = prompts.chain(&self.interrupted);
        prompts.filter_map(|prompt| {
            Some(prompt.input.text()).filter(|text| *text != prompt.first_text && !text.trim().is_empty())
        })
    }

    pub(super) fn abandon(&mut self, prompt: &Prompt) {
        if prompt.input.is_multiline
            && !matches!(prompt.purpose, Purpose::Links { .. })
            && !prompt.input.text().trim().is_empty()
        {
            self.unsent = Some((prompt.occasion.clone(), prompt.input.text()));
        }
    }

    /// Objects once to sending a plan back without a word, and to replacing a title that the person has not seen.
    fn second_thoughts(&self, purpose: &mut Purpose, text: &str) -> Result<()> {
        let (seen, current) = match purpose {
            Purpose::SendBack { needs_no_note: agreed @ false, .. } if text.trim().is_empty() => {
                *agreed = true;
                return Err(Error::new("the agent will not know what to change")
                    .hint("press enter again to send it back as it is"));
            }
            Purpose::RenameTask { id, seen } => (seen, self.tasks().tasks[self.tasks().find(id)?].title.clone()),
            Purpose::RetitleMemory { id, seen } => (seen, self.memories().find(id)?.title.clone().unwrap_or_default()),
            _ => return Ok(()),
        };
        match std::mem::replace(seen, current.clone()) == current {
            true => Ok(()),
            false => {
                Err(Error::new(format!("meanwhile it became \"{current}\"")).hint("press enter again to replace that"))
            }
        }
    }

    pub(super) fn submit(&mut self, mut prompt: Prompt) {
        match self
            .second_thoughts(&mut prompt.purpose, &prompt.input.text())
            .and_then(|()| prompt.purpose.request(prompt.input.text()))
        {
            Ok(request) if !self.is_saving() => {
                self.perform(request);
                self.pending = Some(Pending { prompt: Some(prompt) });
            }
            outcome => {
                prompt.error = Some(
                    outcome.err().map_or("the last change is still being saved".to_owned(), |error| error.to_string()),
                );
                self.overlay = Some(Overlay::Prompt(prompt));
            }
        }
    }

    pub(super) fn on_prompt_edited(&mut self, text: &str) {
        if let Some(Overlay::Prompt(prompt)) = &mut self.overlay {
            prompt.input.set_text(text.trim_end());
        }
    }
}
