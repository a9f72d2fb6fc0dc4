//! Masking the secrets in a request before any of it is stored. Every text that a request brings passes here.

use serde_json::Value;

use crate::error::{Error, ErrorKind, Result};
use crate::model::activity::audit::Actor;
use crate::model::secrets;
use crate::model::secrets::{Kind, MASK, Secret, YAML_MASK};
use crate::model::task::imported::Origin;
use crate::model::task::quick_add::NewTask;
use crate::model::text::{BOM, MAX_TEXT_CHARS, count, one_line};
use crate::project::drafts::document::{Document, Draft};
use crate::project::request::{ListEdit, MemoryEdit, NewMemory, Request, TaskEdit, TaskText};
use crate::store::backlog::brief;
use crate::store::backlog::import::foreign::{ForeignTask, Parent};
use crate::store::memory::import::source::Foreign;

/// How much of the text before a secret is quoted, to say which it was.
const QUOTED_CHARS: usize = 40;
const MAX_LISTED: usize = 20;

/// What becomes of a request that seems to hold a secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Masking {
    #[default]
    Mask,
    /// It is stored as written. This is for a person to say.
    Keep,
    /// It is refused with [`ErrorKind::HoldsSecret`], for a caller that can ask.
    Ask,
}

/// One secret that was masked. Nothing here holds its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Masked {
    pub kind: Kind,
    /// Such as "title" or "plan".
    pub field: String,
    /// In an import, the position of its memory or task.
    pub entry: Option<usize>,
    /// In the masked text, counted from 1.
    pub line: usize,
    /// The mask, with the words before it.
    pub excerpt: String,
}

impl Masked {
    pub fn describe(&self) -> String {
        let line = if self.line > 1 { format!("line {} of ", self.line) } else { String::new() };
        format!("a {} in {line}the {}: {}", self.kind.as_str(), self.field, self.excerpt)
    }

    /// A line for each, or for the first few of many.
    pub fn list(all: &[Self]) -> String {
        let mut lines: Vec<String> = all.iter().take(MAX_LISTED).map(|one| format!("- {}", one.describe())).collect();
        if all.len() > MAX_LISTED {
            lines.push(format!("- and {} more", all.len() - MAX_LISTED));
        }
        lines.join("\n")
    }
}

impl Masking {
    /// Leaves the request as it is to be stored, and says what was masked in it.
    pub(super) fn apply(self, actor: &Actor, request: &mut Request) -> Result<Vec<Masked>> {
        self.run(actor, |masker| masker.request(request))
    }

    pub(super) fn apply_to_import(self, actor: &Actor, memories: &mut [Foreign]) -> Result<Vec<Masked>> {
        self.run(actor, |masker| masker.import(memories))
    }

    pub(super) fn apply_to_tasks(self, actor: &Actor, tasks: &mut [ForeignTask]) -> Result<Vec<Masked>> {
        self.run(actor, |masker| masker.import_tasks(tasks))
    }

    fn run(self, actor: &Actor, mask: impl FnOnce(&mut Masker)) -> Result<Vec<Masked>> {
        if self == Self::Keep {
            let Some(agent) = &actor.agent else { return Ok(Vec::new()) };
            return Err(Error::new(format!("keeping a secret is for a person, and this is the agent {agent}"))
                .hint("leave out --keep-secrets, or ask the user to do it in their own shell"));
        }
        let mut masker = Masker::default();
        mask(&mut masker);
        if self == Self::Ask && !masker.masked.is_empty() {
            let number = count(masker.masked.len(), "secret");
            let list = Masked::list(&masker.masked);
            return Err(Error::new(format!("This seems to hold {number}:\n\n{list}")).kind(ErrorKind::HoldsSecret));
        }
        Ok(masker.masked)
    }
}

#[derive(Default)]
struct Masker {
    masked: Vec<Masked>,
}

impl Masker {
    fn request(&mut self, request: &mut Request) {
        match request {
            Request::AddTask { task, .. } => self.new_task(task),
            Request::EditTasks { edit, .. } => self.task_edit(edit),
            Request::CreateTask { task, text, .. } => {
                self.new_task(task);
                self.task_text(text);
            }
            Request::UpdateTask { edit, text, .. } => {
                self.task_edit(edit);
                self.task_text(text);
            }
            Request::CommentOnCode { text, .. } => self.text("comment", text),
            Request::ReplyToTask { text, .. } => self.text("reply", text),
            Request::AddNote { text, .. }
            | Request::DecidePlan { note: Some(text), .. }
            | Request::DecideWork { note: Some(text), .. } => self.text("note", text),
            Request::CommentOnPlan { comment, .. } => self.text("comment", &mut comment.text),
            Request::AddMemory(memory) => self.new_memory(memory),
            Request::EditMemories { edit, .. } => self.memory_edit(edit),
            Request::ArchiveMemories { reason: Some(reason), .. } => self.line("reason", reason),
            Request::MergeMemories { summary: Some(summary), .. } | Request::Accept { summary: Some(summary), .. } => {
                self.text("summary", summary);
            }
            Request::Import(memories) => self.import(memories),
            Request::ImportTasks(tasks) => self.import_tasks(tasks),
            Request::SaveDraft { draft, .. } => self.draft(draft),
            Request::Several(requests) => {
                for request in requests {
                    self.request(request);
                }
            }
            // These bring no text. They are listed so that a new request has to be thought about.
            Request::DecidePlan { note: None, .. }
            | Request::DecideWork { note: None, .. }
            | Request::TakeBackFile { .. }
            | Request::SettleHold { .. }
            | Request::ArchiveMemories { reason: None, .. }
            | Request::MergeMemories { summary: None, .. }
            | Request::Accept { summary: None, .. }
            | Request::MoveTask { .. }
            | Request::ArchiveTasks(_)
            | Request::RestoreTasks(_)
            | Request::SendTask { .. }
            | Request::VerifyMemories { .. }
            | Request::EditQueue(_)
            | Request::Postpone { .. }
            | Request::Configure(_)
            | Request::RestoreMemories(_)
            | Request::PurgeMemories(_)
            | Request::Dismiss(_)
            | Request::SettleDispute { .. }
            | Request::Reverse { .. }
            | Request::TakeBack(_)
            | Request::Rewind { .. }
            | Request::Repair => {}
        }
    }

    fn new_task(&mut self, task: &mut NewTask) {
        // The others are words from a fixed list, or ids.
        let NewTask { title, status: _, priority: _, kind, depends_on: _, parent: _, tags } = task;
        self.line("title", title);
        self.lines("type", kind.as_mut_slice());
        self.lines("tags", tags);
    }

    fn task_edit(&mut self, edit: &mut TaskEdit) {
        let TaskEdit {
            title,
            status: _,
            priority: _,
            kind,
            depends_on: _,
            parent: _,
            tags,
            stops_at_failing_checks: _,
        } = edit;
        self.lines("title", title.as_mut_slice());
        self.lines("type", kind.as_mut_slice());
        self.list_edit("tags", tags);
    }

    fn brief(&mut self, brief: Option<&mut String>) {
        if let Some(text) = brief.filter(|text| is_within_limit(text)) {
            let mask = if brief::looks_like_yaml(&brief::dedented(text)) { YAML_MASK } else { MASK };
            self.replace("brief", &secrets::find(text), mask, text);
        }
    }

    fn task_text(&mut self, text: &mut TaskText) {
        self.brief(text.brief.as_mut());
        for subtask in &mut text.subtasks {
            self.new_task(&mut subtask.task);
            self.brief(subtask.brief.as_mut());
        }
        if let Some(plan) = &mut text.plan {
            self.text("plan", plan);
        }
        if let Some(note) = &mut text.note {
            self.text("note", note);
        }
    }

    fn new_memory(&mut self, memory: &mut NewMemory) {
        self.titled(&mut memory.title, Some(&mut memory.summary));
        self.lines("tags", &mut memory.tags);
        self.lines("links", &mut memory.links);
    }

    fn memory_edit(&mut self, edit: &mut MemoryEdit) {
        self.titled(&mut edit.title, edit.summary.as_mut());
        self.list_edit("tags", &mut edit.tags);
        self.list_edit("links", &mut edit.links);
    }

    fn import(&mut self, memories: &mut [Foreign]) {
        for (position, memory) in memories.iter_mut().enumerate() {
            let first = self.masked.len();
            self.titled(&mut memory.title, Some(&mut memory.summary));
            self.lines("tags", &mut memory.tags);
            self.lines("links", &mut memory.links);
            self.lines("reason", memory.reason.as_mut_slice());
            self.lines("id", memory.id.as_mut_slice());
            for masked in &mut self.masked[first..] {
                masked.field = format!("{} of entry {}", masked.field, position + 1);
                masked.entry = Some(position);
            }
        }
    }

    fn import_tasks(&mut self, tasks: &mut [ForeignTask]) {
        for (position, task) in tasks.iter_mut().enumerate() {
            let first = self.masked.len();
            self.origin(&mut task.origin);
            for dependency in &mut task.depends_on {
                self.origin(dependency);
            }
            if let Some(Parent::Named(parent)) = &mut task.parent {
                self.origin(parent);
            }
            self.line("title", &mut task.title);
            self.lines("type", task.kind.as_mut_slice());
            self.lines("tags", &mut task.tags);
            self.under(&task.title, "description", &mut task.description);
            self.under("", "plan", &mut task.plan);
            for note in &mut task.notes {
                self.line("note", &mut note.label);
                self.under("", "note", &mut note.text);
            }
            for (key, value) in task.facts.iter_mut().chain(&mut task.sections).chain(&mut task.rest) {
                self.value(key, value);
            }
            for masked in &mut self.masked[first..] {
                masked.field = format!("{} of {}", masked.field, task.origin.id);
                masked.entry = Some(position);
            }
        }
    }

    fn origin(&mut self, origin: &mut Origin) {
        self.line("id", &mut origin.id);
        self.lines("source", origin.scope.as_mut_slice());
    }

    fn value(&mut self, key: &str, value: &mut Value) {
        match value {
            Value::String(text) => self.under(key, key, text),
            Value::Array(items) => {
                for item in items {
                    self.value(key, item);
                }
            }
            Value::Object(record) => {
                for (key, inner) in record {
                    self.value(key, inner);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// A text of any length, which `label` may say is a secret.
    fn under(&mut self, label: &str, field: &str, text: &mut String) {
        self.replace(field, &secrets::find_under(label, text), MASK, text);
    }

    /// Only what the person has added: a secret that the original holds was kept on purpose, or put there by hand.
    fn draft(&mut self, draft: &mut Draft) {
        // Saving says so if it cannot be read.
        let Ok(content) = draft.content() else { return };
        let (field, mask) = match &draft.document {
            Document::File { file, .. } if file.ends_with(".yaml") => ("file", YAML_MASK),
            Document::File { .. } => ("file", MASK),
            Document::Memory(_) | Document::Scratch(_) => ("summary", MASK),
        };
        let original = String::from_utf8_lossy(&draft.base).into_owned();
        let known: Vec<&str> = secrets::find(&original).into_iter().map(|secret| &original[secret.range]).collect();
        let mut masked = Vec::new();
        // A file in another encoding keeps its bytes.
        for chunk in content.utf8_chunks() {
            let mut text = chunk.valid().to_owned();
            let mut found = secrets::find(&text);
            found.retain(|secret| !known.contains(&&text[secret.range.clone()]));
            self.replace(field, &found, mask, &mut text);
            masked.extend(text.as_bytes());
            masked.extend(chunk.invalid());
        }
        draft.masked = Some(masked);
    }

    fn titled(&mut self, title: &mut Option<String>, summary: Option<&mut String>) {
        self.lines("title", title.as_mut_slice());
        if let Some(summary) = summary.filter(|summary| is_within_limit(summary)) {
            let found = secrets::find_under(title.as_deref().unwrap_or_default(), summary);
            self.replace("summary", &found, MASK, summary);
        }
    }

    /// What is to be removed has to stay as it is, to be found.
    fn list_edit(&mut self, field: &str, edit: &mut ListEdit) {
        self.lines(field, edit.set.as_deref_mut().unwrap_or_default());
        self.lines(field, &mut edit.add);
    }

    fn lines(&mut self, field: &str, lines: &mut [String]) {
        for line in lines {
            self.line(field, line);
        }
    }

    /// It is judged as it will be stored, on one line.
    fn line(&mut self, field: &str, text: &mut String) {
        let mut line = one_line(text);
        let found = secrets::find(&line);
        if !found.is_empty() {
            self.replace(field, &found, MASK, &mut line);
            *text = line;
        }
    }

    fn text(&mut self, field: &str, text: &mut String) {
        if is_within_limit(text) {
            self.replace(field, &secrets::find(text), MASK, text);
        }
    }

    fn replace(&mut self, field: &str, found: &[Secret], mask: &str, text: &mut String) {
        if found.is_empty() {
            return;
        }
        let masked = secrets::replace(text, found, mask);
        let mut line = 1;
        // Of the latest secret: in the masked text, and in the original.
        let mut end = 0;
        let mut copied_to = 0;
        for secret in found {
            let between = &text[copied_to..secret.range.start];
            line += between.matches('\n').count();
            end += between.len() + mask.len();
            copied_to = secret.range.end;
            let excerpt = excerpt(&masked[..end], mask);
            self.masked.push(Masked { kind: secret.kind, field: field.to_owned(), entry: None, line, excerpt });
        }
        *text = masked;
    }
}

/// A longer text is going to be refused, and masking must not bring one that was cut off under the limit.
fn is_within_limit(text: &str) -> bool {
    text.trim_start_matches(BOM).trim().chars().count() <= MAX_TEXT_CHARS
}

/// The end of the last line of `text`, which ends with `mask`.
fn excerpt(text: &str, mask: &str) -> String {
    let last = text.char_indices().rev().take_while(|(_, character)| *character != '\n');
    let start = last.take(QUOTED_CHARS + mask.len()).last().map_or(0, |(at, _)| at);
    let is_cut = start > 0 && !text[..start].ends_with('\n');
    format!("{}{}", if is_cut { "…" } else { "" }, one_line(&text[start..]))
}
